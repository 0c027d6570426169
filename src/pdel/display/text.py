"""Answers as text for a terminal."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from heapq import nlargest
from operator import itemgetter
from typing import TYPE_CHECKING, Any
from unicodedata import combining, east_asian_width

from gmpy2 import mpfr, mpq

from pdel.values.distribution import Distribution
from pdel.values.kinds import sort_key
from pdel.values.text import brief, decimal, show

if TYPE_CHECKING:
    from pdel.answers import Answer

_BAR = 20  # characters for a probability of 1
_EIGHTHS = "▏▎▍▌▋▊▉"
_WIDEST = 60  # a longer entry sticks out of its column, so that one huge number does not pad every row


def printable(text: str) -> str:
    """The text with each control character but the line feed spelled out, so that no terminal obeys it."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join([c if c.isprintable() or c == "\n" else _escape(ord(c)) for c in text])


def _escape(code: int) -> str:
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def value_text(value: Any) -> str:
    """A value, with its decimal beside it if it is a fraction."""
    return f"{value} ({decimal(value)})" if type(value) is mpq else printable(show(value))


def short(value: Any, width: int = 60) -> str:
    """A value in so many characters. A longer number is rounded, as its first digits would mislead."""
    if is_plottable(value) and len(show(value)) > width:
        return f"≈{decimal(value)}"
    return brief(value, width)


def cut(text: str, width: int) -> str:
    """As one printable line of at most so many characters."""
    text = printable(text).replace("\n", " ")
    return text if len(text) <= width else text[: width - 1] + "…"


def amount(number: int) -> str:
    if number < 10**12:
        return f"{number:,}"
    return f"2^{number.bit_length() - 1}" if number.bit_count() == 1 else f"about {decimal(number, 3)}"


def count_text(count: int, noun: str) -> str:
    return f"{amount(count)} {noun}{'s' * (count != 1)}"


def some(texts: Sequence[str], most: int) -> str:
    return ", ".join(texts[:most]) + f" and {len(texts) - most:,} more" * (len(texts) > most)


def is_plottable(value: Any) -> bool:
    return type(value) in (int, mpq, mpfr)


def unwrapped(chances: Distribution[Any]) -> Distribution[Any]:
    """An answer whose one value is a distribution is shown as that distribution."""
    only = next(iter(chances))
    return only if len(chances) == 1 and isinstance(only, Distribution) else chances


def listed(chances: Distribution[Any], most: int | None = None) -> list[tuple[Any, Any]]:
    """The values in order with their probabilities: all, or the `most` likeliest."""
    pairs = list(chances.items())
    if most is not None and len(pairs) > most:
        comparable = all(map(is_plottable, chances.values()))
        pairs = nlargest(most, pairs, key=lambda pair: pair[1]) if comparable else pairs[:most]
    numbers = all(map(is_plottable, chances))
    return sorted(pairs, key=itemgetter(0) if numbers else lambda pair: sort_key(pair[0]))


def columns(rows: Sequence[Sequence[str]], margin: str = "") -> list[str]:
    """Rows of equal length as lines, aligned on the left."""
    padded = [_padded(column) for column in zip(*rows, strict=True)]
    return [(margin + "  ".join(row)).rstrip() for row in zip(*padded, strict=True)]


def _padded(column: Sequence[str]) -> list[str]:
    sizes = {entry: _width(entry) for entry in set(column)}
    width = max([size for size in sizes.values() if size <= _WIDEST], default=0)
    return [entry + " " * (width - sizes[entry]) for entry in column]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum([0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text])


def _bar(chance: Any) -> str:
    whole, rest = divmod(round(float(chance) * _BAR * 8), 8) if is_plottable(chance) else (0, 0)
    return "█" * whole + (_EIGHTHS[rest - 1] if rest else "")


def distribution_lines(chances: Distribution[Any], most: int | None = None) -> list[str]:
    weighed = lru_cache(1024, typed=True)(lambda chance: (value_text(chance), _bar(chance)))
    rows = [(value_text(value), *weighed(chance)) for value, chance in listed(chances, most)]
    rest = [f"… and {len(chances) - len(rows):,} more, none of them likelier"] * (len(rows) < len(chances))
    return columns([("value", "probability", ""), *rows]) + rest


def _reading(chances: Distribution[Any], most: int | None) -> tuple[str, list[str]]:
    """What fits on the first line, and the table under it."""
    if len(chances) > 1:
        return "", distribution_lines(chances, most)
    (value,) = chances
    if isinstance(value, Distribution):
        return "the distribution", distribution_lines(value, most)
    return value_text(value), []


def _under(label: str, first: str, rest: list[str]) -> list[str]:
    return [f"{label}: {first}".rstrip(), *["  " + line for line in rest]]


def answer_text(answer: Answer, *, query: bool = True, most: int | None = None) -> str:
    """The answer, under its query if that is wanted. A table gets at most `most` rows."""
    first, rest = "", list[str]()
    for region, chances in answer.findings:
        if region is None:
            first, rest = _reading(chances, most)
        else:
            rest += _under(f"when {region}", *_reading(chances, most))
    rest += [printable(note) for note in answer.notes]
    if query or first:
        lines = _under(printable(answer.text), first, rest) if query else [first, *["  " + r for r in rest]]
        return "\n".join(lines)
    return "\n".join(rest)
