"""Weighted sums over cells: means and distributions."""

from __future__ import annotations

from copy import copy
from typing import Any

import numpy as np
from gmpy2 import mpfr

from pdel.engines.space import Mask, Term
from pdel.engines.table.arithmetic import reach
from pdel.engines.table.columns import TableColumn, apply, per_group
from pdel.engines.table.distributions import Listing
from pdel.engines.table.layout import Grouping, Span, cover, examples, renumber
from pdel.engines.table.vectors import (
    ALMOST_ONE,
    HUGE,
    Array,
    Ratios,
    Vector,
    integer_type,
    objects,
    to_list,
    to_vector,
)
from pdel.engines.table.weights import TableWeights, as_doubles, python_numbers, total_reach, whole_multiple
from pdel.values import numbers

_RARE = 4  # an event with under one row in so many is summed over its own rows
_SAFE = 2**62  # half of what fits, which leaves room for the rounding in a bound


class Tally:
    """The rows of `among` with their weights, over a span that serves them and the cells."""

    def __init__(self, weights: TableWeights, cells: Grouping, among: Mask, span: Span) -> None:
        product = weights.product
        columns = [each for each in (product, among) if isinstance(each, TableColumn)]
        self.span = span = cover([span, cells.span, *(each.span for each in columns)])
        self.rows = None if among is True else among.at(span).nonzero()[0]
        self.size = span.size if self.rows is None else len(self.rows)
        self.cells = cells
        self.approximate = weights.approximate
        self.weights: Array | None = None if product is None else product.at(span, self.rows)

    def only(self, kept: Array) -> Tally:
        """The same, for the rows that an array of truth values keeps."""
        part, places = copy(self), kept.nonzero()[0]
        part.rows, part.size = places if self.rows is None else self.rows.take(places), len(places)
        part.weights = None if self.weights is None else self.weights.take(places)
        return part

    def weighted(self, values: Array | None) -> Array:
        """Each row's weight times its value, in a form whose sums are safe."""
        weights = self.weights
        arrays = [array for array in (weights, values) if array is not None]
        kinds = {array.dtype.kind for array in arrays}
        if kinds <= {"b"}:
            return arrays[0] if arrays else np.ones(self.size, dtype=bool)
        if kinds <= {"b", "i"}:
            bound = total_reach(arrays[0]) * (reach(arrays[1]) if arrays[1:] and self.size else 1)
            if bound < _SAFE:
                return np.multiply(*arrays, dtype=np.int64) if arrays[1:] else arrays[0]
        elif "O" not in kinds:
            try:
                with np.errstate(all="raise"):
                    terms = arrays[0] * arrays[1] if arrays[1:] else arrays[0]
                    if total_reach(terms) < HUGE:
                        return terms
            except FloatingPointError:
                pass
        if values is not None and weights is not None and values.dtype.kind == "b":
            return np.where(values, python_numbers(weights), 0)
        arrays = list(map(python_numbers, arrays))
        return arrays[0] * arrays[1] if arrays[1:] else arrays[0]

    def per_cell(self, terms: Array) -> Array:
        if self.rows is None:
            return self.cells.reduce(np.add, terms, self.span, _sum_type(terms))
        return add_up(self.cells.at(self.span, self.rows), self.cells.groups, terms)

    def per_outcome(self, labels: Array, outcomes: int) -> tuple[Array, Array, Array]:
        """Each pair of a cell and a label that some row has, in order, and its weight."""
        keys = self.cells.at(self.span, self.rows).astype(np.int64, copy=False) * outcomes + labels
        sums = self.weighted(None)
        if not (keys[1:] > keys[:-1]).all():
            entries, count = renumber(keys, self.cells.groups * outcomes)
            keys, sums = examples(entries, count, keys), add_up(entries, count, sums)
        owners = keys // outcomes
        return owners, keys - owners * outcomes, sums.astype(_sum_type(sums), copy=False)


def _sum_type(terms: Array) -> Any:
    return np.int64 if terms.dtype.kind in "bi" else terms.dtype


def add_up(labels: Array, groups: int, terms: Array) -> Array:
    sums = np.zeros(groups, dtype=_sum_type(terms))
    if groups == 1:
        sums[0] = terms.sum(dtype=sums.dtype)
    else:
        np.add.at(sums, labels, terms.astype(sums.dtype, copy=False))
    return sums


def _quotients(
    tops: Array, bottoms: Array, approximate: bool, whole: Array | None, zero: Array | None
) -> Vector:
    """`tops / bottoms`. If approximate, it is exactly 1 where `whole`, and about 0 where `zero`."""
    kinds = {tops.dtype.kind, bottoms.dtype.kind}
    if "O" not in kinds:
        bottoms = np.where(bottoms == 0, 1, bottoms)  # cells that do not matter
        if not approximate:
            return Ratios(tops, bottoms)
        try:
            with np.errstate(all="raise"):
                results = tops / bottoms
            if zero is None or not zero.any():
                results[results == 1] = ALMOST_ONE
                if whole is not None:
                    np.minimum(results, ALMOST_ONE, out=results)
                    results[whole] = 1
                return results
        except FloatingPointError:
            pass
    pairs = zip(python_numbers(tops).tolist(), python_numbers(bottoms).tolist(), strict=True)
    known: dict[Any, Any] = {}  # reducing a long fraction is slow, and many are alike
    values = [
        0 if 0 in pair else known.get(pair) or known.setdefault(pair, numbers.quotient(*pair))
        for pair in pairs
    ]
    if approximate:
        values = [value if value == 0 else mpfr(value) for value in values]
        for places, value in ((whole, 1), (zero, numbers.APPROXIMATE_ZERO)):
            for place in [] if places is None else places.nonzero()[0].tolist():
                values[place] = value
    return to_vector(values)


def expect(weights: TableWeights, cells: Grouping, term: Term, among: Mask) -> Term:
    if isinstance(term, TableColumn) and term.kind == "O":
        term = apply(numbers.number, [term], among)
    if not isinstance(term, TableColumn):
        return int(term) if type(term) is bool else term
    return per_group(cells, _means(weights, cells, term, among))


def _means(weights: TableWeights, cells: Grouping, term: TableColumn, among: Mask) -> Vector:
    tally = Tally(weights, cells, among, term.span)
    totals = weights.totals(cells, among, tally.span, lambda: tally.per_cell(tally.weighted(None)))
    if term.is_mask:
        holds = term.at(tally.span, tally.rows)
        whole = tally.per_cell(~holds) == 0 if tally.approximate else None
        if cells.labels is not None and np.count_nonzero(holds) * _RARE < len(holds):
            tally, holds = tally.only(holds), None
        sums = tally.per_cell(tally.weighted(holds))
        return _quotients(sums, totals, tally.approximate, whole, None)
    weighed = TableWeights([], tally.approximate).times(term)
    values, scale = (as_doubles(term.values), 1) if weighed.approximate else whole_multiple(term.values)
    if values.dtype.kind == "O" and not weighed.approximate:
        # Long fractions and functions are slow to multiply and add, so their weights are added first.
        places = term.with_values(np.arange(len(values)))
        owners, labels, masses = tally.per_outcome(places.at(tally.span, tally.rows), len(values))
        sums = add_up(owners, cells.groups, python_numbers(masses) * values.take(labels))
    else:
        terms = tally.weighted(term.with_values(values).at(tally.span, tally.rows))
        sums = tally.per_cell(terms)
    zero = None
    if weighed.approximate:
        sizes = tally.per_cell(abs(terms))
        zero = (abs(sums) <= numbers.TOO_CLOSE * sizes) & (sizes > 0)
        if term.kind == "O":  # an approximate 0 among the values must not turn exact
            zero |= (sizes == 0) & (tally.per_cell(_rounded(term).at(tally.span, tally.rows)) > 0)
    if scale > 1:
        fits = totals.dtype.kind == "i" and reach(totals) * scale < _SAFE and scale < _SAFE
        totals = (totals if fits else python_numbers(totals)) * scale
    means = _quotients(sums, totals, weighed.approximate, None, zero)
    mixed = weighed.approximate and not weights.approximate
    return _with_exact_cells(means, weights, tally, term, among) if mixed else means


def _with_exact_cells(means: Vector, weights: TableWeights, tally: Tally, term: Any, among: Mask) -> Vector:
    """The mean stays exact in a cell that has no approximate value."""
    rounded = _rounded(term).at(tally.span, tally.rows)
    places = ((tally.per_cell(~rounded) > 0) & (tally.per_cell(rounded) == 0)).nonzero()[0]
    if not len(places):
        return means
    values = to_vector([0 if type(value) is mpfr else value for value in to_list(term.values)])
    exact = _means(weights, tally.cells, term.with_values(values), among)
    mixed = objects(to_list(means))
    mixed[places] = objects(to_list(exact.take(places)))
    return to_vector(mixed.tolist())


def _rounded(term: TableColumn) -> TableColumn:
    """Where a number is approximate."""
    values: Any = term.values
    if term.kind == "f":
        return term.with_values((values != 0) & (values != 1))
    return term.with_values(np.array([type(value) is mpfr for value in values]))


def tabulate(weights: TableWeights, cells: Grouping, term: TableColumn, among: Mask) -> Term:
    tally = Tally(weights, cells, among, term.span)
    outcomes = term.by_value
    owners, labels, sums = tally.per_outcome(outcomes.at(tally.span, tally.rows), outcomes.groups)
    starts = owners.searchsorted(np.arange(cells.groups + 1))
    sizes = starts[1:] - starts[:-1]
    totals = np.add.reduceat(sums, starts[:-1][sizes > 0]).repeat(sizes[sizes > 0])
    whole = (sizes == 1).repeat(sizes) if tally.approximate else None
    chances = _quotients(sums, totals, tally.approximate, whole, None)
    values = term.at(term.span, examples(outcomes.at(outcomes.span), outcomes.groups))
    listing = Listing(values, labels.astype(integer_type(0, outcomes.groups)), chances, starts)
    return per_group(cells, objects(listing.distributions()))
