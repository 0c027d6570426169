"""Weights, and the distribution of a term in each cell."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from gmpy2 import mpq

from pdel.engines.diagram.cells import Chain, View
from pdel.engines.diagram.columns import Sliced, is_rational
from pdel.engines.diagram.decisions import Test, join, root_first
from pdel.engines.diagram.draws import settle
from pdel.engines.diagram.order import BDD, Order
from pdel.engines.space import Term
from pdel.values.kinds import identity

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
    """

    def __init__(self, order: Order, root: BDD, term_variables: Sequence[int]) -> None:
        markers, first = order.markers, term_variables[0]
        found: dict[BDD, tuple[int, int] | None] = {order.false: None}
        nodes: list[BDD] = []

        def edge(node: BDD) -> tuple[int, int] | None:
            if node in found:
                return found[node]
            below, weight = node, 1
            while marker := markers.get(below.node_var()):  # type: ignore[arg-type]
                code, below = _read(below, marker[0])
                weight *= marker[1](code)
            target = found.get(below)
            if target is None:
                target = found[below] = len(nodes), 1
                nodes.append(below)
            found[node] = result = target[0], weight
            return result

        size = root.node_count()
        order.hold(8 * size, 20 * size)
        edge(root)
        edges = []
        for node in nodes:  # which grows meanwhile
            one, zero = (order.false, order.false) if node.node_var() == first else node.cofactors()  # type: ignore[misc]
            edges.append((edge(one), edge(zero)))
        levels = [node.node_level() or 0 for node in nodes]
        ranked = sorted(range(len(nodes)), key=levels.__getitem__)
        number = {old: new for new, old in enumerate(ranked)}
        self.variables = [nodes[old].node_var() or 0 for old in ranked]
        self.ends = {variable: new + 1 for new, variable in enumerate(self.variables)}
        self.edges = [tuple(e and (number[e[0]], e[1]) for e in edges[old]) for old in ranked]
        self.leaves = self.variables.index(first)
        self.codes = [_read(nodes[old], len(term_variables))[0] for old in ranked[self.leaves :]]

    def step(self, vector: Vector, end: int, sides: tuple[int, ...]) -> Vector:
        """Pass the level whose nodes are those before `end`, along one side or both."""
        result: Vector = {}
        edges, get = self.edges, result.get
        for node, weight in vector.items():
            if node >= end:
                result[node] = get(node, 0) + weight * len(sides)
                continue
            for side in sides:
                if edge := edges[node][side]:
                    child, factor = edge
                    result[child] = get(child, 0) + weight * factor
        return result


def per_cell(
    order: Order, worlds: BDD, view: View, term: Sliced, summarise: Callable[[list[tuple[Any, Any]]], Any]
) -> Term:
    """`summarise` of the term's values with their probabilities, in each cell of the marked worlds.

    This filters like a hidden Markov model. Going down the levels, it keeps the weight with which each
    node is reached; it adds up over a hidden bit and branches on an observed one. Branches whose weights
    are in the same proportion have the same future, and join. So the work grows with the number of
    different beliefs on the way, and not with the number of cells.
    """
    variables = order.scratch(len(term.digits))
    graph = Graph(order, worlds & order.equate(variables, term.digits), variables)
    observed = view.seen | view.tied
    known: dict[tuple[tuple[int, int], ...], int] = {}
    states: list[tuple[tuple[int, int], ...]] = []
    held = 0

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
    result = join(order, root_first(built), [value for _, value in outcomes.values()])
    if isinstance(result, Sliced):
        result.digits = tuple(map(view.to_worlds, result.digits))
    return result
