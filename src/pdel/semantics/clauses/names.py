"""Literals, names and `fix`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pdel.engines.space import Mask
from pdel.semantics.definitions import expand
from pdel.semantics.evaluator import Argument, Evaluator, clause
from pdel.semantics.partial import Partial, Value
from pdel.semantics.state import Definition, Family, Scope
from pdel.syntax.expressions import Fix, Given, Name, Number, Symbol, Truth
from pdel.syntax.statements import Model
from pdel.values.errors import PdelError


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
