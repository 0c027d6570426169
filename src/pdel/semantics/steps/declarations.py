"""Statements that declare, change and drop names."""

from __future__ import annotations

import itertools
import math
from typing import Any

from pdel.engines.space import Mask
from pdel.semantics.evaluator import Evaluator
from pdel.semantics.partial import Partial, Value, undefined
from pdel.semantics.script import Script, constant, guard, index_of, step
from pdel.semantics.state import TOP, Definition, Family, Scope, State, member_name
from pdel.semantics.terms import is_constant
from pdel.syntax.expressions import Expression
from pdel.syntax.statements import Agents, Def, Forget, Let, Model, Param, Set, Target
from pdel.values import containers, numbers
from pdel.values.errors import PdelError
from pdel.values.kinds import Agent, is_exact


@step(Agents)
def _agents(script: Script, node: Agents, scope: Scope) -> None:
    for target in node.targets:
        state = script.state
        axes = [
            containers.members(index) if type(index) in (tuple, frozenset) else [index]
            for index in index_of(script.evaluator(), target, scope)
        ]
        containers.check_size(math.prod(map(len, axes)), "the family of agents")
        agents = {index: Agent(member_name(target.name, index)) for index in itertools.product(*axes)}
        for agent in agents.values():
            if agent in state.cells:
                raise PdelError(f"{agent} is already an agent", "declare each agent once", target.place)
        earlier = state.names.get(target.name)
        held = (
            Family({**(earlier.members if type(earlier) is Family else {}), **agents}) if axes else agents[()]
        )
        cells = {**state.cells, **dict.fromkeys(agents.values(), state.calls)}
        script.state = state.bind(target.name, (), held)._replace(cells=cells)


def takes_room(old: Value | Family | None) -> bool:
    """Whether some worlds may differ in nothing else, so that they can merge once it is gone."""
    return type(old) in (Partial, Family) or not is_constant(old)


def never_drawn(target: Target) -> Value:
    return undefined("its `when` was false when it was drawn", target)


def assigned(ev: Evaluator, old: Value | None, new: Value, where: Mask, target: Target) -> Value:
    """A variable's value after it changes `where`."""
    if ev.within(True, where):
        return new
    return ev.choose(
        where, new, ev.stored(never_drawn(target) if old is None else old, ev.negate(where)), True
    )


@step(Let)
def _let(script: Script, node: Let, scope: Scope) -> None:
    ev = script.evaluator(narrating=True)
    _store(script, [(node.target.name, index_of(ev, node.target, scope), ev.value(node.value, scope, True))])


@step(Set)
def _set(script: Script, node: Set, scope: Scope) -> None:
    ev = script.evaluator()
    where = guard(ev, node.when, scope)
    changes: dict[tuple[str, tuple[Any, ...]], Value] = {}
    for target, formula in zip(node.targets, node.values, strict=True):
        index = index_of(ev, target, scope)
        old, name = ev.state.lookup(target.name, index), member_name(target.name, index)
        if old is None:
            raise PdelError(
                f"there is no `{name}` to change", "declare it first, with `let` or `~`", target.place
            )
        if (target.name, index) in changes:
            raise PdelError(f"`{name}` is set twice at once", "give it one new value", target.place)
        new = assigned(ev, old, ev.value(formula, scope, where), where, target) if ev.exists(where) else old
        changes[target.name, index] = new
    _store(script, [(name, index, value) for (name, index), value in changes.items()])


@step(Forget)
def _forget(script: Script, node: Forget, scope: Scope) -> None:
    ev = script.evaluator()
    dropped = [(target.name, index_of(ev, target, scope), None) for target in node.targets]
    for (name, index, _), target in zip(dropped, node.targets, strict=True):
        if ev.state.lookup(name, index) is None:
            cause = f"there is no `{member_name(name, index)}` to forget"
            raise PdelError(cause, "forget only what has been declared", target.place)
    _store(script, dropped)


def _store(script: Script, changes: list[tuple[str, tuple[Any, ...], Value | None]]) -> None:
    state: State = script.state
    freed = any(takes_room(state.lookup(name, index)) for name, index, _ in changes)
    for name, index, value in changes:
        state = state.bind(name, index, value)
    script.state = state.merged() if freed else state


@step(Def)
def _def(script: Script, node: Def, scope: Scope) -> None:
    definition = Definition(node, {**scope, TOP: True} if script.calls is None else scope)
    script.state = script.state.bind(node.name, (), definition)


@step(Model)
def _model(script: Script, node: Model, scope: Scope) -> None:
    script.state = script.state.bind(node.name, (), node)


@step(Param)
def _param(script: Script, node: Param, scope: Scope) -> None:
    from pdel.values.parameters import Region, parameter

    ev = script.evaluator()

    def bound(end: Expression | None) -> Any:
        hint = "bound a parameter by exact numbers, as in `param p: 0 < p < 1`"
        value = None if end is None else numbers.number(constant(ev, end, scope, hint))
        if end is not None and not is_exact(value):
            raise PdelError(f"the bound `{end}` is not an exact number", hint, end.place)
        return value

    region = (script.state.region or Region()).declare(
        node.name, bound(node.low), bound(node.high), node.includes_low, node.includes_high
    )
    script.state = script.state.bind(node.name, (), parameter(node.name))._replace(region=region)
