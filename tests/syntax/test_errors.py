"""Each syntax error names the place, the cause and a remedy."""

from random import Random

import pytest

from pdel.syntax.lexer import Lexer
from pdel.values.errors import PdelError, Source
from tests.syntax.reading import formula, refusal, script
from tests.syntax.trees import Trees

SLIPS = [
    # The text, what is pointed at, and parts of the cause and the remedy.
    ("X = 3", "X = 3", "not a statement", "`let X = …`"),
    ("P(X = 1)", "P(X = 1)", "not a statement", "`ask`"),
    ("X, f(Y)", "X, f(Y)", "starts with a list", "a line of its own"),
    ("X, Y ~ flip(1)", "X, Y ~", "starts with a list", "each draw"),
    ("(E_A)[1] ~ flip(1)", "(E_A)", "modal operator", "another name"),
    ("ask (1, 2]", "(", "never closed", "`)`"),
    ("ask 1)", ")", "closes nothing", "opening bracket"),
    ("ask [!p] X - Y", "[!p] X - Y", "not clear", "`([!φ] a) - b`"),
    ("ask [tell A: p] X + Y", "[tell A: p] X + Y", "not clear", "(a + b)"),
    ("ask [!p]", "", "opens an announcement", "`[not φ]`"),
    ("ask P_{A,B}(p)", "P_{A,B}(p)", "one agent", "`P_A(…)`"),
    *[
        (f"ask {op}_A(p | q)", f"{op}_A(p | q)", "no condition", "`φ or ψ`")
        for op in ("K", "Kw", "C", "D", "CB")
    ],
    ("ask p | q", "|", "conditioning bar", "`or`"),
    ("ask P((p | q))", "|", "conditioning bar", "`or`"),
    ("ask I(p | q)", "I(p | q)", "no condition", "`or`"),
    ("ask |X|", "|", "bar", "`abs(x)`"),
    ("ask {x | x in s}", "|", "conditioning bar", "{x for x in D if φ}"),
    ("ask E(X, p)", "p", "one number", "`E(X | φ)`"),
    ("ask P()", "P()", "nothing to work on", "P_A(X = 1)"),
    ("ask K_A p", "p", "needs brackets", "`K_A(…)`"),
    ("ask P_child[1](p)", "P_child[1]", "needs braces", "`P_{child[1]}(…)`"),
    ("for i in 1..3\n  ask i", "", "`:` should come here", "for i in 1..n:"),
    ("tell A X", "X", "`:`", "tell A, B: X"),
    ("if p:\nask 1", ":", "no block", "indent"),
    ("ask 1\n  ask 2", "a", "indented", "line it up"),
    ("if p:\n    ask 1\n  ask 2", "a", "matches no block", "line it up"),
    ("if p:\n    ask 1\n\task 2", "\t", "tabs", "only spaces"),
    ("else: ask 1", "else", "follows no `if`", "line it up"),
    ("if p: ask 1\nelse if q: ask 2", "if", "colon", "`elif φ:`"),
    ("if p: if q: ask 1\nelse: ask 2", "if", "not clear", "a line of its own"),
    ("anounce p", "anounce", "not a statement", "did you mean `announce`?"),
    ("observe p", "observe", "not a statement", "`announce`"),
    ("A choses x ~ d", "choses", "not a keyword", "did you mean `chooses`?"),
    ("X ~ d but A think e", "think", "not a keyword", "did you mean `thinks`?"),
    ("A chooses x in 1..3", "", "`maximizing` should come here", "maximizing u"),
    ("let if = 3", "if", "reserved", "another name"),
    ("def P(x) = 1", "P", "modal operator", "another name"),
    ("E_A[1] ~ d", "E_A[1]", "modal operator", "another name"),
    ("def f(x, x) = 1", "x", "twice", "name of its own"),
    ("X + 1 ~ d", "X + 1", "only a variable", "`X ~ d`"),
    ("ask 2X", "X", "operator is missing", "`2 * X`"),
    ("ask 1 if p else 2", "if", "cannot follow", "`if φ then a else b`"),
    ("set X = 1 if p", "if", "cannot follow", "`when φ`"),
    ("ask if p then 1", "", "`else` should come here", "both branches"),
    ("ask 1 + if p then 1 else 2", "if", "needs brackets", "(if φ then a else b)"),
    ("ask X +\n  1", "", "an expression should come here", "in brackets"),
    ("ask (X, Y)", "(X, Y)", "just one", "`[a, b]`"),
    ("ask xs[0:2]", ":", "`]`", "no slices"),
    ("param p: 0 < q < 1", "0 < q < 1", "not a range", "0 < p < 1"),
    ("ask 1\n// remark", "//", "comment", "`#`"),
    ('ask "box', '"', "never closed", "same line"),
    ("ask X'", "'", "prime", "`X2`"),
    ("ask X; ask Y", ";", "no meaning", "line of its own"),
    ("ask p => q", "=>", "no meaning", "`->`"),
    (r"ask X \leqq 1", r"\leqq", "LaTeX command", r"did you mean `\leq`?"),
    ("\0\1\2", "\0", "U+0000", "binary"),
    # These would otherwise have been a range up to 0.5, and draws of variables called `ask` and `assert`.
    ("ask 0...5", "...", "no meaning", "two dots"),
    ("ask ~p", "~", "does not negate", "`not φ`"),
    ("assert ~ p", "~", "does not negate", "`not φ`"),
]


@pytest.mark.parametrize(("text", "pointed_at", "cause", "remedy"), SLIPS)
def test_slip(text, pointed_at, cause, remedy):
    error = refusal(script, text)
    assert error.place.text == pointed_at
    assert cause in error.cause
    assert remedy in error.hint


def test_an_unclosed_bracket_is_shown_where_it_opens():
    assert str(refusal(script, "agents A\nask P_A(X = 1\nask P(Y = 2)\n")) == (
        "test:2:8: error: this `(` is never closed\n"
        "    ask P_A(X = 1\n"
        "           ^\n"
        "  hint: add the missing `)`"
    )


@pytest.mark.parametrize("text", ["", "# nothing", "ask 1", "X ~ d", "1 +", ")", "else"])
def test_not_an_expression(text):
    assert refusal(formula, text).hint


def test_any_token_left_out_or_moved_gives_a_tree_or_a_clear_error():
    random = Random(5)
    trees, refused = Trees(random), 0
    for _ in range(1500):
        text = str(trees.statement(1, 1))
        one, other = random.choices(Lexer(Source("test", text)).read(), k=2)
        try:
            script(text[: one.start] + random.choice(["", text[other.start : other.end]]) + text[one.end :])
        except PdelError as error:
            assert error.place and error.hint and "^" in str(error)
            refused += 1
    assert refused > 500
