"""Random scenarios, as text. The oracle runs each statement as it is made, to keep the space small."""

import os
from contextlib import suppress
from random import Random

from tests.oracle import scenario as oracle
from tests.oracle.worlds import Refused, Space, Unspecified
from tests.properties.formulas import Vocabulary
from tests.properties.writer import Writer

MOST_WORLDS = 48

# The kinds of statement, each as often as it should be tried.
CORE = ["draw"] * 5 + ["tell"] * 6 + ["let", "define", "change", "announce", "weigh", "redraw"] * 2
CORE += [
    "actual",
    "forget",
    "family",
    "loop",
    "branch",
    "repeat",
    "newcomer",
    "recount",
    "recurse",
    "grid",
    "pick_agent",
    "round_robin",
]
BELIEFS = ["secretly"] * 4 + ["disagree"] * 3 + ["weigh_for"] * 2 + ["remember", "leak"]
CHOICES = ["choose", "maximize", "model"] * 2 + ["model", "two_models", "maximize_by_def"]
EVERYTHING = CORE + BELIEFS + CHOICES


def seeds(quick):
    """`quick` seeds, or PDEL_SEEDS: a number of seeds such as 1000, or a range such as 500:600."""
    start, _, stop = os.environ.get("PDEL_SEEDS", str(quick)).rpartition(":")
    return range(int(start or 0), int(stop))


class Story:
    """A growing scenario. `steps` has every statement tried, and `accepted` those that were no error."""

    def __init__(self, seed, kinds=EVERYTHING, **options):
        random = Random(seed)
        options = {"big": random.random() < 0.4, "partial": random.random() < 0.6} | options
        declared, agents = random.choice(
            [("A, B", ("A", "B")), ("A, B, C", ("A", "B", "C")), ("A, kid[1..2]", ("A", "kid[1]", "kid[2]"))]
        )
        self.words = Vocabulary(random, {"n": "int"}, agents=agents, **options)
        self.space, self.steps, self.accepted, self.kinds = Space(), [], [], kinds
        self.add(f"agents {declared}\nlet n = {random.randrange(3)}", self.words)
        self.add(
            self.words.fill("X ~ weighted({0: <positive>, 1: <positive>, 2: 1})", 0), self.knowing("X", "int")
        )
        while len(self.space.worlds) < 5:
            self.grow("draw")
        for agent in agents[1:]:
            self.add(self.words.but(partial=False).fill(f"tell {agent}: <prop>", 0), self.words)

    def knowing(self, name, kind):
        return Writer(self.words).declaring(name, kind)

    @property
    def text(self):
        return "\n".join(self.accepted)

    def add(self, statement, words):
        try:
            space = oracle.after(statement, self.space)
        except Refused:
            self.steps.append(statement)
            return False
        except Unspecified:
            return False
        if not min(3, len(self.space.worlds)) <= len(space.worlds) <= MOST_WORLDS:
            return False
        self.space, self.words = space, words
        self.steps.append(statement)
        self.accepted.append(statement)
        return True

    def grow(self, kind=None):
        made = getattr(Writer(self.words, self.space.private), kind or self.words.pick(self.kinds))()
        return made is not None and self.add(*made)

    def grown(self, length=8):
        for _ in range(length):
            self.grow()
        return self

    def formula(self, kind, depth, **options):
        """A formula that, if a few tries find one, differs between worlds: the others show little."""
        for _ in range(4):
            formula = self.words.but(**options).make(kind, depth)
            with suppress(Unspecified):
                if len(oracle.values(self.space, formula)) > 1:
                    break
        return formula

    def total(self, kind, depth=1, **options):
        """A formula that is defined whatever happens to the space."""
        formula = self.formula(
            kind, depth, **{"partial": False, "narrator": False, "functions": {}} | options
        )
        return f"if defined({formula}) then {formula} else {'false' if kind == 'prop' else 0}"

    def query(self):
        """A formula, at times wrapped so that its value shows in worlds that are not actual."""
        words = self.words
        kind = words.pick(["prop"] * 4 + ["num"] * 4 + ["int", "sym", "list", "set", "dist"])
        depth = words.pick([1, 2, 2, 3])
        formula = words.make(kind, depth) if words.often(0.2) else self.formula(kind, depth)
        if words.often(0.3):
            return f"values([{made_total(formula)}, {made_total(words.make('int', 0))}])"
        return formula


def made_total(formula):
    return f"(if defined({formula}) then [{formula}] else [])"
