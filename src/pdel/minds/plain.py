"""Plain data: values that mean the same in every run of a program, unlike the objects that a run makes."""

from __future__ import annotations

from enum import Enum
from fractions import Fraction
from types import CodeType, NoneType
from typing import Any

from pdel.minds.odds import Odds
from pdel.values.distribution import Distribution

_ATOMS = frozenset({NoneType, bool, int, float, Fraction, str, bytes, range, CodeType})


def is_plain(value: Any) -> bool:
    if type(value) in _ATOMS:
        return True
    if isinstance(value, (tuple, frozenset, Distribution)):
        return all(map(is_plain, value))
    return isinstance(value, Enum)


def alike(before: Any, now: Any) -> bool:
    """Whether two runs can have meant the same. Objects, which may be fresh or changed since, go by type."""
    if isinstance(before, tuple) and isinstance(now, tuple):
        return len(before) == len(now) and all(map(alike, before, now))
    if isinstance(before, Odds) or isinstance(now, Odds):
        return bool(before == now)
    if is_plain(before) and is_plain(now):
        return bool(before == now or (before != before and now != now))  # NaN is unequal to itself
    return type(before).__name__ == type(now).__name__
