"""Past a limit the refusal is clear, and below it the work is done."""

import gc
from fractions import Fraction

import pytest

import pdel
from pdel.engines.space import Column

LOOPING = "agents A\nX ~ flip(1/2)\nlet n = 0\ndef knows = Kw_A(X)\ndef few = n < 20\n"


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("ask 9^9^9^9", "digits"),
        ("ask (1/3)^(10^9)", "digits"),
        ("let x = 2\nwhile x > 0: set x = x * x", "digits"),
        ("X ~ uniform(1..10^15)", "members"),
        ("ask permutations(1..30)", "members"),
        ("ask subsets(1..100, 50)", "members"),
        ("X ~ binomial(10^9, 1/2)", "members"),
        ("let l = [1]\nwhile len(l) > 0: set l = l + l", "members"),
        ("X ~ binomial(200000, 1/3)", "members"),
        ("ask [1 for i in 1..10^5 for j in 1..10^5]", "members"),
        ("N ~ uniform(1..10^5)\nM ~ uniform(1..N)", "members"),
        ("def f(n) = f(n + 1)\nask f(0)", "recursion"),
        ("model f(n): return mean(f(n + 1))\nask f(0)", "calls"),
        ("model f(n):\n  k ~ uniform([2*n, 2*n + 1])\n  return mean(f(k))\nask f(1)", "waiting"),
        ("let n = 0\nwhile n >= 0: set n = n + 1", "rounds"),
        ("for i in 1..30: d[i] ~ uniform(1..6)", "worlds"),
    ],
)
def test_a_refusal_names_its_limit(source, limit, monkeypatch):
    for name, size in {"calls": 500, "waiting": 5000, "rounds": 500}.items():
        monkeypatch.setattr(pdel.limits, name, size)
    with pytest.raises(pdel.PdelError, match=f"--limit {limit}=N") as caught:
        pdel.Scenario(source, engine="table")
    assert caught.value.place is not None


def test_a_limit_can_be_changed(monkeypatch):
    monkeypatch.setattr(pdel.limits, "members", 5)
    with pytest.raises(pdel.PdelError, match="the limit is 5"):
        pdel.Scenario("X ~ uniform(1..6)")
    monkeypatch.setattr(pdel.limits, "members", 6)
    assert pdel.Scenario("X ~ uniform(1..6)").value("E(X)") == Fraction(7, 2)


@pytest.mark.parametrize("engine", ["table", "diagram"])
@pytest.mark.parametrize(
    "loop",
    [
        "while P(X) < 1: announce X or not X",
        "while true:\n  Y ~ uniform(1..6)\n  tell A: Y",
        "while n < 10: X ~ flip(1/3)",
        "while P(knows) = 0:\n  announce not knows\n  set n = n + 1\n  ask n",
    ],
)
def test_a_loop_that_cannot_end_is_refused_at_once(loop, engine):
    with pytest.raises(pdel.PdelError, match="never ends"):
        pdel.Scenario(LOOPING + loop, engine=engine)


@pytest.mark.parametrize(
    "loop",
    [
        "while few: set n = n + 1",
        "while P(knows) = 0:\n  set n = n + 1\n  if n = 20: tell A: X",
        "while P(knows) = 0:\n  set n = n + 1\n  announce few or X",
        "let go = true\nwhile go:\n  set n = n + 1\n  set go = false when not few",
        "model m(): return I(few)\nwhile mean(m()) = 1: set n = n + 1",
        "model m():\n let k = 0\n while true:\n  set k = k + 1\n  if k = 20: return k\nset n = mean(m())",
        "while len(everyone) <= 20:\n  set n = n + 1\n  agents B[n]",
    ],
)
def test_a_loop_that_ends_late_is_left_to_run(loop):
    assert pdel.Scenario(LOOPING + loop).value("n") == 20


def test_a_question_with_too_many_answers_is_refused():
    with pytest.raises(pdel.PdelError, match="too many values to list"):
        pdel.Scenario("for i in 1..60: c[i] ~ flip(1/2)\nask c")


def test_a_long_sum_and_a_long_fraction():
    scenario = pdel.Scenario("X ~ uniform(1..2)")
    assert scenario.value("E(" + " + ".join(["X"] * 20_000) + ")") == 30_000
    assert len(repr(scenario.ask("(1/3)^42000"))) == 20_042


def test_a_range_is_not_listed_to_test_membership():
    assert pdel.Scenario("X ~ uniform([0, 1/2, 7])").value("P(X in 1..10^15)") == Fraction(1, 3)


def test_deep_formulas_and_definitions():
    scenario = pdel.Scenario("agents A\nX ~ flip(1/2)\ndef deep(n) = if n = 0 then X else K_A(deep(n - 1))")
    assert scenario.value("deep(5000)") is False
    assert scenario.value("K_A(" * 900 + "X or not X" + ")" * 900) is True


def test_a_long_script_stays_small():
    scenario = pdel.Scenario(
        """
        X ~ uniform(0..4)
        for i in 1..300:
            step ~ uniform([1, 2])
            set X = (X + step) mod 5
            forget step
        """,
        engine="table",
    )
    assert scenario.state.space.count(True) == 5
    assert scenario.value("P(X = 0)") == Fraction(1, 5)


def test_branching_recursion_shares_its_work():
    fibonacci = "def fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2)\nX ~ uniform([89, 90])"
    assert set(pdel.Scenario(fibonacci).distribution("fib(X)")) == {1779979416004714189, 2880067194370816120}


def test_thousands_of_names_keep_their_order_and_their_earlier_values():
    scenario = pdel.Scenario("".join(f"let x{i} = {i}\nlet v[{i}] = {i}\n" for i in range(2200)))
    before = scenario.copy()
    scenario.run("set x5 = 0, x2199 = 0, v[7] = 0\nforget x6, v[2198]\nlet y = 1")
    assert scenario.value("[x5, x2199, v[7], len(v), defined(v[2198])]") == (0, 0, 0, 2199, False)
    assert before.value("[x5, x6, x2199, v]") == (5, 6, 2199, tuple(range(2200)))
    assert [*scenario.state.names][-3:] == ["x2198", "x2199", "y"]


def test_a_table_with_many_columns_is_refused_before_it_fills_the_memory(monkeypatch):
    monkeypatch.setattr("pdel.engines.table.memory._memory", lambda: 2**27)
    scenario = pdel.Scenario("X ~ uniform(1..1000)\nY ~ uniform(1..1000)", engine="table")
    scenario.run("for i in 1..50: let Z[i] = X * i + Y")
    with pytest.raises(pdel.PdelError, match="too many worlds and variables"):
        scenario.run("announce X != Y")
    assert scenario.value("P(X = Y)") == Fraction(1, 1000)


def test_old_columns_are_freed_at_once_and_not_left_in_cycles():
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        pdel.Scenario("X ~ uniform(1..9)\nY ~ uniform([i * X for i in 1..X])\nannounce Y > 2\nask E(Y)")
        gc.collect()
        assert not [each for each in gc.garbage if isinstance(each, Column)]
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
