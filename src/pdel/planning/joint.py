"""The team's best joint policy, for when no teammate's strategy is given."""

from __future__ import annotations

from itertools import product
from typing import Any, NamedTuple

from pdel.planning.belief import Belief
from pdel.planning.machines import Machine
from pdel.planning.problem import Problem
from pdel.planning.response import Plan, Planner, check_horizon
from pdel.values.errors import PdelError
from pdel.values.limits import limits


class JointPlan(NamedTuple):
    """Every agent's machine, and one agent's plan, which is a best response to the others'."""

    plan: Plan
    machines: tuple[Machine, ...]


def best_joint_policy(
    problem: Problem, horizon: int, *, discount: Any = None, agent: int | str = 0
) -> JointPlan:
    """Let one agent best-respond to every choice of policy trees for the others, and keep the best."""
    check_horizon(horizon)
    me = problem.index(agent)
    if problem.observations is None:
        raise PdelError("the problem does not list its observations", "pass `observations` to `Problem`")
    words = [
        pair for j, pair in enumerate(zip(problem.actions, problem.observations, strict=True)) if j != me
    ]
    _check_count(words, horizon)
    forests = [_forest(actions, observations, horizon) for actions, observations in words]
    prior = Belief(problem, [forest for forest, _ in forests], agent=me)
    planner = Planner(prior, horizon, discount)  # trees share subtrees, so their searches share beliefs

    def facing(roots: tuple[int, ...]) -> Belief:
        return prior.holding({model._replace(nodes=roots): p for model, p in prior.weights.items()})

    best = max(product(*(roots for _, roots in forests)), key=lambda roots: planner.value(facing(roots)))
    plan = planner.plan(facing(best))
    theirs = [_tree(forest, root) for (forest, _), root in zip(forests, best, strict=True)]
    return JointPlan(plan, (*theirs[:me], plan.machine, *theirs[me:]))


def _check_count(words: list[tuple[tuple[Any, ...], tuple[Any, ...]]], horizon: int) -> None:
    count = 1
    for actions, observations in words:
        trees = 1
        for _ in range(min(horizon, limits.machines + 1)):
            trees = len(actions) * trees ** min(len(observations), limits.machines.bit_length())
            if max(count * trees, horizon) > limits.machines:
                what = f"the teammates have too many policies of {horizon:,} steps to try them all"
                raise limits.exceeded("machines", what, "give their machines or a shorter horizon")
        count *= trees


def _forest(actions: tuple[Any, ...], observations: tuple[Any, ...], depth: int) -> tuple[Machine, range]:
    """One machine that holds every policy tree, and the nodes where those of full depth start."""
    nodes: list[tuple[Any, dict[Any, int]]] = [(action, {}) for action in actions]
    roots = range(len(nodes))
    for _ in range(depth - 1):
        first = len(nodes)
        for action, *subtrees in product(actions, *[roots] * len(observations)):
            nodes.append((action, dict(zip(observations, subtrees, strict=True))))
        roots = range(first, len(nodes))
    return Machine(dict(enumerate(nodes))), roots


def _tree(forest: Machine, root: int) -> Machine:
    order, number = [root], {root: 0}
    for node in order:
        for target in forest.edges[node].values():
            if number.setdefault(target, len(order)) == len(order):
                order.append(target)
    return Machine(
        {number[n]: (forest.actions[n], {o: number[t] for o, t in forest.edges[n].items()}) for n in order}
    )
