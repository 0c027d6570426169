"""The `Space` protocol on a table of rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from pdel.engines.space import Mask, Move, Partition, Term, Weights, unchanged
from pdel.engines.table import arithmetic, cells, functions, sums
from pdel.engines.table.columns import (
    Combinations,
    TableColumn,
    apply,
    column,
    meets,
    per_group,
    side_by_side,
)
from pdel.engines.table.distributions import listed, look_up
from pdel.engines.table.indexing import items
from pdel.engines.table.layout import ONE_GROUP, Grouping, Span, joint
from pdel.engines.table.memory import REMEDY, check_room
from pdel.engines.table.moves import Selection, Stretch
from pdel.engines.table.vectors import Array, Ratios, Vector, concatenate, kind, to_vector
from pdel.engines.table.weights import TableWeights
from pdel.values.distribution import Distribution
from pdel.values.limits import limits

_CONNECTIVES = {"and": np.logical_and, "or": np.logical_or, "xor": np.logical_xor}
_BYTES_PER_ROW = 64  # a few columns, and what a query holds while it runs


class TableSpace:
    """With `approximate`, all weights are doubles. `capacity` is a limit on rows below `limits.worlds`."""

    def __init__(self, approximate: bool = False, capacity: int | None = None, rows: int = 1) -> None:
        self.approximate = approximate
        self.capacity = capacity
        self.rows = rows

    def negate(self, a: Any) -> Mask:
        return a.with_values(~a.values)

    def connect(self, operator: str, a: Any, b: Any) -> Mask:
        make, (x, y) = side_by_side([a, b])
        return make(_CONNECTIVES[operator](x, y))

    def select(self, condition: Any, then: Term, otherwise: Term) -> Term:
        branches = [then, otherwise]
        vectors: list[Any] = [
            term.values if isinstance(term, TableColumn) else to_vector([term]) for term in branches
        ]
        if kind(vectors[0]) == kind(vectors[1]) and kind(vectors[0]) in "bi":
            make, (test, *sides) = side_by_side([condition, *branches])
            x, y = (
                side if type(side) is np.ndarray else one for side, one in zip(sides, vectors, strict=True)
            )
            return make(np.where(test, x, y))
        places = []
        for term, start in zip(branches, (0, len(vectors[0])), strict=True):
            is_column = isinstance(term, TableColumn)
            places.append(
                term.with_values(np.arange(start, start + len(term.values))) if is_column else start
            )
        chosen = self.select(condition, *places)
        # Through `Selection`, so that values no row has any longer are dropped.
        joined = TableColumn(chosen.span, chosen.dense, concatenate(vectors))
        if len(joined.values) > 2 * joined.span.size:
            return Selection(joined.span, np.arange(joined.span.size))(joined)
        return joined

    def apply(self, function: Callable[..., Any], terms: Sequence[Term], care: Mask) -> Term:
        return apply(function, terms, care)

    def compute(self, operator: str, a: Term, b: Term, care: Mask) -> Term | None:
        if operator == "item":
            return items(a, b)
        return look_up(a, b) if operator == "prob" else arithmetic.compute(operator, a, b)

    def built_in(self, function: str, terms: Sequence[Term], care: Mask) -> Term | None:
        return functions.built_in(function, terms, care)

    def exists(self, mask: Any) -> bool:
        return bool(mask.any())

    def count(self, mask: Mask) -> int:
        if type(mask) is bool:
            return self.rows * mask
        return int(np.count_nonzero(mask.dense)) * self.rows // int(mask.span.size)

    def pick(self, mask: Mask) -> Mask:
        chosen = np.zeros(self.rows, dtype=bool)
        chosen[0 if mask is True else int(mask.dense.argmax()) * mask.span.inner] = True
        return column(Span(self.rows, 1), None, chosen)

    def distinct(self, terms: Sequence[Term], care: Mask) -> list[tuple[Any, ...]]:
        return Combinations(terms, care, thorough=True).tuples()

    def cases(
        self, terms: Sequence[Term], care: Mask, function: Callable[[tuple[Any, ...], Mask], Term]
    ) -> Term:
        combinations = Combinations(terms, care)
        groups, everything = combinations.groups, Span(self.rows, 1)
        results, pieces, places = [], [], []
        for label, values in zip(combinations.found.tolist(), combinations.tuples(), strict=True):
            worlds = per_group(groups, np.arange(groups.groups) == label)
            if care is not True:
                worlds = care if worlds is True else self.connect("and", worlds, care)
            result = function(values, worlds)
            if isinstance(result, TableColumn):
                rows = np.arange(self.rows) if worlds is True else worlds.at(everything).nonzero()[0]
                pieces.append(result.at(everything, rows))
                places.append(rows)
                result = _first(pieces[-1])
            results.append(result)
        constants = combinations.column(results)
        if not pieces:
            return constants
        rows, inside = np.concatenate(places), np.zeros(self.rows, dtype=bool)
        codes = np.zeros(self.rows, dtype=np.intp)
        inside[rows], codes[rows] = True, np.arange(len(rows))
        varying = column(everything, codes, concatenate(pieces))
        return self.select(TableColumn(everything, None, inside), varying, constants)

    def refine(self, partition: Partition, columns: Sequence[Any]) -> Partition:
        return self.meet([partition, *(each.by_value for each in columns)])

    def meet(self, partitions: Sequence[Partition]) -> Partition:
        result = joint([each for each in partitions if each is not None])
        return result if result.groups > 1 else None

    def touch(self, partition: Partition, mask: Mask) -> Mask:
        if type(mask) is bool:
            return mask
        return self.exists(mask) if partition is None else per_group(partition, meets(partition, mask))

    def varies(self, partition: Partition, column: Any, among: Mask) -> Mask:
        return among is not False and cells.varies(partition or ONE_GROUP, column, among)

    def reach(self, partitions: Sequence[Partition], mask: Mask, among: Mask) -> Mask:
        if type(mask) is bool or not partitions:
            return mask
        if any(each is None for each in partitions):
            return among if self.exists(mask) else False
        return cells.reach(partitions, mask, among)

    def weigh(self, weights: Weights, factor: Any) -> Weights:
        return self._weights(weights).times(factor)

    def _weights(self, weights: Weights) -> TableWeights:
        return weights or self._uniform

    @cached_property
    def _uniform(self) -> TableWeights:
        return TableWeights([], self.approximate)

    def _counted(self, partition: Partition, among: Mask, care: Mask, cheap: bool = False) -> Mask:
        """`among`, in the cells that matter. If the sums are `cheap`, only leaving out most cells pays."""
        if care is True or partition is None:
            return among
        touched = meets(partition, care)
        if touched.all() or (cheap and np.count_nonzero(touched) * 8 > len(touched)):
            return among
        wanted = per_group(partition, touched)
        return wanted if among is True else self.connect("and", among, wanted)

    def expect(self, weights: Weights, partition: Partition, term: Term, among: Mask, care: Mask) -> Term:
        weights = self._weights(weights)
        short = weights.product is None or weights.product.kind == "i"
        among = self._counted(
            partition, among, care, short and isinstance(term, TableColumn) and term.is_mask
        )
        return sums.expect(weights, partition or ONE_GROUP, term, among)

    def tabulate(self, weights: Weights, partition: Partition, term: Term, among: Mask, care: Mask) -> Term:
        if not isinstance(term, TableColumn):
            return Distribution({term: 1})
        among = self._counted(partition, among, care)
        return sums.tabulate(self._weights(weights), partition or ONE_GROUP, term, among)

    def draw(self, distribution: Term) -> tuple[Move, Term, Term]:
        sources = Combinations([distribution], True)
        listing, indexes = listed(sources.values[0])
        span, sizes = Span(sources.groups.span.period, 1), listing.sizes().take(indexes)
        if sizes.min() == sizes.max():  # then no column is copied
            width = int(sizes[0])
            move = Move(self._grown(self.rows * width), Stretch(width) if width > 1 else unchanged)
            rows = listing.entries(indexes).reshape(-1, width)
            entries = rows.take(sources.groups.at(span), axis=0).reshape(-1)
            same_values = (listing.codes.take(rows) == listing.codes.take(rows[0])).all()
            period = rows[0] if same_values else entries
        else:
            labels = sources.groups.at(span)
            sizes = sizes.take(labels)
            self._grown(self.rows // span.size * int(sizes.sum()))  # refuses before anything is allocated
            move = self._selected(span, np.arange(span.size).repeat(sizes))
            period = entries = listing.entries(indexes.take(labels))
        values = _coded(listing.codes.take(period), listing.outcomes)
        if _all_equal(listing.chances):
            return move, values, 1
        return move, values, _coded(entries, listing.chances)

    def _grown(self, rows: int) -> TableSpace:
        what = f"this makes {rows:,} worlds, too many to list"
        if rows > min(limits.worlds, self.capacity or rows):
            raise limits.outgrown("worlds", what, REMEDY)
        check_room(rows * _BYTES_PER_ROW, what)
        return TableSpace(self.approximate, self.capacity, rows)

    def _selected(self, span: Span, kept: Array) -> Move:
        rows = self.rows // span.size * len(kept)
        return Move(TableSpace(self.approximate, self.capacity, rows), Selection(span, kept))

    def restrict(self, mask: Any) -> Move:
        kept = mask.true_entries()
        return Move(self, unchanged) if len(kept) == mask.span.size else self._selected(mask.span, kept)

    def merge(
        self, columns: Sequence[Any], partitions: Sequence[Partition], weights: Sequence[Weights]
    ) -> tuple[Move, list[Weights]] | None:
        groups = joint([*(each.by_value for each in columns), *(each for each in partitions if each)])
        everything = Span(self.rows, 1)
        if groups.groups == self.rows and groups.labels is None:
            return None
        labels = groups.at(everything)
        kept = np.full(groups.groups, -1)
        kept[labels] = np.arange(self.rows)
        used = (kept >= 0).nonzero()[0]
        if len(used) == self.rows:
            return None
        merged = []
        for each in map(self._weights, weights):
            tally = sums.Tally(each, Grouping(everything, labels, groups.groups), True, everything)
            totals = tally.per_cell(tally.weighted(None)).take(used)
            factor = None if _all_equal(totals) else column(Span(len(used), 1), None, _tidied(totals))
            merged.append(TableWeights([factor], each.approximate))
        return self._selected(everything, kept.take(used)), merged


def _first(vector: Vector) -> Any:
    return column(Span(1, 1), None, vector)


def _coded(codes: Array, values: Vector) -> Term:
    """A column over the last digits of the rows."""
    span = Span(len(codes), 1)
    if len(codes) <= len(values) or kind(values) in "bi":
        return column(span, None, values.take(codes))
    return column(span, codes, values)


def _all_equal(values: Vector) -> bool:
    parts = [values.numerators, values.denominators] if isinstance(values, Ratios) else [values]
    return kind(values) != "f" and all(part[0] == part[-1] and (part == part[0]).all() for part in parts)


def _tidied(totals: Array) -> Vector:
    """Sums of weights without their common factor, which would otherwise grow with every merge."""
    if totals.dtype.kind == "i" or set(map(type, totals.tolist())) == {int}:
        totals = totals // np.gcd.reduce(totals)
    return to_vector(totals.tolist()) if totals.dtype.kind == "O" else totals
