"""The operators that diagrams work out without going through the values one by one."""

from __future__ import annotations

from operator import eq, ne

from gmpy2 import mpq

from pdel.engines.diagram import arithmetic
from pdel.engines.diagram.columns import Listed, Number, Truth, is_rational, truth
from pdel.engines.diagram.decisions import PerCell, Test, in_range, join, split
from pdel.engines.diagram.order import BDD, Order
from pdel.engines.space import Term
from pdel.values import numbers

_COMPARISONS = {"=": eq, "!=": ne, **numbers.ORDERS}
_SHORT = 256  # bits in the parts of a result's grid; longer numbers go where their digits are limited


def compute(order: Order, operator: str, a: Term, b: Term) -> Term | None:
    if operator in ("=", "!=") and (same := _same(order, a, b)) is not None:
        return truth(same if operator == "=" else ~same)
    if operator not in _COMPARISONS and operator not in ("+", "-", "*", "/", "min", "max"):
        return None
    if operator in _COMPARISONS and not (isinstance(a, Number) or isinstance(b, Number)):
        return _compare_listed(operator, a, b)
    a, b = _on_grid(order, a), _on_grid(order, b)
    if a is None or b is None or not (isinstance(a, Number) or isinstance(b, Number)):
        return None
    if operator in _COMPARISONS:
        holds = arithmetic.compare(order, operator, a, b)
        return None if holds is None else truth(holds)
    if operator in ("min", "max"):
        first = arithmetic.compare(order, "<=" if operator == "min" else ">=", a, b)
        return None if first is None else join(order, [Test(first, ~0, ~1)], [a, b])
    if operator == "+":
        return arithmetic.total(order, [a, b])
    if operator == "-":
        return arithmetic.total(order, [a, arithmetic.scale(order, b, -1)])
    if operator == "/":
        return arithmetic.scale(order, a, 1 / mpq(b)) if is_rational(b) and b else None
    return arithmetic.product(order, a, b)


def _compare_listed(operator: str, a: Term, b: Term) -> Term | None:
    """Listed numbers, such as probabilities, are quicker to compare one by one than to put on a grid."""
    column, bound = (a, b) if isinstance(a, PerCell) else (b, a)
    if not (isinstance(column, PerCell) and is_rational(bound) and all(map(is_rational, column.table))):
        return None
    test = _COMPARISONS[operator]
    return truth(
        column.where(test(value, bound) if column is a else test(bound, value) for value in column.table)
    )


def _same(order: Order, a: Term, b: Term) -> BDD | None:
    """Where two propositions are equal, or a column of symbols is a given one."""
    if not isinstance(a, Truth | Listed):
        a, b = b, a
    if isinstance(a, Truth) and isinstance(b, Truth | bool):
        return a.digits[0].equiv(b.digits[0] if isinstance(b, Truth) else order.true if b else order.false)
    if isinstance(a, Listed) and type(b) is str and {str}.issuperset(map(type, a.table)):
        return arithmetic.exactly(order, a.digits, a.table.index(b)) if b in a.table else order.false
    return None


def _on_grid(order: Order, term: Term) -> Term | None:
    """The term as a `Number` or a rational of moderate length, if it can be one."""
    if isinstance(term, Listed) and all(map(is_rational, term.table)):
        cases = split(order, [term], in_range(order, term))
        term = join(order, cases.tests, [value for (value,) in cases.values], arithmetical=True)
    parts = (term.least, term.step) if isinstance(term, Number) else (term,)
    short = all(
        is_rational(part) and max(abs(part.numerator), part.denominator) >> _SHORT == 0 for part in parts
    )
    return term if short else None
