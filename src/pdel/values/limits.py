"""Every limit of size and nesting, in one place."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from pdel.values.errors import DoesNotFit, LimitExceeded, Place


class Limits:
    """Assign to an attribute of `pdel.limits`, or pass `--limit NAME=VALUE`, to change one."""

    nesting = 2_000  # brackets, operators and blocks inside one another
    recursion = 10_000  # uses of a `def` inside one another
    calls = 30_000  # calls of a `model` inside one another
    waiting = 1_000_000  # calls of a `model` that have begun and wait for others
    rounds = 100_000  # rounds of one `while` loop
    members = 5_000_000  # members of one list, set, map or distribution
    digits = 100_000  # digits of an exact number
    degree = 2_000  # power of one parameter in a symbolic number
    terms = 100_000  # terms of a symbolic number
    worlds = 100_000_000  # rows of the table engine
    nodes = 2**25  # nodes of the diagram engine
    bits = 20_000  # variables of the diagram engine, each of which takes some of the C stack
    choices = 5_000  # branching choices in one trace of a stochastic program that is re-run
    draws = 1_000_000  # draws in one run of a stochastic program
    traces = 10_000_000  # traces of a stochastic program that are enumerated
    branches = 1_000_000  # open branches of a stochastic program's tree
    entries = 5_000_000  # names, rows and probabilities that a POMDP file sets
    machines = 200_000  # finite state machines or policy trees that are enumerated
    models = 1_000_000  # models that one planning belief ranges over
    lookahead = 20_000_000  # numbers that one best response holds, over all its beliefs
    drawn = 64  # worlds of a picture, past which it shows a projection
    exported = 1_000_000  # worlds of a data frame, and edges of a graph
    links = 2_000  # of the chain that `explain` follows
    steps = 2_000  # of a replay
    points = 100_000  # combinations of values in one sweep
    grid = 1_000  # cells, and agents, of the ambulance world

    def names(self) -> list[str]:
        return [name for name, value in vars(Limits).items() if isinstance(value, int) and name[0] != "_"]

    def exceeded(self, name: str, what: str, remedy: str = "", place: Place | None = None) -> LimitExceeded:
        """The error for passing limit `name`; `what` says what grew too large."""
        how = f"raise the limit with `--limit {name}=N` or `pdel.limits.{name} = N`"
        hint = f"{remedy}, or {how}" if remedy else how
        return LimitExceeded(f"{what} (the limit is {getattr(self, name):,})", hint, place)

    def outgrown(self, name: str, what: str, remedy: str = "") -> DoesNotFit:
        """The same, for a limit of one engine, so that the other may take over."""
        error = self.exceeded(name, what, remedy)
        return DoesNotFit(error.cause, error.hint)


limits = Limits()


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Let Python recurse as deep as the limits allow.

    Calls from Python to Python take no C stack, so code under this must not recurse through
    generators or builtins such as `map` and `str.join`.
    """
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, 50 * (limits.nesting + limits.recursion)))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)
