"""A space of an engine beside the obvious one: a list of worlds, each the tuple of the values drawn.

Every thing is a pair of the engine's term and a dictionary from worlds to values.
"""

from typing import Any, NamedTuple

from gmpy2 import mpq

from pdel.engines.space import Column
from pdel.values.distribution import Distribution
from pdel.values.kinds import identity


class Pair(NamedTuple):
    term: Any
    values: dict

    @property
    def is_column(self):
        return isinstance(self.term, Column)


def tidy(number):
    return int(number) if number.denominator == 1 else number


class Mirror:
    def __init__(self, space):
        self.space = space
        self.worlds = [()]
        self.drawn, self.masks, self.numbers, self.others = [], [], [], []
        self.partitions = [Pair(None, {(): ()})]
        self.weights = [Pair(None, {(): mpq(1)})]

    def constant(self, value):
        return Pair(value, dict.fromkeys(self.worlds, value))

    def pair(self, term, function):
        return Pair(term, {world: function(world) for world in self.worlds})

    def where(self, mask):
        return [world for world in self.worlds if mask.values[world]]

    def cell(self, partition, world, among):
        return [other for other in self.where(among) if partition.values[other] == partition.values[world]]

    def keep(self, pair):
        kinds = set(map(type, pair.values.values()))
        pool = self.masks if kinds == {bool} else self.numbers if kinds <= {int, mpq} else self.others
        if pair.is_column:
            pool.append(pair)
        return pair

    def check(self, term, function, care=None):
        """The term has the function's value in each world of `care`."""
        care = care or self.constant(True)
        terms = [*(each.term for each in self.drawn), term]
        expected = {identity((*world, function(world))) for world in self.where(care)}
        if any(isinstance(each, Column) for each in terms):
            found = self.space.distinct(terms, care.term)
        else:
            found = [tuple(terms)] * bool(care.term)
        assert len(found) == len(expected)
        assert set(map(identity, found)) == expected

    def move(self, move, origins):
        """Follow the engine into a space whose worlds come from these old ones."""
        self.space, self.worlds = move.space, list(origins)
        for pool in (self.drawn, self.masks, self.numbers, self.others, self.partitions, self.weights):
            for index, (term, values) in enumerate(pool):
                held = isinstance(term, Column) or (
                    term is not None and (pool is self.partitions or pool is self.weights)
                )
                pool[index] = Pair(
                    move.carry(term) if held else term, {w: values[o] for w, o in origins.items()}
                )
        for pool in (self.masks, self.numbers, self.others):
            pool[:] = [each for each in pool if each.is_column]

    def draw(self, source):
        move, value, chance = self.space.draw(source.term)
        origins = {(*world, each): world for world in self.worlds for each in source.values[world]}
        self.move(move, origins)
        self.drawn.append(self.keep(self.pair(value, lambda world: world[-1])))
        self.weigh(self.weights[-1], self.pair(chance, lambda w: source.values[w[:-1]][w[-1]]))
        return self.drawn[-1]

    def weigh(self, weights, factor):
        term = self.space.weigh(weights.term, factor.term) if factor.is_column else weights.term
        self.weights.append(self.pair(term, lambda world: weights.values[world] * factor.values[world]))

    def chances(self, weights, term, worlds):
        total = sum(weights.values[world] for world in worlds)
        sums = Distribution([(term.values[world], weights.values[world] / total) for world in worlds])
        return Distribution({value: tidy(chance) for value, chance in sums.items()})
