"""sum_and_product.pdel in memo. Usage: memo_sum_and_product.py LIMIT

Each announcement is a mask over the pairs. To know something is to give it probability 1.
"""

import sys

import jax
import jax.numpy as jnp
import numpy as np
from memo import memo

from timing import report

limit = int(sys.argv[1])
pairs = np.array([(x, y) for x in range(2, limit) for y in range(x + 1, limit - x + 1)])
sums, products = jnp.array(pairs.sum(axis=1)), jnp.array(pairs.prod(axis=1))
Pair = jnp.arange(len(pairs))


@jax.jit
def at(table, pair):
    return table[pair]


@memo
def credence[truth: Pair](possible: ..., heard: ..., fact: ...):
    agent: knows(truth)
    agent: chooses(pair in Pair, wpp=at(possible, pair) * (at(heard, pair) == at(heard, truth)))
    return Pr[at(fact, agent.pair)]


@memo
def guess[truth: Pair](possible: ..., heard: ...):
    agent: knows(truth)
    agent: chooses(pair in Pair, wpp=at(possible, pair) * (at(heard, pair) == at(heard, truth)))
    return Pr[agent.pair == truth]


def solve():
    certain = 1 - 1e-4  # float32 does not sum to exactly 1
    possible = jnp.ones(len(pairs), bool)
    possible &= credence(possible, sums, guess(possible, products) < certain) > certain
    possible &= guess(possible, products) > certain
    possible &= guess(possible, sums) > certain
    (answer,) = pairs[np.asarray(possible)].tolist()
    return answer


report(solve)
