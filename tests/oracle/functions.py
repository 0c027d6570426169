"""The operators and built-in functions that look at one world only. Their arguments are defined."""

import itertools
import math
import operator
from fractions import Fraction

from tests.oracle.worlds import UNDEFINED, Dist, Malformed, Map, Unspecified, order


def whole(number):
    if number.denominator != 1:
        raise Unspecified("a fraction where a whole number belongs")
    return int(number)


def members(collection):
    if isinstance(collection, Map | Dist):
        raise Unspecified("the members of a map")
    return sorted(collection, key=order) if isinstance(collection, frozenset) else list(collection)


def arithmetic(sign, left, right):
    if sign in ("/", "//", "mod") and right == 0:
        return UNDEFINED
    match sign:
        case "+":
            return left | right if isinstance(left, frozenset) else left + right
        case "-":
            return left - right
        case "*":
            return left * right
        case "/":
            return left / right
        case "//":
            return Fraction(left // right)
        case "mod":
            return left % right
    raise AssertionError(sign)


def power(base, exponent):
    return UNDEFINED if base == 0 and exponent < 0 else base ** whole(exponent)


def item(collection, index):
    if isinstance(collection, Map):
        if len(dict(collection.pairs)) < len(collection.pairs):
            raise Malformed("equal keys in a map that is looked up")
        return dict(collection.pairs).get(index, UNDEFINED)
    return collection[whole(index)] if 0 <= whole(index) < len(collection) else UNDEFINED


def as_distribution(value):
    """What is drawn from when `value` stands after `~`."""
    if isinstance(value, Dist):
        return value
    if isinstance(value, Map):
        if sum(weight for _, weight in value.pairs) != 1:
            raise Malformed("probabilities that do not sum to 1")
        return Dist.of(value.pairs)
    if isinstance(value, tuple | frozenset):
        raise Malformed("a collection in place of a distribution")
    return Dist.of([(value, 1)])


def extreme(pick):
    def function(*arguments):
        candidates = members(arguments[0]) if len(arguments) == 1 else arguments
        return pick(candidates, default=UNDEFINED)

    return function


def replaced(values, index, value):
    if item(values, index) is UNDEFINED:
        return UNDEFINED
    return tuple(value if at == index else old for at, old in enumerate(values))


def binomial(n, p):
    if n < 0 or not 0 <= p <= 1:
        raise Malformed("no such binomial")
    n = whole(n)
    return Dist.of((Fraction(k), math.comb(n, k) * p**k * (1 - p) ** (n - k)) for k in range(n + 1))


TESTS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "~=": lambda a, b: abs(a - b) <= max(abs(a), abs(b)) / 10**9,
    "in": lambda value, collection: value in members(collection),
    "not in": lambda value, collection: value not in members(collection),
}

FUNCTIONS = {
    "I": Fraction,
    "abs": abs,
    "min": extreme(min),
    "max": extreme(max),
    "floor": lambda x: Fraction(math.floor(x)),
    "ceil": lambda x: Fraction(math.ceil(x)),
    "sum": lambda c: Fraction(sum(c)),
    "prod": lambda c: Fraction(math.prod(c)),
    "count": lambda c: Fraction(members(c).count(True)),
    "len": lambda c: Fraction(len(members(c))),
    "replace": replaced,
    "subsets": lambda c, k: tuple(map(frozenset, itertools.combinations(members(c), whole(k)))),
    "permutations": lambda c: tuple(itertools.permutations(members(c))),
    "uniform": lambda c: Dist.of((value, 1) for value in members(c)),
    "flip": lambda p: Dist.of([(True, p), (False, 1 - p)]),
    "bernoulli": lambda p: binomial(Fraction(1), p),
    "binomial": binomial,
    "weighted": lambda weights: Dist.of(weights.pairs),
    "prob": lambda d, value: as_distribution(d).prob(value),
    "mean": lambda d: sum(value * p for value, p in as_distribution(d).pairs),
}
