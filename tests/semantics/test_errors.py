"""Each error names its place, its cause and a remedy, and loses nothing."""

import pytest

import pdel

DIE = "agents A, B\nX ~ uniform(1..3)\n"


@pytest.mark.parametrize(
    ("source", "marked", "cause", "remedy"),
    [
        ("Y ~ flip(X / 2)", "flip(X / 2)", "3/2 is outside [0, 1]", "between 0 and 1"),
        ("Y ~ binomial(2, -1)", "binomial(2, -1)", "outside [0, 1]", "between 0 and 1"),
        ("Y ~ {1: 1/2, 2: 1/3}", "{1: 1/2, 2: 1/3}", "sum to 5/6", "weighted"),
        ("Y ~ {1: 2, 2: -1}", "{1: 2, 2: -1}", "probability of 2 is -1", "0 or more"),
        ("Y ~ weighted({1: 0, 2: 0})", "weighted({1: 0, 2: 0})", "weights are all 0", "positive"),
        ("weigh X - X", "weigh X - X", "leaves no world", "all 0"),
        ("weigh X - 2", "X - 2", "weight is -1", "0 or more"),
        ("announce X > 3", "announce X > 3", "leaves no world", "must be true"),
        ("actual X = 1\nannounce X > 1", "announce X > 1", "no actual world", "must be true"),
        ("actual X > 3", "actual X > 3", "leaves no", "still actual"),
        ("tell A: 1 / (X - 2)", "1 / (X - 2)", "division by zero", "defined"),
        ("Y ~ uniform(2..X)", "uniform(2..X)", "empty collection", "guard"),
        ("if X = 1: ask 1", "X = 1", "not the same in every world", "P(…) = 1"),
        ("for i in 1..X: ask i", "1..X", "not the same in every world", "when"),
        ("Y ~ softmax({X: 1, 1: 2})", "softmax({X: 1, 1: 2})", "key 1 appears twice", "once"),
        ("ask {X: 1, 1: 2}[1]", "{X: 1, 1: 2}[1]", "key 1 appears twice", "once"),
        ("actual X = 1\ntell A: P(X = 1)", "P(X = 1)", "only the narrator knows", "P_A"),
        ("def d = E(X)\nweigh X for narrator\nweigh d", "E(X)", "only the narrator knows", "E_A"),
        ("secretly A: tell A: X\nY ~ Dist(X)", "Dist(X)", "only the narrator knows", "Dist_A"),
        ("A chooses y ~ uniform(1..X)", "uniform(1..X)", "A cannot act on", "tell A"),
        ("A chooses y in 1..X maximizing y", "1..X", "A cannot act on", "tell A"),
        ("let y = 0\nA chooses y ~ 1 when X = 1", "X = 1", "A cannot act on", "tell A"),
        ("ask 1..X/2", "1..X/2", "whole number", "floor"),
    ],
)
@pytest.mark.parametrize("engine", ["table", "diagram"])
def test_an_error_teaches_and_loses_nothing(source, marked, cause, remedy, engine):
    scenario = pdel.Scenario(DIE, engine=engine)
    with pytest.raises(pdel.PdelError) as caught:
        scenario.run(source)
    assert caught.value.place.text == marked
    assert cause in caught.value.cause
    assert remedy in caught.value.hint
    assert scenario.value("[E(X), P_A(X = 1) * 3]") == (2, 1)


def test_an_error_shows_the_line_a_caret_and_a_world():
    with pytest.raises(pdel.PdelError) as caught:
        pdel.Scenario(DIE + "tell A: 1 / (X - 2)")
    assert str(caught.value).splitlines()[:4] == [
        "<scenario>:3:9: error: `1 / (X - 2)` is undefined: division by zero",
        "    tell A: 1 / (X - 2)",
        "            ^^^^^^^^^^^",
        "  in the world where X = 2",
    ]


def test_a_choice_that_needs_more_knowledge_names_two_confused_worlds():
    with pytest.raises(pdel.PdelError) as caught:
        pdel.Scenario(DIE + "tell A: X = 1\nA chooses y ~ X")
    assert caught.value.notes == [
        "A cannot tell these two worlds apart:",
        "  X = 2, where it is {2: 1}",
        "  X = 3, where it is {3: 1}",
    ]


def test_a_failed_assertion_shows_both_sides_and_a_world():
    with pytest.raises(AssertionError) as caught:
        pdel.Scenario(DIE + "tell A: X = 3\nassert X > 0 and P_A(X = 1) = P_B(X = 1) + 1/6")
    assert isinstance(caught.value, pdel.PdelError)
    assert [note.rpartition(" is ")[2] for note in caught.value.notes] == [
        "0",
        "1/2",
        "in the world where X = 3",
    ]


def test_an_assertion_fails_on_an_undefined_value():
    with pytest.raises(AssertionError, match="no world that A considers possible meets the condition"):
        pdel.Scenario(DIE + "assert P_A(X = 1 | X > 3) >= 0")


@pytest.mark.parametrize("typo", ["bxo", "Box", "boxx", "bax"])
def test_a_symbol_one_slip_from_a_value_gets_a_hint(typo):
    answer = pdel.Scenario('X ~ uniform(["box", "basket"])').ask(f'P(X = "{typo}")')
    assert (answer.value, answer.notes) == (0, [f'no variable has the value "{typo}"; did you mean "box"?'])


def test_a_symbol_that_is_a_value_or_far_from_all_gets_none():
    scenario = pdel.Scenario('X ~ uniform(["box", "fox"])')
    assert scenario.ask('X = "fox" or X = "drawer"').notes == []
