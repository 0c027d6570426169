"""`ask`, `assert` and `return`: a formula under the narrator's measure on the actual worlds."""

from __future__ import annotations

from typing import Any, NamedTuple

from pdel.engines.space import Mask, Term
from pdel.semantics.clauses.logic import truth
from pdel.semantics.clauses.modal import distribution
from pdel.semantics.evaluator import Evaluator
from pdel.semantics.measures import lowest, spoiled, viewpoint
from pdel.semantics.partial import Gap, Partial, Value, parts
from pdel.semantics.script import Script, abridged, step
from pdel.semantics.state import Scope
from pdel.semantics.typos import symbol_hints
from pdel.semantics.worlds import describe, value_at
from pdel.syntax.expressions import Comparison, Connective, Expression, Number, Symbol, Truth
from pdel.syntax.statements import Ask, Assert, Return
from pdel.values.distribution import Distribution
from pdel.values.errors import AssertionFailed
from pdel.values.kinds import UNDEFINED, NoValue
from pdel.values.text import brief


class Reading(NamedTuple):
    """What one `ask` found. The notes say why a value is undefined, and point out likely typos."""

    query: Expression
    chances: Distribution[Any]
    notes: list[str]


class Returned(Exception):
    """A model has ended. Its argument holds each call's distribution, or the `NoValue` that says why not."""


def _observed(ev: Evaluator, node: Expression, scope: Scope) -> tuple[Value, Mask]:
    view = viewpoint(ev, None)
    counted = lowest(ev, view, view.worlds)
    return ev.value(node, scope, counted), counted


def _why(gap: Gap) -> str:
    return f"`{abridged(gap.origin)}` is undefined: {gap.reason}"


@step(Ask)
def _ask(script: Script, node: Ask, scope: Scope) -> None:
    ev = script.evaluator(narrating=True)
    value, counted = _observed(ev, node.query, scope)
    term, missing, gaps = parts(value)
    if gaps:
        term = UNDEFINED if term is None else ev.select(missing, UNDEFINED, term, counted)
    chances = distribution(ev, viewpoint(ev, None), term, counted, counted, symbolic=False)
    notes = [*map(_why, gaps), *symbol_hints(ev, node.query)]
    script.report(Reading(node.query, ev.values(chances, counted)[0], notes))


@step(Assert)
def _assert(script: Script, node: Assert, scope: Scope) -> None:
    ev = script.evaluator(narrating=True)
    value, counted = _observed(ev, node.claim, scope)
    if ev.exists(failing := ev.without(counted, truth(ev, value, counted)[0])):
        world = ev.space.pick(failing)
        notes = [*_account(ev, node.claim, scope, world), *symbol_hints(ev, node.claim)]
        if ev.space.count(True) > 1:
            notes.append(f"in the world where {describe(ev.state, world)}")
        failure = AssertionFailed(abridged(node.claim), "", node.claim.place, notes)
        if script.calls is not None:
            raise failure  # the caller must not go on with this call's result
        script.report(failure)


def _account(ev: Evaluator, claim: Expression, scope: Scope, world: Mask) -> list[str]:
    """Why the claim is not true in a world: the values of both sides of the part that fails."""
    value = ev.value(claim, scope, world)
    if type(value) is Partial:
        return [_why(gap) for gap in value.gaps]
    inner, scope = ev.unfold(claim, scope)
    if type(inner) is Connective and inner.operator in ("and", "implies"):
        suspects = inner.operands if inner.operator == "and" else inner.operands[1:]
        culprit = next(
            part for part in suspects if value_at(ev, ev.value(part, scope, world), world) is not True
        )
        return _account(ev, culprit, scope, world)
    sides = inner.operands if isinstance(inner, Comparison | Connective) else [inner]
    shown = [side for side in sides if not isinstance(side, Number | Symbol | Truth)]
    notes = [
        f"{abridged(side)} is {brief(value_at(ev, ev.value(side, scope, world), world), 200)}"
        for side in shown
    ]
    return [note for note in notes if len(set(note.split(" is "))) > 1][:8]


@step(Return)
def _return(script: Script, node: Return, scope: Scope) -> None:
    ev = script.evaluator(narrating=True)
    state, view = ev.state, viewpoint(ev, None)
    value, counted = _observed(ev, node.value, scope)
    term, _, gaps = parts(value)
    results: dict[int, Any] = {}
    for gap in spoiled(ev, view.cells, gaps, counted):
        if ev.exists(ev.both(gap.worlds, counted)):
            results |= dict.fromkeys(ev.values(state.call, gap.worlds), NoValue(_why(gap)))
            counted = ev.without(counted, gap.worlds)
    if ev.exists(counted):
        chances: Term = distribution(ev, view, term, counted, counted, symbolic=False)
        ev.apply(
            lambda call, result: results.setdefault(call, result) is result, [state.call, chances], counted
        )
    raise Returned(results)
