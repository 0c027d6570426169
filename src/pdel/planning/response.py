"""Finite-horizon best response, by the Bellman equations on beliefs:

Q_{k+1}(b, a) = R(b, a) + γ Σ_o P(o | b, a) V_k(b after a and o)
V_k(b) = max_a Q_k(b, a)        V_0(b) = heuristic(b)
"""

from __future__ import annotations

from collections.abc import Callable, Generator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from operator import mul
from typing import TYPE_CHECKING, Any, NamedTuple

from gmpy2 import mpq

from pdel.planning.belief import Belief, Model, check_size
from pdel.planning.machines import Machine
from pdel.planning.problem import Problem, discount_factor, exact, fraction
from pdel.values.errors import PdelError
from pdel.values.limits import limits

if TYPE_CHECKING:
    import networkx

Heuristic = Callable[[Belief], Any]

_OVERHEAD = 8  # what a record costs in memory besides its numbers, counted in numbers


@dataclass(frozen=True)
class Plan:
    """The best action, its value, every action's value, and what to do from then on."""

    action: Any
    value: Fraction
    q: dict[Any, Fraction]
    machine: Machine

    @cached_property
    def policy(self) -> networkx.MultiDiGraph:
        return self.machine.graph()


def best_response(
    belief: Belief | Problem, horizon: int, *, discount: Any = None, heuristic: Heuristic | None = None
) -> Plan:
    """The best way to take `horizon` actions. Of equally good actions, it takes the one listed first.

    The discount is the problem's unless one is given. The heuristic values the beliefs at the horizon,
    which are otherwise worth 0. A problem of one agent stands for her belief at its start.
    """
    belief = Belief(belief) if isinstance(belief, Problem) else belief
    return Planner(belief, horizon, discount, heuristic).plan(belief)


def check_horizon(horizon: int) -> None:
    if not isinstance(horizon, int) or horizon < 1:
        raise PdelError(f"the horizon is {horizon!r}", "it counts actions: give a whole number from 1 up")


class _Move(NamedTuple):
    """One action in one model. Each observation has next models, with integer weights over `scale`."""

    reward: mpq
    scale: int
    arrivals: dict[Any, list[tuple[int, int]]]


class _Point:
    """A belief in lowest terms, and what is known of it so far."""

    __slots__ = ("best", "branches", "models", "total", "weights")

    def __init__(self, models: tuple[int, ...], weights: tuple[int, ...]) -> None:
        self.models = models
        self.weights = weights
        self.total = sum(weights)
        self.branches: dict[int, tuple[mpq, list[tuple[Any, mpq, _Point]]]] = {}  # by action
        self.best: dict[int, tuple[mpq, int]] = {}  # the value and the action, by steps left


class Planner:
    """The memory of a search. It serves any beliefs of the agent whose belief it was made with."""

    def __init__(
        self, belief: Belief, horizon: int, discount: Any = None, heuristic: Heuristic | None = None
    ) -> None:
        check_horizon(horizon)
        self.horizon = horizon
        self.discount = exact(belief.problem.discount if discount is None else discount_factor(discount))
        self.heuristic = heuristic
        self.actions = range(len(belief.actions))
        self.holder = belief.holding(belief.weights)
        if heuristic is None:
            self.holder.memory = 0  # what teammates saw matters only through their nodes
        self.models: list[Model] = []
        self.numbers: dict[Model, int] = {}
        self.moves: dict[int, list[_Move]] = {}
        self.points: dict[tuple[tuple[int, ...], tuple[int, ...]], _Point] = {}
        self.bounds: dict[int, dict[int, list[mpq]]] = {}  # by steps left, model and action
        self.spent = 0
        self._spend(horizon * _OVERHEAD)

    def plan(self, belief: Belief) -> Plan:
        root = self._root(belief)
        q = [self._run(self._q(root, action, self.horizon)) for action in self.actions]
        value = max(q)
        root.best[self.horizon] = value, q.index(value)
        values = dict(zip(belief.actions, map(fraction, q), strict=True))
        return Plan(belief.actions[q.index(value)], fraction(value), values, self._machine(root))

    def value(self, belief: Belief) -> mpq:
        root = self._root(belief)
        return max(self._run(self._q(root, action, self.horizon)) for action in self.actions)

    # The equations. They yield the (belief, steps) that they need, so a long horizon takes no stack.

    def _q(self, point: _Point, action: int, steps: int) -> Generator[tuple[_Point, int], None, mpq]:
        if steps == 1 and self.heuristic is None:
            return self._reward(point, action)
        reward, branches = point.branches.get(action) or self._branch(point, action)
        future = 0
        for _, chance, after in branches:
            if steps - 1 not in after.best:
                yield after, steps - 1
            future += chance * after.best[steps - 1][0]
        return reward + self.discount * future

    def _v(self, point: _Point, steps: int) -> Generator[tuple[_Point, int], None, None]:
        value, best = None, 0
        if self.heuristic is None:
            columns = zip(*map(self.bounds[steps].__getitem__, point.models), strict=True)
            bounds = [sum(map(mul, point.weights, column)) / point.total for column in columns]
            for action in sorted(self.actions, key=bounds.__getitem__, reverse=True):
                if value is not None and (bounds[action], -action) < (value, -best):
                    break
                q = bounds[action] if steps == 1 else (yield from self._q(point, action, steps))
                if value is None or (q, -action) > (value, -best):
                    value, best = q, action
        elif steps == 0:
            weights = {self.models[m]: w for m, w in zip(point.models, point.weights, strict=True)}
            value = exact(self.heuristic(self.holder.holding(weights)))
        else:
            for action in self.actions:
                q = yield from self._q(point, action, steps)
                if value is None or q > value:
                    value, best = q, action
        point.best[steps] = value, best
        self._spend(_OVERHEAD + _size(value))

    def _run(self, first: Generator[tuple[_Point, int], None, mpq]) -> mpq:
        stack = [first]
        while True:
            try:
                stack.append(self._v(*next(stack[-1])))
            except StopIteration as done:
                stack.pop()
                if not stack:
                    return done.value

    def _bound(self, models: tuple[int, ...]) -> None:
        """Hauskrecht's fast informed bound: Q values for an agent who is told the model one step late.

        She does at least as well as ours, so an action whose bound is beaten need not be searched.
        """
        layers = []
        reached = set(models)
        for steps in range(self.horizon - 1, 0, -1):
            rows = (row for m in reached for move in self._moves(m) for row in move.arrivals.values())
            reached = {after for row in rows for after, _ in row} - self.bounds.setdefault(steps, {}).keys()
            self._spend(len(reached) * (_OVERHEAD + len(self.actions)))
            layers.append((steps, reached))
        for steps, layer in reversed(layers):
            for model in layer:
                bounds = [self._informed(move, steps) for move in self._moves(model)]
                self.bounds[steps][model] = bounds
                self._spend(sum(map(_size, bounds)))

    def _informed(self, move: _Move, steps: int) -> mpq:
        if steps == 1:
            return move.reward
        later, future = self.bounds[steps - 1], 0
        for row in move.arrivals.values():
            weights = [weight for _, weight in row]
            columns = zip(*[later[after] for after, _ in row], strict=True)
            future += max([sum(map(mul, weights, column)) for column in columns])
        return move.reward + self.discount * future / move.scale

    # Bayes' rule, on numbered models and integer weights.

    def _root(self, belief: Belief) -> _Point:
        scale = lcm(*(int(p.denominator) for p in belief.weights.values()))
        weights: dict[int, int] = {}
        for model, p in belief.weights.items():
            if self.holder.memory == 0:
                model = model._replace(seen=((),) * len(model.seen))
            number = self._number(model)
            weights[number] = weights.get(number, 0) + int(p * scale)
        root = self._point(weights)
        if self.heuristic is None:
            self._bound(root.models)
        return root

    def _number(self, model: Model) -> int:
        number = self.numbers.setdefault(model, len(self.models))
        if number == len(self.models):
            self.models.append(model)
            check_size(number)
        return number

    def _moves(self, model: int) -> list[_Move]:
        if model not in self.moves:
            self.moves[model] = [self._move(self.models[model], action) for action in self.holder.actions]
        return self.moves[model]

    def _move(self, model: Model, action: Any) -> _Move:
        reward = mpq()
        chances: dict[tuple[Any, int], mpq] = {}
        for observation, after, gain, p in self.holder.successors(model, action):
            reward += p * gain
            key = observation, self._number(after)
            chances[key] = chances.get(key, 0) + p
        scale = lcm(*(int(p.denominator) for p in chances.values()))
        arrivals: dict[Any, list[tuple[int, int]]] = {}
        for (observation, number), p in chances.items():
            arrivals.setdefault(observation, []).append((number, int(p * scale)))
        self._spend(_OVERHEAD + 2 * len(chances))
        return _Move(reward, scale, arrivals)

    def _reward(self, point: _Point, action: int) -> mpq:
        rewards = [self._moves(model)[action].reward for model in point.models]
        return sum(map(mul, point.weights, rewards)) / point.total

    def _branch(self, point: _Point, action: int) -> tuple[mpq, list[tuple[Any, mpq, _Point]]]:
        moves = [self._moves(model)[action] for model in point.models]
        scale = lcm(*[move.scale for move in moves])
        beliefs: dict[Any, dict[int, int]] = {}
        for weight, move in zip(point.weights, moves, strict=True):
            weight *= scale // move.scale
            for observation, row in move.arrivals.items():
                belief = beliefs.setdefault(observation, {})
                for after, chance in row:
                    belief[after] = belief.get(after, 0) + weight * chance
        whole = point.total * scale
        branches = [(seen, mpq(sum(b.values()), whole), self._point(b)) for seen, b in beliefs.items()]
        self._spend(_OVERHEAD * len(branches))
        point.branches[action] = self._reward(point, action), branches
        return point.branches[action]

    def _point(self, weights: dict[int, int]) -> _Point:
        models, common = tuple(sorted(weights)), gcd(*weights.values())
        key = models, tuple([weights[model] // common for model in models])
        point = self.points.get(key)
        if point is None:
            point = self.points[key] = _Point(*key)
            self._spend(_OVERHEAD + len(models) * (1 + point.total.bit_length() // 256))
        return point

    def _spend(self, numbers: int) -> None:
        self.spent += numbers
        if self.spent > limits.lookahead:
            what = f"looking {self.horizon:,} steps ahead takes too many numbers"
            raise limits.exceeded("lookahead", what, "choose a shorter horizon")

    def _machine(self, root: _Point) -> Machine:
        """The best actions as a machine, in which beliefs with the same future share a node."""

        def branches(point: _Point, steps: int) -> list[tuple[Any, mpq, _Point]]:
            return point.branches[point.best[steps][1]][1] if steps > 1 else []

        layers = {self.horizon: {root: 0}}
        for steps in range(self.horizon, 1, -1):
            layers[steps - 1] = {after: 0 for point in layers[steps] for *_, after in branches(point, steps)}
        futures: dict[tuple[int, frozenset[tuple[Any, int]]], int] = {}
        rows: dict[int, tuple[Any, dict[Any, int]]] = {}
        for steps, layer in reversed(layers.items()):
            for point in layer:
                action = point.best[steps][1]
                edges = {seen: layers[steps - 1][after] for seen, _, after in branches(point, steps)}
                layer[point] = futures.setdefault((action, frozenset(edges.items())), len(futures))
                rows.setdefault(layer[point], (self.holder.actions[action], edges))
        order = dict.fromkeys(future for layer in layers.values() for future in layer.values())
        node = {future: number for number, future in enumerate(order)}
        return Machine({node[f]: (rows[f][0], {o: node[t] for o, t in rows[f][1].items()}) for f in order})


def _size(number: mpq) -> int:
    """How many small numbers would fill as much memory."""
    return int(number.denominator.bit_length()) // 128
