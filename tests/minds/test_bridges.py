"""Programs' tables in scenarios, and scenarios' answers in programs."""

from fractions import Fraction as F

import pytest

import pdel
from pdel import minds
from pdel.values.errors import PdelError

TOLD = "agents A\nlet prior = uniform(1..6)\nX ~ {}\ntell A: X > 4\n"


def higher_die(random):
    return max(random.uniform(range(1, 7)), random.uniform(range(1, 7)))


def even_die(random):
    die = random.uniform(range(1, 7))
    return random.fail() if die % 2 else die


def round_trip(table, draw="d"):
    return pdel.Scenario(f"let d = uniform(1..2)\nX ~ {draw}", d=table).distribution("X")


def test_a_scenario_draws_from_a_programs_table():
    scenario = pdel.Scenario(TOLD.format("prior"), prior=minds.exact_reify(higher_die))
    assert scenario.distribution("P_A(X = 6)") == {0: F(4, 9), F(11, 20): F(5, 9)}


def test_an_unnormalised_table_goes_through_weighted():
    table = minds.exact_reify(even_die)
    assert pdel.Scenario(TOLD.format("weighted(prior)"), prior=table).distribution("X") == table.normalise()
    with pytest.raises(PdelError, match="weighted"):
        pdel.Scenario(TOLD.format("prior"), prior=table)


@pytest.mark.parametrize(
    "values",
    [(True, False), ("a", "b"), (F(1, 2), 3), (("May", 15), ("June", 17)), (frozenset({1}), frozenset({2}))],
)
def test_values_of_each_kind_go_there_and_back(values):
    table = minds.exact_reify(lambda random: values[random.flip(0.25)])
    answer = round_trip(table)
    assert minds.exact_reify(lambda random: random.dist(answer)) == table


def test_approximate_weights_go_there_and_back():
    answer = round_trip(minds.exact_reify(lambda random: random.flip(1 / 3) + random.flip(1 / 7)))
    assert minds.exact_reify(lambda random: random.dist(answer))[2] == pytest.approx(1 / 21)


def test_a_program_asks_a_scenario_that_depends_on_its_own_choices():
    def bets_on_six(random):
        lowest = random.uniform([1, 5])
        prior = minds.exact_reify(lambda inner: inner.uniform(range(lowest, 7)))
        belief = random.once(
            lambda: pdel.Scenario(TOLD.format("prior"), prior=prior).distribution("P_A(X = 6)")
        )
        return random.flip(random.dist(belief))

    assert minds.exact_reify(bets_on_six)[True] == (F(1, 6) + F(1, 2)) / 2
