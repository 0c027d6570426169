"""The tables T, O and R of a problem file, kept as sparse as the file wrote them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import prod
from typing import Any

from gmpy2 import mpq

from pdel.planning.problem import unknown
from pdel.values.errors import PdelError, Place
from pdel.values.limits import limits

Selection = Sequence[int] | None  # None is `*`


class Budget:
    """Counts what a file sets, since one short line with `*` can ask for any amount."""

    def __init__(self, excess: str = "the problem's tables are too large") -> None:
        self.excess = excess
        self.spent = 0

    def spend(self, entries: int) -> None:
        self.spent += entries
        if self.spent > limits.entries:
            raise limits.exceeded("entries", self.excess)


class Axis:
    """States, joint actions or joint observations. Joint ones are numbered with the last agent fastest."""

    def __init__(self, noun: str, parts: Sequence[Sequence[str]], budget: Budget) -> None:
        self.noun = noun  # with its article
        self.parts = parts
        self.size = prod(map(len, parts))
        self.budget = budget
        self.positions = [{name: i for i, name in enumerate(part)} for part in parts]
        budget.spend(self.size)

    def names(self, number: int) -> tuple[str, ...]:
        names = []
        for part in reversed(self.parts):
            number, position = divmod(number, len(part))
            names.append(part[position])
        return tuple(reversed(names))

    def label(self, number: int) -> str:
        return " ".join(self.names(number))

    def number(self, names: Iterable[str]) -> int:
        number = 0
        for positions, name in zip(self.positions, names, strict=True):
            number = number * len(positions) + positions[name]
        return number

    def select(self, field: Sequence[Place]) -> Selection:
        first = field[0].text
        if len(field) == 1 and first == "*":
            return None
        if len(field) == 1 < len(self.parts) and first.isdecimal():
            return [_index(field[0], self.size, f"{self.noun} of the team")]
        if len(field) != len(self.parts):
            cause = f"{self.noun} takes {len(self.parts)} word(s) here, not {len(field)}"
            hint = "a joint action or observation has one for each agent, and a colon follows every field"
            raise PdelError(cause, hint, field[0]._replace(end=field[-1].end))
        numbers = [0]
        for agent, word in enumerate(field):
            positions = self.positions[agent]
            chosen = range(len(positions)) if word.text == "*" else [self._position(agent, word)]
            numbers = [number * len(positions) + position for number in numbers for position in chosen]
        self.budget.spend(len(numbers) - 1)
        return numbers

    def _position(self, agent: int, word: Place) -> int:
        text, positions = word.text, self.positions[agent]
        if text in positions:
            return positions[text]
        noun = self.noun + f" of agent {agent}" * (len(self.parts) > 1)
        if text.isdecimal():
            return _index(word, len(positions), noun)
        raise unknown(text, noun, positions).at(word)

    def every(self, selection: Selection) -> Sequence[int]:
        return range(self.size) if selection is None else selection


def _index(word: Place, size: int, noun: str) -> int:
    if len(word.text) > 20 or int(word.text) >= size:
        raise PdelError(f"{word.text[:20]} is not the index of {noun}", f"use 0 to {size - 1}", word)
    return int(word.text)


@dataclass(eq=False, slots=True)
class Row:
    """Probabilities: those in `cells`, and `rest` in each other column. `place` last wrote to it.

    One row stands wherever a `*` put it, until a cell of it is overwritten. Only a `private` one may change.
    """

    rest: mpq
    cells: dict[int, mpq]
    place: Place
    private: bool = False

    def total(self, width: int) -> mpq:
        return sum(self.cells.values(), self.rest * (width - len(self.cells)))

    def chances(self, width: int) -> dict[int, mpq]:
        """The positive ones, scaled to sum to exactly 1."""
        total = self.total(width)
        columns = range(width) if self.rest else sorted(self.cells)
        return {column: p / total for column in columns if (p := self.cells.get(column, self.rest))}


class Chances:
    """T or O: a row of probabilities for each joint action and state."""

    def __init__(self, actions: Axis, states: Axis, columns: Axis) -> None:
        self.axes = actions, states, columns
        self.budget = actions.budget
        self.budget.spend(actions.size * states.size)
        self.rows: list[Row | None] = [None] * (actions.size * states.size)  # with the state fastest
        self._chances: dict[Row, dict[int, mpq]] = {}

    def set_rows(self, actions: Selection, states: Selection, row: Row) -> None:
        self.budget.spend(len(row.cells))
        for run in self._runs(actions, states, 1):
            self.rows[run.start : run.stop] = [row] * len(run)

    def set_identity(self, actions: Selection, place: Place) -> None:
        runs, zero, one = self._runs(actions, None, 1), mpq(), mpq(1)
        rows = [Row(zero, {state: one}, place) for state in range(self.axes[1].size)]
        for run in runs:
            self.rows[run.start : run.stop] = rows

    def set_cells(self, selections: Sequence[Selection], chance: mpq, place: Place) -> None:
        actions, states, columns = selections
        if columns is None:
            self.set_rows(actions, states, Row(chance, {}, place))
            return
        cells = dict.fromkeys(columns, chance)
        for run in self._runs(actions, states, len(cells)):
            for i in run:
                row = self.rows[i] or Row(mpq(), {}, place, private=True)
                if not row.private:
                    self.budget.spend(len(row.cells))
                    row = Row(row.rest, dict(row.cells), place, private=True)
                row.cells.update(cells)
                row.place, self.rows[i] = place, row

    def _runs(self, actions: Selection, states: Selection, cells: int) -> list[range]:
        """Where the chosen rows are kept. Setting so many cells of each is paid for first."""
        height, chosen = self.axes[1].size, self.axes[0].every(actions)
        self.budget.spend(len(chosen) * len(self.axes[1].every(states)) * cells)
        spans = [(0, height)] if states is None else [(state, state + 1) for state in states]
        return [range(a * height + first, a * height + end) for a in chosen for first, end in spans]

    def of(self, action: int) -> list[Any]:
        """The action's row for each state."""
        return self.rows[action * self.axes[1].size : (action + 1) * self.axes[1].size]

    def given(self, action: int, state: int) -> dict[int, mpq]:
        row = self.rows[action * self.axes[1].size + state]
        assert row is not None
        if row not in self._chances:
            self._chances[row] = row.chances(self.axes[2].size)
        return self._chances[row]


def check_outcomes(transitions: Chances, sensors: Chances) -> None:
    """Refuse tables that are short to write, with `uniform` or `*`, but whose product is too large."""
    budget = Budget("the problem has too many ways to go from a state to a next state and an observation")
    actions, _, observations = sensors.axes
    support = cache(lambda row: observations.size if row.rest else sum(map(bool, row.cells.values())))
    for action in range(actions.size):
        seen = list(map(support, sensors.of(action)))
        everywhere = sum(seen)
        for row, count in Counter(transitions.of(action)).items():
            budget.spend(
                count * (everywhere if row.rest else sum([seen[t] for t, p in row.cells.items() if p]))
            )


class Rewards:
    """R, as the patterns that were written: a cell's reward is that of the last pattern to match it."""

    def __init__(self, actions: Axis, states: Axis, observations: Axis) -> None:
        self.axes = actions, states, states, observations
        self.patterns: dict[tuple[int | None, ...], tuple[int, mpq]] = {}
        self.shapes: set[tuple[bool, ...]] = set()  # which fields are `*`
        self.written = 0

    def set_cells(self, selections: Sequence[Selection], reward: mpq) -> None:
        chosen: list[Sequence[int | None]] = [[None] if s is None else s for s in selections]
        self.axes[0].budget.spend(prod(map(len, chosen)))
        self.written += 1
        self.shapes.add(tuple([selection is None for selection in selections]))
        self.patterns.update(dict.fromkeys(product(*chosen), (self.written, reward)))

    def at(self, *cell: int) -> mpq:
        keys = (tuple([None if wild else i for wild, i in zip(s, cell, strict=True)]) for s in self.shapes)
        return max((self.patterns[key] for key in keys if key in self.patterns), default=(0, mpq()))[1]
