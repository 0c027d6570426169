"""Calls: of built-in functions, `def`s and models."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pdel.engines.space import Column, Mask
from pdel.semantics.clauses.arithmetic import binary
from pdel.semantics.clauses.collections import Iteration, as_map, spread, with_entries
from pdel.semantics.clauses.logic import add_operand
from pdel.semantics.definitions import expand
from pdel.semantics.evaluator import Evaluator, clause
from pdel.semantics.partial import Gap, Junction, Partial, Value, parts
from pdel.semantics.state import Definition, Scope
from pdel.semantics.terms import Bundle, bundle, fixed_members, is_constant
from pdel.syntax.expressions import Call, Comprehension, ListOf, MapOf
from pdel.values import chance, containers, numbers
from pdel.values.kinds import is_exact, sort_key

_ON_CONSTANTS: dict[str, Callable[..., Any]] = {
    "exp": numbers.exp,
    "log": numbers.log,
    "sqrt": numbers.sqrt,
    "subsets": containers.subsets,
    "permutations": containers.permutations,
    "uniform": chance.uniform,
    "flip": chance.flip,
    "bernoulli": chance.bernoulli,
    "binomial": chance.binomial,
    "weighted": chance.weighted,
    "softmax": chance.softmax,
    "mean": chance.mean,
    "KL": chance.divergence,
}
_TOTALS = ("sum", "count", "prod")


@clause(Call)
def _call(ev: Evaluator, node: Call, scope: Scope, care: Mask) -> Value:
    name = node.function
    if declared := ev.declared(name, scope):
        if type(declared) is Definition:
            return expand(ev, declared, node.arguments, scope, care)
        return ev.operate(node.arguments, scope, care, lambda t, w: ev.calls.value(ev, declared, t, w, node))
    if name in _ON_FORMULAS:
        return _ON_FORMULAS[name](ev, node, scope, care)
    if name in _TOTALS and type(source := node.arguments[0]) is Comprehension and source.kind == "list":
        return _running_total(ev, node, source, scope, care)
    if name in _ON_TERMS:
        return ev.operate(
            node.arguments, scope, care, lambda terms, worlds: _ON_TERMS[name](ev, terms, worlds, node)
        )
    if name not in _ON_CONSTANTS:
        raise ev.unknown(name)
    if name in ("weighted", "softmax"):
        table, inner = ev.unfold(node.arguments[0], scope)
        if type(table) is MapOf or (type(table) is Comprehension and table.kind == "map"):
            return with_entries(ev, table, inner, care, lambda lists, w: _from_entries(ev, lists, w, node))
    return ev.operate(node.arguments, scope, care, lambda terms, worlds: _built_in(ev, terms, worlds, node))


def _built_in(ev: Evaluator, terms: list[Any], care: Mask, node: Call) -> Value:
    plain = node.function in ("exp", "log", "flip") and len(terms) == 1 and isinstance(terms[0], Column)
    if plain and (result := ev.space.built_in(node.function, terms, care)) is not None:
        return result
    function = _ON_CONSTANTS[node.function]
    if node.function in ("subsets", "permutations", "binomial"):
        function = containers.rationed(function, f"`{node.function}`")
    return ev.call(function, terms, care, node)


def _from_entries(ev: Evaluator, lists: list[Any], care: Mask, node: Call) -> Value:
    """`weighted` or `softmax` of a map that is written out, if possible without a map for each world."""
    keys, values = lists
    known = tuple(keys.members) if type(keys) is Bundle else keys
    if type(values) is Bundle and all(map(is_constant, known)) and is_exact(known):
        terms = [*values.members, *values.guards]
        plain = len(set(known)) == len(known) and Bundle not in map(type, terms)
        if plain and (result := ev.space.built_in(node.function, [known, *terms], care)) is not None:
            return result
    return _built_in(ev, [as_map(ev, lists, care)], care, node)


def _indicator(ev: Evaluator, terms: list[Any], care: Mask, node: Call) -> Value:
    return ev.select(ev.mask(terms[0], care), 1, 0)


class _Total:
    """`sum`, `prod` or `count`, in pairs and pairs of pairs: columns, diagrams and fractions stay short."""

    def __init__(self, ev: Evaluator, care: Mask, origin: Call) -> None:
        self.ev, self.care, self.origin = ev, care, origin
        self.operator, self.neutral = ("*", 1) if origin.function == "prod" else ("+", 0)
        self.subtotals: list[Value] = []
        self.members = 0

    def add(self, member: Value, guard: Mask) -> None:
        ev = self.ev
        if self.origin.function == "count":
            member = ev.strict(
                [member], ev.both(self.care, guard), lambda t, w: _indicator(ev, t, w, self.origin)
            )
        self.subtotals.append(ev.choose(guard, member, self.neutral, self.care))
        self.members += 1
        self._combine(self.members.bit_count())

    def value(self) -> Value:
        self.subtotals.insert(0, self.neutral)  # so that even a single member must be a number
        self._combine(1)
        return self.subtotals[0]

    def _combine(self, left: int) -> None:
        subtotals = self.subtotals
        while len(subtotals) > left:
            last = subtotals.pop()
            subtotals[-1] = binary(self.ev, self.operator, subtotals[-1], last, self.care, self.origin)


def _total(ev: Evaluator, terms: list[Any], care: Mask, node: Call) -> Value:
    source, total = spread(ev, terms[0], care), _Total(ev, care, node)
    for member, guard in zip(source.members, source.guards, strict=True):
        total.add(member, guard)
    return total.value()


def _running_total(ev: Evaluator, node: Call, source: Comprehension, scope: Scope, care: Mask) -> Value:
    """The same of a comprehension, without keeping a column for each element."""
    total = _Total(ev, care, node)

    def visit(inner: Scope, where: Mask) -> bool:
        total.add(ev.value(source.element, inner, ev.both(care, where)), where)
        return False

    iteration = Iteration(ev, source, care, visit, whole=True)
    iteration.run(scope)
    return ev.strict([ev.partial(True, iteration.gaps, care), total.value()], care, lambda terms, _: terms[1])


def _extreme(ev: Evaluator, terms: list[Any], care: Mask, node: Call) -> Value:
    """`min` and `max`."""
    source = spread(ev, terms[0] if len(terms) == 1 else bundle(terms), care)
    best, begun = None, False
    for member, guard in zip(source.members, source.guards, strict=True):
        if ev.exists(contest := ev.both(care, ev.both(guard, begun))):
            member = ev.select(begun, binary(ev, node.function, best, member, contest, node), member, care)
        best = member if best is None else ev.select(guard, member, best, care)
        begun = ev.either(begun, guard)
    return ev.partial(best, [Gap(ev.negate(begun), "the collection is empty", node)], care)


def _length(ev: Evaluator, terms: list[Any], care: Mask, node: Call) -> Value:
    if type(terms[0]) is Bundle:
        ones = Bundle([1] * len(terms[0].members), terms[0].guards)
        return _total(ev, [ones], care, node)
    return ev.apply(lambda source: len(containers.collection(source)), terms, care)


def _replace(ev: Evaluator, terms: list[Any], care: Mask, node: Call) -> Value:
    source, index, value = terms
    if (members := fixed_members(source)) is not None and is_constant(index):
        terms = [tuple(members), index, value]
        return ev.strict(
            [ev.call(lambda: containers.replace(*terms), [], care, node)], care, lambda t, _: bundle(t[0])
        )
    return ev.call(containers.replace, terms, care, node)


def _rounded(ev: Evaluator, terms: list[Any], care: Mask, node: Call) -> Value:
    """`floor` and `ceil`."""
    sign = 1 if node.function == "floor" else -1
    return binary(ev, "*", binary(ev, "//", terms[0], sign, care, node), sign, care, node)


def _absolute(ev: Evaluator, terms: list[Any], care: Mask, node: Call) -> Value:
    return binary(ev, "max", terms[0], binary(ev, "*", terms[0], -1, care, node), care, node)


_ON_TERMS: dict[str, Callable[[Evaluator, list[Any], Mask, Call], Value]] = {
    "I": _indicator,
    **dict.fromkeys(_TOTALS, _total),
    "min": _extreme,
    "max": _extreme,
    "abs": _absolute,
    "floor": _rounded,
    "ceil": _rounded,
    "len": _length,
    "replace": _replace,
    "prob": lambda ev, terms, care, node: binary(ev, "prob", terms[0], terms[1], care, node),
}


def _quantifier(ev: Evaluator, node: Call, scope: Scope, care: Mask) -> Value:
    """`all` and `any` look at the members one by one, since one can settle it though another is undefined."""
    junction = Junction(ev, node.function == "any", care)
    source, scope = ev.unfold(node.arguments[0], scope)
    if type(source) is Comprehension and source.kind != "map":
        element = source.element
        iteration = Iteration(
            ev, source, care, lambda inner, where: add_operand(ev, junction, element, inner, where)
        )
        iteration.run(scope)
        junction.gaps += iteration.gaps
    elif type(source) is ListOf:
        for member in source.members:
            if add_operand(ev, junction, member, scope):
                break
    elif family := ev.family(source, scope):
        for value in family.ordered:
            junction.add(ev.stored(value, care))
    else:
        term, missing, gaps = parts(ev.value(source, scope, care))
        junction.gaps += gaps
        members = Bundle([]) if term is None else spread(ev, term, ev.without(care, missing))
        for value, guard in zip(members.members, members.guards, strict=True):
            junction.add(value, ev.without(guard, missing))
    return junction.value()


def _defined(ev: Evaluator, node: Call, scope: Scope, care: Mask) -> Value:
    return ev.negate(parts(ev.value(node.arguments[0], scope, care))[1])


def _values(ev: Evaluator, node: Call, scope: Scope, care: Mask) -> Value:
    live, calls = ev.state.live, ev.state.calls
    value = ev.value(node.arguments[0], scope, live)
    if type(value) is Partial:
        gaps = [gap._replace(worlds=ev.touch(calls, ev.both(gap.worlds, live))) for gap in value.gaps]
        live = ev.without(live, ev.touch(calls, ev.both(value.missing, live)))
        value = ev.partial(value.term, gaps, care)

    def listed(terms: list[Any], worlds: Mask) -> Value:
        term = ev.unify(terms[0], live)
        if calls is None or not isinstance(term, Column):
            return tuple(sorted(ev.values(term, live), key=sort_key))
        return ev.apply(containers.members, [ev.space.tabulate(None, calls, term, live, worlds)], worlds)

    return ev.strict([value], care, listed)


_ON_FORMULAS: dict[str, Callable[[Evaluator, Call, Scope, Mask], Value]] = {
    "all": _quantifier,
    "any": _quantifier,
    "defined": _defined,
    "values": _values,
}
