"""What each statement does to a space."""

import itertools
from dataclasses import replace

from pdel.syntax import expressions as e
from pdel.syntax import statements as s
from tests.oracle.expressions import Point, Scope
from tests.oracle.functions import as_distribution, members
from tests.oracle.modal import message
from tests.oracle.worlds import (
    NARRATOR,
    NEWCOMER,
    UNDEFINED,
    Agent,
    Dist,
    Malformed,
    NoActualWorld,
    Refused,
    Space,
    Unspecified,
    conditioned,
)

MAY_USE_THE_NARRATOR = (s.Ask, s.Assert, s.Let, s.Return, s.For, s.While, s.If, s.Def, s.Model, s.Secretly)


class Returned(Exception):
    """Carries a model's result out of its body."""


def defined(value):
    if value is UNDEFINED:
        raise Refused("a statement meets an undefined value")
    return value


def ask(space, scope, query):
    answer = {}
    for world, p in conditioned(NARRATOR, space.actual()).items():
        value = Point(space, world, scope)(query)
        answer[value] = answer.get(value, 0) + p
    return answer


def call_model(top, model, arguments):
    def result():
        scope = Scope()
        for name, value in zip(model.parameters, arguments, strict=True):
            scope = scope.holding([name], value)
        try:
            run(Space(top=top), replace(scope, arguments=scope.bound), model.body)
        except Returned as returned:
            (answer,) = returned.args
            return UNDEFINED if UNDEFINED in answer else Dist.of(answer.items())
        except NoActualWorld:
            return UNDEFINED
        except Refused as error:
            raise Malformed(f"in {model.name}: {error}") from error
        raise Malformed(f"{model.name} does not return")

    return top.once((model, arguments, tuple(map(type, arguments))), result)


def run(space, scope, statements):
    for statement in statements:
        space = Step(space, scope).run(statement)
        if not space.actual():
            raise NoActualWorld("no actual world is left")
    return space


class Step:
    def __init__(self, space, scope):
        self.space, self.scope = space, scope
        self.stamp = object()  # so that what this statement tells is never taken for an earlier message

    def at(self, world):
        return Point(self.space, world, self.scope)

    def constant(self, read):
        """What `read` gives, which must be the same in every world that statements act on."""
        first, *rest = [defined(read(self.at(w))) for w in self.space.worlds if self.space.inside(w)]
        if any(other != first for other in rest):
            raise Refused("the script would take different paths in different worlds")
        return first

    def group(self, nodes):
        return [defined(agent) for agent in self.constant(lambda point: point.group(nodes))]

    def key(self, target):
        return target.name, *self.constant(lambda point: [defined(point(i)) for i in target.indexes])

    def each(self, successors, when=None, declared=(), **changes):
        """Put its successors in the place of each world that statements act on and where `when` holds."""
        worlds = []
        for world in self.space.worlds:
            if self.space.inside(world) and (when is None or defined(self.at(world)(when))):
                worlds += successors(world, self.at(world))
            else:
                worlds.append(replace(world, values=dict.fromkeys(declared, UNDEFINED) | world.values))
        return self.space.of(worlds, **changes)

    def run(self, statement):
        space, scope = self.space, self.scope
        if space.private and not isinstance(statement, MAY_USE_THE_NARRATOR):
            self.refuse_leak(statement, set())
        match statement:
            case s.Agents(targets):
                return self.declare(targets)
            case s.Def(name) | s.Model(name):
                return replace(space, definitions=space.definitions | {name: statement})
            case s.Let(target, value):
                return self.each(lambda world, point: [world.having({self.key(target): point(value)})])
            case s.Set(targets, values, when):
                new = dict(zip(map(self.key, targets), values, strict=True))
                return self.each(lambda w, point: [w.having({k: point(v) for k, v in new.items()})], when)
            case s.Draw():
                return self.draw(statement)
            case s.Tell(group, messages, when):
                listeners = self.group(group)

                def tell(world, point):
                    return [world.telling(listeners, (self.stamp, defined(message(point, messages, when))))]

                return self.each(tell)
            case s.Remember(group, messages):
                agents = self.group(group)

                def remember(world, point):
                    memory = dict.fromkeys(agents, defined(message(point, messages, None)))
                    return [replace(world, seen=world.seen | memory)]

                return self.each(remember)
            case s.Announce(facts):
                return self.each(lambda world, point: [world] if defined(point.all(facts)) else [])
            case s.Actual(facts):
                return self.each(
                    lambda world, point: [replace(world, actual=world.actual and defined(point.all(facts)))],
                    private=True,
                )
            case s.Weigh():
                return self.weigh(statement)
            case s.Secretly(group, body):
                return self.secretly(self.group(group), body)
            case s.Choose(agent, target, distribution, when):
                return self.choose(agent, target, when, lambda point: drawn_from(point, distribution))
            case s.Maximize(agent, target, _, _, when):
                return self.choose(agent, target, when, lambda point: self.best_options(point, statement))
            case s.Forget(targets):
                gone = [self.key(target) for target in targets]

                def forget(world, _):
                    kept = {k: v for k, v in world.values.items() if k not in gone and k[:1] not in gone}
                    return [replace(world, values=kept)]

                return self.each(forget)
            case s.For(names, collection, body):
                for member in members(self.constant(lambda point: point(collection))):
                    space = run(space, scope.holding(names, member), body)
                return space
            case s.While(condition, body):
                while Step(space, scope).constant(lambda point: point(condition)):
                    space = run(space, scope, body)
                return space
            case s.If(condition, body, otherwise):
                return run(space, scope, body if self.constant(lambda point: point(condition)) else otherwise)
            case s.Return(value):
                raise Returned(ask(space, scope, value))
            case s.Ask(query):
                ask(space, scope, query)
                return space
            case s.Assert(claim):
                if ask(space, scope, claim) != {True: 1}:
                    raise Refused(f"the assertion fails: {claim.place.text}")
                return space
        raise Unspecified(f"no clause for {statement!r}")

    def refuse_leak(self, node, visited):
        for part in node.walk():
            match part:
                case e.Statistic(agent=None):
                    raise Refused("what the narrator knows would leak")
                case e.Name(name) | e.Call(name) if name not in visited:
                    definition, _ = self.at(self.space.worlds[0]).definition(name)
                    if isinstance(definition, s.Def):
                        self.refuse_leak(definition.body, visited | {name})

    def declare(self, targets):
        new = []
        for target in targets:
            name, *indexes = self.key(target)
            ranges = [members(i) if isinstance(i, tuple | frozenset) else [i] for i in indexes]
            new += [Agent((name, *index)) for index in itertools.product(*ranges)]

        def join(world, _):
            seen, mass = dict.fromkeys(new, ()), dict.fromkeys(new, world.mass[NEWCOMER])
            return [replace(world, seen=world.seen | seen, mass=world.mass | mass)]

        return self.each(join, agents=(*self.space.agents, *new))

    def draw(self, statement):
        key = self.key(statement.target)
        opinions = [(self.group(opinion.group), opinion.distribution) for opinion in statement.opinions]

        def split(world, point):
            truth = drawn_from(point, statement.distribution)
            views = dict.fromkeys(world.mass, truth)
            for group, distribution in opinions:
                views |= dict.fromkeys(group, drawn_from(point, distribution))
            distinct = set(views.values())
            mixture = Dist.of(pair for view in distinct for pair in view.pairs)
            for value in mixture.support():
                child = replace(world.having({key: value}), actual=world.actual and truth.prob(value) > 0)
                for owner, view in views.items():
                    if view.prob(value) > 0:
                        child = child.weighing([owner], view.prob(value))
                    else:
                        child = child.weighing([owner], mixture.prob(value), ranks=1)
                yield child

        return self.each(split, statement.when, [key])

    def weigh(self, statement):
        group = self.group(statement.group)

        def weighed(world, point):
            if statement.narrator and not group and not world.actual:
                return [world]
            factor = defined(point(statement.weight))
            if factor < 0:
                raise Refused("a negative weight")
            if not group and not statement.narrator:
                return [world.weighing(world.mass, factor)] if factor else []
            world = world.weighing(group, factor) if factor else world.weighing(group, 1, ranks=1)
            if statement.narrator:
                world = world.weighing([NARRATOR], factor) if factor else replace(world, actual=False)
            return [world]

        return self.each(weighed, private=self.space.private or statement.narrator)

    def secretly(self, group, body):
        def with_copy(world, _):
            copy = world.weighing(world.mass, 1, ranks=1).telling(group, self.stamp)
            return [replace(world, actual=False), replace(copy, depth=world.depth + 1)]

        depth = self.space.depth
        after = run(self.each(with_copy, depth=depth + 1, private=True), self.scope, body)
        return after.of((replace(w, depth=min(w.depth, depth)) for w in after.worlds), depth=depth)

    def choose(self, agent, target, when, policy):
        (chooser,), key = self.group([agent]), self.key(target)
        plans = {}
        for world in self.space.worlds:
            acts = when is None or defined(self.at(world)(when))
            plans[world] = policy(self.at(world)) if acts else None
        for world in self.space.worlds:
            if any(plans[other] != plans[world] for other in self.space.cell(chooser, world)):
                raise Refused("a choice depends on what the agent does not know")

        def split(world, _):
            for value in plans[world].support():
                chosen = world.having({key: value}).telling([chooser], (self.stamp, value))
                yield chosen.weighing(world.mass, plans[world].prob(value))

        return self.each(split, when, [key])

    def best_options(self, point, statement):
        key, utility = self.key(statement.target), e.Statistic("E", statement.agent, (statement.utility,))
        options, position = members(defined(point(statement.options))), self.space.worlds.index(point.world)
        if not options:
            raise Refused("nothing to choose from")
        if len(set(options)) < len(options):
            raise Unspecified("whether an option that is listed twice counts twice")

        def worth(option):
            space = self.space.once(
                ("option", key, option, type(option)),
                lambda: self.space.of(world.having({key: option}) for world in self.space.worlds),
            )
            return defined(Point(space, space.worlds[position], self.scope)(utility))

        best = max(map(worth, options))
        return Dist.of((option, 1) for option in options if worth(option) == best)


def drawn_from(point, node):
    try:
        return as_distribution(defined(point(node)))
    except Malformed as error:
        raise Refused(str(error)) from error
