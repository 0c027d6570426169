"""Statements that change what agents and the narrator know and believe."""

from __future__ import annotations

from pdel.engines.space import Column, Mask
from pdel.semantics.clauses.arithmetic import binary
from pdel.semantics.informing import told
from pdel.semantics.partial import Values
from pdel.semantics.script import Script, agents_of, defined, guard, holding, require, step
from pdel.semantics.state import NARRATOR, Measure, Scope, State
from pdel.semantics.steps.draws import reweighed, split
from pdel.semantics.terms import bundle
from pdel.semantics.worlds import value_at
from pdel.syntax.statements import Actual, Announce, Remember, Secretly, Tell, Weigh
from pdel.values import chance
from pdel.values.errors import PdelError
from pdel.values.text import brief


class NoSurvivor(Exception):
    """None of the calls that a model is running has an actual world left."""


@step(Tell)
def _tell(script: Script, node: Tell, scope: Scope) -> None:
    ev = script.evaluator()
    where = guard(ev, node.when, scope)
    messages = [defined(ev, message, scope, where) for message in node.messages] if ev.exists(where) else []
    script.state = told(ev, agents_of(ev, node.group, scope), bundle(messages), where, ev.state.acting)


@step(Remember)
def _remember(script: Script, node: Remember, scope: Scope) -> None:
    ev = script.evaluator()
    agents = agents_of(ev, node.group, scope)
    kept = bundle([defined(ev, message, scope, True) for message in node.messages])
    blank = ev.state._replace(cells={**ev.state.cells, **dict.fromkeys(agents, ev.state.calls)})
    script.state = told(ev.after(blank), agents, kept, True).merged()


def _narrow(script: Script, state: State, kept: Mask, what: str, hint: str) -> State:
    """Delete the worlds outside `kept`, and those of each call that has no actual world left."""
    values = Values(state.space)
    survivors = values.both(state.actual, kept)
    if not values.exists(survivors):
        if script.calls is not None:
            raise NoSurvivor
        raise PdelError(f"{what} leaves no {'actual ' * values.exists(kept)}world", hint)
    if state.calls is not None and state.actual is not True:
        kept = values.both(kept, values.touch(state.calls, survivors))
    return state.moved(state.space.restrict(kept)) if isinstance(kept, Column) else state


@step(Announce)
def _announce(script: Script, node: Announce, scope: Scope) -> None:
    ev = script.evaluator()
    acting = ev.state.acting
    kept = ev.either(ev.negate(acting), holding(ev, node.facts, scope, acting))
    hint = "an announcement must be true; `ask` shows where it is"
    script.state = _narrow(script, ev.state, kept, "the announcement", hint)


@step(Actual)
def _actual(script: Script, node: Actual, scope: Scope) -> None:
    ev = script.evaluator()
    state = ev.state._replace(actual=holding(ev, node.facts, scope, ev.state.actual), narrated=True)
    script.state = _narrow(script, state, True, "this", "it must hold in some world that is still actual")


@step(Weigh)
def _weigh(script: Script, node: Weigh, scope: Scope) -> None:
    ev = script.evaluator()
    state, formula = ev.state, node.weight
    weight = defined(ev, formula, scope, True)
    negative, positive = (
        require(ev, binary(ev, test, weight, 0, True, formula), True, formula) for test in "<>"
    )
    if ev.exists(negative):
        cause = f"the weight is {brief(value_at(ev, weight, ev.space.pick(negative)))}"
        notes = [f"in the world where {ev.witness(negative)}"]
        raise PdelError(
            cause, "a weight must be 0 or more; for a score, `weigh exp(…)`", formula.place, notes
        )
    what, hint = "a weight of 0", "the weights are all 0: give some world a positive one"
    if not node.group and not node.narrator:
        # The weight travels as a variable, so that the worlds of weight 0 go before anything is multiplied.
        state = _narrow(script, state.bind(" weight", (), weight), positive, what, hint)
        factor, weighed = state.names[" weight"], state.bind(" weight", (), None)
        script.state = weighed.with_measures(lambda measure: reweighed(weighed, measure, factor))
        return
    factor, penalty = ev.select(positive, weight, 1), ev.select(positive, 0, 1)
    measures = dict(state.measures)
    changed: dict[int, Measure] = {}
    for agent in agents_of(ev, node.group, scope):
        old = state.measure(agent)
        measures[agent] = changed[id(old)] = changed.get(id(old)) or reweighed(state, old, factor, penalty)
    if node.narrator:
        measures[NARRATOR] = reweighed(state, state.measure(NARRATOR), factor)
        state = state._replace(actual=ev.both(state.actual, positive), narrated=True)
    script.state = _narrow(script, state._replace(measures=measures), True, what, hint)


@step(Secretly)
def _secretly(script: Script, node: Secretly, scope: Scope) -> None:
    ev = script.evaluator()
    insiders = agents_of(ev, node.group, scope)
    # The coin's odds are not used: a copy weighs what its original does.
    coin = ev.select(ev.state.acting, chance.uniform((False, True)), chance.sure(False))
    state, copy, _, _ = split(ev.state, coin)
    values = Values(state.space)
    penalty, doubled = values.select(copy, 1, 0), state
    state = state.with_measures(lambda measure: reweighed(doubled, measure, 1, penalty))
    script.state = state._replace(
        actual=values.both(state.actual, copy), copies=(*state.copies, copy), narrated=True
    )
    script.state = told(script.evaluator(), insiders, copy, True)
    script.run(node.body, scope)
    script.state = script.state._replace(copies=script.state.copies[:-1])
