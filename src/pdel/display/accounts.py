"""How a modal operator came by its value at a world: the cell, the worlds that count, and the fraction."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pdel.display.chains import Relation, chain
from pdel.display.text import amount, columns, count_text, short
from pdel.display.witnesses import Witnesses
from pdel.engines.space import Mask
from pdel.semantics.clauses.logic import conjunction, truth
from pdel.semantics.clauses.modal import _operand, flatten, mean
from pdel.semantics.evaluator import Evaluator
from pdel.semantics.measures import Viewpoint, cells_of, condition, lowest, viewpoint
from pdel.semantics.partial import Value, parts
from pdel.semantics.script import abridged
from pdel.semantics.state import Scope
from pdel.semantics.worlds import value_at
from pdel.syntax.expressions import Attitude, Expression, Name, Statistic
from pdel.values.errors import PdelError
from pdel.values.kinds import UNDEFINED, Agent

_ROWS = 12  # worlds of a cell that are listed
_AGENTS = 3  # of a group whose cells are
_LINKS = 12  # of a chain that are


def account(
    ev: Evaluator, node: Statistic | Attitude, scope: Scope, world: Mask, value: Any, witnesses: Witnesses
) -> tuple[list[str], Mask]:
    """The notes, and the world at which the operands best show why the value is what it is."""
    subscript = node.group if isinstance(node, Attitude) else () if node.agent is None else (node.agent,)
    agents = flatten(tuple([value_at(ev, ev.value(each, scope, world), world) for each in subscript]))
    if any(agent is UNDEFINED for agent in agents) or (subscript and not agents):
        return [], world
    teller = _Account(ev, node, scope, world, value, witnesses)
    if isinstance(node, Statistic):
        teller.measured(agents[0] if agents else None)
    elif node.operator in ("C", "CB"):
        teller.common(node, agents)
    elif node.operator == "D":
        teller.known(f"what {_names(agents)} know together", ev.space.meet([cells_of(ev, a) for a in agents]))
    else:
        teller.each(node, agents)
    return teller.notes, world if ev.within(teller.focus, world) else teller.focus


def _names(agents: list[Agent]) -> str:
    return ", ".join(agents) if len(agents) <= _AGENTS else f"the {len(agents)} agents"


def _commas(nodes: tuple[Expression, ...]) -> str:
    return abridged(", ".join(map(str, nodes)), 40)


class _Account:
    def __init__(
        self,
        ev: Evaluator,
        node: Statistic | Attitude,
        scope: Scope,
        world: Mask,
        value: Any,
        witnesses: Witnesses,
    ) -> None:
        self.ev = ev
        self.node = node
        self.scope = scope
        self.world = self.focus = world
        self.value = value
        self.witnesses = witnesses
        self.subject = _commas(node.arguments)
        self.notes: list[str] = []

    def operand(self, care: Mask) -> Value:
        return _operand(self.ev, self.node, self.scope, care)

    def look_at(self, worlds: Mask) -> bool:
        """Move the focus to one of the worlds, if there are any. It stays here if it can."""
        if not self.ev.exists(worlds):
            return False
        self.focus = self.world if self.ev.within(self.world, worlds) else self.witnesses.first(worlds)
        return True

    def failing(self, operand: Value, among: Mask) -> Mask:
        """The worlds that keep a claim about all of `among` from being true."""
        spoiling = parts(operand)[1] if self.value is UNDEFINED else truth(self.ev, operand, among)[1]
        return self.ev.both(spoiling, among)

    def table(self, cell: Mask, header: list[str], row: Callable[[Mask], list[str]]) -> None:
        if self.ev.space.count(cell) <= _ROWS:
            rows = [
                [
                    "→" if self.ev.within(each, self.world) else "",
                    self.witnesses.text(each, self.world),
                    *row(each),
                ]
                for each in self.witnesses.each(cell)
            ]
            self.notes[-1] += ":"
            self.notes += columns([["", "world", *header], *rows])

    def shown(self, value: Value, world: Mask) -> str:
        return short(value_at(self.ev, value, world), 30)

    def each(self, node: Attitude, agents: list[Agent]) -> None:
        """`K`, `Kw` and `B`: the first few agents, or the first who is why the claim is not true."""
        if self.value is not True and len(agents) > 1:
            alone = node.replace(group=(Name(" agent"),))
            agents = [
                next(
                    agent
                    for agent in agents
                    if value_at(
                        self.ev, self.ev.value(alone, {**self.scope, " agent": agent}, self.world), self.world
                    )
                    is self.value
                )
            ]
        for agent in agents[:_AGENTS]:
            if node.operator == "B":
                self.measured(agent)
            else:
                self.known(f"{agent}'s cell", cells_of(self.ev, agent))
        if len(agents) > _AGENTS:
            self.notes.append(f"and likewise for {len(agents) - _AGENTS:,} more")

    def known(self, whose: str, cells: Any) -> None:
        ev = self.ev
        cell = ev.both(ev.touch(cells, self.world), ev.state.live)
        operand = self.operand(cell)
        verb = "leaves" if self.node.operator == "D" else "has"
        self.notes.append(f"{whose} {verb} {count_text(ev.space.count(cell), 'world')}")
        self.table(cell, [self.subject], lambda each: [self.shown(operand, each)])
        if self.node.operator == "Kw" and self.value is not UNDEFINED:
            return
        if self.value is not True and self.look_at(failing := self.failing(operand, cell)):
            self.notes.append(
                f"`{self.subject}` is {short(self.value)} in {amount(ev.space.count(failing))} of them"
            )

    def measured(self, agent: Agent | None) -> None:
        ev, node, view = self.ev, self.node, viewpoint(self.ev, agent)
        cell = ev.both(ev.touch(view.cells, self.world), view.worlds)
        given = conjunction(ev, node.given, self.scope, cell) if node.given and ev.exists(cell) else True
        counted = ev.both(condition(ev, view, given, node).counted, cell)
        operand = self.operand(counted)
        size, counting = ev.space.count(cell), ev.space.count(counted)
        whose = (
            f"{agent}'s cell has {count_text(size, 'world')}"
            if agent
            else f"the narrator has {count_text(size, 'actual world')}"
        )
        share = {0: "none counts", 1: "1 counts"}.get(counting) or f"{amount(counting)} count"
        self.notes.append(whose if counting == size else f"{whose}, of which {share}")

        def row(world: Mask) -> list[str]:
            asked = [self.shown(given, world)] * bool(node.given)
            if ev.within(world, counted):
                return [short(self.weight(view, world, counted), 30), *asked, self.shown(operand, world)]
            met = value_at(ev, given, world) is not False
            return ["unsuspected" if met else "-", *asked, "-"]

        self.table(cell, ["weight", *[_commas(node.given)] * bool(node.given), self.subject], row)
        if self.value is UNDEFINED:
            self.look_at(ev.both(ev.either(parts(given)[1], parts(operand)[1]), counted))
        elif node.operator in ("P", "B"):
            holds = ev.both(truth(ev, operand, counted)[0], counted)
            top, bottom = (short(self.weight(view, worlds, counted)) for worlds in (holds, counted))
            result = short(value_at(ev, mean(ev, view, holds, counted, self.world), self.world))
            fraction = f"{_bracketed(top)} / {_bracketed(bottom)} = {result}"
            self.notes.append(
                f"true in {amount(ev.space.count(holds))} of {amount(counting)}, by weight {fraction}"
            )
            if self.value is False:
                self.look_at(ev.without(counted, holds))

    def weight(self, view: Viewpoint, worlds: Mask, counted: Mask) -> Any:
        """The share of some worlds that count in all the worlds of their rank, whatever the cell."""
        ev = self.ev
        rank = ev.values(view.rank, counted)[0]
        layer = ev.both(view.worlds, ev.equal_to(view.rank, rank, True))
        return ev.values(mean(ev, view._replace(cells=None), worlds, layer, layer), layer)[0]

    def common(self, node: Attitude, agents: list[Agent]) -> None:
        ev, live = self.ev, self.ev.state.live
        views = [viewpoint(ev, agent) for agent in agents]
        linked = ev.space.reach([view.cells for view in views], self.world, live)
        threshold = (
            1
            if node.threshold is None
            else value_at(ev, ev.value(node.threshold, self.scope, self.world), self.world)
        )
        if threshold is UNDEFINED:
            return
        operand = self.operand(linked)
        if threshold != 1:
            self.graded(node, views, operand, linked)
        elif self.value is True:
            if node.operator == "C":
                self.notes.append(
                    f"it holds in every world linked to this one ({amount(ev.space.count(linked))})"
                )
        elif not (node.operator == "C" and ev.within(self.world, self.failing(operand, linked))):
            relations = [
                Relation(view.name, view.cells, live if node.operator == "C" else lowest(ev, view, live))
                for view in views
            ]
            self.linked(chain(ev, relations, self.world, self.failing(operand, linked), self.witnesses))

    def linked(self, links: list[tuple[str, Mask]]) -> None:
        if not links:
            self.notes.append(
                "the chain that breaks it is too long to follow; raise the limit `links` to see it"
            )
            return
        steps = count_text(len(links), "link")
        self.notes.append(
            f"a chain of {steps} leads to a world where `{self.subject}` is {short(self.value)}:"
        )
        verb = "cannot rule out" if self.node.operator == "C" else "gives some probability to"
        for position, (agent, world) in enumerate(links):
            if position < _LINKS - 3 or position >= len(links) - 3:
                before = links[position - 1][1] if position else self.world
                place = "there" if position else "here"
                self.notes.append(f"  {place}, {agent} {verb} {self.witnesses.text(world, before)}")
            elif position == _LINKS - 3:
                self.notes.append(f"  … {len(links) - _LINKS:,} more …")
        self.focus = links[-1][1]

    def graded(self, node: Attitude, views: list[Viewpoint], operand: Value, linked: Mask) -> None:
        """Common p-belief: how sure each agent is of the claim, and of the event in which it is common."""
        ev = self.ev
        try:
            event = truth(ev, ev.value(node, self.scope, linked), linked)[0]
        except PdelError:
            return
        rows = [["", f"P({self.subject})", "P(it is common belief)"]]
        for view in views[:_ROWS]:
            counted = lowest(ev, view, ev.state.live)
            claims = truth(ev, operand, linked)[0], event
            rows.append(
                [view.name, *[self.shown(mean(ev, view, c, counted, self.world), self.world) for c in claims]]
            )
        self.notes += ["every agent must reach the threshold in both columns:", *columns(rows, "  ")]


def _bracketed(number: str) -> str:
    return number if number.isalnum() else f"({number})"
