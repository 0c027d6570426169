"""The evaluator: names, held values and sharing. Each operator's clause is in a module of its own kind.

A clause takes the node, the scope and `care`, the worlds that matter, which are never none. Its
value need only be right there.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from pdel.engines.space import Column, Mask
from pdel.semantics.mentions import mentions
from pdel.semantics.partial import Partial, Value, Values
from pdel.semantics.state import TOP, VARIES, Definition, Family, Scope, State
from pdel.semantics.terms import Bundle, bundle, is_constant
from pdel.semantics.worlds import describe
from pdel.syntax.expressions import Expression, Name
from pdel.syntax.statements import Model
from pdel.syntax.tree import Node
from pdel.values.errors import PdelError, did_you_mean
from pdel.values.kinds import identity

if TYPE_CHECKING:
    from pdel.semantics.calls import Calls

Clause = Callable[["Evaluator", Any, Scope, Mask], Value]
C = TypeVar("C", bound=Clause)
_CLAUSES: dict[type, Clause] = {}
_SHARED_COLUMNS = 256  # how many results that take room are kept for sharing at one time


def clause(kind: type[Expression]) -> Callable[[C], C]:
    def register(function: C) -> C:
        _CLAUSES[kind] = function
        return function

    return register


class Argument:
    """A formula passed to a `def`, worked out wherever the parameter is used."""

    __slots__ = ("node", "scope", "traits")

    def __init__(self, node: Expression, scope: Scope) -> None:
        self.node = node
        self.scope = scope
        self.traits: tuple[bool, bool] | None = None


def key_of(held: Any) -> Any:
    """Equal for held things that are sure to mean the same."""
    return held if type(held) in (int, Argument, Bundle) or isinstance(held, Column) else identity(held)


class Evaluator(Values):
    """Evaluates formulas in one state."""

    def __init__(self, state: State, calls: Calls, in_model: bool, depth: int = 0) -> None:
        super().__init__(state.space)
        self.state = state
        self.calls = calls
        self.in_model = in_model
        self.narrating = False  # whether the narrator's knowledge may be used, since no agent learns of it
        self.public: Evaluator | None = None  # one for the same state that does not narrate
        self.depth = depth  # of `def`s
        self.supposed: str | None = None  # the option of a choice, which every `def` sees
        self.habits: dict[Definition, Any] = {}
        self.arguments: dict[Any, Argument] = {}  # so that equal ones are one
        self._shared: dict[Any, tuple[Mask, Value]] = {}
        self._bulky: dict[Any, None] = {}
        self._traits: dict[tuple[Node, bool], tuple[bool, bool]] = {}

    def after(self, state: State) -> Evaluator:
        other = Evaluator(state, self.calls, self.in_model, self.depth)
        other.narrating, other.supposed = self.narrating, self.supposed
        return other

    def for_narrator(self) -> Evaluator:
        other = self.after(self.state)
        other.narrating, other.public = True, self
        return other

    def value(self, node: Expression, scope: Scope, care: Mask) -> Value:
        try:
            return _CLAUSES[type(node)](self, node, scope, care)
        except PdelError as error:
            error.at(node.place)
            raise

    def operate(
        self,
        nodes: Sequence[Expression],
        scope: Scope,
        care: Mask,
        operation: Callable[[list[Any], Mask], Value],
    ) -> Value:
        """An operation that needs all its operands to be defined."""
        return self.strict([self.value(node, scope, care) for node in nodes], care, operation)

    def share(self, key: Any, care: Mask, compute: Callable[[], Value]) -> Value:
        """The value stored under the key if it is right on `care`, or else a new one."""
        known = self._shared.get(key)
        if known is not None and (known[0] is True or known[0] is care or self.within(care, known[0])):
            value = known[1]
            return self.partial(value.term, value.gaps, care) if type(value) is Partial else value
        value = compute()
        self._shared[key] = care, value
        if care is not True or not is_constant(value):
            self._bulky[key] = None
            if len(self._bulky) > _SHARED_COLUMNS:
                oldest = next(iter(self._bulky))
                del self._bulky[oldest], self._shared[oldest]
        return value

    def key(self, node: Node, scope: Scope) -> Any:
        """Equal for two formulas that are sure to have the same value in this state."""
        names = mentions(node).names
        return node, TOP in scope, *[(name, key_of(held)) for name, held in scope.items() if name in names]

    def find(self, name: str, scope: Scope) -> Any:
        """What a name stands for, or None."""
        held = scope[name] if name in scope else self.peek(name, scope)
        if held is VARIES:
            cause = f"`{name}` differs between the worlds of the top level, so a model cannot read it"
            raise PdelError(cause, "pass it to the model as an argument")
        return held

    def peek(self, name: str, scope: Scope) -> Any:
        if name in scope:
            return scope[name]
        if not self.in_model:
            return self.state.names.get(name)
        if name in self.state.names and (TOP not in scope or name == self.supposed):
            return self.state.names[name]
        return self.calls.top_level(name)

    def declared(self, name: str, scope: Scope) -> Any:
        """The `def` or `model` of that name, or None."""
        held = None if self.in_model and TOP in scope else self.state.names.get(name)
        if self.in_model and not isinstance(held, Definition | Model):
            held = self.calls.top.names.get(name)
        return held if isinstance(held, Definition | Model) else None

    def unknown(self, name: str) -> PdelError:
        hint = did_you_mean(name, self.state.names) or "the statement that declares it has not run"
        return PdelError(f"`{name}` has no value here", hint)

    def unfold(self, node: Expression, scope: Scope) -> tuple[Expression, Scope]:
        """The formula that a parameter or a `def` without parameters stands for."""
        seen: set[Definition] = set()
        while type(node) is Name:
            held = self.find(node.name, scope)
            if type(held) is Argument:
                node, scope = held.node, held.scope
            elif type(held) is Definition and held not in seen and not held.node.parameters:
                seen.add(held)
                node, scope = held.node.body, held.scope
            else:
                break
        return node, scope

    def family(self, node: Expression, scope: Scope) -> Family | None:
        held = self.find(node.name, scope) if type(node) is Name else None
        if type(held) in (Argument, Definition):
            node, scope = self.unfold(node, scope)
            held = self.find(node.name, scope) if type(node) is Name else None
        return held if type(held) is Family else None

    def stored(self, value: Value, care: Mask) -> Value:
        """A variable's value, which may be defined in all the worlds that now matter."""
        return self.partial(value.term, value.gaps, care) if type(value) is Partial else value

    def listing(self, values: Sequence[Value], care: Mask) -> Value:
        return self.strict(values, care, lambda members, _: bundle(members))

    def traits(self, node: Node, scope: Scope) -> tuple[bool, bool]:
        """Whether a formula may look at other worlds, and whether it may fail or recurse in some."""
        if Argument in map(type, scope.values()):
            return self._find_traits(node, scope)
        key = node, TOP in scope
        return self._traits.get(key) or self._traits.setdefault(key, self._find_traits(node, scope))

    def _find_traits(self, node: Node, scope: Scope) -> tuple[bool, bool]:
        modal = risky = False
        seen: set[int] = set()
        pending = [(node, scope)]
        while pending:
            node, scope = pending.pop()
            found = mentions(node)
            modal, risky = modal or found.modal, risky or found.risky
            for name in found.names:
                held = scope.get(name)
                if type(held) is Argument:
                    held.traits = held.traits or self.traits(held.node, held.scope)
                    modal, risky = modal or held.traits[0], risky or held.traits[1]
                if held := self.declared(name, scope):
                    # Only a `def` with parameters can recurse to an end, but the body may reach one.
                    risky = risky or type(held) is Model or bool(held.node.parameters)
                    if type(held) is Definition and id(held) not in seen:
                        seen.add(id(held))
                        pending.append((held.node.body, held.scope))
        return modal, risky

    def read_in_place(self, names: Sequence[str], nodes: Sequence[Node], scope: Scope) -> bool:
        """Whether the formulas read these names only in the world at hand, so that none needs holding."""
        for node in nodes:
            found = mentions(node)
            if not found.elsewhere.isdisjoint(names):
                return False
            if not found.passed.isdisjoint(names):
                for name in found.names:
                    held = self.declared(name, scope)
                    if type(held) is Definition and self.traits(held.node.body, held.scope)[0]:
                        return False
        return True

    def witness(self, worlds: Mask, most: int = 12) -> str:
        """One of the worlds, by the values of the variables that set it apart."""
        return describe(self.state, self.space.pick(worlds), most)
