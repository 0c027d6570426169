"""Errors placed at the line of the user's Python that caused them."""

from __future__ import annotations

import linecache
import reprlib
import sys
from numbers import Integral
from types import FrameType
from typing import Any

from pdel.values.errors import PdelError, Place, Source

brief = reprlib.repr


def caller() -> Place | None:
    """The innermost running line outside this package, if its text can be found."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    if frame is None:
        return None
    name = frame.f_code.co_filename
    lines = linecache.getlines(name, frame.f_globals)[: frame.f_lineno]
    if not lines:
        return None
    text = "".join(lines).rstrip()
    return Place(Source(name, text), len(text) - len(lines[-1].strip()), len(text))


def misuse(cause: str, hint: str) -> PdelError:
    return PdelError(cause, hint, caller())


def not_hashable(value: Any) -> PdelError:
    return misuse(
        f"the value {brief(value)} cannot be a key of a table, since it is not hashable",
        "use a tuple for a list, a frozenset for a set, and a Distribution for a dict of weights",
    )


def check_function(function: Any, what: str, form: str) -> None:
    if not callable(function):
        raise misuse(f"{what} must be a function, not {brief(function)}", f"pass it uncalled, as in `{form}`")


def check_program(program: Any) -> None:
    check_function(program, "a program", "lambda random: mind(random, …)")


def check_count(name: str, count: Any, least: int) -> None:
    if not (type(count) is int or isinstance(count, Integral)) or count < least:
        raise misuse(f"`{name}` is {brief(count)}", f"give a whole number that is {least} or more")
