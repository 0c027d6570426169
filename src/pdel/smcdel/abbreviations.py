"""Naming the formulas that occur several times, so that each is checked and printed once."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pdel.smcdel.structure import Shapes, rebuilt
from pdel.syntax.expressions import Name
from pdel.syntax.statements import Def, Let, Statement, Target
from pdel.syntax.tree import Node

_SMALL = 12  # nodes of a formula that is written out however often it occurs


class Abbreviations:
    """A formula occurs twice if it is the same object, as the reader makes it for the same text."""

    def __init__(self, roots: Iterable[Node], shapes: Shapes) -> None:
        self._shapes = shapes
        self._repeated: set[int] = set()
        self._shortened: dict[int, Any] = {}
        self._definitions: list[Statement] = []
        self._count = 0
        seen: set[int] = set()
        pending = list(roots)
        while pending:
            node = pending.pop()
            if id(node) in seen:
                self._repeated.add(id(node))
            elif shapes.of(node).size > _SMALL:
                seen.add(id(node))
                pending += node.children()

    def shortened(self, node: Any) -> Any:
        """One of the roots, with names for its repeated parts."""
        if not self._repeated or self._shapes.of(node).size <= _SMALL:
            return node
        if id(node) not in self._shortened:
            result = rebuilt(node, self.shortened)
            if id(node) in self._repeated:
                self._count += 1
                name = f"formula_{self._count}"
                # No announcement changes the value of a Boolean formula, so it is worked out once.
                modal = self._shapes.of(node).modal
                self._definitions.append(Def(name, (), result) if modal else Let(Target(name), result))
                result = Name(name)
            self._shortened[id(node)] = result
        return self._shortened[id(node)]

    def new_definitions(self) -> list[Statement]:
        """Those that the formulas shortened since the last call need."""
        definitions, self._definitions = self._definitions, []
        return definitions
