"""Functions on constant lists, sets and maps."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Collection, Iterable
from typing import Any

from pdel.values import numbers
from pdel.values.distribution import Distribution
from pdel.values.equality import equal, unified
from pdel.values.errors import PdelError
from pdel.values.kinds import Map, NoValue, is_exact, kind_of, sort_key
from pdel.values.limits import limits
from pdel.values.text import brief

SLACK = 4  # how many collections of the greatest size one formula may go through


def check_size(size: int, what: str) -> None:
    if size > limits.members:
        raise limits.exceeded("members", f"{what} has too many members", "draw its parts one at a time")


def rationed(function: Callable[..., Any], what: str) -> Callable[..., Any]:
    """A function that makes a collection for each world, stopped when together they are far too large."""
    members = 0

    def counted(*arguments: Any) -> Any:
        nonlocal members
        result = function(*arguments)
        members += len(result)
        check_size(members // SLACK, f"{what}, over all worlds,")
        return result

    return counted


def collection(value: Any) -> Collection[Any]:
    if isinstance(value, tuple | frozenset | Map | Distribution):
        return value
    cause = f"expected a collection, but got the {kind_of(value)} {brief(value)}"
    raise PdelError(cause, "use a list such as `[a, b]` or `1..6`, a set or a map")


def members(value: Any) -> tuple[Any, ...]:
    """What a loop over the collection visits, in order."""
    if type(collection(value)) in (tuple, Map):
        return tuple(value)
    return tuple(sorted(value, key=sort_key))


def make_set(values: Iterable[Any]) -> frozenset[Any]:
    return frozenset(unified(tuple(values)))


def range_end(end: Any) -> int:
    return numbers.whole(end, "each end of a range")


def between(low: Any, high: Any) -> tuple[int, ...]:
    check_size(range_end(high) - range_end(low) + 1, f"the range {brief(low)}..{brief(high)}")
    return tuple(range(low, high + 1))


def plus(a: Any, b: Any) -> Any:
    if type(a) is type(b) and type(a) in (tuple, frozenset):
        check_size(len(a) + len(b), "the joined collection")
        return a + b if type(a) is tuple else make_set([*a, *b])
    return numbers.add(a, b)


def minus(a: Any, b: Any) -> Any:
    if type(a) is frozenset and type(b) is frozenset:
        if is_exact(a) and is_exact(b):
            return a - b
        return frozenset(x for x in a if not any(equal(x, y) for y in b))
    return numbers.subtract(a, b)


def distinct_keys(table: Map, use: str) -> Map:
    if table.repeats:
        seen: set[Any] = set()
        for key, _ in table.pairs:
            if key in seen:
                hint = "give each key once, as in `{1: a, 2: b}`; equal keys add up only in a draw"
                raise PdelError(f"the key {brief(key)} appears twice in a map that is {use}", hint)
            seen.add(key)
    return table


def item(target: Any, *indexes: Any) -> Any:
    """`target[i]`. Several indexes go one level down each, unless they are one key of a map."""
    if len(indexes) > 1:
        if type(target) is Map and indexes in target:
            return item(target, indexes)
        return item(item(target, indexes[0]), *indexes[1:])
    (index,) = indexes
    if type(target) is tuple:
        return target[position(len(target), index)]
    if type(target) is Map:
        if index in distinct_keys(target, "looked up") and is_exact(index):
            return target[index]
        for key in () if is_exact(index) else target:
            if equal(key, index):
                return target[key]
        raise NoValue(f"the map has no key {brief(index)}")
    hint = (
        "read a distribution with `prob(d, v)`" if isinstance(target, Distribution) else "index a list or map"
    )
    raise PdelError(f"the {kind_of(target)} {brief(target)} has no items to index", hint)


def position(length: int, index: Any) -> int:
    if type(index) is int and 0 <= index < length:
        return index
    raise NoValue(f"index {brief(numbers.number(index))} is out of range for a list of {length}")


def unpack(value: Any, size: int) -> tuple[Any, ...]:
    if type(value) is tuple and len(value) == size:
        return value
    raise PdelError(
        f"cannot unpack {brief(value)} into {size} names", "give one name for each item of the list"
    )


def replace(items: Any, index: Any, value: Any) -> tuple[Any, ...]:
    if type(items) is not tuple:
        raise PdelError(
            f"`replace` needs a list, but got {brief(items)}", "write `replace(list, index, value)`"
        )
    at = position(len(items), index)
    return (*items[:at], value, *items[at + 1 :])


def subsets(source: Any, size: Any) -> tuple[frozenset[Any], ...]:
    pool = members(make_set(collection(source)))
    if not 0 <= numbers.whole(size, "the size of a subset") <= len(pool):
        return ()
    fewer = min(size, len(pool) - size, 64)  # past 64 the count is far over any limit
    check_size(math.comb(len(pool), fewer), f"the list of subsets of {size} out of {len(pool)}")
    return tuple(map(frozenset, itertools.combinations(pool, size)))


def permutations(source: Any) -> tuple[tuple[Any, ...], ...]:
    pool = members(source)
    check_size(math.factorial(min(len(pool), 30)), f"the list of permutations of {len(pool)} items")
    return tuple(itertools.permutations(pool))
