"""Answering a file's queries with pdel's evaluator."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import compress
from typing import NamedTuple

from pdel.engines.space import Mask
from pdel.scenario import Scenario
from pdel.semantics.partial import Values
from pdel.smcdel.structure import Query, negated
from pdel.smcdel.translation import Translation
from pdel.syntax.expressions import AfterAnnouncement, Expression, Name, Not
from pdel.syntax.statements import Announce, Let, Statement, Target
from pdel.values.errors import PdelError, Place
from pdel.values.limits import limits

State = list[int]  # the atoms that are true
Perform = Callable[[Scenario, Sequence[Statement], None], object]
_ANSWER = "the_answer"  # no name from a file has an underscore inside


class Verdict(NamedTuple):
    query: Query
    answer: bool | list[State]
    counterexample: State | None = None  # to a `VALID?`


class _Extension:
    """The states in which a formula holds."""

    def __init__(self, scenario: Scenario, names: dict[int, Name]) -> None:
        self.state, self.names = scenario.state, names
        self.masks, self.worlds = Values(self.state.space), self.state.names[_ANSWER]

    @property
    def atoms(self) -> dict[int, Mask]:
        return {atom: self.state.names[name.name] for atom, name in self.names.items()}

    def is_empty(self) -> bool:
        return not self.masks.exists(self.worlds)

    def has(self, state: frozenset[int]) -> bool:
        worlds = self.worlds
        for atom, holds in reversed(self.atoms.items()):
            worlds = (self.masks.both if atom in state else self.masks.without)(worlds, holds)
        return self.masks.exists(worlds)

    def first(self) -> State:
        """The one with each atom in turn false if it can be."""
        worlds, state = self.worlds, []
        for atom, holds in self.atoms.items():
            if self.masks.exists(fewer := self.masks.without(worlds, holds)):
                worlds = fewer
            else:
                state.append(atom)
        return state

    def states(self, place: Place) -> list[State]:
        if self.is_empty():
            return []
        if self.masks.space.count(self.worlds) > limits.members:
            raise limits.exceeded(
                "members", "this holds in too many states to list", "ask `VALID?` instead", place
            )
        rows = self.masks.distinct(list(self.atoms.values()), self.worlds)
        return sorted([list(compress(self.names, row)) for row in rows])


class Checker:
    """Sets up the file's model. A `TRUE?` outside the LAW is refused before any query is answered."""

    def __init__(self, model: Translation, engine: str = "auto", perform: Perform = Scenario.perform) -> None:
        """`perform` runs statements, and may show progress as it does."""
        self._model, self._perform = model, perform
        if engine == "auto" and 2 ** len(model.structure.atoms) > limits.worlds:
            engine = "diagram"  # every valuation is a world at first, so the table need not race
        self._scenario = Scenario(engine=engine)
        self._at_once(self._set_up)

    def _at_once(self, work: Callable[[], None]) -> None:
        """The diagrams would otherwise start a thread for each of thousands of statements."""
        if self._scenario.history.engine == "diagram":
            from pdel.engines.diagram import interruptibly

            interruptibly(work)
        else:
            work()

    def _set_up(self) -> None:
        model = self._model
        self._perform(self._scenario, model.valuations, None)
        lawful = self._extension(self._scenario, model.law, model.structure.law_place)
        self.has_states = not lawful.is_empty()
        for query in model.queries:
            if query.kind == "TRUE?" and not lawful.has(query.state):
                cause = f"the state {{{','.join(map(str, sorted(query.state)))}}} does not satisfy the LAW"
                hint = "list exactly the atoms that are true; `WHERE? Top` shows the states that there are"
                raise PdelError(cause, hint, query.place)
        if self.has_states:
            self._announce_answer(self._scenario, model.structure.law_place)

    def scenario_text(self) -> str:
        if not self.has_states:
            hint = "a scenario needs a world, so weaken the LAW"
            raise PdelError("no state satisfies the LAW", hint, self._model.structure.law_place)
        return self._model.text()

    def answer(self, report: Callable[[Verdict], None]) -> None:
        def answer_all() -> None:
            for query in self._model.queries:
                report(self._verdict(query))

        self._at_once(answer_all)

    def _extension(self, scenario: Scenario, formula: Expression, place: Place) -> _Extension:
        self._perform(scenario, [Let(Target(_ANSWER), formula).at(place)], None)
        return _Extension(scenario, self._model.structure.atoms)

    def _announce_answer(self, scenario: Scenario, place: Place) -> None:
        self._perform(scenario, [Announce((Name(_ANSWER),)).at(place)], None)

    def _where(self, formula: Expression, place: Place) -> _Extension:
        """`<!f> g` holds where `g` does once `f` is announced, which leaves fewer worlds to look at."""
        scenario = self._scenario.copy()
        while type(formula) is Not and type(box := formula.operand) is AfterAnnouncement:
            if (survivors := self._extension(scenario, box.announced, place)).is_empty():
                return survivors
            self._announce_answer(scenario, place)
            formula = negated(box.body)
        return self._extension(scenario, formula, place)

    def _verdict(self, query: Query) -> Verdict:
        if not self.has_states:
            return Verdict(query, [] if query.kind == "WHERE?" else True)
        if query.kind == "WHERE?":
            return Verdict(query, self._where(query.formula, query.place).states(query.place))
        if query.kind == "TRUE?" and type(query.formula) is Not:
            return Verdict(query, self._where(query.formula, query.place).has(query.state))
        failing = self._where(negated(query.formula), query.place)
        if query.kind == "TRUE?":
            return Verdict(query, not failing.has(query.state))
        return Verdict(query, True) if failing.is_empty() else Verdict(query, False, failing.first())
