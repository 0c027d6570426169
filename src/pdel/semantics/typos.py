"""Hints for a symbol that no variable holds, but that is one slip away from one that some variable does."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pdel.semantics.evaluator import Evaluator
from pdel.semantics.partial import parts
from pdel.semantics.terms import Bundle
from pdel.syntax.expressions import Expression, Symbol
from pdel.values.text import show

_SHORTEST = 3  # any two shorter words are one slip apart, or nearly


def symbol_hints(ev: Evaluator, query: Expression) -> list[str]:
    asked = {node.text for node in query.walk() if type(node) is Symbol and len(node.text) >= _SHORTEST}
    if not asked:
        return []
    known = _symbols(ev)
    return [
        f"no variable has the value {show(word)}; did you mean {show(twin)}?"
        for word in sorted(asked - known)
        for twin in sorted(other for other in known if _one_slip(word, other))[:1]
    ]


def _symbols(ev: Evaluator) -> set[str]:
    found: set[str] = set()
    pending: list[Any] = [parts(value)[0] for _, value in ev.state.variables()]
    while pending:
        value = pending.pop()
        if type(value) is str:
            found.add(value)
        elif type(value) is Bundle:
            pending += value.members
        elif isinstance(value, tuple | frozenset | Mapping):
            pending += value.items() if isinstance(value, Mapping) else value
        elif getattr(value, "is_mask", True) is False:
            pending += ev.values(value, True)
    return found


def _one_slip(a: str, b: str) -> bool:
    """A change of case, or one letter added, dropped, changed or swapped with the next."""
    a, b = a.lower(), b.lower()
    start = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    a, b = a[start:], b[start:]
    return a[1:] == b[1:] or a[1:] == b or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
