"""The points of a sweep, and the run at each."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import lru_cache, partial
from itertools import product
from typing import Any, NamedTuple

from pdel.answers import Answer
from pdel.cli.executors import open_executor, ordered_map
from pdel.cli.options import Setup
from pdel.display.sweeps import Result, Setting, result_of
from pdel.scenario import Scenario, with_lets
from pdel.syntax.expressions import Comprehension, Expression, Given, ListOf, Range
from pdel.syntax.parser import parse_expression, parse_script
from pdel.values.errors import AssertionFailed, PdelError, Source
from pdel.values.limits import limits
from pdel.values.text import show

_ALONE = 1.0  # seconds of work before starting other processes is worth its cost
_parsed = lru_cache(1)(parse_script)


class Choice(NamedTuple):
    formula: Expression
    setting: Setting


Point = Mapping[str, Choice]


class Run(NamedTuple):
    results: list[Result]
    failures: list[PdelError]


def choices(name: str, text: str) -> list[Choice]:
    """The values that `--set name=text` goes through: the inside of a list, with ranges spread."""
    node = parse_expression(Source(f"--set {name}", f"[{text}]"))
    if not isinstance(node, ListOf | Comprehension):
        raise PdelError("this is not a list of values", "write it like `2..10` or `1/2,2/3`", node.place)
    found: list[Choice] = []
    for member in node.members if isinstance(node, ListOf) else [node]:
        if isinstance(member, Range) or member is node:
            values = _constant(member)
            if type(values) is not tuple or not values:
                raise PdelError("this gives no values", "write a range from low to high", member.place)
            _check_size(len(found) + len(values))
            found += [Choice(Given(v).at(member.place), Setting.of(show(v), v)) for v in values]
            continue
        try:
            value = _constant(member)
        except PdelError:  # it may use the scenario's own names
            value = None
        found.append(Choice(member, Setting.of(member.place.text if member.place else str(member), value)))
    return found


def _constant(node: Expression) -> Any:
    (value,) = Scenario().ask(node).findings[0].chances
    return value


def _check_size(points: int) -> None:
    if points > limits.points:
        raise limits.exceeded("points", f"the sweep has {points:,} points", "give fewer values")


def grid(axes: Mapping[str, list[Choice]]) -> list[Point]:
    """Every combination, with the last name changing fastest."""
    _check_size(math.prod(map(len, axes.values())))
    return [dict(zip(axes, each, strict=True)) for each in product(*axes.values())]


def run_at(source: Source, setup: Setup, point: Point) -> Run:
    """It gives only text and floats, which any executor can send back."""
    run = Run([], [])
    settings = {name: choice.setting for name, choice in point.items()}
    turns: Counter[Any] = Counter()

    def report(outcome: Answer | AssertionFailed) -> None:
        if isinstance(outcome, Answer):
            turns[outcome.query.place] += 1
            run.results.append(result_of(settings, outcome, turns[outcome.query.place]))
        else:
            run.failures.append(outcome)

    try:
        script = with_lets(_parsed(source), {name: choice.formula for name, choice in point.items()})
        setup.empty().perform(script, report)
    except PdelError as error:
        run.failures.append(error.with_traceback(None))
    return run


def sweep(
    source: Source, setup: Setup, points: list[Point], jobs: int | None, dask: str | None
) -> Iterator[Run]:
    """The run at each point, in order. Left to choose, it starts here, and spreads if that takes long."""
    # A fault that every point would have is reported once, and at once.
    with_lets(_parsed(source), {name: choice.formula for name, choice in points[0].items()})
    setup.empty()
    work, done = partial(run_at, source, setup), 0
    if jobs is None and dask is None:
        deadline = time.monotonic() + _ALONE
        runs: Any = ordered_map(None, work, points, "Sweeping")
        with closing(runs):
            for done, run in enumerate(runs, 1):
                yield run
                if time.monotonic() > deadline and len(points) - done > 1:
                    break
    if done < len(points):
        with open_executor(jobs, dask) as executor:
            yield from ordered_map(executor, work, points[done:], "Sweeping")
