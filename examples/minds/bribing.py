"""Plausibly deniable bribing (Pinker, Nowak and Lee), as Shan and Kiselyov model it.

A driver who has been stopped says a sentence. The sentence is a small program: some constraints on five
unknown facts, and a query. It is a bribe if the query must be false. A police officer works that out
hastily, and a court with more care. The driver foresees both, and wants neither a ticket nor jail.

The slides leave out the generator of sentences. This one is a reconstruction that fits their table.
"""

from pdel import minds

FACTS = range(5)
AMBIGUOUS, HARMLESS, BRIBE = (False, True), (True,), (False,)


def generate(random):
    """A sentence: five XOR clauses of three facts each, and a query that is the AND of two facts."""
    clauses = []
    for _ in range(5):
        clauses.append((random.uniform(FACTS), random.uniform(FACTS), random.uniform(FACTS), random.flip()))
    left, right = random.uniform(FACTS), random.uniform(FACTS)
    if left == right:
        random.fail()

    def sentence(random):
        fact = [random.lazy(random.flip) for _ in FACTS]
        for a, b, c, sign in clauses:
            if fact[a]() ^ fact[b]() ^ fact[c]() != sign:
                random.fail()
        return fact[left]() and fact[right]()

    return sentence


def predict(random, innocent, sentence):
    """What becomes of a driver who says this."""
    heard = minds.sample_reify(random, sentence, samples=5, depth=2)
    if not heard:
        random.fail()  # the officer can make no sense of it
    if innocent or True in heard:
        return "ticketed"  # a naive driver, or an officer who perceives no bribe
    if random.flip():
        return "bribe taken"  # a corrupt officer
    trial = minds.sample_reify(random, sentence, samples=20, depth=4)
    return "ticketed" if minds.at_least(0.01, True, trial) else "convicted"


def prefer(random, outcome):
    """The driver dislikes a ticket, and will not go to jail."""
    if outcome == "convicted" or (outcome == "ticketed" and random.flip(0.2)):
        random.fail()


def driver(innocent):
    """A driver's choice of sentence, told by what the sentence can really mean."""

    def program(random):
        sentence = generate(random)
        prefer(random, predict(random, innocent, sentence))
        return tuple(sorted(minds.exact_reify(sentence)))

    return program


if __name__ == "__main__":
    published = {True: (0.21, 0.15, 0.64), False: (0.30, 0.18, 0.52)}
    said = {}
    print("            ambiguous   harmless      bribe")
    for innocent, name in [(True, "innocent"), (False, "bribing")]:
        table = minds.sample_reify(minds.Random(1), driver(innocent), samples=1000, depth=3).normalise()
        said[name] = shares = [float(table[meaning]) for meaning in (AMBIGUOUS, HARMLESS, BRIBE)]
        print(f"{name:10}" + "".join(f"{share:11.1%}" for share in shares))
        # Two runs of 1,000 samples differ by about 0.03 in each share.
        assert all(
            abs(ours - theirs) < 0.07 for ours, theirs in zip(shares, published[innocent], strict=True)
        )

    # The driver who means to bribe is the one who avoids saying so plainly.
    assert said["bribing"][2] < said["innocent"][2]
