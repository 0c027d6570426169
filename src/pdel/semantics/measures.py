"""Conditioning a ranked measure on a cell and a proposition."""

from __future__ import annotations

from typing import NamedTuple

from pdel.engines.space import Column, Mask, Partition, Term, Weights
from pdel.semantics.evaluator import Evaluator
from pdel.semantics.partial import Gap, Value, parts
from pdel.semantics.state import NARRATOR
from pdel.syntax.tree import Node
from pdel.values.errors import PdelError
from pdel.values.kinds import Agent, kind_of
from pdel.values.text import brief


class Viewpoint(NamedTuple):
    """Whose probabilities are meant: an agent's, or the narrator's."""

    name: str
    cells: Partition
    weights: Weights
    rank: Term
    worlds: Mask


def cells_of(ev: Evaluator, agent: object) -> Partition:
    if type(agent) is not Agent:
        raise PdelError(
            f"expected an agent, but got the {kind_of(agent)} {brief(agent)}", "name an agent here"
        )
    if agent not in ev.state.cells:
        raise PdelError(f"{agent} is not an agent of this model", f"declare it there, with `agents {agent}`")
    return ev.state.cells[agent]


def viewpoint(ev: Evaluator, agent: Agent | None) -> Viewpoint:
    state = ev.state
    if agent is None:
        return Viewpoint(
            "the narrator", state.calls, *state.measure(NARRATOR), ev.both(state.actual, state.live)
        )
    return Viewpoint(agent, cells_of(ev, agent), *state.measure(agent), state.live)


def lowest(ev: Evaluator, view: Viewpoint, among: Mask) -> Mask:
    """The worlds of `among` that have the lowest rank in their cell's part of it."""
    if not isinstance(view.rank, Column) or among is False:
        return among

    def first_layers() -> Mask:
        kept = settled = False
        for rank in ev.share((lowest, view.rank), True, lambda: tuple(sorted(ev.values(view.rank, True)))):
            layer = ev.without(ev.both(among, ev.equal_to(view.rank, rank, True)), settled)
            kept, settled = ev.either(kept, layer), ev.either(settled, ev.touch(view.cells, layer))
            if ev.within(among, settled):
                break
        return kept

    return ev.share((lowest, view.name, among), True, first_layers)


class Conditioned(NamedTuple):
    """The worlds that count in each cell, and where the cell's answer is undefined."""

    counted: Mask
    gaps: list[Gap]


def condition(ev: Evaluator, view: Viewpoint, given: Value, origin: Node) -> Conditioned:
    term, missing, gaps = parts(given)
    # A world where the condition is undefined might count, so it takes part in finding the lowest rank.
    counted = lowest(ev, view, ev.both(view.worlds, True if term is None else ev.either(term, missing)))
    found = spoiled(ev, view.cells, gaps, counted)
    if given is not True or view.worlds is not ev.state.live:
        reason = f"no world that {view.name} considers possible meets the condition"
        found.append(Gap(ev.negate(ev.touch(view.cells, counted)), reason, origin))
    return Conditioned(counted, found)


def spoiled(ev: Evaluator, cells: Partition, gaps: tuple[Gap, ...], among: Mask) -> list[Gap]:
    """The gaps within `among`, widened to the cells that they touch."""
    return [gap._replace(worlds=ev.touch(cells, gap.worlds)) for gap in ev.confine(gaps, among)]
