"""The chain of worlds that breaks a claim of common knowledge or common belief."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pdel.display.witnesses import Witnesses
from pdel.engines.space import Mask, Partition
from pdel.semantics.evaluator import Evaluator
from pdel.values.limits import limits


class Relation(NamedTuple):
    """From any world, an agent gets to those of its cell that are among `targets`."""

    agent: str
    cells: Partition
    targets: Mask


class _Stage(NamedTuple):
    relation: Relation
    sources: Mask
    found: Mask


def chain(
    ev: Evaluator, relations: Sequence[Relation], start: Mask, goal: Mask, witnesses: Witnesses
) -> list[tuple[str, Mask]]:
    """Each link's agent and the world that it leads to: one link at least, or none if the search gives up.

    It is a shortest chain in a small space. In a large one each agent goes on from where the last one
    got to, which takes one round where the other way takes as many as there are links.
    """
    stages: list[_Stage] = []
    reached: Mask = False
    for _ in range(limits.links):
        sources, before = ev.either(start, reached), len(stages)
        for relation in relations:
            found = ev.without(ev.both(ev.touch(relation.cells, sources), relation.targets), reached)
            if not ev.exists(found):
                continue
            stages.append(_Stage(relation, sources, found))
            if ev.exists(ev.both(found, goal)):
                return _traced(ev, stages, start, witnesses.first(ev.both(found, goal)), witnesses)
            reached = ev.either(reached, found)
            if not witnesses.small:
                sources = ev.either(start, reached)
        if len(stages) == before:
            break
    return []


def _traced(
    ev: Evaluator, stages: list[_Stage], start: Mask, world: Mask, witnesses: Witnesses
) -> list[tuple[str, Mask]]:
    links = []
    for relation, sources, found in reversed(stages):
        if ev.within(world, found):
            links.append((relation.agent, world))
            earlier = ev.both(ev.touch(relation.cells, world), sources)
            if ev.within(start, earlier):
                break
            world = witnesses.first(earlier)
    return links[::-1]
