"""The odds of one choice. Options go by position, so that a re-run hands back its own fresh objects."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from types import NoneType
from typing import TYPE_CHECKING, Any, TypeAlias

from pdel.minds.misuse import brief, caller, misuse
from pdel.minds.weights import ONE, ZERO, Weight, read_weight
from pdel.values.distribution import Distribution
from pdel.values.limits import limits

if TYPE_CHECKING:
    from random import Random

_REMEMBERED = 1024  # programs meet the same few odds again and again


class Odds:
    """The positions that have a positive weight, and their weights."""

    __slots__ = ("_bounds", "_normalised", "_options", "_total", "size")

    def __init__(self, weights: Sequence[Weight]) -> None:
        self._options = [option for option in enumerate(weights) if option[1]]
        self._bounds: list[float] | None = None
        self.size = len(self._options)
        self._total: Weight | None = None
        self._normalised: Odds | None = None

    @property
    def total(self) -> Weight:
        if self._total is None:  # enumeration never asks, and a sum of long fractions is costly
            self._total = sum([weight for _, weight in self._options], ZERO)
        return self._total

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Odds) and (self.size, self._options) == (other.size, other._options)

    def options(self) -> list[tuple[int, Weight]]:
        return self._options

    def normalised(self) -> Odds:
        if self.total == 1:
            return self
        if self._normalised is None:
            odds, total = Odds(()), self.total
            odds._options = [(index, weight / total) for index, weight in self._options]
            odds.size, odds._total = self.size, ONE
            self._normalised = odds
        return self._normalised

    def sample(self, generator: Random) -> int:
        if self._bounds is None:
            self._bounds = list(accumulate([float(weight / self.total) for _, weight in self._options[:-1]]))
        return self._options[bisect(self._bounds, generator.random())][0]


class EvenOdds(Odds):
    """Equal weights, which a sampler never needs to list."""

    __slots__ = ()

    def __init__(self, size: int) -> None:
        super().__init__(())
        self.size, self._total = size, ONE

    def options(self) -> list[tuple[int, Weight]]:
        if self.size > limits.members:
            what = f"a choice among {self.size:,} values is too wide to explore"
            raise limits.exceeded("members", what, "use `rejection_reify`", caller())
        weight = ONE / self.size
        return [(index, weight) for index in range(self.size)]

    def sample(self, generator: Random) -> int:
        return generator.randrange(self.size)


# The values, their weights, and a mapping that stands for both, if there is one. A re-run that passes the
# same distribution, or an equal dict, can be handed one of these very values.
DistKey: TypeAlias = tuple[Sequence[Any], Odds | tuple[Any, ...], Mapping[Any, Any] | None]
_INTERCHANGEABLE = frozenset({NoneType, bool, int, str})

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


def of_dist(key: DistKey) -> Odds:
    weights = key[1]
    if isinstance(weights, Odds):
        return weights
    try:
        return (_of_few_weights if len(weights) <= 32 else _of_many_weights)(*weights)
    except TypeError:  # not hashable, so no number
        return _of_weights(*weights)


def _of_weights(*weights: Any) -> Odds:
    return Odds([read_weight(weight) for weight in weights])


_of_few_weights = lru_cache(_REMEMBERED, typed=True)(_of_weights)
_of_many_weights = lru_cache(16, typed=True)(_of_weights)


def of_pick(odds: Odds) -> Odds:
    return odds


class _ReadTables:
    """The distributions drawn from lately, so that a draw from a long one need not read it again.

    They go by identity: equal tables may list different objects, in another order.
    """

    def __init__(self) -> None:
        self._keys: dict[int, DistKey] = {}
        self._entries = 0

    def key(self, table: Distribution[Any]) -> DistKey:
        known = self._keys.get(id(table))
        if known is None:
            if len(self._keys) >= _REMEMBERED or self._entries > _REMEMBERED**2:
                self._keys, self._entries = {}, 0
            known = self._keys[id(table)] = tuple(table), _of_weights(*table.values()), table
            self._entries += len(table)
        return known


_read_tables = _ReadTables()


def dist_key(weights: Mapping[Any, Any]) -> DistKey:
    """The values and the weights of a mapping, as they are now."""
    if type(weights) is Distribution:
        return _read_tables.key(weights)
    if type(weights) is not dict and not isinstance(weights, Mapping):
        raise misuse(
            f"`dist` needs a mapping from values to weights, not {brief(weights)}",
            "write `random.dist({value: weight, …})`; `minds.collate` makes one from (value, weight) pairs",
        )
    values = tuple(weights)
    copy = dict(weights) if _INTERCHANGEABLE.issuperset(map(type, values)) else None
    return values, tuple(weights.values()), copy


def in_order(items: Iterable[Any]) -> Sequence[Any]:
    """The items as they are now, in an order that is the same in every run and every process."""
    if isinstance(items, (set, frozenset)):
        if set(map(type, items)) in ({int}, {str}):
            return tuple(sorted(items))
        if any(repr(item) == object.__repr__(item) for item in items):
            raise misuse("a set of these objects has no lasting order", "give `uniform` a list")
        return tuple(sorted(items, key=repr))
    if type(items) is not list and not isinstance(items, Iterable):
        raise misuse(
            f"`uniform` needs a collection, not {brief(items)}",
            "write `random.uniform(range(1, 7))` for a die",
        )
    return tuple(items)
