"""`X ~ d`, also when some agents think otherwise."""

from __future__ import annotations

from typing import Any

from pdel.engines.space import Column, Mask, Term
from pdel.semantics.evaluator import Evaluator
from pdel.semantics.partial import Values
from pdel.semantics.script import Script, agents_of, defined, guard, index_of, require, step
from pdel.semantics.state import Measure, Scope, State
from pdel.semantics.steps.declarations import assigned, never_drawn, takes_room
from pdel.syntax.expressions import Expression
from pdel.syntax.statements import Draw, Target
from pdel.values import chance
from pdel.values.errors import PdelError


def chances(ev: Evaluator, node: Expression, scope: Scope, where: Mask) -> Term:
    """The distribution that drawing from the formula means."""
    term = defined(ev, node, scope, where)
    try:
        return require(ev, ev.call(chance.as_distribution, [term], where, node), where, node)
    except PdelError as error:
        error.at(node.place)
        raise


def reweighed(state: State, measure: Measure, factor: Term, penalty: Term = 0) -> Measure:
    """The measure with its weights multiplied by a positive factor, and its ranks raised."""
    weights = state.space.weigh(measure.weights, factor) if isinstance(factor, Column) else measure.weights
    rank = measure.rank
    if isinstance(penalty, Column):
        total = state.space.compute("+", rank, penalty, True)
        rank = Values(state.space).apply(int.__add__, [rank, penalty], True) if total is None else total
    return Measure(weights, rank)


def split(state: State, distribution: Term, *terms: Term) -> tuple[State, Term, Term, list[Term]]:
    """Split the worlds. Gives the value drawn, its probability, and the terms in the new space."""
    move, value, probability = state.space.draw(distribution)
    carried = [move.carry(term) if isinstance(term, Column) else term for term in terms]
    return state.moved(move), value, probability, carried


def draw(
    script: Script,
    target: Target,
    index: tuple[Any, ...],
    truth: Term,
    where: Mask,
    opinions: dict[str, Term],
) -> Mask:
    """Draw the target `where`, and give those worlds in the new space. Each term is a distribution."""
    values = Values(script.state.space)
    views = list({id(each): each for each in (truth, *opinions.values())}.values())
    possible = values.apply(lambda *each: chance.mixture(each), views, where) if opinions else truth
    if not values.within(True, where):
        example = values.values(possible, values.space.pick(where))[0]
        possible = values.select(where, possible, chance.sure(next(iter(example))))
    state, drawn, probability, (where, possible, *carried) = split(
        script.state, possible, where, possible, *views
    )
    if opinions:
        moved = dict(zip(map(id, views), carried, strict=True))
        held = {holder: moved[id(opinion)] for holder, opinion in opinions.items()}
        state = _disagreeing(state, drawn, where, possible, moved[id(truth)], held)
    elif isinstance(probability, Column):
        after = state
        state = state.with_measures(lambda measure: reweighed(after, measure, probability))
    script.state = state
    old = state.lookup(target.name, index)
    script.state = state.bind(target.name, index, assigned(script.evaluator(), old, drawn, where, target))
    return where


def _disagreeing(
    state: State, drawn: Term, where: Mask, mean: Term, truth: Term, opinions: dict[str, Term]
) -> State:
    """A value that somebody leaves out costs them a rank, and weighs its mean probability."""
    values = Values(state.space)

    def left_out(own: Term) -> Mask:
        return values.both(
            where, values.apply(lambda d, value: chance.prob(d, value) == 0, [own, drawn], where)
        )

    def weight(own: Any, average: Any, value: Any) -> Any:
        p = chance.prob(own, value)
        return chance.prob(average, value) if p == 0 else p

    changed: dict[tuple[int, int], Measure] = {}
    measures = {}
    for holder in (*state.measures, *opinions):
        old, own = state.measure(holder), opinions.get(holder, truth)
        if (id(old), id(own)) not in changed:
            factor = values.select(where, values.apply(weight, [own, mean, drawn], where), 1)
            changed[id(old), id(own)] = reweighed(state, old, factor, values.select(left_out(own), 1, 0))
        measures[holder] = changed[id(old), id(own)]
    return state._replace(measures=measures, actual=values.without(state.actual, left_out(truth)))


def tidy_after_draw(script: Script, before: State, target: Target, index: tuple[Any, ...]) -> None:
    if takes_room(before.lookup(target.name, index)):
        script.state = script.state.merged()


@step(Draw)
def _draw(script: Script, node: Draw, scope: Scope) -> None:
    ev = script.evaluator()
    index, where = index_of(ev, node.target, scope), guard(ev, node.when, scope)
    if not ev.exists(where):
        return leave_undrawn(script, node.target, index)
    truth = chances(ev, node.distribution, scope, where)
    opinions: dict[str, Term] = {}
    for opinion in node.opinions:
        thought = chances(ev, opinion.distribution, scope, where)
        for agent in agents_of(ev, opinion.group, scope):
            if agent in opinions:
                raise PdelError(
                    f"{agent} is given two opinions", "name each agent after one `but`", opinion.place
                )
            opinions[agent] = thought
    draw(script, node.target, index, truth, where, opinions)
    return tidy_after_draw(script, ev.state, node.target, index)


def leave_undrawn(script: Script, target: Target, index: tuple[Any, ...]) -> None:
    """A draw whose `when` holds nowhere still declares its variable."""
    if script.state.lookup(target.name, index) is None:
        script.state = script.state.bind(target.name, index, never_drawn(target))
