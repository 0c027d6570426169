"""One run of a program: replay the choices recorded so far, then suspend or carry on at each new one.

Python cannot copy a continuation, so a trace stands in for one. Between draws the program runs natively.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, NoReturn, TypeAlias, TypeVar

from pdel.minds.misuse import brief, caller, misuse
from pdel.minds.odds import Odds, of_dist, of_flip, of_pick, of_uniform
from pdel.minds.plain import alike, is_plain
from pdel.minds.sources import Kind, Program, Source, innermost, running
from pdel.values.errors import LimitExceeded, PdelError
from pdel.values.limits import limits

T = TypeVar("T")
Trace: TypeAlias = list[tuple[Any, Any, Any]]  # for each request: its kind, its key and the answer
Chooser: TypeAlias = Callable[[Kind, Any, Odds], int]

FAILED = object()
ENDLESS = "bound the program's loops and recursion, look at part of its tree with `explore`"
_KINDS = {of_flip: "flip", of_uniform: "uniform", of_dist: "dist", of_pick: "a sampler's pick"}


class Fork(NamedTuple):
    """A run that is suspended at a choice."""

    trace: Trace
    kind: Kind
    key: Any
    odds: Odds

    def taking(self, index: int) -> Trace:
        return [*self.trace, (self.kind, self.key, index)]


class Stop(BaseException):
    """Unwinds a run. It is no `Exception`, so that the program's own handlers let it pass."""


class Run(Source):
    """The source for one run, which extends `trace`. Without `choose`, it suspends at a new choice."""

    __slots__ = ("_at", "_choose", "_closed", "_ended", "_known", "_outcome", "_parent", "_plain", "_trace")

    def __init__(self, trace: Trace, choose: Chooser | None = None) -> None:
        self._trace = trace
        self._at = 0
        self._known = len(trace)
        self._choose = choose
        self._parent = innermost()
        # What stopped the run. It stands even if the program swallows the exception and goes on.
        self._outcome: Any = None
        self._ended = False
        self._closed = True  # it has not looked at the world of an outer level
        self._plain = True  # `once` has put only plain data in its trace

    def _execute(self, program: Program[Any]) -> Any:
        """The program's value, `FAILED` or a `Fork`."""
        token = running.set(self)
        try:
            value = program(self)
        except RecursionError as error:
            if self._outcome is None:
                cause = f"the program recursed deeper than Python allows, after {self._at:,} draws"
                hint = f"its tree may be endless: {ENDLESS}, or call `sys.setrecursionlimit`"
                raise LimitExceeded(cause, hint, caller()) from error.with_traceback(None)
        except (Stop, Exception):
            if self._outcome is None:  # the program's own error, or an outer level that is unwinding
                raise
        finally:
            running.reset(token)
            self._ended = True
        outcome = self._outcome
        if outcome is not None and isinstance(outcome, PdelError):
            raise outcome
        if self._at < self._known:
            raise self._diverged("failed" if outcome is FAILED else "returned")
        return value if outcome is None else outcome

    # Most draws are replayed, so each kind takes a short cut when it plainly asks what it asked before.

    def flip(self, p: Any = 0.5) -> bool:
        at = self._at
        if at < self._known and innermost() is self:
            kind, key, index = self._trace[at]
            if key is p and kind is of_flip:
                self._at = at + 1
                return not index
        return not self._decide(of_flip, p)

    def uniform(self, items: Iterable[T]) -> T:
        at = self._at
        if at < self._known and innermost() is self:
            kind, key, index = self._trace[at]
            if kind is of_uniform and (key is items or (type(items) is type(key) is range and key == items)):
                self._at = at + 1
                return key[index]  # type: ignore[index, no-any-return]
        return Source.uniform(self, items)

    def dist(self, weights: Mapping[T, Any]) -> T:
        at = self._at
        if at < self._known and innermost() is self:
            kind, key, index = self._trace[at]
            if kind is of_dist and (
                key[2] is weights is not None or (type(weights) is type(key[2]) is dict and key[2] == weights)
            ):
                self._at = at + 1
                return key[0][index]  # type: ignore[no-any-return]
        return Source.dist(self, weights)

    def fail(self) -> NoReturn:
        if self._outcome is None and innermost() is self:
            self._outcome = FAILED
            raise Stop
        Source.fail(self)

    def _level(self) -> Run:
        return self

    def _decide(self, kind: Kind, key: Any) -> int:
        if innermost() is not self:
            return self._decide_from_inside(kind, key)
        at = self._at
        if at < self._known:
            replayed: int = self._replay(kind, key)
            return replayed
        if self._outcome is not None:
            raise Stop
        try:
            odds = kind(key)
            if not odds.size:
                self._fail()
            if self._choose is None:
                self._outcome = Fork(self._trace, kind, key, odds)
                raise Stop
            if at >= limits.draws:
                raise limits.exceeded("draws", "one run of the program draws without end", ENDLESS, caller())
            chosen = self._choose(kind, key, odds)
        except PdelError as error:
            self._abort(error)
            raise
        self._trace.append((kind, key, chosen))
        self._at = at + 1
        return chosen

    def _fail(self) -> NoReturn:
        if self._outcome is None:
            self._outcome = FAILED
        raise Stop

    def _note(self, kind: object, key: Any) -> list[Any]:
        """A list that is shared by all the runs that come by this point of the trace."""
        if self._outcome is not None:
            raise Stop
        note: list[Any] = []
        if self._at < self._known:
            note = self._replay(kind, key)
        else:
            self._trace.append((kind, key, note))
            self._at += 1
        return note

    def _keep(self, thunk: Callable[[], T]) -> T:
        kept: list[T] = self._note("once", getattr(thunk, "__code__", None))
        if not kept:
            at = self._at
            value = thunk()
            if self._at != at or self._outcome is not None:
                cause = "the function given to `once` uses a source of randomness"
                raise self._abort(misuse(cause, "draw first, and keep only deterministic work in `once`"))
            self._plain = self._plain and is_plain(value)
            kept.append(value)
        return kept[0]

    def _abort(self, error: PdelError) -> PdelError:
        """Make an error the outcome, so that no handler in the program turns it into a wrong answer."""
        if self._outcome is None:
            self._outcome = error
        return error

    def _replay(self, kind: object, key: Any) -> Any:
        """The recorded answer, if this is the request that was recorded."""
        kind_before, key_before, answer = self._trace[self._at]
        try:
            equal = key_before is key or bool(key_before == key)
        except Exception:  # options may be anything, such as arrays, which have no truth value
            equal = False
        if kind_before != kind or not (equal or alike(key_before, key)):
            raise self._abort(self._diverged(f"asked for {_describe(kind, key)}"))
        self._at += 1
        return answer

    def _diverged(self, now: str) -> PdelError:
        kind, key, _ = self._trace[self._at]
        return misuse(
            f"the program makes different choices when re-run: at step {self._at + 1} it "
            f"first asked for {_describe(kind, key)}, and now it {now}",
            "take all randomness from `random`, and change no state that outlives a run "
            "(counters, iterators, caches of draws)",
        )


def _describe(kind: Any, key: Any) -> str:
    if isinstance(kind, tuple):
        return f"an outer level's {_describe(kind[1], key)}"
    name = _KINDS.get(kind, kind)
    if kind is of_dist:
        values, weights, _ = key
        key = values if isinstance(weights, Odds) else dict(zip(values, weights, strict=True))
    return f"{name}({brief(key)})" if kind in (of_flip, of_uniform, of_dist) else str(name)


def too_deep() -> LimitExceeded:
    what = "one trace of the program has too many choices, so its tree may be endless"
    return limits.exceeded("choices", what, f"{ENDLESS}, sample it with `rejection_reify`", caller())


def too_many(name: str) -> LimitExceeded:
    remedy = "share work with `minds.memo`, draw late with `random.lazy`, sample it with `sample_reify`"
    return limits.exceeded(name, f"the program has too many {name} to explore", remedy, caller())
