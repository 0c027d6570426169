"""Telling agents something, which both a statement and a formula can do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pdel.engines.space import Column, Mask
from pdel.semantics.evaluator import Evaluator
from pdel.semantics.measures import cells_of
from pdel.semantics.state import State
from pdel.values.kinds import Agent


def told(ev: Evaluator, agents: Sequence[Agent], message: Any, where: Mask, also: Mask = True) -> State:
    """The agents learn whether `where` and whether `also`, and the message's value `where`."""
    revealed = ev.revealing(message, where) if ev.exists(where) else []
    if where is not ev.state.live:
        revealed = [where, *[_only(ev, column, where) for column in revealed]]
    columns = [column for column in (also, *revealed) if isinstance(column, Column)]
    cells = dict(ev.state.cells)
    refined: dict[int, Any] = {}  # agents who shared their cells go on sharing them
    for agent in agents:
        old = cells_of(ev, agent)
        if id(old) not in refined:
            refined[id(old)] = ev.space.refine(old, columns) if columns else old
        cells[agent] = refined[id(old)]
    return ev.state._replace(cells=cells)


def _only(ev: Evaluator, column: Column, where: Mask) -> Any:
    """The column `where`, and one of its values from there everywhere else."""
    if where is True:
        return column
    if column.is_mask:
        return ev.both(column, where)
    return ev.select(where, column, ev.values(column, ev.space.pick(where))[0])
