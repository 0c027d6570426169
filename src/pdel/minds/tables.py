"""Reading the results of inference."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from pdel.minds.misuse import brief, misuse, not_hashable
from pdel.minds.tree import Tree
from pdel.minds.weights import Weight, credit, publish_table, read_weight
from pdel.values.distribution import Distribution

Table: TypeAlias = Mapping[Any, Any] | Tree | Iterable[tuple[Any, Any]]


def collate(*tables: Table) -> Distribution[Any]:
    """One table, in which the weights of equal values are added up and those of 0 are left out.

    Each argument is a mapping, some (value, weight) pairs, or a tree, whose finished values count.
    """
    collated: dict[Any, Weight] = {}
    for table in tables:
        for value, number in _pairs(table):
            if weight := read_weight(number):
                credit(collated, value, weight)
    return publish_table(collated)


def at_least(p: Any, value: Any, table: Table) -> bool:
    """Whether the value's weight, as it stands and not normalised, is `p` or more."""
    weights = table if isinstance(table, Distribution) else collate(table)
    try:
        weight = weights.weight(value)
    except TypeError:
        raise not_hashable(value) from None
    return bool(read_weight(weight) >= read_weight(p))


def _pairs(table: Table) -> Iterable[tuple[Any, Any]]:
    if isinstance(table, Tree):
        return table.finished.items()
    if isinstance(table, Mapping):
        return table.items()
    if isinstance(table, Iterable):
        pairs = list(table)
        if all(isinstance(pair, (tuple, list)) and len(pair) == 2 for pair in pairs):
            return pairs
    raise misuse(f"{brief(table)} is not a table", "give a mapping, a tree or (value, weight) pairs")
