"""Models: batches, memory of results, depth and errors."""

from fractions import Fraction

import pytest

import pdel
from pdel.semantics.calls import Calls

FIBONACCI = """
model fib(n):
    if n < 2:
        return n
    a ~ fib(n - 1)
    b ~ fib(n - 2)
    return a + b
"""


@pytest.fixture
def batches(monkeypatch):
    """The arguments of each batch of calls that runs to its end."""
    seen, run = [], Calls._run

    def watched(self, model, batch):
        result = run(self, model, batch)
        seen.append(batch)
        return result

    monkeypatch.setattr(Calls, "_run", watched)
    return seen


def test_calls_in_one_batch_may_need_each_other(batches):
    scenario = pdel.Scenario(FIBONACCI + "n ~ uniform(0..30)")
    assert scenario.value("31 * E(mean(fib(n)))") == 2178308
    assert sorted(call for batch in batches for call in batch) == [(n,) for n in range(31)]


def test_results_last_until_a_value_that_they_read_changes(batches):
    scenario = pdel.Scenario("let top = 3\nlet other = 0\nmodel die():\n  x ~ uniform(1..top)\n  return x")
    assert scenario.value("mean(die())") == 2
    scenario.run("set other = 1")
    assert scenario.value("mean(die())") == 2
    assert len(batches) == 1
    scenario.run("set top = 5")
    assert scenario.value("mean(die())") == 3


def test_ten_thousand_calls_deep():
    countdown = "model down(n):\n  if n = 0: return 0\n  return mean(down(n - 1)) + 1"
    assert pdel.Scenario(countdown).value("mean(down(10000))") == 10_000


def test_each_call_of_a_batch_has_its_own_narrator_agents_and_values():
    scenario = pdel.Scenario(
        """
        model inner(n):
            agents A
            x ~ uniform(1..n)
            actual x > 1
            return [P(x = 2), P_A(x = 2), len(values(x))]
        n ~ uniform(1..3)
        """
    )
    assert scenario.distribution("inner(n)") == {
        pdel.Distribution({(1, Fraction(1, 2), 2): 1}): Fraction(1, 3),
        pdel.Distribution({(Fraction(1, 2), Fraction(1, 3), 3): 1}): Fraction(1, 3),
        pdel.UNDEFINED: Fraction(1, 3),
    }


def test_a_model_does_not_capture_the_names_of_a_top_level_def():
    source = "let k = 1\ndef offset = k\nmodel f():\n  let k = 10\n  return k + offset"
    assert pdel.Scenario(source).value("mean(f())") == 11


def test_a_model_may_call_one_that_is_defined_further_down():
    assert pdel.Scenario("model f(): return mean(g())\nmodel g(): return 4").value("mean(f())") == 4


def test_an_error_shows_the_chain_of_the_one_call_at_fault():
    source = "model g(n): return 1..(6/n)\nmodel f(n): return len(g(n + 1))\nk ~ uniform(0..3)\nask f(k)"
    with pytest.raises(pdel.PdelError) as caught:
        pdel.Scenario(source)
    assert caught.value.notes == ["in g(4), called at <scenario>:2:24", "in f(3), called at <scenario>:4:5"]


def test_a_call_that_needs_its_own_result():
    with pytest.raises(pdel.PdelError, match="needs its own result"):
        pdel.Scenario("model f(n):\n  k ~ uniform([n - 1, n + 1])\n  return mean(f(k))\nask f(0)")


def test_a_model_cannot_read_what_differs_between_worlds():
    with pytest.raises(pdel.PdelError, match="pass it to the model"):
        pdel.Scenario("X ~ uniform(1..2)\nmodel f(): return X\nask f()")


def test_a_model_is_called_only_in_the_worlds_that_matter(batches):
    pdel.Scenario(FIBONACCI + "n ~ uniform([1, 10^9])\nask if n < 5 then mean(fib(n)) else 0")
    assert batches == [[(1,)]]


def test_a_failed_assertion_in_a_model_names_its_call():
    source = "model f(n):\n  x ~ uniform(1..n)\n  assert x < 3\n  return x\nk ~ uniform(1..3)\nask f(k)"
    with pytest.raises(AssertionError, match=r"in f\(3\)"):
        pdel.Scenario(source)
