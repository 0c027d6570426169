"""The work of checking grows with the text, and no faster."""

import pytest

from pdel.semantics.checker.statements import Checker
from pdel.values.limits import limits
from tests.checker.checking import check, type_in
from tests.syntax.test_limits import NESTED


def lines(first, each, count, last=""):
    return "\n".join(
        [first, *(each.format(i=i, before=i - 1) for i in range(1, count)), last.format(i=count - 1)]
    )


SCRIPTS = {
    "doubling defs": lambda n: lines(
        "def f0(x) = x", "def f{i}(x) = f{before}(x) + f{before}(x)", n, "ask f{i}(1)"
    ),
    "doubling types": lambda n: lines(
        "def f0(x, y) = 1",
        "def f{i}(x, y) = f{before}([x], y) + f{before}({{y: x}}, {{x}})",
        n,
        "ask f{i}(1, 'a')",
    ),
    "a chain used at each step": lambda n: lines(
        "def f0 = 1", "def f{i} = f{before} + 1\nlet x{i} = f{i}", n
    ),
    "a long model used often": lambda n: (
        lines("model m(x):", " let y{i} = x", n, " return x\n") + lines("", "z{i} ~ m({i})", n)
    ),
    "nested loops": lambda n: "".join(
        " " * i + f"for i{i} in 1..2:\n{' ' * i} let x{i} = 1\n" for i in range(n)
    ),
}


@pytest.mark.parametrize("shape", SCRIPTS)
def test_linear(shape, monkeypatch):
    steps, infer = [], Checker.infer
    monkeypatch.setattr(
        Checker, "infer", lambda self, node, context: steps.append(1) or infer(self, node, context)
    )
    check(SCRIPTS[shape](50))
    small = len(steps)
    check(SCRIPTS[shape](200))
    assert len(steps) - small < 5 * small


def test_recursion_on_ever_larger_types_ends():
    assert type_in(check("def f(x, y) = f([x], {x: y}) + f({y}, x) + 1"), "f(1, 'a')") == "number"


def test_a_long_script():
    scope = check(lines("let x0 = 1", "let x{i} = x{before}", 20_000))
    assert type_in(scope, "x0 + x19999") == "number"


def test_a_chain_of_defs_past_the_limit_is_left_to_the_evaluator():
    scope = check(lines("def f0 = 1", "def f{i} = -f{before}", limits.recursion + 10))
    assert type_in(scope, f"f{limits.recursion + 9}") == "number"


@pytest.mark.parametrize("shape", NESTED)
def test_nesting_up_to_the_limit(shape):
    assert check("agents A\nlet x = []\n" + NESTED[shape](limits.nesting)).get("x")
