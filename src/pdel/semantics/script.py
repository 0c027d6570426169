"""Running statements. Each statement's clause is in `steps`, in a module of its own kind."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from pdel.engines.space import Mask
from pdel.semantics.clauses.logic import conjunction
from pdel.semantics.clauses.modal import flatten
from pdel.semantics.evaluator import Evaluator
from pdel.semantics.measures import cells_of
from pdel.semantics.partial import Partial, Value
from pdel.semantics.state import Scope, State
from pdel.semantics.terms import bundle, is_constant
from pdel.syntax.expressions import Expression
from pdel.syntax.statements import Statement, Target
from pdel.values.errors import PdelError
from pdel.values.kinds import Agent
from pdel.values.text import brief

if TYPE_CHECKING:
    from pdel.semantics.calls import Calls

Step = Callable[["Script", Any, Scope], None]
S = TypeVar("S", bound=Step)
_STEPS: dict[type, Step] = {}


def step(kind: type[Statement]) -> Callable[[S], S]:
    def register(function: S) -> S:
        _STEPS[kind] = function
        return function

    return register


class Diverged(Exception):
    """The calls that a model runs at once need different scripts. Its argument lists those that agree."""


class Session:
    """What lasts from one statement to the next without being part of any state."""

    def __init__(self, approximate: bool) -> None:
        self.approximate = approximate
        self.results: dict[Any, dict[Any, Any]] = {}  # of models
        self.running: Statement | None = None  # for a display of progress to read


def ignore(outcome: object) -> None:
    pass


class Script:
    """Runs statements, each of which replaces `state`."""

    def __init__(
        self,
        state: State,
        session: Session,
        calls: Calls | None = None,
        report: Callable[[Any], None] = ignore,
    ) -> None:
        """`calls` is given inside a model. `report` gets what `ask` finds, and each failed `assert`."""
        self.state = state
        self.session = session
        self.calls = calls
        self.report = report
        self._public: Evaluator | None = None  # kept, as a loop's body often repeats what its condition asked

    def run(self, statements: Sequence[Statement], scope: Scope) -> None:
        for statement in statements:
            if self.calls is None:
                self.session.running = statement
            try:
                _STEPS[type(statement)](self, statement, scope)
            except PdelError as error:
                error.at(statement.place)
                raise

    def evaluator(self, narrating: bool = False) -> Evaluator:
        from pdel.semantics.calls import Calls

        if self._public is None or self._public.state is not self.state:
            calls = self.calls or Calls(self.state, self.session)
            self._public = Evaluator(self.state, calls, self.calls is not None)
        return self._public.for_narrator() if narrating else self._public

    def supposing(self, name: str, index: tuple[Any, ...], value: Any) -> Evaluator:
        """An evaluator for which a variable has this value, in top-level `def`s too."""
        ev = Script(self.state.bind(name, index, value), self.session, self.calls).evaluator()
        ev.supposed = name
        return ev


def require(ev: Evaluator, value: Value, care: Mask, node: Expression) -> Any:
    """The term of a value that a statement needs in every world of `care`."""
    if type(value) is not Partial:
        return value
    gap = value.gaps[0]
    notes = (
        [f"in the world where {ev.witness(ev.both(gap.worlds, care))}"] if ev.space.count(True) > 1 else []
    )
    hint = "rule those worlds out first, or guard it with `if … then … else` or `defined(…)`"
    cause = f"`{abridged(gap.origin)}` is undefined: {gap.reason}"
    raise PdelError(cause, hint, gap.origin.place or node.place, notes)


def abridged(node: object, width: int = 80) -> str:
    text = str(node)
    return text if len(text) <= width else text[: width - 1] + "…"


def defined(ev: Evaluator, node: Expression, scope: Scope, care: Mask) -> Any:
    return require(ev, ev.value(node, scope, care), care, node)


def holding(ev: Evaluator, nodes: Sequence[Expression], scope: Scope, care: Mask) -> Mask:
    """The worlds of `care` where all the propositions hold."""
    return ev.both(care, require(ev, conjunction(ev, nodes, scope, care), care, nodes[0]))


def guard(ev: Evaluator, when: Expression | None, scope: Scope) -> Mask:
    """The worlds in which a statement with this `when` happens."""
    return ev.state.acting if when is None else holding(ev, [when], scope, ev.state.acting)


def settled(ev: Evaluator, term: Any, node: Expression, hint: str) -> Any:
    """The one value of a term that steers the script."""
    if is_constant(term):
        return term
    state = ev.state
    term = ev.unify(term, state.acting)
    values = ev.values(term, state.acting)
    if len(values) == 1:
        return values[0]
    if state.calls is not None and not ev.exists(ev.varies(state.calls, term, state.acting)):
        groups: dict[Any, list[int]] = {}
        for call, value in ev.distinct([state.call, term], state.acting):
            groups.setdefault(value, []).append(call)
        raise Diverged(list(groups.values()))
    places = [ev.both(ev.equal_to(term, value, state.acting), state.acting) for value in values[:2]]
    notes = [
        f"it is {brief(value)} where {ev.witness(at)}" for value, at in zip(values, places, strict=False)
    ]
    raise PdelError(f"`{abridged(node)}` is not the same in every world", hint, node.place, notes)


def constant(ev: Evaluator, node: Expression, scope: Scope, hint: str) -> Any:
    return settled(ev, defined(ev, node, scope, ev.state.acting), node, hint)


def index_of(ev: Evaluator, target: Target, scope: Scope) -> tuple[Any, ...]:
    hint = f"loop over the members instead: `for i in …: set {target.name}[i] = … when i = …`"
    return tuple([constant(ev, index, scope, hint) for index in target.indexes])


def agents_of(ev: Evaluator, group: Sequence[Expression], scope: Scope) -> list[Agent]:
    hint = "loop over the agents instead, and use `when`"
    agents = flatten(bundle([constant(ev, node, scope, hint) for node in group]))
    for agent in agents:
        cells_of(ev, agent)
    return agents
