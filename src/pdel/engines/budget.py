"""A bound on an engine's work, so that the other engine can have a turn."""

from __future__ import annotations

import math


class OutOfBudget(Exception):
    """Not a `PdelError`: whoever set the budget catches it, and users never see it."""


class Budget:
    """Work is counted, not timed, so that a scenario takes the same course on every run.

    Engines count in units of roughly a nanosecond.
    """

    __slots__ = ("allowed", "spent")

    def __init__(self) -> None:
        self.spent = 0
        self.allowed = math.inf

    def spend(self, units: int) -> None:
        self.spent += units
        if self.spent > self.allowed:
            raise OutOfBudget
