"""Using a `def`: as if its body were written there, but without doing equal work twice."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from pdel.engines.space import Mask
from pdel.semantics.evaluator import Argument, Evaluator, key_of
from pdel.semantics.mentions import mentions
from pdel.semantics.partial import Partial, Value
from pdel.semantics.state import VARIES, Definition, Family, Scope
from pdel.semantics.terms import is_constant
from pdel.syntax.expressions import Call, Comprehension, Expression, Name
from pdel.values.errors import PdelError
from pdel.values.limits import limits


class _Habits(NamedTuple):
    rigid: bool  # constant arguments give it a constant value
    branches: bool  # it looks at no other world, and recurses in several directions


def expand(
    ev: Evaluator, definition: Definition, arguments: Sequence[Expression], scope: Scope, care: Mask
) -> Value:
    node = definition.node
    if len(arguments) != len(node.parameters):
        hint = f"write `{node.name}({', '.join(node.parameters)})`"
        raise PdelError(f"`{node.name}` takes {len(node.parameters)} arguments, not {len(arguments)}", hint)
    if definition not in ev.habits:
        ev.habits[definition] = _habits(ev, definition)
    held = [_argument(ev, argument, scope) for argument in arguments]
    if Argument in map(type, held) and ev.habits[definition].branches:
        # As formulas, `n - 1 - 1` and `n - 2` would never meet, and the work would double at each level.
        values = [_worked_out(ev, each, care) for each in held]
        return ev.by_cases(values, care, lambda constants, worlds: _body(ev, definition, constants, worlds))
    return _body(ev, definition, held, care)


def _body(ev: Evaluator, definition: Definition, held: Sequence[Any], care: Mask) -> Value:
    node = definition.node
    if ev.habits[definition].rigid and all(map(_is_rigid, held)):
        care = True  # so that the result serves in every world

    def value() -> Value:
        if ev.depth >= limits.recursion:
            what = f"`{node.name}` keeps using itself"
            raise limits.exceeded("recursion", what, "give it a case that stops, with `if … then … else`")
        ev.depth += 1
        try:
            return ev.value(
                node.body, {**definition.scope, **dict(zip(node.parameters, held, strict=True))}, care
            )
        finally:
            ev.depth -= 1

    return ev.share((definition, *map(key_of, held)), care, value)


def _argument(ev: Evaluator, node: Expression, scope: Scope) -> Any:
    """An argument that is plainly one constant is worked out at once, so that equal uses are shared."""
    if type(node) is Name and node.name in scope:
        return scope[node.name]
    found = mentions(node)
    plain = all(_is_rigid(ev.peek(name, scope)) and not ev.declared(name, scope) for name in found.names)
    if (
        plain
        and not (found.modal or found.risky)
        and type(value := ev.value(node, scope, True)) is not Partial
    ):
        return value
    return ev.arguments.setdefault(ev.key(node, scope), Argument(node, scope))


def _worked_out(ev: Evaluator, held: Any, care: Mask) -> Any:
    """An argument's value, unless it must stay a formula: a family's name, or one that may go unused."""
    if type(held) is not Argument or ev.family(held.node, held.scope):
        return held
    try:
        value = ev.share(held, care, lambda: ev.value(held.node, held.scope, care))
    except PdelError:
        if ev.in_model:
            raise  # it may have come from a call that is still on the stack
        return held
    return held if type(value) is Partial else value


def _is_rigid(held: Any) -> bool:
    return is_constant(held) and type(held) not in (Argument, Family, Partial) and held is not VARIES


def _reached(ev: Evaluator, start: Definition) -> set[Definition]:
    """The `def`s that this one uses, directly or not."""
    found: set[Definition] = set()
    pending = [start]
    while pending:
        each = pending.pop()
        for name in mentions(each.node.body).names:
            if type(used := ev.declared(name, each.scope)) is Definition and used not in found:
                found.add(used)
                pending.append(used)
    return found


def _habits(ev: Evaluator, definition: Definition) -> _Habits:
    used = _reached(ev, definition)
    if any(mentions(each.node.body).modal for each in (definition, *used)):
        return _Habits(False, False)
    rigid = all(
        _is_rigid(ev.peek(name, each.scope))
        for each in (definition, *used)
        for name in mentions(each.node.body).names.difference(each.node.parameters)
    )
    if definition not in used:
        return _Habits(rigid, False)
    loop = {each.node.name for each in used if definition in _reached(ev, each)}
    ways = sum(
        type(part) is Comprehension or (type(part) is Call and part.function in loop)
        for part in definition.node.body.walk()
        if not loop.isdisjoint(mentions(part).names)
    )
    return _Habits(rigid, ways > 1)
