"""Arithmetic and tests on whole vectors, wherever machine numbers are sure to give the right answer.

An operand is a vector or a constant. Anything else is left to `values.numbers`, value by value.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from gmpy2 import mpfr, mpq

from pdel.engines.space import Term
from pdel.engines.table.columns import TableColumn, side_by_side, value_keys
from pdel.engines.table.vectors import (
    ALMOST_ONE,
    HUGE,
    LARGEST,
    TINY,
    Array,
    Ratios,
    integer_type,
    objects,
    to_list,
)
from pdel.values.numbers import TOO_CLOSE

_TESTS: dict[str, np.ufunc] = {
    "=": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}
_FUNCTIONS: dict[str, np.ufunc] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "//": np.floor_divide,
    "^": np.power,
    "min": np.minimum,
    "max": np.maximum,
}
_CONSTANT_KINDS = {bool: "b", int: "i", mpq: "r", mpfr: "f"}


class _Unsafe(Exception):
    """Machine numbers might not give the right answer."""


def compute(operator: str, a: Term, b: Term) -> Term | None:
    kinds = {
        term.kind if isinstance(term, TableColumn) else _CONSTANT_KINDS.get(type(term), "O")
        for term in (a, b)
    }
    if "O" in kinds:
        return _equal_objects(operator, a, b)
    if "b" in kinds and (len(kinds) > 1 or operator not in ("=", "!=")):
        return None
    make, (x, y) = side_by_side([a, b])
    try:
        if "f" in kinds:
            with np.errstate(all="raise"):
                return make(_on_doubles(operator, x, y))
        if "r" in kinds or operator == "/":
            return make(_on_ratios(operator, x, y))
        return make(_on_integers(operator, x, y))
    except (_Unsafe, FloatingPointError):
        return None


def _equal_objects(operator: str, a: Term, b: Term) -> Term | None:
    """Two columns of symbols, lists or sets are compared by number, not pair by pair."""
    if operator not in ("=", "!=") or not all(
        isinstance(term, TableColumn) and term.is_exact for term in (a, b)
    ):
        return None
    values = to_list(a.values) + to_list(b.values)
    if not {str, tuple, frozenset, int, mpq}.issuperset(map(type, values)):
        return None
    keys, _ = value_keys(objects(values), lambda each: each)
    return compute(operator, a.with_values(keys[: len(a.values)]), b.with_values(keys[len(a.values) :]))


def reach(x: Any) -> int:
    """The largest absolute value of an integer, or of an array of them."""
    return abs(x) if type(x) is int else max(-int(x.min()), int(x.max()))


def _without_zeros(divisor: Any) -> Any:
    """Zero divisors lie only in rows that do not matter."""
    if not isinstance(divisor, np.ndarray):
        return divisor or 1
    return divisor if divisor.all() else np.where(divisor == 0, 1, divisor)


def _on_integers(operator: str, x: Any, y: Any) -> Any:
    if operator in _TESTS:
        return _TESTS[operator](x, y)
    left, right = reach(x), reach(y)
    if operator == "^":
        if type(y) is not int or not 0 <= y < 64:
            raise _Unsafe
        bound = left**y
    else:
        bound = left * right if operator == "*" else left + right if operator in "+-" else 0
    dtype = integer_type(0, max(bound, left, right) + (left + right if operator == "mod" else 0))
    if dtype is None:
        raise _Unsafe
    if operator in ("//", "mod"):
        y = _without_zeros(y)
    if operator == "mod":  # numpy's `//` is far faster than its `%`
        multiples = np.floor_divide(x, y, dtype=dtype)
        np.multiply(multiples, y, out=multiples, dtype=dtype)
        return np.subtract(x, multiples, out=multiples, dtype=dtype).astype(
            integer_type(0, right), copy=False
        )
    return _FUNCTIONS[operator](x, y, dtype=dtype)


def _parts(x: Any) -> tuple[Any, Any]:
    if isinstance(x, Ratios):
        return x.numerators, x.denominators
    return (int(x.numerator), int(x.denominator)) if type(x) is mpq else (x, 1)


def _times(x: Any, y: Any) -> Any:
    if type(x) is int and type(y) is int:
        return x * y
    return x if type(y) is int and y == 1 else y if type(x) is int and x == 1 else _on_integers("*", x, y)


def _ratios(numerators: Any, denominators: Any) -> Ratios:
    if any(type(part) is int and abs(part) > LARGEST for part in (numerators, denominators)):
        raise _Unsafe
    return Ratios(*np.broadcast_arrays(numerators, denominators))


def _on_ratios(operator: str, x: Any, y: Any) -> Any:
    (a, b), (c, d) = _parts(x), _parts(y)
    if operator in _TESTS:
        return _TESTS[operator](_times(a, d), _times(c, b))
    if operator == "*":
        return _ratios(_times(a, c), _times(b, d))
    if operator == "/":
        c = _without_zeros(c)
        side = (c > 0) - (c < 0) if type(c) is int else np.sign(c)
        return _ratios(_times(_times(a, d), side), _times(b, abs(c)))
    if operator == "^":
        return _ratios(_on_integers("^", a, y), _on_integers("^", b, y)) if type(y) is int else _give_up()
    if operator == "//":
        return _on_integers("//", _times(a, d), _times(c, b))
    if np.array_equal(b, d):
        return _ratios(_on_integers(operator, a, c), b)
    return _ratios(_on_integers(operator, _times(a, d), _times(c, b)), _times(b, d))


def _give_up() -> Any:
    raise _Unsafe


def _doubles(x: Any) -> tuple[Any, Any]:
    """An operand as doubles, and where it is exact."""
    if isinstance(x, Ratios):
        return x.numerators / x.denominators, True
    if isinstance(x, np.ndarray):
        return (x, (x == 0) | (x == 1)) if x.dtype.kind == "f" else (x.astype(float), True)
    if not (TINY < abs(x) < HUGE or (x == 0 and type(x) is int)):
        raise _Unsafe
    return np.float64(float(x)), type(x) is not mpfr


def _on_doubles(operator: str, x: Any, y: Any) -> Array:
    if operator in _TESTS and type(y) is int and y == 0:
        return np.asarray(_TESTS[operator](x, 0))
    if operator == "^" and type(y) in (int, mpq) and 0 < y < 2**20:
        powers: Array = x ** (y if type(y) is int else float(y))
        powers[(powers == 1) & (x != 1)] = ALMOST_ONE
        return powers
    (a, a_exact), (b, b_exact) = _doubles(x), _doubles(y)
    both = a_exact & b_exact
    if operator in _TESTS:
        close = abs(a - b) <= 2 * TOO_CLOSE * np.maximum(abs(a), abs(b))
        if (close & ~(both & (a == b) & _plain(x) & _plain(y))).any():
            raise _Unsafe
        return np.asarray(_TESTS[operator](a, b))
    if operator in ("//", "mod", "min", "max", "^"):
        raise _Unsafe
    result: Array = _FUNCTIONS[operator](a, _without_zeros(b) if operator == "/" else b)
    if operator in "+-":
        if (~both & (abs(result) <= 2 * TOO_CLOSE * np.maximum(abs(a), abs(b)))).any():
            raise _Unsafe
        stays_exact = _plain(x) & _plain(y) & ((result == 0) | (result == 1))
    else:
        stays_exact = (result == 0) | ((result == 1) & _plain(x) & _plain(y))
    if (both & ~np.asarray(stays_exact)).any():
        raise _Unsafe  # an exact result that doubles cannot stand for
    result[(result == 1) & ~np.asarray(both)] = ALMOST_ONE
    return result


def _plain(x: Any) -> bool:
    """Whether an operand's exact values lose nothing as doubles."""
    if isinstance(x, np.ndarray):
        return x.dtype.kind == "f" or reach(x) < 2**53
    return type(x) is mpfr or (type(x) is int and abs(x) < 2**53)
