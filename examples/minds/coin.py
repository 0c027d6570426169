"""A coin judged by a reasoner who takes two samples.

The coin is fair or always comes up true, at even odds. Someone who knows which is asked:
"Is the probability of true at least 0.3?" The right answer is yes either way. What will they say?
"""

from fractions import Fraction

from pdel import minds


def answer_of(reason):
    """The program that makes a coin, and asks a mind that reasons in this way about it."""

    def program(random):
        always_true = random.flip()

        def coin(random):
            return always_true or random.flip()

        return minds.at_least(0.3, True, reason(random, coin))

    return program


def exactly(random, coin):
    return minds.exact_reify(coin)


def by_two_samples(random, coin):
    return minds.rejection_reify(random, coin, samples=2)


def by_looking_ahead(random, coin):
    return minds.sample_reify(random, coin, samples=2, depth=0)


if __name__ == "__main__":
    # We reason exactly about each of them.
    yes = {}
    for reason in (exactly, by_two_samples, by_looking_ahead):
        yes[reason] = minds.exact_reify(answer_of(reason))[True]
        print(f"reasoning {reason.__name__.replace('_', ' ')}: yes with probability {yes[reason]}")

    assert yes[exactly] == 1
    # The sampler errs only if the coin is fair and both samples come up false: 1/2 × 1/4.
    assert yes[by_two_samples] == Fraction(7, 8)
    # Looking ahead finds both sides of the coin before anything is left to chance.
    assert yes[by_looking_ahead] == 1
