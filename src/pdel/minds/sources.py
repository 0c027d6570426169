"""Sources of randomness: what a program may ask for, and the outermost source.

Each level of inference hands its program a source of its own. The runs that are under way form a
chain, from the innermost, which `running` holds, out to `None`, the level of the user's own script.
"""

from __future__ import annotations

import random as standard
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias, TypeVar

from pdel.minds.misuse import brief, caller, check_function, misuse
from pdel.minds.odds import Odds, dist_key, in_order, of_dist, of_flip, of_uniform
from pdel.values.errors import PdelError

if TYPE_CHECKING:
    from pdel.minds.runs import Run

T = TypeVar("T")
Program: TypeAlias = Callable[["Source"], T]
Kind: TypeAlias = Callable[[Any], Odds]  # a kind of draw, which makes the odds from the draw's key

running: ContextVar[Run | None] = ContextVar("running", default=None)
innermost = running.get


class Failed(PdelError):
    """A failure at the outermost source, where there is no other world to go on with."""


class Source:
    """The `random` that a program is given."""

    __slots__ = ()

    def dist(self, weights: Mapping[T, Any]) -> T:
        """One of the values. Weights are not normalised: a total other than 1 scales this world's weight."""
        key = dist_key(weights)
        value: T = key[0][self._decide(of_dist, key)]
        return value

    def flip(self, p: Any = 0.5) -> bool:
        """True with probability `p`."""
        return not self._decide(of_flip, p)

    def uniform(self, items: Iterable[T]) -> T:
        """One of the items, at even odds. With no items, a failure."""
        key = items if type(items) is range or type(items) is tuple else in_order(items)
        value: T = key[self._decide(of_uniform, key)]
        return value

    def fail(self) -> NoReturn:
        """Rule out this world."""
        reach(self._level())
        self._fail()

    def lazy(self, thunk: Callable[[], T]) -> Callable[[], T]:
        """A function that calls `thunk` on first use, once in each world of this source's level."""
        if not callable(thunk):
            check_function(thunk, "the argument of `lazy`", "random.lazy(lambda: random.flip())")
        level = self._level()
        if innermost() is not level:
            return self._from_inside("lazy", None, lambda: self.lazy(thunk))
        drawn: list[T] = []

        def force() -> T:
            if innermost() is not level:
                # Inner runs do not record this, as they all find the same value here.
                reach(level)
                return call_at(level, force)
            if not drawn:
                drawn.append(thunk())
            return drawn[0]

        return force

    def once(self, thunk: Callable[[], T]) -> T:
        """The result of `thunk`, which draws nothing. Re-runs that come by this point reuse it."""
        check_function(thunk, "the argument of `once`", "random.once(lambda: work(x))")
        reach(self._level())
        run = innermost()
        return thunk() if run is None else run._keep(thunk)

    def _level(self) -> Run | None:
        """The run to which this source belongs."""
        raise NotImplementedError

    def _decide(self, kind: Kind, key: Any) -> int:
        """The position of the option that this world takes."""
        raise NotImplementedError

    def _fail(self) -> NoReturn:
        raise NotImplementedError

    def _decide_from_inside(self, kind: Kind, key: Any) -> int:
        # Apart from `_decide`, where a closure would slow every replayed draw.
        return self._from_inside(kind, key, lambda: self._decide(kind, key))

    def _from_inside(self, kind: object, key: Any, request: Callable[[], T]) -> T:
        """Serve an inner program. Each level in between records the answer, so no re-run asks again."""
        reach(self._level())
        run = innermost()
        assert run is not None
        answer: list[T] = run._note(("outer", kind), key)
        if not answer:
            answer.append(call_at(run._parent, request))
        return answer[0]


class Random(Source):
    """The outermost source, which draws pseudo-random numbers. The same seed gives the same draws."""

    __slots__ = ("_generator", "_home")

    def __init__(self, seed: int | str | bytes | None = None) -> None:
        try:
            self._generator = standard.Random(seed)
        except TypeError:
            raise misuse(f"{brief(seed)} cannot be a seed", "give an int, a str, bytes or None") from None
        self._home = innermost()

    def _level(self) -> Run | None:
        return self._home

    def _decide(self, kind: Kind, key: Any) -> int:
        if innermost() is not self._home:
            return self._decide_from_inside(kind, key)
        odds = kind(key)
        return odds.sample(self._generator) if odds.size else self._fail()

    def _fail(self) -> NoReturn:
        raise Failed(
            "the program failed under the outermost source, which has no other world to try",
            "run it with `exact_reify`, `sample_reify` or `rejection_reify`",
            caller(),
        )


def call_at(level: Run | None, function: Callable[[], T]) -> T:
    """Call a function as if the runs inside `level` were not under way."""
    token = running.set(level)
    try:
        return function()
    finally:
        running.reset(token)


def reach(level: Run | None) -> None:
    """Check that `level` is under way, and mark the runs inside it as depending on its world."""
    run = inner = innermost()
    while run is not level:
        if run is None:
            assert level is not None
            error = misuse(
                "a source of randomness, or a lazy value of it, is used "
                + ("after its level has ended" if level._ended else "from outside its level"),
                "draw while the program that was given this `random` runs, and return the value; "
                "pass values, not sources or lazy values, to a memoised sub-program",
            )
            raise error if inner is None else inner._abort(error)
        run._closed = False
        run = run._parent


def check_source(random: Any) -> None:
    if not isinstance(random, Source):
        raise misuse(
            f"a sampler takes its picks from a source of randomness, not from {brief(random)}",
            "pass the `random` of the enclosing program, or `minds.Random(seed)` at the outermost level",
        )
    reach(random._level())
