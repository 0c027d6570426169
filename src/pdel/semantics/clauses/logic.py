"""Connectives and `if`, in strong Kleene logic."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pdel.engines.space import Mask
from pdel.semantics.evaluator import Evaluator, clause
from pdel.semantics.partial import Junction, Value, parts
from pdel.semantics.state import Scope
from pdel.syntax.expressions import Conditional, Connective, Expression, Not


def negation(ev: Evaluator, value: Value, care: Mask) -> Value:
    return ev.strict([value], care, lambda terms, worlds: ev.negate(ev.mask(terms[0], worlds)))


def add_operand(
    ev: Evaluator, junction: Junction, node: Expression, scope: Scope, where: Mask = True
) -> bool:
    """Evaluate one more operand, and say whether the junction is settled."""
    care = junction.care
    if type(junction.result) is not bool and ev.traits(node, scope)[1]:
        # Narrowing costs time, and is needed only to keep an operand from failing or recursing for ever.
        care = junction.open()
        if not ev.exists(care):
            return True
    if where is not True and not ev.exists(care := ev.both(care, where)):
        return False
    return junction.add(ev.value(node, scope, care), where if care is junction.care else care)


def conjunction(ev: Evaluator, nodes: Sequence[Expression], scope: Scope, care: Mask) -> Value:
    return _junction(ev, Junction(ev, False, care), nodes, scope)


def _junction(ev: Evaluator, junction: Junction, nodes: Sequence[Expression], scope: Scope) -> Value:
    for node in nodes:
        if add_operand(ev, junction, node, scope):
            break
    return junction.value()


@clause(Not)
def _not(ev: Evaluator, node: Not, scope: Scope, care: Mask) -> Value:
    return negation(ev, ev.value(node.operand, scope, care), care)


@clause(Connective)
def _connective(ev: Evaluator, node: Connective, scope: Scope, care: Mask) -> Value:
    if node.operator in ("and", "or"):
        return _junction(ev, Junction(ev, node.operator == "or", care), node.operands, scope)
    if node.operator == "implies":
        junction = Junction(ev, True, care)
        settled = junction.add(negation(ev, ev.value(node.operands[0], scope, care), care))
        return settled or _junction(ev, junction, node.operands[1:], scope)

    def parity(terms: list[Any], worlds: Mask) -> Mask:
        result = node.operator == "iff" and len(terms) % 2 == 0
        for term in terms:
            result = ev.differ(result, ev.mask(term, worlds))
        return result

    return ev.operate(node.operands, scope, care, parity)


@clause(Conditional)
def _conditional(ev: Evaluator, node: Conditional, scope: Scope, care: Mask) -> Value:
    def branches(terms: list[Any], worlds: Mask) -> Value:
        condition = ev.mask(terms[0], worlds)
        yes, no = ev.both(worlds, condition), ev.without(worlds, condition)
        if not ev.exists(no):
            return ev.value(node.then, scope, worlds)
        if not ev.exists(yes):
            return ev.value(node.otherwise, scope, worlds)
        return ev.choose(
            condition, ev.value(node.then, scope, yes), ev.value(node.otherwise, scope, no), worlds
        )

    return ev.operate([node.condition], scope, care, branches)


def truth(ev: Evaluator, value: Value, care: Mask) -> tuple[Mask, Mask]:
    """Where a proposition is true and where it is false."""
    term, missing, _ = parts(value)
    if term is None:
        return False, False
    holds = ev.mask(term, ev.without(care, missing))
    return ev.without(holds, missing), ev.without(ev.negate(holds), missing)
