"""The poster's experiment: best response against the hand-designed policy, on paired seeds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import cos, pi, sin, sqrt, tan
from statistics import fmean, stdev
from typing import Any, NamedTuple

from pdel.planning.rescue.factored import FactoredBelief
from pdel.planning.rescue.habits import HandDesigned
from pdel.planning.rescue.world import (
    BURIED,
    DEATH,
    DEPTH,
    RATE,
    View,
    World,
    arrival_rate,
    check_world,
    grid_of,
)
from pdel.values.errors import PdelError
from pdel.values.limits import limits

SIDES, AGENTS = range(3, 8), range(1, 8)  # the poster's

# About what a victim adds to the count: one who is still to be dug out also costs her finder two steps.
_FOUND, _HALF_DUG = 0.75, 1.0


class Episode(NamedTuple):
    """All that decides a run. The first `responders` agents best-respond, and the rest are hand-designed."""

    side: int
    agents: int
    responders: int
    steps: int = 100
    seed: int | str = 0
    rate: Fraction = RATE


class Responder:
    """An agent who learns the rate and her teammates' habits, and best-responds."""

    def __init__(self, side: int, agent: int, view: View) -> None:
        self.belief = FactoredBelief(side, agent, view)

    def act(self) -> str:
        return self.belief.best_response().action

    def observe(self, action: str, view: View) -> None:
        self.belief = self.belief.update(action, view)


class Baseline:
    """An agent who follows the hand-designed policy. She is told the true rate."""

    def __init__(self, side: int, agent: int, view: View, rate: Fraction) -> None:
        self.habit, self.agent = HandDesigned(grid_of(side), float(rate)), agent
        self.node = self.habit.advance(None, view)

    def act(self) -> str:
        return self.habit.intends(self.node, self.agent)[0]

    def observe(self, action: str, view: View) -> None:
        self.node = self.habit.advance(self.node, view)


def play(episode: Episode) -> Iterator[tuple[World, list[Responder | Baseline], list[str]]]:
    """Before each step, the world, the team and what it is about to do; at the end, no actions."""
    side, agents, responders, steps, seed, rate = episode
    world = World(side, agents, seed, rate)
    team = [
        Responder(side, i, view) if i < responders else Baseline(side, i, view, rate)
        for i, view in enumerate(map(world.state.view, range(agents)))
    ]
    for _ in range(steps):
        actions = [member.act() for member in team]
        yield world, team, actions
        world.step(actions)
        for i, member in enumerate(team):
            member.observe(actions[i], world.state.view(i))
    yield world, team, []


class Score(NamedTuple):
    """`luck` is the rescues owed to finding more victims than was likely. Its mean is 0 for any policy."""

    rescued: int
    luck: float


def score(episode: Episode) -> Score:
    rate = float(episode.rate)
    chances, half_dug, luck = [float(BURIED)] * episode.side**2, set[int](), 0.0
    for world, _, actions in play(episode):
        if actions:
            before, (after, _) = world.state, world.grid.act(world.state, actions)
            for cell in sorted(set(before.positions)):
                luck += (_HALF_DUG if cell in half_dug else _FOUND) * (
                    bool(before.depths[cell]) - chances[cell]
                )
                chances[cell] = bool(after.depths[cell])
            half_dug = {cell for cell in before.positions if 0 < after.depths[cell] < DEPTH}
            chances = [p * (1 - float(DEATH)) + (1 - p) * rate for p in chances]
    return Score(world.rescued, luck)


class Estimate(NamedTuple):
    """A mean, and the half-width of its 95% confidence interval."""

    mean: float
    margin: float

    @classmethod
    def of(cls, sample: Sequence[float]) -> Estimate:
        return cls(fmean(sample), student(len(sample) - 1) * stdev(sample) / sqrt(len(sample)))

    def __str__(self) -> str:
        return f"{self.mean:.2f} ± {self.margin:.2f}"


class Comparison(NamedTuple):
    """Victims rescued in an episode. The gain is the mean difference between runs on the same seed.

    `adjusted_gain` estimates the same number more closely, with each run's luck as a control variate.
    """

    side: int
    agents: int
    best_response: Estimate
    hand_designed: Estimate
    gain: Estimate
    adjusted_gain: Estimate


def compare(
    sizes: Iterable[tuple[int, int]] = tuple(product(SIDES, AGENTS)),
    *,
    episodes: int = 10,
    steps: int = 100,
    seed: int = 0,
    responders: int | None = None,
    rate: Any = RATE,
    map: Callable[[Callable[[Episode], Score], list[Episode]], Iterable[Score]] = map,
) -> list[Comparison]:
    """Compare the policies at each (side, agents). To run on an `Executor`, pass its `map`.

    Every agent best-responds, unless `responders` says how many do.
    """
    sizes, rate = list(sizes), arrival_rate(rate)
    if episodes < 2:
        raise PdelError("a confidence interval needs two episodes", "ask for 2 or more")
    for side, agents in sizes:
        check_world(side, agents)
    if len(sizes) * episodes > limits.points:
        raise limits.exceeded(
            "points", "the experiment has too many episodes", "ask for fewer, or fewer sizes"
        )
    runs = [
        Episode(side, agents, responding, steps, f"{seed}/{number}", rate)
        for side, agents in sizes
        for number in range(episodes)
        for responding in (agents if responders is None else responders, 0)
    ]
    scores = list(map(score, runs))
    results = []
    for i, (side, agents) in enumerate(sizes):
        pairs = scores[2 * episodes * i : 2 * episodes * (i + 1)]
        rows = [
            (ours, theirs, ours - theirs, (ours - our_luck) - (theirs - their_luck))
            for (ours, our_luck), (theirs, their_luck) in zip(pairs[::2], pairs[1::2], strict=True)
        ]
        results.append(Comparison(side, agents, *[Estimate.of(column) for column in zip(*rows, strict=True)]))
    return results


def student(freedom: int) -> float:
    """The t within which Student's distribution has 95% of its weight."""

    # In the angle atan(t / √freedom), the density is cos^(freedom - 1), which integrates by parts.
    def area(angle: float) -> float:
        total = sin(angle) if freedom % 2 == 0 else angle
        for power in range(3 - freedom % 2, freedom, 2):
            total = (cos(angle) ** (power - 1) * sin(angle) + (power - 1) * total) / power
        return total

    low, high, whole = 0.0, pi / 2, area(pi / 2)
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if area(middle) < 0.95 * whole else (low, middle)
    return sqrt(freedom) * tan(low)
