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


class Moment(NamedTuple):
    """Never changed, so that one assignment moves the conversation on and an interrupt cannot split it."""

    scenario: Scenario
    passages: tuple[tuple[str, Sequence[Statement]], ...] = ()  # each text that built it, and what it said
    earlier: Moment | None = None  # where `:undo` leads
    change: str = ""  # what led from there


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
            self.now = after._replace(earlier=self.now, change=source.text.strip())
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
        self.now = after._replace(earlier=self.now, change=f":{'load' if afresh else 'include'} {path}")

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
        after = start._replace(scenario=scenario, passages=(*start.passages, (text, script)))
        return after, all(isinstance(outcome, Answer) for outcome in outcomes)

    def reset(self) -> None:
        self.now = Moment(self.setup.empty(), (), self.now, ":reset")

    def undo(self) -> str:
        """Take back the last change, and say what it was."""
        undone = self.now
        if undone.earlier is None:
            raise PdelError("there is nothing to undo", "")
        self.now = undone.earlier
        return undone.change

    def script(self) -> str:
        """A file that replays to this state. It keeps the words and comments of its sources where it can."""
        texts = [textwrap.dedent(text).strip("\n") for text, _ in self.now.passages]
        scripts = [script for _, script in self.now.passages]
        parts = [
            text if _says(text, script) else _printed(script)
            for text, script in zip(texts, scripts, strict=True)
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
