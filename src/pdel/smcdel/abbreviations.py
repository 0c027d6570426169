"""Naming the formulas that occur several times, so that each is checked and printed once."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pdel.smcdel.reader import too_deep
from pdel.smcdel.structure import rebuilt
from pdel.syntax.expressions import Expression, Name
from pdel.syntax.statements import Def, Statement
from pdel.syntax.tree import Node
from pdel.values.errors import Place
from pdel.values.limits import limits

_SMALL = 12  # nodes of a formula that is written out however often it occurs


def check_depth(formula: Expression, place: Place) -> None:
    """Everything later recurses over the formula. A part that is shared is looked at once in each level."""
    if 2 * (place.end - place.start) <= limits.nesting:
        return
    level: Iterable[Node] = [formula]
    for _ in range(limits.nesting + 1):
        level = {id(child): child for node in level for child in node.children()}.values()
        if not level:
            return
    raise too_deep(place)


class Abbreviations:
    """A formula occurs twice if it is the same object, as the reader makes it for the same text."""

    def __init__(self, roots: Iterable[Node]) -> None:
        self._sizes: dict[int, int] = {}
        self._repeated: set[int] = set()
        self._shortened: dict[int, Any] = {}
        self._defs: list[Statement] = []
        self._count = 0
        for root in roots:
            self._measure(root)

    def _measure(self, node: Node) -> int:
        size = self._sizes.get(id(node))
        if size is None:
            size = 1 + sum([1 if type(child) is Name else self._measure(child) for child in node.children()])
            size = self._sizes[id(node)] = min(size, _SMALL + 1)
        elif size > _SMALL:
            self._repeated.add(id(node))
        return size

    def shortened(self, node: Any) -> Any:
        """One of the roots, with names for its repeated parts."""
        if not self._repeated or self._sizes.get(id(node), 1) <= _SMALL:
            return node
        if id(node) not in self._shortened:
            result = rebuilt(node, self.shortened)
            if id(node) in self._repeated:
                self._count += 1
                self._defs.append(Def(f"formula_{self._count}", (), result))
                result = Name(f"formula_{self._count}")
            self._shortened[id(node)] = result
        return self._shortened[id(node)]

    def new_definitions(self) -> list[Statement]:
        """Those that the formulas shortened since the last call need."""
        defs, self._defs = self._defs, []
        return defs
