"""schelling.pdel in memo. Usage: memo_schelling.py BARS DEPTH"""

import sys

import jax
import jax.numpy as jnp
from memo import memo

from timing import report

bars, depth = map(int, sys.argv[1:3])
Bar = jnp.arange(bars)


@jax.jit
def popularity(b):
    return jnp.where(b == 0, 11.0, 9.0)


@memo
def meet[b: Bar](level):
    me: thinks[other : chooses(b in Bar, wpp=meet[b](level - 1) if level > 0 else 1)]
    me: chooses(b in Bar, wpp=popularity(b) * Pr[other.b == b])
    return Pr[me.b == b]


report(lambda: float(meet(2 * depth - 1)[0]))
