"""Arithmetic and tests."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from pdel.engines.space import Column, Mask
from pdel.semantics.clauses.logic import negation
from pdel.semantics.evaluator import Evaluator, clause
from pdel.semantics.partial import Gap, Junction, Partial, Value, parts
from pdel.semantics.state import Scope
from pdel.semantics.terms import Bundle, bundle, fixed_members, is_constant
from pdel.syntax.expressions import Arithmetic, Comparison, Expression, Negative, Power, Range
from pdel.syntax.tree import Node
from pdel.values import chance, containers, numbers
from pdel.values.equality import contains, equal, nearly_equal, ordered
from pdel.values.kinds import NoValue
from pdel.values.symbolic import Symbolic


def _extreme(order: str, a: Any, b: Any) -> Any:
    try:
        return b if ordered(order, b, a) else a
    except NoValue:  # too close to call, so either will do
        return a


OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": containers.plus,
    "-": containers.minus,
    "*": numbers.multiply,
    "/": numbers.divide,
    "//": numbers.floor_divide,
    "mod": numbers.modulo,
    "^": numbers.power,
    "min": partial(_extreme, "<"),
    "max": partial(_extreme, ">"),
    "prob": chance.prob,
    "item": containers.item,
    "=": equal,
    "!=": lambda a, b: not equal(a, b),
    **{order: partial(ordered, order) for order in numbers.ORDERS},
}


def binary(ev: Evaluator, operator: str, a: Value, b: Value, care: Mask, origin: Node) -> Value:
    if type(a) is Partial or type(b) is Partial:
        return ev.strict(
            [a, b], care, lambda terms, worlds: binary(ev, operator, terms[0], terms[1], worlds, origin)
        )
    if type(a) is Bundle or type(b) is Bundle:
        if (value := _on_lists(ev, operator, a, b, care, origin)) is not None:
            return value
        a, b = ev.pack(a, care), ev.pack(b, care)
    if isinstance(a, Column) or isinstance(b, Column):
        if operator in ("/", "//", "mod"):
            zero, missing, _ = parts(binary(ev, "=", b, 0, care, origin))
            if missing is not False:
                return ev.call(OPERATIONS[operator], [a, b], care, origin)
            if ev.exists(ev.both(zero, care)):
                b = ev.partial(b, [Gap(zero, "division by zero", origin)], care)
                return binary(ev, operator, a, b, care, origin)
        if (result := ev.space.compute(operator, a, b, care)) is not None:
            return result
    return ev.call(OPERATIONS[operator], [a, b], care, origin)


def _on_lists(ev: Evaluator, operator: str, a: Any, b: Any, care: Mask, origin: Node) -> Value | None:
    """Joining and comparing lists member by member."""
    if operator == "+" and {type(a), type(b)} <= {Bundle, tuple}:
        first, second = (side if type(side) is Bundle else Bundle(side) for side in (a, b))
        containers.check_size(len(first.members) + len(second.members), "the joined list")
        return bundle([*first.members, *second.members], [*first.guards, *second.guards])
    left, right = fixed_members(a), fixed_members(b)
    if operator not in ("=", "!=") or left is None or right is None:
        return None
    same = Junction(ev, False, care)
    same.add(len(left) == len(right))
    for x, y in zip(left, right, strict=False):
        same.add(binary(ev, "=", x, y, care, origin))
    return same.value() if operator == "=" else negation(ev, same.value(), care)


@clause(Arithmetic)
def _arithmetic(ev: Evaluator, node: Arithmetic, scope: Scope, care: Mask) -> Value:
    result = ev.value(node.operands[0], scope, care)
    for operator, operand in zip(node.operators, node.operands[1:], strict=True):
        result = binary(ev, operator, result, ev.value(operand, scope, care), care, node)
    return result


@clause(Power)
def _power(ev: Evaluator, node: Power, scope: Scope, care: Mask) -> Value:
    return binary(ev, "^", ev.value(node.base, scope, care), ev.value(node.exponent, scope, care), care, node)


@clause(Negative)
def _negative(ev: Evaluator, node: Negative, scope: Scope, care: Mask) -> Value:
    return binary(ev, "*", ev.value(node.operand, scope, care), -1, care, node)


@clause(Comparison)
def _comparison(ev: Evaluator, node: Comparison, scope: Scope, care: Mask) -> Value:
    left = ev.value(node.operands[0], scope, care)
    if len(node.operators) == 1:
        operator, operand = node.operators[0], node.operands[1]
        if type(operand) is Range and operator in ("in", "not in"):
            inside = _in_range(ev, left, operand, scope, care)
            return inside if operator == "in" else negation(ev, inside, care)
        return _test(ev, operator, left, ev.value(operand, scope, care), care, node)
    chain = Junction(ev, False, care)
    for operator, operand in zip(node.operators, node.operands[1:], strict=True):
        right = ev.value(operand, scope, care)
        if chain.add(_test(ev, operator, left, right, care, node)):
            break
        left = right
    return chain.value()


def _test(ev: Evaluator, operator: str, a: Value, b: Value, care: Mask, origin: Expression) -> Value:
    if operator in OPERATIONS:
        return binary(ev, operator, a, b, care, origin)
    if operator == "~=":
        return ev.strict([a, b], care, lambda terms, worlds: ev.call(nearly_equal, terms, worlds, origin))
    inside = ev.strict(
        [a, b], care, lambda terms, worlds: _membership(ev, terms[0], terms[1], worlds, origin)
    )
    return inside if operator == "in" else negation(ev, inside, care)


def _membership(ev: Evaluator, value: Any, source: Any, care: Mask, origin: Node) -> Value:
    if type(source) is tuple and not is_constant(value):
        source = Bundle(source) if type(value) is Bundle and len(source) < 64 else frozenset(source)
    if type(source) is not Bundle:
        return ev.call(
            lambda item, whole: contains(containers.collection(whole), item), [value, source], care, origin
        )
    found = Junction(ev, True, care)
    for member, guard in zip(source.members, source.guards, strict=True):
        if ev.exists(worlds := ev.both(care, guard)):
            found.add(binary(ev, "=", value, member, worlds, origin), guard)
    return found.value()


def _in_range(ev: Evaluator, value: Value, ends: Range, scope: Scope, care: Mask) -> Value:
    """`x in a..b`, without listing the range."""

    def inside(x: Any, low: Any, high: Any) -> bool:
        low, high = containers.range_end(low), containers.range_end(high)
        if not numbers.is_number(x) or low > high:
            return False
        if type(x) is int:
            return bool(low <= x <= high)
        if isinstance(x, Symbolic):
            return contains(containers.between(low, high), x)
        return equal(x, min(max(int(round(x)), low), high))  # noqa: RUF046

    values = [value, ev.value(ends.low, scope, care), ev.value(ends.high, scope, care)]
    return ev.strict(values, care, lambda terms, worlds: ev.call(inside, terms, worlds, ends))
