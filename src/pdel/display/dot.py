"""Sample spaces and formula trees in Graphviz's language, which leaves the layout to `dot`."""

from __future__ import annotations

from pdel.display.boards import COLOURS, Board, Panel, Seat
from pdel.display.drawings import INK, MUTED, PALE, PAPER, RULE, tint
from pdel.display.trees import Branch

# Graphviz reads entities in every label, and a backslash as the start of an escape.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n"})
_ACROSS = 4  # cards in a row of a cell


def _attributes(**given: object) -> str:
    return ", ".join(f'{name}="{str(value).translate(_ESCAPES)}"' for name, value in given.items())


def _card(board: Board, seat: Seat, name: str) -> str:
    card = board.cards[seat.card]
    heading = card.heading + " · actual" * card.actual
    looks = _attributes(
        label="\n".join([heading, *card.lines, f"P = {seat.chance}"]),
        style="rounded,dashed" if seat.faint else "rounded,filled",
        color=PALE if seat.faint else INK if card.actual else RULE,
        fontcolor=PALE if seat.faint else INK,
        penwidth=2 if card.actual else 1,
    )
    return f"{name} [{looks}];"


def _panel(board: Board, panel: Panel, prefix: str) -> list[str]:
    heading = _attributes(label=panel.name, fontcolor=panel.colour, fontsize=16, peripheries=0)
    lines = [f"subgraph cluster_{prefix} {{", f"  graph [{heading}];"]
    outline = _attributes(
        label="",
        style="rounded,filled",
        color=panel.colour,
        fillcolor=tint(panel.colour, 0.1),
        penwidth=2,
        peripheries=1,
    )
    for number, cell in enumerate(panel.cells):
        names = [f"{prefix}_{number}_{board.cards[seat.card].name}" for seat in cell]
        lines += [f"  subgraph cluster_{prefix}_{number} {{", f"    graph [{outline}];"]
        for start in reversed(range(0, len(cell), _ACROSS)):
            row = slice(start, start + _ACROSS)
            lines += [
                "    " + _card(board, seat, name) for seat, name in zip(cell[row], names[row], strict=True)
            ]
            lines += ["    " + " -- ".join(names[row]) + ";"] * (len(names[row]) > 1)
        lines.append("  }")
    return [*lines, "}"]


def space_dot(board: Board) -> str:
    """A cluster for each agent, and in it one for each cell. Unseen edges line the cards up."""
    page = _attributes(
        label="\n".join(board.caption), fontname="Helvetica", rankdir="LR", ranksep=0.2, nodesep=0.15
    )
    lines = [
        f"graph [{page}];",
        f"node [{_attributes(shape='box', fontname='Courier', fontsize=12, fillcolor=PAPER)}];",
        'edge [style="invis"];',
    ]
    # From left to right, `dot` puts the first of the outer clusters at the bottom.
    for number, panel in reversed(list(enumerate(board.panels))):
        lines += _panel(board, panel, f"a{number}")
    return _graph("worlds", lines)


def tree_dot(root: Branch, formula: str) -> str:
    page = _attributes(label=formula, labelloc="t", fontname="Courier", ordering="out", ranksep=0.3)
    lines = [
        f"graph [{page}];",
        f"node [{_attributes(style='filled', fontname='Courier', penwidth=1.8, margin=0.03)}];",
        f"edge [{_attributes(color=MUTED, fontcolor=MUTED, fontname='Helvetica', fontsize=11)}];",
    ]
    names = {id(branch): f"n{number}" for number, branch in enumerate(root.walk())}
    for branch in root.walk():
        colour = COLOURS[branch.proposition]
        looks = _attributes(
            label=f"{branch.label}_{branch.subscript}" if branch.subscript else branch.label,
            shape="square" if branch.proposition else "circle",
            color=colour,
            fillcolor=tint(colour, 0.12),
        )
        lines.append(f"{names[id(branch)]} [{looks}];")
        for part in branch.parts:
            role = f" [{_attributes(label=' ' + part.role)}]" if part.role else ""
            lines.append(f"{names[id(branch)]} -- {names[id(part)]}{role};")
    return _graph("formula", lines)


def _graph(name: str, lines: list[str]) -> str:
    return "\n".join([f"graph {name} {{", *["  " + line for line in lines], "}", ""])
