"""Quotients of polynomials in lowest terms, up to a constant factor.

The polynomials are sympy's, over the integers. There is one ring for each number of variables, and a
ratio names its own variables, so that parameters can be declared at any time.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, cached_property, lru_cache, reduce
from math import gcd, lcm, prod
from typing import Any, TypeAlias
from weakref import WeakValueDictionary
from zlib import crc32

from gmpy2 import mpq
from sympy.polys.domains import ZZ
from sympy.polys.rings import PolyRing

from pdel.values.errors import PdelError
from pdel.values.limits import limits

Polynomial: TypeAlias = Any  # a sympy PolyElement: a dictionary from tuples of exponents to integers
Scaled: TypeAlias = "tuple[mpq, Ratio]"  # their product
Samples: TypeAlias = tuple[mpq, mpq]
Pieces: TypeAlias = "frozenset[tuple[Ratio, int]]"
_PAIRS_PER_TERM = 200  # a product multiplies all pairs of terms, however few terms are left after


@cache
def ring(variables: int) -> Any:
    return PolyRing([f"x{i}" for i in range(variables)], ZZ)


def moved(polynomial: Polynomial, names: tuple[str, ...], new_names: tuple[str, ...]) -> Polynomial:
    """The same polynomial over other variables, which include all that occur in it."""
    if names == new_names:
        return polynomial
    places = [names.index(name) if name in names else -1 for name in new_names]
    terms = {tuple([0 if i < 0 else powers[i] for i in places]): c for powers, c in polynomial.items()}
    return ring(len(new_names)).dtype(terms)


def degrees(polynomial: Polynomial) -> list[int]:
    return [max(column) for column in zip(*polynomial, strict=True)]


class Ratio:
    """`top / bottom`. They share no factor, and each is primitive with a positive leading coefficient."""

    def __init__(self, names: tuple[str, ...], top: Polynomial, bottom: Polynomial) -> None:
        self.names, self.top, self.bottom = names, top, bottom
        self.whole = bottom.is_ground
        # Smaller ratios with their powers, if this one is known as their product: its sign is cheaper so.
        self.pieces: Mapping[Ratio, int] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self.names, dict(self.top), dict(self.bottom))

    def over(self, names: tuple[str, ...]) -> tuple[Polynomial, Polynomial]:
        return moved(self.top, self.names, names), moved(self.bottom, self.names, names)

    def same_as(self, other: Ratio) -> bool:
        return self is other or (self.names, self.top, self.bottom) == (other.names, other.top, other.bottom)

    @cached_property
    def samples(self) -> Samples | None:
        """The values at two arbitrary points, or None if one is a pole."""
        values = []
        for salt in (b"here", b"there"):
            point = [crc32(salt + name.encode()) % 1000 + 2 for name in self.names]
            top, bottom = (
                sum(c * prod(map(pow, point, powers)) for powers, c in part.items())
                for part in (self.top, self.bottom)
            )
            if not bottom:
                return None
            values.append(mpq(top, bottom))
        return values[0], values[1]

    @cached_property
    def degree(self) -> int:
        return max(degrees(self.top), default=0)


class Product(Ratio):
    """A product of polynomials in several parameters, multiplied out only on demand.

    A weight such as p^40 (1-p)^59 q^7 (1-q)^92 has four pieces, but thousands of terms.
    """

    def __init__(self, pieces: Pieces) -> None:
        self.pieces = dict(pieces)
        self.names = _all_names(self.pieces)
        self.bottom, self.whole = ring(len(self.names)).one, True
        for name in self.names:
            check_size(sum(piece.degree * k for piece, k in pieces if name in piece.names), 0, 0)

    @cached_property
    def top(self) -> Polynomial:
        pieces = sorted(self.pieces.items(), key=lambda item: item[0].names)
        return reduce(_times, [power(piece, k).over(self.names)[0] for piece, k in pieces]).copy()

    @cached_property
    def samples(self) -> Samples:
        here, there = (
            prod(piece.samples[i] ** k for piece, k in self.pieces.items() if piece.samples) for i in (0, 1)
        )
        return here, there

    def split(self) -> tuple[Ratio, Ratio]:
        """The factor in the first parameter alone, and the other."""
        factors = [ONE, ONE]
        for piece, k in self.pieces.items():
            side = piece.names != self.names[:1]
            factors[side] = product(factors[side], power(piece, k))
        return factors[0], factors[1]


_made: WeakValueDictionary[Any, Ratio] = WeakValueDictionary()


def _scaled(names: tuple[str, ...], top: Polynomial, bottom: Polynomial) -> Scaled:
    """The normal form of a quotient of polynomials that have no common factor."""
    if not top:
        return mpq(0), ONE
    used = tuple(name for name, a, b in zip(names, degrees(top), degrees(bottom), strict=True) if a or b)
    contents, parts = [], []
    for part in (top, bottom):
        content = gcd(*part.values()) * (1 if part[max(part)] > 0 else -1)
        contents.append(content)
        # Always a copy: sympy's `square` leaves a stale hash on its result.
        primitive = part.new(part if content == 1 else {powers: c // content for powers, c in part.items()})
        parts.append(moved(primitive, names, used))
    return mpq(*contents), _made.setdefault((used, *parts), Ratio(used, *parts))


def _restored(names: tuple[str, ...], top: dict[Any, Any], bottom: dict[Any, Any]) -> Ratio:
    return _scaled(names, ring(len(names)).dtype(top), ring(len(names)).dtype(bottom))[1]


ONE = _scaled((), ring(0).one, ring(0).one)[1]


def variable(name: str) -> Ratio:
    return _scaled((name,), ring(1).gens[0], ring(1).one)[1]


def whole(names: tuple[str, ...], polynomial: Polynomial) -> Scaled:
    return _scaled(names, polynomial, polynomial.ring.one)


def _all_names(ratios: Iterable[Ratio]) -> tuple[str, ...]:
    return tuple(sorted({name for ratio in ratios for name in ratio.names}))


def _bits(polynomial: Polynomial) -> int:
    return int(max(map(abs, polynomial.values())).bit_length())


def check_size(degree: int, terms: int, bits: int) -> None:
    remedy = "give a parameter a value with `let`"
    if degree > limits.degree:
        raise limits.exceeded("degree", "a symbolic number has too high a power of a parameter", remedy)
    if terms > limits.terms:
        raise limits.exceeded("terms", "a symbolic number has too many terms", remedy)
    if bits * 0.30103 > limits.digits:
        raise limits.exceeded("digits", "a coefficient of a symbolic number has too many digits")


def _times(a: Polynomial, b: Polynomial) -> Polynomial:
    if a.is_one or b.is_one:
        return b if a.is_one else a
    highest = [i + j for i, j in zip(degrees(a), degrees(b), strict=True)]
    pairs = len(a) * len(b)
    terms = max(min(pairs, prod(degree + 1 for degree in highest)), pairs // _PAIRS_PER_TERM)
    check_size(max(highest, default=0), terms, _bits(a) + _bits(b))
    return a * b


def _raised(base: Polynomial, exponent: int) -> Polynomial:
    if base.is_one or exponent == 1:
        return base
    check_size(max(degrees(base)) * exponent, 0, _bits(base) * exponent)
    if len(base) <= 2:
        return base**exponent  # by the binomial theorem
    half = _raised(base, exponent // 2)
    return _times(_times(half, half), base) if exponent % 2 else _times(half, half)


def _cancelled(a: Polynomial, b: Polynomial) -> tuple[Polynomial, Polynomial]:
    return (a, b) if a.is_ground or b.is_ground else a.cofactors(b)[1:]


_products: WeakValueDictionary[Pieces, Ratio] = WeakValueDictionary()


def _pieces(*factors: tuple[Ratio, int]) -> Pieces:
    powers: Counter[Ratio] = Counter()
    for factor, exponent in factors:
        for piece, power in (factor.pieces or {factor: 1}).items():
            powers[piece] += power * exponent
    return frozenset(item for item in powers.items() if item[1])


def _known_as(ratio: Ratio, pieces: Pieces) -> Ratio:
    if ratio is not ONE and all(piece is not ratio for piece, _ in pieces):
        ratio.pieces = ratio.pieces or dict(pieces)
        _products[pieces] = ratio
    return ratio


@lru_cache(maxsize=2**15)
def product(a: Ratio, b: Ratio) -> Ratio:
    """Many worlds have the same weight up to a constant, so most products have been made before."""
    if a is ONE or b is ONE:
        return b if a is ONE else a
    pieces = _pieces((a, 1), (b, 1))
    if known := _products.get(pieces):  # from the same pieces in another order
        return known
    names = _all_names((a, b))
    if len(names) > 1 and a.whole and b.whole and all(piece.whole and k > 0 for piece, k in pieces):
        return _products.setdefault(pieces, Product(pieces))
    (a_top, a_bottom), (b_top, b_bottom) = a.over(names), b.over(names)
    a_top, b_bottom = _cancelled(a_top, b_bottom)
    b_top, a_bottom = _cancelled(b_top, a_bottom)
    # Primitive polynomials have a primitive product (Gauss), so there is no constant to keep.
    return _known_as(_scaled(names, _times(a_top, b_top), _times(a_bottom, b_bottom))[1], pieces)


@lru_cache(maxsize=2**12)
def power(base: Ratio, exponent: int) -> Ratio:
    if exponent in (0, 1):
        return base if exponent else ONE
    top, bottom = (base.top, base.bottom) if exponent > 0 else (base.bottom, base.top)
    ratio = _scaled(base.names, _raised(top, abs(exponent)), _raised(bottom, abs(exponent)))[1]
    return _known_as(ratio, _pieces((base, exponent)))


def total(parts: Mapping[Ratio, mpq]) -> Scaled:
    """The sum of the ratios, each times its coefficient. A shared factor is taken out before multiplying."""
    by_first: dict[Ratio, dict[Ratio, mpq]] = {}
    for ratio, coefficient in parts.items():
        first, rest = ratio.split() if type(ratio) is Product else (ONE, ratio)
        _add(by_first.setdefault(first, {}), rest, coefficient)
    left = by_first.pop(ONE, {})
    by_rest: dict[Ratio, dict[Ratio, mpq]] = {}
    for first, rests in by_first.items():
        scale, rest = total(rests)
        _add(by_rest.setdefault(rest, {}), first, scale)
    for rest, firsts in by_rest.items():
        scale, first = _expanded_total(firsts)
        _add(left, product(first, rest), scale)
    return _expanded_total(left)


def _add(parts: dict[Ratio, mpq], ratio: Ratio, coefficient: mpq) -> None:
    parts[ratio] = parts.get(ratio, 0) + coefficient


def _expanded_total(parts: Mapping[Ratio, mpq]) -> Scaled:
    if len(parts) == 1:
        ((ratio, coefficient),) = parts.items()
        return coefficient, ratio if coefficient else ONE
    names = _all_names(parts)
    denominator = lcm(*(coefficient.denominator for coefficient in parts.values()))
    tops: dict[Polynomial, dict[Any, Any]] = {}  # by their bottom
    for ratio, coefficient in parts.items():
        top, bottom = ratio.over(names)
        terms, factor = tops.setdefault(bottom, {}), ZZ(int(coefficient * denominator))
        for powers, c in top.items():
            terms[powers] = terms.get(powers, 0) + factor * c
    top, bottom = ring(len(names)).zero, ring(len(names)).one
    for next_bottom, terms in tops.items():
        if next_top := top.new({powers: c for powers, c in terms.items() if c}):
            ours, theirs = _cancelled(bottom, next_bottom)
            top = _times(top, theirs) + _times(next_top, ours) if top else _times(next_top, ours)
            bottom = _times(bottom, theirs)
    check_size(0, len(top), 0)
    scale, ratio = _scaled(names, *_cancelled(top, bottom))
    return scale / denominator, ratio


def substituted(ratio: Ratio, values: Mapping[str, mpq]) -> Scaled:
    """The ratio with rational values in place of some of its parameters."""
    top, bottom, scale = ratio.top, ratio.bottom, mpq(1)
    for axis, name in enumerate(ratio.names):
        if name in values and top:
            value = values[name]
            scale *= mpq(value.denominator) ** (bottom.degree(axis) - top.degree(axis))
            top, bottom = at_value(top, axis, value), at_value(bottom, axis, value)
            if not bottom:
                cause = f"a symbolic number divides by zero where {name} = {value}"
                raise PdelError(cause, f"leave {value} out of the range of `{name}`")
    content, result = _scaled(ratio.names, *_cancelled(top, bottom))
    return scale * content, result


def at_value(polynomial: Polynomial, axis: int, value: mpq) -> Polynomial:
    """One variable put to `value`, times the value's denominator to the degree in that variable."""
    degree = polynomial.degree(axis)
    numerator, denominator = ZZ(int(value.numerator)), ZZ(int(value.denominator))
    terms: Counter[tuple[int, ...]] = Counter()
    for powers, c in polynomial.items():
        k = powers[axis]
        terms[*powers[:axis], 0, *powers[axis + 1 :]] += c * numerator**k * denominator ** (degree - k)
    return polynomial.new({powers: c for powers, c in terms.items() if c})


@lru_cache(maxsize=2**10)
def irreducible_factors(ratio: Ratio) -> dict[Ratio, int]:
    """Each with its power, which is negative for those of the bottom."""
    return {
        whole(ratio.names, factor)[1]: direction * multiplicity
        for part, direction in ((ratio.top, 1), (ratio.bottom, -1))
        if not part.is_ground
        for factor, multiplicity in part.factor_list()[1]
    }
