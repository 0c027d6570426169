"""What texts mean."""

import pytest
from gmpy2 import mpq

from pdel.syntax import expressions as ex
from pdel.syntax import statements as st
from pdel.syntax.parser import is_incomplete
from pdel.syntax.words import KEYWORDS, RESERVED
from tests.syntax.reading import formula, script

A, B, X, Y = map(ex.Name, "ABXY")


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("a <-> b -> c -> d or e and not f", "a <-> (b -> (c -> (d or (e and (not f)))))"),
        ("a or b xor c or d", "((a or b) xor c) or d"),
        ("not a = b", "not (a = b)"),
        ("not a in b", "not (a in b)"),
        ("x in a + 1..b * 2", "x in ((a + 1)..(b * 2))"),
        ("-2^2", "-(2^2)"),
        ("2^3^2", "2^(3^2)"),
        ("2^-1 * 3", "(2^(-1)) * 3"),
        ("-7 // 2", "(-7) // 2"),
        ("if a then b else c or d", "if a then b else (c or d)"),
        ("fix x = X: a -> b", "fix x = X: (a -> b)"),
        ("[!a] b + 1 = 2 and c", "([!a] (b + 1 = 2)) and c"),
        ("[!a, b] c", "[!a and b] c"),
        ("[tell A: x] [!y] not z", "[tell A: x] ([!y] (not z))"),
        ("[x for x in xs if a if b]", "[x for x in (xs) if (a) if (b)]"),
        ("1..2", "(1)..(2)"),
        ("[1, 2,]", "[1, 2]"),
        ("X<-1", "X < (-1)"),
    ],
)
def test_precedence(text, meaning):
    assert formula(text) == formula(meaning)


@pytest.mark.parametrize(
    ("pasted", "plain"),
    [
        ("¬a ∧ b ∨ c ⊕ d → e ↔ f", "not a and b or c xor d implies e iff f"),
        ("!a && b & c || d", "not a and b and c or d"),
        ("1 ≤ X ≠ 2 ≥ Y ≈ 3 ∈ s ∉ t", "1 <= X != 2 >= Y ~= 3 in s not in t"),
        ("P(X − 2 × Y · 3 = 0 ∣ a)", "P(X - 2 * Y * 3 = 0 | a)"),
        ("X ** 2 % 3 == X² mod 3", "X^2 mod 3 = X^2 mod 3"),
        (
            r"$P_{A}\left(X \leq \frac{1}{2} \mid \neg a \land b\right) \geq 2^{n+1}$",
            "P_A(X <= 1/2 | !a & b) >= 2^(n+1)",
        ),
        (
            r"X \in \{1,\, 2\} \lor a \to 2 \cdot 3 \times 4 \neq \sqrt{2}",
            "X in {1, 2} or a -> 2*3*4 != sqrt(2)",
        ),
        (r"E_A[X] + \mathbb{E}_{A}[X \mid a] + E[X | a] + \Pr(a)", "E_A(X) + E_A(X | a) + E(X | a) + P(a)"),
        ("[“box”, ‘box’, 'box']", '["box", "box", "box"]'),
        ("X\u00a0+\u2009Y\u200b", "X + Y"),
        ("cafe\u0301", "café"),
    ],
)
def test_other_spellings(pasted, plain):
    assert formula(pasted) == formula(plain)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.55", mpq(11, 20)),
        (".1", mpq(1, 10)),
        ("7e-1", mpq(7, 10)),
        ("2.0", 2),
        ("1E3", 1000),
        ("1_000", 1000),
    ],
)
def test_numbers_are_exact(text, value):
    assert formula(text).value == value
    assert type(formula(text).value) is type(value)


def test_modal_operators():
    assert formula("P(X, Y | A, B)") == ex.Statistic("P", None, (X, Y), (A, B))
    assert formula("CB_{A,B}(X, Y)") == ex.Attitude("CB", (A, B), (X,), (), Y)
    assert formula("K_first_mover(X)") == ex.Attitude("K", (ex.Name("first_mover"),), (X,))


def test_an_operator_without_a_round_bracket_is_a_name():
    assert formula("P(H | E)") == ex.Statistic("P", None, (ex.Name("H"),), (ex.Name("E"),))
    for name in ("E", "P", "P_win", "B_1", "E_1"):
        assert formula(f"{name}[X]") == ex.Index(ex.Name(name), (X,))


@pytest.mark.parametrize("bare_queries", [False, True])
@pytest.mark.parametrize("word", sorted(set(KEYWORDS) - RESERVED))
def test_most_keywords_are_free_as_names(word, bare_queries):
    text = """
        NAME ~ NAME but NAME thinks NAME when NAME
        NAME[NAME] ~ NAME mod NAME
        let NAME = [NAME for NAME in NAME]
        NAME chooses NAME in NAME maximizing NAME
        NAME, NAME remembers only NAME
        tell NAME: NAME when NAME
        ask NAME
    """
    statements = script(text.replace("NAME", word), bare_queries=bare_queries)
    assert "\n".join(map(str, statements)).split() == text.replace("NAME", word).split()
    assert statements[-1] == st.Ask(ex.Name(word))


def test_bare_queries():
    lines = ["X = 1", "model", "actual * 2 > 1", "if X then 1 else 2", "[1, 2]"]
    assert script("\n".join(lines), bare_queries=True) == tuple(st.Ask(formula(line)) for line in lines)
    assert script("ask [X]", bare_queries=True) == (st.Ask(ex.ListOf((X,))),)


def test_statements():
    assert script("announce X, Y") == (st.Announce((X, Y)),)
    assert script("weigh X for narrator, A") == (st.Weigh(X, (A,), True),)
    assert (
        script("param p: Y >= p > X")
        == script("param p: p > X, p <= Y")
        == (st.Param("p", X, Y, False, True),)
    )
    assert script("for [a, b] in X: ask Y") == (st.For(("a", "b"), X, (st.Ask(Y),)),)
    assert script("if A: ask X\nelif B: ask Y") == script("if A:\n ask X\nelse:\n if B:\n  ask Y")
    assert script("secretly A: secretly: tell B: X") == script("secretly A:\n secretly:\n  tell B: X")


CLEAN = "agents A\nfor i in 1..2:\n    if i = 1:\n        ask [1,\n  2]\n    ask i\nask 3\n"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("    ", "\t"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace("\n", " \t# why\n\n # aside\n"),
        CLEAN.replace("ask 3", "\ufeffask 3"),
        CLEAN.rstrip(),
        "  " + CLEAN.replace("\n", "\n  "),
    ],
)
def test_files_as_people_save_them(saved):
    assert script(saved) == script(CLEAN)


@pytest.mark.parametrize("text", ["", "\n", "  # only a remark", "\ufeff", "$\n  $"])
def test_an_empty_script(text):
    assert script(text) == ()


def test_places():
    loop, last = script(CLEAN.replace("\n", "\r\n"))[1:]
    assert (str(last.place), last.place.text) == ("test:7:1", "ask 3")
    assert loop.place.text.startswith("for i") and loop.place.text.endswith("ask i")


@pytest.mark.parametrize(
    "text", ["ask P(X", "ask [1,\n\n", "if X:", "if X:  # why\n    ask 1", "if X:\n  ask (1\n"]
)
def test_incomplete(text):
    assert is_incomplete(text)


@pytest.mark.parametrize(
    "text", ["", "ask 1", "ask '('", "ask 1 # (", "if X: ask 1", "if X:\n  ask 1\n  ", "ask )", "ask (]"]
)
def test_complete_or_past_saving(text):
    assert not is_incomplete(text)
