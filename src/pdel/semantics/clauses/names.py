"""Literals, names, `fix` and `def`s."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pdel.engines.space import Mask
from pdel.semantics.evaluator import Argument, Evaluator, clause, key_of
from pdel.semantics.mentions import mentions
from pdel.semantics.partial import Partial, Value
from pdel.semantics.state import Definition, Family, Scope
from pdel.semantics.terms import is_constant
from pdel.syntax.expressions import Expression, Fix, Given, Name, Number, Symbol, Truth
from pdel.syntax.statements import Model
from pdel.values.errors import PdelError
from pdel.values.limits import limits


@clause(Number)
@clause(Truth)
@clause(Given)
def _literal(ev: Evaluator, node: Number | Truth | Given, scope: Scope, care: Mask) -> Value:
    return node.value


@clause(Symbol)
def _symbol(ev: Evaluator, node: Symbol, scope: Scope, care: Mask) -> Value:
    return node.text


@clause(Name)
def _name(ev: Evaluator, node: Name, scope: Scope, care: Mask) -> Value:
    held = ev.find(node.name, scope)
    kind = type(held)
    if kind is Argument:
        return ev.share(held, care, lambda: ev.value(held.node, held.scope, care))
    if kind is Definition:
        return expand(ev, held, (), scope, care)
    if kind is Family:
        return ev.share(
            held, care, lambda: ev.listing([ev.stored(each, care) for each in held.ordered], care)
        )
    if kind is Model:
        raise PdelError(f"`{node.name}` is a model", f"call it, as in `{node.name}(…)`")
    if held is None:
        if node.name == "everyone":
            return tuple(ev.state.cells)
        raise ev.unknown(node.name)
    return ev.stored(held, care) if kind is Partial else held


@clause(Fix)
def _fix(ev: Evaluator, node: Fix, scope: Scope, care: Mask) -> Value:
    def body(held: Sequence[Any], worlds: Mask) -> Value:
        return ev.value(node.body, {**scope, node.name: held[0]}, worlds)

    if ev.read_in_place([node.name], [node.body], scope):
        return ev.operate([node.value], scope, care, body)
    return ev.operate([node.value], scope, care, lambda terms, worlds: ev.by_cases(terms, worlds, body))


def expand(
    ev: Evaluator, definition: Definition, arguments: Sequence[Expression], scope: Scope, care: Mask
) -> Value:
    """A `def`'s body, as if written here with the arguments in place."""
    node = definition.node
    if len(arguments) != len(node.parameters):
        hint = f"write `{node.name}({', '.join(node.parameters)})`"
        raise PdelError(f"`{node.name}` takes {len(node.parameters)} arguments, not {len(arguments)}", hint)
    held = [_argument(ev, argument, scope) for argument in arguments]

    def body() -> Value:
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

    return ev.share((definition, *map(key_of, held)), care, body)


def _argument(ev: Evaluator, node: Expression, scope: Scope) -> Any:
    """An argument that is plainly one constant is worked out at once, so that equal uses are shared."""
    if type(node) is Name and node.name in scope:
        return scope[node.name]
    found = mentions(node)
    if not (found.modal or found.risky) and all(_is_rigid(ev, name, scope) for name in found.names):
        value = ev.value(node, scope, True)
        if type(value) is not Partial:
            return value
    return ev.share((Argument, ev.key(node, scope)), True, lambda: Argument(node, scope))


def _is_rigid(ev: Evaluator, name: str, scope: Scope) -> bool:
    if ev.declared(name, scope):
        return False
    held = ev.find(name, scope)
    return is_constant(held) and type(held) not in (Argument, Family, Partial)
