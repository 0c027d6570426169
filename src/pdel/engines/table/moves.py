"""Carrying columns, cells and weights into a space with other rows."""

from __future__ import annotations

from typing import Any

from pdel.engines.table.columns import SparseColumn, TableColumn, column
from pdel.engines.table.layout import Grouping, Span, cover, examples, grouping, renumber
from pdel.engines.table.memory import check_room
from pdel.engines.table.vectors import Array
from pdel.engines.table.weights import TableWeights

_MANY = 256  # values
_COPIES = 4  # the new table, the one before it, and what the next statement makes


class Carrier:
    """Carries each thing once, so that what was shared stays shared."""

    def __init__(self) -> None:
        self._done: dict[Any, tuple[Any, Any]] = {}

    def __call__(self, thing: Any) -> Any:
        if thing is None:
            return None
        if id(thing) not in self._done:
            if type(thing) is TableWeights:
                factors = [thing.product] if "product" in vars(thing) else thing.factors
                carried: Any = TableWeights([self(factor) for factor in factors], thing.approximate)
            else:
                carried = self.column(thing) if isinstance(thing, TableColumn) else self.cells(thing)
            self._done[id(thing)] = thing, carried
        return self._done[id(thing)][1]

    def column(self, old: TableColumn) -> Any:
        raise NotImplementedError

    def cells(self, old: Grouping) -> Grouping | None:
        raise NotImplementedError


class Stretch(Carrier):
    """Each row becomes `factor` rows."""

    def __init__(self, factor: int) -> None:
        super().__init__()
        self.factor = factor

    def column(self, old: TableColumn) -> TableColumn:
        return TableColumn(Span(old.span.size, old.span.inner * self.factor), old.codes, old.values)

    def cells(self, old: Grouping) -> Grouping:
        return Grouping(Span(old.span.size, old.span.inner * self.factor), old.labels, old.groups)


class Selection(Carrier):
    """The entries of a span are replaced by those at `kept`, which may repeat."""

    def __init__(self, span: Span, kept: Array) -> None:
        super().__init__()
        self.span = span
        self.kept = kept
        self._bytes = 0  # of the copies so far

    def _aside(self, span: Span) -> Span | None:
        """Where a span ends up that has no digit in common with the one selected from."""
        if span.period <= self.span.inner:
            return span
        if span.inner >= self.span.period:
            return Span(span.size, span.inner // self.span.size * len(self.kept))
        return None

    def _select(self, array: Array | None, span: Span) -> tuple[Span, Array]:
        """The array's entries in the new rows. None stands for the entries' own positions."""
        key = id(array), span
        if key not in self._done:
            wider = cover([span, self.span])
            source = Grouping(span, array, span.size)
            if wider != self.span:
                shape = -1, self.span.size, self.span.inner // wider.inner
                moved = source.at(wider).reshape(shape).take(self.kept, axis=1).reshape(-1)
            elif array is None:
                moved = source.at(wider, self.kept)
            elif len(self.kept) * 4 < wider.size:  # by positions that all columns of the span share
                moved = array.take(self._select(None, span)[1])
            else:
                moved = source.at(wider).take(self.kept)
            self._bytes += moved.nbytes
            check_room(_COPIES * self._bytes, "there are too many worlds and variables to list")
            self._done[key] = array, (Span(len(moved), wider.inner), moved)
        return self._done[key][1]  # type: ignore[no-any-return]

    def column(self, old: TableColumn) -> Any:
        if isinstance(old, SparseColumn) and old.support is self.kept:
            return column(Span(len(self.kept), old.span.inner), None, old.values[1:])
        if span := self._aside(old.span):
            return TableColumn(span, old.codes, old.values)
        # Many values that each come to many rows are best kept apart from codes, which their cells share.
        repeated = _MANY < old.span.size < len(self.kept) // 16
        if old.kind in "bi" and old.codes is None and not repeated:
            span, values = self._select(old.dense, old.span)
            return column(span, None, values)
        span, codes = self._select(old.codes, old.span)
        if len(old.values) <= len(codes):
            return column(span, codes, old.values)
        if old.kind != "O":
            return column(span, None, old.values.take(codes))
        labels, count = renumber(codes, len(old.values))
        return column(span, labels, old.values.take(examples(labels, count, codes)))

    def cells(self, old: Grouping) -> Grouping | None:
        if span := self._aside(old.span):
            return Grouping(span, old.labels, old.groups)
        span, labels = self._select(old.labels, old.span)
        cells = (
            grouping(span, labels, old.groups)
            if old.groups >= span.size
            else Grouping(span, labels, old.groups)
        )
        return cells if cells.groups > 1 else None
