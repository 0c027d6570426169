"""A count of an engine's work, so that the other engine can have a turn."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Budget:
    """Work is counted, not timed, so that a scenario takes the same course on every run.

    Engines count in units of roughly a nanosecond.
    """

    __slots__ = ("_review", "due", "spent", "worlds")

    def __init__(self, due: float = math.inf) -> None:
        self.spent = 0
        self.due = due
        self.worlds = 1  # the diagrams have seen that a table would need at least so many rows
        self._review: Callable[[], None] | None = None

    def spend(self, units: int) -> None:
        self.spent += units
        if self.spent > self.due and self._review:
            self._review()

    @contextmanager
    def reviewed(self, review: Callable[[], None] | None) -> Iterator[None]:
        """Meanwhile, call `review` whenever more is spent than is `due`. It raises, or puts that off."""
        self._review = review
        try:
            yield
        finally:
            self._review = None
