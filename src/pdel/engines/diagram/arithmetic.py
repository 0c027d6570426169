"""Arithmetic and comparison of rational columns, digit by digit."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from gmpy2 import mpq

from pdel.engines.diagram.columns import Digits, Number, simplest
from pdel.engines.diagram.order import BDD, Order

WIDEST = 256  # digits; numbers on a finer grid than this are listed instead


def common_step(numbers: Iterable[Any]) -> Any:
    """The greatest rational that divides each of them, or None if its denominator would be huge."""
    numerator, denominator = 0, 1
    for number in numbers:
        numerator = math.gcd(numerator, number.numerator)
        denominator = math.lcm(denominator, number.denominator)
        if denominator.bit_length() > WIDEST:
            return None
    return (numerator or 1) if denominator == 1 else mpq(numerator, denominator)


def constant(order: Order, code: int, width: int) -> Digits:
    return tuple(order.true if code >> place & 1 else order.false for place in range(width))


def at_least(order: Order, digits: Digits, code: int) -> BDD:
    if code <= 0 or code >> len(digits):
        return order.true if code <= 0 else order.false
    result = order.true
    for place, digit in enumerate(digits):
        result = digit & result if code >> place & 1 else digit | result
    return result


def exactly(order: Order, digits: Digits, code: int) -> BDD:
    if code < 0 or code >> len(digits):
        return order.false
    return order.conjoin([digit if code >> place & 1 else ~digit for place, digit in enumerate(digits)])


def _add(order: Order, a: Digits, b: Digits, width: int) -> Digits:
    """The sum modulo 2^width."""
    carry, digits = order.false, []
    for _, x, y in zip_longest(range(width), a[:width], b[:width], fillvalue=order.false):
        differ = x ^ y
        digits.append(differ ^ carry)
        if len(digits) < width:
            carry = differ.ite(carry, x)
    return tuple(digits)


def _times(order: Order, a: Digits, b: Digits, width: int) -> Digits:
    """The product modulo 2^width."""
    total: Digits = ()
    for place, digit in enumerate(b):
        if digit.satisfiable():
            row = (order.false,) * place + tuple(x & digit for x in a)
            total = _add(order, total, row, width) if total else row[:width]
    return total


def regrid(order: Order, number: Any, least: Any, step: Any, width: int) -> Digits:
    """The digits of a number or a constant on a grid that has all its values."""
    if not isinstance(number, Number):
        return constant(order, int((number - least) // step), width)
    digits, factor, shift = number.digits, int(number.step // step), int((number.least - least) // step)
    if factor != 1:
        digits = _times(order, digits, constant(order, factor, factor.bit_length()), width)
    if shift:
        digits = _add(order, digits, constant(order, shift, width), width)
    return digits + (order.false,) * (width - len(digits))


def total(order: Order, terms: Sequence[Any]) -> Any:
    """The sum of numbers and constants, or None if it has too many digits."""
    numbers = [term for term in terms if isinstance(term, Number)]
    least = sum(term.least if isinstance(term, Number) else term for term in terms)
    step = common_step(number.step for number in numbers)
    if step is None:
        return None
    top = sum(int(number.step // step) * number.top for number in numbers)
    width = top.bit_length()
    if width > WIDEST:
        return None
    digits: Digits = ()
    for number in numbers:
        row = regrid(order, number, number.least, step, width)
        digits = _add(order, digits, row, width) if digits else row
    return simplest(Number(digits, least, step, top))


def scale(order: Order, number: Any, factor: Any) -> Any:
    if not isinstance(number, Number):
        return number * factor
    if factor == 0:
        return 0
    if factor > 0:
        return Number(number.digits, number.least * factor, number.step * factor, number.top)
    # Count down from the top: top - code = ~code + top + 1, modulo 2^width.
    width = len(number.digits)
    digits = tuple(~digit for digit in number.digits)
    if number.top + 1 != 2**width:
        digits = _add(order, digits, constant(order, number.top + 1, width), width)
    return Number(digits, number.value(number.top) * factor, number.step * -factor, number.top)


def product(order: Order, a: Any, b: Any) -> Any:
    if not isinstance(a, Number):
        return scale(order, b, a)
    if not isinstance(b, Number):
        return scale(order, a, b)
    top = a.top * b.top
    codes = Number(
        _times(order, a.digits, b.digits, top.bit_length()), -a.least * b.least, a.step * b.step, top
    )
    return total(order, [codes, scale(order, a, b.least), scale(order, b, a.least)])


def compare(order: Order, operator: str, a: Any, b: Any) -> BDD | None:
    """Where `a operator b` holds."""
    if operator in ("!=", "<", ">"):
        opposite = compare(order, {"!=": "=", "<": ">=", ">": "<="}[operator], a, b)
        return None if opposite is None else ~opposite
    if operator == "<=":
        a, b = b, a
    if isinstance(a, Number) and isinstance(b, Number):
        grid = common_grid([a, b])
        return None if grid is None else _compare_digits(order, operator, a, b, *grid)
    number, bound = (a, b) if isinstance(a, Number) else (b, a)
    code = mpq(bound - number.least) / number.step
    if operator == "=":
        return exactly(order, number.digits, int(code)) if code.denominator == 1 else order.false
    if number is a:
        return at_least(order, number.digits, -int(-code // 1))
    return ~at_least(order, number.digits, int(code // 1) + 1)


def _compare_digits(
    order: Order, operator: str, a: Number, b: Number, least: Any, step: Any, top: int
) -> BDD:
    left, right = (regrid(order, number, least, step, top.bit_length()) for number in (a, b))
    result = order.true
    for x, y in zip(left, right, strict=True):
        result = (x ^ y).ite(order.false if operator == "=" else x, result)
    return result


def common_grid(terms: Sequence[Any]) -> tuple[Any, Any, int] | None:
    """The `least`, `step` and `top` that serve all these numbers and constants, unless too fine."""
    numbers = [term for term in terms if isinstance(term, Number)]
    starts = [term.least if isinstance(term, Number) else term for term in terms]
    least = min(starts)
    step = common_step([*(number.step for number in numbers), *(start - least for start in starts)])
    if step is None:
        return None
    top = int((max([*starts, *(number.value(number.top) for number in numbers)]) - least) // step)
    return (least, step, top) if top.bit_length() <= WIDEST else None
