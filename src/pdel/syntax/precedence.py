"""How tightly each expression binds, so that printers set no more brackets than are needed."""

from __future__ import annotations

from pdel.syntax import expressions as ex

LOOSEST, IFF, IMPLIES, OR, AND, NOT, COMPARISON, RANGE, SUM, PRODUCT, UNARY, POWER, ATOM = range(13)

_CONNECTIVES = {"iff": IFF, "implies": IMPLIES, "or": OR, "xor": OR, "and": AND}
_LEVELS: dict[type, int] = {
    ex.Conditional: LOOSEST,
    ex.Fix: LOOSEST,
    ex.Not: NOT,
    ex.AfterAnnouncement: NOT,
    ex.AfterTell: NOT,
    ex.Comparison: COMPARISON,
    ex.Range: RANGE,
    ex.Negative: UNARY,
    ex.Power: POWER,
}


def level(node: ex.Expression) -> int:
    if isinstance(node, ex.Connective):
        return _CONNECTIVES[node.operator]
    if isinstance(node, ex.Arithmetic):
        return SUM if node.operators[0] in "+-" else PRODUCT
    return _LEVELS.get(type(node), ATOM)


def operand_levels(node: ex.Connective | ex.Arithmetic | ex.Comparison) -> list[int]:
    """The loosest level that each operand may have without brackets."""
    own = level(node)
    levels = [own + 1] * len(node.operands)
    first = node.operands[0]
    if own == OR and isinstance(node, ex.Connective) and isinstance(first, ex.Connective):
        levels[0] = own + (first.operator == node.operator)  # `a or b xor c` groups to the left
    if own == IMPLIES:
        levels[-1] = own
    return levels


def after_level(body: ex.Expression) -> int:
    """The same for what follows `[!φ]`, where a bare sum is refused as unclear."""
    return ATOM if level(body) == SUM else NOT
