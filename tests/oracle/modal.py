"""The operators that look at other worlds than the one they are evaluated in."""

from dataclasses import replace
from fractions import Fraction

from tests.oracle.worlds import (
    NARRATOR,
    UNDEFINED,
    Dist,
    Unspecified,
    conditioned,
    conjunction,
    undefined_in,
)


def distribution(owner, worlds, value, given):
    """How `value` is distributed over those of `worlds` where `given` holds."""
    counted = conditioned(owner, [world for world in worlds if given(world) is not False])
    if not counted or undefined_in(map(given, counted)) or undefined_in(map(value, counted)):
        return UNDEFINED
    return Dist.of((value(world), p) for world, p in counted.items())


def joint(point, nodes):
    values = tuple(map(point, nodes))
    return UNDEFINED if undefined_in(values) else values[0] if len(values) == 1 else values


def statistic(point, node):
    if node.agent is None:
        owner, worlds = NARRATOR, point.space.actual()
    elif (owner := point(node.agent)) is UNDEFINED:
        return UNDEFINED
    else:
        worlds = point.space.cell(owner, point.world)

    def value(world):
        there = point.at(world)
        return there.all(node.arguments) if node.operator == "P" else joint(there, node.arguments)

    found = point.space.once(
        (node, point.scope, owner, tuple(worlds)),
        lambda: distribution(owner, worlds, value, lambda world: point.at(world).all(node.given)),
    )
    if found is UNDEFINED:
        return UNDEFINED
    match node.operator:
        case "Dist":
            return found
        case "P":
            return found.prob(True)
        case "E":
            return sum(x * p for x, p in found.pairs)
        case "Var":
            return sum(x * x * p for x, p in found.pairs) - sum(x * p for x, p in found.pairs) ** 2
    raise Unspecified("entropy is not exact")


def attitude(point, node):
    space, here, group = point.space, point.world, point.group(node.group)

    def fact(world):
        return point.at(world).all(node.arguments)

    def knows(agent):
        return conjunction(map(fact, space.cell(agent, here)))

    def knows_which(agent):
        values = {joint(point.at(world), node.arguments) for world in space.cell(agent, here)}
        if len(values - {UNDEFINED}) > 1:
            return False
        return UNDEFINED if UNDEFINED in values else True

    def believes(agent):
        found = distribution(agent, space.cell(agent, here), fact, lambda w: point.at(w).all(node.given))
        return UNDEFINED if found is UNDEFINED else found.prob(True) == 1

    if undefined_in(group):
        if len(group) > 1:
            raise Unspecified("a group that is partly undefined")
        return UNDEFINED
    match node.operator:
        case "K":
            return conjunction(knows(agent) for agent in group)
        case "Kw":
            return conjunction(knows_which(agent) for agent in group)
        case "B":
            return conjunction(believes(agent) for agent in group)
    if not group:
        raise Unspecified("what nobody knows together")
    match node.operator:
        case "D":
            pooled = [w for w in space.worlds if all(w.seen[agent] == here.seen[agent] for agent in group)]
            return conjunction(map(fact, pooled))
        case "C":
            return conjunction(map(fact, linked(space, group, here)))
        case "CB":
            p = Fraction(1) if node.threshold is None else point(node.threshold)
            if p is UNDEFINED:
                return UNDEFINED
            surely = frozenset(world for world in space.worlds if fact(world) is True)
            perhaps = frozenset(world for world in space.worlds if fact(world) is not False)
            if here in common_belief(space, group, surely, p):
                return True
            return UNDEFINED if here in common_belief(space, group, perhaps, p) else False


def cell_of(space, agent, world):
    return space.once(("cell", agent, world), lambda: frozenset(space.cell(agent, world)))


def linked(space, group, start):
    reached = {start}
    while True:
        wider = reached.union(*(cell_of(space, agent, world) for world in reached for agent in group))
        if wider == reached:
            return reached
        reached = wider


def common_belief(space, group, fact, p):
    """The largest event throughout which everyone gives both it and `fact` a probability of at least p."""

    def believed(event, world):
        measures = [conditioned(agent, cell_of(space, agent, world)) for agent in group]
        return all(sum(weight for w, weight in measure.items() if w in event) >= p for measure in measures)

    def largest():
        event = {world for world in space.worlds if believed(fact, world)}
        while (smaller := {world for world in event if believed(event, world)}) != event:
            event = smaller
        return event

    return space.once(("CB", tuple(group), fact, p), largest)


def after_announcement(point, node):
    def announced():
        truths = {world: point.at(world)(node.announced) for world in point.space.worlds}
        if undefined_in(truths.values()):
            return UNDEFINED  # nobody can say which worlds would be left
        return point.space.of(world for world, truth in truths.items() if truth)

    space = point.space.once(("after", node, point.scope), announced)
    if point(node.announced) is False:
        return True if point.is_proposition(node.body) else UNDEFINED
    return UNDEFINED if space is UNDEFINED else replace(point, space=space)(node.body)


def message(point, nodes, when):
    """What a `tell` says in one world."""
    heard = True if when is None else point(when)
    if heard is not True:
        return heard
    values = tuple(map(point, nodes))
    return UNDEFINED if undefined_in(values) else values


def after_tell(point, node):
    group = point.group(node.group)

    def told():
        messages = {w: message(point.at(w), node.messages, node.when) for w in point.space.worlds}
        if undefined_in([*group, *messages.values()]):
            return UNDEFINED, {}
        worlds = {world: world.telling(group, said) for world, said in messages.items()}
        return point.space.of(worlds.values()), worlds

    space, worlds = point.space.once(("after", node, point.scope, tuple(group)), told)
    return (
        UNDEFINED if space is UNDEFINED else replace(point, space=space, world=worlds[point.world])(node.body)
    )
