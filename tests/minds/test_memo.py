"""Memoised sub-programs."""

from fractions import Fraction as F

import pytest

from pdel import minds
from pdel.minds import exact_reify


def weather(wrap, seen, runs):
    @wrap
    def rain(random, day):
        runs.append(day)
        wet = random.flip(0.5 if day == 0 else 0.7 if rain(random, day - 1) else 0.3)
        return wet if random.flip(0.9 if wet else 0.2) == seen[day] else random.fail()

    return rain


def forward(seen):
    wet = dry = F(1, 2)
    for umbrella in seen:
        wet, dry = wet * F(7, 10) + dry * F(3, 10), wet * F(3, 10) + dry * F(7, 10)
        wet, dry = wet * F(9 if umbrella else 1, 10), dry * F(2 if umbrella else 8, 10)
    return {True: wet, False: dry}


def test_memoising_changes_no_weight():
    seen = [True, False, True, True, False]
    plain, memoised = weather(lambda f: f, seen, []), weather(minds.memo, seen, [])
    assert exact_reify(lambda r: plain(r, 4)) == exact_reify(lambda r: memoised(r, 4)) == forward(seen)


def test_a_hidden_markov_model_takes_runs_in_proportion_to_its_length():
    seen, runs = [day % 3 > 0 for day in range(1500)], []
    rain = weather(minds.memo, seen, runs)
    assert rain.table(1499) == forward(seen)
    assert len(runs) <= 9 * len(seen)
    runs.clear()
    assert rain.table(700) == forward(seen[:701]) and not runs
    rain.clear()
    assert rain.table(0) == forward(seen[:1]) and runs


def test_two_calls_are_independent_draws():
    die = minds.memo(lambda random, sides=6: random.uniform(range(sides)))
    assert exact_reify(lambda random: die(random) == die(random))[True] == F(1, 6)
    assert die.table(sides=2) == {0: F(1, 2), 1: F(1, 2)}
    assert die(minds.Random(0), 1) == 0


def test_equal_arguments_of_different_types_are_kept_apart():
    show = minds.memo(lambda random, x: repr(x))
    assert [*show.table(1), *show.table(True), *show.table(1.0)] == ["1", "True", "1.0"]


@pytest.mark.parametrize("caught", [Exception, BaseException])
def test_long_mutual_recursion_through_inference_and_handlers(caught):
    @minds.memo
    def even(random, n):
        try:
            return n == 0 or random.dist(exact_reify(lambda inner: odd(inner, n - 1)))
        except caught:
            return "caught"

    @minds.memo
    def odd(random, n):
        return n != 0 and even(random, n - 1)

    assert (even.table(2000), even.table(2001)) == ({True: 1}, {False: 1})


def test_one_defined_in_a_program_belongs_to_that_world():
    def outer(random):
        bias = random.lazy(lambda: random.uniform([0, 1]))

        @minds.memo
        def total(own, n):
            return 0 if n == 0 else total(own, n - 1) + own.flip(bias())

        def inner(own):
            return [own.flip() for _ in range(4)] and total(own, 30)

        return tuple(minds.sample_reify(random, inner, samples=2))

    assert exact_reify(outer) == minds.explore(minds.reify(outer)).finished == {(0,): 0.5, (30,): 0.5}
