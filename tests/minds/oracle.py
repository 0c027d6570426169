"""A slow, obvious `minds`, which keeps and shares nothing, and random programs to run on both."""

import random as standard
from collections import Counter
from fractions import Fraction

from pdel.minds import Distribution


class Suspend(BaseException):
    pass


class Source:
    def __init__(self, decide):
        self.decide = decide

    def dist(self, weights):
        return self.decide({value: Fraction(weight) for value, weight in weights.items() if weight})

    def flip(self, p=Fraction(1, 2)):
        return self.dist({True: p, False: 1 - p})

    def uniform(self, items):
        return items[self.dist({index: Fraction(1, len(items)) for index in range(len(items))})]

    def fail(self):
        self.dist({})

    def lazy(self, thunk):
        drawn = []

        def force():
            if not drawn:
                drawn.append(thunk())
            return drawn[0]

        return force

    def once(self, thunk):
        return thunk()


def force(program, branches, table):
    """Run each (weight, choices) one step. The survivors are (weight, choices, options)."""
    survivors = []
    for weight, choices in branches:
        left, signal = list(choices), Suspend()

        def decide(options, left=left, signal=signal):
            if left:
                return left.pop(0)
            signal.options = options
            raise signal

        try:
            value = program(Source(decide))
            table[value] += weight
        except Suspend as stop:
            if stop is not signal:
                raise
            if stop.options:
                survivors.append((weight, choices, stop.options))
    return survivors


def spread(survivors):
    return [(w * p, [*choices, value]) for w, choices, options in survivors for value, p in options.items()]


def explore(program, depth):
    table = Counter()
    branches = spread(force(program, [(1, [])], table))
    for _ in range(depth + 1):
        branches = spread(force(program, branches, table))
    return table, branches


def exact_reify(program):
    table, branches = explore(program, 100)
    assert not branches
    return Distribution(table)


def rejection_reify(random, program, samples):
    table = Counter()
    for _ in range(samples):
        weight, signal = Fraction(1, samples), Suspend()

        def decide(options, signal=signal):
            nonlocal weight
            if not options:
                raise signal
            weight *= sum(options.values())
            return random.dist(Distribution(options).normalise())

        try:
            value = program(Source(decide))
            table[value] += weight
        except Suspend as stop:
            if stop is not signal:
                raise
    return Distribution(table)


def sample_reify(random, program, samples, depth):
    table, branches = explore(program, depth)
    first = force(program, branches, table)
    for _ in range(samples):
        survivors, running = first, Fraction(1, samples)
        while survivors:
            total = sum(weight for weight, _, _ in survivors)
            odds = {index: survivor[0] / total for index, survivor in enumerate(survivors)}
            _, choices, options = survivors[random.dist(odds) if len(odds) > 1 else 0]
            running *= total
            found = Counter()
            survivors = force(program, spread([(1, choices, options)]), found)
            table.update({value: running * weight for value, weight in found.items()})
    return Distribution(table)


def memo(program):
    return lambda random, *arguments: random.dist(exact_reify(lambda inner: program(inner, *arguments)))


def random_program(seed, minds, *, height, levels=0, lazies=()):
    """A program whose every step is a function of the seed and of what it has drawn so far.

    It has up to `height` steps, and up to `levels` levels of inference (from `minds`) inside it.
    """

    def program(random):
        state, visible = str(seed), list(lazies)
        for _ in range(height):
            plan = standard.Random(state)
            step = plan.choice(
                ["flip", "flip", "uniform", "dist", "lazy", "use", "once", *["infer"] * 3 * levels]
            )
            if state != str(seed) and plan.random() < 0.15:
                return plan.randrange(3) if plan.random() < 0.5 else random.fail()
            if step == "flip":
                seen = random.flip(Fraction(plan.choice([0, 1, 1, 2, 2, 3, 3, 4]), 4))
            elif step == "uniform":
                seen = random.uniform([plan.randrange(4) for _ in range(plan.randint(2, 3))])
            elif step == "dist":
                seen = random.dist({value: Fraction(plan.randint(1, 4), 3) for value in "ab"})
            elif step == "once":
                seen = random.once(lambda state=state: len(state))
            elif step == "infer":
                visible.append(random.lazy(random.flip))
                inner = random_program(state, minds, height=3, levels=levels - 1, lazies=visible[-2:])
                seen = infer(random, minds, inner, plan)
            elif step == "use" and visible:
                seen = plan.choice(visible)()
            else:
                visible.append(random.lazy(lambda: random.flip(Fraction(1, 3))))
                seen = visible[0]() if plan.random() < 0.5 else None
            state += f" {seen}"
        return standard.Random(state).randrange(3)

    return program


def infer(random, minds, program, plan):
    method = plan.choice(["exact", "rejection", "sample", "sample", "sample", "memo"])
    if method == "memo":
        return minds.memo(program)(random)
    if method == "exact":
        table = minds.exact_reify(program)
    elif method == "rejection":
        table = minds.rejection_reify(random, program, 1)
    else:
        table = minds.sample_reify(random, program, plan.randint(1, 2), 0)
    return sorted((value, str(weight)) for value, weight in table.items())
