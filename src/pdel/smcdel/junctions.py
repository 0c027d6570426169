"""`AND` and `OR`, whose long lists are most of a large file.

No formula of a file is ever undefined. Allowing for that, the evaluator spends longer on a simple operand
than the diagrams do, so these have a clause of their own.
"""

from __future__ import annotations

from typing import Any, cast

from pdel.engines.space import Column, Mask
from pdel.semantics.evaluator import Evaluator, clause
from pdel.semantics.state import Scope
from pdel.syntax.expressions import Attitude, Connective, Name, Not


class Total(Connective):
    """An `and` or `or` of such formulas, in which no name is held and each agent is a bare name."""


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
    negated = type(node) is Not
    if negated:
        node = node.operand
    mask = _column(ev, node)
    if mask is None and (unknown := _not_known_whether(ev, node)) is not None:
        mask, negated = unknown, not negated
    elif mask is None:
        mask = ev.mask(ev.value(node, scope, care), care)
    return ev.negate(mask) if negated else mask


def _column(ev: Evaluator, node: Any) -> Mask | None:
    held = ev.state.names[node.name] if type(node) is Name else None
    return held if isinstance(held, Column) else None


def _not_known_whether(ev: Evaluator, node: Any) -> Mask | None:
    """Where a `Kw` of one atom is false, or None for any other formula."""
    if type(node) is not Attitude or node.operator != "Kw" or node.arguments[1:]:
        return None
    state, atom, agent = ev.state, _column(ev, node.arguments[0]), cast(Name, node.group[0])
    return None if atom is None else ev.space.varies(state.cells[state.names[agent.name]], atom, state.live)
