"""The REPL's scenario and its past."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from pdel.answers import Answer
from pdel.cli.options import Setup
from pdel.cli.output import Reporter
from pdel.cli.progress import perform
from pdel.display.text import answer_text
from pdel.scenario import Scenario, with_lets
from pdel.syntax.expressions import Expression
from pdel.syntax.parser import parse_script
from pdel.syntax.statements import Ask, Assert, Statement
from pdel.values.errors import AssertionFailed, PdelError, Source
from pdel.values.files import read_source

_KEPT = 3  # earlier scenarios held for `:undo`. Each may fill much memory, so older ones are replayed.


class Passage(NamedTuple):
    """A text that was run and what it said, after those before it."""

    text: str
    script: Sequence[Statement]
    earlier: Passage | None


class Change(NamedTuple):
    """What `:undo` would take back, and the passages that lead to the state before it."""

    label: str
    before: Passage | None
    earlier: Change | None


class Moment(NamedTuple):
    """Never changed, so that one assignment moves the conversation on and an interrupt cannot split it."""

    scenario: Scenario
    passages: Passage | None = None
    changes: Change | None = None
    kept: tuple[Scenario, ...] = ()  # as they were before the last few changes

    def then(self, after: Moment, label: str) -> Moment:
        changes = Change(label, self.passages, self.changes)
        return after._replace(changes=changes, kept=(*self.kept, self.scenario)[-_KEPT:])


def _in_order(passage: Passage | None) -> list[Passage]:
    found = []
    while passage is not None:
        found.append(passage)
        passage = passage.earlier
    return found[::-1]


class Conversation:
    """`most` is the number of rows that a table gets unasked."""

    def __init__(self, setup: Setup, most: int | None = None) -> None:
        self.setup = setup
        self.most = most
        self.report = Reporter()
        self.now = Moment(setup.empty())
        self.last: Answer | None = None
        self.loaded: tuple[str, Mapping[str, Expression]] | None = None

    @property
    def scenario(self) -> Scenario:
        return self.now.scenario

    def say(self, source: Source) -> None:
        """Run what was typed, in which `ask` is optional."""
        script = parse_script(source, bare_queries=True)
        after, passed = self._after(self.now, source.text, script, len(script) > 1)
        if not all(isinstance(statement, Ask | Assert) for statement in script):
            self.now = self.now.then(after, source.text.strip())
        elif passed:
            self.now = after

    def load(self, path: str, lets: Mapping[str, Expression], *, afresh: bool = True) -> None:
        """Run a file, in place of the scenario or after it."""
        source = read_source(path)
        if afresh:
            self.loaded = path, lets
        written = parse_script(source)
        script, text = with_lets(written, lets), source.text
        for old, new in zip(reversed(written), reversed(script), strict=True):
            if new is not old and old.place:
                text = (
                    f"{text[: old.place.start]}{new}{text[old.place.start + len(old.place.text.rstrip()) :]}"
                )
        after, _ = self._after(Moment(self.setup.empty()) if afresh else self.now, text, script, True)
        self.now = self.now.then(after, f":{'load' if afresh else 'include'} {path}")

    def _after(
        self, start: Moment, text: str, script: Sequence[Statement], label: bool
    ) -> tuple[Moment, bool]:
        """The moment after a script, and whether its assertions held."""
        scenario, outcomes = start.scenario.copy(), []

        def report(outcome: Answer | AssertionFailed) -> None:
            outcomes.append(outcome)
            self.last = outcome if isinstance(outcome, Answer) else self.last
            self.report(outcome)

        label = label or not all(isinstance(statement, Ask) for statement in script)
        self.report.render = partial(answer_text, query=label, most=self.most)
        perform(scenario, script, report)
        after = start._replace(scenario=scenario, passages=Passage(text, script, start.passages))
        return after, all(isinstance(outcome, Answer) for outcome in outcomes)

    def reset(self) -> None:
        self.now = self.now.then(Moment(self.setup.empty()), ":reset")

    def undo(self) -> str:
        """Take back the last change, and say what it was."""
        now = self.now
        if now.changes is None:
            raise PdelError("there is nothing to undo", "")
        label, passages, changes = now.changes
        self.now = Moment(
            now.kept[-1] if now.kept else self._replayed(passages), passages, changes, now.kept[:-1]
        )
        return label

    def _replayed(self, passages: Passage | None) -> Scenario:
        scenario = self.setup.empty()
        for passage in _in_order(passages):
            perform(scenario, passage.script, lambda outcome: None)
        return scenario

    def script(self) -> str:
        """A file that replays to this state. It keeps the words and comments of its sources where it can."""
        parts = [
            textwrap.dedent(text).strip("\n") if _says(text, script) else _printed(script)
            for text, script, _ in _in_order(self.now.passages)
        ]
        text = "".join([part + "\n" for part in parts if part])
        if not _says(text, self.scenario.statements):
            text = _printed(self.scenario.statements) + "\n"
        note = "# Run this with `--float`.\n"
        return note * (self.setup.approximate and not text.startswith(note)) + text


def _printed(script: Sequence[Statement]) -> str:
    return "\n".join([str(statement) for statement in script])


def _says(text: str, script: Sequence[Statement]) -> bool:
    try:
        return parse_script(Source("", text)) == tuple(script)
    except PdelError:
        return False
