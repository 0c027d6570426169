"""SMCDEL's input files, answered by pdel's evaluator or translated into pdel's language."""

from __future__ import annotations

from pdel.smcdel.checking import Checker, State
from pdel.smcdel.reader import read
from pdel.smcdel.translation import Translation, translation
from pdel.values.errors import PdelError, Source

__all__ = ["check", "translate"]


def check(text: str, *, engine: str = "auto") -> list[bool | list[State]]:
    """One answer for each query: a `bool`, or for `WHERE?` the states as lists of their true atoms."""
    answers: list[bool | list[State]] = []
    Checker(_model(text), engine).answer(lambda verdict: answers.append(verdict.answer))
    return answers


def translate(text: str) -> str:
    """The same model and queries as a pdel scenario, with a uniform prior."""
    return Checker(_model(text)).scenario_text()


def _model(text: str) -> Translation:
    if not isinstance(text, str):
        cause = f"expected the text of an SMCDEL file, not a {type(text).__name__}"
        raise PdelError(cause, "pass a string, such as `Path(name).read_text()`")
    return translation(read(Source("<smcdel>", text)))
