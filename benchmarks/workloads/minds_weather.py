"""A hidden Markov model of n days, enumerated path by path. Prints the probability of rain on the last."""

import sys

from pdel import minds

n = int(sys.argv[1])
LIKELIHOOD = {True: {True: 0.9, False: 0.2}, False: {True: 0.1, False: 0.8}}  # by umbrella, then by rain


def program(random):
    rain = random.flip()
    for day in range(n):
        rain = random.flip(0.7 if rain else 0.3)
        random.dist({None: LIKELIHOOD[day % 3 > 0][rain]})
    return rain


print(minds.exact_reify(program).normalise()[True])
