"""Reading lists that differ between worlds."""

from __future__ import annotations

from itertools import chain

import numpy as np

from pdel.engines.space import Term
from pdel.engines.table.columns import TableColumn, column
from pdel.engines.table.layout import cover
from pdel.engines.table.vectors import kind, to_list, to_vector


def items(lists: Term, index: Term) -> Term | None:
    """`lists[index]` all at once, if every index is in range."""
    if not isinstance(lists, TableColumn) or lists.kind != "O":
        return None
    rows = to_list(lists.values)
    if set(map(type, rows)) != {tuple}:
        return None
    if type(index) is int and 0 <= index < min(map(len, rows)):
        return lists.with_values(to_vector([row[index] for row in rows]))
    if not isinstance(index, TableColumn) or index.kind != "i":
        return None
    span = cover([lists.span, index.span])
    lengths = np.array(list(map(len, rows)))
    if lengths.sum() > span.size or index.dense.min() < 0 or index.dense.max() >= lengths.min():
        return None
    values = to_vector(list(chain.from_iterable(rows)))
    if kind(values) == "O":
        return None
    starts = lists.with_values(lengths.cumsum() - lengths)
    return column(span, None, values.take(starts.at(span) + index.at(span)))
