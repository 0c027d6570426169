"""The one distribution type."""

from __future__ import annotations

from collections.abc import Hashable, ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from fractions import Fraction
from typing import Any, TypeVar

from pdel.values.errors import PdelError

V = TypeVar("V", bound=Hashable)


class Distribution(Mapping[V, Any]):
    """An immutable mapping from values to weights, which need not sum to 1.

    Weights of equal values add up. It equals any mapping with the same items.
    """

    __slots__ = ("_hash", "_weights")

    def __init__(self, weights: Mapping[V, Any] | Iterable[tuple[V, Any]] = ()) -> None:
        self._hash: int | None = None
        if isinstance(weights, Mapping):
            self._weights: dict[V, Any] = dict(weights)
            return
        table: dict[V, Any] = {}
        for value, weight in weights:
            table[value] = table[value] + weight if value in table else weight
        self._weights = table

    def __getitem__(self, value: V) -> Any:
        return self._weights[value]

    def __iter__(self) -> Iterator[V]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def keys(self) -> KeysView[V]:
        return self._weights.keys()

    def values(self) -> ValuesView[Any]:
        return self._weights.values()

    def items(self) -> ItemsView[V, Any]:
        return self._weights.items()

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self._weights.items()))
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return Distribution, (self._weights,)

    def __repr__(self) -> str:
        return f"Distribution({self._weights!r})"

    def _repr_html_(self) -> str:
        from pdel.display.notebook import distribution_html

        return distribution_html(self)

    def weight(self, value: V) -> Any:
        """The weight of a value, which is 0 if it is left out."""
        return self._weights.get(value, 0)

    def total(self) -> Any:
        return sum(self._weights.values())

    def normalise(self) -> Distribution[V]:
        """The same distribution, with weights that sum to 1."""
        total = self.total()
        if total == 0:
            raise PdelError("every weight is 0", "give at least one value a positive weight")
        if isinstance(total, int):
            total = Fraction(total)
        return Distribution({value: weight / total for value, weight in self._weights.items()})
