"""rsa.pdel in memo. Usage: memo_rsa.py N DEPTH"""

import sys

import jax
import jax.numpy as jnp
import numpy as np
from memo import memo

from timing import report

n, depth = map(int, sys.argv[1:3])
rows, columns = np.ogrid[:n, :n]
lexicon = jnp.array(
    (rows == columns) | (((rows + 1) * (columns + 7) * 7919 + columns**2) % 1009 < 101), float
)
N = jnp.arange(n)


@jax.jit
def at(m, u, r):
    return m[u, r]


@memo
def literal[u: N, r: N](m: ...):
    l: knows(u)
    l: chooses(r in N, wpp=at(m, u, r))
    return Pr[l.r == r]


@memo
def listener[u: N, r: N](m: ..., t):
    l: thinks[
        s : given(r in N, wpp=1),
        s : chooses(u in N, wpp=(literal[u, r](m) if t == 1 else listener[u, r](m, t - 1)) ** 2),
    ]
    l: observes[s.u] is u
    l: knows(r)
    return l[Pr[s.r == r]]


report(lambda: float(listener(lexicon, depth).diagonal().mean()))
