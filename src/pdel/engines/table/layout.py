"""Where a column's entries lie among the rows, and how rows are grouped.

Draws number the rows in mixed radix, the latest draw being the last digit. A column is stored only
over the run of digits that it depends on, so a draw costs nothing and most work is on short arrays.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pdel.engines.table.vectors import Array, Ratios, Vector, integer_type

_GLANCE = 256  # keys tried before all are
_LONG = 2**21  # entries

# Models that call each other mostly keep their supports from level to level, and so sort the same keys.
_sorted: deque[tuple[Array, tuple[Array, Array]]] = deque(maxlen=2)


class Span(NamedTuple):
    """Row `r` has entry `r // inner % size`."""

    size: int
    inner: int

    @property
    def period(self) -> int:
        return self.size * self.inner


def cover(spans: Iterable[Span]) -> Span:
    """The shortest span that includes the others."""
    proper = [span for span in spans if span.size > 1]
    if len(proper) < 2:
        return proper[0] if proper else Span(1, 1)
    inner = min([span.inner for span in proper])
    return Span(max([span.size * span.inner for span in proper]) // inner, inner)


def spread(vector: Any, span: Span, wider: Span) -> Any:
    """The entries of a vector over a wider span."""
    if span == wider:
        return vector
    if isinstance(vector, Ratios):
        return Ratios(spread(vector.numerators, span, wider), spread(vector.denominators, span, wider))
    if span.size == 1:
        return vector.repeat(wider.size)
    if span.inner > wider.inner:
        vector = vector.repeat(span.inner // wider.inner)
    if wider.period > span.period:
        vector = vector.reshape(1, -1).repeat(wider.period // span.period, axis=0).reshape(-1)
    return vector


def entries(span: Span, wider: Span, positions: Array) -> Array:
    """Where the given positions of a wider span lie in this one."""
    if span.inner > wider.inner:
        positions = positions // (span.inner // wider.inner)
    if wider.period > span.period or span.size == 1:
        positions = positions - positions // span.size * span.size  # numpy's `//` is far faster than its `%`
    return positions


def gather(vector: Vector, span: Span, wider: Span, positions: Array | None) -> Any:
    """The entries at some positions of a wider span, or at all of them."""
    if positions is None:
        return spread(vector, span, wider)
    if len(positions) * 4 < wider.size:
        return vector.take(entries(span, wider, positions))
    return spread(vector, span, wider).take(positions)


def fold(function: np.ufunc, array: Array, wider: Span, span: Span, dtype: Any = None) -> Array:
    """Reduce an array over the digits that a narrower span lacks."""
    inner = wider.size if span.size == 1 else span.inner // wider.inner
    if wider.size > span.size * inner:
        array = function.reduce(array.reshape(-1, span.size * inner), axis=0, dtype=dtype)
    if inner > 8:
        return np.asarray(function.reduce(array.reshape(-1, inner), axis=1, dtype=dtype))
    result = array[::inner].astype(dtype or array.dtype)
    for offset in range(1, inner):  # numpy is slow to reduce along a short axis
        function(result, array[offset::inner], out=result)
    return result


def _ascends(keys: Array) -> bool:
    return bool((keys[1:] >= keys[:-1]).all())


def in_use(keys: Array, count: int) -> Array:
    """For each key below `count`, whether it occurs."""
    used = np.zeros(count, dtype=bool)
    used[keys] = True
    return used


def _all_early(keys: Array, count: int) -> bool:
    """Whether every key below `count` is found in the first eighth, as is usual for a recent draw."""
    return len(keys) > _GLANCE * 8 + count * 64 and bool(in_use(keys[: len(keys) // 8], count).all())


def renumber(keys: Array, count: int) -> tuple[Array, int]:
    """Number the distinct keys, which lie in 0..count-1, from 0 upwards in the same order."""
    if len(keys) > _GLANCE and _ascends(keys[:: len(keys) // _GLANCE]) and _ascends(keys):
        starts = np.concatenate([[0], (keys[1:] != keys[:-1]).nonzero()[0] + 1, [len(keys)]])
        found = len(starts) - 1
        return keys if found == count else np.arange(found).repeat(np.diff(starts)), found
    if count > 8 * len(keys) + 1024:
        distinct, labels = np.unique(keys, return_inverse=True)
        return labels, len(distinct)
    if _all_early(keys, count):
        return keys, count
    used = in_use(keys, count)
    found = int(np.count_nonzero(used))
    return (keys, count) if found == count else ((used.cumsum() - 1).take(keys), found)


def sort_stably(keys: Array, count: int) -> tuple[Array, Array]:
    """Keys in 0..count-1 in order, and where each was. Sorting them with their positions beats `argsort`."""
    for earlier, result in tuple(_sorted):
        if np.array_equal(earlier, keys):
            return result
    bits = len(keys).bit_length()
    dtype = np.int32 if count << bits < 2**31 else np.int64
    packed = np.left_shift(keys, bits, dtype=dtype) | np.arange(len(keys), dtype=dtype)
    packed.sort()
    result = packed >> bits, np.bitwise_and(packed, (1 << bits) - 1, dtype=np.intp)
    if _GLANCE < len(keys) < _LONG:
        _sorted.append((keys, result))
    return result


def examples(labels: Array, count: int, values: Array | None = None) -> Array:
    """For each label below `count`, some position that has it, or the value there. Unused labels get 0."""
    if _all_early(labels, count):
        labels = labels[: len(labels) // 8]
    values = np.arange(len(labels)) if values is None else values[: len(labels)]
    found = np.zeros(count, dtype=values.dtype)
    found[labels] = values
    return found


class Grouping(NamedTuple):
    """A partition of the rows: a label below `groups` for each entry of a span, some perhaps unused.

    With no labels, each entry is a group of its own.
    """

    span: Span
    labels: Array | None
    groups: int

    def at(self, wider: Span, positions: Array | None = None) -> Array:
        """The label at some positions of a wider span, or at all of them."""
        if self.labels is None and positions is not None:
            return entries(self.span, wider, positions)
        labels = np.arange(self.groups) if self.labels is None else self.labels
        return np.asarray(gather(labels, self.span, wider, positions))

    def reduce(self, function: np.ufunc, array: Array, wider: Span, dtype: Any = None) -> Array:
        """The sum, or the disjunction, over each group of an array whose span includes this one."""
        array = fold(function, array, wider, self.span, dtype)
        if self.labels is None:
            return array
        result = np.zeros(self.groups, dtype=array.dtype)
        if function is np.logical_or:
            result[self.labels[array]] = True
        else:
            function.at(result, self.labels, array)
        return result


ONE_GROUP = Grouping(Span(1, 1), None, 1)


def grouping(span: Span, keys: Array, count: int) -> Grouping:
    """The grouping by keys in 0..count-1, with no label unused."""
    labels, groups = renumber(keys, count)
    if groups == 1:
        return ONE_GROUP
    if groups == span.size:
        return Grouping(span, None, groups)
    # Narrow labels are slower to index by, but every agent and variable may hold an array of them.
    return Grouping(span, labels.astype(integer_type(0, groups)) if span.size > _LONG else labels, groups)


def pairing(outer: Grouping, inner: Grouping) -> Grouping:
    """The grouping whose label is `outer's × inner.groups + inner's`."""
    span, groups = cover([outer.span, inner.span]), outer.groups * inner.groups
    if outer.labels is None and inner.labels is None and outer.span.inner == inner.span.period:
        return Grouping(span, None, groups)
    dtype = integer_type(0, groups)
    high = spread(outer.at(outer.span).astype(dtype) * inner.groups, outer.span, span)
    return Grouping(span, high + spread(inner.at(inner.span).astype(dtype), inner.span, span), groups)


def joint(groupings: Sequence[Grouping]) -> Grouping:
    """The common refinement."""
    proper = sorted((each for each in groupings if each.groups > 1), key=lambda each: -each.span.inner)
    if len(proper) < 2:
        return proper[0] if proper else ONE_GROUP
    result = proper[0]
    for each in proper[1:]:
        if result.labels is None and cover([result.span, each.span]) == result.span:
            continue
        if each.labels is result.labels and each.span == result.span:
            continue
        if result.labels is not None and result.groups * each.groups > 2**62:
            result = grouping(result.span, result.labels, result.groups)
        result = pairing(result, each)
    if result.labels is None or result is proper[0]:
        return result
    return grouping(result.span, result.labels, result.groups)
