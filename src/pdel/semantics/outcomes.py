"""Running one statement in every region of the parameters, and gathering what it reports."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import pdel.semantics.clauses
import pdel.semantics.steps  # noqa: F401
from pdel.semantics.script import Script, Session
from pdel.semantics.state import State
from pdel.semantics.steps.queries import Reading
from pdel.syntax.expressions import Expression
from pdel.syntax.statements import Statement
from pdel.values.distribution import Distribution
from pdel.values.equality import map_numbers
from pdel.values.errors import AssertionFailed, PdelError
from pdel.values.symbolic import Undecided


class Case(NamedTuple):
    """A query's distribution in one region of the parameters, which is None if it is the same in all."""

    region: Any
    chances: Distribution[Any]


class Finding(NamedTuple):
    query: Expression
    cases: list[Case]
    notes: list[str]


Outcome = Finding | AssertionFailed
Listener = Callable[[Outcome], None]


def advance(states: Sequence[State], statement: Statement, session: Session, tell: Listener) -> list[State]:
    """The states after the statement, one for each region in which the scenario has its own course.

    `tell` gets what it reports, even if it then fails: at once, unless regions have to be compared first.
    """
    if states[0].region is None:
        script = Script(states[0], session, report=lambda found: tell(_alone(None, found)))
        script.run([statement], {})
        return [script.state]
    reports: list[tuple[Any, list[Any]]] = []
    try:
        return [after for state in states for after in _advance(state, statement, session, reports)]
    finally:
        for outcome in _gathered(reports):
            tell(outcome)


def _advance(state: State, statement: Statement, session: Session, reports: list[Any]) -> list[State]:
    found: list[Any] = []
    script = Script(state, session, report=found.append)
    reports.append((state.region, found))
    try:
        with state.region.active():
            script.run([statement], {})
        return [script.state]
    except Undecided as question:
        reports.pop()
        regions = question.regions
    courses = []
    for region in regions:
        narrowed = state._replace(region=region)
        try:
            courses.append((narrowed, _advance(narrowed, statement, session, reports)))
        except PdelError as error:
            if not any(note.startswith("when ") for note in error.notes):
                error.notes.append(f"when {region}")
            raise
    if all(len(after) == 1 and after[0] is before for before, after in courses):
        return [state]  # a query does not split the scenario
    return [each for _, after in courses for each in after]


def _gathered(reports: list[tuple[Any, list[Any]]]) -> list[Outcome]:
    """One outcome for each `ask` and each failed `assert`, whatever the number of regions."""
    if len(reports) == 1:
        region, found = reports[0]
        return [_alone(region, each) for each in found]
    alike: dict[Any, list[tuple[Any, Any]]] = {}
    for region, found in reports:
        times: dict[Any, int] = {}
        for each in found:
            source = id(each.query) if isinstance(each, Reading) else each.place
            times[source] = times.get(source, 0) + 1
            alike.setdefault((source, times[source]), []).append((region, each))
    return [_joined(cases, len(reports)) for cases in alike.values()]


def _alone(region: Any, found: Reading | AssertionFailed) -> Outcome:
    if isinstance(found, Reading):
        return Finding(found.query, [Case(None, _settled(region, found.chances))], found.notes)
    return found


def _settled(region: Any, chances: Distribution[Any]) -> Distribution[Any]:
    return chances if region is None else map_numbers(chances, lambda number, _: region.settle(number))


def _joined(cases: list[tuple[Any, Any]], regions: int) -> Outcome:
    from pdel.values.parameters import gather

    first = cases[0][1]
    if isinstance(first, AssertionFailed):
        failing = gather([(region, True) for region, _ in cases], lambda *_: True)
        first.notes.append("when " + " or ".join(str(region) for region, _ in failing))
        return first
    settled = [(region, _settled(region, reading.chances)) for region, reading in cases]
    joined = gather(settled, lambda region, a, b: _settled(region, a) == _settled(region, b))
    notes = list(dict.fromkeys(note for _, reading in cases for note in reading.notes))
    if len(joined) == 1 and len(cases) == regions:
        return Finding(first.query, [Case(None, joined[0][1])], notes)
    return Finding(first.query, [Case(*case) for case in joined], notes)
