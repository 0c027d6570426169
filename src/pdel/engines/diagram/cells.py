"""Partitions: what is observed, and the worlds that look alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic, TypeVar

from oxidd.util import BooleanOperator

from pdel.engines.diagram.columns import Sliced
from pdel.engines.diagram.draws import settle
from pdel.engines.diagram.order import BDD, Order

S = TypeVar("S")


class Chain(Generic[S]):
    """Columns added to those of an earlier chain. What is worked out from them is kept as `summary`."""

    __slots__ = ("columns", "earlier", "summary")

    def __init__(self, earlier: Chain[S] | None, columns: Sequence[Sliced]) -> None:
        self.earlier = earlier
        self.columns = tuple(columns)
        self.summary: S | None = None

    def since_summary(self) -> tuple[S | None, list[Sliced]]:
        """The latest summary, and the columns that it does not cover yet."""
        link: Chain[S] | None = self
        parts = []
        while link and link.summary is None:
            parts.append(link.columns)
            link = link.earlier
        return link.summary if link else None, [column for part in reversed(parts) for column in part]

    def all_columns(self) -> list[Sliced]:
        link: Chain[S] | None = self
        parts = []
        while link:
            parts.append(link.columns)
            link = link.earlier
        return [column for part in reversed(parts) for column in part]


class View:
    """A cell is a setting of the `seen` bits and of the `tied` variables.

    A function that is not a bit is observed through an auxiliary variable tied to it. Ties are no
    part of a world, so one agent's never burden a question about another.
    """

    def __init__(
        self, order: Order, seen: frozenset[int], tied: frozenset[int], ties: BDD, tied_cube: BDD
    ) -> None:
        self.order, self.seen, self.tied, self.ties, self.tied_cube = order, seen, tied, ties, tied_cube
        self._hidden = -1, order.true

    @property
    def hidden(self) -> BDD:
        """The cube of the bits that are not seen, which grows as draws are placed."""
        if self._hidden[0] != len(self.order.blocks):
            self._hidden = len(self.order.blocks), self.order.all_but(self.seen)
        return self._hidden[1]

    def to_worlds(self, cells: BDD) -> BDD:
        return self.ties.apply_exists(BooleanOperator.AND, cells, self.tied_cube) if self.tied else cells


def view(order: Order, partition: Chain[View] | None) -> View:
    before, columns = partition.since_summary() if partition else (None, [])
    before = before or View(order, frozenset(), frozenset(), order.true, order.true)
    if partition is None or not columns:
        return before
    seen, ties = set(before.seen), {}
    for column in columns:
        if column.draw:
            settle([column])
        for digit in column.digits:
            if (bit := order.literals.get(digit)) is not None:
                seen.add(bit)
            elif digit.node_level() is not None:
                function = min(digit, ~digit)
                if (variable := order.tie(function)) not in before.tied:
                    ties[variable] = function
    variables = sorted(ties, key=order.manager.var_to_level)
    partition.summary = View(
        order,
        frozenset(seen),
        before.tied.union(ties),
        before.ties & order.equate(variables, [ties[variable] for variable in variables]),
        before.tied_cube & order.cube(variables),
    )
    return partition.summary


class Sight:
    """A view within the worlds of one space."""

    def __init__(self, view: View, law: BDD) -> None:
        self.view = view
        self.worlds = law & view.ties
        self.hidden = view.hidden

    def cells(self, mask: BDD) -> BDD:
        """The cells that have a world of the mask."""
        return self.worlds.apply_exists(BooleanOperator.AND, mask, self.hidden)

    def divided(self, function: BDD, among: BDD) -> BDD:
        """The cells in whose part of `among` the function is both true and false."""
        bit = self.view.order.literals.get(function)
        if bit is None:
            return self.cells(function & among) & self.cells(function.imp_strict(among))
        if bit in self.view.seen:
            return self.view.order.false
        variable = self.view.order.manager.var(bit)
        others = self.hidden.exists(variable)
        return self.worlds.apply_exists(BooleanOperator.AND, among, others).forall(variable)
