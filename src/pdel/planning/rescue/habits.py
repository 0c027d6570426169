"""Ways to search the grid, as finite state machines: the hypotheses about a teammate, and the baseline.

A node holds what the agent has seen: the depth in her cell, the team's trail, and the routes that her
habit drew from it. Everyone sees the trail, so only the depth is private, and the belief factors by cell.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from pdel.planning.rescue.lookahead import Lookahead, Outlook, Route, first_best, visits
from pdel.planning.rescue.world import BURIED, DEATH, DIG, Grid, View

Routes = tuple[Route | None, ...]  # one for each agent; None is a move at random

SLIP = Fraction(1, 20)  # a teammate is allowed to stray, or one odd move would refute every hypothesis

_MEMORY = 60  # steps; by then a cell's chance has settled
_CROWDING = 0.7  # the baseline's factor on a cell for each teammate who is as near to it


class Trail(NamedTuple):
    """What the positions so far tell everyone."""

    positions: tuple[int, ...]
    digging: tuple[bool, ...]  # whether each agent has stayed for an odd number of steps
    ages: tuple[int, ...]  # steps since anyone acted in each cell, or 0 if nobody has
    clock: int

    @classmethod
    def begin(cls, grid: Grid, positions: tuple[int, ...]) -> Trail:
        return cls(positions, (False,) * len(positions), (0,) * len(grid.cells), 0)

    def extend(self, positions: tuple[int, ...]) -> Trail:
        ages = [age + (0 < age < _MEMORY) for age in self.ages]
        for cell in self.positions:
            ages[cell] = 1
        steps = zip(self.positions, positions, self.digging, strict=True)
        digging = tuple([old == new and not dug for old, new, dug in steps])
        return Trail(positions, digging, tuple(ages), min(self.clock + 1, _MEMORY))

    def outlook(self, rate: float) -> Outlook:
        """The chances, if agents dig where there is a victim and leave where there is none."""
        memory = 1 - float(DEATH) - rate
        settled = rate / (1 - memory)
        untouched = settled + (float(BURIED) - settled) * memory**self.clock
        chances = [settled * (1 - memory**age) if age else untouched for age in self.ages]
        waits = []
        for cell, digging in zip(self.positions, self.digging, strict=True):
            alone = self.positions.count(cell) == 1
            p = 1 - float(DEATH) if digging and alone else chances[cell]
            waits.append((1 - p, 0, p) if alone and not digging else (1 - p, p, 0))
        for cell in self.positions:
            chances[cell] = 0
        return Outlook(self.positions, chances, waits, rate)


@dataclass(frozen=True)
class Habit(ABC):
    """A way to search that any agent might have. `rate` is what she takes the rate of new victims to be."""

    grid: Grid
    rate: float

    name = ""
    digs = True

    def __repr__(self) -> str:
        return f"<{self.name}>"

    @abstractmethod
    def plot(self, outlook: Outlook, before: Routes) -> Routes:
        """Everyone's route, if all had this habit. `before` is what is left of their last ones."""

    def intends(self, node: Node, agent: int) -> Sequence[str]:
        """The actions among which the agent picks at random. Diggers that are not needed move on."""
        positions, route = node.trail.positions, node.routes[agent]
        here = positions[agent]
        if self.digs and positions[:agent].count(here) < node.depth:
            return [DIG]
        return list(self.grid.exits[here].values()) if route is None else [self.grid.action(here, route[0])]

    def chance(self, node: Node, agent: int, action: str, slip: Any) -> Any:
        """The chance of an action that does not run into a wall, in the number type of `slip`."""
        intended, choices = self.intends(node, agent), len(self.grid.exits[node.trail.positions[agent]]) + 1
        return (1 - slip) * (action in intended) / len(intended) + slip / choices

    def advance(self, node: Node | None, view: View) -> Node:
        before = None if node is None else (node.trail, node.routes)
        return Node(view.depth, *_advance(self, before, view.positions))


class Node(NamedTuple):
    depth: int
    trail: Trail
    routes: Routes


@lru_cache(maxsize=256)  # agents who see the same positions would all work this out alike
def _advance(
    habit: Habit, before: tuple[Trail, Routes] | None, cells: tuple[int, ...]
) -> tuple[Trail, Routes]:
    trail = Trail.begin(habit.grid, cells) if before is None else before[0].extend(cells)
    routes = ((),) * len(cells) if before is None else before[1]
    left = tuple(r[1:] if r and r[0] == cell else r for r, cell in zip(routes, cells, strict=True))
    return trail, habit.plot(trail.outlook(habit.rate), left)


class HandDesigned(Habit):
    """Dig if there is a victim. Otherwise head for the best chance per distance, out of teammates' way.

    Agents choose in order. She avoids a cell that a teammate stands in or is about to enter, and thinks
    less of one that teammates are as near to.
    """

    name = "hand-designed"

    def plot(self, outlook: Outlook, before: Routes) -> Routes:
        distance = self.grid.distance
        chances = list(outlook.chances)
        reach = np.array([distance[cell] for cell in outlook.positions])
        routes = []
        for agent, here in enumerate(outlook.positions):
            rivals = (reach <= reach[agent]).sum(axis=0) - 1
            scores = (np.array(chances) * _CROWDING**rivals / np.maximum(reach[agent], 1)).tolist()
            target = first_best(scores) if any(scores) else here
            route = [here]
            while route[-1] != target:
                away = distance[target]
                nearer = [cell for cell in self.grid.exits[route[-1]] if away[cell] < away[route[-1]]]
                route.append(nearer[first_best([chances[cell] for cell in nearer])])
            routes.append(tuple(route[1:] or route))
            if outlook.waits[agent][0] > 1 / 2:
                chances[routes[-1][0]] = 0
        return tuple(routes)


class Planning(Habit):
    """Look ahead on what everyone knows. Agents choose in order, each answering the others' latest routes."""

    name = "planning"

    def plot(self, outlook: Outlook, before: Routes) -> Routes:
        absent = np.array([1 - visits(self.grid, outlook, j, route) for j, route in enumerate(before)])
        routes = []
        for agent, waits in enumerate(outlook.waits):
            absent[agent] = 1
            search = Lookahead(self.grid, outlook, agent, absent.prod(axis=0))
            options = list(search.options(step=first_best(waits)).values())
            routes.append(options[first_best([q for q, _ in options])][1])
            absent[agent] -= visits(self.grid, outlook, agent, routes[-1])
        return tuple(routes)


class Wandering(Habit):
    """Dig if there is a victim, and otherwise move at random."""

    name = "wandering"

    def plot(self, outlook: Outlook, before: Routes) -> Routes:
        return (None,) * len(before)


class Heedless(Wandering):
    """Move at random, and never dig."""

    name = "heedless"
    digs = False


class Stationary(Habit):
    """Stay put and dig."""

    name = "stationary"

    def plot(self, outlook: Outlook, before: Routes) -> Routes:
        return tuple((cell,) for cell in outlook.positions)


HABITS = (Planning, HandDesigned, Wandering, Heedless, Stationary)


@dataclass(frozen=True)
class Rescuer:
    """One agent's habit as a `Strategy`, for the exact belief on `ambulance_problem`."""

    habit: Habit
    agent: int
    start = None

    def act(self, node: Node | None) -> dict[str, Fraction]:
        if node is None:
            return {DIG: Fraction(1)}
        actions = [*self.habit.grid.exits[node.trail.positions[self.agent]].values(), DIG]
        return {action: self.habit.chance(node, self.agent, action, SLIP) for action in actions}

    def advance(self, node: Node | None, observation: View) -> Node:
        return self.habit.advance(node, observation)
