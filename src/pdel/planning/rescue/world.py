"""The ambulance world. The poster gives no figures for it, so these are pdel's own."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from random import Random
from typing import Any, NamedTuple

from pdel.planning.belief import check_size
from pdel.planning.problem import Problem, exact, fraction
from pdel.values.errors import PdelError
from pdel.values.limits import limits

DEPTH = 2  # of a new victim; depth 0 is an empty cell
BURIED = Fraction(1, 4)  # the chance that a cell starts with a victim
DEATH = Fraction(1, 10)  # the chance that a victim dies at each step
RATE = Fraction(1, 20)  # the true chance that an empty cell gains a victim at each step

DIG = "dig"
_MOVES = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
ACTIONS = (*_MOVES, DIG)


class View(NamedTuple):
    """What an agent sees: the depth in her own cell, and everyone's cell."""

    depth: int
    positions: tuple[int, ...]


class State(NamedTuple):
    depths: tuple[int, ...]
    positions: tuple[int, ...]

    def view(self, agent: int) -> View:
        return View(self.depths[self.positions[agent]], self.positions)


class Grid:
    """A square of cells, numbered row by row from the top left."""

    def __init__(self, side: int) -> None:
        check_world(side, 1)
        self.side = side
        self.cells = range(side * side)
        points = [(cell % side, cell // side) for cell in self.cells]
        self.distance = [[abs(x - u) + abs(y - v) for u, v in points] for x, y in points]
        # From each cell, the action that leads to each neighbour.
        self.exits = [
            {
                (y + down) * side + x + right: action
                for action, (right, down) in _MOVES.items()
                if 0 <= x + right < side and 0 <= y + down < side
            }
            for x, y in points
        ]

    def destination(self, cell: int, action: str) -> int:
        """Digging, or walking into a wall, leaves an agent where she is."""
        return next((there for there, move in self.exits[cell].items() if move == action), cell)

    def action(self, cell: int, destination: int) -> str:
        return self.exits[cell].get(destination, DIG)

    def act(self, state: State, actions: Sequence[str]) -> tuple[State, int]:
        """The state once the agents have acted, before chance does, and how many they freed."""
        depths, freed = list(state.depths), 0
        for cell, action in zip(state.positions, actions, strict=True):
            if action == DIG and depths[cell]:
                depths[cell] -= 1
                freed += not depths[cell]
        return State(tuple(depths), tuple(map(self.destination, state.positions, actions))), freed


@cache
def grid_of(side: int) -> Grid:
    return Grid(side)


def check_world(side: int, agents: int) -> None:
    if side < 2 or agents < 1:
        cause = f"there is no ambulance world of side {side} with {agents} agent(s)"
        raise PdelError(cause, "give a side of 2 or more, and at least one agent")
    if max(side * side, agents) > limits.grid:
        raise limits.exceeded("grid", "the ambulance world has too many cells or agents")


def arrival_rate(number: Any) -> Fraction:
    rate = exact(number)
    if not 0 < rate < 1:
        raise PdelError("the rate of new victims is not strictly between 0 and 1", "write it like 1/20")
    return fraction(rate)


def fates(depth: int, rate: Fraction) -> dict[int, Fraction]:
    """A cell's next depth, once the agents have acted."""
    return {depth: 1 - DEATH, 0: DEATH} if depth else {DEPTH: rate, 0: 1 - rate}


START = {DEPTH: BURIED, 0: 1 - BURIED}


class World:
    """A run of the world. Its random numbers depend on the seed and not on what the agents do."""

    def __init__(self, side: int, agents: int, seed: int | str = 0, rate: Any = RATE) -> None:
        check_world(side, agents)
        self.grid = grid_of(side)
        self.rescued = 0
        self._victims, crew = Random(f"victims {seed}"), Random(f"crew {seed}")
        self._fates = [self._odds(fates(depth, arrival_rate(rate))) for depth in range(DEPTH + 1)]
        depths = [self._draw(*self._odds(START)) for _ in self.grid.cells]
        self.state = State(tuple(depths), tuple(int(crew.random() * side * side) for _ in range(agents)))

    def step(self, actions: Sequence[str]) -> None:
        if len(actions) != len(self.state.positions) or not set(actions) <= set(ACTIONS):
            raise PdelError(f"{actions!r} is not an action for each agent", f"use {', '.join(ACTIONS)}")
        (depths, positions), freed = self.grid.act(self.state, actions)
        self.state = State(tuple([self._draw(*self._fates[depth]) for depth in depths]), positions)
        self.rescued += freed

    @staticmethod
    def _odds(chances: dict[int, Fraction]) -> tuple[int, float]:
        return max(chances), float(chances[max(chances)])

    def _draw(self, depth: int, chance: float) -> int:
        return depth if self._victims.random() < chance else 0


def ambulance_problem(side: int, positions: Sequence[int], rate: Any = RATE) -> Problem:
    """The world as an exact `Problem`, which is practical on 2×2.

    It starts a step early, in the state None. Whatever the agents do there, they arrive and take their
    first look.
    """
    grid, chance = grid_of(side), arrival_rate(rate)
    check_size(2 ** len(grid.cells))

    def step(state: State | None, actions: tuple[str, ...]) -> dict[tuple[State, tuple[View, ...], int], Any]:
        if state is None:
            cells, places, freed = [START] * len(grid.cells), tuple(positions), 0
        else:
            acted, freed = grid.act(state, actions)
            cells, places = [fates(depth, chance) for depth in acted.depths], acted.positions
        outcomes = {}
        chances = [{depth: exact(p) for depth, p in cell.items()} for cell in cells]
        for depths in product(*chances):
            after = State(depths, places)
            views = tuple(map(after.view, range(len(places))))
            outcomes[after, views, freed] = prod(map(dict.__getitem__, chances, depths))
        return outcomes

    return Problem([ACTIONS] * len(positions), {None: 1}, step, name=f"rate {chance}")
