"""Exact inference: visit every trace, with one run of the program for each."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from pdel.minds.misuse import check_program
from pdel.minds.odds import Odds
from pdel.minds.runs import FAILED, Run, Trace, too_deep, too_many
from pdel.minds.sources import Kind, Program, call_at
from pdel.minds.weights import ONE, Weight, credit, publish_table
from pdel.values.distribution import Distribution
from pdel.values.errors import LimitExceeded, PdelError
from pdel.values.limits import limits

T = TypeVar("T")

_FIRST_PROBE = 1024  # runs
_POSITIONS = range(-1, 5)


def exact_reify(program: Program[Any]) -> Distribution[Any]:
    """Each value of the program with its unnormalised weight. The total is the weight of not failing."""
    check_program(program)
    return publish_table(enumerate_traces(program))


def enumerate_traces(program: Program[Any]) -> dict[Any, Weight]:
    """Search depth first. A run never suspends: it takes one option and leaves the others for later."""
    table: dict[Any, Weight] = {}
    trace: Trace = []
    forks: list[tuple[int, Kind, Any, Weight, Iterator[tuple[int, Weight]]]] = []
    weight = ONE

    def choose(kind: Kind, key: Any, odds: Odds) -> int:
        nonlocal weight
        rest = iter(odds.options())
        index, share = next(rest)
        if odds.size > 1:
            if len(forks) >= limits.choices:
                raise too_deep()
            forks.append((len(trace), kind, key, weight, rest))
        weight *= share
        return index

    probe_at = _FIRST_PROBE
    for runs in range(limits.traces):
        if runs == probe_at:
            probe_at *= 4
            for start in (forks[0][0], forks[len(forks) // 2][0]):
                for position in _POSITIONS:
                    _probe(program, trace[:start], position)
        value = Run(trace, choose)._execute(program)
        if value is not FAILED:
            credit(table, value, weight)
        while forks:
            at, kind, key, before, rest = forks[-1]
            if option := next(rest, None):
                trace[at:] = ((kind, key, option[0]),)
                weight = before * option[1]
                break
            forks.pop()
        else:
            return table
    raise too_many("traces")


class _Probe(Run):
    __slots__ = ()

    def _keep(self, thunk: Callable[[], T]) -> T:
        if self._at >= self._known:
            self._fail()  # give up, since the search would do this work a second time
        return super()._keep(thunk)


def _probe(program: Program[Any], trace: Trace, position: int) -> None:
    """Look for an endless loop, by taking the same position at every choice.

    The search gets there too, but if it always leaves the loop first, then only by one choice at a time,
    and after all that follows each exit.
    """
    choices = 0

    def choose(kind: Kind, key: Any, odds: Odds) -> int:
        nonlocal choices
        choices += odds.size > 1
        if choices > limits.choices:
            raise too_deep()
        return odds.options()[position % odds.size][0]

    try:
        # Cut off from the outer levels, so that it changes no world. A run that needs one proves nothing.
        call_at(None, lambda: _Probe(trace, choose)._execute(program))
    except LimitExceeded:
        raise
    except PdelError:
        return
