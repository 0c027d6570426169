"""LaTeX and highlighting."""

import re
from random import Random

import pytest
from pygments.token import Error, Keyword, Name, Number, Operator, String

from pdel.syntax.expressions import Symbol
from pdel.syntax.highlighting import PdelLexer
from pdel.syntax.latex import latex
from tests.syntax.reading import formula
from tests.syntax.trees import Trees


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("P_A(X = 0 | p) <= 1/3", r"P_{A}( X = 0 \mid p ) \leq \frac{1}{3}"),
        ("K_{c[i]}(not X = 1)", r"K_{{c}_{i}}( \neg ( X = 1 ) )"),
        ("(1/2)^n", r"{\left( \frac{1}{2} \right)}^{n}"),
        ("a_b and φ", r"\textit{a}\_\textit{b} \land {\varphi}"),
        ('"50%_x"', r"\text{“50}\%\_\text{x”}"),
    ],
)
def test_latex(text, expected):
    assert latex(formula(text)) == expected


@pytest.mark.parametrize("text", ["<script>", "a & b", r"}\input{secret}", "$x$", "~^#`", "a\n\nb"])
def test_a_symbol_stays_text(text):
    plain = r"\\text\{[^\\{}$&#%_^~<>`\n]+\}"
    special = r"\\[#$%&_{}]|\{([<>]|\\backslash|\\sim|\\wedge|\\grave\{\})\}"
    assert re.fullmatch(f"({plain}|{special})+", latex(Symbol(text)))


def test_braces_balance_in_every_shape():
    trees = Trees(Random(6))
    for _ in range(300):
        for tree in (trees.expression(3), trees.statement(1, 1)):
            bare = re.sub(r"\\[\\{}]", "", latex(tree))
            assert bare.count("{") == bare.count("}")
            assert bare.count(r"\left(") == bare.count(r"\right)")


def test_highlighting():
    kinds = {text: kind for kind, text in PdelLexer().get_tokens('let model = P_A(x in 1..6) + sum("a")')}
    assert (kinds["let"], kinds["model"], kinds["P_"], kinds["sum"]) == (
        Keyword,
        Name,
        Name.Decorator,
        Name.Builtin,
    )
    assert (kinds["in"], kinds["1"], kinds[".."], kinds['"a"']) == (Operator.Word, Number, Operator, String)


def test_highlighting_keeps_any_text():
    trees = Trees(Random(7))
    for _ in range(200):
        text = str(trees.statement(1))[:-3] + ' "? \\\n'
        tokens = list(PdelLexer().get_tokens(text))
        assert "".join(piece for _, piece in tokens) == text
        assert Error not in dict(tokens)
