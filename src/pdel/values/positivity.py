"""Proving that a polynomial keeps one sign throughout a box.

A change of variables maps the box's interior to the points whose coordinates are all positive. The new
coefficients are the Bernstein coefficients, up to positive factors; if they share a sign, the polynomial
has it. If not, the box is cut into two halves and the wall between them, and each is tried in turn.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import combinations
from math import comb
from typing import Any

from gmpy2 import mpq
from sympy.polys.densetools import dup_transform
from sympy.polys.domains import ZZ

from pdel.values.ratios import Polynomial, at_value, degrees
from pdel.values.regions import Interval
from pdel.values.roots import Root


class Unproved(Enum):
    VARIES = "it has two signs, or a zero, in the box"
    GAVE_UP = "the effort ran out"


def strict_sign(polynomial: Polynomial, box: Sequence[Interval], effort: int) -> int | Unproved:
    """1 or -1 if that is the sign throughout. `effort` bounds the terms that are looked at."""
    outcome = _search(polynomial, box, effort, diagonals=False)
    if outcome is Unproved.GAVE_UP and len(box) > 1:
        # Halving never ends where the polynomial tends to 0 in a corner, as p^2 - p*q + q^2 does.
        outcome = _search(polynomial, box, effort, diagonals=True)
    widened = any(isinstance(end, Root) for interval in box for end in interval[:2])
    return Unproved.GAVE_UP if outcome is Unproved.VARIES and widened else outcome


def _search(polynomial: Polynomial, box: Sequence[Interval], effort: int, diagonals: bool) -> int | Unproved:
    pieces = [polynomial]
    for axis, interval in enumerate(box):
        pieces = list(dict.fromkeys(part for piece in pieces for part in _unfolded(piece, axis, interval)))
        if len(pieces) > effort:
            return Unproved.GAVE_UP
    cuts: list[tuple[int, ...]] = [(axis,) for axis in range(len(box))]
    cuts += combinations(range(len(box)), 2) if diagonals else ()
    pending = deque((piece, 0) for piece in pieces)
    found = set()
    while pending:
        piece, depth = pending.popleft()
        signs = {c > 0 for c in piece.values()}
        if len(signs) < 2:
            found |= signs
            if not signs or len(found) > 1:
                return Unproved.VARIES
            continue
        effort -= len(piece) + 10
        if effort < 0:
            return Unproved.GAVE_UP
        occurring = degrees(piece)
        while not all(occurring[axis] for axis in cuts[depth % len(cuts)]):
            depth += 1
        cut = cuts[depth % len(cuts)]
        parts = _halves(piece, *cut) if len(cut) == 1 else _wedges(piece, *cut)
        pending += [(part, depth + 1) for part in parts]
    return 1 if True in found else -1


def _unfolded(polynomial: Polynomial, axis: int, interval: Interval) -> Iterator[Polynomial]:
    """The polynomial on the interval's closed ends and interior. Irrational ends are rounded outwards."""
    low, high = interval.low, interval.high
    for end in interval.closed_ends():
        if not isinstance(end, Root):
            yield at_value(polynomial, axis, end)
    low = low.enclosure()[0] if isinstance(low, Root) else low
    high = high.enclosure()[1] if isinstance(high, Root) else high
    if low is None and high is None:
        yield from _unfolded(polynomial, axis, Interval(None, mpq(0), False, True))
        yield from _unfolded(polynomial, axis, Interval(mpq(0), None))
    elif low is None or low != high:
        # An infinite end is the fraction 1/0 or -1/0.
        a, c = (1, 0) if high is None else (high.numerator, high.denominator)
        b, d = (-1, 0) if low is None else (low.numerator, low.denominator)
        yield _moebius(polynomial, axis, a, b, c, d)


def _moebius(polynomial: Polynomial, axis: int, a: Any, b: Any, c: Any, d: Any) -> Polynomial:
    """One variable replaced by (a t + b) / (c t + d), and the positive denominator multiplied away."""
    if not polynomial:
        return polynomial
    degree = polynomial.degree(axis)
    lines: dict[tuple[Any, Any], list[Any]] = {}
    for powers, coefficient in polynomial.items():
        line = lines.setdefault((powers[:axis], powers[axis + 1 :]), [ZZ.zero] * (degree + 1))
        line[degree - powers[axis]] = coefficient
    top, bottom = ([ZZ(int(slope))] * bool(slope) + [ZZ(int(shift))] for slope, shift in ((a, b), (c, d)))
    return polynomial.new(
        {
            (*before, k, *after): coefficient
            for (before, after), line in lines.items()
            for k, coefficient in enumerate(reversed(dup_transform(line, top, bottom, ZZ)))
            if coefficient
        }
    )


def _halves(polynomial: Polynomial, axis: int) -> list[Polynomial]:
    """Where the variable is 1, below 1 and above 1. The outer end of each half becomes its 0."""
    return [
        at_value(polynomial, axis, mpq(1)),
        _moebius(polynomial, axis, 1, 0, 1, 2),
        _moebius(polynomial, axis, 1, 2, 1, 0),
    ]


def _wedges(polynomial: Polynomial, first: int, second: int) -> list[Polynomial]:
    """Where two variables are equal, and where either is the other plus something positive."""
    wedges = []
    for larger, smaller in ((first, second), (second, first)):
        terms: Counter[tuple[int, ...]] = Counter()
        for powers, coefficient in polynomial.items():
            for k in range(powers[larger] + 1):
                shifted = list(powers)
                shifted[larger] -= k
                shifted[smaller] += k
                terms[tuple(shifted)] += coefficient * comb(powers[larger], k)
        wedges.append(polynomial.new({powers: c for powers, c in terms.items() if c}))
    return [at_value(wedges[0], first, mpq(0)), *wedges]
