"""Printing answers and errors, and keeping the exit code that they call for."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import Any, TextIO

import click

from pdel.answers import Answer
from pdel.display.text import answer_text, printable
from pdel.values.errors import AssertionFailed, PdelError, Place, Source


def styled(text: str, stream: TextIO, **style: Any) -> str:
    plain = not stream.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if plain else click.style(text, **style)


class Reporter:
    """Answers go to stdout as they come, and errors and failed assertions to stderr."""

    def __init__(self, render: Callable[[Answer], str] = answer_text) -> None:
        self.render = render
        self.status = 0
        self.first_lines: dict[Source, int] = {}  # of sources that were cut from a longer text

    def __call__(self, outcome: Answer | PdelError) -> None:
        if isinstance(outcome, Answer):
            print(self.render(outcome), flush=True)
            return
        self.status = max(self.status, 1 if isinstance(outcome, AssertionFailed) else 2)
        if outcome.place and (above := self.first_lines.get(outcome.place.source, 1) - 1):
            (name, text), start, end = outcome.place
            outcome.place = Place(Source(name, "\n" * above + text), above + start, above + end)
        head, newline, rest = printable(str(outcome)).partition("\n")
        print(styled(head, sys.stderr, fg="red", bold=True) + newline + rest, file=sys.stderr, flush=True)
