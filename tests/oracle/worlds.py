"""Worlds, spaces and values, spelled out.

A number is a `Fraction`, a list a `tuple` and a set a `frozenset`. Nothing here is shared with pdel.
"""

from dataclasses import dataclass, field, replace
from fractions import Fraction


class Refused(Exception):
    """The language says that this is an error."""


class NoActualWorld(Refused):
    """An error at the top level, and an undefined call in a model."""


class Unspecified(Exception):
    """The language leaves the outcome open, or it is not exact, so there is nothing to compare."""


class Malformed(Unspecified):
    """An error inside an expression: certain in a draw, but elsewhere pdel may never need the value."""


class Undefined:
    def __repr__(self):
        return "undefined"

    def __bool__(self):
        raise TypeError("undefined was taken for true or false")


UNDEFINED = Undefined()


@dataclass(frozen=True)
class Agent:
    name: tuple


@dataclass(frozen=True)
class Map:
    pairs: tuple


@dataclass(frozen=True)
class Dist:
    pairs: frozenset

    @staticmethod
    def of(weighted):
        """Add up the weights of equal values, drop those of 0, and normalise."""
        totals = {}
        for value, weight in weighted:
            if weight < 0:
                raise Malformed("a negative weight")
            if weight > 0:
                totals[value] = totals.get(value, 0) + Fraction(weight)
        if not totals:
            raise Malformed("no positive weight")
        whole = sum(totals.values())
        return Dist(frozenset((value, weight / whole) for value, weight in totals.items()))

    def prob(self, value):
        return dict(self.pairs).get(value, Fraction(0))

    def support(self):
        return sorted((value for value, _ in self.pairs), key=order)


def order(value):
    """Sorts values of one type."""
    match value:
        case tuple():
            return [order(member) for member in value]
        case frozenset():
            return sorted(order(member) for member in value)
        case Map() | Dist():
            return sorted(order(pair) for pair in value.pairs)
        case Agent():
            return value.name
    return value


def undefined_in(values):
    return any(value is UNDEFINED for value in values)


def negation(truth):
    return UNDEFINED if truth is UNDEFINED else not truth


def conjunction(truths):
    """Strong Kleene logic."""
    truths = list(truths)
    if any(truth is False for truth in truths):
        return False
    return UNDEFINED if undefined_in(truths) else True


def disjunction(truths):
    return negation(conjunction(negation(truth) for truth in truths))


# Besides the agents, these two own a measure. NEWCOMER's goes to each agent who is declared later.
NARRATOR, NEWCOMER = "narrator", "newcomer"


@dataclass(frozen=True, eq=False)
class World:
    values: dict  # (name, *indexes) -> value
    seen: dict  # agent -> all that she has been told here; worlds where it is equal form her cell
    mass: dict  # owner of a measure -> (rank, weight)
    actual: bool = True
    depth: int = 0  # how many of the `secretly` blocks that are now open have this world as a copy

    def having(self, values):
        return replace(self, values=self.values | values)

    def telling(self, group, message):
        return replace(self, seen=self.seen | {agent: (self.seen[agent], message) for agent in group})

    def weighing(self, owners, factor, ranks=0):
        mass = {owner: (self.mass[owner][0] + ranks, self.mass[owner][1] * factor) for owner in owners}
        return replace(self, mass=self.mass | mass)


def first_world():
    return World({}, {}, {NARRATOR: (0, Fraction(1)), NEWCOMER: (0, Fraction(1))})


@dataclass(frozen=True, eq=False)
class Space:
    worlds: tuple = field(default_factory=lambda: (first_world(),))
    agents: tuple = ()
    definitions: dict = field(default_factory=dict)  # name -> its `def` or `model` statement
    private: bool = False  # whether the narrator knows something that must not leak
    depth: int = 0  # how many `secretly` blocks are open
    top: "Space | None" = None  # in a model, the top-level space that called it
    memo: dict = field(default_factory=dict, init=False)

    def of(self, worlds, **changes):
        return replace(self, worlds=tuple(worlds), **changes)

    def inside(self, world):
        """Whether statements now act on this world."""
        return world.depth == self.depth

    def cell(self, agent, world):
        return [other for other in self.worlds if other.seen[agent] == world.seen[agent]]

    def actual(self):
        return [world for world in self.worlds if world.actual]

    def once(self, key, compute):
        """The only concession to speed: without it, nested operators take exponential time."""
        if key not in self.memo:
            self.memo[key] = compute()
        return self.memo[key]


def lowest_ranked(owner, worlds):
    lowest = min((world.mass[owner][0] for world in worlds), default=None)
    return [world for world in worlds if world.mass[owner][0] == lowest]


def conditioned(owner, worlds):
    """The owner's measure conditioned on these worlds, as a probability for each that counts."""
    kept = lowest_ranked(owner, worlds)
    total = sum(world.mass[owner][1] for world in kept)
    return {world: world.mass[owner][1] / total for world in kept}
