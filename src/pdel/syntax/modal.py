"""Modal operators: which names are one, and what each may have between its brackets."""

from __future__ import annotations

from typing import Any

from pdel.syntax.expressions import Attitude, Expression, Name, Statistic
from pdel.syntax.words import STATISTICS, split_modal
from pdel.values.errors import PdelError, Place

Expressions = tuple[Expression, ...]


def named_modal(
    name: Name, arguments: Expressions, given: Expressions, place: Place | None
) -> Expression | None:
    """`P(…)` or `K_A(…)` if that is what the name spells, else None."""
    parts = split_modal(name.name)
    if parts is None:
        return None
    operator, subscript = parts
    spot = name.place and name.place._replace(start=max(name.place.start, name.place.end - len(subscript)))
    return modal_node(operator, (Name(subscript).at(spot),) if subscript else (), arguments, given, place)


def modal_node(
    operator: Any, group: Expressions, arguments: Expressions, given: Expressions, place: Place | None
) -> Expression:
    if not arguments:
        raise PdelError(f"`{operator}` has nothing to work on", f"write it like `{operator}_A(X = 1)`", place)
    if operator in STATISTICS:
        if len(group) > 1:
            hint = (
                f"write `{operator}_A(…)` for each agent; for a group there are `K`, `B`, `C`, `CB` and `D`"
            )
            raise PdelError(f"`{operator}` belongs to one agent, not to a group", hint, place)
        if len(arguments) > 1 and operator in ("E", "Var"):
            hint = f"a condition comes after a bar: `{operator}(X | φ)`"
            raise PdelError(f"`{operator}` takes one number", hint, arguments[1].place)
        return Statistic(operator, group[0] if group else None, arguments, given).at(place)
    if given and operator != "B":
        hint = f'for "or" write `φ or ψ`; for "if" write `{operator}_A(ψ -> φ)`, or the belief `B_A(φ | ψ)`'
        raise PdelError(f"`{operator}` takes no condition after a bar", hint, place)
    if operator != "CB":
        return Attitude(operator, group, arguments, given).at(place)
    if len(arguments) > 2:
        hint = "write `CB_G(φ and ψ, 9/10)`"
        raise PdelError("`CB` takes a proposition and at most one probability", hint, place)
    return Attitude(operator, group, arguments[:1], (), *arguments[1:]).at(place)
