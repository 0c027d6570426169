"""The table's functions on whole vectors agree with the same functions on one value at a time."""

from collections.abc import Mapping
from fractions import Fraction
from random import Random

import numpy as np
import pytest

import pdel
from pdel.engines.table import functions, layout
from tests.properties.stories import seeds

NUMBERS = [
    "X",
    "X / 20",
    "(20 - X) / (21 + X)",
    "X - 7",
    "X mod 3",
    "1",
    "0",
    "2/7",
    "X / 10^30",
    "1 + (X - 7) / 10^6",
    "X * 10^17",
    "X * 100",
    "exp(-X / 7)",
    "exp(X - 10)",
    "exp(X / 10^13)",
    "exp(-30 * X)",
    "exp(1)",
    "log(X + 1)",
    "X * exp(-4)",
    "sqrt(X)",
]
TEMPLATES = [
    "exp(#)",
    "log(#)",
    "flip(#)",
    "if X > 3 then log(#) else 0",
    "weighted({'a': #, 'b': #, 'c': #})",
    "softmax({'a': #, 'b': #, 'c': #})",
    "softmax({0: #})",
    "weighted({k: # * k for k in 0..3 if X mod 4 != k})",
    "softmax({k: # * k for k in 0..3 if X mod 5 >= k})",
    "softmax({k: # for k in 1..3 if X mod 5 >= k})",
    "prob(softmax({0: #, 1: #}), 1)",
    "weighted({0: #, 0: #, 1: 1})",
]


def agree(a, b):
    if isinstance(a, Mapping) and isinstance(b, Mapping):
        return a.keys() == b.keys() and all(agree(a[key], b[key]) for key in a)
    if type(a) is float and type(b) is float:
        return a == pytest.approx(b, rel=1e-12, abs=0)
    return type(a) is type(b) and (a is b or a == b)


def outcome(scenario, query):
    try:
        return scenario.value(query)
    except pdel.PdelError:
        return "error"


@pytest.mark.parametrize("seed", seeds(4))
@pytest.mark.parametrize("template", TEMPLATES)
def test_a_vector_is_its_values_one_by_one(template, seed):
    random = Random(f"{template} {seed}")
    for _ in range(4):
        first, *rest = template.split("#")
        formula = first + "".join(f"({random.choice(NUMBERS)}){part}" for part in rest)
        expected = [outcome(pdel.Scenario(f"let X = {x}"), formula) for x in range(21)]
        scenario = pdel.Scenario("X ~ uniform(0..20)", engine="table")
        if "error" in [each for each in expected if type(each) is str]:
            with pytest.raises(pdel.PdelError):
                scenario.run(f"let Y = {formula}")
            continue
        scenario.run(f"let Y = {formula}")
        for x, right in enumerate(expected):
            there = scenario.copy()
            there.run(f"actual X = {x}")
            assert agree(there.value("Y"), right), f"{formula} at X = {x}"


@pytest.mark.parametrize("template", TEMPLATES[:6])
def test_the_vectorised_path_is_taken(template, monkeypatch):
    results, built_in = [], functions.built_in
    monkeypatch.setattr(functions, "built_in", lambda *all: results.append(built_in(*all)) or results[-1])
    pdel.Scenario(f"X ~ uniform(1..20)\nlet Y = {template.replace('#', 'X / 20')}", engine="table")
    assert results and None not in results


@pytest.mark.parametrize("draws", [("S", "V"), ("V", "S"), ("S", "Z", "V")])
@pytest.mark.parametrize("full", [False, True])
def test_probabilities_of_many_values_under_many_distributions(draws, full):
    def weight(s, v):
        return (s * v + v) % 7 + 1 if full or (s + 2 * v) % 5 == 0 else 0

    text = f"""
        model near(s):
            v ~ uniform(0..79)
            weigh if {str(full).lower()} or (s + 2 * v) mod 5 = 0 then (s * v + v) mod 7 + 1 else 0
            return v
    """
    sizes = {"S": 70, "V": 80 if full else 85, "Z": 2}
    scenario = pdel.Scenario(text, engine="table")
    scenario.run("\n".join(f"{name} ~ uniform(0..{sizes[name] - 1})" for name in draws))
    right = {
        (s, v): Fraction(weight(s, v), sum(weight(s, w) for w in range(80)))
        for s in range(70)
        for v in range(80)
    }
    assert scenario.value("E(prob(near(S), V) * (S + V^2))") * 70 * sizes["V"] == sum(
        p * (s + v**2) for (s, v), p in right.items()
    )
    for power in (1, 2):  # the second time, the same keys are sorted
        scenario.run("weigh prob(near(S), V)")
        total = sum(p**power for p in right.values())
        assert dict(scenario.distribution("[S, V]")) == {
            pair: p**power / total for pair, p in right.items() if p
        }


def test_many_values_that_each_keep_many_worlds():
    story = "agents A\nX ~ uniform(1..300)\ntell A: X\nY ~ uniform(1..40)\nannounce (X * Y) mod 7 != 3"
    kept = {x: [y for y in range(1, 41) if x * y % 7 != 3] for x in range(1, 301)}
    worlds = sum(map(len, kept.values()))
    right = {(x, Fraction(sum(ys), len(ys))): Fraction(len(ys), worlds) for x, ys in kept.items()}
    assert dict(pdel.Scenario(story, engine="table").distribution("[X, mean(Dist_A(Y))]")) == right


@pytest.mark.parametrize("seed", seeds(6))
def test_long_arrays_are_renumbered_and_sorted_as_numpy_would(seed):
    random = np.random.default_rng(seed)
    count = int(random.choice([3, 50, 10**6]))
    keys = random.integers(count, size=20_000)
    keys[-1] = count  # a key that comes late
    for array, bound in [(keys, count + 1), (keys[:-1], count), (np.sort(keys), count + 1)]:
        distinct, right = np.unique(array, return_inverse=True)
        labels, found = layout.renumber(array, bound)
        assert found == len(distinct) and np.array_equal(labels, right)
        assert np.array_equal(array[layout.examples(labels, found)], distinct)
        assert np.array_equal(layout.sort_stably(array, bound)[1], array.argsort(kind="stable"))
