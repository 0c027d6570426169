"""The `Space` protocol on decision diagrams."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeVar, cast

from oxidd.util import DDMemoryError

from pdel.engines.budget import Budget
from pdel.engines.diagram import arithmetic, measures, operators
from pdel.engines.diagram.cells import Chain, Sight, View, view
from pdel.engines.diagram.columns import (
    Listed,
    Sliced,
    Truth,
    connective,
    is_rational,
    negation,
    truth,
)
from pdel.engines.diagram.decisions import Cases, Test, join, split
from pdel.engines.diagram.draws import Draw, about, loose_draw, new_draw, not_rational, settle
from pdel.engines.diagram.order import BDD, Order
from pdel.engines.space import Mask, Move, Partition, Term, Weights, unchanged
from pdel.values.distribution import Distribution

F = TypeVar("F", bound=Callable[..., Any])


def _guarded(operation: F) -> F:
    """Collect garbage when it is due, and refuse work that the nodes cannot hold."""

    @wraps(operation)
    def run(space: DiagramSpace, *arguments: Any, **named: Any) -> Any:
        order = space.order
        try:
            result = operation(space, *arguments, **named)
        except DDMemoryError:
            if not order.recover():
                raise order.overflow() from None
            return run(space, *arguments, **named)
        order.account()
        return result

    return cast(F, run)


class DiagramSpace:
    """The worlds are the settings of the bits that satisfy the `law`.

    With `turn`, there is only the room that so much work can fill, since oxidd cannot be stopped otherwise.
    With `as_drawn`, the bits are in the order of their draws.
    """

    def __init__(
        self,
        budget: Budget | None = None,
        turn: int | None = None,
        as_drawn: bool = False,
        order: Order | None = None,
    ) -> None:
        self.order = order or Order(budget or Budget(), turn, as_drawn)
        self._draws: tuple[Draw, ...] = ()
        self._law = self.order.true
        self._waiting: tuple[Draw, ...] = ()  # draws whose domain is not yet part of the law
        self._placed = -1  # how many bits had a place when those were last looked at
        self._sights: dict[Partition, Sight] = {}
        self._fewest = 1  # worlds that a table would surely have

    def _next(self, law: BDD, draws: tuple[Draw, ...] = (), fewest: int = 1) -> Move:
        space = DiagramSpace(order=self.order)
        space._fewest = fewest
        space._law, space._draws, space._waiting = law, self._draws + draws, self._waiting + draws
        return Move(space, unchanged)

    @property
    def law(self) -> BDD:
        """It covers the draws that have a place, so read it after the terms are settled."""
        if self._placed != len(self.order.blocks):
            domains = [draw.domain for draw in self._waiting if draw.variables is not None]
            law = self._law & self.order.conjoin(sorted(domains, key=lambda domain: domain.node_level() or 0))
            waiting = tuple(draw for draw in self._waiting if draw.variables is None)
            self._law, self._waiting, self._sights, self._placed = law, waiting, {}, len(self.order.blocks)
        return self._law

    def _digit(self, mask: Mask) -> BDD:
        """A mask's diagram as it stands, which may be over the template."""
        if isinstance(mask, Truth):
            return mask.digits[0]
        if isinstance(mask, Listed):  # something else only in worlds that do not matter
            codes = [code for code, value in enumerate(mask.table) if value is True]
            return arithmetic.exactly(self.order, mask.digits, codes[0]) if codes else self.order.false
        return self.order.true if mask is True else self.order.false

    def _function(self, mask: Mask) -> BDD:
        if isinstance(mask, Sliced) and mask.draw:
            settle([mask])
        return self._digit(mask)

    def _within(self, terms: Sequence[Term], care: Mask) -> tuple[Draw | None, BDD]:
        """The draw over whose template the terms stay, if any, and the worlds of `care` to match."""
        matter = self._function(care)
        draw = loose_draw(terms)
        worlds = matter & self.law
        return draw, worlds & draw.domain if draw else worlds

    def _cases(self, terms: Sequence[Term], care: Mask) -> tuple[Draw | None, Cases]:
        draw, worlds = self._within(terms, care)
        return draw, split(self.order, terms, worlds)

    # Operations on terms.

    def _truth(self, mask: Sliced) -> Truth:
        return mask if isinstance(mask, Truth) else Truth((self._digit(mask),))

    @_guarded
    def negate(self, a: Any) -> Mask:
        return about(a.draw, truth(~self._digit(a))) if a.draw else negation(self._truth(a))

    @_guarded
    def connect(self, operator: str, a: Any, b: Any) -> Mask:
        draw = loose_draw((a, b)) if a.draw or b.draw else None
        return about(draw, connective(operator, self._truth(a), self._truth(b)))

    @_guarded
    def select(self, condition: Any, then: Term, otherwise: Term) -> Term:
        draw = loose_draw((condition, then, otherwise))
        return about(draw, join(self.order, [Test(self._digit(condition), ~0, ~1)], [then, otherwise]))

    @_guarded
    def apply(self, function: Callable[..., Any], terms: Sequence[Term], care: Mask) -> Term:
        draw, cases = self._cases(terms, care)
        return about(draw, join(self.order, cases.tests, [function(*values) for values in cases.values]))

    @_guarded
    def compute(self, operator: str, a: Term, b: Term, care: Mask) -> Term | None:
        draw = loose_draw((a, b))
        return about(draw, operators.compute(self.order, operator, a, b))

    def built_in(self, function: str, terms: Sequence[Term], care: Mask) -> None:
        return None

    # Looking at worlds.

    @_guarded
    def exists(self, mask: Any) -> bool:
        draw = loose_draw((mask,)) if mask.draw else None
        function = self._digit(mask)
        return ((function & draw.domain if draw else function) & self.law).satisfiable()

    def _place_dependent_draws(self) -> None:
        """They have more worlds in one place than in another, so no sum can leave them out."""
        for draw in self._waiting:
            if draw.parents:
                draw.place()

    def _bits(self) -> list[int]:
        return [bit for draw in self._draws for bit in draw.variables or ()]

    @_guarded
    def count(self, mask: Mask) -> int:
        function = self._function(mask)
        self._place_dependent_draws()
        count = self.order.count(function & self.law, len(self._bits()))
        return count * math.prod(draw.size for draw in self._waiting)

    @_guarded
    def pick(self, mask: Mask) -> Mask:
        function = self._function(mask)
        for draw in self._waiting:
            draw.place()
        manager, setting = self.order.manager, (function & self.law).pick_cube() or []
        bits = sorted(self._bits(), key=manager.var_to_level)
        return truth(
            self.order.conjoin([manager.var(bit) if setting[bit] else manager.not_var(bit) for bit in bits])
        )

    @_guarded
    def example(self, column: Any, care: Mask) -> Any:
        worlds, code = self._within([column], care)[1], 0
        for place, digit in enumerate(column.digits):
            if (zeros := digit.imp_strict(worlds)).satisfiable():
                worlds = zeros
            else:
                code |= 1 << place
        return column.value(code)

    @_guarded
    def distinct(self, terms: Sequence[Term], care: Mask) -> list[tuple[Any, ...]]:
        return self._cases(terms, care)[1].values

    @_guarded
    def cases(
        self, terms: Sequence[Term], care: Mask, function: Callable[[tuple[Any, ...], Mask], Term]
    ) -> Term:
        settle(terms)
        _, cases = self._cases(terms, care)
        results = [
            function(values, truth(worlds)) for values, worlds in zip(cases.values, cases.worlds, strict=True)
        ]
        if cases.tests:
            for result in results:
                settle([result])
        return join(self.order, cases.tests, results)

    # Cells.

    def refine(self, partition: Partition, columns: Sequence[Any]) -> Partition:
        return Chain(partition, columns) if columns else partition

    def meet(self, partitions: Sequence[Partition]) -> Partition:
        first, *others = [each for each in partitions if each] or [None]
        return self.refine(first, [column for each in others for column in each.all_columns()])

    def _sight(self, partition: Partition) -> Sight:
        """Like the law, it is to be read after the terms are settled."""
        if self._placed != len(self.order.blocks) or partition not in self._sights:
            seen = view(self.order, partition)
            sight = Sight(seen, self.law)
            self._sights[partition] = sight
        return self._sights[partition]

    @_guarded
    def touch(self, partition: Partition, mask: Mask) -> Mask:
        if type(mask) is bool:
            return mask
        function = self._function(mask)
        sight = self._sight(partition)
        return truth(sight.view.to_worlds(sight.cells(function)))

    @_guarded
    def varies(self, partition: Partition, column: Any, among: Mask) -> Mask:
        within = self._function(among)
        if column.draw:
            settle([column])
        sight, cells = self._sight(partition), self.order.false
        for digit in column.digits:
            cells |= sight.divided(digit, within)
        return truth(sight.view.to_worlds(cells))

    @_guarded
    def reach(self, partitions: Sequence[Partition], mask: Mask, among: Mask) -> Mask:
        reached, within = self._function(mask), self._function(among)
        for partition in partitions:
            view(self.order, partition)
        sights = [self._sight(partition) for partition in partitions]
        within &= self.law
        reached &= within
        idle = turn = 0
        while idle < len(sights):  # until no agent adds a world
            sight = sights[turn % len(sights)]
            wider = sight.view.to_worlds(sight.cells(reached)) & within
            reached, idle, turn = wider, idle + 1 if wider == reached else 1, turn + 1
            self.order.account()
        return True if reached == self.law else truth(reached)

    # Measures.

    def weigh(self, weights: Weights, factor: Any) -> Weights:
        if not factor.is_exact and not all(is_rational(value) for (value,) in self.distinct([factor], True)):
            raise not_rational()
        return Chain(weights, [factor])

    def _counted(self, weights: Weights, partition: Partition, among: Mask, care: Mask) -> tuple[BDD, View]:
        """The worlds of `among` in the cells that touch `care`, with their ties and markers."""
        within, matter = self._function(among), self._function(care)
        view(self.order, partition)
        self._place_dependent_draws()
        markers = measures.product(self.order, weights)
        sight = self._sight(partition)
        worlds = sight.worlds if care is True else sight.worlds & sight.cells(matter)
        return worlds & within & markers, sight.view

    @_guarded
    def expect(self, weights: Weights, partition: Partition, term: Term, among: Mask, care: Mask) -> Term:
        if not isinstance(term, Sliced):
            return int(term) if type(term) is bool else term
        settle([term])
        return measures.means(self.order, *self._counted(weights, partition, among, care), term)

    @_guarded
    def tabulate(self, weights: Weights, partition: Partition, term: Term, among: Mask, care: Mask) -> Term:
        if not isinstance(term, Sliced):
            return Distribution({term: 1})
        settle([term])
        return measures.distributions(self.order, *self._counted(weights, partition, among, care), term)

    # New spaces.

    @_guarded
    def draw(self, distribution: Term) -> tuple[Move, Term, Term]:
        if isinstance(distribution, Sliced):
            settle([distribution])
            cases, parents = self._cases([distribution], True)[1], distribution.digits
        else:
            cases, parents = Cases([(distribution,)], [], []), ()
        draw, value, chance = new_draw(self.order, cases, parents)
        if draw and self.order.as_drawn:
            draw.place()
        fewest = self._fewest * min(len(each) for (each,) in cases.values)
        self.order.budget.worlds = max(self.order.budget.worlds, fewest)
        return self._next(self._law, (draw,) if draw else (), fewest), value, chance

    @_guarded
    def restrict(self, mask: Any) -> Move:
        law = self._function(mask) & self.law
        return Move(self, unchanged) if law == self.law else self._next(law)

    def merge(
        self, columns: Sequence[Any], partitions: Sequence[Partition], weights: Sequence[Weights]
    ) -> tuple[Move, list[Weights]] | None:
        self._fewest = 1
        return None  # diagrams already share what such worlds have in common
