"""Operations on terms. Constants are folded here, so that they never reach an engine."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pdel.engines.space import Column, Mask, Partition, Space, Term
from pdel.values.containers import make_set
from pdel.values.equality import unifier
from pdel.values.errors import PdelError
from pdel.values.kinds import identity, kind_of
from pdel.values.text import brief


class Bundle:
    """A list kept as its members, so that no list is built in each world.

    A member is in the list where its guard holds. Members are terms or bundles.
    """

    __slots__ = ("guarded", "guards", "members", "packed")

    def __init__(self, members: Sequence[Any], guards: Sequence[Mask] | None = None) -> None:
        self.members = members
        self.guards = guards or [True] * len(members)
        self.guarded = any(guard is not True for guard in self.guards)
        self.packed: Term = None  # kept once it has been built for every world


def bundle(members: Sequence[Any], guards: Sequence[Mask] | None = None) -> Any:
    """The list of the members, which is a constant if they all are."""
    if all(map(is_constant, members)) and all(guard is True for guard in guards or ()):
        return tuple(members)
    return Bundle(members, guards)


def is_constant(term: Any) -> bool:
    return type(term) is not Bundle and not isinstance(term, Column)


def fixed_members(term: Any) -> Sequence[Any] | None:
    """The members of a list that has the same length in every world."""
    if type(term) is Bundle:
        return None if term.guarded else term.members
    return term if type(term) is tuple else None


def _truth(value: Any) -> bool:
    if type(value) is bool:
        return value
    cause = f"expected a proposition, but got the {kind_of(value)} {brief(value)}"
    raise PdelError(cause, "test it, as in `x = 1` or `x > 0`")


class Terms:
    def __init__(self, space: Space) -> None:
        self.space = space

    def mask(self, term: Any, care: Mask) -> Mask:
        """The term, which must be a proposition."""
        if type(term) is bool or (isinstance(term, Column) and term.is_mask):
            return term
        return self.apply(_truth, [term], care)

    def negate(self, a: Mask) -> Mask:
        return not a if type(a) is bool else self.space.negate(a)

    def both(self, a: Mask, b: Mask) -> Mask:
        if a is True or b is False or a is b:
            return b
        return a if b is True or a is False else self.space.connect("and", a, b)

    def either(self, a: Mask, b: Mask) -> Mask:
        if a is False or b is True or a is b:
            return b
        return a if b is False or a is True else self.space.connect("or", a, b)

    def without(self, a: Mask, b: Mask) -> Mask:
        return False if a is False or a is b else self.both(a, self.negate(b))

    def differ(self, a: Mask, b: Mask) -> Mask:
        if type(a) is bool:
            return self.negate(b) if a else b
        return self.differ(b, a) if type(b) is bool else self.space.connect("xor", a, b)

    def exists(self, mask: Mask) -> bool:
        return mask if type(mask) is bool else self.space.exists(mask)

    def within(self, a: Mask, b: Mask) -> bool:
        return not self.exists(self.without(a, b))

    def touch(self, cells: Partition, mask: Mask) -> Mask:
        return mask if type(mask) is bool else self.space.touch(cells, mask)

    def select(self, condition: Mask, then: Any, otherwise: Any, care: Mask = True) -> Any:
        if type(condition) is bool or then is otherwise:
            return then if condition is not False else otherwise
        if type(then) is Bundle or type(otherwise) is Bundle:
            left, right = fixed_members(then), fixed_members(otherwise)
            if left is not None and right is not None and len(left) == len(right):
                return bundle([self.select(condition, a, b, care) for a, b in zip(left, right, strict=True)])
            then = self.pack(then, self.both(care, condition))
            otherwise = self.pack(otherwise, self.without(care, condition))
        return self.space.select(condition, then, otherwise)

    def pack(self, term: Any, care: Mask) -> Term:
        """A bundle as a column of lists. Anything else stays as it is."""
        if type(term) is not Bundle:
            return term
        if term.packed is not None:
            return term.packed
        size = len(term.members)
        if term.guarded:
            packed = self.apply(
                lambda *parts: tuple([part for part, keep in zip(parts, parts[size:], strict=False) if keep]),
                [*term.members, *term.guards],
                care,
            )
        else:
            packed = self.apply(lambda *members: members, term.members, care)
        if care is True:
            term.packed = packed
        return packed

    def apply(self, function: Callable[..., Any], terms: Sequence[Any], care: Mask) -> Term:
        if not all(map(is_constant, terms)):
            terms = [self.pack(term, care) for term in terms]
            if not all(map(is_constant, terms)):
                return self.space.apply(function, terms, care)
        return function(*terms)

    def as_set(self, term: Any, care: Mask) -> Term:
        return self.apply(make_set, [term], care)

    def distinct(self, terms: Sequence[Any], care: Mask) -> list[tuple[Any, ...]]:
        terms = [self.pack(term, care) for term in terms]
        return [tuple(terms)] if all(map(is_constant, terms)) else self.space.distinct(terms, care)

    def values(self, term: Any, care: Mask) -> list[Any]:
        return [value for (value,) in self.distinct([term], care)]

    def equal_to(self, term: Term, value: Any, care: Mask) -> Mask:
        """The worlds where the term is this very value, with no regard to rounding."""
        key = identity(value)
        return self.apply(lambda other: other is value or identity(other) == key, [term], care)

    def unify(self, term: Any, care: Mask, *, symbolic: bool = True) -> Term:
        """A packed term in which values that cannot be told apart are one value."""
        term = self.pack(term, care)
        if not isinstance(term, Column) or term.is_exact:
            return term
        return self.apply(unifier(self.values(term, care), symbolic=symbolic), [term], care)

    def revealing(self, term: Any, care: Mask) -> list[Column]:
        """Columns that tell worlds apart just as the term's value does."""
        found: list[Column] = []
        pending = [term]
        while pending:
            term = pending.pop()
            if type(term) is Bundle and not term.guarded:
                pending += reversed(term.members)
            elif isinstance(term := self.unify(term, care), Column):
                found.append(term)
        return found

    def varies(self, cells: Partition, term: Any, among: Mask) -> Mask:
        """The worlds whose cell has two values of the term within `among`."""
        result: Mask = False
        for column in self.revealing(term, among):
            result = self.either(result, self.space.varies(cells, column, among))
        return result
