"""Built-in functions on whole vectors. Whatever is in doubt is left to `values`, value by value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pdel.engines.space import Mask, Term
from pdel.engines.table.columns import Combinations, TableColumn, per_group
from pdel.engines.table.distributions import Listing
from pdel.engines.table.vectors import (
    ALMOST_ONE,
    HUGE,
    TINY,
    Array,
    Ratios,
    Vector,
    concatenate,
    kind,
    objects,
    to_list,
    to_ratios,
    to_vector,
)
from pdel.engines.table.weights import as_doubles, total_reach, whole_multiple
from pdel.values import chance
from pdel.values.kinds import Map
from pdel.values.numbers import NEARLY

_FEW = 8  # combinations of values below which numpy gains nothing
_EXPONENT = 300  # no difference of two underflows, or is rounded by as much as `TOO_CLOSE`


def built_in(function: str, terms: Sequence[Term], care: Mask) -> Term | None:
    outcomes, terms = (terms[0], terms[1:]) if function in ("weighted", "softmax") else ((False, True), terms)
    columns = [term for term in terms if isinstance(term, TableColumn)]
    if any(each.kind == "O" for each in columns) or all(len(each.values) < _FEW for each in columns):
        return None
    combinations = Combinations(terms, care)
    vectors = combinations.vectors()
    numbers = vectors if len(vectors) == 1 else vectors[: len(outcomes)]
    if len(combinations.found) < _FEW or not set("irf").issuperset(map(kind, numbers)):
        return None
    if function in ("exp", "log"):
        results = (_exp if function == "exp" else _log)(numbers[0])
    else:
        if function == "flip":
            odds = _flip(numbers[0])
        else:
            offered = np.stack(vectors[len(outcomes) :], axis=1)  # type: ignore[arg-type]
            odds = (_softmax if function == "softmax" else _weighted)(numbers, offered)
        results = odds and _distributions(outcomes, *odds)
    return None if results is None else per_group(combinations.groups, combinations.for_groups(results))


def _approximate(results: Array, exact: Array) -> Array:
    results[(results == 1) & ~exact] = ALMOST_ONE
    return results


def _exp(vector: Vector) -> Array | None:
    x = as_doubles(vector)
    return None if abs(x).max() > 2 * _EXPONENT else _approximate(np.exp(x), x == 0)


def _log(vector: Vector) -> Array | None:
    x = as_doubles(vector)
    one = x == 1 if kind(vector) != "r" else to_ratios(vector).numerators == to_ratios(vector).denominators
    # Near 1, the rounding of an exact number would be much of its logarithm.
    if x.min() <= 0 or ((abs(x - 1) < (NEARLY if kind(vector) == "f" else 1e-3)) & ~one).any():
        return None
    return _approximate(np.log(x), one)


Odds = tuple[Array, Vector]  # which outcomes each distribution has, and their chances one after another


def _flip(p: Vector) -> Odds | None:
    if kind(p) == "f":
        yes = as_doubles(p)
        if yes.min() < 0 or ((yes > 1 - NEARLY) & (yes != 1)).any():
            return None
        chances = np.stack([_approximate(1 - yes, yes == 0), yes], axis=1)
        return chances > 0, chances[chances > 0]
    yes, both = to_ratios(p).numerators, to_ratios(p).denominators
    if yes.min() < 0 or (yes > both).any():
        return None
    return _shares(np.stack([both - yes, yes], axis=1))


def _shares(weights: Array) -> Odds:
    present = weights > 0
    return present, Ratios(weights[present], weights.sum(axis=1, dtype=np.int64).repeat(present.sum(axis=1)))


def _weighted(vectors: Sequence[Vector], offered: Array) -> Odds | None:
    if "f" not in map(kind, vectors):
        whole = whole_multiple(concatenate(vectors))[0]
        if whole.dtype.kind != "i" or total_reach(whole) > 2**62:
            return None
        weights = whole.reshape(len(vectors), -1).T * offered
        return _shares(weights) if weights.min() >= 0 and weights.any(axis=1).all() else None
    weights = np.stack(list(map(as_doubles, vectors)), axis=1) * offered
    present = weights > 0
    if weights.min() < 0 or not present.any(axis=1).all():
        return None
    if weights.max() > HUGE**0.5 or weights[present].min() < TINY**0.5:
        return None
    rounded = (present & (weights != 1) & np.array([kind(each) == "f" for each in vectors])).any(axis=1)
    return _normalised(weights, present, ~rounded, vectors, chance.weighted)


def _softmax(vectors: Sequence[Vector], offered: Array) -> Odds | None:
    utilities = np.stack(list(map(as_doubles, vectors)), axis=1)
    if not offered.any(axis=1).all() or abs(utilities[offered]).max() > _EXPONENT:
        return None
    gaps = utilities - utilities.max(axis=1, where=offered, initial=-np.inf, keepdims=True)
    gaps[~offered] = 0
    return _normalised(np.exp(gaps) * offered, offered, gaps.min(axis=1) > -NEARLY, vectors, chance.softmax)


def _normalised(
    weights: Array, present: Array, doubtful: Array, vectors: Sequence[Vector], exactly: Callable[[Map], Any]
) -> Odds:
    """A `doubtful` distribution may be exact, and is worked out on its own."""
    sizes = present.sum(axis=1)
    chances = _approximate(
        (weights / weights.sum(axis=1, keepdims=True))[present], (sizes == 1).repeat(sizes)
    )
    rows = (doubtful & (sizes > 1)).nonzero()[0]
    if not len(rows):
        return present, chances
    mixed, ends = to_list(chances), sizes.cumsum()
    for row, *values in zip(rows, *(to_list(each.take(rows)) for each in vectors), strict=True):
        table = Map((place, values[place]) for place in present[row].nonzero()[0].tolist())
        mixed[ends[row] - sizes[row] : ends[row]] = exactly(table).values()
    return present, to_vector(mixed)


def _distributions(outcomes: Sequence[Any], present: Array, chances: Vector) -> Array:
    starts = np.concatenate([[0], present.sum(axis=1).cumsum()])
    return objects(Listing(to_vector(outcomes), present.nonzero()[1], chances, starts).distributions())
