"""The table engine, with each operation charged to a budget before it is done."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pdel.engines.budget import Budget
from pdel.engines.space import Move, Term
from pdel.engines.table import TableSpace
from pdel.engines.table.columns import TableColumn
from pdel.engines.table.layout import Grouping, cover
from pdel.engines.table.weights import TableWeights

_SMALL = 2048  # rows up to which a table's work is not worth counting
_COPY_WORK = 4
_DRAW_WORK = 50
_OBJECT_WORK = 50  # for a value that numpy leaves to Python


def _parts(arguments: Iterable[Any]) -> Iterator[TableColumn | Grouping]:
    for argument in arguments:
        if isinstance(argument, TableColumn) or type(argument) is Grouping:
            yield argument
        elif type(argument) is TableWeights:
            yield from argument.factors
        elif type(argument) is list:
            yield from _parts(argument)


def _charged(operation: Callable[..., Any], rate: float) -> Callable[..., Any]:
    """`rate` is the work for each entry of the arrays that the operation goes through."""

    def run(space: MeteredTable, *arguments: Any, **named: Any) -> Any:
        if space.rows > _SMALL:
            parts = list(_parts(arguments))
            objects = sum(
                len(part.values) for part in parts if isinstance(part, TableColumn) and part.kind == "O"
            )
            space.budget.spend(int(rate * cover(part.span for part in parts).size) + _OBJECT_WORK * objects)
        return operation(space, *arguments, **named)

    return run


class MeteredTable(TableSpace):
    def __init__(self, budget: Budget, rows: int = 1) -> None:
        super().__init__(rows=rows)
        self.budget = budget

    def _grown(self, rows: int) -> TableSpace:
        return MeteredTable(self.budget, super()._grown(rows).rows)

    def _selected(self, *arguments: Any) -> Move:
        move = super()._selected(*arguments)
        return Move(MeteredTable(self.budget, move.space.count(True)), self._charging(move.carry))

    def _charging(self, carry: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """A selection of rows copies each column, and there may be many."""

        def charged(thing: Any) -> Any:
            self.budget.spend(_COPY_WORK * self.rows)
            return carry(thing)

        return charged if self.rows > _SMALL else carry

    def draw(self, distribution: Term) -> tuple[Move, Term, Term]:
        if isinstance(distribution, TableColumn):  # its chances are laid out over all the later draws too
            self.budget.spend(_DRAW_WORK * distribution.span.period)
        return super().draw(distribution)

    connect = _charged(TableSpace.connect, 1)
    select = _charged(TableSpace.select, 2)
    compute = _charged(TableSpace.compute, 2)
    apply = _charged(TableSpace.apply, 5)
    built_in = _charged(TableSpace.built_in, 5)
    distinct = _charged(TableSpace.distinct, 5)
    cases = _charged(TableSpace.cases, 5)
    meet = _charged(TableSpace.meet, 5)
    touch = _charged(TableSpace.touch, 2)
    varies = _charged(TableSpace.varies, 5)
    reach = _charged(TableSpace.reach, 30)
    weigh = _charged(TableSpace.weigh, 3)
    expect = _charged(TableSpace.expect, 6)
    tabulate = _charged(TableSpace.tabulate, 20)
    restrict = _charged(TableSpace.restrict, 20)
    merge = _charged(TableSpace.merge, 20)
