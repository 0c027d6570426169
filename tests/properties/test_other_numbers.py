"""Approximate and symbolic runs agree with exact ones."""

from fractions import Fraction

import pytest

import pdel
from tests.oracle import scenario as oracle
from tests.oracle.worlds import UNDEFINED, Unspecified
from tests.properties.formulas import FRACTIONS
from tests.properties.stories import EVERYTHING, Story, seeds

# A test on a probability may be too close to call, or be answered case by case. These stories make none,
# but for `B` and `CB`, which only ask which worlds there are.
SMOOTH = [kind for kind in EVERYTHING if kind not in ("choose", "maximize", "branch", "model")]
QUERIES = [
    "P(<prop>)",
    "E(<num> | <prop>)",
    "E(P_{<agent>}(<prop>))",
    "E(P_{<agent>}(<prop> | <prop>) * <int>)",
    "E(E_{<agent>}(P_{<agent>}(<prop>)^2))",
    "Var(E_{<agent>}(<int>))",
    "P(B_{<group>}(<prop>))",
    "P(CB_{<group>}(<prop>))",
    "P(C_{<group>}(<prop>) or Kw_{<agent>}(<anything>))",
    "E([tell <group>: <message>] P_{<agent>}(<prop>))",
]


def exact_answers(story):
    for template in QUERIES:
        query = story.words.fill(template, 1)
        try:
            (answer,) = oracle.distribution(story.space, query)
        except Unspecified:
            continue
        yield query, answer


@pytest.mark.parametrize("seed", seeds(8))
def test_float_weights_are_right_within_rounding(seed):
    story = Story(seed, [*SMOOTH, "model", "model"], modal=False).grown()
    try:
        scenario = pdel.Scenario(story.text, float=True)
    except pdel.PdelError as error:  # a script's condition may still test a probability at its exact value
        assert "too close to call" in error.cause, story.text
        return
    for query, exact in exact_answers(story):
        found, case = scenario.value(query), f"{story.text}\nask {query}"
        if exact is UNDEFINED or found is pdel.UNDEFINED:
            assert exact is UNDEFINED and found is pdel.UNDEFINED, case
        elif query.startswith("P("):
            assert found == pytest.approx(float(exact), rel=1e-9, abs=0), case
        else:
            assert found == pytest.approx(float(exact), rel=1e-9, abs=1e-12), case


@pytest.mark.parametrize("seed", seeds(3))
def test_a_symbolic_answer_with_a_value_put_in_is_the_exact_answer(seed):
    # The story is written with this fraction, which occurs nowhere else, and then run with `p` in its place.
    value = Fraction(37, 101)
    story = Story(
        seed, SMOOTH, modal=False, big=False, chances=(*FRACTIONS[:2], "37/101", "1 - 37/101")
    ).grown(5)
    text = "param p: 0 < p < 1\n" + story.text.replace("37/101", "p")
    scenario = pdel.Scenario(text)
    for query, exact in exact_answers(story):
        found = scenario.value(query.replace("37/101", "p"))
        if hasattr(found, "subs"):
            found = found.subs(dict.fromkeys(found.free_symbols, value))
        assert found == (pdel.UNDEFINED if exact is UNDEFINED else exact), f"{text}\nask {query}"
