"""Nested hearers and speakers. Word w means "at least w" of 0..n-1. Prints how likely "0" is taken for 0."""

import sys
from functools import cache

from pdel import minds

n, depth = map(int, sys.argv[1:])


@cache
def hearer(word, depth):
    def program(random):
        state = random.uniform(range(n))
        fits = state >= word if depth == 0 else random.dist(speaker(state, depth)) == word
        return state if fits else random.fail()

    return approximate(minds.exact_reify(program))


@cache
def speaker(state, depth):
    def program(random):
        word = random.uniform(range(n))
        return word if random.dist(hearer(word, depth - 1)) == state else random.fail()

    return approximate(minds.exact_reify(program))


def approximate(table):
    """In floats, as WebPPL has it: exact weights would multiply their digits at each depth."""
    return minds.Distribution({value: float(weight) for value, weight in table.normalise().items()})


print(hearer(0, depth)[0])
