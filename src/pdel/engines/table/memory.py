"""Refusing a table before it would exhaust the memory, which ends the process on most systems."""

from __future__ import annotations

import math
import os
from functools import cache

from pdel.values.errors import DoesNotFit

REMEDY = "`forget` what is no longer needed or announce what is known earlier"
_TRIFLE = 2**26  # bytes


@cache
def _memory() -> float:
    if not hasattr(os, "sysconf"):
        return math.inf
    import resource

    cap, _ = resource.getrlimit(resource.RLIMIT_AS)
    return min(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), cap if cap > 0 else math.inf)


def check_room(needed: int, what: str) -> None:
    if needed > _TRIFLE and needed > _memory():
        raise DoesNotFit(f"{what} in {_memory() / 2**30:.1f} GB of memory", REMEDY)
