"""Arithmetic and order on exact, approximate and symbolic numbers."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import gmpy2
from gmpy2 import mpfr, mpq

from pdel.values.errors import PdelError
from pdel.values.kinds import NoValue, kind_of
from pdel.values.limits import limits
from pdel.values.symbolic import Symbolic
from pdel.values.text import brief

TOO_CLOSE = 1e-12  # relative distance within which rounding could decide a test
NEARLY = 1e-9  # relative distance that `~=` allows
APPROXIMATE_ZERO = mpfr(0)
_BITS_PER_DIGIT = 3.3219280948873626
_CONCRETE = frozenset({int, mpq, mpfr})


def is_number(value: Any) -> bool:
    return type(value) in _CONCRETE or isinstance(value, Symbolic)


def number(value: Any) -> Any:
    """The value itself, which must be a number."""
    if type(value) in _CONCRETE or isinstance(value, Symbolic):
        return value
    hint = "turn it into 0 or 1 with `I(…)`" if type(value) is bool else "use a number here"
    raise PdelError(f"expected a number, but got the {kind_of(value)} {brief(value)}", hint)


def whole(value: Any, role: str) -> int:
    if type(value) is int:
        return value
    raise PdelError(
        f"{role} must be a whole number, but is {brief(value)}", "round it with `floor` or `ceil`"
    )


def check_bits(bits: float) -> None:
    if bits > limits.digits * _BITS_PER_DIGIT:
        raise limits.exceeded(
            "digits", "an exact number has too many digits", "if it is a probability, use `--float`"
        )


def tidy(value: Any) -> Any:
    """The result of an operation in its one form, refused if it has grown too large."""
    kind = type(value)
    if kind is int:
        if value.bit_length() > 64:
            check_bits(value.bit_length())
    elif kind is mpq:
        denominator = value.denominator
        check_bits(max(denominator.bit_length(), value.numerator.bit_length()))
        if denominator == 1:
            return int(value)
    elif kind is mpfr and not gmpy2.is_finite(value):
        raise _out_of_range()
    return value


def _out_of_range() -> PdelError:
    cause = "an approximate number is beyond 10^±300,000,000"
    return PdelError(cause, "scale the numbers down, or work with their logarithms")


def nonzero(value: Any) -> Any:
    """A result that cannot truly be 0."""
    if value == 0:
        raise _out_of_range()
    return tidy(value)


def add(a: Any, b: Any) -> Any:
    total = a + b if type(a) in _CONCRETE and type(b) in _CONCRETE else number(a) + number(b)
    if type(total) is mpfr and abs(total) <= TOO_CLOSE * max(abs(a), abs(b)):
        return APPROXIMATE_ZERO
    return tidy(total)


def subtract(a: Any, b: Any) -> Any:
    return add(a, -number(b))


def multiply(a: Any, b: Any) -> Any:
    product = number(a) * number(b)
    if type(product) is not mpfr:
        return tidy(product)
    if a == 0 or b == 0:
        return 0 if any(type(factor) is int and factor == 0 for factor in (a, b)) else APPROXIMATE_ZERO
    return nonzero(product)


def divide(a: Any, b: Any) -> Any:
    if sign(b) == 0:
        raise NoValue("division by zero")
    return quotient(number(a), b)


def quotient(a: Any, b: Any) -> Any:
    """`a / b` for numbers, where `b` is known not to be 0."""
    if type(a) is int:
        if a == 0:
            return 0
        if type(b) is int:
            return tidy(mpq(a, b))
    return tidy(a / b) if a == 0 else nonzero(a / b)


def floor(a: Any) -> int:
    if type(a) is int:
        return a
    if isinstance(number(a), Symbolic):
        cause = f"{brief(a)} depends on a parameter, so it cannot be rounded"
        raise PdelError(cause, "compare it with each threshold instead")
    if type(a) is mpfr:
        if abs(a) * TOO_CLOSE > 1 or a == 0:
            raise NoValue(f"{brief(a)} is too close to a whole number to call")
        sign(subtract(a, int(gmpy2.rint(a))), (a, int(gmpy2.rint(a))))
        return int(gmpy2.floor(a))
    return int(a.numerator // a.denominator)


def floor_divide(a: Any, b: Any) -> int:
    return a // b if type(a) is int and type(b) is int and b else floor(divide(a, b))


def modulo(a: Any, b: Any) -> Any:
    return a % b if type(a) is int and type(b) is int and b else subtract(a, multiply(b, floor_divide(a, b)))


def concrete(value: Any, function: str) -> Any:
    if isinstance(number(value), Symbolic):
        cause = f"{function} of {brief(value)} is not a rational function of the parameters"
        raise PdelError(cause, "give the parameter a value with `let`")
    return value


def power(base: Any, exponent: Any) -> Any:
    number(base)
    if type(exponent) is int:
        return _whole_power(base, exponent)
    concrete(exponent, "a power")
    side = sign(concrete(base, "a fractional power"))
    if side == 0:
        if sign(exponent) < 0:
            raise NoValue("division by zero")
        return 0
    if side < 0:
        raise NoValue("a negative number has no fractional power")
    if type(base) is int and base == 1:
        return 1
    if type(base) is not mpfr and type(exponent) is mpq and exponent.denominator < 2**16:
        ratio = mpq(base)
        roots = [
            gmpy2.iroot(part, int(exponent.denominator)) for part in (ratio.numerator, ratio.denominator)
        ]
        if all(exact for _, exact in roots):
            return _whole_power(tidy(mpq(roots[0][0], roots[1][0])), int(exponent.numerator))
    return nonzero(mpfr(base) ** mpfr(exponent))


def _whole_power(base: Any, exponent: int) -> Any:
    if exponent == 0:
        return 1
    if exponent < 0:
        return _whole_power(divide(1, base), -exponent)
    if type(base) is mpfr:
        return base if base == 0 else nonzero(base**exponent)
    if not isinstance(base, Symbolic):
        if base in (0, 1, -1):
            return base if exponent % 2 else abs(base)
        check_bits(min(exponent, 2**62) * float(gmpy2.log2(max(abs(base.numerator), base.denominator))))
    return tidy(base**exponent)


def exp(a: Any) -> Any:
    return 1 if type(a) is int and a == 0 else nonzero(gmpy2.exp(mpfr(concrete(a, "`exp`"))))


def log(a: Any, base: Any = None) -> Any:
    if base is not None:
        return divide(log(a), log(base))
    if sign(concrete(a, "`log`")) <= 0:
        raise NoValue("only a positive number has a logarithm")
    if type(a) is int and a == 1:
        return 0
    if 0.5 < a < 2:  # so that rounding `a` does not become the whole result
        return gmpy2.log1p(mpfr(subtract(a, 1)))
    return gmpy2.log(mpfr(a))


def sqrt(a: Any) -> Any:
    return a if type(a) is mpfr and a == 0 else power(a, mpq(1, 2))


def sign(a: Any, compared: tuple[Any, Any] | None = None) -> int:
    """-1, 0 or 1. `compared` has the two numbers of which this is the difference, for the reason."""
    if isinstance(number(a), Symbolic):
        return int(a.sign())
    if type(a) is mpfr and a == 0:
        left, right = compared or (a, 0)
        raise NoValue(f"{brief(left)} and {brief(right)} are too close to call")
    return int(a > 0) - int(a < 0)


def compare(a: Any, b: Any) -> int:
    if type(a) in (int, mpq) and type(b) in (int, mpq):
        return int(a > b) - int(a < b)
    if type(b) is int and b == 0:
        return sign(a)
    return sign(subtract(a, b), (a, b))


def tied(a: Any, b: Any) -> bool:
    """Whether two numbers are equal, or too close to tell apart."""
    try:
        return compare(a, b) == 0
    except NoValue:
        return True


def nearly(a: Any, b: Any) -> bool:
    if isinstance(a, Symbolic) or isinstance(b, Symbolic):
        return compare(a, b) == 0
    return bool(abs(subtract(a, b)) <= mpq(NEARLY) * max(abs(a), abs(b)))


ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
