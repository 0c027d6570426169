"""Columns: a vector of values, and for each row the place of its value there."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from pdel.engines.space import Column, Mask, Term
from pdel.engines.table.layout import (
    Grouping,
    Span,
    cover,
    entries,
    examples,
    gather,
    grouping,
    in_use,
    joint,
    spread,
)
from pdel.engines.table.vectors import Array, Ratios, Vector, integer_type, kind, to_list, to_vector
from pdel.values.distribution import Distribution
from pdel.values.kinds import Map, identities, is_exact

_GLANCE = 4096  # entries tried before all are
_BULKY = 32  # members
Keys = Callable[[Sequence[Any]], Sequence[Any]]


class TableColumn(Column):
    """Entry `i` of the span is `values[codes[i]]`, or `values[i]` if there are no codes.

    So `P_A(φ)` is kept as one value for each cell, with the cells' labels as its codes.
    """

    def __init__(self, span: Span, codes: Array | None, values: Vector) -> None:
        self.span = span
        self.codes = codes
        self.values = values
        self.kind = kind(values)
        self._used: list[Array] = []  # shared by the columns that have these codes

    @property
    def is_mask(self) -> bool:
        return self.kind == "b"

    @cached_property
    def is_exact(self) -> bool:
        return is_exact(tuple(to_list(self.values))) if self.kind == "O" else self.kind != "f"

    @cached_property
    def dense(self) -> Any:
        """The value of each entry of the span."""
        return self.values if self.codes is None else self.values.take(self.codes)

    def at(self, wider: Span, positions: Array | None = None) -> Any:
        """The values at some positions of a wider span, or at all of them."""
        if positions is not None and self.codes is not None and len(positions) < self.span.size:
            return self.values.take(self.codes.take(entries(self.span, wider, positions)))
        return gather(self.dense, self.span, wider, positions)

    def with_values(self, values: Vector) -> TableColumn:
        other = TableColumn(self.span, self.codes, values)
        other._used = self._used
        return other

    def true_entries(self) -> Array:
        """The entries of the span at which a mask holds."""
        return np.asarray(self.dense.nonzero()[0])

    def any(self) -> bool:
        """Whether a mask holds in some row."""
        holds: Any = self.values
        if not holds.any():
            return False
        if self.codes is None or holds.take(self.codes[:_GLANCE]).any():
            return True
        if not self._used:
            self._used.append(in_use(self.codes, len(holds)))
        return bool((holds & self._used[0]).any())

    @cached_property
    def by_value(self) -> Grouping:
        """The rows grouped by their value."""
        return self._grouped(identities)

    @cached_property
    def by_object(self) -> Grouping:
        """As `by_value`, but equal distributions and long lists may stay apart: comparing them is slow."""
        return self._grouped(_cheap_identities) if self.kind == "O" else self.by_value

    def _grouped(self, keys_of: Keys) -> Grouping:
        keys, count = value_keys(self.values, keys_of)
        if self.codes is not None:
            in_order = count == len(keys) < len(self.codes) and np.array_equal(keys, np.arange(count))
            keys = self.codes if in_order else keys.take(self.codes)
        return grouping(self.span, keys, count)


class SparseColumn(TableColumn):
    """Mostly `values[0]`. The ascending entries of `support` have the other values, one each.

    `prob` of many distributions is such, and is mostly just weighed by. Then it is never laid out in full.
    """

    def __init__(self, span: Span, support: Array, values: Vector) -> None:
        self.span, self.support, self.values, self.kind, self._used = span, support, values, kind(values), []

    @cached_property
    def codes(self) -> Array:  # type: ignore[override]
        return sparse_codes(self.span.size, self.support)

    def with_values(self, values: Vector) -> TableColumn:
        if "codes" in vars(self):
            return super().with_values(values)
        return SparseColumn(self.span, self.support, values)

    def true_entries(self) -> Array:
        holds: Any = self.values
        if holds[0]:
            return super().true_entries()
        return self.support if holds[1:].all() else self.support[holds[1:]]

    def any(self) -> bool:
        return bool(self.values.any())  # type: ignore[union-attr]


def sparse_codes(size: int, support: Array) -> Array:
    codes = np.zeros(size, dtype=integer_type(0, len(support)))
    codes[support] = np.arange(1, len(support) + 1)
    return codes


def _cheap_identities(values: Sequence[Any]) -> Sequence[Any]:
    bulky = (tuple, Map) if isinstance(values[0], tuple | Map) and len(values[0]) > _BULKY else ()
    if all(issubclass(each, (Distribution, *bulky)) for each in set(map(type, values))):
        return list(map(id, values))
    return identities(values)


def _intern(keys: Sequence[Any]) -> tuple[Array, int]:
    distinct = dict.fromkeys(keys)
    if len(distinct) == len(keys):
        return np.arange(len(keys)), len(keys)
    labels = dict(zip(distinct, range(len(distinct)), strict=True))
    return np.fromiter(map(labels.__getitem__, keys), dtype=np.intp, count=len(keys)), len(labels)


def factorised(values: Vector, keys: Sequence[Any]) -> tuple[Array, Vector]:
    """A code for each value, and one value for each distinct key."""
    codes, count = _intern(keys)
    return codes, values.take(examples(codes, count))


def value_keys(values: Vector, keys_of: Keys = identities) -> tuple[Array, int]:
    """A small number for each value, equal for equal values, and a bound on those numbers."""
    if isinstance(values, Ratios):
        divisor = np.gcd(values.numerators, values.denominators)
        tops, bound = value_keys(values.numerators // divisor)
        bottoms, count = value_keys(values.denominators // divisor)
        return value_keys(tops.astype(np.int64) * count + bottoms) if bound > 1 else (bottoms, count)
    if values.dtype.kind == "b":
        return values.view(np.int8), 2
    if values.dtype.kind == "O":
        return _intern(keys_of(values.tolist()))
    if values.dtype.kind == "i":
        low, high = int(values.min()), int(values.max())
        if high - low <= 4 * len(values):
            return np.subtract(values, low, dtype=np.intp) if low else values, high - low + 1
    distinct, keys = np.unique(values, return_inverse=True)
    return keys, len(distinct)


def column(span: Span, codes: Array | None, values: Vector) -> Term:
    """A column, or the constant if it plainly has just one value."""
    if span.size == 1 or len(values) == 1:
        return to_list(values.take(np.zeros(1, dtype=np.intp) if codes is None else codes[:1]))[0]
    return TableColumn(span, codes, values)


def per_group(groups: Grouping, values: Vector) -> Term:
    return column(groups.span, groups.labels, values)


def meets(groups: Grouping, mask: Mask) -> Array:
    """For each group, whether it has a row of the mask."""
    if mask is False:
        return np.zeros(groups.groups, dtype=bool)
    if mask is True:
        return groups.reduce(np.logical_or, np.ones(groups.span.size, dtype=bool), groups.span)
    wider = cover([groups.span, mask.span])
    return groups.reduce(np.logical_or, mask.at(wider), wider)


class Combinations:
    """The combinations of values that some terms take in the rows that matter."""

    def __init__(self, terms: Sequence[Term], care: Mask, thorough: bool = False) -> None:
        """Equal bulky values may make two combinations, unless this is `thorough`."""
        parts = {t: t.by_value if thorough else t.by_object for t in terms if isinstance(t, TableColumn)}
        self.groups = groups = joint(list(parts.values()))
        self.found = np.arange(groups.groups) if care is True else meets(groups, care).nonzero()[0]
        self._examples = self.found
        if groups.labels is not None:
            self._examples = examples(groups.labels, groups.groups).take(self.found)
        # A column with one value everywhere takes no part in the grouping, or in its span.
        self._terms = [
            column(Span(1, 1), term.codes, term.values)
            if isinstance(term, TableColumn) and parts[term].groups == 1
            else term
            for term in terms
        ]

    @cached_property
    def values(self) -> list[list[Any]]:
        """For each term, its value in each combination."""
        return [
            to_list(term.at(self.groups.span, self._examples))
            if isinstance(term, TableColumn)
            else [term] * len(self.found)
            for term in self._terms
        ]

    def vectors(self) -> list[Vector]:
        """The same, as vectors."""
        return [
            term.at(self.groups.span, self._examples)
            if isinstance(term, TableColumn)
            else to_vector([term]).take(np.zeros(len(self.found), dtype=np.intp))
            for term in self._terms
        ]

    def for_groups(self, results: Vector) -> Vector:
        """From a result for each combination, one for each group: any of them where it does not matter."""
        if len(results) == self.groups.groups:
            return results
        return results.take(examples(self.found, self.groups.groups))

    def tuples(self) -> list[tuple[Any, ...]]:
        return list(zip(*self.values, strict=True)) if self.values else [()] * len(self.found)

    def column(self, results: Sequence[Any]) -> Term:
        """The column with one result for each combination, and any of them in the other rows."""
        if not results:
            return False
        groups, values = self.groups, to_vector(results)
        if kind(values) in "bi" and len(set(results)) == 1:
            return results[0]
        if kind(values) != "O":
            return per_group(groups, self.for_groups(values))
        labels, values = factorised(values, _cheap_identities(results))
        codes: Any = self.for_groups(labels)
        return column(groups.span, codes if groups.labels is None else codes.take(groups.labels), values)


def apply(function: Callable[..., Any], terms: Sequence[Term], care: Mask) -> Term:
    combinations = Combinations(terms, care)
    return combinations.column(list(map(function, *combinations.values)))


def side_by_side(terms: Sequence[Term]) -> tuple[Callable[[Vector], TableColumn], list[Any]]:
    """The terms' values in one layout, and what makes a column of a result in it. Constants stay."""
    first, *others = (term for term in terms if isinstance(term, TableColumn))
    if all(
        c.span == first.span and c.codes is first.codes and len(c.values) == len(first.values) for c in others
    ):
        return first.with_values, [term.values if isinstance(term, TableColumn) else term for term in terms]
    wider = cover([each.span for each in (first, *others)])
    values = [
        spread(term.dense, term.span, wider) if isinstance(term, TableColumn) else term for term in terms
    ]
    return partial(TableColumn, wider, None), values
