"""Real roots of polynomials, held exactly: the thresholds at which an answer changes."""

from __future__ import annotations

from functools import lru_cache, total_ordering
from typing import Any, TypeAlias

import sympy
from gmpy2 import mpq
from sympy.polys.domains import ZZ
from sympy.polys.rootisolation import dup_isolate_real_roots_sqf

from pdel.values.factored import polynomial_text
from pdel.values.ratios import Ratio, ring

Point: TypeAlias = "mpq | Root"


@total_ordering
class Root:
    """An irrational number: the real root, counted from the left, of an irreducible polynomial.

    It is the only root between the rationals `low` and `high`, which close in as comparisons need.
    """

    def __init__(self, coefficients: tuple[Any, ...], index: int, low: mpq, high: mpq) -> None:
        self.coefficients, self.index, self.low, self.high = coefficients, index, low, high

    def _positive_at(self, x: mpq) -> bool:
        value = mpq(0)
        for coefficient in self.coefficients:
            value = value * x + coefficient
        return bool(value > 0)

    def _halve(self) -> None:
        middle = (self.low + self.high) / 2
        if self._positive_at(middle) == self._positive_at(self.low):
            self.low = middle
        else:
            self.high = middle

    def enclosure(self) -> tuple[mpq, mpq]:
        """Rationals on either side that agree in about twelve digits."""
        while (self.high - self.low) * 2**40 > min(abs(self.low), abs(self.high)):
            self._halve()
        return self.low, self.high

    def __hash__(self) -> int:
        return hash((self.coefficients, self.index))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Root) and (self.coefficients, self.index) == (
            other.coefficients,
            other.index,
        )

    def __lt__(self, other: Point) -> bool:
        if not isinstance(other, Root):
            if self.low < other < self.high:
                return self._positive_at(other) != self._positive_at(self.low)
            return bool(self.high <= other)
        if self == other:
            return False
        while self.low < other.high and other.low < self.high:
            self._halve()
            other._halve()
        return bool(self.high <= other.low)


@lru_cache(maxsize=2**10)
def real_roots(irreducible: Ratio) -> list[Point]:
    """Those of a polynomial in one parameter, in increasing order."""
    coefficients = irreducible.top.to_dense()
    if len(coefficients) == 2:
        return [mpq(-coefficients[1], coefficients[0])]
    intervals = sorted((mpq(a), mpq(b)) for a, b in dup_isolate_real_roots_sqf(coefficients, ZZ, fast=True))
    return [Root(tuple(coefficients), index, *interval) for index, interval in enumerate(intervals)]


def point_to_sympy(point: Point) -> Any:
    if not isinstance(point, Root):
        return sympy.Rational(int(point.numerator), int(point.denominator))
    return sympy.rootof(sympy.Poly([int(c) for c in point.coefficients], sympy.Symbol("x")), point.index)


def point_text(point: Point, name: str) -> str:
    if not isinstance(point, Root):
        return str(point)
    if len(point.coefficients) == 3 or not any(point.coefficients[1:-1]):  # it has radicals to show
        return str(point_to_sympy(point)).replace("**", "^")
    polynomial = polynomial_text([name], ring(1).from_list(list(point.coefficients)))
    near = sympy.Float(point_to_sympy(point.enclosure()[0]), 6)
    return f"(the root of {polynomial} near {near})"
