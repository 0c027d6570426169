"""Agents who act, and only on what they know."""

from __future__ import annotations

from typing import Any

from pdel.engines.space import Mask, Term
from pdel.semantics.clauses.arithmetic import binary
from pdel.semantics.clauses.modal import statistic
from pdel.semantics.evaluator import Evaluator
from pdel.semantics.informing import told
from pdel.semantics.measures import cells_of
from pdel.semantics.partial import parts
from pdel.semantics.script import Script, abridged, agents_of, defined, guard, index_of, require, step
from pdel.semantics.state import Scope
from pdel.semantics.steps.draws import chances, draw, leave_undrawn, tidy_after_draw
from pdel.semantics.terms import bundle
from pdel.semantics.worlds import describe, value_at
from pdel.syntax.expressions import Expression, Statistic
from pdel.syntax.statements import Choose, Maximize
from pdel.values import chance, containers
from pdel.values.errors import PdelError
from pdel.values.kinds import Agent, identity
from pdel.values.text import brief


@step(Choose)
@step(Maximize)
def _choose(script: Script, node: Choose | Maximize, scope: Scope) -> None:
    ev = script.evaluator()
    agents = agents_of(ev, [node.agent], scope)
    if len(agents) != 1:
        raise PdelError("a choice is made by one agent", "loop over the agents with `for`", node.agent.place)
    index, where = index_of(ev, node.target, scope), guard(ev, node.when, scope)
    if node.when is not None:
        _check_known(ev, agents[0], where, True, node.when)
    if not ev.exists(where):
        return leave_undrawn(script, node.target, index)
    if isinstance(node, Choose):
        policy = chances(ev, node.distribution, scope, where)
        _check_known(ev, agents[0], policy, where, node.distribution)
    else:
        policy = _best_options(script, ev, agents[0], node, index, scope, where)
    where = draw(script, node.target, index, policy, where, {})
    choice = parts(script.state.lookup(node.target.name, index))[0]
    script.state = told(script.evaluator(), agents, choice, where)
    return tidy_after_draw(script, ev.state, node.target, index)


def _check_known(ev: Evaluator, agent: Agent, term: Any, where: Mask, node: Expression) -> None:
    cells = cells_of(ev, agent)
    term = ev.unify(term, where)
    if not ev.exists(unsure := ev.both(ev.varies(cells, term, where), where)):
        return
    first = ev.space.pick(unsure)
    same = ev.equal_to(term, value_at(ev, term, first), where)
    second = ev.space.pick(ev.without(ev.both(ev.touch(cells, first), where), same))
    notes = [f"{agent} cannot tell these two worlds apart:"]
    notes += [
        f"  {describe(ev.state, w)}, where it is {brief(value_at(ev, term, w))}" for w in (first, second)
    ]
    hint = f"`tell {agent}` first, or use what {agent} believes, as in `P_{{{agent}}}(…)`"
    raise PdelError(f"{agent} cannot act on `{abridged(node)}` without knowing it", hint, node.place, notes)


def _best_options(
    script: Script,
    ev: Evaluator,
    agent: Agent,
    node: Maximize,
    index: tuple[Any, ...],
    scope: Scope,
    where: Mask,
) -> Term:
    """The uniform distribution over the options with the highest expected utility."""
    menu = ev.apply(
        lambda source: tuple(containers.members(source)), [defined(ev, node.options, scope, where)], where
    )
    offered = ev.as_set(menu, where)
    _check_known(ev, agent, offered, where, node.options)
    options = {identity(option): option for each in ev.values(menu, where) for option in each}
    expected = Statistic("E", node.agent, (node.utility,)).at(node.utility.place)
    inner = {name: held for name, held in scope.items() if name != node.target.name}
    scored = []
    best, begun = None, False
    for option in options.values():
        open_to = ev.both(where, ev.apply(frozenset.__contains__, [offered, option], where))
        supposing = script.supposing(node.target.name, index, option)
        utility = require(ev, statistic(supposing, agent, expected, inner, open_to), open_to, node.utility)
        higher = utility
        if ev.exists(contest := ev.both(open_to, begun)):
            higher = ev.select(begun, binary(ev, "max", best, utility, contest, node.utility), utility)
        best, begun = higher if best is None else ev.select(open_to, higher, best), ev.either(begun, open_to)
        scored.append((utility, open_to))
    if not ev.within(where, begun):
        notes = [f"in the world where {ev.witness(ev.without(where, begun))}"]
        raise PdelError(
            f"{agent} has no option", "add one, or guard the choice with `when`", node.options.place, notes
        )
    winners = []
    for utility, open_to in scored:
        equal, too_close, _ = parts(binary(ev, "=", utility, best, open_to, node.utility))
        winners.append(ev.both(open_to, True if equal is None else ev.either(equal, too_close)))
    return ev.apply(chance.uniform, [bundle(list(options.values()), winners)], where)
