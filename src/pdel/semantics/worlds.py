"""Single worlds, for messages."""

from __future__ import annotations

from typing import Any

from pdel.engines.space import Mask
from pdel.semantics.partial import Partial, Value, Values, parts
from pdel.semantics.state import COMMON, State
from pdel.semantics.terms import is_constant
from pdel.values.kinds import UNDEFINED
from pdel.values.text import brief


def value_at(values: Values, value: Value, world: Mask) -> Any:
    term, missing, _ = parts(value)
    return UNDEFINED if values.exists(values.both(missing, world)) else values.values(term, world)[0]


def describe(state: State, world: Mask, most: int = 12) -> str:
    """The values there of the variables that may differ between worlds."""
    values = Values(state.space)
    varying = [(name, v) for name, v in state.variables() if type(v) is Partial or not is_constant(v)]
    facts = [f"{name} = {brief(value_at(values, value, world))}" for name, value in varying[:most]]
    if len(varying) > most:
        facts.append(f"and {len(varying) - most} more")
    if rank := value_at(values, state.measures[COMMON].rank, world):
        facts.append(f"at rank {rank}")
    return ", ".join(facts) or ("the only world" if state.space.count(True) == 1 else "any world")
