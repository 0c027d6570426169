"""Printing answers and errors, and keeping the exit code that they call for."""

from __future__ import annotations

import sys
from collections.abc import Callable

from pdel.answers import Answer
from pdel.display.text import answer_text, printable
from pdel.values.errors import AssertionFailed, PdelError


class Reporter:
    """Answers go to stdout as they come, and errors and failed assertions to stderr."""

    def __init__(self, render: Callable[[Answer], str] = answer_text) -> None:
        self.render = render
        self.status = 0

    def __call__(self, outcome: Answer | PdelError) -> None:
        if isinstance(outcome, Answer):
            print(self.render(outcome), flush=True)
        else:
            self.status = max(self.status, 1 if isinstance(outcome, AssertionFailed) else 2)
            print(printable(str(outcome)), file=sys.stderr, flush=True)
