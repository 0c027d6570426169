"""The value of an expression in a world: one clause for each construct."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce

from pdel.syntax import expressions as e
from pdel.syntax.statements import Def
from tests.oracle import modal
from tests.oracle.functions import FUNCTIONS, TESTS, arithmetic, item, members, power, whole
from tests.oracle.worlds import (
    UNDEFINED,
    Agent,
    Malformed,
    Map,
    Space,
    Unspecified,
    World,
    conjunction,
    disjunction,
    negation,
    order,
    undefined_in,
)


@dataclass(frozen=True)
class Held:
    value: object
    kind: type  # or the memo would take true for 1


@dataclass(frozen=True)
class Formula:
    """An argument of a `def`, with the scope in which it was written."""

    node: e.Expression
    scope: "Scope"


@dataclass(frozen=True)
class Scope:
    bound: tuple = ()  # (name, Held or Formula), innermost last
    top_level: bool = False  # in a top-level `def`, which cannot see the names of a model that uses it
    arguments: tuple = ()  # what a model's own `def`s see of `bound`

    def holding(self, names, value):
        values = [value] if len(names) == 1 else value
        if len(values) != len(names):
            raise Malformed("cannot unpack")
        held = tuple((name, Held(v, type(v))) for name, v in zip(names, values, strict=True))
        return replace(self, bound=self.bound + held)

    def get(self, name):
        return dict(self.bound).get(name)


def strictly(function, *arguments):
    return UNDEFINED if undefined_in(arguments) else function(*arguments)


def collect(kind, values):
    values = list(values)
    return UNDEFINED if undefined_in(values) else kind(values)


def connect(operator, left, right):
    match operator:
        case "and":
            return conjunction([left, right])
        case "or":
            return disjunction([left, right])
        case "implies":
            return disjunction([negation(left), right])
        case "xor":
            return strictly(TESTS["!="], left, right)
        case "iff":
            return strictly(TESTS["="], left, right)


@dataclass(frozen=True)
class Point:
    """Where an expression is evaluated. Calling it with a node gives the node's value there."""

    space: Space
    world: World
    scope: Scope

    def __call__(self, node):
        return self.space.once((node, self.world, self.scope), lambda: self.evaluate(node))

    def at(self, world):
        return Point(self.space, world, self.scope)

    def under(self, scope):
        return Point(self.space, self.world, scope)

    def all(self, nodes):
        return conjunction(map(self, nodes))

    def evaluate(self, node):
        point, node = self.expand(node)
        if point is not self:
            return point(node)
        match node:
            case e.Number(value):
                return Fraction(int(value.numerator), int(value.denominator))
            case e.Symbol(value) | e.Truth(value):
                return value
            case e.Name(name):
                return self.named(name)
            case e.Index(target, indexes):
                if (family := self.family(target)) is not None:
                    return family.get(tuple(map(self, indexes)), UNDEFINED)
                return reduce(lambda value, index: strictly(item, value, self(index)), indexes, self(target))
            case e.ListOf(nodes):
                return collect(tuple, map(self, nodes))
            case e.SetOf(nodes):
                return collect(frozenset, map(self, nodes))
            case e.MapOf(keys, values):
                pairs = [collect(tuple, map(self, pair)) for pair in zip(keys, values, strict=True)]
                return strictly(Map, collect(tuple, pairs))
            case e.Range(low, high):
                return strictly(
                    lambda a, b: tuple(map(Fraction, range(whole(a), whole(b) + 1))), self(low), self(high)
                )
            case e.Comprehension(kind, element, clauses, value):
                points = self.bindings(clauses)
                if points is UNDEFINED:
                    return UNDEFINED
                if kind == "map":
                    pairs = [collect(tuple, [point(element), point(value)]) for point in points]
                    return strictly(Map, collect(tuple, pairs))
                return collect(tuple if kind == "list" else frozenset, [point(element) for point in points])
            case e.Arithmetic(operands, signs):
                result = self(operands[0])
                for sign, operand in zip(signs, operands[1:], strict=True):
                    result = strictly(arithmetic, sign, result, self(operand))
                return result
            case e.Power(base, exponent):
                return strictly(power, self(base), self(exponent))
            case e.Negative(operand):
                return strictly(arithmetic, "-", Fraction(0), self(operand))
            case e.Comparison(operands, signs):
                links = zip(signs, operands, operands[1:], strict=False)
                return conjunction(strictly(TESTS[sign], self(a), self(b)) for sign, a, b in links)
            case e.Not(operand):
                return negation(self(operand))
            case e.Connective(operator, operands):
                return reduce(lambda left, right: connect(operator, left, right), map(self, operands))
            case e.Conditional(condition, then, otherwise):
                return strictly(lambda truth: self(then if truth else otherwise), self(condition))
            case e.Fix(name, value, body):
                return strictly(lambda held: self.under(self.scope.holding([name], held))(body), self(value))
            case e.Call(function, arguments):
                return self.call(function, arguments)
            case e.Statistic():
                return modal.statistic(self, node)
            case e.Attitude():
                return modal.attitude(self, node)
            case e.AfterAnnouncement():
                return modal.after_announcement(self, node)
            case e.AfterTell():
                return modal.after_tell(self, node)
        raise Unspecified(f"no clause for {node!r}")

    def definition(self, name):
        """The `def` or `model` of this name, and whether it is a top-level one."""
        own = self.space.definitions
        if self.space.top is None:
            return own.get(name), True
        if not self.scope.top_level and (name in own or self.members_in(self.space, self.world, name)):
            return own.get(name), False
        return self.space.top.definitions.get(name), True

    def expand(self, node):
        """Write a `def`, or a `def`'s argument, in its place."""
        match node:
            case e.Name(name) if self.scope.get(name):
                bound = self.scope.get(name)
                return self.under(bound.scope).expand(bound.node) if type(bound) is Formula else (self, node)
            case e.Name(name):
                arguments = ()
            case e.Call(name, arguments):
                pass
            case _:
                return self, node
        definition, top_level = self.definition(name)
        if not isinstance(definition, Def):
            return self, node
        formulas = [Formula(argument, self.scope) for argument in arguments]
        bound = tuple(zip(definition.parameters, formulas, strict=True))
        outer = () if top_level else self.scope.arguments
        return self.under(Scope(outer + bound, top_level, outer)).expand(definition.body)

    @staticmethod
    def members_in(space, world, name):
        everything = world.values | {agent.name: agent for agent in space.agents}
        return {key[1:]: value for key, value in everything.items() if key[0] == name}

    def declared(self, name):
        """The variables or agents of this name, by their indexes. One that has none is under `()`."""
        top = self.space.top
        own = self.members_in(self.space, self.world, name)
        if own and (top is None or not self.scope.top_level):
            return own
        if top is not None:
            found, *others = [self.members_in(top, world, name) for world in top.worlds]
            if any(other != found for other in others):
                raise Malformed(f"a model reads {name}, which differs between worlds")
            if found:
                return found
        raise Malformed(f"{name} is not declared")

    def family(self, node):
        """The members of the family that `node` names, if it names one."""
        point, node = self.expand(node)
        if isinstance(node, e.Name) and node.name != "everyone" and not point.scope.get(node.name):
            found = point.declared(node.name)
            return None if () in found else found
        return None

    def named(self, name):
        if held := self.scope.get(name):
            return held.value
        if name == "everyone":
            return self.space.agents
        found = self.declared(name)
        return found[()] if () in found else collect(tuple, [found[at] for at in sorted(found, key=order)])

    def bindings(self, clauses):
        """A point for each pass through a comprehension's clauses."""
        points = [self]
        for clause in clauses:
            if undefined_in(point(clause.collection) for point in points):
                return UNDEFINED
            points = [
                point.under(point.scope.holding(clause.names, member))
                for point in points
                for member in members(point(clause.collection))
            ]
            for test in clause.filters:
                if undefined_in(point(test) for point in points):
                    return UNDEFINED
                points = [point for point in points if point(test)]
        return points

    def loose_members(self, node):
        """A collection's members, undefined ones too, for the constructs that follow Kleene's logic."""
        point, node = self.expand(node)
        if (family := point.family(node)) is not None:
            return list(family.values())
        match node:
            case e.ListOf(nodes) | e.SetOf(nodes):
                return [point(member) for member in nodes]
            case e.Comprehension(_, element, clauses):
                points = point.bindings(clauses)
                if points is not UNDEFINED:
                    return [inner(element) for inner in points]
                if len(clauses) > 1 or point(clauses[0].collection) is not UNDEFINED:
                    raise Unspecified("whether Kleene's logic reaches into an undefined filter")
        value = point(node)
        if value is UNDEFINED or isinstance(value, Agent):
            return [value]
        return members(value)

    def group(self, nodes):
        return [agent for node in nodes for agent in self.loose_members(node)]

    def call(self, function, arguments):
        model, _ = self.definition(function)
        if model is not None:
            from tests.oracle.statements import call_model

            top = self.space.top or self.space
            return strictly(lambda *values: call_model(top, model, values), *map(self, arguments))
        match function:
            case "defined":
                return self(arguments[0]) is not UNDEFINED
            case "all":
                return conjunction(self.loose_members(arguments[0]))
            case "any":
                return disjunction(self.loose_members(arguments[0]))
            case "values":
                return self.space.once((function, arguments, self.scope), lambda: self.values(arguments[0]))
        if function not in FUNCTIONS:
            raise Unspecified(f"{function} is not exact")
        return strictly(FUNCTIONS[function], *map(self, arguments))

    def values(self, node):
        found = {self.at(world)(node) for world in self.space.worlds}
        return UNDEFINED if UNDEFINED in found else tuple(sorted(found, key=order))

    def is_proposition(self, node):
        """The sort of a formula, which `[!φ]` needs even where it has no value to look at."""
        point, node = self.expand(node)
        match node:
            case e.Proposition() | e.Call("all" | "any" | "defined"):
                return True
            case e.RandomVariable() | e.Call():
                return False
            case e.Conditional(_, _, body) | e.AfterAnnouncement(_, body) | e.AfterTell(_, _, _, body):
                return point.is_proposition(body)
            case e.Fix(name, value, body):
                return point.under(point.scope.holding([name], point(value))).is_proposition(body)
        for world in self.space.worlds:
            if (value := point.at(world)(node)) is not UNDEFINED:
                return isinstance(value, bool)
        raise Unspecified("the sort of a value that is undefined everywhere")
