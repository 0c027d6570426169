"""Memoised sub-programs, which give variable elimination."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import update_wrapper
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeAlias, TypeVar

from pdel.minds.exact import enumerate_traces
from pdel.minds.misuse import brief, caller, check_function, misuse
from pdel.minds.odds import Odds, of_dist
from pdel.minds.runs import Run, Stop
from pdel.minds.sources import Source, call_at, innermost, reach
from pdel.minds.weights import publish_table
from pdel.values.distribution import Distribution
from pdel.values.errors import PdelError
from pdel.values.limits import limits

P = ParamSpec("P")
T = TypeVar("T")
Solved: TypeAlias = tuple[Sequence[Any], Odds, None]

_ON_THE_STACK = 12  # calls inside one another before the Python stack is unwound


class Memo(Generic[P, T]):
    """A sub-program that is solved exactly, once for each tuple of arguments. A call is then one draw."""

    def __init__(self, program: Callable[Concatenate[Source, P], T]) -> None:
        check_function(program, "a memoised sub-program", "minds.memo(program)")
        update_wrapper(self, program)
        self._program: Callable[..., T] = program
        self._home = innermost()  # defined inside a program, it belongs to that world, as a lazy value does
        self._solved: dict[_Call, Solved] = {}

    def __call__(self, random: Source, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if not isinstance(random, Source):
            raise misuse(
                f"a memoised sub-program takes `random` first, not {brief(random)}",
                "call it as `sub(random, …)`, or ask for `sub.table(…)`; it cannot be a method",
            )
        solved = self._solve(args, kwargs)
        value: T = solved[0][random._decide(of_dist, solved)]
        return value

    def table(self, /, *args: P.args, **kwargs: P.kwargs) -> Distribution[Any]:
        """What `exact_reify` gives for these arguments."""
        values, odds, _ = self._solve(args, kwargs)
        return publish_table({values[index]: weight for index, weight in odds.options()})

    def clear(self) -> None:
        """Forget the tables."""
        self._solved.clear()

    def _solve(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Solved:
        if self._home is not None:
            reach(self._home)
        call = _Call(self, args, tuple(kwargs.items()), tuple(map(type, (*args, *kwargs.values()))))
        try:
            solved = self._solved.get(call)
        except TypeError:
            raise misuse(
                f"the arguments of {call} are not all hashable",
                "pass a tuple for a list, and a frozenset for a set",
            ) from None
        if solved is None:
            agenda = _agenda.get()
            if agenda is not None and agenda.home is self._home:
                agenda.solve(call)
            else:
                _Agenda(self._home).complete(call)
            solved = self._solved[call]
        return solved


def memo(program: Callable[Concatenate[Source, P], T]) -> Memo[P, T]:
    """Decorate `def sub(random, …)`, so that its inner choices are summed out once and not in every trace."""
    return Memo(program)


class _Call(NamedTuple):
    memo: Memo[..., Any]
    args: tuple[Any, ...]
    keywords: tuple[tuple[str, Any], ...]
    types: tuple[type, ...]  # keeps 1, 1.0 and True apart

    def __str__(self) -> str:
        shown = [*map(brief, self.args), *(f"{name}={brief(value)}" for name, value in self.keywords)]
        return f"`{getattr(self.memo, '__name__', 'sub')}({', '.join(['random', *shown])})`"

    def run(self, random: Source) -> Any:
        return self.memo._program(random, *self.args, **dict(self.keywords))


class _Agenda:
    """The calls that wait for one another. A long chain of them does not fit on Python's stack.

    Past a few levels the stack is unwound, and the waiting calls start again from the innermost.
    """

    def __init__(self, home: Run | None) -> None:
        self.home = home
        self.waiting: dict[_Call, None] = {}  # in order, with the innermost last
        self.depth = 0
        self.unwinding = False

    def complete(self, call: _Call) -> None:
        token = _agenda.set(self)
        self.waiting[call] = None
        try:
            while self.waiting:
                self.unwinding = False
                try:
                    self.solve(self.waiting.popitem()[0])
                except Stop:
                    if not self.unwinding:
                        raise
        finally:
            _agenda.reset(token)

    def solve(self, call: _Call) -> None:
        if self.unwinding:
            raise Stop
        if call in self.waiting:
            raise _abort(
                misuse(f"{call} needs its own result", "recurse on smaller arguments, down to a base case")
            )
        if len(self.waiting) >= limits.calls:
            what = f"memoised sub-programs call one another without end, reaching {call}"
            raise _abort(limits.exceeded("calls", what, "give the recursion a base case", caller()))
        self.waiting[call] = None
        if self.depth >= _ON_THE_STACK:
            self.unwinding = True
            raise Stop
        self.depth += 1
        try:
            table = call_at(self.home, lambda: enumerate_traces(call.run))
        finally:
            self.depth -= 1
            if not self.unwinding:
                del self.waiting[call]
        if self.unwinding:  # a bare `except` swallowed the signal, so the table is worthless
            raise Stop
        call.memo._solved[call] = tuple(table), Odds(list(table.values())), None


def _abort(error: PdelError) -> PdelError:
    run = innermost()
    return error if run is None else run._abort(error)


_agenda: ContextVar[_Agenda | None] = ContextVar("agenda", default=None)
