"""The types of the language. `UNKNOWN` fits everywhere, and leaves the check to the evaluator."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import Any, NamedTuple

from pdel.values.kinds import kind_of

_DEEPEST = 5  # collections nested more deeply have unknown members, so that there are only so many types


class Type(NamedTuple):
    """`parts` has the type of a collection's members, and for a map then that of its entries."""

    kind: str
    parts: tuple[Type, ...] = ()

    @property
    def member(self) -> Type:
        """What a loop over it visits: a map's keys, and a distribution's values."""
        return self.parts[0] if self.parts else UNKNOWN

    @property
    def entry(self) -> Type:
        return self.parts[-1] if self.parts else UNKNOWN

    @property
    def value(self) -> Type:
        """Anywhere but before an index, a family is the list of its members."""
        return Type("list", self.parts) if self.kind == "family" else self

    def may_be(self, *kinds: str) -> bool:
        return self.kind in kinds or self.kind == "value"

    def _text(self, plural: str) -> str:
        noun = "families" if plural and self.kind == "family" else self.kind + plural
        if all(part == UNKNOWN for part in self.parts):
            return noun
        link = {"map": "from", "distribution": "over"}.get(self.kind, "of")
        return f"{noun} {link} " + " to ".join(part._text("s") for part in self.parts)

    def __str__(self) -> str:
        return self._text("")

    def described(self) -> str:
        return f"{'an' if self.kind == 'agent' else 'a'} {self}"


UNKNOWN = Type("value")
PROPOSITION = Type("proposition")
NUMBER = Type("number")
SYMBOL = Type("symbol")
AGENT = Type("agent")
COLLECTIONS = ("list", "set", "map", "distribution")
_CHANCES = {"map", "distribution"}


def holding(kind: str, *parts: Type) -> Type:
    """A list, set, map, distribution or family of these parts."""
    return Type(kind, tuple([_cut(part, _DEEPEST) for part in parts]))


def _cut(whole: Type, depth: int) -> Type:
    if not whole.parts:
        return whole
    return Type(whole.kind, tuple([_cut(part, depth - 1) for part in whole.parts])) if depth else UNKNOWN


def join(a: Type, b: Type) -> Type:
    """What can be said of a value that has one type or the other."""
    if a == b:
        return a
    if a.kind == b.kind:
        return Type(a.kind, tuple(map(join, a.parts, b.parts)))
    return UNKNOWN


def join_all(types: Iterable[Type]) -> Type:
    return reduce(join, set(types) or {UNKNOWN})


def comparable(a: Type, b: Type) -> bool:
    """Whether asking if two such values are equal makes sense."""
    if UNKNOWN in (a, b):
        return True
    if {a.kind, b.kind} == _CHANCES:
        return comparable(a.member, b.member) and (a if a.kind == "map" else b).entry.may_be("number")
    return a.kind == b.kind and all(map(comparable, a.parts, b.parts))


def type_of(value: Any) -> Type:
    """The type of a constant."""
    kind = kind_of(value)
    if kind not in COLLECTIONS:
        return Type(kind) if kind in ("proposition", "number", "symbol", "agent") else UNKNOWN
    sides = (value, value.values()) if kind == "map" else (value,)
    return holding(kind, *map(_common_type, sides))


def _common_type(values: Iterable[Any]) -> Type:
    # One plain value of each class is enough, which matters for a table of millions.
    samples = dict(zip(map(type, values), values, strict=True)).values()
    nested = any(kind_of(sample) in COLLECTIONS for sample in samples)
    return join_all(map(type_of, values if nested else samples))
