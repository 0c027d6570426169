"""Equality and order of constants of any kind, where rounding must not decide."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from pdel.values import numbers
from pdel.values.distribution import Distribution
from pdel.values.errors import PdelError
from pdel.values.kinds import Map, NoValue, identity, is_exact, kind_of, sort_key
from pdel.values.symbolic import Symbolic
from pdel.values.text import brief

Path = tuple[Any, ...]  # the indexes and keys that lead to a number inside a value


def some(test: Callable[[Any], bool], items: Iterable[Any]) -> bool:
    """`any`, in strong Kleene logic."""
    doubt = None
    for item in items:
        try:
            if test(item):
                return True
        except NoValue as reason:
            doubt = reason
    if doubt:
        raise doubt
    return False


def _alike(a: Any, b: Any, same_number: Callable[[Any, Any], bool]) -> bool:
    def differ(pair: tuple[Any, Any]) -> bool:
        return not _alike(pair[0], pair[1], same_number)

    if numbers.is_number(a) and numbers.is_number(b):
        return same_number(a, b)
    if isinstance(a, Distribution) or isinstance(b, Distribution):
        if not (isinstance(a, Mapping) and isinstance(b, Mapping)):
            return False
        left, right = (Distribution(side.pairs) if isinstance(side, Map) else side for side in (a, b))
        return not some(differ, [(left.get(key, 0), right.get(key, 0)) for key in {*left, *right}])
    if type(a) is not type(b):
        return False
    if type(a) is Map:
        return a.keys() == b.keys() and not some(differ, [(a[key], b[key]) for key in a])
    if type(a) is frozenset:
        a, b = (tuple(sorted(side, key=sort_key)) for side in (a, b))
    if type(a) is tuple:
        return len(a) == len(b) and not some(differ, zip(a, b, strict=True))
    return bool(a == b)


def equal(a: Any, b: Any) -> bool:
    kind = type(a)
    if kind is type(b) and (kind is int or kind is str or (is_exact(a) and is_exact(b))):
        return bool(a == b)
    return _alike(a, b, lambda x, y: numbers.compare(x, y) == 0)


def nearly_equal(a: Any, b: Any) -> bool:
    return _alike(a, b, numbers.nearly)


def contains(collection: Collection[Any], value: Any) -> bool:
    if type(value) is str or (is_exact(value) and has_exact_members(collection)):
        return value in collection
    return some(lambda member: equal(value, member), collection)


_checked: dict[int, tuple[Any, bool]] = {}


def has_exact_members(collection: Collection[Any]) -> bool:
    """Remembered for a while, as a large collection is typically searched for each of many values."""
    if len(collection) < 16:
        return is_exact(tuple(collection))
    known = _checked.get(id(collection))
    if known is None:
        if len(_checked) > 4096:
            _checked.clear()
        known = _checked[id(collection)] = collection, is_exact(tuple(collection))
    return known[1]


def ordered(operator: str, a: Any, b: Any) -> bool:
    """`< <= > >=`: numbers by size, symbols and lists as in a dictionary, sets by inclusion."""
    test = numbers.ORDERS[operator]
    if type(a) is type(b):
        if type(a) in (int, str, frozenset):
            return bool(test(a, b))
        if type(a) is tuple:
            for x, y in zip(a, b, strict=False):
                if not equal(x, y):
                    return ordered(operator, x, y)
            return bool(test(len(a), len(b)))
    if numbers.is_number(a) and numbers.is_number(b):
        if (isinstance(a, Symbolic) or isinstance(b, Symbolic)) and isinstance(gap := a - b, Symbolic):
            return gap.has_sign([side for side in (-1, 0, 1) if test(side, 0)])
        return bool(test(numbers.compare(a, b), 0))
    cause = f"cannot order the {kind_of(a)} {brief(a)} and the {kind_of(b)} {brief(b)}"
    raise PdelError(cause, "compare two numbers, two symbols, two lists or two sets")


def map_numbers(value: Any, change: Callable[[Any, Path], Any], path: Path = ()) -> Any:
    """The value with each number in it changed, given the number and the path that leads to it."""
    if numbers.is_number(value):
        return change(value, path)
    if type(value) is tuple:
        return tuple([map_numbers(item, change, (*path, index)) for index, item in enumerate(value)])
    if type(value) is frozenset:
        return frozenset([map_numbers(member, change, (*path, None)) for member in value])
    if isinstance(value, Map | Distribution):
        pairs = [
            (
                map_numbers(key, change, (*path, None)),
                map_numbers(entry, change, (*path, (key if is_exact(key) else None,))),
            )
            for key, entry in (value.pairs if isinstance(value, Map) else value.items())
        ]
        return Map(pairs) if isinstance(value, Map) else Distribution(pairs)
    return value


def unifier(values: Iterable[Any], *, symbolic: bool = True) -> Callable[[Any], Any]:
    """A function that gives those of the values that cannot be told apart one and the same form.

    Only numbers in the same place are compared. With `symbolic`, this tests where two functions of the
    parameters meet.
    """
    found: dict[Path, dict[Any, Any]] = {}
    for value in values:
        map_numbers(
            value, lambda number, path: found.setdefault(path, {}).setdefault(identity(number), number)
        )
    forms = {path: _forms(rivals.values(), symbolic) for path, rivals in found.items()}

    def form(number: Any, path: Path) -> Any:
        return forms[path].get(identity(number), number)

    return lambda value: map_numbers(value, form)


def _forms(rivals: Collection[Any], symbolic: bool) -> dict[Any, Any]:
    """By the identity of each number that is not exact, the number that stands for it."""
    groups: list[list[Any]] = []
    for number in sorted(number for number in rivals if not isinstance(number, Symbolic)):
        if groups and numbers.tied(groups[-1][-1], number):
            groups[-1].append(number)
        else:
            groups.append([number])
    for function in [number for number in rivals if isinstance(number, Symbolic)] if symbolic else ():
        twin = next((group for group in groups if numbers.tied(group[0], function)), None)
        if twin:
            twin.append(function)
        else:
            groups.append([function])
    forms: dict[Any, Any] = {}
    for group in groups:
        # An exact number stands for itself: rounding must not fuse two that differ.
        exact = [number for number in group if is_exact(number)]
        for number in group:
            if not is_exact(number):
                forms[identity(number)] = (exact or group)[0]
    return forms


def unified(values: Collection[Any]) -> Collection[Any]:
    return values if is_exact(tuple(values)) else list(map(unifier(values), values))
