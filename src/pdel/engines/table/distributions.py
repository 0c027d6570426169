"""Many distributions at once, in arrays."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from operator import is_not
from typing import Any

import numpy as np

from pdel.engines.space import Term
from pdel.engines.table.columns import (
    Combinations,
    SparseColumn,
    TableColumn,
    column,
    factorised,
    sparse_codes,
)
from pdel.engines.table.layout import pairing, sort_stably
from pdel.engines.table.vectors import (
    Array,
    Vector,
    concatenate,
    integer_type,
    kind,
    objects,
    to_list,
    to_vector,
)
from pdel.values.distribution import Distribution
from pdel.values.kinds import identities, is_exact

_SHORT = 64  # values of a distribution


class Listing:
    """Distribution `i` gives `outcomes[codes[e]]` the chance `chances[e]`, for `e` from `starts[i]` on."""

    def __init__(self, outcomes: Vector, codes: Array, chances: Vector, starts: Array) -> None:
        self.outcomes = outcomes
        self.codes = codes
        self.chances = chances
        self.starts = starts

    def distributions(self) -> list[Distribution[Any]]:
        return [_Listed(self, index) for index in range(len(self.starts) - 1)]

    def sizes(self) -> Array:
        return self.starts[1:] - self.starts[:-1]

    def entries(self, indexes: Array) -> Array:
        """The entries of these distributions, one after another."""
        sizes = self.sizes().take(indexes)
        ends = sizes.cumsum()
        return np.asarray(np.arange(ends[-1]) + (self.starts.take(indexes) - ends + sizes).repeat(sizes))


class _Listed(Distribution[Any]):
    """A distribution that becomes a dictionary only if somebody reads it as one."""

    __slots__ = ("index", "listing")

    def __init__(self, listing: Listing, index: int) -> None:
        self._hash = None
        self.listing = listing
        self.index = index

    def __len__(self) -> int:
        return int(self.listing.starts[self.index + 1] - self.listing.starts[self.index])

    def __getattr__(self, name: str) -> Any:
        if name != "_weights":
            raise AttributeError(name)
        listing = self.listing
        entries = np.arange(listing.starts[self.index], listing.starts[self.index + 1])
        outcomes = to_list(listing.outcomes.take(listing.codes.take(entries)))
        self._weights = dict(zip(outcomes, to_list(listing.chances.take(entries)), strict=True))
        return self._weights


def listed(distributions: Sequence[Any]) -> tuple[Listing, Array]:
    """One listing that has all the distributions, and the index of each in it."""
    if set(map(type, distributions)) == {_Listed} and len({each.listing for each in distributions}) == 1:
        return distributions[0].listing, np.array([each.index for each in distributions])
    if len(distributions) > 1:
        return _listing(distributions), np.arange(len(distributions))
    if _recent[0] is not distributions[0]:  # a loop or a model draws from one prior again and again
        _recent[:] = distributions[0], _listing(distributions)
    return _recent[1], np.zeros(1, dtype=np.intp)


_recent: list[Any] = [None, None]


def _listing(distributions: Sequence[Distribution[Any]]) -> Listing:
    outcomes = [value for each in distributions for value in each]
    chances = [chance for each in distributions for chance in each.values()]
    codes = np.arange(len(outcomes))
    if len(distributions) > 1:
        codes, distinct = factorised(objects(outcomes), identities(outcomes))
        outcomes = to_list(distinct)
    starts = np.cumsum([0, *map(len, distributions)])
    # A uniform distribution repeats one object, and converting a fraction is slow.
    changes = np.array([True, *map(is_not, chances, chances[1:])])
    vector = to_vector(list(compress(chances, changes))).take(changes.cumsum() - 1)
    return Listing(to_vector(outcomes), codes, vector, starts)


def look_up(source: Term, value: Term) -> Term | None:
    """`prob(source, value)` for many distributions and values at once."""
    if not (value.is_exact if isinstance(value, TableColumn) else is_exact(value)):
        return None
    sources, values = Combinations([source], True), Combinations([value], True)
    kinds = set(map(type, sources.values[0]))
    if not all(issubclass(each, Distribution) for each in kinds):
        return None
    if not isinstance(value, TableColumn) and (kinds != {_Listed} or len(sources.values[0][0]) > _SHORT):
        return None  # one look in each dictionary is quicker
    source_is_outer = sources.groups.span.inner >= values.groups.span.inner
    pairs = pairing(
        *((sources.groups, values.groups) if source_is_outer else (values.groups, sources.groups))
    )
    listing, indexes = listed(sources.values[0])
    outcomes = to_list(listing.outcomes)
    if not is_exact(tuple(outcomes)):
        return None
    labels = {each: label for label, each in enumerate(values.values[0])}
    entries = listing.entries(indexes)
    wanted = np.array([labels.get(each, -1) for each in outcomes], integer_type(-1, len(labels)))
    wanted = wanted.take(listing.codes.take(entries))
    owners = np.arange(len(indexes), dtype=integer_type(0, len(indexes))).repeat(
        listing.sizes().take(indexes)
    )
    if wanted.min(initial=0) < 0:
        owners, entries, wanted = (each[wanted >= 0] for each in (owners, entries, wanted))
    if not len(entries):
        return 0
    # Put the chances in the order of the pairs. The owners ascend already.
    chances = listing.chances.take(entries)
    if source_is_outer:
        places = owners * np.intp(len(labels)) + wanted
        order = places.argsort()
        places = places.take(order)
    else:
        wanted, order = sort_stably(wanted, len(labels))
        places = wanted * np.intp(len(indexes)) + owners.take(order)
    zero = np.zeros(1) if kind(chances) == "f" else to_vector([0])
    if pairs.labels is None and len(places) == pairs.groups:
        return column(pairs.span, None, chances.take(order))
    chances = concatenate([zero, chances.take(order)])  # so that code 0 is a value that is left out
    if pairs.labels is None:
        return SparseColumn(pairs.span, places, chances)
    if pairs.groups > 4 * pairs.span.size:
        nearest = places.searchsorted(pairs.labels)
        codes = np.where(places.take(nearest, mode="clip") == pairs.labels, nearest + 1, 0)
    else:
        codes = sparse_codes(pairs.groups, places).take(pairs.labels)
    return column(pairs.span, codes, chances)
