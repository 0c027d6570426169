"""Each type error names the place, the cause and a remedy."""

from random import Random

import pytest

from pdel.semantics.checker import check_statement
from pdel.values.errors import PdelError
from tests.checker.checking import USUAL, check
from tests.syntax.reading import refusal, script
from tests.syntax.trees import Trees

SLIPS = [
    # The text, what is pointed at, and parts of the cause and the remedy.
    ("Z ~ uniform(1, 6)", "uniform(1, 6)", "one collection", "`uniform(1..6)`"),
    ("Z ~ 1..6", "1..6", "needs a distribution", "`uniform(1..6)`"),
    ("Z ~ if p then [1] else 2", "[1]", "needs a distribution", "`uniform([1])`"),
    ("Z ~ {1: 'a'}", "{1: 'a'}", "a number for each value", "{value: number"),
    ("Z ~ flip(1) but A thinks bernoulli(1)", "bernoulli(1)", "gives a number", "one kind"),
    ("ask H(X | Y)", "Y", "does not average", "`H(X, Y) - H(Y)`"),
    ("ask H(X | p)", "p", "does not average", "`H(X | p = true)`"),
    ("ask p + 1", "p", "needs a number", "`I(p)`"),
    ("ask E(p)", "p", "needs a number", "`I(p)`"),
    ("weigh p", "p", "needs a number", "`I(p)`"),
    ("ask sum(muddy)", "muddy", "needs numbers", "`count(…)`"),
    ("ask count(1..3)", "1..3", "needs propositions", "`len`"),
    ("announce X", "X", "needs a proposition", "`X = 1`"),
    ("announce muddy", "muddy", "list of propositions", "`all(muddy)`"),
    ("tell A: p when Y", "Y", "`when` needs a proposition", "`Y = 1`"),
    ("ask P(X)", "X", "needs a proposition", "`Dist(X)`"),
    ("ask K_A(X)", "X", "needs a proposition", "`Kw_A(X)`"),
    ("ask X = 1 or 2", "2", "needs a proposition", "`X in {1, 2}`"),
    ("ask if p then 1 else false", "if p then 1 else false", "one branch", "`I(…)`"),
    ("let Z = flip(1)\nask P(Z)", "Z", "distribution over propositions", "`~` instead of `=`"),
    ("ask X = '1'", "'1'", "cannot be compared with a symbol", "quotes"),
    ("ask p = 1", "1", "cannot be compared with a number", "`I(…)`"),
    ("ask X = 1..3", "1..3", "cannot be compared", "`in`"),
    ("ask [X] = {X}", "{X}", "cannot be compared", "a set `{a, b}`"),
    ("ask word in 1..3", "word", "cannot be in a list of numbers", "kind"),
    ("ask p < p", "p", "needs a number", "`I(p)`"),
    ("ask [1] + 1", "1", "cannot combine", "`xs + [x]`"),
    ("ask X[0]", "X", "a list, a map or a family", "family"),
    ("ask price[1]", "1", "needs a symbol", "symbol"),
    ("ask [1][0, 0]", "0", "one index too many", "leave it out"),
    ("ask prob(flip(1), 1)", "1", "needs a proposition", "could give"),
    ("ask mean([1, 2])", "[1, 2]", "needs a distribution", "`uniform([1, 2])`"),
    ("ask log()", "log()", "1 or 2 arguments", "`log(x, base)`"),
    ("ask max(1, 'a')", "'a'", "cannot be compared", "quotes"),
    ("for i in 3: ask i", "3", "needs a collection", "`1..3`"),
    ("for k, v in price: ask k", "price", "lists to unpack", "`map[key]`"),
    ("ask P_everyone(p)", "everyone", "one agent", "for a in everyone"),
    ("ask K_X(p)", "X", "needs agents", "`agents A, B`"),
    ("ask K_Eve(p)", "Eve", "not declared", "`agents Eve`"),
    ("ask K(p)", "K(p)", "an agent or a group", "`K_A(…)`"),
    ("ask E[X]", "E", "not declared", "`E(X)`"),
    ("ask mudy[1]", "mudy", "not declared", "did you mean `muddy`?"),
    ("ask True", "True", "not declared", "did you mean `true`?"),
    ("ask word = box", "box", "not declared", '`"box"`'),
    ("ask Z = 3", "Z", "not declared", "`let Z = 3`"),
    ("ask Z\nlet Z = 1", "Z", "not declared", "line 2"),
    ("for j in 1..2: ask j\nask j", "j", "not declared", "`let j = …`"),
    ("def f = j\nfor j in 1..2: ask f", "j", "not declared", "`let j = …`"),
    ("ask unifrom(1..3)", "unifrom(1..3)", "no function", "did you mean `uniform`?"),
    ("ask X(1)", "X(1)", "not a function", "`X * (…)`"),
    ("forget X\nask X", "X", "forgotten", "before `forget`"),
    ("forget A", "A", "cannot drop", "remembers only"),
    ("let A = 1", "A", "already an agent", "another name"),
    ("agents A", "A", "already an agent", "remove one"),
    ("muddy ~ flip(1)", "muddy", "already a family", "`forget muddy`"),
    ("let everyone = 1", "everyone", "all agents", "another name"),
    ("set Z = 1", "Z", "not declared", "`let Z = …`"),
    ("set X = flip(1)", "flip(1)", "cannot become", "`X ~ flip(1)`"),
    ("set price['tea'] = 1", "price['tea']", "not a family", "replace("),
    ("for i in 1..2: set i = 3", "i", "held fixed", "another name"),
    ("def f(a, b) = a\nask f(1)", "f(1)", "takes 2 arguments", "`f(a, b)`"),
    ("def unused = 1 + true", "true", "needs a number", "I("),
    ("A chooses z in 1..3 maximizing X", "X", "does not depend on `z`", "`def`"),
    ("let z = 0\nlet u = z\nA chooses z in 1..3 maximizing u", "u", "does not depend on `z`", "`def`"),
    ("secretly A: Z ~ flip(1)", "Z ~ flip(1)", "may hold only", "before the block"),
    ("secretly A:\n if true: ask 1", "ask 1", "may hold only", "out of the block"),
    ("return 1", "return 1", "only for models", "`ask …`"),
    ("model m(): ask 1", "ask 1", "cannot `ask`", "`return`"),
    ("model m(): let z = 1", "model m(): let z = 1", "returns nothing", "`return …`"),
    ("if true: model m(): return 1", "model m(): return 1", "inside a block", "top level"),
    ("model m(): return 1\nZ ~ m", "m", "must be called", "`m()`"),
    ("model m(): return P_A(p)\nask m()", "A", "agent of the script", "inside the model"),
    ("model m():\n set X = 1\n return X\nask m()", "X", "not a variable of this model", "`let X = …`"),
    ("model m():\n let z = 1\n return z\nask z", "z", "not declared", "`let z = …`"),
]


def in_usual(text):
    return check(text, USUAL)


@pytest.mark.parametrize(("text", "pointed_at", "cause", "remedy"), SLIPS)
def test_slip(text, pointed_at, cause, remedy):
    error = refusal(in_usual, text)
    assert error.place.text == pointed_at
    assert cause in error.cause
    assert remedy in error.hint


def test_an_error_in_a_definition_lists_its_uses():
    error = refusal(in_usual, "def f(a) = a + 1\ndef g(b) = f(b)\nask g(X)\nask g(p)")
    assert str(error.place) == "test:1:12"
    assert error.notes == ["in `f(b)`, used at test:2:12", "in `g(p)`, used at test:4:5"]


def test_any_statement_is_accepted_or_gets_a_clear_error():
    trees = Trees(Random(8), names=("A", "X", "p", "word", "muddy", "price", "new"))
    scope, accepted = USUAL, 0
    for _ in range(3000):
        (statement,) = script(str(trees.statement(1, 1)))
        try:
            scope = check_statement(statement, scope if accepted % 5 else USUAL)
            accepted += 1
        except PdelError as error:
            assert error.place and error.hint
    assert accepted > 100
