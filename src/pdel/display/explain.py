"""Why a formula has its value at a world. The evaluator is watched at work, so no semantics is repeated."""

from __future__ import annotations

from collections import deque
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from pdel.display.accounts import account
from pdel.display.looking import checked, looking
from pdel.display.text import count_text, printable, short
from pdel.display.witnesses import Witnesses
from pdel.engines.space import Mask
from pdel.semantics.evaluator import Argument, Evaluator
from pdel.semantics.measures import lowest, viewpoint
from pdel.semantics.mentions import mentions
from pdel.semantics.partial import Value, parts
from pdel.semantics.script import abridged, holding
from pdel.semantics.state import Scope, State
from pdel.semantics.worlds import value_at
from pdel.syntax.expressions import Attitude, Call, Expression, Index, Name, Statistic
from pdel.values.errors import PdelError
from pdel.values.kinds import UNDEFINED, Agent
from pdel.values.python import to_python

if TYPE_CHECKING:
    from pdel.scenario import Scenario

_WATCHED = 1000  # parts of one formula that are looked at
_PARTS = 6  # and that are shown
_DEEPEST = 24


class Use(NamedTuple):
    """A formula where it stands: under which announcements, and with which held values."""

    ev: Evaluator
    node: Expression
    scope: Scope

    def at(self, world: Mask) -> Value:
        return self.ev.value(self.node, self.scope, world)


class _Watcher(Evaluator):
    """Runs one clause, noting each sub-formula that it asks for and leaving it to a plain evaluator."""

    def __init__(self, plain: Evaluator, asked: dict[Any, Use]) -> None:
        super().__init__(plain.state, plain.calls, plain.in_model, plain.depth)
        self.narrating = plain.narrating
        self.plain = plain
        self.asked = asked

    def after(self, state: State) -> Evaluator:
        return _Watcher(self.plain.after(state), self.asked)

    def value(self, node: Expression, scope: Scope, care: Mask) -> Value:
        if len(self.asked) < _WATCHED:
            self.asked.setdefault((self.plain, self.key(node, scope)), Use(self.plain, node, scope))
        return self.plain.value(node, scope, care)


class Explanation:
    """A formula's `value` at a world, with `notes` on how it came about and its `parts` explained in turn."""

    def __init__(self, use: Use, world: Mask) -> None:
        value = use.at(world)
        self.formula = use.node
        self._constant = value_at(use.ev, value, world)
        self._gaps = [gap for gap in parts(value)[2] if use.ev.exists(use.ev.both(gap.worlds, world))]
        self._held = _held(use, world)
        self.world = ""  # said only where it changes
        self.notes: list[str] = []
        self.parts: list[Explanation] = []
        self.left_out = 0  # parts

    @property
    def value(self) -> Any:
        return to_python(self._constant)

    def lines(self) -> list[str]:
        held = f"  (with {self._held})" if self._held else ""
        lines = [f"{abridged(self.formula, 100)}  is  {short(self._constant, 100)}{held}"]
        blocks = [part.lines() for part in self.parts]
        blocks += [[f"… and {count_text(self.left_out, 'more part')}"]] * bool(self.left_out)
        lines += [("│  " if blocks else "   ") + note for note in self.notes]
        for block in blocks:
            first, rest = ("└─ ", "   ") if block is blocks[-1] else ("├─ ", "│  ")
            lines += [first + block[0], *[rest + line for line in block[1:]]]
        return lines

    def __repr__(self) -> str:
        return printable("\n".join([self.world] * bool(self.world) + self.lines()))

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


def _held(use: Use, world: Mask) -> str:
    """The values of the loop variables and arguments that the formula reads."""
    names = mentions(use.node).names
    found = []
    for name, held in use.scope.items():
        if name in names:
            shown = (
                abridged(held.node, 30)
                if type(held) is Argument
                else short(value_at(use.ev, held, world), 30)
            )
            found += [f"{name} = {shown}"] * (shown != name)
    return ", ".join(found)


def _is_evident(use: Use) -> bool:
    """Whether its value can be read off the page: a literal, an agent or a held value."""
    node = use.node
    if type(node) is Name:
        held = use.ev.find(node.name, use.scope)
        return type(held) is Agent or (node.name in use.scope and type(held) is not Argument)
    return not mentions(node).names and not mentions(node).modal


def _parts(use: Use, world: Mask, focus: Mask) -> list[tuple[Use, Explanation]]:
    """The sub-formulas that the value at `world` draws on, with their own values at `focus`."""
    asked: dict[Any, Use] = {}
    node = use.node
    Evaluator.value(_Watcher(use.ev, asked), node, use.scope, world)
    subscript = node.group if type(node) is Attitude else (node.agent,) if type(node) is Statistic else ()
    found = []
    for part in asked.values():
        if part.node in subscript or not part.ev.within(focus, part.ev.state.live):
            continue
        try:
            explained = Explanation(part, focus)
        except PdelError:  # it was only needed in other worlds
            continue
        if explained._gaps or not _is_evident(part):
            found.append((part, explained))
    return found


def _telling(whole: Explanation, found: list[tuple[Use, Explanation]]) -> list[tuple[Use, Explanation]]:
    """Of many parts, those that are undefined, then those with the value of the whole, in their order."""

    def dullness(position: int) -> tuple[bool, bool]:
        value = found[position][1]._constant
        return value is not UNDEFINED, value is not whole._constant

    return [found[position] for position in sorted(sorted(range(len(found)), key=dullness)[:_PARTS])]


def _grow(use: Use, world: Mask, witnesses: Witnesses, most: int) -> Explanation:
    """Level by level, so that a limit on the size cuts off details and never a main part."""
    root = Explanation(use, world)
    pending = deque([(root, use, world, 0)])
    told: set[Any] = set()
    while pending:
        step, use, world, depth = pending.popleft()
        key = use.ev, use.ev.key(use.node, use.scope), id(world)
        if key in told and type(use.node) in (Statistic, Attitude, Call):
            step.notes.append("(as explained elsewhere)")
            continue
        told.add(key)
        focus = world
        if isinstance(use.node, Statistic | Attitude):
            step.notes, focus = account(use.ev, use.node, use.scope, world, step._constant, witnesses)
        found = _parts(use, world, focus)
        if type(use.node) is Index:  # `muddy[i]` needs no account of `muddy`
            found = [pair for pair in found if type(pair[0].node) is not Name or pair[1]._gaps]
        if step._gaps and not any(part._gaps for _, part in found):
            step.notes += [_reason(gap, use.node) for gap in step._gaps]
        shown = _telling(step, found) if most > 0 and depth < _DEEPEST else []
        if shown and focus is not world:
            step.notes.append(f"its parts, in the world where {witnesses.text(focus, beside=world)}:")
        most -= len(shown)
        step.parts, step.left_out = [part for _, part in shown], len(found) - len(shown)
        pending += [(part, inner, focus, depth + 1) for inner, part in shown]
    return root


def _reason(gap: Any, node: Expression) -> str:
    return (
        f"because {gap.reason}"
        if gap.origin == node
        else f"because of `{abridged(gap.origin)}`: {gap.reason}"
    )


def _choose_world(
    scenario: Scenario, use: Use, at: str | Expression | None, witnesses: Witnesses
) -> tuple[Mask, str]:
    ev = use.ev
    view = viewpoint(ev, None)
    counted = lowest(ev, view, view.worlds)
    if at is None:
        among, kind = counted, "actual world"
    else:
        claim = checked(scenario, at, claim=True)
        among, kind = holding(ev, [claim], {}, True), "such world"
        if not ev.exists(among):
            raise PdelError(
                f"there is no world where `{abridged(claim)}`", "name a world that is left", claim.place
            )
    preferred = next(part for each in (counted, view.worlds, True) if ev.exists(part := ev.both(among, each)))
    # The likeliest reason to ask is that something is undefined or false.
    term, missing, _ = parts(use.at(preferred))
    false = ev.negate(term) if type(term) is bool or getattr(term, "is_mask", False) else False
    world = witnesses.first(
        next(part for each in (missing, false, True) if ev.exists(part := ev.both(preferred, each)))
    )
    remarks = [f"one of {count_text(size, kind)}"] if (size := ev.space.count(among)) > 1 else []
    remarks += [] if ev.within(world, view.worlds) else ["not actual"]
    if not witnesses.variables and ev.space.count(True) == 1:
        return world, "In the only world:"
    return (
        world,
        f"In the world where {witnesses.text(world)}{' (' + '; '.join(remarks) + ')' if remarks else ''}:",
    )


def explain(
    scenario: Scenario, formula: str | Expression, at: str | Expression | None = None, most: int = 60
) -> Explanation:
    """Why the formula has its value in a world where the proposition `at` holds. Print the result.

    An actual world is preferred, and among those one where the formula is undefined or false. About
    `most` sub-formulas are shown.
    """
    node = checked(scenario, formula)
    with looking(scenario.state, scenario.history.session) as ev:
        use, witnesses = Use(ev, node, {}), Witnesses(ev)
        world, heading = _choose_world(scenario, use, at, witnesses)
        explanation = _grow(use, world, witnesses, most)
    explanation.world = heading
    return explanation
