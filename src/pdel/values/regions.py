"""Where the parameters may lie, and answers that are given case by case."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import sympy
from gmpy2 import mpq

from pdel.values.errors import PdelError
from pdel.values.kinds import UNDEFINED
from pdel.values.roots import Point, Root, point_text, point_to_sympy
from pdel.values.symbolic import Symbolic

T = TypeVar("T")


class Interval(NamedTuple):
    """The range of one parameter. An end that is None is infinite."""

    low: Point | None = None
    high: Point | None = None
    includes_low: bool = False
    includes_high: bool = False

    @property
    def is_point(self) -> bool:
        return self.low is not None and self.low == self.high

    def surrounds(self, x: Point) -> bool:
        return (self.low is None or self.low < x) and (self.high is None or x < self.high)

    def closed_ends(self) -> list[Point]:
        return list(dict.fromkeys([self.low] * self.includes_low + [self.high] * self.includes_high))

    def interior(self) -> Interval:
        return self if self.is_point else Interval(self.low, self.high)

    def split(self, cuts: Iterable[Point]) -> list[Interval]:
        """The points `cuts`, which lie in this interval, and the stretches between them, in order."""
        cuts = set(cuts)
        pieces = [Interval(self.low, self.low, True, True)] * (self.low in cuts)
        for low, high in pairwise([self.low, *sorted(filter(self.surrounds, cuts)), self.high]):
            closed = [end in self.closed_ends() and end not in cuts for end in (low, high)]
            pieces += [Interval(low, high, *closed)] + [Interval(high, high, True, True)] * (high in cuts)
        return pieces

    def text(self, name: str) -> str:
        low, high = (end is not None and point_text(end, name) for end in (self.low, self.high))
        if self.is_point:
            return f"{name} = {low}"
        if not high:
            return f"{name} >{'=' * self.includes_low} {low}" if low else f"any {name}"
        below = f"{name} <{'=' * self.includes_high} {high}"
        return f"{low} <{'=' * self.includes_low} {below}" if low else below

    def condition(self, name: str) -> Any:
        x = sympy.Symbol(name)
        if self.is_point:
            return sympy.Eq(x, point_to_sympy(self.low))
        tests = [
            (sympy.Ge if self.includes_low else sympy.Gt, self.low),
            (sympy.Le if self.includes_high else sympy.Lt, self.high),
        ]
        return sympy.And(*[test(x, point_to_sympy(end)) for test, end in tests if end is not None])


class Region:
    """An interval for each parameter. It never changes."""

    __slots__ = ("_intervals",)

    def __init__(self, intervals: Mapping[str, Interval] | None = None) -> None:
        self._intervals = dict(intervals or {})

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._intervals)

    def interval(self, name: str) -> Interval:
        return self._intervals.get(name, Interval())

    def within(self, name: str, interval: Interval) -> Region:
        return Region(self._intervals | {name: interval})

    def declare(
        self, name: str, low: Any, high: Any, includes_low: bool = False, includes_high: bool = False
    ) -> Region:
        """This region with one more parameter. A bound is rational, or None for none."""
        if not all(end is None or hasattr(end, "denominator") for end in (low, high)):
            cause = f"the bounds of `{name}` must be exact numbers"
            raise PdelError(
                cause, f"write whole numbers or fractions, as in `param {name}: 0 < {name} < 1/2`"
            )
        low, high = (None if end is None else mpq(end) for end in (low, high))
        interval = Interval(low, high, includes_low and low is not None, includes_high and high is not None)
        if None not in (low, high) and not (low < high or (low == high and includes_low and includes_high)):
            test = f"{low} <{'=' * includes_low} {name} <{'=' * includes_high} {high}"
            raise PdelError(f"no number satisfies {test}", "give a lower bound that is below the upper one")
        return self.within(name, interval)

    @contextmanager
    def active(self) -> Iterator[None]:
        """Make this the region in which signs are decided."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def pinned(self, names: Iterable[str]) -> dict[str, mpq]:
        """The values of those of the parameters that have a single, rational one here."""
        intervals = {name: self.interval(name) for name in names}
        return {name: i.low for name, i in intervals.items() if i.is_point and not isinstance(i.low, Root)}

    def settle(self, number: Any) -> Any:
        """The number with the pinned parameters' values put in."""
        values = self.pinned(self.names) if isinstance(number, Symbolic) else None
        return number.substituted(values) if values else number

    def condition(self) -> Any:
        return sympy.And(*[interval.condition(name) for name, interval in self._intervals.items()])

    def __str__(self) -> str:
        return " and ".join(interval.text(name) for name, interval in self._intervals.items()) or "true"

    def __repr__(self) -> str:
        return f"<Region {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Region) and self._intervals == other._intervals

    def __hash__(self) -> int:
        return hash(frozenset(self._intervals.items()))


_current: ContextVar[Region | None] = ContextVar("region", default=None)


def current_region() -> Region:
    return _current.get() or Region()


def gather(cases: list[tuple[Region, T]], same: Callable[[Region, T, T], bool]) -> list[tuple[Region, T]]:
    """Join neighbouring regions whose answers agree.

    `same(region, other, own)` says whether a neighbour's answer will do for a region's own. An interval
    takes in a point beside it, never the other way round.
    """
    while True:
        before = len(cases)
        for name in reversed(dict.fromkeys(name for region, _ in cases for name in region.names)):
            cases = _gather_along(name, cases, same)
        if len(cases) == before:
            return list(cases)


def _gather_along(
    name: str, cases: list[tuple[Region, T]], same: Callable[[Region, T, T], bool]
) -> list[tuple[Region, T]]:
    joined: list[tuple[Region, T]] = []
    latest: dict[Region, int] = {}  # for each line along this parameter, its last case so far
    for case in cases:
        line = case[0].within(name, Interval())
        if line in latest:
            previous = joined[latest[line]]
            left, right = previous[0].interval(name), case[0].interval(name)
            if left.high is not None and left.high == right.low and left.includes_high != right.includes_low:
                kept, taken = (case, previous) if left.is_point else (previous, case)
                if same(taken[0], kept[1], taken[1]):
                    both = Interval(left.low, right.high, left.includes_low, right.includes_high)
                    joined[latest[line]] = line.within(name, both), kept[1]
                    continue
        latest[line] = len(joined)
        joined.append(case)
    return joined


def piecewise(cases: Iterable[tuple[Region, Any]]) -> Any:
    """The sympy expression for cases whose answers are numbers, truth values or sympy's own."""

    def expression(answer: Any) -> Any:
        if isinstance(answer, Symbolic):
            return answer.to_sympy()
        if isinstance(answer, bool):
            return sympy.true if answer else sympy.false
        if isinstance(answer, sympy.Basic):
            return answer
        if isinstance(answer, str):
            return sympy.Symbol(answer)  # sympy would run a bare string as code
        if isinstance(answer, tuple | frozenset):
            return (sympy.Tuple if isinstance(answer, tuple) else sympy.FiniteSet)(*map(expression, answer))
        if isinstance(answer, Mapping):
            return sympy.Dict({expression(key): expression(value) for key, value in answer.items()})
        if hasattr(answer, "denominator"):
            return point_to_sympy(answer)
        return sympy.nan if answer is UNDEFINED else sympy.Float(float(answer))

    return sympy.Piecewise(*[(expression(answer), region.condition()) for region, answer in cases])
