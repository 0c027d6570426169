"""The odds of one choice. Options go by position, so that a re-run hands back its own fresh objects."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from pdel.minds.misuse import brief, caller, misuse
from pdel.minds.weights import ONE, ZERO, Weight, read_weight
from pdel.values.distribution import Distribution
from pdel.values.limits import limits

if TYPE_CHECKING:
    from random import Random

_REMEMBERED = 1024  # programs meet the same few odds again and again


class Odds:
    """The positions that have a positive weight, and their weights."""

    __slots__ = ("_bounds", "_options", "size", "total")

    def __init__(self, weights: Sequence[Weight]) -> None:
        self._options = [option for option in enumerate(weights) if option[1]]
        self._bounds: list[float] | None = None
        self.size = len(self._options)
        self.total: Weight = sum(weights, ZERO)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Odds) and (self.size, self._options) == (other.size, other._options)

    def options(self) -> list[tuple[int, Weight]]:
        return self._options

    def normalised(self) -> Odds:
        if self.total == 1:
            return self
        odds = Odds(())
        odds._options = [(index, weight / self.total) for index, weight in self._options]
        odds.size, odds.total = self.size, ONE
        return odds

    def sample(self, generator: Random) -> int:
        if self._bounds is None:
            self._bounds = list(accumulate([float(weight / self.total) for _, weight in self._options[:-1]]))
        return self._options[bisect(self._bounds, generator.random())][0]


class EvenOdds(Odds):
    """Equal weights, which a sampler never needs to list."""

    __slots__ = ()

    def __init__(self, size: int) -> None:
        super().__init__(())
        self.size, self.total = size, ONE

    def options(self) -> list[tuple[int, Weight]]:
        if self.size > limits.members:
            what = f"a choice among {self.size:,} values is too wide to explore"
            raise limits.exceeded("members", what, "use `rejection_reify`", caller())
        weight = ONE / self.size
        return [(index, weight) for index in range(self.size)]

    def sample(self, generator: Random) -> int:
        return generator.randrange(self.size)


# Each kind of draw describes itself by a key, which a re-run only compares. These make its odds.


def of_flip(p: Any) -> Odds:
    try:
        return _of_flip(p)
    except TypeError:  # not hashable, so no number
        return _of_flip.__wrapped__(p)


@lru_cache(_REMEMBERED, typed=True)
def _of_flip(p: Any) -> Odds:
    weight = read_weight(p)
    if weight > 1:
        raise misuse(f"the probability {brief(p)} is above 1", "give `flip` a number from 0 to 1")
    return Odds((weight, 1 - weight))


def of_uniform(items: Sequence[Any]) -> Odds:
    try:
        return _of_size(len(items))
    except OverflowError:
        raise misuse(f"{items} has too many members", "build the number from several draws") from None


_of_size = lru_cache(_REMEMBERED)(EvenOdds)


def of_dist(key: tuple[Sequence[Any], Odds | tuple[Any, ...]]) -> Odds:
    weights = key[1]
    if isinstance(weights, Odds):
        return weights
    if len(weights) <= 16 and {int, float}.issuperset(map(type, weights)):  # cheaper to hash than to read
        return _of_few_weights(*weights)
    return _of_weights(*weights)


def _of_weights(*weights: Any) -> Odds:
    return Odds([read_weight(weight) for weight in weights])


_of_few_weights = lru_cache(_REMEMBERED, typed=True)(_of_weights)


def of_pick(odds: Odds) -> Odds:
    return odds


class _ReadTables:
    """The distributions drawn from lately, so that a draw from a long one need not read it again.

    They go by identity: equal tables may list different objects, in another order.
    """

    def __init__(self) -> None:
        self._keys: dict[int, tuple[Distribution[Any], tuple[Sequence[Any], Odds]]] = {}
        self._entries = 0

    def key(self, table: Distribution[Any]) -> tuple[Sequence[Any], Odds]:
        known = self._keys.get(id(table))
        if known is None:
            if len(self._keys) >= _REMEMBERED or self._entries > _REMEMBERED**2:
                self._keys, self._entries = {}, 0
            known = self._keys[id(table)] = table, (tuple(table), _of_weights(*table.values()))
            self._entries += len(table)
        return known[1]


_read_tables = _ReadTables()


def dist_key(weights: Mapping[Any, Any]) -> tuple[Sequence[Any], Odds | tuple[Any, ...]]:
    """The values and the weights of a mapping, as they are now."""
    if type(weights) is Distribution:
        return _read_tables.key(weights)
    if type(weights) is not dict and not isinstance(weights, Mapping):
        raise misuse(
            f"`dist` needs a mapping from values to weights, not {brief(weights)}",
            "write `random.dist({value: weight, …})`; `minds.collate` makes one from (value, weight) pairs",
        )
    return tuple(weights), tuple(weights.values())


def in_order(items: Iterable[Any]) -> Sequence[Any]:
    """The items as they are now, in an order that is the same in every run and every process."""
    if isinstance(items, (set, frozenset)):
        if any(repr(item) == object.__repr__(item) for item in items):
            raise misuse("a set of these objects has no lasting order", "give `uniform` a list")
        return tuple(sorted(items, key=None if {int}.issuperset(map(type, items)) else repr))
    if type(items) is not list and not isinstance(items, Iterable):
        raise misuse(
            f"`uniform` needs a collection, not {brief(items)}",
            "write `random.uniform(range(1, 7))` for a die",
        )
    return tuple(items)
