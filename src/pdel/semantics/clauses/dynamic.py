"""Formulas about what would be so after an announcement."""

from __future__ import annotations

from typing import Any

from pdel.engines.space import Column, Mask
from pdel.semantics.clauses.logic import truth
from pdel.semantics.clauses.modal import for_group
from pdel.semantics.evaluator import Evaluator, clause
from pdel.semantics.informing import told
from pdel.semantics.measures import spoiled
from pdel.semantics.partial import Gap, Value, parts, undefined
from pdel.semantics.state import Definition, Scope
from pdel.syntax.expressions import (
    AfterAnnouncement,
    AfterTell,
    Call,
    Conditional,
    Expression,
    Fix,
    Proposition,
    RandomVariable,
)


@clause(AfterAnnouncement)
def _after_announcement(ev: Evaluator, node: AfterAnnouncement, scope: Scope, care: Mask) -> Value:
    return ev.share(ev.key(node, scope), care, lambda: _announced(ev, node, scope, care))


def _announced(ev: Evaluator, node: AfterAnnouncement, scope: Scope, care: Mask) -> Value:
    live = ev.state.live
    announced = ev.value(node.announced, scope, live)
    holds, fails = truth(ev, announced, live)
    body: Value = None
    if ev.exists(survivors := ev.both(care, holds)):
        after = ev.after(ev.state._replace(live=ev.both(live, holds)))
        body = after.value(node.body, scope, after.state.live if care is live else survivors)
    value = body
    if ev.exists(ev.both(care, fails)):
        vacuous = (
            True
            if _is_proposition(ev, node.body, scope, body, care)
            else undefined("the announcement is false", node)
        )
        value = vacuous if body is None else ev.choose(holds, body, vacuous, care)
    term, _, gaps = parts(value)
    # Where the announcement is undefined, nobody can say which worlds are left for the others either.
    unsure = spoiled(ev, ev.state.calls, parts(announced)[2], live)
    return ev.partial(term, [*ev.confine(unsure, ev.negate(fails)), *gaps], care)


def _is_proposition(ev: Evaluator, node: Expression, scope: Scope, value: Value, care: Mask) -> bool:
    """Whether a formula is a proposition: by its value if it has one, or else by its form."""
    term = parts(value)[0]
    if term is not None:
        return term.is_mask if isinstance(term, Column) else type(term) is bool
    part, inner = node, scope
    seen: set[Definition] = set()
    while not isinstance(part, Proposition | RandomVariable):
        part, inner = ev.unfold(part, inner)
        held = ev.declared(part.function, inner) if type(part) is Call else None
        if isinstance(part, AfterAnnouncement | AfterTell | Fix):
            part = part.body
        elif type(part) is Conditional:
            part = part.then
        elif type(held) is Definition and held not in seen:
            seen.add(held)
            part, inner = held.node.body, held.scope
        elif type(part) is Call and held is None:
            if part.function not in ("min", "max"):
                return part.function in ("all", "any", "defined")
            break
        elif not isinstance(part, Proposition | RandomVariable):
            break
    if isinstance(part, Proposition | RandomVariable):
        return isinstance(part, Proposition)
    value = ev.value(node, scope, ev.state.live)
    return parts(value)[0] is not None and _is_proposition(ev, node, scope, value, care)


@clause(AfterTell)
def _after_tell(ev: Evaluator, node: AfterTell, scope: Scope, care: Mask) -> Value:
    live = ev.state.live
    guard = True if node.when is None else ev.value(node.when, scope, live)
    where = ev.both(live, truth(ev, guard, live)[0])
    messages = (
        ev.listing([ev.value(each, scope, where) for each in node.messages], where)
        if ev.exists(where)
        else ()
    )
    term, missing, gaps = parts(messages)
    unsure: list[Gap] = spoiled(ev, ev.state.calls, (*parts(guard)[2], *ev.confine(gaps, where)), live)

    def afterwards(agents: list[Any], worlds: Mask) -> Value:
        state = told(ev, agents, () if term is None else term, ev.without(where, missing))
        return ev.after(state).value(node.body, scope, worlds)

    def body(_: list[Any], worlds: Mask) -> Value:
        return for_group(ev, node.group, scope, worlds, afterwards)

    return ev.share(
        ev.key(node, scope), care, lambda: ev.strict([ev.partial(True, unsure, care)], care, body)
    )
