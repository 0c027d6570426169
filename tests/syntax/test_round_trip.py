"""What is printed parses back to the same tree, with no bracket to spare."""

import re
from random import Random

import pytest

from pdel.syntax import expressions as ex
from pdel.values.errors import PdelError
from tests.syntax.reading import EXAMPLES, formula, script
from tests.syntax.trees import Trees


def test_random_expressions():
    trees = Trees(Random(1))
    for _ in range(2000):
        tree = trees.expression(3)
        assert formula(str(tree)) == tree, str(tree)


@pytest.mark.parametrize("bare_queries", [False, True])
def test_random_statements(bare_queries):
    trees = Trees(Random(2))
    for _ in range(600):
        tree = trees.statement(2, 1)
        assert script(str(tree), bare_queries=bare_queries) == (tree,), str(tree)


def test_no_bracket_can_be_left_out():
    trees = Trees(Random(3), names=("x", "y"))
    tried = 0
    for _ in range(600):
        text = str(tree := trees.expression(2))
        for node in formula(text).walk():
            start, end = node.place.start, node.place.end
            if text[start] == "(" and text[end - 1] == ")" and not re.search(r"^\(.*\) ", node.place.text):
                try:
                    shorter = formula(text[:start] + text[start + 1 : end - 1] + text[end:])
                except PdelError:
                    continue
                tried += 1
                assert shorter != tree, text
    assert tried > 50


def test_each_place_holds_the_text_of_its_node():
    trees = Trees(Random(4))
    for _ in range(300):
        (statement,) = script(str(trees.statement(1)))
        for node in statement.walk():
            assert node.place is not None
            if isinstance(node, ex.Expression):
                assert formula(f"({node.place.text})") == node


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_examples(path):
    statements = script(path.read_text(encoding="utf-8"))
    assert script("\n".join(map(str, statements))) == statements


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("P_{A}(P_B(X==0)<1/3∣X+1>3)", "P_A(P_B(X = 0) < 1/3 | X + 1 > 3)"),
        ("((a) + (b * c))", "a + b * c"),
        ("(a + b) + c", "(a + b) + c"),
        ("a -> (b -> c)", "a -> b -> c"),
        ("any([K_{c[i]}(p) for i in 1..n])", "any(K_{c[i]}(p) for i in 1..n)"),
        (".50 + 7e-3 + 1e2", "0.5 + 0.007 + 100"),
        ("'it\"s'", '"it\\"s"'),
    ],
)
def test_the_usual_spelling(written, printed):
    assert str(formula(written)) == printed


def test_a_given_constant_is_printed_as_source():
    assert str(ex.Power(ex.Given(-2), ex.Index(ex.Given((1, "a")), (ex.Number(0),)))) == '(-2)^([1, "a"])[0]'
