"""Values that are undefined in some worlds, and how that spreads."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from pdel.engines.space import Mask, Term
from pdel.semantics.terms import Bundle, Terms, is_constant
from pdel.syntax.tree import Node
from pdel.values.kinds import UNDEFINED, NoValue


class Gap(NamedTuple):
    """Worlds where a value is undefined, why, and the sub-formula where that began."""

    worlds: Mask
    reason: str
    origin: Node


class Partial(NamedTuple):
    """A term that means nothing in the `missing` worlds. It is None if that is all that matter."""

    term: Any
    missing: Mask
    gaps: tuple[Gap, ...]


Value: TypeAlias = Any  # a term, a bundle or a `Partial`
_REASONS = 4  # kept for each sub-formula; beyond that, the last one stands for the rest


def undefined(reason: str, origin: Node) -> Partial:
    return Partial(None, True, (Gap(True, reason, origin),))


def parts(value: Value) -> tuple[Any, Mask, tuple[Gap, ...]]:
    return value if type(value) is Partial else (value, False, ())


class Values(Terms):
    """Operations on terms that may be partial."""

    def partial(self, term: Any, gaps: Sequence[Gap], care: Mask) -> Value:
        """The term, undefined in the gaps."""
        if not gaps:
            return term
        kept: dict[tuple[Node, str], Mask] = {}
        reasons: dict[Node, list[str]] = {}
        for worlds, reason, origin in gaps:
            if self.exists(self.both(worlds, care)):
                known = reasons.setdefault(origin, [])
                if reason not in known and len(known) < _REASONS:
                    known.append(reason)
                key = origin, reason if reason in known else known[-1]
                kept[key] = self.either(kept.get(key, False), worlds)
        if not kept:
            return term
        missing: Mask = False
        for worlds in kept.values():
            missing = self.either(missing, worlds)
        merged = tuple([Gap(worlds, reason, origin) for (origin, reason), worlds in kept.items()])
        return Partial(None, True, merged) if self.within(care, missing) else Partial(term, missing, merged)

    def confine(self, gaps: Iterable[Gap], worlds: Mask) -> list[Gap]:
        return [gap._replace(worlds=self.both(gap.worlds, worlds)) for gap in gaps]

    def strict(
        self, values: Sequence[Value], care: Mask, operation: Callable[[list[Any], Mask], Value]
    ) -> Value:
        """The operation on the values' terms, undefined wherever one of the values is."""
        if Partial not in map(type, values):
            return operation(list(values), care)
        gaps: list[Gap] = []
        defined = care
        for value in values:
            if type(value) is Partial:
                gaps += self.confine(value.gaps, defined)
                defined = self.without(defined, value.missing)
        term = None
        if self.exists(defined):
            term, _, further = parts(operation([parts(value)[0] for value in values], defined))
            gaps += self.confine(further, defined)
        return self.partial(term, gaps, care)

    def call(self, function: Callable[..., Any], terms: Sequence[Any], care: Mask, origin: Node) -> Value:
        """Apply a function on constants, which raises `NoValue` where it has none."""
        if all(map(is_constant, terms)):
            try:
                return function(*terms)
            except NoValue as reason:
                return undefined(str(reason), origin)
        failures: dict[str, NoValue] = {}

        def attempt(*values: Any) -> Any:
            try:
                return function(*values)
            except NoValue as reason:
                if len(failures) >= _REASONS and str(reason) not in failures:
                    return next(reversed(failures.values()))
                return failures.setdefault(str(reason), reason.with_traceback(None))

        result = self.apply(attempt, terms, care)
        if not failures:
            return result
        gaps = [Gap(self._holding(result, marker, care), text, origin) for text, marker in failures.items()]
        return self._without_markers(result, gaps, care)

    def _holding(self, term: Term, marker: object, care: Mask) -> Mask:
        return self.apply(lambda value: value is marker, [term], care)

    def _without_markers(self, term: Term, gaps: list[Gap], care: Mask) -> Value:
        value = self.partial(term, gaps, care)
        if type(value) is not Partial or value.term is None:
            return value
        return value._replace(term=self.apply(lambda kept: kept, [term], self.without(care, value.missing)))

    def by_cases(self, terms: Sequence[Any], care: Mask, function: Callable[[Any, Mask], Value]) -> Value:
        """`function(values, worlds)` for each combination of the terms' values, held as constants."""
        if Bundle in map(type, terms):
            terms = [self.pack(term, care) for term in terms]
        if all(map(is_constant, terms)):
            return function(tuple(terms), care)
        gaps: list[Gap] = []
        marked = False

        def case(values: tuple[Any, ...], worlds: Mask) -> Term:
            nonlocal gaps, marked
            worlds = self.both(worlds, care)
            term, missing, found = parts(function(values, worlds))
            if found:
                gaps = list(parts(self.partial(None, [*gaps, *self.confine(found, worlds)], care))[2])
            marked |= term is None
            return UNDEFINED if term is None else self.pack(term, self.without(worlds, missing))

        result = self.space.cases(terms, care, case)
        return self._without_markers(result, gaps, care) if marked else self.partial(result, gaps, care)

    def choose(self, condition: Mask, then: Value, otherwise: Value, care: Mask) -> Value:
        """`select`, on values that are right on their own side of the condition."""
        (a, a_missing, a_gaps), (b, b_missing, b_gaps) = parts(then), parts(otherwise)
        if not a_gaps and not b_gaps:
            return self.select(condition, a, b, care)
        gaps = self.confine(a_gaps, condition) + self.confine(b_gaps, self.negate(condition))
        if a is None or b is None:
            return self.partial(b if a is None else a, gaps, care)
        defined = self.without(care, self.select(condition, a_missing, b_missing))
        return self.partial(self.select(condition, a, b, defined), gaps, care)


class Junction:
    """A conjunction or disjunction in strong Kleene logic, built up one operand at a time."""

    def __init__(self, values: Values, decisive: bool, care: Mask) -> None:
        """`decisive` is the value of an operand that settles the whole: true for `or`."""
        self.values = values
        self.decisive = decisive
        self.care = care
        self.result: Mask = not decisive  # what the defined operands make it
        self.gaps: list[Gap] = []

    def add(self, operand: Value, where: Mask = True) -> bool:
        """Take in an operand that counts only `where`. Says whether the whole is settled everywhere."""
        values = self.values
        term, missing, gaps = parts(operand)
        if gaps:
            self.gaps += values.confine(gaps, where)
            where = values.without(where, missing)
        if term is not None:
            if type(term) is not bool:
                term = values.mask(term, True if getattr(term, "is_mask", False) else self._matter(where))
            if self.decisive:
                self.result = values.either(self.result, values.both(term, where))
            else:
                self.result = values.both(self.result, values.either(term, values.negate(where)))
        return self.result is self.decisive

    def _matter(self, where: Mask) -> Mask:
        return self.values.both(self.open(), where)

    def open(self) -> Mask:
        """The worlds that matter in which it is not yet settled."""
        return (self.values.without if self.decisive else self.values.both)(self.care, self.result)

    def value(self) -> Value:
        if not self.gaps:
            return self.result
        return self.values.partial(self.result, self.values.confine(self.gaps, self.open()), self.care)
