"""Looking into a state whose worlds may be far too many to list."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

from pdel.engines.space import Column, Mask, Term
from pdel.scenario import Scenario, parse
from pdel.semantics.checker import check_statement
from pdel.semantics.clauses.arithmetic import binary
from pdel.semantics.evaluator import Evaluator
from pdel.semantics.partial import Partial, Value, parts
from pdel.semantics.script import Script, Session
from pdel.semantics.state import State
from pdel.semantics.terms import Bundle
from pdel.syntax.expressions import Expression, ListOf, Truth
from pdel.syntax.statements import Ask, Assert
from pdel.values.errors import PdelError
from pdel.values.kinds import UNDEFINED
from pdel.values.limits import deep_recursion
from pdel.values.symbolic import Undecided

Chosen = str | Sequence[str | Expression] | None
SWEPT = 2**18  # up to so many worlds, work in proportion to their number is too quick to notice
_TESTED = 256  # variables; each test may go through the whole of a diagram


@contextmanager
def looking(state: State, session: Session) -> Iterator[Evaluator]:
    """The narrator's evaluator. All use of the state's columns belongs inside the block."""
    try:
        with deep_recursion(), nullcontext() if state.region is None else state.region.active():
            yield Script(state, session).evaluator(narrating=True)
    except Undecided as question:
        cases = " and when ".join(map(str, question.regions))
        hint = "narrow the range in the `param` statement, or use `ask`, which answers case by case"
        raise PdelError(f"this differs when {cases}", hint) from None


def checked(scenario: Scenario, formula: str | Expression, *, claim: bool = False) -> Expression:
    """The formula's tree, once its types fit the scenario. A `claim` must be a proposition."""
    node = formula if isinstance(formula, Expression) else parse(formula)
    with deep_recursion():
        check_statement((Assert if claim else Ask)(node).at(node.place), scenario.scope)
    return node


def trees_of(chosen: Chosen) -> list[Expression]:
    """One text may hold several formulas, with commas between them."""
    nodes: list[Expression] = []
    for each in [chosen] if isinstance(chosen, str) else chosen or ():
        listed = parse(f"[{each}]") if isinstance(each, str) else each
        nodes += listed.members if isinstance(each, str) and type(listed) is ListOf else [listed]
    return nodes


def whole(ev: Evaluator, value: Value, care: Mask = True) -> Term:
    """One term for a value, which holds `UNDEFINED` where it has none."""
    term, missing, _ = parts(value)
    if term is None:
        return UNDEFINED
    term = ev.unify(term, ev.without(care, missing), symbolic=False)
    return ev.select(missing, UNDEFINED, term, care)


def columns_of(value: Value) -> list[Column]:
    """The columns that a value is made of."""
    if type(value) is Partial:
        return columns_of(value.term) + columns_of(value.missing)
    if type(value) is Bundle:
        return [column for part in (*value.members, *value.guards) for column in columns_of(part)]
    return [value] if isinstance(value, Column) else []


def varying(ev: Evaluator) -> dict[str, Value]:
    """The variables that differ between worlds. In a large space, all but the first are taken on trust."""
    large = ev.space.count(True) > SWEPT
    held = [(name, value) for name, value in ev.state.variables() if columns_of(value)]
    return {
        name: value
        for at, (name, value) in enumerate(held)
        if (large and at >= _TESTED) or _differs(ev, value)
    }


def _differs(ev: Evaluator, value: Value) -> bool:
    term, missing, _ = parts(value)
    defined = ev.negate(missing)
    if term is None or not ev.exists(defined):
        return False
    return ev.exists(missing) or any(
        ev.exists(ev.space.varies(None, column, defined)) for column in columns_of(term)
    )


def _has_few_values(ev: Evaluator, column: Column, most: int) -> bool:
    """Found by striking out one value at a time, since a diagram may hold more than can be listed."""
    if column.is_mask or not column.is_exact:  # only numbers that are exact are held as bits
        return True
    among: Mask = True
    for _ in range(most):
        value = ev.values(column, ev.space.pick(among))[0]
        if type(value) is not int:
            return True
        among = ev.without(among, binary(ev, "=", column, value, among, Truth(True)))
        if not ev.exists(among):
            return True
    return False


class Classes:
    """Sorts the worlds into at most `most` classes, by one value after another."""

    def __init__(self, ev: Evaluator, most: int) -> None:
        self.ev = ev
        self.most = most
        self.size = ev.space.count(True)
        self.label: Term = 0
        self.count = 1

    def split(self, value: Value) -> bool:
        """Tell apart the worlds that the value does, unless that makes too many classes."""
        ev, label, count = self.ev, self.label, self.count
        if self.size <= self.most:
            return True
        for column in columns_of(value):
            if self.size > SWEPT and not _has_few_values(ev, column, self.most):
                return False
            found: dict[Any, int] = {}
            label = ev.apply(
                lambda *pair, seen=found: seen.setdefault(pair, len(seen)), [label, column], True
            )
            if (count := len(ev.values(label, True))) > self.most:
                return False
        self.label, self.count = label, count
        return True
