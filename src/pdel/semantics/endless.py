"""Recognising a `while` loop that can never end, long before its limit of rounds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from pdel.semantics.evaluator import Evaluator
from pdel.semantics.mentions import mentions
from pdel.semantics.state import Definition, Scope, State
from pdel.syntax.expressions import Expression
from pdel.syntax.statements import Agents, Ask, Assert, Def, Let, Model, Return, Set, Target, While
from pdel.syntax.tree import Node


def is_endless(ev: Evaluator, loop: While, scope: Scope, before: State) -> bool:
    """Whether a loop that has just gone round once, from `before` to the evaluator's state, always will."""
    inside = list(loop.walk())
    read = _read(ev, [loop.condition], scope)
    if not ev.traits(loop.condition, scope)[0] and Return not in map(type, inside):
        # It held in every world, and looks at no other. So only an assignment could make it false.
        assigned = {node.name for node in inside if isinstance(node, Target | Def | Model)}
        if read.isdisjoint(assigned | ({"everyone"} if Agents in map(type, inside) else set())):
            return True
    after = ev.state
    if any(new is not old for new, old in zip(after._replace(names=before.names), before, strict=True)):
        return False
    # Only some variables changed. If they merely count the rounds, the next round is the same again.
    changed = {
        name for name in {*before.names, *after.names} if before.names.get(name) is not after.names.get(name)
    }
    return changed.isdisjoint(_read(ev, _steering(loop, changed), scope))


def _steering(statement: Node, counters: set[str]) -> Iterator[Expression]:
    """The formulas of a statement, but for those that only report, or only update the counters."""
    if isinstance(statement, Let | Set):
        targets = statement.targets if isinstance(statement, Set) else [statement.target]
        if counters.issuperset(target.name for target in targets):
            return
    for part in () if isinstance(statement, Ask | Assert) else statement.children():
        yield from [part] if isinstance(part, Expression) else _steering(part, counters)


def _read(ev: Evaluator, formulas: Iterable[Node], scope: Scope) -> set[str]:
    """The names that formulas may read, also through `def`s and models."""
    found: set[str] = set()
    pending = [name for formula in formulas for name in mentions(formula).names]
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            if declared := ev.declared(name, scope):
                pending += mentions(declared.node if isinstance(declared, Definition) else declared).names
    return found
