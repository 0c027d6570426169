"""A scenario run again, step by step, and written as one page that needs nothing else."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from pathlib import PurePath
from string import Template
from typing import TYPE_CHECKING, Any

from pdel.answers import Answer
from pdel.display.boards import NARRATOR, Card, board, facts_of, legend
from pdel.display.looking import SWEPT, looking
from pdel.display.snapshot import Snapshot, glance
from pdel.display.text import answer_text, cut, printable, short
from pdel.semantics import checker
from pdel.semantics.mentions import mentions
from pdel.semantics.script import Script
from pdel.semantics.state import Scope, State
from pdel.syntax import statements as st
from pdel.syntax.expressions import Comprehension, Expression, Fix
from pdel.syntax.printer import heading
from pdel.values.errors import AssertionFailed, LimitExceeded, PdelError, Source
from pdel.values.kinds import identity
from pdel.values.limits import deep_recursion, limits
from pdel.values.symbolic import Undecided

if TYPE_CHECKING:
    from pdel.scenario import Scenario

_INSIDE = 100  # steps shown inside one top-level statement
_INSIDE_LARGE = 12  # and past `_SURVEYED` worlds
_AGENTS = 8  # unless they are chosen
_QUERIES = 24  # whose values are given at one step
_SURVEYED = 2**12  # worlds up to which they are; beyond, only that of the step itself
_BLOCKS = (st.For, st.While, st.If, st.Secretly)


def _queries(statements: Sequence[st.Statement]) -> Iterator[Expression]:
    for statement in statements:
        if isinstance(statement, st.Ask | st.Assert):
            yield statement.fields()[0]
        elif isinstance(statement, _BLOCKS):
            yield from _queries([part for part in statement.children() if isinstance(part, st.Statement)])


def _context(scope: Scope) -> str:
    return ", ".join(f"{name} = {short(value, 30)}" for name, value in scope.items())


class _Recorder(Script):
    """Runs a scenario's statements, and after each, even inside a block, notes what there is to see."""

    def __init__(
        self, scenario: Scenario, formulas: Sequence[Expression] | None, viewers: Sequence[str] | None
    ) -> None:
        history = scenario.history
        self.failures: list[AssertionFailed] = []
        super().__init__(history.start(), history.session, report=self.failures.append)
        self.formulas = formulas
        self.viewers = viewers
        self.answers: Iterator[Answer] = iter(scenario.answers)
        self.queries = list(dict.fromkeys(_queries(scenario.statements)))
        self.positions = {query: position for position, query in enumerate(self.queries)}
        self.latest = 0  # the position of the last one that ran
        self.declared = history.states[0].names.keys()  # by the end
        self.abandoned: set[Expression] = set()  # queries that ran into a limit
        self.sources: dict[Source, int] = {}  # the position of each one's first line
        self.lines: list[str] = []
        self.steps: list[dict[str, Any]] = []
        self.scenes: list[dict[str, Any]] = []
        self.listing: Snapshot | None = None
        self.names: list[str] = []  # of its worlds
        self.values: dict[Any, list[str] | None] = {}  # of queries there
        self.depth = self.inside = 0

    def run(self, statements: Sequence[st.Statement], scope: Scope) -> None:
        for statement in statements:
            if not self.depth:
                self.inside = 0
            before, result = len(self.steps), ""
            if isinstance(statement, st.Ask | st.Assert):
                result = self._result(statement, scope)
            else:
                self.depth += 1
                with looking(self.state, self.session):
                    super().run([statement], scope)
                self.depth -= 1
            if not isinstance(statement, _BLOCKS):
                self.inside += bool(self.depth)
                if not self.depth or self.inside <= self._allowance():
                    self.note(statement, scope, result)
            elif not self.depth and (left := self.inside - (len(self.steps) - before)):
                self.note(statement, scope, f"its last {left:,} steps, all at once")
            elif not self.depth and self.listing and self.listing.state.space is not self.state.space:
                self.note(statement, scope, "")
            elif not self.depth and len(self.steps) == before:
                self.note(statement, scope, "nothing in it runs")

    def _allowance(self) -> int:
        return _INSIDE_LARGE if self.listing and self.listing.size > _SURVEYED else _INSIDE

    def _result(self, statement: st.Ask | st.Assert, scope: Scope) -> str:
        if isinstance(statement, st.Ask):
            answer = next(self.answers, None)
            return answer_text(answer, query=False, most=12) if answer else ""
        try:
            with looking(self.state, self.session):
                try:
                    super().run([statement], scope)
                except Undecided:
                    return "it is settled case by case, by the parameters"
        except LimitExceeded as error:
            return error.cause
        return printable("\n".join(["fails", *self.failures.pop().notes])) if self.failures else "holds"

    def _line(self, statement: st.Statement) -> int:
        place = statement.place
        if place is None:
            self.lines.append(cut(heading(statement), 400))
            return len(self.lines) - 1
        if place.source not in self.sources:
            self.sources[place.source] = len(self.lines)
            self.lines += [cut(line.expandtabs(4), 400) for line in place.source.text.rstrip().split("\n")]
        return self.sources[place.source] + place.line - 1

    def note(self, statement: st.Statement, scope: Scope, result: str) -> None:
        if len(self.steps) == limits.steps:
            raise limits.exceeded(
                "steps", "the replay has too many steps", "stop earlier with `--line`", statement.place
            )
        if self.listing is None or not _looks_the_same(self.state, self.listing.state):
            self._change_scene(isinstance(statement, st.Announce | st.Weigh))
        elif self.state is not self.listing.state:
            self.values = {}
        self.steps.append(
            {
                "line": self._line(statement),
                "statement": cut(heading(statement), 400),
                "context": printable(_context(scope)),
                "result": result,
                "scene": len(self.scenes) - 1,
                "queries": self._values(statement, scope),
            }
        )

    def _listing(self) -> Snapshot:
        """Projected on those of the chosen formulas that mean something yet."""
        usable = []
        for formula in self.formulas or ():
            try:
                with looking(self.state, self.session) as ev:
                    ev.value(formula, {}, ev.space.pick(True))
                usable.append(formula)
            except PdelError:
                continue
        try:
            return glance(self.state, self.session, usable or None)
        except PdelError:  # they had more values earlier than they have at the end
            return glance(self.state, self.session, None)

    def _change_scene(self, deleting: bool) -> None:
        old, new = self.listing, self._listing()
        agents = [agent for agent in self.viewers or new.agents[:_AGENTS] if agent in new.agents]
        shown = board(new, [*agents, NARRATOR], 0 if self.viewers else len(new.agents) - len(agents))
        parents = _parents(old, new) if old else [None] * len(new.worlds)
        # A world keeps its name for as long as no world splits.
        if None not in parents and len(set(parents)) == len(parents):
            self.names = [self.names[parent or 0] for parent in parents]
        else:
            self.names = [card.name for card in shown.cards]
        earlier: list[Card] = (
            self.scenes[-1]["cards"] if deleting and old and not (old.projected or new.projected) else []
        )
        self.scenes.append(
            {
                "caption": shown.caption,
                "cards": [
                    card._replace(name=name) for card, name in zip(shown.cards, self.names, strict=True)
                ],
                "panels": shown.panels,
                "legend": legend(shown),
                "projected": new.projected,
                "parents": parents,
                "gone": [card for position, card in enumerate(earlier) if position not in parents],
            }
        )
        self.listing, self.values = new, {}

    def _values(self, statement: st.Statement, scope: Scope) -> list[tuple[str, bool, list[str]]]:
        """Each query that can be asked now, whether it is this step's own, and its value in each world."""
        listing, own = self.listing, statement.fields() if isinstance(statement, st.Ask | st.Assert) else []
        assert listing is not None
        if listing.size > SWEPT:
            return []
        if own:
            self.latest = self.positions[own[0]]
        first = max(0, self.latest - _QUERIES // 2)
        nearby = self.queries[first : first + _QUERIES]
        found = []
        for query in nearby if listing.size <= _SURVEYED else own:
            key = query, _context(scope)
            if key not in self.values:
                self.values[key] = None if query in self.abandoned else self._value(listing, query, scope)
            if values := self.values[key]:
                found.append((cut(str(query), 200), query in own, values))
        return found

    def _value(self, listing: Snapshot, query: Expression, scope: Scope) -> list[str] | None:
        if any(name in self.declared and name not in self.state.names for name in _free(query, scope)):
            return None  # as below, but without the search for a name that was meant
        try:
            with looking(self.state, self.session) as ev:
                found = listing.values(ev, ev.value(query, scope, True))
        except PdelError as error:  # most often, it names something that comes later
            if isinstance(error, LimitExceeded):
                self.abandoned.add(query)
            return None
        return [
            cut(" or ".join(map(short, values[:6])) + " or …" * (len(values) > 6), 200) for values in found
        ]


def _free(query: Expression, scope: Scope) -> frozenset[str]:
    """Names that the query certainly does not bind itself."""
    binds = any(isinstance(node, Comprehension | Fix) for node in query.walk())
    return frozenset() if binds else mentions(query).names.difference(scope)


def _looks_the_same(a: State, b: State) -> bool:
    if any(getattr(a, part) is not getattr(b, part) for part in ("space", "cells", "measures", "actual")):
        return False
    return a.names is b.names or [(n, id(v)) for n, v in a.variables()] == [
        (n, id(v)) for n, v in b.variables()
    ]


def _parents(old: Snapshot, new: Snapshot) -> list[int | None]:
    """For each world, the earlier one that is most like it, and not yet taken if there is a choice."""

    def traits(listing: Snapshot) -> list[set[Any]]:
        names = {*old.variables, *new.variables}
        return [
            {(name, identity(value)) for name, value in facts_of(listing, world).items() if name in names}
            for world in listing.worlds
        ]

    earlier, parents = traits(old), list[int | None]()
    for world, own in zip(new.worlds, traits(new), strict=True):
        likeness = [
            (len(own & theirs), other.rank == world.rank, position not in parents)
            for position, (other, theirs) in enumerate(zip(old.worlds, earlier, strict=True))
        ]
        parents.append(likeness.index(max(likeness)))
    return parents


def recording(
    scenario: Scenario, formulas: Sequence[Expression] | None = None, viewers: Sequence[str] | None = None
) -> dict[str, Any]:
    """All that the page shows: the source's `lines`, the `steps`, and the `scenes` that they refer to."""
    if not scenario.statements:
        raise PdelError("the scenario has no statements to replay", "run some first")
    recorder = _Recorder(scenario, formulas, viewers)
    # As in the first run, a model may call those that are defined further down.
    for model in checker.models_ahead(scenario.statements, checker.Scope()):
        recorder.state = recorder.state.bind(model.name, (), model)
    with deep_recursion():
        recorder.run(scenario.statements, {})
    title = next((PurePath(source.name).name for source in recorder.sources), "scenario").strip("<>")
    return {
        "title": printable(title),
        "lines": recorder.lines,
        "steps": recorder.steps,
        "scenes": recorder.scenes,
    }


def replay(
    scenario: Scenario, formulas: Sequence[Expression] | None = None, viewers: Sequence[str] | None = None
) -> str:
    """The page, projected on checked `formulas` and with panels for the agents named, if any are given."""
    data = recording(scenario, formulas, viewers)
    page, style, script = (
        files("pdel.display").joinpath(f"replay.{kind}").read_text(encoding="utf-8")
        for kind in ("html", "css", "js")
    )
    # With no `<` in it, nothing in the data can end its element. The script only ever shows it as text.
    packed = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return Template(page).substitute(title=escape(data["title"]), style=style, script=script, data=packed)
