"""Choosing single worlds and naming them, in the same way on every engine."""

from __future__ import annotations

from typing import Any

from pdel.display.looking import SWEPT, varying, whole
from pdel.display.text import short
from pdel.engines.space import Mask
from pdel.semantics.evaluator import Evaluator
from pdel.semantics.state import COMMON
from pdel.semantics.worlds import value_at
from pdel.values.kinds import identity, sort_key

_NAMED = 6  # variables that a world is named by
_ORDERED = 24  # variables that decide which world comes first


class Witnesses:
    def __init__(self, ev: Evaluator) -> None:
        self.ev = ev
        self.variables = varying(ev)
        self.small = ev.space.count(True) <= SWEPT

    def first(self, among: Mask) -> Mask:
        """The world with the least values, or in a large space any."""
        ev = self.ev
        for value in [*list(self.variables.values())[:_ORDERED], ev.state.measures[COMMON].rank] * self.small:
            term = whole(ev, value, among)
            among = ev.both(among, ev.equal_to(term, min(ev.values(term, among), key=sort_key), among))
        return ev.space.pick(among)

    def each(self, among: Mask) -> list[Mask]:
        """The worlds of a set that has only a few."""
        found = []
        while self.ev.exists(among):
            found.append(self.first(among))
            among = self.ev.without(among, found[-1])
        return found

    def text(self, world: Mask, beside: Mask | None = None) -> str:
        """The world's values or, if they are many, how they differ from those `beside` it."""
        ev, rest = self.ev, []
        names = list(self.variables)
        if beside is not None and len(names) > _NAMED:
            if ev.within(world, beside):
                return "this one"
            names = [
                name for name in names if identity(self._at(name, world)) != identity(self._at(name, beside))
            ]
            rest = ["the rest as before" if names else "all is as before"]
        if len(names) > _NAMED:
            rest = [f"and {len(names) - _NAMED:,} more"]
        facts = [f"{name} = {short(self._at(name, world), 30)}" for name in names[:_NAMED]]
        rank = value_at(ev, ev.state.measures[COMMON].rank, world)
        return (", ".join(facts + rest) or "no variable differs") + (f" (rank {rank})" if rank else "")

    def _at(self, name: str, world: Mask) -> Any:
        return value_at(self.ev, self.variables[name], world)
