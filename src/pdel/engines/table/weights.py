"""The weights of the rows: a product of columns, multiplied out only when a sum needs it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpfr, mpq

from pdel.engines.space import Mask, Term
from pdel.engines.table.arithmetic import compute
from pdel.engines.table.columns import TableColumn, apply, value_keys
from pdel.engines.table.layout import Grouping, Span, cover, examples, renumber
from pdel.engines.table.vectors import HUGE, LARGEST, TINY, Array, Ratios, Vector, objects, to_list, to_vector
from pdel.values import numbers

_TOTALS = 3  # earlier ones that are kept
_PENDING = 3  # factors kept apart, so that an announcement can drop rows before they are multiplied


class TableWeights:
    def __init__(self, factors: Sequence[Term], approximate: bool) -> None:
        self.factors = [factor for factor in factors if isinstance(factor, TableColumn)]
        self.approximate = approximate
        self._totals: list[tuple[Grouping, Mask, Span, Array]] = []

    def totals(self, cells: Grouping, among: Mask, span: Span, add_up: Callable[[], Array]) -> Array:
        """The weight of each cell's part of `among`, which one probability after another divides by."""
        for entry in self._totals:
            if entry[0] is cells and entry[1] is among and entry[2] == span:
                return entry[3]
        self._totals = [(cells, among, span, add_up()), *self._totals[:_TOTALS]]
        return self._totals[0][3]

    def times(self, factor: TableColumn) -> TableWeights:
        approximate = self.approximate or _has_approximate(factor)
        if len(self.factors) < _PENDING and "product" not in vars(self):
            return TableWeights([*self.factors, factor], approximate)
        return TableWeights([self.product, factor], approximate)

    @cached_property
    def product(self) -> TableColumn | None:
        """Machine integers, doubles or Python numbers in proportion to the weights; None if all are equal."""
        result: Term = None
        for factor in self.factors:
            factor = _proportional(factor, self.approximate)
            if isinstance(factor, TableColumn):
                result = self._multiply(result, factor) if isinstance(result, TableColumn) else factor
        return result if isinstance(result, TableColumn) else None

    def _multiply(self, a: TableColumn, b: TableColumn) -> Term:
        if a.kind == b.kind == "f":
            span = cover([a.span, b.span])
            try:
                with np.errstate(all="raise"):
                    return TableColumn(span, None, a.at(span) * b.at(span))
            except FloatingPointError:
                pass
        product = compute("*", a, b) if a.kind == b.kind == "i" else None
        if product is None and _few_integers(a, b):
            span = cover([a.span, b.span])
            products = python_numbers(a.at(span)) * python_numbers(b.at(span))
            numbers.check_bits(max(products).bit_length())
            return TableColumn(span, None, products)
        if product is None:
            product = apply(numbers.multiply, [a, b], True)
        return _proportional(product, self.approximate) if self.approximate else product


def _few_integers(a: TableColumn, b: TableColumn) -> bool:
    """Whether multiplying row by row beats finding the distinct pairs first."""
    return cover([a.span, b.span]).size <= 1024 and all(_kinds(factor) == {int} for factor in (a, b))


def _kinds(factor: TableColumn) -> set[type]:
    return (
        {int}
        if factor.kind == "i"
        else {mpfr}
        if factor.kind == "f"
        else set(map(type, to_list(factor.values)))
    )


def _has_approximate(factor: TableColumn) -> bool:
    return factor.kind != "r" and mpfr in _kinds(factor)


def _proportional(factor: Term, approximate: bool) -> Term:
    if not isinstance(factor, TableColumn):
        return factor
    if factor.kind == "O" and factor.codes is not None and not _kinds(factor) <= {int, mpq}:
        factor = apply(numbers.number, [factor], True)  # drops the values of rows that are gone
        if not isinstance(factor, TableColumn):
            return factor
    return factor.with_values(as_doubles(factor.values) if approximate else whole_multiple(factor.values)[0])


def as_doubles(values: Vector) -> Array:
    """Doubles, or `mpfr`s if doubles cannot hold them all."""
    if isinstance(values, Ratios):
        return values.numerators / values.denominators
    if values.dtype.kind != "O":
        return values.astype(float, copy=False)
    wide = [mpfr(numbers.concrete(value, "an approximate weight")) for value in values.tolist()]
    if all(value == 0 or TINY < abs(value) < HUGE for value in wide):
        return np.array(wide, dtype=float)
    return objects(wide)


def whole_multiple(values: Vector) -> tuple[Array, int]:
    """The values times a common denominator, and that denominator.

    It is 1 if the values are not all rational, or if it would be far longer than any one of theirs.
    """
    if isinstance(values, Ratios):
        common, left = 1, values.denominators.astype(np.int64)
        while common <= LARGEST and len(left := left[common % left != 0]):
            common = math.lcm(common, int(left[0]))
        if common <= LARGEST:
            multipliers = common // values.denominators.astype(np.int64)
            if np.abs(values.numerators * multipliers.astype(float)).max() < 2**62:
                return values.numerators * multipliers, common
        codes, count = renumber(*value_keys(values))  # long numbers are slow, and many may be alike
        multiples, common = whole_multiple(objects(to_list(values.take(examples(codes, count)))))
        return multiples.take(codes), common
    if values.dtype.kind != "O":
        return values, 1
    items = values.tolist()
    kinds = set(map(type, items))
    if kinds == {int}:
        return to_vector(items), 1  # type: ignore[return-value]
    if not kinds <= {int, mpq}:
        return values, 1
    denominators = {item.denominator for item in items}
    longest = 2 * max(denominators).bit_length() + 256
    multiple = gmpy2.mpz(1)
    for denominator in denominators:
        if (multiple := gmpy2.lcm(multiple, denominator)).bit_length() > longest:
            return values, 1
    scales = {denominator: multiple // denominator for denominator in denominators}
    scaled = to_vector([int(item.numerator * scales[item.denominator]) for item in items])
    assert not isinstance(scaled, Ratios)
    return scaled, int(multiple)


def python_numbers(array: Array) -> Array:
    """An array on which arithmetic can neither overflow nor underflow."""
    if array.dtype.kind == "f":
        return objects(list(map(mpfr, array.tolist())))
    return (array.view(np.int8) if array.dtype.kind == "b" else array).astype(object, copy=False)


def total_reach(array: Any) -> float:
    """A bound on every partial sum of machine numbers, give or take rounding."""
    return float(np.abs(array).sum(dtype=float))
