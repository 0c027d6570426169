"""A team's problem: a decentralised POMDP, of which a POMDP is the case of one agent."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, TypeVar

from gmpy2 import mpq

from pdel.values.distribution import Distribution
from pdel.values.errors import PdelError, did_you_mean
from pdel.values.limits import limits

V = TypeVar("V", bound=Hashable)

# From a state and each agent's action, the chance of each (next state, each agent's observation, reward).
Step = Callable[[Any, tuple[Any, ...]], Mapping[tuple[Any, tuple[Any, ...], Any], Any]]

TOLERANCE = mpq(1, 100_000)  # problem files round their probabilities


def exact(number: Any) -> mpq:
    """A number or its text as a rational. A float is read as its shortest decimal."""
    if isinstance(number, Rational):
        return mpq(int(number.numerator), int(number.denominator))
    try:
        if isinstance(number, str | Real | Decimal):
            top, slash, bottom = str(number).replace("−", "-").partition("/")
            return _decimal(top) / _decimal(bottom) if slash else _decimal(top)
    except (ArithmeticError, ValueError):
        pass
    raise PdelError(f"`{number!s:.40}` is not a number", "write it like 0.95 or 19/20")


def _decimal(text: str) -> mpq:
    number = Decimal(text)
    if abs(number.adjusted()) + len(text) > limits.digits:
        raise limits.exceeded("digits", "this number has too many digits")
    return mpq(*number.as_integer_ratio())


def fraction(number: mpq) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))


def check_total(total: mpq, what: str) -> None:
    if abs(total - 1) > TOLERANCE:
        shown = format(Decimal(int(total.numerator)) / int(total.denominator), ".9g")
        raise PdelError(
            f"{what} sums to {shown}, not 1", "its probabilities must sum to 1, to within 0.00001"
        )


def proportions(weights: Mapping[V, Any], what: str, rounded: bool = False) -> dict[V, mpq]:
    """The positive weights, scaled to sum to 1. If only `rounded`, they must nearly do so already."""
    table = {value: exact(weight) for value, weight in weights.items()}
    if any(weight < 0 for weight in table.values()):
        raise PdelError(f"{what} has a negative weight", "weights and probabilities are 0 or more")
    total = sum(table.values(), mpq())
    if rounded:
        check_total(total, what)
    if not total:
        raise PdelError(f"{what} has nothing of positive weight", "give it at least one possibility")
    return {value: weight / total for value, weight in table.items() if weight}


def discount_factor(number: Any) -> Fraction:
    discount = exact(number)
    if not 0 <= discount <= 1:
        raise PdelError("the discount is not between 0 and 1", "use 1 for no discounting")
    return fraction(discount)


def unknown(word: Any, what: str, known: Iterable[Any]) -> PdelError:
    """The error for a word that is not among the known ones. `what` reads like "a state"."""
    names = [str(name) for name in known]
    choices = "the choices are " + ", ".join(names[:12]) + ", …" * (len(names) > 12)
    if str(word) in names:
        choices = f"`{word!r}` is of the wrong type: names from a file are strings"
    return PdelError(f"`{word}` is not {what}", did_you_mean(str(word), names[:5000]) or choices)


class Problem:
    """States, actions, observations and a reward that the team shares. Nobody observes the reward.

    `actions` and `observations` hold one collection for each agent. `step(state, actions)` maps each
    `(next state, observations, reward)` to its probability, and is asked only about what can be reached.
    """

    def __init__(
        self,
        actions: Sequence[Iterable[Any]],
        start: Mapping[Any, Any],
        step: Step,
        *,
        observations: Sequence[Iterable[Any]] | None = None,
        discount: Any = 1,
        agents: Iterable[str] | None = None,
        name: str = "problem",
        costs: bool = False,
    ) -> None:
        if not actions or any(isinstance(own, str) or not own for own in actions):
            raise PdelError("each agent needs a list of actions", 'for one agent, write [["left", "right"]]')
        self.actions = tuple(map(tuple, actions))
        self.observations = None if observations is None else tuple(map(tuple, observations))
        self.agents = tuple(map(str, range(len(actions))) if agents is None else agents)
        if not len(self.actions) == len(self.agents) == len(self.observations or self.agents):
            raise PdelError("the lists of agents, actions and observations differ in length", "give one each")
        self.start = Distribution({s: fraction(p) for s, p in proportions(start, "the start", True).items()})
        self.step = step
        self.discount = discount_factor(discount)
        self.name = name
        self.costs = costs  # whether the rewards are the negatives of costs that a file gave
        self._outcomes: dict[tuple[Any, ...], list[tuple[Any, tuple[Any, ...], mpq, mpq]]] = {}

    def __repr__(self) -> str:
        return f"<Problem {self.name}>"

    def index(self, agent: int | str) -> int:
        """An agent's position, given that or her name."""
        for names in self.agents, [str(i) for i in range(len(self.agents))]:
            if str(agent) in names:
                return names.index(str(agent))
        raise unknown(agent, "an agent", self.agents)

    def outcomes(self, state: Any, actions: tuple[Any, ...]) -> list[tuple[Any, tuple[Any, ...], mpq, mpq]]:
        """What `step` gives, checked and remembered, as (next state, observations, reward, probability)."""
        if (state, actions) not in self._outcomes:
            what = f"the step from {state!r} by {actions!r}"
            table = proportions(self.step(state, actions), what, rounded=True)
            for outcome in table:
                whole = isinstance(outcome, tuple) and len(outcome) == 3 and isinstance(outcome[1], tuple)
                if not whole or len(outcome[1]) != len(actions):
                    hint = "an outcome is (next state, a tuple of each agent's observation, reward)"
                    raise PdelError(f"{what} has the outcome {outcome!r}", hint)
            self._outcomes[state, actions] = [(s, seen, exact(r), p) for (s, seen, r), p in table.items()]
        return self._outcomes[state, actions]
