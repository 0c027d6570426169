"""A hearer of unknown depth: does "some passed" mean "not all passed"?

A hearer of depth 0 takes words literally. A hearer of depth n imagines a speaker who wants a hearer of
depth n - 1 to guess right. The deeper the hearer, the more "some" suggests "not all". We do not know
how deep our hearer is, but we can learn about it from what they guess.
"""

from fractions import Fraction

from pdel import minds

TRUE_OF = {"none": ["none"], "some": ["some but not all", "all"], "all": ["all"]}
STATES = ["none", "some but not all", "all"]


@minds.memo
def guess(random, depth, word):
    """The state that a hearer guesses. Each mind is sure to settle on something, hence `normalise`."""

    def hearing(random):
        state = random.uniform(STATES)
        fits = state in TRUE_OF[word] if depth == 0 else say(random, depth, state) == word
        return state if fits else random.fail()

    return random.dist(minds.exact_reify(hearing).normalise())


@minds.memo
def say(random, depth, state):
    """The word of a speaker who has a shallower hearer in mind."""

    def speaking(random):
        word = random.uniform(TRUE_OF)
        return word if guess(random, depth - 1, word) == state else random.fail()

    return random.dist(minds.exact_reify(speaking).normalise())


def unknown_depth(random):
    """At each depth, even odds of thinking one step further. There is no bound."""
    depth = 0
    while random.flip():
        depth += 1
    return depth


def depth_of_one_who_guessed_all(random):
    depth = unknown_depth(random)
    return depth if guess(random, depth, "some") == "all" else random.fail()


if __name__ == "__main__":
    for depth in range(4):
        p = guess.table(depth, "some")["all"]
        print(f'a hearer of depth {depth} takes "some" for "all" with probability {p}')
        assert p == Fraction(1, 2 * depth + 2)

    # The tree of this program is endless, so no enumeration finishes. But the tree is lazy: what has
    # finished is a lower bound, and the open branches hold all that is left.
    def hearer(random):
        return guess(random, unknown_depth(random), "some")

    tree = minds.explore(minds.reify(hearer), 30)
    low = tree.finished["all"]
    high = low + sum(branch.weight for branch in tree.branches)
    print(
        f"a hearer of unknown depth does so with probability between {float(low):.9f} and {float(high):.9f}"
    )
    half_of_ln_2 = 0.34657359027997264  # the sum of 1/2^(n+1) × 1/(2n+2)
    assert low < half_of_ln_2 < high < low + 1e-8

    # Having seen that guess, we think the hearer more likely to be literal than the 1/2 we began with.
    depths = minds.sample_reify(
        minds.Random(1), depth_of_one_who_guessed_all, samples=200, depth=8
    ).normalise()
    print(f'one who guessed "all" is literal with probability about {float(depths[0]):.3f}')
    assert abs(depths[0] - 0.25 / half_of_ln_2) < 0.001
