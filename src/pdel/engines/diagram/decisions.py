"""From columns to their cases and back: the way to any operation that has no circuit of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from pdel.engines.diagram import arithmetic
from pdel.engines.diagram.columns import Digits, Listed, Number, Sliced, Truth, is_rational, simplest
from pdel.engines.diagram.order import BDD, Order
from pdel.engines.space import Term
from pdel.values.kinds import identity
from pdel.values.limits import limits


class Test(NamedTuple):
    """A node of a decision graph. A branch `i` leads to a later test, and `~i` to outcome `i`."""

    function: BDD
    then: int
    otherwise: int


class Cases(NamedTuple):
    """Each combination of values with its worlds, and tests that tell them apart."""

    values: list[tuple[Any, ...]]
    worlds: list[BDD]
    tests: list[Test]


def split(order: Order, terms: Sequence[Term], worlds: BDD) -> Cases:
    """The cases of the terms within some worlds.

    The tests read the terms' digits alone. So whatever is built from them depends on no other bits,
    however involved the worlds are.
    """
    digits = [digit for term in terms if isinstance(term, Sliced) for digit in reversed(term.digits)]
    # Distinct bits are quick to count, and a list of billions of cases is best not begun.
    bits = frozenset([order.literals[digit] for digit in digits if digit in order.literals])
    if 2 ** len(bits) > limits.members < order.count(worlds.exists(order.all_but(bits)), len(bits)):
        raise limits.outgrown(
            "members", "this takes too many values to list", "ask about a part or a summary"
        )
    cases = Cases([], [], [])
    branches: list[list[Any]] = []
    stack: list[tuple[BDD, int, int, list[Any], int]] = []
    if worlds.satisfiable():
        stack.append((worlds, 0, 0, [0], 0))
    while stack:
        worlds, start, code, parent, side = stack.pop()
        for index in range(start, len(digits)):
            digit = digits[index]
            ones = worlds & digit
            code *= 2
            if ones == worlds:
                code += 1
            elif ones.satisfiable():
                parent[side] = len(branches)
                parent, side = [digit, 0, 0], 2
                branches.append(parent)
                stack.append((ones, index + 1, code + 1, parent, 1))
                worlds = digit.imp_strict(worlds)
        parent[side] = ~len(cases.values)
        cases.values.append(_decode(terms, code))
        cases.worlds.append(worlds)
        if len(cases.values) % 256 == 0:
            order.hold(16 * len(cases.values), 256 * 64)
    cases.tests.extend(map(Test._make, branches))
    return cases


def _decode(terms: Sequence[Term], code: int) -> tuple[Any, ...]:
    values = []
    for term in reversed(terms):
        if isinstance(term, Sliced):
            code, own = divmod(code, 1 << len(term.digits))
            term = term.value(own)
        values.append(term)
    return tuple(reversed(values))


def root_first(tests: Sequence[Test]) -> list[Test]:
    """The same graph, from tests that were listed after their branches."""
    last = len(tests) - 1
    return [Test(f, last - a if a >= 0 else a, last - b if b >= 0 else b) for f, a, b in reversed(tests)]


def decide(tests: Sequence[Test], outcomes: Sequence[BDD]) -> BDD:
    """The function that is the outcome to which the tests lead."""
    nodes = [outcomes[0]] * len(tests) + list(reversed(outcomes))
    for index in range(len(tests) - 1, -1, -1):
        function, then, otherwise = tests[index]
        a, b = nodes[then], nodes[otherwise]
        nodes[index] = a if a is b else function.ite(a, b)
    return nodes[0]


def join(
    order: Order, tests: Sequence[Test], outcomes: Sequence[Term], *, arithmetical: bool = False
) -> Term:
    """The term that is the outcome to which the tests lead.

    Rationals that lie far apart on their grid are listed, unless they are wanted for arithmetic.
    """
    if not tests:
        return outcomes[0] if outcomes else False
    column, rows = (
        _as_truths(order, outcomes)
        or _as_numbers(order, outcomes, arithmetical)
        or _as_listed(order, outcomes)
    )
    column.digits = tuple(decide(tests, digits) for digits in zip(*rows, strict=True))
    order.hold(0, 4 * len(tests) * len(column.digits))
    return simplest(column)


class PerCell(Listed):
    """A value for each cell, kept as the decision graph that found it.

    A probability is mostly just compared with a bound, and then its digits are never needed.
    """

    __slots__ = ("order", "tests", "to_worlds")

    def __init__(
        self, order: Order, tests: list[Test], table: list[Any], to_worlds: Callable[[BDD], BDD]
    ) -> None:
        self.order, self.tests, self.table, self.to_worlds = order, tests, table, to_worlds
        self.draw = self._exact = None

    def where(self, holds: Iterable[Any]) -> BDD:
        """The worlds of the values that hold, given in the order of the table."""
        self.order.hold(0, 4 * len(self.tests))
        outcomes = self.order.false, self.order.true
        return self.to_worlds(decide(self.tests, [outcomes[each] for each in holds]))

    def __getattr__(self, name: str) -> Digits:
        if name != "digits":
            raise AttributeError(name)
        codes = range(len(self.table))
        self.digits = tuple(
            self.where(code >> place & 1 for code in codes) for place in range(codes[-1].bit_length())
        )
        return self.digits


def _as_truths(order: Order, terms: Sequence[Term]) -> tuple[Sliced, list[Digits]] | None:
    if not all(isinstance(term, Truth | bool) for term in terms):
        return None
    constants = (order.false,), (order.true,)
    return Truth(()), [term.digits if isinstance(term, Truth) else constants[term] for term in terms]


def _as_numbers(
    order: Order, terms: Sequence[Term], arithmetical: bool
) -> tuple[Sliced, list[Digits]] | None:
    if not all(isinstance(term, Number) or is_rational(term) for term in terms):
        return None
    grid = arithmetic.common_grid(terms)
    if grid is None:
        return None
    least, step, top = grid
    sparse = top > 256 * len(terms) ** 2 and not any(isinstance(term, Number) for term in terms)
    if sparse and not arithmetical:
        return None
    return Number((), *grid), [
        arithmetic.regrid(order, term, least, step, top.bit_length()) for term in terms
    ]


def _as_listed(order: Order, terms: Sequence[Term]) -> tuple[Sliced, list[Digits]]:
    table: list[Any] = []
    codes: dict[Any, int] = {}

    def code(value: Any) -> int:
        place = codes.setdefault(identity(value), len(table))
        if place == len(table):
            table.append(value)
        return place

    parts: list[int | tuple[list[Test], list[int]]] = []
    for term in terms:
        if isinstance(term, Sliced):
            cases = split(order, [term], in_range(order, term))
            parts.append((cases.tests, [code(value) for (value,) in cases.values]))
        else:
            parts.append(code(term))
    width = (len(table) - 1).bit_length()
    rows = []
    for part in parts:
        if isinstance(part, int):
            rows.append(arithmetic.constant(order, part, width))
        else:
            leaves = [arithmetic.constant(order, place, width) for place in part[1]]
            rows.append(tuple(decide(part[0], digits) for digits in zip(*leaves, strict=True)))
    return Listed((), table), rows


def in_range(order: Order, column: Sliced) -> BDD:
    """Where the column's code has a value: in every world, but not at every setting of the bits."""
    if isinstance(column, Truth):
        return order.true
    size = len(column.table) if isinstance(column, Listed) else column.top + 1  # type: ignore[attr-defined]
    return ~arithmetic.at_least(order, column.digits, size)
