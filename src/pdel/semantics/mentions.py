"""Which names a formula mentions, and where. Shadowing is ignored, so there may be too many."""

from __future__ import annotations

from typing import NamedTuple

from pdel.syntax.expressions import (
    AfterAnnouncement,
    AfterTell,
    Attitude,
    Call,
    Name,
    Power,
    Range,
    Statistic,
)
from pdel.syntax.tree import Node

_MODAL = (Statistic, Attitude, AfterAnnouncement, AfterTell)
# These can stop the run for a value met in a world that does not matter.
_RISKY = {
    "flip",
    "bernoulli",
    "binomial",
    "weighted",
    "softmax",
    "mean",
    "KL",
    "subsets",
    "permutations",
    "exp",
}


class Mentions(NamedTuple):
    names: frozenset[str]  # of variables and of functions
    elsewhere: frozenset[str]  # those that may be read in other worlds than the one at hand
    passed: frozenset[str]  # those inside the arguments of a call
    modal: bool
    risky: bool


def mentions(node: Node) -> Mentions:
    cache = vars(node)
    if "mentions" not in cache:
        below = [mentions(child) for child in node.children()]
        names = frozenset().union(*[each.names for each in below])
        function = node.function if type(node) is Call else None
        modal = type(node) in _MODAL or function == "values"
        cache["mentions"] = Mentions(
            names | {node.name} if type(node) is Name else names | {function} if function else names,
            names if modal else frozenset().union(*[each.elsewhere for each in below]),
            names if function else frozenset().union(*[each.passed for each in below]),
            modal or any(each.modal for each in below),
            type(node) in (Power, Range) or function in _RISKY or any(each.risky for each in below),
        )
    return cache["mentions"]  # type: ignore[no-any-return]
