"""Nesting works up to the limit, and is refused past it. Length has no limit."""

import pytest

from pdel.syntax.latex import latex
from pdel.values.errors import LimitExceeded
from pdel.values.limits import limits
from tests.syntax.reading import formula, script

NESTED = {
    "brackets": lambda n: "ask " + "(" * n + "1" + ")" * n,
    "lists": lambda n: "ask " + "[" * n + "1" + "]" * n,
    "not": lambda n: "ask " + "not " * n + "true",
    "minus": lambda n: "ask " + "-" * n + "1",
    "powers": lambda n: "ask " + "1^" * n + "1",
    "implications": lambda n: "ask " + "true -> " * n + "true",
    "conditionals": lambda n: "ask " + "if true then 1 else " * n + "1",
    "indexes": lambda n: "ask x" + "[0]" * n,
    "or and xor": lambda n: "ask true" + " or true xor true" * (n // 2),
    "knowledge": lambda n: "ask " + "K_A(" * n + "true" + ")" * n,
    "blocks in a line": lambda n: "if true: " * n + "ask 1",
    "indented blocks": lambda n: "".join(" " * i + "if true:\n" for i in range(n)) + " " * n + "ask 1",
}


@pytest.mark.parametrize("shape", NESTED)
def test_up_to_the_limit(shape):
    (statement,) = script(NESTED[shape](limits.nesting))
    assert script(str(statement)) == (statement,)
    if shape.startswith(("not", "lists", "knowledge")):
        assert latex(statement.query)


@pytest.mark.parametrize("shape", NESTED)
def test_past_the_limit(shape):
    with pytest.raises(LimitExceeded, match="nested too deeply"):
        script(NESTED[shape](limits.nesting + 2))


@pytest.mark.parametrize("shape", ["brackets", "not", "blocks in a line"])
def test_far_past_the_limit(shape):
    with pytest.raises(LimitExceeded, match="--limit nesting"):
        script(NESTED[shape](100_000))


def test_a_long_sum():
    text = " + ".join(["x"] * 20_000)
    tree = formula(text)
    assert len(tree.operands) == 20_000
    assert str(tree) == text


def test_long_numbers():
    assert formula("9" * 20_000).value == 10**20_000 - 1
    for text in ("9" * 20_000, "0." + "3" * 20_000):
        assert str(formula(text)) == text


@pytest.mark.parametrize(
    "text", ["1e999999999", "1e-999999999", "1e" + "9" * 5000, "1" * 100_001], ids=range(4)
)
def test_numbers_past_the_limit(text):
    with pytest.raises(LimitExceeded, match="too many digits"):
        formula(text)
