"""Lists, sets, maps, comprehensions and indexing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from typing import Any

from pdel.engines.space import Column, Mask, Term
from pdel.semantics.clauses.arithmetic import binary
from pdel.semantics.clauses.logic import conjunction, truth
from pdel.semantics.evaluator import Evaluator, clause
from pdel.semantics.mentions import mentions
from pdel.semantics.partial import Gap, Partial, Value, parts, undefined
from pdel.semantics.state import Scope, member_name
from pdel.semantics.terms import Bundle, bundle, fixed_members, is_constant
from pdel.syntax.expressions import Comprehension, Expression, Index, ListOf, MapOf, Name, Range, SetOf
from pdel.values import containers
from pdel.values.errors import PdelError
from pdel.values.kinds import Map, NoValue

Use = Callable[[list[Any], Mask], Value]


@clause(ListOf)
def _list(ev: Evaluator, node: ListOf, scope: Scope, care: Mask) -> Value:
    return ev.operate(node.members, scope, care, lambda members, _: bundle(members))


@clause(SetOf)
def _set(ev: Evaluator, node: SetOf, scope: Scope, care: Mask) -> Value:
    return ev.operate(node.members, scope, care, lambda members, worlds: ev.as_set(bundle(members), worlds))


@clause(MapOf)
def _map(ev: Evaluator, node: MapOf, scope: Scope, care: Mask) -> Value:
    return with_entries(ev, node, scope, care, lambda lists, worlds: as_map(ev, lists, worlds))


def as_map(ev: Evaluator, lists: list[Any], care: Mask) -> Term:
    return ev.apply(lambda keys, values: Map(zip(keys, values, strict=True)), lists, care)


def with_entries(ev: Evaluator, node: MapOf | Comprehension, scope: Scope, care: Mask, use: Use) -> Value:
    """`use` of a list's elements, or of a map's keys and values, each as one list."""
    if type(node) is Comprehension:
        return _gathered(ev, node, scope, care, use)
    assert type(node) is MapOf
    size = len(node.keys)
    return ev.operate(
        node.keys + node.values,
        scope,
        care,
        lambda t, worlds: use([bundle(t[:size]), bundle(t[size:])], worlds),
    )


@clause(Range)
def _range(ev: Evaluator, node: Range, scope: Scope, care: Mask) -> Value:
    between = containers.rationed(containers.between, "the range")
    return ev.operate([node.low, node.high], scope, care, lambda ends, w: ev.apply(between, ends, w))


def _steps(ev: Evaluator, node: Range, ends: Sequence[Any], care: Mask) -> tuple[int, Iterator[Any]]:
    """The greatest length of a range, and each member with its guard. No list is built in any world."""
    if all(map(is_constant, ends)):
        listed = containers.between(*ends)
        return len(listed), zip(listed, repeat(True))
    low, high = (ev.apply(containers.range_end, [end], care) for end in ends)
    longest = len(containers.between(0, max(ev.values(binary(ev, "-", high, low, care, node), care))))
    members = (binary(ev, "+", low, offset, care, node) for offset in range(longest))
    return longest, ((member, binary(ev, "<=", member, high, care, node)) for member in members)


def spread(ev: Evaluator, source: Any, care: Mask) -> Bundle:
    """Any collection as a bundle of its members. Each guard holds in some world of `care`."""
    if type(source) is Bundle:
        if not source.guarded:
            return source
        kept = [
            pair
            for pair in zip(source.members, source.guards, strict=True)
            if ev.exists(ev.both(pair[1], care))
        ]
        return Bundle([member for member, _ in kept], [guard for _, guard in kept])
    listed = ev.apply(containers.members, [source], care)
    if not isinstance(listed, Column):
        return Bundle(listed)
    length = ev.apply(len, [listed], care)
    members, guards = [], []
    for position in range(max(ev.values(length, care))):
        guards.append(ev.apply(position.__lt__, [length], care))
        members.append(ev.apply(containers.item, [listed, position], ev.both(care, guards[-1])))
    return Bundle(members, guards)


class Iteration:
    """Calls `visit(scope, where)` for each element of a comprehension, until that returns true.

    `where` is the worlds that have the element. Undefined collections and filters end up in `gaps`.
    With `whole`, `visit` never returns true.
    """

    def __init__(
        self,
        ev: Evaluator,
        node: Comprehension,
        care: Mask,
        visit: Callable[[Scope, Mask], bool],
        whole: bool = False,
    ) -> None:
        self.ev = ev
        self.node = node
        self.care = care
        self.visit = visit
        self.gaps: list[Gap] = []
        self.steps = 0
        self._regular = whole and len(node.clauses) > 1 and _is_product(node)

    def run(self, scope: Scope, where: Mask = True, level: int = 0, repeats: int = 1) -> bool:
        """This level is sure to be run `repeats` times over."""
        ev, clauses = self.ev, self.node.clauses
        if level == len(clauses):
            return self.visit(scope, where)
        current = clauses[level]
        collection = current.collection
        care = ev.both(self.care, where)
        term, missing, gaps = parts(
            ev.operate([collection.low, collection.high], scope, care, lambda ends, _: Bundle(ends))
            if type(collection) is Range
            else ev.value(collection, scope, care)
        )
        self.gaps += ev.confine(gaps, where)
        if term is None:
            return False
        where = ev.without(where, missing)
        size, elements = self._elements(collection, term, ev.both(self.care, where))
        self.steps += size
        repeats = repeats * size if self._regular and where is True else 1
        containers.check_size(max(self.steps, repeats) // containers.SLACK, "the comprehension")
        for member, guard in elements:
            for held, worlds in self._holdings(member, ev.both(where, guard), scope, level):
                inner = {**scope, **held}
                if current.filters:
                    care = ev.both(self.care, worlds)
                    passes = conjunction(ev, current.filters, inner, care)
                    if type(passes) is Partial:
                        self.gaps += ev.confine(passes.gaps, worlds)
                    holds = passes if type(passes) is bool else truth(ev, passes, care)[0]
                    if not ev.exists(ev.both(care, holds)):
                        continue
                    worlds = worlds if ev.within(care, holds) else ev.both(worlds, holds)
                if self.run(inner, worlds, level + 1, repeats):
                    return True
        return False

    def _elements(self, node: Expression, term: Any, care: Mask) -> tuple[int, Iterator[Any]]:
        """For a range, the term is the list of its two ends."""
        if type(node) is not Range:
            source = spread(self.ev, term, care)
            return len(source.members), zip(source.members, source.guards, strict=True)
        try:
            return _steps(self.ev, node, term.members, care)
        except PdelError as error:
            error.at(node.place)
            raise

    def _holdings(self, member: Any, where: Mask, scope: Scope, level: int) -> list[tuple[Scope, Mask]]:
        """The loop's variables with their values, split into constants if they are read in other worlds."""
        ev, names = self.ev, self.node.clauses[level].names
        if is_constant(member):
            return [(bind(names, member), where)]
        care = ev.both(self.care, where)
        if ev.read_in_place(names, self._readers(level), scope):
            if len(names) == 1:
                return [({names[0]: member}, where)]
            items = fixed_members(member)
            if items is None or len(items) != len(names):
                whole = ev.apply(containers.unpack, [member, len(names)], care)
                items = [ev.apply(containers.item, [whole, position], care) for position in range(len(names))]
            return [(dict(zip(names, items, strict=True)), where)]
        member = ev.pack(member, care)
        values = ev.values(member, care)
        return [(bind(names, value), ev.both(where, ev.equal_to(member, value, care))) for value in values]

    def _readers(self, level: int) -> list[Any]:
        node = self.node
        return [
            *node.clauses[level].filters,
            *node.clauses[level + 1 :],
            node.element,
            node.value or node.element,
        ]


def _is_product(node: Comprehension) -> bool:
    """Whether the number of steps is the product of the collections' sizes."""
    names = {name for each in node.clauses for name in each.names}
    return not any(each.filters for each in node.clauses[:-1]) and all(
        names.isdisjoint(mentions(each.collection).names) for each in node.clauses
    )


def bind(names: Sequence[str], value: Any) -> Scope:
    if len(names) == 1:
        return {names[0]: value}
    return dict(zip(names, containers.unpack(value, len(names)), strict=True))


@clause(Comprehension)
def _comprehension(ev: Evaluator, node: Comprehension, scope: Scope, care: Mask) -> Value:
    def finish(lists: list[Any], worlds: Mask) -> Value:
        if node.kind == "map":
            return as_map(ev, lists, worlds)
        return lists[0] if node.kind == "list" else ev.as_set(lists[0], worlds)

    return _gathered(ev, node, scope, care, finish)


def _gathered(ev: Evaluator, node: Comprehension, scope: Scope, care: Mask, use: Use) -> Value:
    lists: list[list[Any]] = [[]] if node.value is None else [[], []]  # the elements, or the keys and values
    guards: list[Mask] = []
    gaps: list[Gap] = []

    def visit(inner: Scope, where: Mask) -> bool:
        worlds = ev.both(care, where)
        found = [ev.value(part, inner, worlds) for part in (node.element, node.value) if part is not None]
        if Partial in map(type, found):
            gaps.extend([gap for value in found for gap in ev.confine(parts(value)[2], where)])
            found = [parts(value)[0] for value in found]
            if any(term is None for term in found):
                return False
        for members, term in zip(lists, found, strict=True):
            members.append(term)
        guards.append(where)
        return False

    def finish(_: list[Any], worlds: Mask) -> Value:
        return use([bundle(members, guards) for members in lists], worlds)

    iteration = Iteration(ev, node, care, visit, whole=True)
    iteration.run(scope)
    containers.check_size(len(guards), "the comprehension")
    return ev.strict([ev.partial(True, iteration.gaps + gaps, care)], care, finish)


@clause(Index)
def _index(ev: Evaluator, node: Index, scope: Scope, care: Mask) -> Value:
    family = ev.family(node.target, scope) if type(node.target) is Name else None
    if family is None:
        return ev.operate(
            [node.target, *node.indexes], scope, care, lambda t, w: _item(ev, t[0], t[1:], w, node)
        )

    def member(index: tuple[Any, ...], worlds: Mask) -> Value:
        value = family.members.get(index)
        if value is None:
            return undefined(f"there is no `{member_name(str(node.target), index)}`", node)
        return ev.stored(value, worlds)

    return ev.operate(node.indexes, scope, care, lambda index, worlds: ev.by_cases(index, worlds, member))


def _item(ev: Evaluator, target: Any, indexes: list[Any], care: Mask, origin: Expression) -> Value:
    if len(indexes) == 1 and type(target) is not Bundle:
        return binary(ev, "item", target, indexes[0], care, origin)
    if type(target) is tuple:
        rows = _item(ev, target, indexes[:1], care, origin)
        return ev.strict([rows], care, lambda terms, worlds: _item(ev, terms[0], indexes[1:], worlds, origin))
    if type(target) is not Bundle or target.guarded:
        return ev.call(containers.item, [target, *indexes], care, origin)

    def member(index: tuple[Any, ...], worlds: Mask) -> Value:
        try:
            found = target.members[containers.position(len(target.members), index[0])]
        except NoValue as reason:
            return undefined(str(reason), origin)
        return _item(ev, found, indexes[1:], worlds, origin) if indexes[1:] else found

    return ev.by_cases(indexes[:1], care, member)
