"""Runs the same steps through pdel and the oracle, and shrinks a case on which they differ."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import pdel
from pdel.syntax.expressions import Expression
from pdel.syntax.parser import parse_script
from pdel.syntax.statements import Statement
from pdel.values.errors import PdelError, Source
from tests.oracle import scenario as oracle
from tests.oracle.worlds import UNDEFINED, Agent, Dist, Map, Refused, Space, Unspecified

ENGINES = ["table", "diagram"]


def comparable(value):
    """One form for pdel's values and the oracle's, in which true is not 1 and 0.5 is not 1/2."""
    if value is UNDEFINED or value is pdel.UNDEFINED:
        return "undefined"
    if isinstance(value, Agent):
        name, *indexes = value.name
        return repr(name + "".join(f"[{index}]" for index in indexes))
    if isinstance(value, Dist | Map):
        value = dict(value.pairs)
    if isinstance(value, Mapping):
        return frozenset((comparable(key), comparable(p)) for key, p in value.items())
    if type(value) in (tuple, frozenset):
        return type(value)(map(comparable, value))
    return value if type(value) in (int, Fraction) else repr(value)


class Difference(NamedTuple):
    kind: str
    step: int
    detail: str


@lru_cache(maxsize=4)
def expected(steps):
    """For each step, an answer, None for a statement that runs, "error" or "unspecified"."""
    space, outcomes = Space(), []
    for step in steps:
        try:
            if step.startswith("ask "):
                outcomes.append(oracle.distribution(space, step[4:]))
            else:
                space = oracle.after(step, space)
                outcomes.append(None)
        except Refused:
            outcomes.append("error")
        except Unspecified:
            outcomes.append("unspecified")
    return outcomes


def first_difference(steps, engine):
    """A step that fails must leave the scenario as it was, so the comparison goes on after an error."""
    scenario = pdel.Scenario("", engine=engine)
    for at, (step, right) in enumerate(zip(steps, expected(tuple(steps)), strict=True)):
        if right == "unspecified":
            continue
        try:
            found = scenario.distribution(step[4:]) if step.startswith("ask ") else scenario.run(step)
        except PdelError as error:
            if right != "error":
                return Difference(f"refused: {error.cause[:12]}", at, f"{error}\nexpected {right}")
        except Exception as error:
            return Difference(f"crashed: {type(error).__name__}", at, f"{error!r}\nexpected {right}")
        else:
            if right == "error":
                return Difference("accepted", at, "expected an error")
            if right is not None and comparable(found) != comparable(right):
                return Difference("wrong", at, f"found    {dict(found)}\nexpected {right}")
    return None


def simpler(step):
    """The step with a statement left out, or with a formula replaced by a part of it or a constant."""
    for statement in parse_script(Source("step", step + "\n")):
        for node in statement.walk():
            if node.place is None or not isinstance(node, Expression | Statement):
                continue
            parts = [
                f"({part})" if part.children() else str(part)
                for part in node.walk()
                if isinstance(part, Expression)
            ]
            for part in [""] if isinstance(node, Statement) else [*parts[1:8], "1", "true"]:
                candidate = step[: node.place.start] + part + step[node.place.end :]
                if len(candidate) < len(step):
                    yield candidate


def shrunk(steps, engine, difference):
    def still_differs(candidate):
        try:
            found = first_difference(candidate, engine)
        except Exception:  # the oracle may do anything with an ill-typed candidate
            return False
        return found is not None and found.kind == difference.kind and found.step == len(candidate) - 1

    steps, before = steps[: difference.step + 1], None
    while steps != before:
        before = steps
        for at in reversed(range(len(steps) - 1)):
            if still_differs(candidate := steps[:at] + steps[at + 1 :]):
                steps = candidate
        for at in reversed(range(len(steps))):
            while better := next(
                filter(still_differs, ([*steps[:at], step, *steps[at + 1 :]] for step in simpler(steps[at]))),
                None,
            ):
                steps = better
    return steps


def report(steps, engine):
    """A small scenario on which the engine and the oracle differ, or None if they agree on these steps."""
    difference = first_difference(steps, engine)
    if difference is None:
        return None
    steps = shrunk(steps, engine, difference)
    return "\n".join([*steps, "", first_difference(steps, engine).detail])
