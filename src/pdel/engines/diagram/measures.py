"""Weights, and the distribution of a term in each cell."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

from gmpy2 import mpq

from pdel.engines.diagram import arithmetic
from pdel.engines.diagram.cells import Chain, View
from pdel.engines.diagram.columns import Number, Sliced, Truth, is_rational, whole
from pdel.engines.diagram.decisions import PerCell, Test, root_first
from pdel.engines.diagram.draws import settle
from pdel.engines.diagram.order import BDD, Order
from pdel.engines.space import Term
from pdel.values import numbers
from pdel.values.distribution import Distribution
from pdel.values.kinds import identity

_NODE_ROOM = 10  # a node copied into Python takes the memory of so many in oxidd

Chances = list[tuple[Any, Any]]  # values with their probabilities
Vector = dict[int, int]  # the weight with which each node is reached


class Product(NamedTuple):
    """Weights as a diagram that spells out each factor's code, in markers just below its bits.

    A path through it is a set of worlds of one weight, which can be read off on the way.
    """

    markers: BDD
    waiting: list[Sliced]  # factors of independent draws without a place, which nothing can depend on


def product(order: Order, weights: Chain[Product] | None) -> BDD:
    if weights is None:
        return order.true
    before, factors = weights.since_summary()
    waiting, markers = [], []
    for factor in [*(before.waiting if before else ()), *factors]:
        if factor.draw and factor.draw.variables is None and not factor.draw.parents:
            waiting.append(factor)
        else:
            markers.append(_marker(order, factor))
    markers.sort(key=lambda marker: marker.node_level() or 0)
    weights.summary = Product((before.markers if before else order.true) & order.conjoin(markers), waiting)
    return weights.summary.markers


def _marker(order: Order, factor: Sliced) -> BDD:
    """New each time, because the same factor may be multiplied in twice."""
    settle([factor])
    variables = order.beside(factor.digits)
    order.markers[variables[0]] = len(variables), _whole_multiple(factor)
    return order.equate(variables, factor.digits)


def _whole_multiple(factor: Any) -> Callable[[int], int]:
    """The factor's value for each code, times a common denominator."""
    numbers = filter(is_rational, getattr(factor, "table", None) or (factor.least, factor.step))
    scale = math.lcm(*(number.denominator for number in numbers))
    return lambda code: int(factor.value(code) * scale)


def _read(node: BDD, width: int) -> tuple[int, BDD]:
    """The one code that a diagram allows in its top variables, and what lies below them."""
    code = 0
    for place in range(width):
        one, zero = node.cofactors()  # type: ignore[misc]
        if one.satisfiable():
            code, node = code | 1 << place, one
        else:
            node = zero
    return code, node


class Graph:
    """A diagram copied into lists, with its markers turned into weights on the edges.

    Nodes are numbered from the top level down. Those from `leaves` on stand for the term's codes.
    Node `n` has edge `2n` for a true bit and `2n + 1` for a false one; weight 0 is no edge.
    """

    def __init__(self, order: Order, root: BDD, term_variables: Sequence[int]) -> None:
        self.size = size = root.node_count()
        order.hold(_NODE_ROOM * size, 20 * size)
        markers, first, false = order.markers, term_variables[0], order.false
        found: dict[BDD, tuple[int, int]] = {false: (0, 0)}
        nodes: list[BDD] = []
        variables: list[int] = []

        def discover(node: BDD) -> tuple[int, int]:
            variable: int = node.node_var()  # type: ignore[assignment]
            if variable in markers:
                width, weight = markers[variable]
                code, below = _read(node, width)
                target, further = found.get(below) or discover(below)
                found[node] = edge = target, further * weight(code)
            else:
                found[node] = edge = len(nodes), 1
                nodes.append(node)
                variables.append(variable)
            return edge

        discover(root)
        edges = []
        for node, variable in zip(nodes, variables, strict=True):  # which grow meanwhile
            for child in (false, false) if variable == first else node.cofactors() or ():
                edges.append(found.get(child) or discover(child))
        levels = {variable: order.manager.var_to_level(variable) for variable in set(variables)}
        ranked = sorted(range(len(nodes)), key=[levels[variable] for variable in variables].__getitem__)
        number = sorted(range(len(nodes)), key=ranked.__getitem__)
        edges = [edges[2 * old + side] for old in ranked for side in (0, 1)]
        self.targets = [number[target] for target, _ in edges]
        self.weights = [weight for _, weight in edges]
        self.variables = [variables[old] for old in ranked]
        self.ends = dict(zip(self.variables, range(1, len(nodes) + 1), strict=True))
        self.leaves = self.variables.index(first)
        self.codes = [_read(nodes[old], len(term_variables))[0] for old in ranked[self.leaves :]]

    def step(self, vector: Vector, end: int, sides: tuple[int, ...]) -> Vector:
        """Pass the level whose nodes are those before `end`, along one side or both."""
        result = {node: weight * len(sides) for node, weight in vector.items() if node >= end}
        targets, weights, get = self.targets, self.weights, result.get
        for side in sides:
            for node, weight in vector.items():
                if node < end and (factor := weights[edge := 2 * node + side]):
                    target = targets[edge]
                    result[target] = get(target, 0) + weight * factor
        return result


def means(order: Order, worlds: BDD, view: View, term: Sliced) -> Term:
    """The term's mean in each cell of the marked worlds."""
    if not isinstance(term, Number) or len(term.digits) == 1:
        return _per_cell(order, worlds, view, term, _mean)
    # Carrying each value down the diagram would widen it by their number. Instead every world is
    # counted twice, once with its code as a further factor, and the mean is the ratio of the two sums.
    first, *variables = order.borrow(term.digits, len(term.digits) + 1)
    order.markers[variables[0]] = len(variables), int
    again, one = order.manager.var(first), arithmetic.constant(order, 1, len(variables))
    factor = order.equate(variables, [again.ite(a, b) for a, b in zip(term.digits, one, strict=True)])

    def ratio(chances: Chances) -> Any:
        sums = dict(chances)
        return term.value(sums.get(True, 0) / sums[False])

    return _per_cell(order, worlds & factor, view, Truth((again,)), ratio)


def distributions(order: Order, worlds: BDD, view: View, term: Sliced) -> Term:
    """The term's distribution in each cell of the marked worlds."""
    return _per_cell(
        order, worlds, view, term, lambda chances: Distribution([(v, whole(p)) for v, p in chances])
    )


def _mean(chances: Chances) -> Any:
    products = (numbers.multiply(int(v) if type(v) is bool else v, whole(p)) for v, p in chances)
    return reduce(numbers.add, products)


def _per_cell(
    order: Order, worlds: BDD, view: View, term: Sliced, summarise: Callable[[Chances], Any]
) -> Term:
    """`summarise` of the term's values with their probabilities, in each cell of the marked worlds.

    This filters like a hidden Markov model. Going down the levels, it keeps the weight with which each
    node is reached; it adds up over a hidden bit and branches on an observed one. Branches whose weights
    are in the same proportion have the same future, and join. So the work grows with the number of
    different beliefs on the way, and not with the number of cells.
    """
    if not worlds.satisfiable():
        return 0
    variables = order.scratch(len(term.digits))
    graph = Graph(order, worlds & order.equate(variables, term.digits), variables)
    observed = view.seen | view.tied
    known: dict[tuple[tuple[int, int], ...], int] = {}
    states: list[tuple[tuple[int, int], ...]] = []
    held = 4 * graph.size

    def advance(vector: Vector) -> int | None:
        """The state at the next observed bit."""
        nonlocal held
        if not vector:
            return None
        work = len(vector) + 4
        while (top := min(vector)) < graph.leaves and graph.variables[top] not in observed:
            vector = graph.step(vector, graph.ends[graph.variables[top]], (0, 1))
            work += len(vector) + 2
        common = math.gcd(*vector.values())
        state = tuple(sorted([(node, weight // common) for node, weight in vector.items()]))
        place = known.setdefault(state, len(states))
        if place == len(states):
            states.append(state)
            held += 16 + len(state) * (4 + state[0][1].bit_length() // 256)
        order.hold(held, 6 * work)
        return place

    advance({0: 1})
    branches: dict[int, list[int | None]] = {}
    for place, state in enumerate(states):  # which grows meanwhile
        if (top := state[0][0]) < graph.leaves:
            vector, end = dict(state), graph.ends[graph.variables[top]]
            branches[place] = [advance(graph.step(vector, end, (side,))) for side in (0, 1)]

    outcomes: dict[Any, tuple[int, Any]] = {}
    built: list[Test] = []  # children first
    leads: dict[int | None, int] = {}
    for place in sorted(range(len(states)), key=lambda place: -states[place][0][0]):
        state = states[place]
        if place in branches:
            # A side with no cell may give anything, so it needs no test.
            then, *otherwise = dict.fromkeys(leads[side] for side in branches[place] if side is not None)
            leads[place] = len(built) if otherwise else then
            if otherwise:
                built.append(Test(order.manager.var(graph.variables[state[0][0]]), then, otherwise[0]))
        else:
            total = sum(weight for _, weight in state)
            value = summarise([(term.value(graph.codes[n - graph.leaves]), mpq(w, total)) for n, w in state])
            leads[place] = outcomes.setdefault(identity(value), (~len(outcomes), value))[0]
    table = [value for _, value in outcomes.values()]
    return PerCell(order, root_first(built), table, view.to_worlds) if built else table[0]
