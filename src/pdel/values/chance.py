"""The language's distributions, and the functions that read one.

Each `Distribution` made here has positive probabilities that sum to 1.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any

import gmpy2
from gmpy2 import mpfr, mpq

from pdel.values import numbers
from pdel.values.containers import check_size, distinct_keys, members
from pdel.values.distribution import Distribution
from pdel.values.equality import equal, has_exact_members, unified
from pdel.values.errors import PdelError
from pdel.values.kinds import Map, NoValue, is_exact, kind_of
from pdel.values.limits import limits
from pdel.values.text import brief

Chances = Distribution[Any]
_LONG = 1024  # bits of a fraction that count as one member of a collection


def total(terms: Iterable[Any]) -> Any:
    return reduce(numbers.add, terms, 0)


def sure(value: Any) -> Chances:
    return Distribution({value: 1})


def _positive(pairs: Iterable[tuple[Any, Any]], noun: str) -> Chances:
    kept = []
    for value, weight in pairs:
        if type(weight) is int and not weight:
            continue
        side = numbers.sign(weight)
        if side < 0:
            raise PdelError(f"the {noun} of {brief(value)} is {brief(weight)}", f"a {noun} must be 0 or more")
        if side:
            kept.append((value, weight))
    return Distribution(
        zip(unified([value for value, _ in kept]), [weight for _, weight in kept], strict=True)
    )


def _scaled(weights: Chances, by: Any) -> Chances:
    if len(weights) == 1:
        return sure(next(iter(weights)))
    return Distribution({value: numbers.quotient(weight, by) for value, weight in weights.items()})


def _pairs(table: Any, function: str) -> Iterable[tuple[Any, Any]]:
    if not isinstance(table, Mapping):
        cause = f"`{function}` needs a map or a distribution, but got the {kind_of(table)} {brief(table)}"
        raise PdelError(cause, "write one as `{value: number, …}`")
    return table.pairs if isinstance(table, Map) else table.items()


def as_distribution(value: Any) -> Chances:
    """What drawing from the value means."""
    if isinstance(value, Distribution):
        return value
    if type(value) in (tuple, frozenset):
        cause = f"{brief(value)} is a {kind_of(value)}, not a distribution"
        raise PdelError(cause, "write `uniform(…)` around it to draw one of its members")
    if type(value) is not Map:
        return sure(value)
    weights = _positive(value.pairs, "probability")
    mass = total(weights.values())
    if not numbers.tied(mass, 1):
        hint = "make them sum to 1, or write `weighted({…})` to have them scaled"
        raise PdelError(f"the probabilities sum to {brief(mass)}, not 1", hint)
    return _scaled(weights, mass)


def uniform(source: Any) -> Chances:
    options = unified(members(source))
    if not options:
        raise NoValue("there is nothing to draw from an empty collection")
    chances = dict.fromkeys(options, numbers.quotient(1, len(options)))
    if len(chances) < len(options):
        chances = {value: numbers.quotient(times, len(options)) for value, times in Counter(options).items()}
    return Distribution(chances)


def _complement(p: Any) -> Any:
    q = numbers.subtract(1, p)
    try:
        valid = numbers.sign(p) >= 0 and numbers.sign(q) >= 0
    except NoValue:
        raise NoValue(f"{brief(p)} is too close to 0 or 1 to call; `softmax` keeps such odds") from None
    if not valid:
        raise PdelError(f"the probability {brief(p)} is outside [0, 1]", "a probability lies between 0 and 1")
    return q


def flip(p: Any) -> Chances:
    return _positive([(False, _complement(p)), (True, p)], "probability")


def bernoulli(p: Any) -> Chances:
    return binomial(1, p)


def binomial(n: Any, p: Any) -> Chances:
    if numbers.whole(n, "the number of trials") < 0:
        raise PdelError(f"the number of trials is {brief(n)}", "it must be 0 or more")
    check_size(n + 1, "the binomial distribution")
    q = _complement(p)
    if numbers.sign(p) == 0 or numbers.sign(q) == 0:
        return sure(n * numbers.sign(p))
    odds = numbers.quotient(p, q)
    chances = [numbers.power(q, n)]
    if type(chances[0]) is mpq and n * chances[0].denominator.bit_length() > _LONG * limits.members:
        remedy = "use fewer trials, or an approximate probability such as `exp(log(1/3))`"
        raise limits.exceeded("members", "the binomial distribution has too many long fractions", remedy)
    for k in range(n):
        chances.append(numbers.multiply(chances[-1], numbers.multiply(odds, numbers.quotient(n - k, k + 1))))
    return Distribution(enumerate(chances))


def weighted(table: Any) -> Chances:
    weights = _positive(_pairs(table, "weighted"), "weight")
    if not weights:
        raise PdelError("the weights are all 0", "give at least one value a positive weight")
    return _scaled(weights, total(weights.values()))


def softmax(table: Any) -> Chances:
    pairs = _pairs(distinct_keys(table, "passed to `softmax`") if type(table) is Map else table, "softmax")
    utilities = {value: numbers.concrete(utility, "`softmax`") for value, utility in pairs}
    if not utilities:
        raise NoValue("there is nothing to draw from an empty map")
    best = max(utilities.values())
    return weighted(Map((value, numbers.exp(numbers.subtract(u, best))) for value, u in utilities.items()))


def mixture(distributions: Iterable[Chances]) -> Chances:
    """The mean of the distinct distributions."""
    distinct = dict.fromkeys(unified(tuple(distributions)))
    return _scaled(Distribution(pair for each in distinct for pair in each.items()), len(distinct))


def prob(source: Any, value: Any) -> Any:
    if Distribution in type(source).__mro__ and is_exact(value) and has_exact_members(source):
        return source.weight(value)
    pairs = _pairs(source, "prob")
    if type(source) is Map and not source.repeats and is_exact(value) and has_exact_members(source):
        return numbers.number(source.get(value, 0))
    return total(weight for key, weight in pairs if equal(key, value))


def mean(source: Any) -> Any:
    return total(numbers.multiply(value, p) for value, p in as_distribution(source).items())


def variance(chances: Chances) -> Any:
    # Measured from one of the values, so that the variance of a sure thing is exactly 0.
    origin = next(iter(chances))
    offsets = [(0 if value is origin else numbers.subtract(value, origin), p) for value, p in chances.items()]
    centre = total(numbers.multiply(offset, p) for offset, p in offsets)
    return total(numbers.multiply(numbers.power(numbers.subtract(x, centre), 2), p) for x, p in offsets)


def _bits(ratio: Any) -> Any:
    """The logarithm to base 2, exact for a power of 2."""
    if type(numbers.concrete(ratio, "the logarithm")) is not mpfr:
        top, bottom = mpq(ratio).numerator, mpq(ratio).denominator
        if gmpy2.popcount(top) == gmpy2.popcount(bottom) == 1:
            return int(top.bit_length() - bottom.bit_length())
    return numbers.log(ratio, 2)


def entropy(chances: Chances) -> Any:
    return -total(numbers.multiply(p, _bits(p)) for p in chances.values())


def divergence(first: Any, second: Any) -> Any:
    ours, theirs = as_distribution(first), as_distribution(second)
    terms = []
    for value, p in ours.items():
        q = prob(theirs, value)
        if q == 0:
            raise NoValue(f"the divergence is infinite: only the first distribution has {brief(value)}")
        terms.append(numbers.multiply(p, _bits(numbers.quotient(p, q))))
    return total(terms)
