"""Answers as functions of parameters, case by case where a test depends on one."""

import pytest
import sympy

import pdel

p = sympy.Symbol("p")
CHANNEL = """
agents A
param p: 0 < p < 1
sent ~ flip(1/2)
wrong ~ flip(p)
tell A: sent xor wrong
actual sent, not wrong
"""


def test_an_answer_is_a_simplified_function():
    assert pdel.Scenario(CHANNEL).value("P_A(sent)") == 1 - p


def test_a_test_that_is_the_same_over_the_range_is_decided():
    assert pdel.Scenario(CHANNEL).value("0 < P_A(sent) < 1") is True


def test_a_test_is_split_at_its_exact_thresholds():
    scenario = pdel.Scenario(CHANNEL)
    assert repr(scenario.ask("P_A(sent) > 9/10")) == "true when 0 < p < 1/10; false when 1/10 <= p < 1"
    value = scenario.value("if p^2 < 1/2 then 1 else p")
    assert [value.subs(p, sympy.Rational(k, 100)) for k in (70, 71)] == [1, sympy.Rational(71, 100)]
    assert len(scenario.history.states) == 1


def test_a_statement_can_split_the_scenario():
    scenario = pdel.Scenario(CHANNEL + "A chooses guess in [true, false] maximizing I(guess = sent)")
    assert repr(scenario.ask("P(guess)")) == "1 when 0 < p < 1/2; 1/2 when p = 1/2; 0 when 1/2 < p < 1"


def test_a_message_tells_nothing_where_its_values_meet():
    scenario = pdel.Scenario("agents A\nparam p: 0 < p < 1\nX ~ flip(1/2)\ntell A: if X then p else 1/3")
    assert repr(scenario.ask("Kw_A(X)")) == "true when 0 < p < 1/3; false when p = 1/3; true when 1/3 < p < 1"


def test_a_failed_assertion_says_for_which_values():
    with pytest.raises(AssertionError, match="when 1/2 <= p < 1"):
        pdel.Scenario(CHANNEL + "assert P_A(sent) > 1/2")


def test_a_test_of_several_parameters_is_named():
    with pytest.raises(pdel.PdelError, match="several parameters") as caught:
        pdel.Scenario("param p: 0 < p < 1\nparam q: 0 < q < 1\nask 1 + I(p < q)")
    assert caught.value.place.text == "p < q"


def test_parameters_pass_through_models():
    source = "param p: 0 < p < 1\nmodel both(r):\n  a ~ flip(r)\n  b ~ flip(r)\n  announce a = b\n  return a"
    value = pdel.Scenario(source).value("prob(both(p), true)")
    assert sympy.simplify(value - p**2 / (p**2 + (1 - p) ** 2)) == 0


def test_a_test_is_decided_though_the_sign_is_not():
    scenario = pdel.Scenario("param p: 0 < p < 1\nparam q: 0 < q < 1")
    assert scenario.holds("(p - q)^2 >= 0 and not p^2 + q^2 < 2 * p * q")
    with pytest.raises(pdel.PdelError, match="depends on"):
        scenario.value("(p - q)^2 > 0")


@pytest.mark.parametrize("block", ["if true:", "for i in 1..2:"])
def test_a_parameter_is_declared_at_the_top_level(block):
    with pytest.raises(pdel.PdelError, match="cannot be declared inside a block"):
        pdel.Scenario(f"{block}\n  param p: 0 < p < 1\n  ask p > 1/2")
