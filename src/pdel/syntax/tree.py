"""What all nodes share: they are frozen, and equal when they say the same, wherever they stand."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar, Self, dataclass_transform

from pdel.values.errors import Place


@dataclass_transform(frozen_default=True)
class Node:
    """Works like a frozen dataclass, which would spend a tenth of the start-up time on making classes."""

    __match_args__: ClassVar[tuple[str, ...]] = ()
    place: Place | None = None
    _hash: int

    def __init_subclass__(cls) -> None:
        type.__setattr__(cls, "__match_args__", (*cls.__match_args__, *cls.__annotations__))

    def __init__(self, *fields: Any, **named: Any) -> None:
        own, names = self.__dict__, self.__match_args__
        if len(fields) < len(names):
            fields += tuple(
                [named[name] if name in named else getattr(self, name) for name in names[len(fields) :]]
            )
        for position, name in enumerate(names):
            own[name] = fields[position]
        own["_hash"] = hash((type(self), fields))

    def at(self, place: Place | None) -> Self:
        """Record where a node that was just made stands in its source."""
        self.__dict__["place"] = place
        return self

    def fields(self) -> list[Any]:
        return [getattr(self, name) for name in self.__match_args__]

    def replace(self, **changes: Any) -> Self:
        fields = dict(zip(self.__match_args__, self.fields(), strict=True))
        return type(self)(**fields | changes).at(self.place)

    def children(self) -> list[Node]:
        found: list[Node] = []
        for name in self.__match_args__:
            field = self.__dict__[name]
            if isinstance(field, Node):
                found.append(field)
            elif type(field) is tuple and field and isinstance(field[0], Node):
                found += field
        return found

    def walk(self) -> Iterator[Node]:
        """This node and all below it, parents first."""
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.children())

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("syntax nodes are frozen")

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        pending: list[tuple[Any, Any]] = [(self, other)]  # a loop, as trees can outgrow the C stack
        while pending:
            a, b = pending.pop()
            if a is b:
                continue
            if isinstance(a, Node):
                if type(a) is not type(b) or a._hash != b._hash:
                    return False
                pending += zip(a.fields(), b.fields(), strict=True)
            elif type(a) is tuple and type(b) is tuple and len(a) == len(b):
                pending += zip(a, b, strict=True)
            elif a != b:
                return False
        return True

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(self.fields()), {"place": self.place}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.fields()))})"

    def _repr_latex_(self) -> str:
        from pdel.syntax.latex import latex

        return f"$\\displaystyle {latex(self)}$"

    def __str__(self) -> str:
        from pdel.syntax.printer import source_text

        return source_text(self)
