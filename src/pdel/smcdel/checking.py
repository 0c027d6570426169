"""Answering a file's queries with pdel's evaluator."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pdel.engines.space import Mask
from pdel.scenario import Scenario
from pdel.semantics.partial import Values
from pdel.smcdel.structure import Query
from pdel.smcdel.translation import Translation
from pdel.syntax.expressions import Expression
from pdel.syntax.statements import Let, Statement, Target
from pdel.values.errors import PdelError, Place
from pdel.values.limits import limits

State = list[int]  # the atoms that are true
Perform = Callable[[Scenario, Sequence[Statement], None], object]


class Verdict(NamedTuple):
    query: Query
    answer: bool | list[State]
    counterexample: State | None = None  # to a `VALID?`


class _Extension:
    """The states in which a formula holds."""

    def __init__(self, masks: Values, worlds: Mask, atoms: dict[int, Mask]) -> None:
        self.masks, self.worlds, self.atoms = masks, worlds, atoms

    def is_empty(self) -> bool:
        return not self.masks.exists(self.worlds)

    def has(self, state: frozenset[int]) -> bool:
        worlds = self.worlds
        for atom, holds in reversed(self.atoms.items()):
            worlds = (self.masks.both if atom in state else self.masks.without)(worlds, holds)
        return self.masks.exists(worlds)

    def first_outside(self) -> State | None:
        """A state in which the formula fails, with each atom in turn false if it can be."""
        worlds, state = self.masks.negate(self.worlds), []
        if not self.masks.exists(worlds):
            return None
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
        return sorted([atom for atom, holds in zip(self.atoms, row, strict=True) if holds] for row in rows)


class Checker:
    """Sets up the file's model. A `TRUE?` outside the LAW is refused before any query is answered."""

    def __init__(self, model: Translation, engine: str = "auto", perform: Perform = Scenario.perform) -> None:
        """`perform` runs statements, and may show progress as it does."""
        self._model, self._perform = model, perform
        self._scenario = Scenario(engine=engine)
        perform(self._scenario, model.valuations, None)
        lawful = self._extension(model.law, model.structure.law_place)
        self.has_states = not lawful.is_empty()
        for query in model.queries:
            if query.kind == "TRUE?" and not lawful.has(query.state):
                cause = f"the state {{{','.join(map(str, sorted(query.state)))}}} does not satisfy the LAW"
                hint = "list exactly the atoms that are true; `WHERE? Top` shows the states that there are"
                raise PdelError(cause, hint, query.place)
        if self.has_states:
            perform(self._scenario, model.announcement(), None)

    def scenario_text(self) -> str:
        if not self.has_states:
            hint = "a scenario needs a world, so weaken the LAW"
            raise PdelError("no state satisfies the LAW", hint, self._model.structure.law_place)
        return self._model.text()

    def verdicts(self) -> Iterator[Verdict]:
        return map(self._verdict, self._model.queries)

    def _extension(self, formula: Expression, place: Place) -> _Extension:
        scenario = self._scenario.copy()
        self._perform(scenario, [Let(Target("the_answer"), formula).at(place)], None)
        names = scenario.state.names
        atoms = {atom: names[name.name] for atom, name in self._model.structure.atoms.items()}
        return _Extension(Values(scenario.state.space), names["the_answer"], atoms)

    def _verdict(self, query: Query) -> Verdict:
        if not self.has_states:
            return Verdict(query, [] if query.kind == "WHERE?" else True)
        extension = self._extension(query.formula, query.place)
        if query.kind == "TRUE?":
            return Verdict(query, extension.has(query.state))
        if query.kind == "WHERE?":
            return Verdict(query, extension.states(query.place))
        counterexample = extension.first_outside()
        return Verdict(query, counterexample is None, counterexample)
