"""An ambulance agent's belief, factored so that its size grows with the cells and not with the states.

It keeps a distribution over the rate, one over each cell's depth given the rate, and one over each
teammate's habit. For a lone agent that is exact. With teammates, it drops after each step what ties a
teammate's habit to the cells that she has passed through.
"""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from pdel.planning.belief import ImpossibleObservation
from pdel.planning.problem import unknown
from pdel.planning.rescue.habits import HABITS, SLIP, Habit, Node, Planning
from pdel.planning.rescue.lookahead import Array, Lookahead, Outlook, first_best, visits
from pdel.planning.rescue.world import ACTIONS, DEPTH, DIG, START, View, arrival_rate, fates, grid_of
from pdel.values.distribution import Distribution

RATES = tuple(Fraction(1, n) for n in (100, 50, 20, 10, 5))

_DEPTHS = range(DEPTH + 1)
_NEGLIGIBLE = 0.01  # a habit less likely than this is left out of a forecast
_RELIABLE = 6.0  # the worth of doing as expected, in steps
_DUG = np.eye(DEPTH + 1)[[max(0, depth - 1) for depth in _DEPTHS]]


class Decision(NamedTuple):
    """Q values are in victims that the team gains by this agent."""

    action: str
    q: dict[str, float]


class FactoredBelief:
    """What an agent believes after her first look. Each of the rates and habits is equally likely."""

    def __init__(
        self,
        side: int,
        agent: int,
        view: View,
        rates: Iterable[Any] = RATES,
        habits: Iterable[type[Habit]] = HABITS,
    ) -> None:
        self.grid = grid_of(side)
        self.agent = agent
        self.view = view
        self.rates = tuple(map(arrival_rate, rates))
        # What a teammate has learned of the rate is not modelled: she is taken to go by the prior's mean.
        self.habits = tuple(kind(self.grid, float(sum(self.rates) / len(self.rates))) for kind in habits)
        self._nodes = [habit.advance(None, view) for habit in self.habits]
        self._fates = np.array([[_row(fates(depth, rate)) for depth in _DEPTHS] for rate in self.rates])
        self._rate = np.full(len(self.rates), 1 / len(self.rates))
        self._cells = np.tile(_row(START), (len(self.rates), len(self.grid.cells), 1))
        self._habits = np.full((len(view.positions), len(self.habits)), 1 / len(self.habits))
        self._look(view)

    @property
    def rate(self) -> Distribution[Fraction]:
        return Distribution(zip(self.rates, self._rate.tolist(), strict=True))

    def depth(self, cell: int) -> Distribution[int]:
        return Distribution(enumerate((self._rate @ self._cells[:, cell]).tolist()))

    def strategy(self, teammate: int) -> Distribution[str]:
        names = [habit.name for habit in self.habits]
        return Distribution(zip(names, self._habits[teammate].tolist(), strict=True))

    def update(self, action: str, view: View) -> FactoredBelief:
        """Bayes' rule. A teammate who has not moved is taken to have dug."""
        self._check(action, view)
        new = copy(self)
        new._rate, new._cells, new._habits = self._rate.copy(), self._cells.copy(), self._habits.copy()
        cells = self.view.positions
        actions = list(map(self.grid.action, cells, view.positions))
        actions[self.agent] = action
        cases = [[Node(depth, node.trail, node.routes) for depth in _DEPTHS] for node in self._nodes]
        for teammate, taken in enumerate(actions):
            if teammate != self.agent:
                new._witness(teammate, taken, cases)
        for cell, taken in zip(cells, actions, strict=True):
            if taken == DIG:
                new._cells[:, cell] = new._cells[:, cell] @ _DUG
        new._cells = new._cells @ self._fates
        new._look(view)
        new._nodes = [habit.advance(node, view) for habit, node in zip(self.habits, self._nodes, strict=True)]
        return new

    def best_response(self) -> Decision:
        outlook = self._outlook()
        here, depth = outlook.positions[self.agent], self.view.depth
        alone = np.ones_like(visits(self.grid, outlook, self.agent, ()))
        helped = 0.0  # the chance that a teammate here frees this victim without her
        for teammate, chances in enumerate(self._habits.tolist()):
            if teammate == self.agent:
                continue
            forecasts = [
                (p, node.routes[teammate])
                for p, habit, node in zip(chances, self.habits, self._nodes, strict=True)
                if habit.digs and p > _NEGLIGIBLE
            ]
            alone *= 1 - sum(p * visits(self.grid, outlook, teammate, route) for p, route in forecasts)
            # She counts only on those before her, or two agents could each leave a victim to the other.
            if teammate < self.agent and outlook.positions[teammate] == here:
                helped += (1 - helped) * sum(p for p, _ in forecasts)
        search = Lookahead(self.grid, outlook, self.agent, alone)
        options = search.options()
        q = {move: options[self.grid.destination(here, move)][0] for move in ACTIONS}
        if depth:
            q[DIG] = search.dig(depth, helped)
        # Teammates who plan have planned around her route, so there is some worth in keeping to it.
        for habit, node, chances in zip(self.habits, self._nodes, self._habits.T, strict=True):
            if isinstance(habit, Planning) and len(chances) > 1:
                planners = (chances.sum() - chances[self.agent]) / (len(chances) - 1)
                q[habit.intends(node, self.agent)[0]] += float(_RELIABLE * planners * search.step)
        # A wall is never better than digging, which teammates would take it for.
        choices = [*self.grid.exits[here].values(), DIG]
        return Decision(choices[first_best([q[action] for action in choices])], q)

    def _outlook(self) -> Outlook:
        depths = np.tensordot(self._rate, self._cells, 1)
        positions = self.view.positions
        waits = depths[list(positions)].tolist()
        chances = 1 - depths[:, 0]
        chances[list(positions)] = 0
        return Outlook(positions, chances.tolist(), waits, float(self._rate @ self._fates[:, 0, DEPTH]))

    def _witness(self, teammate: int, action: str, cases: list[list[Node]]) -> None:
        """Her action is evidence of her habit, and of the depth that she saw."""
        cell, slip = self.view.positions[teammate], float(SLIP)
        pairs = zip(self.habits, cases, strict=True)
        likelihood = np.array(
            [[h.chance(node, teammate, action, slip) for node in nodes] for h, nodes in pairs]
        )
        prior = self._habits[teammate]
        posterior = prior * (likelihood @ (self._rate @ self._cells[:, cell]))
        self._weigh(cell, prior @ likelihood)
        self._habits[teammate] = posterior / posterior.sum()

    def _look(self, view: View) -> None:
        self.view = view
        cell = view.positions[self.agent]
        if view.depth not in _DEPTHS or not self._cells[:, cell, view.depth].any():
            raise _impossible(f"cell {cell} cannot have the depth {view.depth} now")
        self._weigh(cell, np.array(_row({view.depth: 1})))

    def _weigh(self, cell: int, likelihood: Array) -> None:
        joint = self._cells[:, cell] * likelihood
        evidence = joint.sum(axis=1)
        self._cells[:, cell] = joint / evidence[:, None]
        self._rate *= evidence
        self._rate /= self._rate.sum()

    def _check(self, action: str, view: View) -> None:
        if action not in ACTIONS:
            raise unknown(action, "an action", ACTIONS)
        before, after = self.view.positions, view.positions
        near = (new == old or new in self.grid.exits[old] for old, new in zip(before, after, strict=True))
        same = len(before) == len(after)
        if not (
            same and all(near) and after[self.agent] == self.grid.destination(before[self.agent], action)
        ):
            raise _impossible(f"the positions {after} cannot follow {before} and the action `{action}`")


def _row(chances: dict[int, Any]) -> list[float]:
    return [float(chances.get(depth, 0)) for depth in _DEPTHS]


def _impossible(cause: str) -> ImpossibleObservation:
    return ImpossibleObservation(cause, "the belief is unchanged; check the observation")
