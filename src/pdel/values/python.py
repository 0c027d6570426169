"""Constants to and from the values that Python programs use."""

from __future__ import annotations

import math
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

from gmpy2 import mpfr, mpq

from pdel.values.distribution import Distribution
from pdel.values.errors import PdelError
from pdel.values.kinds import Agent, Map, sort_key
from pdel.values.limits import limits
from pdel.values.numbers import number, tidy
from pdel.values.symbolic import Symbolic

_DEEPEST = 100  # far deeper than any table of data, and safe from a list that holds itself


def from_python(value: Any, depth: int = 0) -> Any:
    """A float is read as its shortest decimal, and any mapping becomes a map."""
    if type(value) in (int, bool, str):
        return value
    if depth > _DEEPEST:
        raise PdelError(f"the value is nested more than {_DEEPEST} deep", "pass a flatter list or dict")
    if isinstance(value, Rational):
        return tidy(mpq(int(value.numerator), int(value.denominator)))
    if isinstance(value, Real | Decimal):
        if not math.isfinite(value):
            raise PdelError(f"{value} is not a number that pdel can use", "pass a finite number")
        return tidy(mpq(Fraction(str(value))))
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Distribution):
        table = from_python(dict(value), depth)
        if sum(map(number, table.values())) == 1:
            return table
        # Floats that miss 1 were computed, not written down, so they are approximate.
        return Map(
            (key, mpfr(old) if type(old) is float and old else new)
            for (key, new), old in zip(table.pairs, value.values(), strict=True)
        )
    if isinstance(value, Mapping):
        return Map(
            (from_python(key, depth + 1), from_python(entry, depth + 1)) for key, entry in value.items()
        )
    if hasattr(value, "dtype") and hasattr(value, "tolist"):
        # As a Python float, a single-precision 0.1 would gain digits.
        narrow = value.ndim and value.dtype.kind == "f" and value.dtype.itemsize != 8
        return from_python(list(value) if narrow else value.tolist(), depth)
    if isinstance(value, list | tuple | range | set | frozenset):
        if isinstance(value, range) and value[limits.members :]:
            raise limits.exceeded("members", "the range has too many members")
        items = [from_python(member, depth + 1) for member in value]
        return frozenset(items) if isinstance(value, set | frozenset) else tuple(items)
    hint = "pass numbers, strings, booleans, or lists, sets, dicts and numpy arrays of them"
    raise PdelError(f"a value of type {type(value).__name__} cannot be used in a scenario", hint)


def to_python(value: Any) -> Any:
    kind = type(value)
    if kind is mpq:
        return (
            int(value) if value.denominator == 1 else Fraction(int(value.numerator), int(value.denominator))
        )
    if kind is mpfr:
        return float(value)
    if kind is Agent:
        return str(value)
    if kind is tuple or kind is frozenset:
        return kind(map(to_python, value))
    if kind is Map:
        return Map(to_python(value.pairs))
    if isinstance(value, Distribution):
        return Distribution(to_python((key, value[key])) for key in sorted(value, key=sort_key))
    return value.to_sympy() if isinstance(value, Symbolic) else value
