"""Secrets, common belief and symbolic parameters."""

import ast
import operator
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import comb, prod
from pathlib import Path
from typing import Any

from benchmarks.harness import Goal, Row, pdel

POINT = {"p": Fraction(1, 3), "q": Fraction(2, 7)}
OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def at_point(formula: str) -> Fraction:
    def value(node: Any) -> Any:
        if isinstance(node, ast.BinOp):
            return OPERATORS[type(node.op)](value(node.left), value(node.right))
        if isinstance(node, ast.UnaryOp):
            return -value(node.operand)
        return POINT[node.id] if isinstance(node, ast.Name) else Fraction(node.value)

    return Fraction(value(ast.parse(formula.replace("^", "**"), mode="eval").body))


def two_parameters_right(answers: list[Any], shots: int = 9) -> bool:
    """Whether the symbolic answer, with values put in, is what listing the worlds gives."""
    home, away = (
        [comb(shots, k) * rate**k * (1 - rate) ** (shots - k) for k in range(shots + 1)]
        for rate in POINT.values()
    )
    told: Any = Counter()
    wins: Any = Counter()
    for h1, a1, h2, a2 in product(range(shots + 1), repeat=4):
        weight = prod([home[h1], away[a1], home[h2], away[a2]])
        told[h1 + a1] += weight
        wins[h1 + a1] += weight * (h1 + h2 > a1 + a2)
    expected: Any = Counter()
    given: Any = Counter()
    for total, weight in told.items():
        expected[wins[total] / weight] += weight
    for case in answers[0]:
        given[at_point(case["value"])] += at_point(case["probability"])
    return bool(given == expected)


def rows(scratch: Path) -> Iterator[Row]:
    yield Row("12 secrets among 6 agents, fourth-order belief", pdel("secrets"), [], [True, 4], Goal(1))
    yield Row(
        "e-mail game, 200 messages, common p-belief",
        pdel("email_game", messages=200),
        answer=[Fraction(9, 20), Fraction(9, 10) ** 200 / 2],
        goal=Goal(2),
    )
    yield Row("common knowledge, a million worlds", pdel("common_blocks"), [], [Fraction(85, 100)], Goal(1))
    yield Row("common knowledge, a chain of a million worlds", pdel("common_chain"), [], [0], Goal(1))
    yield Row("two parameters, 10,000 worlds", pdel("two_parameters"), [], two_parameters_right, Goal(3))
