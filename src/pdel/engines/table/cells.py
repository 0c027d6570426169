"""What lies within a cell, and which cells are linked."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pdel.engines.space import Mask
from pdel.engines.table.columns import TableColumn, meets, per_group
from pdel.engines.table.layout import Grouping, cover, examples
from pdel.engines.table.vectors import Array


def varies(cells: Grouping, term: TableColumn, among: Mask) -> Mask:
    if term.is_mask and among is True:
        return per_group(cells, meets(cells, term) & meets(cells, term.with_values(~term.values)))  # type: ignore[operator]
    values = term.by_value
    span = cover([cells.span, values.span, *([] if among is True else [among.span])])
    rows = None if among is True else among.at(span).nonzero()[0]
    labels, found = cells.at(span, rows), values.at(span, rows)
    example = examples(labels, cells.groups, found)
    result = np.zeros(cells.groups, dtype=bool)
    result[labels[example.take(labels) != found]] = True
    return per_group(cells, result)


def reach(partitions: Sequence[Grouping], mask: TableColumn, among: Mask) -> Mask:
    span = cover([mask.span, *(cells.span for cells in partitions), *([] if among is True else [among.span])])
    rows = None if among is True else among.at(span).nonzero()[0]
    first, *others = partitions
    # The nodes are the first agent's cells. Each row links its own to one in each of its other cells.
    nodes = first.at(span, rows)
    roots = np.arange(first.groups)
    for cells in others:
        labels = cells.at(span, rows)
        roots = _link(roots, nodes, examples(labels, cells.groups, nodes).take(labels))
    reached = np.zeros(first.groups, dtype=bool)
    reached[roots.take(nodes[mask.at(span, rows)])] = True
    result = reached.take(roots.take(first.at(span)))
    return TableColumn(span, None, result if among is True else result & among.at(span))


def _link(roots: Array, left: Array, right: Array) -> Array:
    """Union-find over all edges at once: hook the larger root to the smaller, then flatten the trees."""
    while True:
        left, right = roots.take(left), roots.take(right)
        apart = left != right
        if not apart.any():
            return roots
        left, right = left[apart], right[apart]
        np.minimum.at(roots, np.maximum(left, right), np.minimum(left, right))
        while not np.array_equal(higher := roots.take(roots), roots):
            roots = higher
