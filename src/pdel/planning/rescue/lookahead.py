"""Finite-horizon best response on a belief that is factored by cell.

The teammates enter through where they are expected to be at each step. A victim is worth what the team
would lose without this agent: the chance that no teammate would have come in time. That differs from
the team's reward by an amount that her actions do not change, and it also counts what lies past the horizon.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdel.planning.rescue.world import DEATH, DEPTH, Grid

Array = NDArray[np.float64]
Route = tuple[int, ...]  # the cells that an agent means to look in, in turn

HORIZON = 3
TIE = 1e-9  # values closer than this are equal, so that a processor's rounding decides nothing

_LIVES = 1 - float(DEATH)
_FORESIGHT = 0.95  # of an agent with the grid to herself
_CROWDED = 0.45  # agents a cell, at which her foresight is halved
_WAIT = 0.5  # the cost of waiting, which teammates take for a find, in steps
# The heuristic at the horizon:
_ROUND = 2.0  # steps until the team next looks in a cell, for each cell an agent
_STEP = 0.45  # the worth of a step, in average cells
_NEARBY = 1.8  # the worth of her position, in average cells near it


class Outlook(NamedTuple):
    """A belief, as far as planning needs it."""

    positions: tuple[int, ...]
    chances: Sequence[float]  # of a victim in each cell that no agent stands in
    waits: Sequence[Sequence[float]]  # for each agent, the chance that she must dig for 0, 1 and 2 steps
    rate: float

    @property
    def foresight(self) -> float:
        """The chance that a plan, hers or a teammate's, holds for a further step. Crowds upset plans."""
        return _FORESIGHT / (1 + (len(self.positions) / len(self.chances) / _CROWDED) ** 2)


def visits(grid: Grid, outlook: Outlook, agent: int, route: Route | None) -> Array:
    """The chance that the agent is in each cell at each step. With no route, she moves at random."""
    steps = HORIZON + DEPTH + 1
    here = outlook.positions[agent]
    table = np.zeros((steps + 1, len(grid.cells)))
    free = [*outlook.waits[agent], *[0.0] * (steps + 1)]  # when she is next free to move
    table[: DEPTH + 1, here] = [sum(free[step : DEPTH + 1]) for step in range(DEPTH + 1)]
    trust = 1.0
    for cells in [list(grid.exits[here])] if route is None else [[cell] for cell in route]:
        later = [0.0] * len(free)
        for step, p in enumerate(free[:steps]):
            if p:
                for cell in cells:
                    share, found = p / len(cells), outlook.chances[cell]
                    table[step + 1, cell] += share * trust
                    later[step + 1] += share * (1 - found)
                    later[step + 1 + DEPTH] += share * found
        free, trust = later, trust * outlook.foresight
    return np.minimum(table, 1)


class Lookahead:
    """One agent's Bellman equations, given the chance that no teammate is in each cell at each step.

    At each step she moves, then sees a victim or none, and digs out any that she sees.
    """

    def __init__(self, grid: Grid, outlook: Outlook, agent: int, alone: Array) -> None:
        self.exits = grid.exits
        self.here = outlook.positions[agent]
        self.discount = outlook.foresight
        rate, memory = outlook.rate, _LIVES - outlook.rate  # a cell's chance moves as p → rate + memory·p
        chances = np.empty_like(alone)
        chances[0] = outlook.chances
        for step in range(1, len(alone)):
            chances[step] = rate + memory * chances[step - 1] * alone[step - 1]
        # Clearing a cell lowers its chance from then on, and what is left of that is a later visitor's loss.
        beyond = 1 - 1 / (1 + (1 - memory) * _ROUND * len(grid.cells) / len(outlook.positions))
        worth, net = np.empty_like(alone), np.full(len(grid.cells), beyond)
        for step in reversed(range(len(alone))):
            # With two diggers, the victim has no time to die.
            worth[step] = net * alone[step] + (1 - alone[step]) * (1 - _LIVES) * beyond
            net = 1 - memory + memory * net * alone[step]
            if step == 1:
                self.own_worth = float(net[self.here])
        self.chances: list[list[float]] = chances.tolist()
        self.worth: list[list[float]] = worth.tolist()
        self.step = _STEP * beyond * sum(outlook.chances) / len(grid.cells)
        self.nearby: list[float] = (_NEARBY * _closeness(grid) @ (chances * worth)[HORIZON]).tolist()
        self.refilled = [rate * (1 - memory**age) / (1 - memory) for age in range(len(alone) + 1)]
        self.cleared: list[int | None] = [None] * len(grid.cells)  # when she last left each cell empty

    def options(self, step: int = 0) -> dict[int, tuple[float, Route]]:
        """For each cell that she can look in next, its Q value and her route if she finds nothing."""
        self.cleared[self.here] = step
        options = {cell: self._q(cell, step + 1) for cell in self.exits[self.here]}
        q, route = self._q(self.here, step + 1)
        return options | {self.here: (q - _WAIT * self.step, route)}

    def dig(self, depth: int, helped: float) -> float:
        """The Q value of digging out the victim in her cell, whom a teammate frees anyway if `helped`."""
        sooner = (1 - _LIVES) * (depth > 1)
        by_herself = self.own_worth + self.value(self.here, depth)[0]
        together = self.own_worth * sooner + self.value(self.here, 1)[0]
        return by_herself + helped * (together - by_herself)

    def value(self, cell: int, step: int) -> tuple[float, Route]:
        """V, when she stands in a cell that is now empty."""
        if step >= HORIZON:
            return self.nearby[cell] - self.step * (step - HORIZON), ()
        before, self.cleared[cell] = self.cleared[cell], step
        best: tuple[float, Route] = -np.inf, ()
        for there in self.exits[cell]:
            option = self._q(there, step + 1)
            if option[0] > best[0] + TIE:
                best = option
        self.cleared[cell] = before
        return best

    def _q(self, cell: int, step: int) -> tuple[float, Route]:
        chance, cleared = self.chances[step][cell], self.cleared[cell]
        if cleared is not None:
            chance = min(chance, self.refilled[step - cleared])
        empty, route = self.value(cell, step)
        found = self.worth[step][cell] + self.value(cell, step + DEPTH)[0]
        return self.discount * (empty + chance * (found - empty)), (cell, *route)


def first_best(values: Sequence[float]) -> int:
    top = max(values)
    return next(i for i, value in enumerate(values) if value >= top - TIE)


@cache
def _closeness(grid: Grid) -> Array:
    """Weights for an average over the other cells, which halve with each step away."""
    weights = 0.5 ** np.array(grid.distance, dtype=np.float64)
    np.fill_diagonal(weights, 0)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
