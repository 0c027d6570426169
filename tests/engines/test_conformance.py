"""Every engine against a list of worlds, over random sequences of the protocol's operations."""

import operator
import random

import pytest
from gmpy2 import mpfr, mpq

from pdel.engines.diagram import DiagramSpace
from pdel.engines.space import Column
from pdel.engines.table import TableSpace
from pdel.values.distribution import Distribution
from pdel.values.kinds import identity
from tests.engines.mirror import Mirror, Pair, tidy

engines = pytest.mark.parametrize("engine", [TableSpace, DiagramSpace], ids=["table", "diagram"])

OUTCOMES = [
    [False, True],
    [True, False],
    [0, 1],
    [1, 2, 3],
    [5, -1, 2, 8, 11],
    [-3, 0, 7],
    [mpq(1, 3), mpq(1, 2), 2],
    [0, 2**70, 2**70 + 1],
    ["a", "b", "c"],
    [(1, 2), (2, 1), frozenset({1}), "a", 4],
    [7],
]
CONSTANTS = [0, 1, 2, -1, -3, 5, mpq(1, 2), mpq(-7, 3), 2**62, 3**200]
CONNECTIVES = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
OPERATORS = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "min": min, "max": max},
    **{"/": lambda a, b: mpq(a) / b, "//": lambda a, b: int(a // b), "mod": operator.mod},
    **{"=": operator.eq, "!=": operator.ne},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
}


class Walk(Mirror):
    """Each `step_` does one operation. Its result is checked now, or only after more have been done."""

    def __init__(self, space, seed):
        super().__init__(space)
        self.random = random.Random(seed)
        self.eager = seed % 2  # looking at a term may change how an engine holds it

    def result(self, term, function, care=None):
        if care is not None and care.term is not True:
            self.check(term, function, care)
            return
        self.keep(self.pair(term, function))
        if self.eager or not isinstance(term, Column):
            self.check(term, function)

    def any_column(self):
        return self.random.choice(self.masks + self.numbers + self.others)

    def mask(self):
        return self.random.choice([*self.masks, self.constant(True)])

    def care(self):
        mask = self.mask() if self.random.random() < 0.4 else self.constant(True)
        return mask if self.where(mask) else self.constant(True)

    def number(self):
        constant = self.random.random() < 0.3
        return self.constant(self.random.choice(CONSTANTS)) if constant else self.random.choice(self.numbers)

    def distribution(self, outcomes):
        sizes = (
            [self.random.choice([1, 1, 2, 5]) for _ in outcomes]
            if self.random.random() < 0.6
            else [1] * len(outcomes)
        )
        return Distribution({v: tidy(mpq(size, sum(sizes))) for v, size in zip(outcomes, sizes, strict=True)})

    def step_draw(self, outcomes=None):
        if len(self.worlds) <= 30:
            self.draw(self.constant(self.distribution(outcomes or self.random.choice(OUTCOMES))))

    def step_dependent_draw(self):
        if len(self.worlds) <= 40:
            parent, outcomes = self.any_column(), self.random.choice(OUTCOMES)
            table = {
                identity(value): self.distribution(
                    self.random.sample(outcomes, self.random.randint(1, len(outcomes)))
                )
                for value in parent.values.values()
            }
            term = self.space.apply(lambda value: table[identity(value)], [parent.term], True)
            self.draw(self.pair(term, lambda world: table[identity(parent.values[world])]))

    def step_restrict(self):
        mask = self.mask()
        if mask.is_column and len(self.where(mask)) > 3:
            self.move(self.space.restrict(mask.term), {world: world for world in self.where(mask)})

    def step_logic(self):
        a, b = self.random.choice(self.masks), self.random.choice(self.masks)
        name = self.random.choice(list(CONNECTIVES))
        self.result(self.space.negate(a.term), lambda w: not a.values[w])
        self.result(
            self.space.connect(name, a.term, b.term), lambda w: CONNECTIVES[name](a.values[w], b.values[w])
        )

    def step_select(self):
        test = self.random.choice(self.masks)
        pick = self.random.choice([self.number, self.mask, self.any_column])
        a, b = pick(), self.random.choice([pick(), pick(), self.constant("z")])
        if {bool} != {type(v) for each in (a, b) for v in each.values.values()}:
            a, b = (self.constant(3) if bool in map(type, each.values.values()) else each for each in (a, b))
        self.result(
            self.space.select(test.term, a.term, b.term), lambda w: (a if test.values[w] else b).values[w]
        )

    def step_compute(self):
        a, b = self.random.sample([self.random.choice(self.numbers), self.number()], 2)
        name, care = self.random.choice(list(OPERATORS)), self.care()
        if name in ("/", "//", "mod") and any(b.values[world] == 0 for world in self.where(care)):
            return

        def function(x, y):
            value = OPERATORS[name](x, y)
            return value if type(value) is bool else tidy(value)

        term = self.space.compute(name, a.term, b.term, care.term)
        if term is None:
            term = self.space.apply(function, [a.term, b.term], care.term)
        self.result(term, lambda w: function(a.values[w], b.values[w]), care)

    def step_equal(self):
        a = self.random.choice(self.masks + self.others)
        b = self.mask() if a.term.is_mask else self.constant(self.random.choice("abz"))
        term = self.space.compute("!=", a.term, b.term, True)
        if term is not None:
            self.result(term, lambda w: a.values[w] != b.values[w])

    def step_apply(self):
        terms, care = (
            [self.any_column(), self.random.choice([self.any_column(), self.constant(1)])],
            self.care(),
        )
        outcomes, table = self.random.choice(OUTCOMES), {}

        def function(*values):
            assert identity(values) not in table
            return table.setdefault(identity(values), self.random.choice(outcomes))

        def key(world):
            return identity(tuple(each.values[world] for each in terms))

        term = self.space.apply(function, [each.term for each in terms], care.term)
        assert set(table) == set(map(key, self.where(care)))
        self.result(term, lambda world: table[key(world)], care)

    def step_cases(self):
        held, care, chosen = self.any_column(), self.care(), {}
        pick = self.random.choice([self.number, self.mask])

        def function(values, worlds):
            self.check(worlds, lambda w: care.values[w] and identity(held.values[w]) == identity(values[0]))
            return chosen.setdefault(identity(values[0]), pick()).term

        term = self.space.cases([held.term], care.term, function)
        self.result(term, lambda w: chosen[identity(held.values[w])].values[w], care)

    def step_look(self):
        mask = self.random.choice(self.masks)
        assert self.space.exists(mask.term) == bool(self.where(mask))
        if self.random.random() < 0.3:
            assert self.space.count(mask.term) == len(self.where(mask))
            if self.where(mask):
                one = self.space.pick(mask.term)
                assert self.space.count(one) == 1
                assert self.space.distinct([mask.term], one) == [(True,)]

    def step_refine(self):
        old, columns = (
            self.random.choice(self.partitions),
            [self.any_column() for _ in range(self.random.randint(1, 2))],
        )
        term = self.space.refine(old.term, [each.term for each in columns])
        self.partitions.append(
            self.pair(term, lambda w: (old.values[w], *(identity(c.values[w]) for c in columns)))
        )

    def step_meet(self):
        parts = self.random.choices(self.partitions, k=2)
        term = self.space.meet([each.term for each in parts])
        self.partitions.append(self.pair(term, lambda world: tuple(each.values[world] for each in parts)))

    def step_touch(self):
        cells, mask = self.random.choice(self.partitions), self.mask()
        self.result(
            self.space.touch(cells.term, mask.term), lambda world: bool(self.cell(cells, world, mask))
        )

    def step_varies(self):
        cells, column, among = self.random.choice(self.partitions), self.any_column(), self.mask()
        self.result(
            self.space.varies(cells.term, column.term, among.term),
            lambda world: len({identity(column.values[w]) for w in self.cell(cells, world, among)}) > 1,
        )

    def step_reach(self):
        parts, among, start = (
            self.random.choices(self.partitions, k=3),
            self.care(),
            self.random.choice(self.masks),
        )
        mask = self.space.connect("and", start.term, among.term) if among.is_column else start.term
        reached = [world for world in self.where(among) if start.values[world]]
        for world in reached:
            reached += {w for cells in parts for w in self.cell(cells, world, among)} - set(reached)
        self.result(self.space.reach([each.term for each in parts], mask, among.term), lambda w: w in reached)

    def step_weigh(self):
        column, table = self.any_column(), {}

        def factor(value):
            return table.setdefault(identity(value), self.random.choice([1, 2, 7, mpq(1, 3), 2**64]))

        term = self.space.apply(factor, [column.term], True)
        for _ in range(self.random.randint(1, 2)):
            self.weigh(self.random.choice(self.weights), self.pair(term, lambda w: factor(column.values[w])))

    def step_measure(self):
        weights = self.random.choice([self.weights[-1], self.random.choice(self.weights)])
        cells, among, care = self.random.choice(self.partitions), self.care(), self.care()
        if not all(self.cell(cells, world, among) for world in self.where(care)):
            care = among
        term = self.random.choice([self.number(), self.mask(), self.any_column()])
        arguments = weights.term, cells.term, term.term, among.term, care.term
        labels = {cells.values[world]: world for world in self.where(care)}
        tables = {
            label: self.chances(weights, term, self.cell(cells, w, among)) for label, w in labels.items()
        }
        if self.random.random() < 0.3 or not {bool, int, mpq}.issuperset(map(type, term.values.values())):
            self.check(self.space.tabulate(*arguments), lambda world: tables[cells.values[world]], care)
        else:
            means = {label: tidy(sum(v * mpq(p) for v, p in each.items())) for label, each in tables.items()}
            self.result(self.space.expect(*arguments), lambda world: means[cells.values[world]], care)


STEPS = [name for name in vars(Walk) if name.startswith("step_")] + ["step_compute", "step_measure"] * 2


@engines
@pytest.mark.parametrize("batch", range(4))
def test_random_operations(engine, batch):
    for seed in range(40 * batch, 40 * batch + 40):
        walk = Walk(engine(), seed)
        walk.step_draw([False, True])
        walk.step_draw(walk.random.choice(OUTCOMES[2:8]))
        for _ in range(30):
            if walk.masks and walk.numbers:
                getattr(walk, walk.random.choice(STEPS))()
        for pair in walk.masks + walk.numbers + walk.others:
            walk.check(pair.term, pair.values.__getitem__)


def die(mirror, sides=6):
    return mirror.draw(mirror.constant(Distribution(dict.fromkeys(range(sides), mpq(1, sides)))))


@engines
def test_truths_whole_numbers_and_approximate_ones_stay_apart(engine):
    mirror = Mirror(engine())
    values = [True, 1, mpfr(1), (1,), (True,), 1]
    x = die(mirror)
    column = mirror.space.apply(values.__getitem__, [x.term], True)
    assert not column.is_exact and not column.is_mask
    assert {identity(v) for (v,) in mirror.space.distinct([column], True)} == set(map(identity, values))
    cells = mirror.space.refine(None, [column])
    mirror.check(mirror.space.varies(cells, x.term, True), lambda world: world[0] in (1, 5))


@engines
def test_mean_of_approximate_numbers(engine):
    mirror = Mirror(engine())
    x = die(mirror, 4)
    column = mirror.space.apply(lambda value: mpfr(value) / 3, [x.term], True)
    mean = mirror.space.expect(None, None, column, True, True)
    assert type(mean) is mpfr and abs(mean - 0.5) < 1e-12


@engines
def test_an_earlier_space_is_unchanged_by_later_ones(engine):
    mirror = Mirror(engine())
    x = die(mirror)
    early = mirror.space
    y = die(mirror, 5)
    less = mirror.space.compute("<", mirror.drawn[0].term, y.term, True)
    later = mirror.space.restrict(less).space
    assert (early.count(True), mirror.space.count(True), later.count(True)) == (6, 30, 10)
    assert early.expect(None, None, x.term, True, True) == mpq(5, 2)


@engines
def test_merging_adds_up_weights(engine):
    mirror = Mirror(engine())
    x = die(mirror)
    low = Pair(mirror.space.compute("<", x.term, 2, True), {})
    space, term, weights = mirror.space, low.term, None
    if merged := space.merge([term], [], [None]):
        move, (weights,) = merged
        space, term = move.space, move.carry(term)
    assert space.expect(weights, None, term, True, True) == mpq(1, 3)
