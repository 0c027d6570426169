"""Errors that name a place, a cause and a remedy."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

_EXCERPT = 100  # characters of a long source line that are shown


class Source(NamedTuple):
    """A text and what to call it. Its lines end in a bare line feed."""

    name: str
    text: str

    def __repr__(self) -> str:
        return f"Source({self.name!r})"


class Place(NamedTuple):
    """The characters `start` up to `end` of a source."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    def excerpt(self) -> str:
        """The source line, with carets under this place."""
        offset = self.column - 1
        line = self.source.text[self.start - offset :].partition("\n")[0]
        skip = max(0, offset - _EXCERPT // 2) if len(line) > _EXCERPT else 0
        shown = "".join(c if c.isprintable() else " " for c in line[skip : skip + _EXCERPT])
        width = max(1, min(self.end - self.start, len(shown) - (offset - skip)))
        before, after = "…" * (skip > 0), "…" * (len(line) > skip + _EXCERPT)
        return f"{before}{shown}{after}\n{' ' * (len(before) + offset - skip)}{'^' * width}"


class PdelError(Exception):
    """Anything that a user can get wrong."""

    label = "error"

    def __init__(self, cause: str, hint: str, place: Place | None = None, notes: Iterable[str] = ()) -> None:
        super().__init__(cause)
        self.cause = cause
        self.hint = hint
        self.place = place
        self.notes = list(notes)

    def at(self, place: Place | None) -> PdelError:
        """Give the error a place, unless it has a more precise one already."""
        self.place = self.place or place
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.cause, self.hint, self.place, self.notes)

    def __str__(self) -> str:
        lines = [f"{self.place}: {self.label}: {self.cause}" if self.place else f"{self.label}: {self.cause}"]
        if self.place:
            lines += ["    " + line for line in self.place.excerpt().split("\n")]
        lines += ["  " + note for note in self.notes]
        if self.hint:
            lines.append(f"  hint: {self.hint}")
        return "\n".join(lines)


class AssertionFailed(PdelError, AssertionError):
    """An `assert` that does not hold."""

    label = "assertion failed"


class LimitExceeded(PdelError):
    """Work past one of the stated limits."""


class DoesNotFit(LimitExceeded):
    """A space that this engine cannot hold, though another might."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A question naming the closest known word, or "" if none is close."""
    from difflib import get_close_matches

    by_case = {name.lower(): name for name in known if name != word}
    close = get_close_matches(word.lower(), by_case, n=1, cutoff=0.65)
    return f"did you mean `{by_case[close[0]]}`?" if close else ""
