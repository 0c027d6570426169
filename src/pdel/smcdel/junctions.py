"""`AND`, `OR` and `ONEOF`, whose long lists are most of a large file.

No formula of a file is ever undefined. Allowing for that, the evaluator spends longer on a simple operand
than the diagrams do, so these have a clause of their own.
"""

from __future__ import annotations

from typing import Any, cast

from pdel.engines.space import Column, Mask
from pdel.semantics.evaluator import Evaluator, clause
from pdel.semantics.state import Scope
from pdel.syntax.expressions import Attitude, Comparison, Connective, Name, Not


class Total(Connective):
    """An `and` or `or` of such formulas, in which no name is held and each agent is a bare name."""


class OneOf(Comparison):
    """`count([…]) = 1`, which needs no count."""


@clause(OneOf)
def _one_of(ev: Evaluator, node: Any, scope: Scope, care: Mask) -> Mask:
    some: Mask = False
    several: Mask = False
    for operand in node.operands[0].arguments[0].members:
        holds = _operand(ev, operand, scope, care)
        some, several = ev.either(some, holds), ev.either(several, ev.both(some, holds))
    return ev.without(some, several)


@clause(Total)
def _total(ev: Evaluator, node: Total, scope: Scope, care: Mask) -> Mask:
    decisive = node.operator == "or"
    join, result = ev.either if decisive else ev.both, not decisive
    for operand in node.operands:
        result = join(result, _operand(ev, operand, scope, care))
        if result is decisive:
            break
    return result


def _operand(ev: Evaluator, node: Any, scope: Scope, care: Mask) -> Mask:
    if (mask := _literal(ev, node)) is not None:
        return mask
    negated = type(node) is Not
    if (unknown := _not_known(ev, node.operand if negated else node)) is not None:
        return unknown if negated else ev.negate(unknown)
    return ev.mask(ev.value(node, scope, care), care)


def _literal(ev: Evaluator, node: Any) -> Mask | None:
    """Where an atom or a negated atom holds, or None for any other formula."""
    name = node.operand if type(node) is Not else node
    if type(name) is not Name or not isinstance(atom := ev.state.names[name.name], Column):
        return None
    return atom if name is node else ev.negate(atom)


def _not_known(ev: Evaluator, node: Any) -> Mask | None:
    """Where one agent's `K` or `Kw` of a literal is false, or None for any other formula."""
    if type(node) is not Attitude or node.operator not in ("K", "Kw") or node.group[1:] or node.arguments[1:]:
        return None
    if not isinstance(fact := _literal(ev, node.arguments[0]), Column):
        return None
    state = ev.state
    cells = state.cells[state.names[cast(Name, node.group[0]).name]]
    if node.operator == "Kw":
        return ev.space.varies(cells, fact, state.live)
    return ev.touch(cells, ev.without(state.live, fact))
