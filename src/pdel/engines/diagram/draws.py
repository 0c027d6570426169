"""Draws: new bits, which have no place in the order until they are combined with others."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pdel.engines.diagram import arithmetic
from pdel.engines.diagram.columns import Listed, Number, Sliced, Truth, is_rational
from pdel.engines.diagram.decisions import Cases, Test, decide, join, root_first
from pdel.engines.diagram.order import BDD, Order
from pdel.engines.space import Term
from pdel.values.distribution import Distribution
from pdel.values.errors import DoesNotFit
from pdel.values.kinds import identity


def not_rational() -> DoesNotFit:
    return DoesNotFit(
        "a weight is approximate or symbolic, and the diagram engine takes only fractions",
        "write the probabilities as fractions or decimals",
    )


class Draw:
    """Until it is placed, its columns and its `domain` are over the order's template."""

    def __init__(self, order: Order, size: int, parents: Sequence[BDD]) -> None:
        self.order = order
        self.parents = parents  # the digits of the distribution, if that differs between worlds
        self.size = size  # how many values it has
        self.template = order.template[: (size - 1).bit_length()]
        self.domain = order.true  # the settings of the bits that are worlds
        self.variables: list[int] | None = None
        self._renaming: Any = None

    def place(self, partners: Sequence[BDD] = ()) -> None:
        if self.variables is None:
            variables = self.order.place(len(self.template), [*self.parents, *partners])
            pairs = zip(self.template, self.order.functions(variables), strict=True)
            renaming = self.domain.make_substitution(pairs)
            self.domain, self._renaming, self.variables = (
                self.domain.substitute(renaming),
                renaming,
                variables,
            )

    def rename(self, column: Sliced) -> None:
        column.digits, column.draw = tuple(digit.substitute(self._renaming) for digit in column.digits), None


def settle(terms: Sequence[Term]) -> None:
    """Put the terms over real bits, placing their draws next to the other terms and to each other."""
    loose = [term for term in terms if isinstance(term, Sliced) and term.draw]
    if not loose:
        return
    loose.sort(key=lambda column: column.draw is not None and column.draw.variables is None)
    partners = [
        digit for term in terms if isinstance(term, Sliced) and not term.draw for digit in term.digits
    ]
    for column in loose:
        if draw := column.draw:
            draw.place(partners)
            draw.rename(column)
            partners = [*partners, *column.digits] if len(terms) <= 3 else list(column.digits)


def loose_draw(terms: Sequence[Term]) -> Draw | None:
    """The draw without a place that all the columns are about. If there is none, they are settled."""
    draws = {term.draw for term in terms if isinstance(term, Sliced)}
    if len(draws) == 1:
        (draw,) = draws
        if draw is None or draw.variables is None:
            return draw
    settle(terms)
    return None


def about(draw: Draw | None, term: Term) -> Term:
    """A new term, marked as being over the template if its operands were."""
    if draw and isinstance(term, Sliced):
        term.draw = draw
    return term


def new_draw(order: Order, cases: Cases, parents: Sequence[BDD]) -> tuple[Draw | None, Term, Term]:
    """The draw from one distribution for each case, its value, and its probability."""
    distributions: list[Distribution[Any]] = [each for (each,) in cases.values]
    order.hold(0, 8 * sum(map(len, distributions)))
    if all(len(each) == 1 for each in distributions):
        return None, join(order, cases.tests, [next(iter(each)) for each in distributions]), 1
    if not all(all(map(is_rational, each.values())) for each in distributions):
        raise not_rational()
    values = list({identity(value): value for each in distributions for value in each}.values())
    draw = Draw(order, len(values), parents if cases.tests else ())
    column = _outcome(order.functions(draw.template)[::-1], values)
    if len(distributions) == 1 and len(set(distributions[0].values())) == 1:
        draw.domain = ~arithmetic.at_least(order, column.digits, len(values))
        return draw, about(draw, column), 1
    codes = {identity(value): code for code, value in enumerate(values)}
    domains, chances = [], []
    for each in distributions:
        by_code = {codes[identity(value)]: chance for value, chance in each.items()}
        order.hold(0, 32 * len(by_code))
        domains.append(_among(order, column.digits, sorted(by_code)))
        chances.append(_look_up(order, column.digits, by_code))
    draw.domain = decide(cases.tests, domains)
    return draw, about(draw, column), about(draw, join(order, cases.tests, chances))


def _outcome(digits: tuple[BDD, ...], values: list[Any]) -> Sliced:
    """The column whose code is a place in `values`, which are sorted if they are truths or numbers."""
    if all(type(value) is bool for value in values):
        values.sort()
        return Truth(digits)
    if all(map(is_rational, values)):
        values.sort()
        least, step = values[0], values[1] - values[0]
        if all(value == least + step * code for code, value in enumerate(values)):
            return Number(digits, least, step, len(values) - 1)
    return Listed(digits, values)


def _among(order: Order, digits: tuple[BDD, ...], codes: list[int]) -> BDD:
    if codes[-1] - codes[0] == len(codes) - 1:
        return arithmetic.at_least(order, digits, codes[0]) & ~arithmetic.at_least(
            order, digits, codes[-1] + 1
        )
    nodes = dict.fromkeys(codes, order.true)
    for digit in digits:
        nodes = {
            high: digit.ite(nodes.get(2 * high + 1, order.false), nodes.get(2 * high, order.false))
            for high in {code // 2 for code in nodes}
        }
    return nodes[0]


def _look_up(order: Order, digits: tuple[BDD, ...], table: dict[int, Any]) -> Term:
    """The term with the table's value for each of its codes, and any of them for the others."""
    outcomes = {value: ~place for place, value in enumerate(dict.fromkeys(table.values()))}
    if len(outcomes) == 1:
        return next(iter(outcomes))
    nodes = {code: outcomes[value] for code, value in table.items()}
    built: list[Test] = []  # children first
    for digit in digits:
        above: dict[int, int] = {}
        for code, node in nodes.items():
            sibling = above.setdefault(code // 2, node)
            if sibling != node:
                above[code // 2] = len(built)
                built.append(Test(digit, node, sibling) if code % 2 else Test(digit, sibling, node))
        nodes = above
    return join(order, root_first(built), list(outcomes))
