"""What the sections of a `.POMDP` or `.dpomdp` file mean."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from typing import Any

from gmpy2 import mpq

from pdel.planning.formats.syntax import Section, sections
from pdel.planning.formats.tables import Axis, Budget, Chances, Rewards, Row, Selection, check_outcomes
from pdel.planning.problem import TOLERANCE, Problem, check_total, discount_factor, exact, unknown
from pdel.values.errors import PdelError, Place, Source
from pdel.values.files import read_source

_FORMS = {
    "T": "T: action : state : next state",
    "O": "O: action : next state : observation",
    "R": "R: action : state : next state : observation",
}


def load(path: str | os.PathLike[str]) -> Problem:
    """Read a `.POMDP` or `.dpomdp` file."""
    source = read_source(path)
    return parse(source.text, source.name)


def parse(text: str, name: str = "<problem>") -> Problem:
    """Read a problem's text. It is `.dpomdp` if its name says so or it declares `agents:`."""
    source = Source(name, re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    team = name.lower().endswith(".dpomdp") or re.search(r"(?m)^[^\S\n]*agents[^\S\n]*:", source.text)
    return _Reader(source, bool(team)).problem()


@contextmanager
def _at(place: Place) -> Iterator[None]:
    try:
        yield
    except PdelError as error:
        raise error.at(place) from None


class _Reader:
    def __init__(self, source: Source, team: bool) -> None:
        self.source = source
        self.budget = Budget()
        self.values: dict[str, mpq] = {}  # by their text, as a file repeats a few numbers many times
        self.declared: dict[str, Section] = {}
        self.entries: list[Section] = []
        for section in sections(source, "dpomdp" if team else "pomdp"):
            heading = section.heading.split()[0]
            if heading in _FORMS:
                self.entries.append(section)
            elif self.declared.setdefault(heading, section) is not section:
                first = self.declared[heading].place.line
                raise PdelError(f"`{heading}` was declared on line {first}", "keep one", section.place)
        for heading in ["agents"] * team + ["discount", "states", "actions", "observations"]:
            if heading not in self.declared:
                hint = "a problem starts by declaring its discount, values, states, actions and observations"
                raise PdelError(f"{source.name} has no `{heading}:`", hint + ", after its agents" * team)

        self.agents = self._names(self.declared["agents"].fields[0]) if team else ["0"]
        lines = self.declared["states"].fields
        with _at(self.declared["states"].place):
            self.states = Axis("a state", [self._names([w for line in lines for w in line])], self.budget)
        self.actions = self._joint("actions", "an action")
        self.observations = self._joint("observations", "an observation")
        with _at(self.declared["states"].place):
            self.chances = {
                "T": Chances(self.actions, self.states, self.states),
                "O": Chances(self.actions, self.states, self.observations),
            }
        self.start = self._start(self.declared.get("start"))
        self.rewards = Rewards(self.actions, self.states, self.observations)

    def problem(self) -> Problem:
        section = self.declared["discount"]
        with _at(section.numbers[0]):
            discount = discount_factor(self._numbers(section, 1, "the discount")[0])
        word = self.declared["values"].word if "values" in self.declared else None
        if word and word.text not in ("reward", "cost"):
            raise unknown(word.text, "a kind of value", ["reward", "cost"]).at(word)
        costs = word is not None and word.text == "cost"
        for entry in self.entries:
            try:
                self._enter(entry)
            except PdelError as error:
                error.notes.append(f"in the row `{' '.join(entry.place.text[:200].split())}`")
                raise error.at(entry.place) from None
        for heading, table in self.chances.items():
            self._check(heading, table)
        with _at(self.declared["states"].place):
            check_outcomes(self.chances["T"], self.chances["O"])
        return Problem(
            self.actions.parts,
            {self.states.label(state): p for state, p in self.start.items()},
            _Step(self.chances["T"], self.chances["O"], self.rewards, -1 if costs else 1),
            observations=self.observations.parts,
            discount=discount,
            agents=self.agents,
            name=self.source.name,
            costs=costs,
        )

    # Declarations

    def _names(self, words: list[Place]) -> list[str]:
        if len(words) == 1 and words[0].text.isdecimal():
            with _at(words[0]):
                count = int(exact(words[0].text))
                self.budget.spend(count)
            if count == 0:
                raise PdelError("there must be at least one", "give a count or a list of names", words[0])
            return [str(i) for i in range(count)]
        names: dict[str, Place] = {}
        for word in words:
            if word.text.isdecimal():
                raise PdelError("a count is mixed with names", "give one count, or names only", word)
            if names.setdefault(word.text, word) is not word:
                raise PdelError(f"`{word.text}` is listed twice", "give each its own name", word)
        return list(names)

    def _joint(self, heading: str, noun: str) -> Axis:
        section = self.declared[heading]
        with _at(section.place):
            if len(section.fields) != len(self.agents):
                cause = (
                    f"there are {len(section.fields)} line(s) of {heading} for {len(self.agents)} agent(s)"
                )
                raise PdelError(cause, "give each agent one line")
            return Axis(noun, [self._names(line) for line in section.fields], self.budget)

    def _start(self, section: Section | None) -> dict[int, mpq]:
        size = self.states.size
        if section is None or (section.word and section.word.text == "uniform"):
            return dict.fromkeys(range(size), mpq(1, size))
        words = section.fields[0] if section.fields else [section.word] if section.word else []
        # A lone whole number is an index, unless it can only be the probability of the only state.
        lone = section.numbers[0].text if len(section.numbers) == 1 else ""
        if lone.isdecimal() and (size, lone) != (1, "1"):
            words = section.numbers
        with _at(section.place):
            if not words:
                row = _row(self._numbers(section, size, "the start", chances=True), section.place)
                check_total(row.total(size), "the row `start:`")
                return row.chances(size)
            chosen = {state for word in words for state in self.states.every(self.states.select([word]))}
            if section.heading == "start exclude":
                chosen = set(range(size)) - chosen
            if not chosen:
                raise PdelError("every state is excluded from the start", "leave at least one")
            return dict.fromkeys(sorted(chosen), mpq(1, len(chosen)))

    def _numbers(self, section: Section, count: int, what: str, chances: bool = False) -> list[mpq]:
        numbers = []
        for run in section.numbers:
            for text in run.text.split():
                if text not in self.values:
                    with _at(run):
                        self.values[text] = exact(text)
                    self.budget.spend(self.values[text].numerator.bit_length() // 64)
                    self.budget.spend(self.values[text].denominator.bit_length() // 64)
                if chances and self.values[text] < 0:
                    raise PdelError(f"the probability {text} is negative", "use one from 0 to 1", run)
                numbers.append(self.values[text])
        if len(numbers) != count:
            hint = "check the fields before them, and look for a number that is missing or left over"
            raise PdelError(f"{what} takes {count:,} number(s), and {len(numbers):,} are given", hint)
        return numbers

    # Entries

    def _enter(self, entry: Section) -> None:
        axes = self.rewards.axes if entry.heading == "R" else self.chances[entry.heading].axes
        if not len(axes) - 2 <= len(entry.fields) <= len(axes):
            hint = f"write `{_FORMS[entry.heading]}`, less its last field for a row or two for a matrix"
            raise PdelError(f"`{entry.heading}:` cannot have {len(entry.fields)} field(s)", hint)
        chosen = [axis.select(field) for axis, field in zip(axes, entry.fields, strict=False)]
        shape = [axis.size for axis in axes[len(chosen) :]]
        if entry.word:
            self._enter_word(entry, entry.word, chosen, shape)
            return
        height, width = [1, 1, *shape][-2:]
        what = ["one cell", "one row", f"a {height} × {width} matrix"][len(shape)]
        numbers = self._numbers(entry, height * width, what, chances=entry.heading != "R")
        if entry.heading == "R":
            for cell, reward in zip(product(*map(range, shape)), numbers, strict=True):
                self.rewards.set_cells([*chosen, *([i] for i in cell)], reward)
        elif not shape:
            self.chances[entry.heading].set_cells(chosen, numbers[0], entry.place)
        else:
            for i in range(height):
                place = entry.numbers[i] if len(entry.numbers) == height else entry.place
                row = _row(numbers[i * width : (i + 1) * width], place)
                self.chances[entry.heading].set_rows(chosen[0], chosen[1] if len(shape) == 1 else [i], row)

    def _enter_word(self, entry: Section, word: Place, chosen: list[Selection], shape: list[int]) -> None:
        fits, stands_for = {
            "uniform": (bool(shape), "a row or a matrix of T or O"),
            "identity": (len(shape) == 2 and shape[0] == shape[1], "a square matrix of T or O"),
            "reset": (bool(shape) and entry.heading == "T", "a row or a matrix of T"),
        }[word.text]
        if entry.heading == "R" or not fits:
            raise PdelError(f"`{word.text}` only stands for {stands_for}", "write the numbers out", word)
        table, (actions, states) = self.chances[entry.heading], [*chosen, None][:2]
        if word.text == "uniform":
            table.set_rows(actions, states, Row(mpq(1, shape[-1]), {}, entry.place))
        elif word.text == "reset":
            table.set_rows(actions, states, Row(mpq(), self.start, entry.place))
        else:
            table.set_identity(actions, entry.place)

    def _check(self, heading: str, table: Chances) -> None:
        width = table.axes[2].size
        for row in dict.fromkeys(table.rows):
            if row is not None and abs(row.total(width) - 1) <= TOLERANCE:
                continue
            action, state = divmod(table.rows.index(row), self.states.size)
            what = f"the row `{heading}: {self.actions.label(action)} : {self.states.label(state)}`"
            if row is None:
                hint = "every action and state needs a row of probabilities that sums to 1"
                raise PdelError(f"{self.source.name} never gives {what}", hint)
            with _at(row.place):
                check_total(row.total(width), what)


def _row(numbers: list[mpq], place: Place) -> Row:
    return Row(mpq(), {column: p for column, p in enumerate(numbers) if p}, place)


class _Step:
    """A problem's `step`, read off its tables."""

    def __init__(self, transitions: Chances, sensors: Chances, rewards: Rewards, sign: int) -> None:
        self.transitions, self.sensors, self.rewards, self.sign = transitions, sensors, rewards, sign

    def __call__(self, state: str, actions: tuple[str, ...]) -> dict[tuple[str, tuple[str, ...], Any], mpq]:
        joint, states, observations = self.sensors.axes
        a, s = joint.number(actions), states.number([state])
        return {
            (states.label(t), observations.names(o), self.sign * self.rewards.at(a, s, t, o)): p * q
            for t, p in self.transitions.given(a, s).items()
            for o, q in self.sensors.given(a, t).items()
        }
