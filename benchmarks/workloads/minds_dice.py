"""The first of n dice, given that they sum to 4n or more. Prints the probability of a six."""

import sys

from pdel import minds

n = int(sys.argv[1])


def program(random):
    dice = [random.uniform(range(1, 7)) for _ in range(n)]
    return dice[0] if sum(dice) >= 4 * n else random.fail()


print(minds.exact_reify(program).normalise()[6])
