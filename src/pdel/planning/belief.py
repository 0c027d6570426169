"""One agent's exact belief about the world, its dynamics and her teammates."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import product
from math import prod
from typing import Any, NamedTuple

from gmpy2 import mpq

from pdel.planning.machines import Machine, Strategy
from pdel.planning.problem import Problem, fraction, proportions, unknown
from pdel.values.distribution import Distribution
from pdel.values.errors import PdelError
from pdel.values.limits import limits

Hypotheses = Strategy | Iterable[Strategy] | Mapping[Any, Any]


class Model(NamedTuple):
    """One way that everything unknown might be. The last three have an entry for each teammate."""

    state: Any
    dynamics: Problem
    strategies: tuple[Strategy, ...]
    nodes: tuple[Any, ...]
    seen: tuple[tuple[Any, ...], ...]


class ImpossibleObservation(PdelError):
    """An observation that no model allows."""


class Belief:
    """A distribution over models, which never changes: `update` returns a new one.

    `dynamics` is a problem, and `teammates` has a strategy for each other agent in turn. Where either is
    unknown, give a list of equally likely hypotheses, or a mapping from hypotheses to weights.
    `memory` is how many of each teammate's latest observations to track, with None for all.
    """

    def __init__(
        self,
        dynamics: Problem | Iterable[Problem] | Mapping[Problem, Any],
        teammates: Sequence[Hypotheses] = (),
        *,
        agent: int | str = 0,
        memory: int | None = 1,
    ) -> None:
        problems = _prior(dynamics, Problem, "the dynamics")
        self.problem: Problem = next(iter(problems))
        problem = self.problem
        if any((p.actions, p.discount) != (problem.actions, problem.discount) for p in problems):
            hint = "they may differ only in their start and their step"
            raise PdelError("the candidate dynamics differ in their actions or their discount", hint)
        self.agent = problem.index(agent)
        self.actions = problem.actions[self.agent]
        self.memory = memory
        self.others = [j for j in range(len(problem.agents)) if j != self.agent]
        if not isinstance(teammates, Sequence) or len(teammates) != len(self.others):
            cause = f"agent {problem.agents[self.agent]} has {len(self.others)} teammate(s)"
            raise PdelError(cause, "give a list with a machine, or a list of candidate machines, for each")
        # Testing for a protocol is slow, and there may be very many machines.
        priors = [_prior(hypotheses, (Machine, Strategy), "a teammate") for hypotheses in teammates]
        check_size(sum(len(p.start) for p in problems) * prod(map(len, priors)))
        for j, prior in zip(self.others, priors, strict=True):
            actions = dict.fromkeys(problem.actions[j])
            observations = dict.fromkeys(problem.observations[j]) if problem.observations else None
            for strategy in prior:
                if isinstance(strategy, Machine):
                    strategy.check(problem.agents[j], actions, observations)
        self.weights: dict[Model, mpq] = {
            Model(state, candidate, team, tuple(s.start for s in team), ((),) * len(team)): chance * p * q
            for team, chance in _independent(priors)
            for candidate, p in problems.items()
            for state, q in candidate.start.items()
        }

    def holding(self, weights: Mapping[Model, Any]) -> Belief:
        """The same agent's belief with other weights, which are scaled to sum to 1."""
        other, total = copy(self), mpq(sum(weights.values()))
        other.weights = {model: weight / total for model, weight in weights.items()}
        return other

    def __repr__(self) -> str:
        return f"<Belief of agent {self.problem.agents[self.agent]} over {len(self.weights):,} models>"

    @property
    def models(self) -> Distribution[Model]:
        return _distribution(self.weights.items())

    @property
    def state(self) -> Distribution[Any]:
        return _distribution((model.state, p) for model, p in self.weights.items())

    @property
    def dynamics(self) -> Distribution[Problem]:
        return _distribution((model.dynamics, p) for model, p in self.weights.items())

    def strategy(self, teammate: int | str) -> Distribution[Strategy]:
        slot = self._slot(teammate)
        return _distribution((model.strategies[slot], p) for model, p in self.weights.items())

    def seen(self, teammate: int | str) -> Distribution[tuple[Any, ...]]:
        """The teammate's latest observations, the oldest first."""
        slot = self._slot(teammate)
        return _distribution((model.seen[slot], p) for model, p in self.weights.items())

    def next_action(self, teammate: int | str) -> Distribution[Any]:
        slot = self._slot(teammate)
        return _distribution(
            (action, p * q)
            for model, p in self.weights.items()
            for action, q in _choice(model.strategies[slot], model.nodes[slot]).items()
        )

    def predict(self, action: Any) -> Distribution[Any]:
        """What the agent will observe if she takes this action."""
        return _distribution((observation, p) for observation, _, p in self._futures(action, {}))

    def update(self, action: Any, observation: Any, did: Mapping[int | str, Any] | None = None) -> Belief:
        """Bayes' rule. `did` holds the actions of any teammates who were seen acting."""
        witnessed = {self._slot(teammate): taken for teammate, taken in (did or {}).items()}
        weights: dict[Model, mpq] = {}
        possible = {}
        for seen, model, p in self._futures(action, witnessed):
            possible[seen] = True
            if seen == observation:
                weights[model] = weights.get(model, 0) + p
                check_size(len(weights))
        if not weights:
            cause = f"no model allows the observation {observation!r} after the action {action!r}"
            listed = ", ".join(map(repr, list(possible)[:8])) + ", …" * (len(possible) > 8)
            note = f"possible observations: {listed}" if possible else f"no strategy would have done {did}"
            hint = "the belief is unchanged; check the observation, or start from more hypotheses"
            raise ImpossibleObservation(cause, hint, notes=[note])
        return self.holding(weights)

    def successors(
        self, model: Model, action: Any, witnessed: Mapping[int, Any] | None = None
    ) -> Iterator[tuple[Any, Model, mpq, mpq]]:
        """One step from one model, as (own observation, next model, reward, probability)."""
        state, dynamics, strategies, nodes, seen = model
        me, memory = self.agent, self.memory
        choices = [_choice(strategy, node) for strategy, node in zip(strategies, nodes, strict=True)]
        for theirs, p in _independent(choices):
            if witnessed and any(theirs[slot] != taken for slot, taken in witnessed.items()):
                continue
            for after, views, reward, q in dynamics.outcomes(state, (*theirs[:me], action, *theirs[me:])):
                rest = views[:me] + views[me + 1 :]
                moved = tuple([s.advance(n, v) for s, n, v in zip(strategies, nodes, rest, strict=True)])
                if memory == 0:
                    kept = seen
                else:
                    kept = tuple([(*old, v)[-(memory or 0) :] for old, v in zip(seen, rest, strict=True)])
                yield views[me], Model(after, dynamics, strategies, moved, kept), reward, p * q

    def _futures(self, action: Any, witnessed: Mapping[int, Any]) -> Iterator[tuple[Any, Model, mpq]]:
        if action not in self.actions:
            raise unknown(action, f"an action of agent {self.problem.agents[self.agent]}", self.actions)
        for model, p in self.weights.items():
            for observation, after, _, q in self.successors(model, action, witnessed):
                yield observation, after, p * q

    def _slot(self, teammate: int | str) -> int:
        j = self.problem.index(teammate)
        if j == self.agent:
            raise PdelError(f"agent {teammate} holds this belief", "name one of her teammates")
        return self.others.index(j)


def check_size(models: int) -> None:
    if models > limits.models:
        raise limits.exceeded("models", "the belief ranges over too many models", "use fewer hypotheses")


def _prior(hypotheses: Any, kind: type | tuple[type, ...], what: str) -> dict[Any, mpq]:
    if not isinstance(hypotheses, Mapping):
        listed = hypotheses if isinstance(hypotheses, Iterable) else [hypotheses]
        hypotheses = Distribution((hypothesis, 1) for hypothesis in listed)
    for hypothesis in hypotheses:
        if not isinstance(hypothesis, kind):
            hint = "use `Machine` for a strategy, and `Problem` or `load` for the dynamics"
            raise PdelError(f"{hypothesis!r} is no hypothesis about {what}", hint)
    return proportions(hypotheses, f"the prior over {what}")


def _choice(strategy: Strategy, node: Any) -> Mapping[Any, Any]:
    chances = strategy.act(node)
    if len(chances) == 1:
        return dict.fromkeys(chances, 1)
    return proportions(chances, "a teammate's action", rounded=True)


def _independent(factors: Sequence[Mapping[Any, mpq]]) -> Iterator[tuple[tuple[Any, ...], mpq]]:
    for values in product(*factors):
        yield (
            values,
            prod((factor[value] for factor, value in zip(factors, values, strict=True)), start=mpq(1)),
        )


def _distribution(pairs: Iterable[tuple[Any, mpq]]) -> Distribution[Any]:
    return Distribution({value: fraction(p) for value, p in Distribution(pairs).items()})
