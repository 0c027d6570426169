"""Making oxidd's managers, which end the whole process if memory is refused to them."""

from __future__ import annotations

import mmap
import os
import threading

from oxidd.bdd import BDDManager

from pdel.values.errors import DoesNotFit

STACK = 2**26  # bytes for a thread, mostly never touched; oxidd recurses once for each bit

_CACHE = 2**21  # entries of the apply cache; rounds of announcements reuse each other's results
_REUSE = 2**20  # nodes up to which a manager is handed to the next scenario
_FEWEST = 2**18  # nodes that are worth a manager
_NODE_BYTES = 64  # with the hash table, which grows later, and what is copied out into Python
_FIXED_BYTES = 300 * 2**20  # the cache, and the stacks and heaps of two threads

_latest = threading.local()


def manager_for(wanted: int) -> tuple[BDDManager, int]:
    """A manager with room for so many nodes, or fewer under a cap on memory; and how many.

    Filling a new cache takes longer than a small scenario does, so scenarios share one. Each has its
    own use for the same variables, whose relative order never changes.
    """
    latest = vars(_latest)
    if latest.get("wanted") != wanted or _latest.manager.approx_num_inner_nodes() > min(_REUSE, wanted // 8):
        latest.clear()
        capacity = _affordable(wanted)
        os.environ.setdefault("OXIDD_STACK_SIZE", str(STACK))  # or each manager reserves a gigabyte
        # One thread: more only pay on huge diagrams, and make every small operation slower.
        manager = BDDManager(capacity, min(_CACHE, capacity // 4 + 1), 1)
        latest.update(manager=manager, capacity=capacity, wanted=wanted)
    return _latest.manager, _latest.capacity


def _affordable(nodes: int) -> int:
    while True:
        try:
            mmap.mmap(-1, _FIXED_BYTES + _NODE_BYTES * nodes).close()
            return nodes
        except (OSError, OverflowError):
            if (nodes := nodes // 2) < _FEWEST:
                raise DoesNotFit("there is no memory for decision diagrams", "allow more memory") from None
