"""A bounded listing of a scenario's worlds and cells, on which every table, picture and export draws."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from operator import getitem
from typing import TYPE_CHECKING, Any, NamedTuple

from pdel.display.looking import SWEPT, Chosen, Classes, checked, looking, trees_of, varying, whole
from pdel.display.text import is_plottable
from pdel.engines.space import Mask, Partition, Term
from pdel.semantics.clauses.modal import distribution, mean
from pdel.semantics.evaluator import Evaluator
from pdel.semantics.measures import Viewpoint, lowest, viewpoint
from pdel.semantics.partial import Value
from pdel.semantics.script import Session
from pdel.semantics.state import NARRATOR, Family, State, member_name
from pdel.semantics.worlds import value_at
from pdel.syntax.expressions import Expression, Name
from pdel.values.distribution import Distribution
from pdel.values.errors import PdelError, did_you_mean
from pdel.values.kinds import Agent, identity, kind_of, sort_key
from pdel.values.limits import limits
from pdel.values.text import show

if TYPE_CHECKING:
    from pdel.scenario import Scenario

_GROUPS = 16  # of a projection that nobody asked for, in a picture
_COMPARED = 64  # groups of a projection up to which cells are compared one group at a time
_TRIES = 8  # variables that may turn out not to fit before a projection is left as it is


class World(NamedTuple):
    """One world or, in a projection, all those with these values. Values are the evaluator's constants."""

    values: tuple[Any, ...]  # in the order of `Snapshot.variables`
    rank: int  # in the narrator's measure; in a projection, the lowest
    probability: Any  # the narrator's, as `ask` gives it
    actual: bool  # in a projection, whether any of them is


class Cell(NamedTuple):
    """Worlds by their positions in `Snapshot.worlds`. Those that the posterior leaves out are unsuspected."""

    worlds: tuple[int, ...]
    posterior: Mapping[int, Any]


class Snapshot:
    """At most `most` worlds, in the order of their values.

    Worlds that agree in every value, rank and cell are listed as one. If there are still too many, or
    formulas are chosen, it is `projected` on `variables`, and an agent's cells may then overlap.
    """

    def __init__(
        self, state: State, session: Session, formulas: Sequence[Expression] | None = None, most: int = 64
    ) -> None:
        self.state = state
        self.session = session
        self.most = most
        self.agents: list[str] = list(state.cells)
        self.constants: dict[str, Any] = {}  # the variables that are the same in every world
        self._cells: dict[str, list[Cell]] = {}
        with looking(state, session) as ev:
            self.size: int = ev.space.count(True)  # of the whole space
            self.narrowed = not ev.within(True, state.actual)  # whether some world is not actual
            differing = varying(ev)
            for name, value in state.variables():
                if name not in differing and not _is_parameter(name, constant := value_at(ev, value, True)):
                    self.constants[name] = constant
            shown = self._fitting(ev, differing) if formulas is None else self._chosen(ev, formulas)
            self.variables = list(shown)
            self.omitted = [name for name in differing if name not in shown]
            terms = [whole(ev, value) for value in shown.values()]
            marks = None if self.omitted or formulas is not None else self._marks(ev, terms)
            self.projected = marks is None
            self._list(ev, terms, marks or [])

    @property
    def complete(self) -> bool:
        """Whether `cells` gives every cell. If not, it gives enough of them to cover the worlds."""
        return not self.projected or self.size <= SWEPT

    def _fitting(self, ev: Evaluator, differing: dict[str, Value]) -> dict[str, Value]:
        classes, misses = Classes(ev, self.most), 0
        kept: dict[str, Value] = {}
        for name, value in differing.items():
            if classes.split(value):
                kept[name] = value
            elif (misses := misses + 1) == _TRIES or 2 * classes.count > self.most:
                break
        return kept

    def _chosen(self, ev: Evaluator, formulas: Sequence[Expression]) -> dict[str, Value]:
        classes = Classes(ev, self.most)
        kept: dict[str, Value] = {}
        for formula in formulas:
            held = ev.find(formula.name, {}) if type(formula) is Name else None
            if type(held) is Family:
                indexes = sorted(held.members, key=sort_key)
                values = {member_name(str(formula), index): held.members[index] for index in indexes}
            else:
                values = {str(formula): ev.value(formula, {}, True)}
            if not all(map(classes.split, values.values())):
                cause = f"with `{formula}` there are more than {self.most:,} combinations of values to show"
                hint = "choose fewer variables, or a summary of them such as `count(…)` or `X > 3`"
                raise PdelError(cause, hint, formula.place)
            kept |= values
        return kept

    def _marks(self, ev: Evaluator, terms: list[Term]) -> list[Term] | None:
        """What else tells the worlds apart, or None if that makes too many."""
        if len(ev.distinct(terms, True)) == self.size:
            return []
        state = self.state
        marks = [state.measure(NARRATOR).rank, ev.negate(state.actual)]
        marks += {id(measure.rank): measure.rank for measure in state.measures.values()}.values()
        for cells in {id(cells): cells for cells in state.cells.values()}.values():
            numbered: Term = 0
            for number, cell in enumerate(_each_cell(ev, cells)):
                if number == self.most:
                    return None
                numbered = ev.select(cell, number, numbered)
            marks.append(numbered)
        classes = Classes(ev, self.most)
        return marks if all(map(classes.split, [*terms, *marks])) else None

    def _list(self, ev: Evaluator, terms: list[Term], marks: list[Term]) -> None:
        # Each value is put in order once, and rows of their places sort far faster than rows of values.
        orders = [sorted(ev.values(term, True), key=sort_key) for term in (*terms, *marks)]
        places = [_places(ev, term, order) for term, order in zip((*terms, *marks), orders, strict=True)]
        rows = sorted(ev.distinct(places, True))
        positions = {row: position for position, row in enumerate(rows)}
        self._position = ev.apply(lambda *row: positions[row], places, True)
        view = viewpoint(ev, None)
        counted = lowest(ev, view, view.worlds)
        chances = ev.values(distribution(ev, view, self._position, counted, counted), counted)[0]
        actual = set(ev.values(self._position, self.state.actual))
        ranks = dict(sorted(ev.distinct([self._position, view.rank], True), reverse=True))
        shown = orders[: len(terms)]
        self.worlds = [
            World(
                tuple(map(getitem, shown, row)), ranks[position], chances.weight(position), position in actual
            )
            for position, row in enumerate(rows)
        ]

    def cells(self, agent: str) -> list[Cell]:
        """The agent's cells. In a projection, those that look the same are given once."""
        if agent not in self.agents:
            hint = (
                did_you_mean(agent, self.agents) or f"the agents are: {', '.join(self.agents[:12]) or 'none'}"
            )
            raise PdelError(f"there is no agent `{agent}`", hint)
        if agent not in self._cells:
            with looking(self.state, self.session) as ev:
                found = self._outlooks(ev, Agent(agent))
                cells = [Cell(tuple(sorted(members)), posterior) for members, posterior in found]
            if self.projected:
                cells = sorted(set(cells), key=lambda cell: sort_key(cell.posterior))
            self._cells[agent] = sorted(cells, key=lambda cell: cell.worlds)
        return self._cells[agent]

    def _outlooks(self, ev: Evaluator, agent: Agent) -> Iterator[tuple[Any, ...]]:
        """The positions in each cell, with the posterior there."""
        view, position = viewpoint(ev, agent), self._position
        counted = lowest(ev, view, True)
        if self.complete and self.projected and len(self.worlds) <= _COMPARED:
            yield from self._views(ev, view, counted)
            return
        if self.complete:
            posterior = distribution(ev, view, position, counted, True)
            if self.projected:  # rounding must not make two views of one
                posterior = ev.unify(posterior, True, symbolic=False)
            members = posterior if counted is True else distribution(ev, view, position, True, True)
            yield from ev.distinct([members, posterior], True)
            return
        covered: set[int] = set()
        for wanted in sorted(range(len(self.worlds)), key=lambda each: not self.worlds[each].actual):
            if wanted not in covered:
                worlds = ev.equal_to(position, wanted, True)
                world = ev.space.pick(
                    ev.both(worlds, self.state.actual if self.worlds[wanted].actual else True)
                )
                members = ev.values(position, ev.touch(view.cells, world))
                covered.update(members)
                yield members, ev.values(distribution(ev, view, position, counted, world), world)[0]

    def _views(self, ev: Evaluator, view: Viewpoint, counted: Mask) -> Iterator[tuple[Any, ...]]:
        """A column for each group lets the engine find the cells that look alike, without listing each."""
        groups = [ev.equal_to(self._position, each, True) for each in range(len(self.worlds))]
        chances = [ev.unify(mean(ev, view, group, counted, True), True, symbolic=False) for group in groups]
        present = [False if counted is True else ev.touch(view.cells, group) for group in groups]
        for row in ev.distinct([*chances, *present], True):
            posterior = {each: chance for each, chance in enumerate(row[: len(groups)]) if chance != 0}
            members = [each for each, there in enumerate(row[len(groups) :]) if there or each in posterior]
            yield members, Distribution(posterior)

    def values(self, ev: Evaluator, value: Value) -> list[list[Any]]:
        """For each listed world its value, or in a projection all the values that it has there."""
        found: list[list[Any]] = [[] for _ in self.worlds]
        for position, each in sorted(ev.distinct([self._position, whole(ev, value)], True), key=sort_key):
            found[position].append(each)
        return found


def _is_parameter(name: str, value: Any) -> bool:
    return kind_of(value) == "number" and not is_plottable(value) and show(value) == name


def _places(ev: Evaluator, term: Term, order: list[Any]) -> Term:
    places = {identity(value): place for place, value in enumerate(order)}
    return ev.apply(lambda value: places[identity(value)], [term], True)


def _each_cell(ev: Evaluator, cells: Partition) -> Iterator[Mask]:
    left: Mask = True
    while ev.exists(left):
        yield (cell := ev.touch(cells, ev.space.pick(left)))
        left = ev.without(left, cell)


def formulas_of(scenario: Scenario, on: Chosen) -> list[Expression] | None:
    """What to project on, as checked trees."""
    return [checked(scenario, node) for node in trees_of(on)] or None


def snapshot(scenario: Scenario, on: Chosen = None, most: int = 64) -> Snapshot:
    """The scenario's worlds and cells, projected `on` variables or formulas such as `"X, count(muddy)"`.

    With none chosen, a space of more than `most` worlds is projected on its first variables.
    """
    return Snapshot(scenario.state, scenario.history.session, formulas_of(scenario, on), most)


def glance(state: State, session: Session, formulas: Sequence[Expression] | None) -> Snapshot:
    """The listing for a picture. One that is projected unasked is cut down to what the eye can take in."""
    listing = Snapshot(state, session, formulas, limits.drawn)
    if formulas is None and listing.projected and len(listing.worlds) > _GROUPS:
        coarser = Snapshot(state, session, None, _GROUPS)
        return coarser if coarser.variables else listing
    return listing
