"""A line on the terminal that says which statement is taking its time."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Sequence
from typing import Any

from pdel.answers import Answer
from pdel.display.text import printable
from pdel.scenario import Report, Scenario
from pdel.syntax.statements import Statement

_PATIENCE = 1.0  # seconds before the line appears
_PERIOD = 0.2
_ERASE = "\r\x1b[K"


def perform(scenario: Scenario, script: Sequence[Statement], report: Report | None) -> list[Answer]:
    """`Scenario.perform`, with progress if stderr is a terminal."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        return scenario.perform(script, report)
    from threading import Event, Lock, Thread

    session, began = scenario.history.session, time.monotonic()
    done, pen = Event(), Lock()
    shown = False

    def show(line: str) -> None:
        nonlocal shown
        if line or shown:
            print(_ERASE + line, end="", file=sys.stderr, flush=True)
        shown = bool(line)

    def watch() -> None:
        pause = _PATIENCE
        while not done.wait(pause):
            pause = _PERIOD
            with pen:
                if not done.is_set():
                    show(_status(session.running, time.monotonic() - began))

    def tell(outcome: Any) -> None:
        with pen:
            show("")
            assert report is not None
            report(outcome)

    session.running = None
    try:
        Thread(target=watch, daemon=True).start()
        return scenario.perform(script, report and tell)
    finally:
        done.set()
        with pen:
            show("")


def _status(statement: Statement | None, seconds: float) -> str:
    place = statement and statement.place
    doing = f"line {place.line}: {place.text.splitlines()[0]}" if place and place.text else "checking"
    width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
    # A line that wraps could not be erased, and a wide character takes two columns.
    line = printable(f"{seconds:.0f} s, Ctrl-C stops it · {doing}"[:width])
    return line[: width - 1 if doing.isascii() else width // 2]
