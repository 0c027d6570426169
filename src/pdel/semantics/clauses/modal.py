"""Probability, knowledge and belief."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pdel.engines.space import Column, Mask, Partition, Term
from pdel.semantics.clauses.arithmetic import binary
from pdel.semantics.clauses.logic import conjunction, truth
from pdel.semantics.evaluator import Evaluator, clause
from pdel.semantics.measures import Viewpoint, cells_of, condition, lowest, spoiled, viewpoint
from pdel.semantics.partial import Gap, Junction, Value, parts
from pdel.semantics.state import Scope
from pdel.semantics.terms import is_constant
from pdel.syntax.expressions import Attitude, Expression, Statistic
from pdel.syntax.tree import Node
from pdel.values import chance, numbers
from pdel.values.errors import PdelError
from pdel.values.kinds import Agent, is_exact, sort_key


def flatten(group: Any) -> list[Any]:
    """The agents of a group, which may hold lists and sets of them."""
    if type(group) not in (tuple, frozenset):
        return [group]
    ordered = group if type(group) is tuple else sorted(group, key=sort_key)
    return list(dict.fromkeys([agent for part in ordered for agent in flatten(part)]))


def for_group(
    ev: Evaluator,
    group: Sequence[Expression],
    scope: Scope,
    care: Mask,
    function: Callable[[list[Any], Mask], Value],
) -> Value:
    """`function(agents, worlds)` for each group that the subscript names in some world."""

    def cases(terms: list[Any], worlds: Mask) -> Value:
        return ev.by_cases(terms, worlds, lambda values, part: function(flatten(values), part))

    return ev.operate(group, scope, care, cases)


def _needed(
    ev: Evaluator, partitions: Sequence[Partition], nodes: Sequence[Node], scope: Scope, care: Mask
) -> Mask:
    """Where the operands must be right: the cells that touch `care`, or more if that is free."""
    if care is True or care is ev.state.live or not any(any(ev.traits(node, scope)) for node in nodes):
        return True
    needed: Mask = False
    for cells in partitions:
        needed = ev.either(needed, ev.touch(cells, care))
    return needed


def _operand(ev: Evaluator, node: Statistic | Attitude, scope: Scope, care: Mask) -> Value:
    if not ev.exists(care):
        return False  # stands in for a value that nothing will read
    if node.operator in ("E", "Var", "H", "Dist", "Kw"):
        values = [ev.value(argument, scope, care) for argument in node.arguments]
        return values[0] if len(values) == 1 else ev.listing(values, care)
    return conjunction(ev, node.arguments, scope, care)


def _conditioned(
    ev: Evaluator, view: Viewpoint, node: Statistic | Attitude, scope: Scope, care: Mask
) -> tuple[Value, Mask]:
    """The operand, undefined throughout each cell that has no answer, and the worlds that count."""
    needed = ev.both(view.worlds, _needed(ev, [view.cells], node.arguments + node.given, scope, care))
    given = conjunction(ev, node.given, scope, needed) if node.given and ev.exists(needed) else True
    counted, gaps = condition(ev, view, given, node)
    term, missing, found = parts(_operand(ev, node, scope, ev.both(counted, needed)))
    value = ev.partial(term, gaps + spoiled(ev, view.cells, found, counted), care)
    return value, ev.both(ev.without(counted, missing), needed)


@clause(Statistic)
def _statistic(ev: Evaluator, node: Statistic, scope: Scope, care: Mask) -> Value:
    def of_agents(agents: list[Any], worlds: Mask) -> Value:
        if len(agents) != 1:
            cause = f"`{node.operator}` belongs to one agent, but this names {len(agents)}"
            raise PdelError(cause, f"write one for each, as in `[{node.operator}_a(…) for a in everyone]`")
        return statistic(ev, agents[0], node, scope, worlds)

    if node.agent is not None:
        group = [node.agent]
        return ev.share(ev.key(node, scope), care, lambda: for_group(ev, group, scope, care, of_agents))
    if ev.state.narrated and not ev.narrating:
        cause = f"the narrator's `{node.operator}` would let the agents use what only the narrator knows"
        hint = f"use an agent's, as in `{node.operator}_A(…)`, or save it earlier with `let`"
        raise PdelError(cause, hint)
    return ev.share(ev.key(node, scope), care, lambda: statistic(ev, None, node, scope, care))


def statistic(ev: Evaluator, agent: Agent | None, node: Statistic, scope: Scope, care: Mask) -> Value:
    view = viewpoint(ev, agent)
    operand, counted = _conditioned(ev, view, node, scope, care)

    def measured(terms: list[Any], worlds: Mask) -> Value:
        term = ev.pack(terms[0], counted)
        if node.operator in ("P", "E"):
            return mean(ev, view, term, counted, worlds)
        if node.operator == "Var":
            first = mean(ev, view, term, counted, worlds)
            if first.is_exact if isinstance(first, Column) else is_exact(first):
                second = mean(ev, view, binary(ev, "^", term, 2, counted, node), counted, worlds)
                return binary(ev, "-", second, binary(ev, "^", first, 2, worlds, node), worlds, node)
        table = distribution(ev, view, term, counted, worlds)
        if node.operator == "Dist":
            return table
        return ev.call(chance.entropy if node.operator == "H" else chance.variance, [table], worlds, node)

    return ev.strict([operand], care, measured)


def mean(ev: Evaluator, view: Viewpoint, term: Term, counted: Mask, care: Mask) -> Term:
    if is_constant(term):
        return int(term) if type(term) is bool else numbers.number(term)
    return ev.space.expect(view.weights, view.cells, term, counted, care)


def distribution(
    ev: Evaluator, view: Viewpoint, term: Any, counted: Mask, care: Mask, symbolic: bool = True
) -> Term:
    term = ev.unify(term, counted, symbolic=symbolic)
    if is_constant(term):
        return chance.sure(term)
    return ev.space.tabulate(view.weights, view.cells, term, counted, care)


@clause(Attitude)
def _attitude(ev: Evaluator, node: Attitude, scope: Scope, care: Mask) -> Value:
    def of_agents(agents: list[Any], worlds: Mask) -> Value:
        return _ATTITUDES[node.operator](ev, agents, node, scope, worlds)

    plain = node.operator in ("K", "Kw") and not any(
        any(ev.traits(part, scope)) for part in node.group + node.arguments
    )
    # That takes the same work for one world as for all, and then serves the next statement too.
    keeper, worlds = (ev.public or ev, ev.state.live) if plain else (ev, care)
    key = ev.key(node, scope)
    return ev.stored(
        keeper.share(key, worlds, lambda: for_group(ev, node.group, scope, worlds, of_agents)), care
    )


def _unless(ev: Evaluator, refuted: Mask, gaps: Sequence[Gap], care: Mask) -> Value:
    """False where it is refuted, and otherwise undefined in the gaps."""
    holds = ev.negate(refuted)
    return ev.partial(holds, ev.confine(gaps, holds), care)


def _in_cells(ev: Evaluator, partitions: list[Partition], node: Attitude, scope: Scope, care: Mask) -> Value:
    needed = ev.both(ev.state.live, _needed(ev, partitions, node.arguments, scope, care))
    value = _operand(ev, node, scope, needed) if partitions else True
    term, missing, gaps = parts(value)
    fails = False if node.operator == "Kw" else ev.both(truth(ev, value, needed)[1], needed)
    each = Junction(ev, False, care)
    for cells in partitions:
        if node.operator == "Kw" and term is not None:
            refuted = ev.varies(cells, term, ev.without(needed, missing))
        else:
            refuted = ev.touch(cells, fails)
        each.add(_unless(ev, refuted, spoiled(ev, cells, gaps, needed), care))
    return each.value()


def _knowledge(ev: Evaluator, agents: list[Any], node: Attitude, scope: Scope, care: Mask) -> Value:
    """`K` and `Kw`."""
    return _in_cells(ev, [cells_of(ev, agent) for agent in agents], node, scope, care)


def _distributed(ev: Evaluator, agents: list[Any], node: Attitude, scope: Scope, care: Mask) -> Value:
    pooled = ev.space.meet([cells_of(ev, agent) for agent in agents]) if agents else ev.state.calls
    return _in_cells(ev, [pooled], node, scope, care)


def _common(ev: Evaluator, agents: list[Any], node: Attitude, scope: Scope, care: Mask) -> Value:
    partitions, live = [cells_of(ev, agent) for agent in agents], ev.state.live

    def linked(worlds: Mask) -> Mask:
        return ev.space.reach(partitions, worlds, live) if partitions and ev.exists(worlds) else worlds

    risky = care is not True and any(ev.traits(argument, scope)[1] for argument in node.arguments)
    needed = linked(care) if risky else live
    value = _operand(ev, node, scope, needed)
    fails = ev.both(truth(ev, value, needed)[1], needed)
    gaps = [gap._replace(worlds=linked(gap.worlds)) for gap in ev.confine(parts(value)[2], needed)]
    return _unless(ev, linked(fails), gaps, care)


def _belief(ev: Evaluator, agents: list[Any], node: Attitude, scope: Scope, care: Mask) -> Value:
    """`P(φ) = 1`, which needs no weights: no world that counts refutes φ."""
    each = Junction(ev, False, care)
    for agent in agents:
        view = viewpoint(ev, agent)
        operand, counted = _conditioned(ev, view, node, scope, care)
        term, _, gaps = parts(operand)
        refuted = term is not None and ev.touch(view.cells, ev.without(counted, term))
        each.add(ev.partial(ev.negate(refuted), gaps, care))
    return each.value()


def _common_belief(ev: Evaluator, agents: list[Any], node: Attitude, scope: Scope, care: Mask) -> Value:
    live, views = ev.state.live, [viewpoint(ev, agent) for agent in agents]
    value = _operand(ev, node, scope, live)
    holds, fails = truth(ev, value, live)

    def at_threshold(thresholds: Sequence[Any], worlds: Mask) -> Value:
        doubts = list(parts(value)[2])
        surely = _evident(ev, views, holds, thresholds[0], False, doubts, node)
        if not doubts:
            return surely
        possibly = _evident(ev, views, ev.negate(fails), thresholds[0], True, doubts, node)
        return ev.partial(surely, [doubts[0]._replace(worlds=ev.without(possibly, surely))], worlds)

    threshold = 1 if node.threshold is None else ev.value(node.threshold, scope, care)
    return ev.strict([threshold], care, lambda terms, worlds: ev.by_cases(terms, worlds, at_threshold))


def _evident(
    ev: Evaluator, views: list[Viewpoint], event: Mask, p: Any, hopeful: bool, doubts: list[Gap], node: Node
) -> Mask:
    """The largest F throughout which everyone gives the event and F at least `p`.

    A test that is too close to call goes into `doubts`, and comes out as `hopeful`.
    """
    chance.flip(p)  # refuses a threshold that is no probability
    live = ev.state.live

    def believed(event: Mask, within: Mask) -> Mask:
        for view in views:
            if not ev.exists(within):
                break
            counted = lowest(ev, view, live)
            if p == 1:
                within = ev.without(within, ev.touch(view.cells, ev.without(counted, event)))
                continue
            enough = binary(ev, ">=", mean(ev, view, event, counted, within), p, within, node)
            doubts.extend(parts(enough)[2])
            yes, no = truth(ev, enough, within)
            within = ev.without(within, no) if hopeful else ev.both(within, yes)
        return within

    candidate = believed(event, live)
    while not ev.within(candidate, smaller := believed(candidate, candidate)):
        candidate = smaller
    return candidate


_ATTITUDES: dict[str, Callable[[Evaluator, list[Any], Attitude, Scope, Mask], Value]] = {
    "K": _knowledge,
    "Kw": _knowledge,
    "D": _distributed,
    "C": _common,
    "B": _belief,
    "CB": _common_belief,
}
