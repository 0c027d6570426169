"""What the checker knows about each name: between statements a `Scope`, and during one a `Frame`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from pdel.semantics.checker.types import UNKNOWN, Type, join
from pdel.syntax.statements import Def, Model, Statement

Role = Literal["variable", "agent", "parameter", "def", "model", "forgotten", "anything"]


class Binding(NamedTuple):
    """A family has the role of its members. What is not `sure` may be declared anew as anything."""

    role: Role
    type: Type = UNKNOWN
    definition: Def | Model | None = None
    sure: bool = True
    held: tuple[tuple[str, Type], ...] = ()  # the loop variables and arguments around a `def`

    @property
    def is_family(self) -> bool:
        return self.type.kind == "family"

    @property
    def is_callable(self) -> bool:
        return self.role in ("def", "model", "anything")

    def described(self) -> str:
        if self.is_family:
            return f"a family of {self.role}s"
        return {"agent": "an agent", "def": "a `def`"}.get(self.role, f"a {self.role}")


ANYTHING = Binding("anything", sure=False)
SOME_VALUE = Binding("variable", sure=False)
FORGOTTEN = Binding("forgotten", sure=False)


def either(a: Binding | None, b: Binding | None) -> Binding | None:
    """The binding after a branch, one side of which ends with `a` and the other with `b`."""
    if a == b:
        return a
    if a is None or b is None or SOME_VALUE in (a, b):
        only = b if a is None or (a is SOME_VALUE and b) else a
        # `agents A` may stand in two branches that are far apart.
        return only._replace(sure=False) if only and only.role in ("agent", "parameter") else only
    if FORGOTTEN in (a, b):
        return (b if a is FORGOTTEN else a)._replace(sure=False)
    if (a.role, a.definition, a.held) == (b.role, b.definition, b.held):
        return a._replace(type=join(a.type, b.type), sure=a.sure and b.sure)
    return ANYTHING


class Option(NamedTuple):
    """The variable that a `maximizing` is choosing."""

    name: str
    type: Type


class Script(NamedTuple):
    """The script being checked, whose models are declared already, and the names of all its `def`s."""

    statements: Sequence[Statement] = ()
    defs: frozenset[str] = frozenset()


class Memo:
    """The types of calls, good until one of the names that they `read` changes."""

    def __init__(self) -> None:
        # For a definition, its argument types and the option: its type, and whether it reads the option.
        self.calls: dict[tuple[Binding, tuple[Type, ...], Option | None], tuple[Type, bool]] = {}
        self.variants: Counter[Def | Model] = Counter()
        self.read: set[str] = set()
        self.depth = 0  # of the calls being checked


class Scope:
    """The names that a script has declared so far. It never changes: `check_statement` gives the next one.

    Each layer is less than half the size of the one before, so a new scope shares most with the old.
    """

    def __init__(
        self, layers: tuple[dict[str, Binding | None], ...] = (), script: Script | None = None
    ) -> None:
        self._layers = layers
        self.script = script or Script()
        self._memo: Memo | None = None

    def get(self, name: str) -> Binding | None:
        for layer in reversed(self._layers):
            if name in layer:
                return layer[name]
        return None

    def bindings(self) -> dict[str, Binding]:
        merged = {name: binding for layer in self._layers for name, binding in layer.items()}
        return {name: binding for name, binding in merged.items() if binding and binding.role != "forgotten"}

    def open(self) -> Frame:
        """A frame to work in. It takes the memo along, as its changes may make that false here."""
        memo, self._memo = self._memo, None
        return Frame(self, memo=memo)

    def after(self, frame: Frame, script: Script) -> Scope:
        """The scope with the frame's changes and its memo."""
        layers, top = list(self._layers), frame.own
        while layers and len(layers[-1]) <= 2 * len(top):
            top = layers.pop() | top
        scope = (
            Scope((*layers, top) if top else self._layers, script)
            if top or script is not self.script
            else self
        )
        scope._memo = frame.memo
        return scope


class Frame:
    """The names of the script, or of one run of a model, whose `outer` frame is the script's."""

    def __init__(
        self, base: Scope | None = None, outer: Frame | None = None, memo: Memo | None = None
    ) -> None:
        self.base = base or Scope()
        self.outer = outer
        self.memo = memo or Memo()
        self.own: dict[str, Binding | None] = {}
        self._trail: list[tuple[str, Binding | None]] = []

    def get(self, name: str) -> Binding | None:
        """The binding in this very frame."""
        if self.memo.depth:
            self.memo.read.add(name)
        return self.own[name] if name in self.own else self.base.get(name)

    def find(self, name: str, *, to_call: bool = False) -> tuple[Binding, Frame] | None:
        binding = self.get(name)
        if binding and (binding.is_callable if to_call else binding.role != "forgotten"):
            return binding, self
        return self.outer.find(name, to_call=to_call) if self.outer else None

    def names(self) -> list[str]:
        own = [name for name in (*self.base.bindings(), *self.own) if self.find(name)]
        return own + self.outer.names() if self.outer else own

    def bind(self, name: str, binding: Binding | None) -> None:
        old = self.get(name)
        if old is not binding:
            self._trail.append((name, old))
            self._put(name, binding)

    def _put(self, name: str, binding: Binding | None) -> None:
        if name in self.memo.read and self.get(name) != binding:
            self.memo = Memo()
        self.own[name] = binding

    def mark(self) -> int:
        return len(self._trail)

    def undo(self, mark: int) -> dict[str, Binding | None]:
        """Go back to the mark, and give the bindings that have changed since."""
        changed = {name: self.get(name) for name, _ in self._trail[mark:]}
        while len(self._trail) > mark:
            self._put(*self._trail.pop())
        return changed

    def merge(self, one: dict[str, Binding | None], other: dict[str, Binding | None]) -> None:
        """Make the changes of one path or those of the other."""
        for name in one | other:
            old = self.get(name)
            self.bind(name, either(one.get(name, old), other.get(name, old)))


class Sketch(Frame):
    """Stands around a definition that is not in use yet, whose free names could still become anything."""

    def __init__(self, is_built_in: Callable[[str], bool]) -> None:
        super().__init__()
        self._is_built_in = is_built_in

    def get(self, name: str) -> Binding | None:
        return SOME_VALUE if self._is_built_in(name) else ANYTHING
