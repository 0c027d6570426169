"""The constants of the language, as the evaluator and the engines hold them.

A proposition is a `bool` and a symbol a `str`. A number is an `int`, an `mpq` that is not whole, an
`mpfr` (approximate: a double with a far wider exponent) or a `Symbolic`. A list is a `tuple` and a
set a `frozenset`. The rest are `Map`, `Distribution` and `Agent`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from gmpy2 import mpfr, mpq

from pdel.values.distribution import Distribution
from pdel.values.symbolic import Symbolic


class Agent(str):
    """An agent, which reads as its name: `A`, `child[1]`."""

    __slots__ = ()


class Map(Mapping[Any, Any]):
    """`{k: v, …}`. Equal keys are all kept, since they add up in a draw and are an error in a look-up."""

    __slots__ = ("_entries", "_hash", "pairs")

    def __init__(self, pairs: Iterable[tuple[Any, Any]]) -> None:
        self.pairs = tuple(pairs)
        self._entries = dict(self.pairs)
        self._hash: int | None = None

    def __getitem__(self, key: Any) -> Any:
        return self._entries[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.pairs))
        return self._hash

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Map) and (self.repeats or other.repeats):
            return self.pairs == other.pairs
        return super().__eq__(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return Map, (self.pairs,)

    def __repr__(self) -> str:
        return repr(self._entries)

    @property
    def repeats(self) -> bool:
        return len(self._entries) < len(self.pairs)


class Undefined:
    """The absence of a value. It refuses to pass for true or false."""

    __slots__ = ()

    def __repr__(self) -> str:
        return "undefined"

    def __reduce__(self) -> str:
        return "UNDEFINED"

    def __bool__(self) -> bool:
        from pdel.values.errors import PdelError

        raise PdelError("an undefined value is neither true nor false", "test it with `is pdel.UNDEFINED`")


UNDEFINED = Undefined()


class NoValue(Exception):
    """Raised by a function on constants whose result is undefined. Its argument says why."""


_KINDS: dict[type, str] = {
    bool: "proposition",
    int: "number",
    mpq: "number",
    mpfr: "number",
    str: "symbol",
    Agent: "agent",
    tuple: "list",
    frozenset: "set",
    Map: "map",
    Undefined: "undefined value",
}
_PLAIN = frozenset({bool, int, mpq, str, Agent, Undefined})


def kind_of(value: Any) -> str:
    return _KINDS.get(type(value)) or ("number" if isinstance(value, Symbolic) else "distribution")


def is_exact(value: Any) -> bool:
    """Whether `==` on this value is the language's equality: it has no approximate or symbolic part."""
    kind = type(value)
    if kind in _PLAIN:
        return True
    if kind is tuple or kind is frozenset:
        return _PLAIN.issuperset(map(type, value)) or all(map(is_exact, value))
    if kind is Map:
        return is_exact(value.pairs)
    return isinstance(value, Distribution) and is_exact(tuple(value)) and is_exact(tuple(value.values()))


def identity(value: Any) -> Any:
    """A dictionary key that keeps apart what Python confuses: `true`, `1` and an approximate 1."""
    kind = type(value)
    if kind is bool or kind is mpfr or kind is Agent:
        return kind, value
    if kind is tuple or kind is frozenset:
        return value if _UNAMBIGUOUS.issuperset(map(type, value)) else kind(map(identity, value))
    if kind is Map:
        return kind, identity(value.pairs)
    if isinstance(value, Distribution):
        return Distribution, frozenset(map(identity, value.items()))
    return value


def identities(values: Sequence[Any]) -> Sequence[Any]:
    """The `identity` of each value, found at once if they are plain or are lists of plain values."""
    kinds = set(map(type, values))
    if kinds == {tuple}:
        kinds = set(map(type, chain.from_iterable(values)))
    return values if kinds <= _UNAMBIGUOUS else list(map(identity, values))


_UNAMBIGUOUS = frozenset({int, mpq, str})
_ORDER = ["proposition", "number", "symbol", "agent", "list", "set", "map", "distribution", "undefined value"]
_RANK = {kind: rank for rank, kind in enumerate(_ORDER)}


def sort_key(value: Any) -> tuple[Any, ...]:
    """The order in which values of any kind are listed."""
    kind = kind_of(value)
    rank = _RANK[kind]
    if isinstance(value, Symbolic):
        return rank + 0.5, str(value.to_sympy())
    if kind == "list":
        return rank, [sort_key(member) for member in value]
    if kind == "set":
        return rank, sorted(map(sort_key, value))
    if kind in ("map", "distribution"):
        return rank, sorted(map(sort_key, value.items()))
    if kind == "agent":
        return rank, value.partition("[")[0], len(value), value  # child[2] before child[10]
    return (rank,) if value is UNDEFINED else (rank, value)
