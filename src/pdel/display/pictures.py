"""Pictures of sample spaces and of formulas: `picture` makes one, and `show` writes a file of any kind."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from pdel.display import dot, svg, tikz
from pdel.display.boards import NARRATOR, board
from pdel.display.drawings import Drawing
from pdel.display.looking import Chosen, checked, trees_of
from pdel.display.snapshot import formulas_of, glance
from pdel.display.spaces import space_drawing
from pdel.display.text import cut
from pdel.display.trees import tree_drawing, typed_tree
from pdel.scenario import Scenario, parse
from pdel.semantics.clauses.modal import flatten
from pdel.syntax.expressions import Expression
from pdel.values.errors import PdelError
from pdel.values.files import write_whole
from pdel.values.limits import deep_recursion

Viewers = str | Sequence[str] | None
_FORMATS = {".svg": "svg", ".dot": "dot", ".gv": "dot", ".tex": "tex", ".tikz": "tikz", ".html": "html"}
_PANELS = 6  # unless the agents are chosen


class Picture:
    """A picture in any format. A notebook displays it."""

    def __init__(self, drawing: Drawing, graph: Callable[[], str]) -> None:
        self._drawing = drawing
        self._graph = graph

    def svg(self) -> str:
        return svg.svg(self._drawing)

    def dot(self) -> str:
        return self._graph()

    def tikz(self) -> str:
        """A `tikzpicture` to `\\input`."""
        return tikz.tikz(self._drawing)

    def tex(self) -> str:
        """A whole LaTeX document."""
        return tikz.document(self._drawing)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the format that the file's name ends in."""
        if (kind := format_of(path)) == "html":
            raise PdelError(
                "a replay shows a whole scenario, not one picture or formula", "write an `.svg` file"
            )
        write_whole(path, getattr(self, kind)())

    _repr_svg_ = svg

    def __repr__(self) -> str:
        return f"<Picture: {self._drawing.description}>"


def format_of(path: str | os.PathLike[str]) -> str:
    if kind := _FORMATS.get(Path(path).suffix.lower()):
        return kind
    hint = "end its name in .svg, .dot, .tex or .tikz for a picture, or in .html for a replay"
    raise PdelError(f"cannot tell which format to write to {path}", hint)


def viewers_of(scenario: Scenario, agents: Viewers) -> list[str] | None:
    """The chosen agents by their names, in which a family stands for its members."""
    known = scenario.state.cells
    found: list[str] = []
    for node in trees_of(agents):
        named = [NARRATOR] if str(node) == NARRATOR else flatten(tuple(scenario.distribution(node)))
        if not named or not all(name in known or name == NARRATOR for name in named):
            hint = f"choose among {', '.join([*list(known)[:12], NARRATOR])}"
            raise PdelError(f"`{node}` is not an agent", hint, node.place)
        found += named
    return list(dict.fromkeys(found)) or None


def picture(scenario: Scenario, *, on: Chosen = None, agents: Viewers = None) -> Picture:
    """The sample space, with a panel for each of the first few agents, or for those chosen.

    It is projected `on` the variables or formulas chosen, or on the first few if it is too large to draw.
    """
    listing = glance(scenario.state, scenario.history.session, formulas_of(scenario, on))
    if chosen := viewers_of(scenario, agents):
        shown = board(listing, chosen)
    else:
        shown = board(listing, listing.agents[:_PANELS] or [NARRATOR], len(listing.agents[_PANELS:]))
    return Picture(space_drawing(shown), lambda: dot.space_dot(shown))


def tree(formula: str | Expression, scenario: Scenario | None = None) -> Picture:
    """The formula's typed tree. With a scenario, it is checked, and its names have their types from there."""
    node = parse(formula) if isinstance(formula, str) else formula
    with deep_recursion():
        root = typed_tree(node) if scenario is None else typed_tree(checked(scenario, node), scenario.scope)
        text = cut(str(node), 200)
        return Picture(tree_drawing(root, text), lambda: dot.tree_dot(root, text))


def show(
    scenario: Scenario,
    path: str | os.PathLike[str],
    *,
    formula: str | Expression | None = None,
    on: Chosen = None,
    agents: Viewers = None,
) -> None:
    """Write the sample space or a formula's tree as .svg, .dot, .tex or .tikz, or a replay as .html."""
    if formula is not None:
        if on or agents:
            raise PdelError(
                "a formula's tree shows no worlds and no agents", "choose either the formula or those"
            )
        tree(formula, scenario).save(path)
    elif format_of(path) == "html":
        from pdel.display.replay import replay

        viewers = viewers_of(scenario, agents)
        write_whole(path, replay(scenario, formulas_of(scenario, on), viewers))
    else:
        picture(scenario, on=on, agents=agents).save(path)
