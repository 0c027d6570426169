"""`auto` moves a scenario between the engines, and nothing but the time shows it."""

import subprocess
import sys
from fractions import Fraction

import pytest

import pdel
from pdel.semantics import history
from tests.properties.comparing import report
from tests.properties.stories import seeds
from tests.properties.test_against_oracle import steps_of

COINS = "agents A\nfor i in 1..{n}:\n    c[i] ~ flip(1/3)\n"
PAIRS = """
for i in 1..40:
    x[i] ~ flip(1/2)
    y[i] ~ flip(1/2)
announce any(x), any(y)
let same = all(x[i] = y[i] for i in 1..40)
"""


def test_a_small_scenario_stays_on_the_table():
    assert pdel.Scenario(COINS.format(n=10) + "tell A: count(c)").history.engine == "table"


def test_it_moves_partway_through_and_an_earlier_copy_is_unharmed():
    scenario = pdel.Scenario(COINS.format(n=3) + "tell A: c[1]\nask P(c[1])")
    before = scenario.copy()
    assert scenario.run("for i in 4..80:\n    c[i] ~ flip(1/3)") == []
    assert (before.history.engine, scenario.history.engine) == ("table", "diagram")
    assert scenario.value("P(P_A(all(c)) > 0)") == Fraction(1, 3)
    assert scenario.value("P(all(c))") == Fraction(1, 3**80)
    assert before.value("P(all(c))") == Fraction(1, 27)
    assert len(scenario.answers) == 1


def test_an_ask_inside_the_statement_that_moves_answers_once():
    scenario = pdel.Scenario("for i in 1..40:\n    c[i] ~ flip(1/2)\n    ask E(count(c))")
    assert [answer.value for answer in scenario.answers] == [Fraction(i, 2) for i in range(1, 41)]


def test_approximate_weights_go_back_to_the_table():
    scenario = pdel.Scenario(COINS.format(n=12), engine="diagram")
    scenario.history = scenario.history._replace(choice="auto")
    scenario.run("weigh exp(count(c))")
    assert scenario.history.engine == "table"
    assert scenario.value("P(c[1])") == pytest.approx(2.718281828459045 / 4.718281828459045)


def test_when_neither_fits_it_says_what_each_outgrew_and_loses_nothing():
    scenario = pdel.Scenario(COINS.format(n=60))
    with pytest.raises(pdel.PdelError) as refusal:
        scenario.run("weigh exp(count(c))")
    message = str(refusal.value)
    assert "as a table, at line 3" in message and "too many to list" in message
    assert "as decision diagrams, at line 1" in message and "takes only fractions" in message
    assert scenario.value("P(c[60])") == Fraction(1, 3)


def test_it_falls_back_on_the_order_of_the_draws(monkeypatch):
    """First used apart, the two families would be ordered one after the other, and never fit."""
    monkeypatch.setattr(history, "_PATIENCE", 10**7)
    scenario = pdel.Scenario(PAIRS)
    assert scenario.history.as_drawn
    assert scenario.value("P(all(x[i] = y[i] for i in 1..40))") == Fraction(1, 2**40 - 1)


@pytest.mark.parametrize("seed", seeds(4))
def test_the_order_of_the_draws_gives_the_same_answers(seed, monkeypatch):
    fresh = history._fresh
    monkeypatch.setattr(history, "_fresh", lambda *given: fresh(*given, as_drawn=True))
    assert report(steps_of(seed), "diagram") is None


def test_a_table_that_merges_its_worlds_is_not_ruled_out():
    walk = "let X = 0\nfor i in 1..60:\n    S ~ uniform([-1, 1])\n    set X = X + S"
    assert pdel.Scenario(walk, engine="diagram").history.budget.worlds < 10


@pytest.mark.parametrize("seed", seeds(4))
def test_answers_are_the_same_when_the_engines_race_all_the_time(seed, monkeypatch):
    monkeypatch.setattr(history, "_PATIENCE", 30_000)
    monkeypatch.setattr("pdel.engines.metered._SMALL", 0)
    monkeypatch.setattr("pdel.engines.metered._OBJECT_WORK", 10**6)
    assert report(steps_of(seed), "auto") is None


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the cap")
@pytest.mark.parametrize(("megabytes", "said"), [(1000, "1/3"), (350, "no memory for decision diagrams")])
def test_a_cap_on_memory_does_not_end_the_process(megabytes, said, tmp_path):
    import resource

    (tmp_path / "coins.pdel").write_text(COINS.format(n=60) + "ask P(c[60])")
    result = subprocess.run(
        [sys.executable, "-m", "pdel", "run", tmp_path / "coins.pdel"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20)),
        capture_output=True,
        text=True,
    )
    assert result.returncode in (0, 2) and said in result.stdout + result.stderr
