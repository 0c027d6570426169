"""Weights: `mpq` or `mpfr` inside, Python's own numbers outside."""

from __future__ import annotations

import math
import sys
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, TypeAlias

from gmpy2 import is_finite, mpfr, mpq

from pdel.minds.misuse import brief, misuse, not_hashable
from pdel.values.distribution import Distribution

Weight: TypeAlias = Any  # an `mpq`, or an `mpfr`, whose wide exponent keeps long products from underflowing
ZERO, ONE = mpq(0), mpq(1)

# A float this short was typed as a decimal; a longer one came out of arithmetic and is already rounded.
_TYPED_DIGITS = 12


def read_weight(number: Any) -> Weight:
    weight = _read_number(number)
    if weight is None:
        raise misuse(f"{brief(number)} cannot be a weight", "give a finite int, Fraction or float")
    if weight < 0:
        raise misuse(f"the weight {brief(number)} is negative", "give a weight that is 0 or more")
    return weight


def _read_number(number: Any) -> Weight | None:
    kind = type(number)
    if kind is int or kind is Fraction or kind is mpq:
        return mpq(number)
    if kind is mpfr:
        return number if is_finite(number) else None
    if kind is not float and isinstance(number, Rational):
        return mpq(int(number.numerator), int(number.denominator))
    if kind is Decimal:
        return mpq(*number.as_integer_ratio()) if number.is_finite() else None
    if not (kind is float or isinstance(number, Real)) or not math.isfinite(number):
        return None
    number = float(number)
    decimal = f"{number:.{_TYPED_DIGITS}g}"
    return mpq(*Decimal(decimal).as_integer_ratio()) if float(decimal) == number else mpfr(number)


def publish(weight: Weight) -> Any:
    """An `int`, a `Fraction` or a `float`. A weight beyond the range of floats stays an `mpfr`."""
    if type(weight) is mpq:
        numerator, denominator = int(weight.numerator), int(weight.denominator)
        return numerator if denominator == 1 else Fraction(numerator, denominator)
    return float(weight) if sys.float_info.min <= weight <= sys.float_info.max else weight


def publish_table(table: Mapping[Any, Weight]) -> Distribution[Any]:
    return Distribution({value: publish(weight) for value, weight in table.items()})


def credit(table: dict[Any, Weight], value: Any, weight: Weight) -> None:
    try:
        before = table.get(value)
    except TypeError:
        raise not_hashable(value) from None
    table[value] = weight if before is None else before + weight
