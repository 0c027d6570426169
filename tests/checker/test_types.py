"""What the checker accepts, and the types that it finds."""

import pytest

from pdel.semantics.checker.functions import PARAMETERS
from pdel.syntax.expressions import Given
from pdel.syntax.words import FUNCTIONS
from pdel.values.errors import PdelError
from pdel.values.python import from_python
from tests.checker.checking import USUAL, check, type_in
from tests.syntax.reading import EXAMPLES

TYPES = {
    "number": [
        "X mod 2 + I(p) * count(muddy)",
        "P_A(p, X > 1 | p) + E(X) + Var_{child[1]}(X) + H(X, word | p = true)",
        'price["tea"][0] + price["tea", 1]',
        "min(X, Y, 2) + max(1..3) + log(8, 2) + len(price)",
        'prob({"a": 1}, word) + mean(binomial(2, 1/2)) + KL(Dist(X), {1: 1})',
        '["May", 15][1] + 1',
        "fix x = X: [!p] [tell A: x] P_A(X = x)",
        "{[1, 2]: 3}[1, 2]",
    ],
    "proposition": [
        "K_{A, child}(p) and Kw_everyone(X, word) and CB_{A,B}(p, 1/2) and B_A(p | p)",
        'word < "b" and {1} <= {X} and [1, 2] < [X] and p = muddy[1] and A != child[1]',
        '"tea" in price and 1 in Dist(X) and A in everyone and X not in {}',
        "Dist(Y) = {0: 1/2, 1: 1/2} and muddy = [true, p] and defined(X)",
    ],
    "symbol": ["min(word, 'z')", "if p then 'a' else word"],
    "list of numbers": ["values(X) + [1]", "[a + b for a, b in [[1, 2]]]", "replace(1..3, 0, X)"],
    "list of propositions": ["muddy"],
    "list of agents": ["everyone", "child"],
    "list of sets of numbers": ["subsets({1, 2} - {X}, 1)"],
    "list of lists of symbols": ["permutations(price)"],
    "list": ["[]", '["May", 15]'],
    "map from symbols to numbers": ["{k: 1 for k in price}"],
    "distribution over symbols": ["softmax({word: X})", "Dist_A(word)"],
    "distribution over lists of numbers": ["Dist(X, Y)"],
    "value": ['if p then 1 else "none"'],
}


@pytest.mark.parametrize(("text", "expected"), [(text, kind) for kind in TYPES for text in TYPES[kind]])
def test_type(text, expected):
    assert type_in(USUAL, text) == expected


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("def same(x) = x", "[same(1), I(same(p))]", "list of numbers"),
        ("def f(n) = if n = 0 then 1 else n * f(n - 1)", "f(3)", "number"),
        ("def late = Z\nlet Z = 'z'", "late", "symbol"),
        ("def f = X\nask f + 1\nlet X = 'x'", "f", "symbol"),
        ("def f(X) = X", "f(p)", "proposition"),
        ("def f = X", "[f for X in ['a']]", "list of numbers"),
        ("let t['a'] = 1\ndef at(family, i) = family[i]\ndef alias = t", "at(t, 'a') + alias['a']", "number"),
        ("for X in ['a']: def f = X", "{f: X}", "map from symbols to numbers"),
        ("let count = 0", "count + count(muddy)", "number"),
        ("def f = count(1, 2)\ndef count(a, b) = 'n'", "f", "symbol"),
        ("Z ~ m(1)\nmodel m(x): return [x]", "Z", "list of numbers"),
        ("model m(X):\n agents A\n p ~ X\n tell A: p\n return p", "m('a')", "distribution over symbols"),
        ("def f = X\nmodel m():\n let X = 'a'\n return f", "m()", "distribution over numbers"),
        ("Z ~ if p then flip(1/2) else true", "Z", "proposition"),
        ("Z ~ flip(1/2) when p", "Z", "proposition"),
        ("if true: let Z = 1", "Z", "number"),
        ("if true: let Z = 1\nelse: let Z = 'z'", "Z", "value"),
        ("if true: def f(x) = 1\nelse: def f(x) = 2", "f(0) + 1", "number"),
        ("for t in 0..3: s[t] ~ if t = 0 then 0 else s[t - 1] + 1", "s[3] + 0", "number"),
        ("let xs = []\nfor i in 1..3: set xs = xs + [i]", "sum(xs)", "number"),
        ("forget X\ndef X = 'x'", "X", "symbol"),
        ("forget X\nmodel X(): return 'x'", "X()", "distribution over symbols"),
        ("let Z = 1\nask Z + 1\nforget Z\nmodel Z(): return 'z'", "Z()", "distribution over symbols"),
        ("param q: 0 < q < 1", "q", "number"),
        ("def u = I(z = word)\nA chooses z in ['a'] maximizing u", "z", "symbol"),
        ("A chooses X in ['a'] maximizing I(X = word)", "X", "symbol"),
        ("A chooses g[1] in 1..2 maximizing g[1]", "g", "list of numbers"),
        ("secretly:\n for a in everyone:\n  if true: tell a: X\n set X = 1", "X", "number"),
    ],
)
def test_type_after(text, query, expected):
    assert type_in(check(text, USUAL), query) == expected


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_examples(path):
    assert check(path.read_text(encoding="utf-8")).bindings()


def test_a_definition_may_wait_for_a_later_entry():
    scope = check("model a(n):\n x ~ b(n)\n return x + Z")
    scope = check("model b(n): return n\nlet Z = 1", scope)
    assert type_in(scope, "a(1)") == "distribution over numbers"


def test_scopes_that_branch_from_one_do_not_affect_each_other():
    base = check("def f = Z")
    one, other = check("let Z = 1\nask f", base), check("let Z = 'z'\nask f", base)
    assert [type_in(scope, "f") for scope in (one, other, one)] == ["number", "symbol", "number"]
    for _ in range(2):
        with pytest.raises(PdelError, match="`Z` is not declared"):
            type_in(base, "f")


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (0.5, "number"),
        ([[1], [2]], "list of lists of numbers"),
        ([1, True], "list"),
        ({"a": 1}, "map from symbols to numbers"),
    ],
)
def test_a_value_from_python(value, expected):
    assert type_in(USUAL, Given(from_python(value))) == expected


def test_every_built_in_has_a_signature():
    assert set(PARAMETERS) == set(FUNCTIONS)
