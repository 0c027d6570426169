"""Columns: a code in each world, held as one diagram for each binary digit, and what the codes mean."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from gmpy2 import mpq

from pdel.engines.diagram.order import BDD
from pdel.engines.space import Column
from pdel.values.kinds import is_exact

if TYPE_CHECKING:
    from pdel.engines.diagram.draws import Draw

Digits: TypeAlias = tuple[BDD, ...]  # least significant first


def whole(number: Any) -> Any:
    """A rational as the language holds it: an `int` if it can be."""
    return int(number) if number.denominator == 1 else number


def is_rational(value: Any) -> bool:
    return type(value) is int or type(value) is mpq


class Sliced(Column):
    """While `draw` is set, the digits are over the template that stands in for that draw's bits."""

    __slots__ = ("digits", "draw")

    def __init__(self, digits: Digits) -> None:
        self.digits = digits
        self.draw: Draw | None = None

    @property
    def is_mask(self) -> bool:
        return False

    @property
    def is_exact(self) -> bool:
        return True

    def value(self, code: int) -> Any:
        """Different codes have different values."""
        raise NotImplementedError


class Truth(Sliced):
    """A proposition."""

    __slots__ = ()

    @property
    def is_mask(self) -> bool:
        return True

    def value(self, code: int) -> bool:
        return bool(code)


class Negation(Truth):
    """Negating copies a diagram, so it is put off: most negations cancel, or fold into a connective."""

    __slots__ = ("of",)

    def __init__(self, of: Truth) -> None:
        self.of, self.draw = of, None

    def __getattr__(self, name: str) -> Digits:
        if name != "digits":
            raise AttributeError(name)
        self.digits = (~self.of.digits[0],)
        return self.digits


def negation(mask: Truth | bool) -> Truth | bool:
    if type(mask) is Negation:
        return mask.of
    return Negation(mask) if isinstance(mask, Truth) else not mask


class Number(Sliced):
    """The rational `least + step * code`, where `step` is positive and the code is at most `top`."""

    __slots__ = ("least", "step", "top")

    def __init__(self, digits: Digits, least: Any, step: Any, top: int) -> None:
        super().__init__(digits)
        self.least, self.step, self.top = least, step, top

    def value(self, code: int) -> Any:
        return whole(self.least + self.step * code)


class Listed(Sliced):
    """Values of any kind, by their place in a table. Some may be in no world."""

    __slots__ = ("_exact", "table")

    def __init__(self, digits: Digits, table: Sequence[Any]) -> None:
        super().__init__(digits)
        self.table = table
        self._exact: bool | None = None

    @property
    def is_exact(self) -> bool:
        if self._exact is None:
            self._exact = all(map(is_exact, self.table))
        return self._exact

    def value(self, code: int) -> Any:
        return self.table[code]


def truth(function: BDD) -> Truth | bool:
    if function.node_level() is None:
        return function.valid()
    return Truth((function,))


def connective(operator: str, a: Truth, b: Truth) -> Truth | bool:
    x, y = (a.of if type(a) is Negation else a).digits[0], (b.of if type(b) is Negation else b).digits[0]
    not_x, not_y = type(a) is Negation, type(b) is Negation
    if operator == "xor":
        return truth(x ^ y if not_x == not_y else x.equiv(y))
    if not_x and not_y:
        return negation(truth(x | y if operator == "and" else x & y))
    if not_x or not_y:
        x, y = (x, y) if not_x else (y, x)
        return truth(x.imp_strict(y) if operator == "and" else x.imp(y))
    return truth(x & y if operator == "and" else x | y)


def simplest(column: Sliced) -> Any:
    """The column without leading zeros, or its value if that is the same in every world."""
    digits = column.digits
    while digits and not digits[-1].satisfiable():
        digits = digits[:-1]
    if all(digit.node_level() is None for digit in digits):
        return column.value(sum(digit.valid() << place for place, digit in enumerate(digits)))
    column.digits = digits
    if isinstance(column, Number):
        column.top = min(column.top, 2 ** len(digits) - 1)
    return column
