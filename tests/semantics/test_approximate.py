"""Approximate numbers are marked, and rounding decides nothing."""

import math
from fractions import Fraction

import pytest

import pdel

ROOT = "def two = sqrt(2) * sqrt(2)\n"


@pytest.mark.parametrize(
    "test", ["two > 2", "two = 2", "two - 2 < 0", "floor(two)", "1 / (two - 2)", "[two] = [2]"]
)
def test_a_near_tie_is_undefined(test):
    answer = pdel.Scenario(ROOT).ask(test)
    assert answer.value is pdel.UNDEFINED
    assert "too close" in answer.notes[0]


def test_marks_and_exact_results():
    scenario = pdel.Scenario(ROOT)
    answer = scenario.ask("[sqrt(2), two - 2, sqrt(9/4), exp(0), 0 * two]")
    assert repr(answer) == "[≈1.41421356237, ≈0, 3/2, 1, 0]"
    assert scenario.holds("two ~= 2 and not two ~= 2.000001 and two < 2.000001")


def test_rounding_never_becomes_information():
    scenario = pdel.Scenario(ROOT + "agents A\nX ~ flip(1/2)\nlet y = if X then two else 2\ntell A: y")
    assert scenario.holds("P_A(X) = 1/2 and Kw_A(y) and len(values(y)) = 1")
    assert scenario.value("y") == 2
    scenario.run("A chooses pick in [0, 1] maximizing [two, 2][pick]")
    assert scenario.value("P(pick = 0)") == Fraction(1, 2)


def test_exact_numbers_stay_apart_beside_approximate_ones():
    scenario = pdel.Scenario("X ~ uniform([1, 1 + 10^-20, sqrt(2)])")
    assert len(scenario.distribution("X")) == 3


def test_no_world_is_lost_to_underflow():
    scenario = pdel.Scenario("agents A\nX ~ uniform(1..3)\nfor i in 1..2000: weigh X", float=True)
    assert scenario.holds("P(X = 1) > 0 and not K_A(X > 1) and P(X < 4) = 1")
    assert scenario.value("log(P(X = 1))") == pytest.approx(-2000 * math.log(3))
    assert scenario.value("P(X = 1 | X != 3, X != 2)") == 1
    scenario.run("announce X < 3")
    assert scenario.value("log(P(X = 1))") == pytest.approx(-2000 * math.log(2))


def test_no_overflow():
    scenario = pdel.Scenario("X ~ uniform([1000, 1001])\nweigh exp(X)")
    assert scenario.value("P(X = 1000)") == pytest.approx(1 / (1 + math.e))


def test_support_decides_exactly_under_float():
    scenario = pdel.Scenario("agents A\nX ~ uniform(1..4)\ntell A: X > 1", float=True)
    values = scenario.distribution("P_A(X < 3)")
    assert [type(value) for value in values] == [float, int]
    assert scenario.holds("P_A(X < 3) = 1 <-> X = 1")


def test_a_mean_that_cancels_is_an_approximate_zero():
    scenario = pdel.Scenario("X ~ {-0.3: 1/3, 0.1: 1/3, 0.2: 1/3}", float=True)
    assert scenario.value("E(X) > 0") is pdel.UNDEFINED


def test_variance_survives_a_large_mean():
    assert pdel.Scenario("X ~ uniform([10^9, 10^9 + 1])", float=True).value("Var(X)") == pytest.approx(0.25)


def test_entropy_and_divergence():
    scenario = pdel.Scenario("agents A\nX ~ uniform(1..3)\nY ~ flip(1/2)\ntell A: X = 1")
    assert scenario.value("H(X, Y)") == pytest.approx(math.log2(6))
    assert scenario.holds("H_A(X) = I(X > 1)")
    assert scenario.value("KL(flip(1/2), flip(1/4))") == pytest.approx(0.5 + math.log2(2 / 3) / 2)
    assert scenario.value("KL(flip(1/2), flip(1))") is pdel.UNDEFINED


def test_a_number_does_not_turn_exact_because_of_one_elsewhere_in_the_value():
    scenario = pdel.Scenario("X ~ uniform(1..2)\nactual X = 1")
    assert list(map(type, scenario.value("[X, exp(X / 10^14)]"))) == [int, float]
    assert type(scenario.value("softmax({0: 0, 1: 100 * X})")[1]) is float


@pytest.mark.parametrize("engine", ["table", "diagram"])
@pytest.mark.parametrize(("exact", "mean"), [("2 * X - 1", 0), ("X", Fraction(1, 2))])
def test_a_mean_is_exact_in_a_cell_without_approximate_values(exact, mean, engine):
    story = f"agents A\nX ~ uniform(0..3)\ntell A: X < 2\nlet M = E_A(if X < 2 then {exact} else log(X))"
    low, high = pdel.Scenario(story, engine=engine).distribution("M")
    assert (type(low), low, type(high)) == (type(mean), mean, float)
