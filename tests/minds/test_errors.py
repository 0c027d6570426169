"""Each misuse names its cause and a remedy, and no handler in a program can hide it."""

import contextlib
import itertools
import random as standard

import pytest

from pdel import minds
from pdel.minds import exact_reify
from pdel.values.errors import LimitExceeded, PdelError
from pdel.values.limits import limits

RERUNNERS = [
    exact_reify,
    lambda program: minds.explore(minds.reify(program)),
    lambda program: minds.sample_reify(minds.Random(0), program, samples=2),
]


@pytest.mark.parametrize("infer", RERUNNERS)
@pytest.mark.parametrize(
    "draw",
    [
        lambda random, n: random.flip(1 / (n + 2)),
        lambda random, n: random.uniform(range(n + 2)),
        lambda random, n: random.uniform([n, "b"]),
        lambda random, n: random.dist({"a": 1, "b": n + 1}),
        lambda random, n: random.dist({(n,): 1, "b": 1}),
        lambda random, n: random.dist(minds.Distribution({"a": 1, "b": n + 1})),
        lambda random, n: random.uniform("ab") if n else random.flip(),
        lambda random, n: "early" if n else random.flip(),
        lambda random, n: random.fail() if n else random.flip(),
        lambda random, n: (n and random.once(int), random.flip()),
    ],
)
def test_different_choices_when_rerun(infer, draw):
    counter = itertools.count()

    def program(random):
        with contextlib.suppress(Exception):
            return draw(random, next(counter))

    with pytest.raises(PdelError, match="different choices when re-run"):
        infer(program)


def test_the_error_shows_the_line_and_both_choices():
    odds = iter([0.5, 0.25])

    def program(random):
        return random.flip(next(odds))

    with pytest.raises(PdelError) as raised:
        exact_reify(program)
    assert "first asked for flip(0.5), and now it asked for flip(0.25)" in raised.value.cause
    assert raised.value.place.text == "return random.flip(next(odds))"
    assert raised.value.place.line == program.__code__.co_firstlineno + 1


@pytest.mark.parametrize(
    "use",
    [
        lambda random, lazy: random.flip(),
        lambda random, lazy: random.fail(),
        lambda random, lazy: random.lazy(int),
        lambda random, lazy: random.once(int),
        lambda random, lazy: lazy(),
        lambda random, lazy: minds.sample_reify(random, lambda inner: 1, samples=1),
        lambda random, lazy: exact_reify(lambda inner: random.flip()),
    ],
)
def test_a_source_used_after_its_level_has_ended(use):
    [(random, lazy)] = exact_reify(lambda random: (random, random.lazy(random.flip)))
    with pytest.raises(PdelError, match="after its level has ended"):
        use(random, lazy)


def test_a_lazy_value_that_leaks_from_one_world_to_another():
    leaked = []

    def program(random):
        leaked.append(random.lazy(random.flip))
        with contextlib.suppress(Exception):
            return leaked[0]()

    with pytest.raises(PdelError, match="after its level has ended"):
        exact_reify(program)


def test_a_lazy_value_passed_to_a_memoised_program_that_outlives_it():
    read = minds.memo(lambda random, value: value())
    with pytest.raises(PdelError, match="from outside its level"):
        exact_reify(lambda random: read(random, random.lazy(random.flip)))


def looping(goes_on):
    def program(random):
        count = 0
        while goes_on(random):
            count += 1
        return count

    return program


def recursive(random):
    return 0 if random.flip() else 1 + recursive(random)


@pytest.mark.parametrize(
    "program",
    [
        looping(lambda random: random.flip()),
        looping(lambda random: not random.flip()),
        looping(lambda random: random.uniform(range(6)) == 3),
        lambda random: sum(random.uniform(range(6)) for _ in range(looping(lambda r: not r.flip())(random))),
        lambda random: random.flip() and looping(lambda r: not r.flip())(random),
        recursive,
    ],
)
def test_an_endless_tree_under_exact_inference(program):
    runs = []
    with pytest.raises(LimitExceeded, match="may be endless"):
        exact_reify(lambda random: runs.append(1) or program(random))
    assert len(runs) < 1100


@pytest.mark.parametrize(
    ("name", "infer"),
    [
        ("choices", lambda: minds.explore(minds.reify(recursive))),
        ("choices", lambda: minds.sample_reify(minds.Random(0), looping(lambda r: r.flip()), samples=1)),
        ("draws", lambda: exact_reify(looping(lambda r: r.flip(1)))),
        ("draws", lambda: minds.rejection_reify(minds.Random(0), looping(lambda r: r.flip(1)), samples=1)),
        ("traces", lambda: exact_reify(lambda r: sum(r.flip() for _ in range(30)))),
        ("branches", lambda: minds.explore(minds.reify(lambda r: sum(r.flip() for _ in range(30))), 20)),
    ],
)
def test_limits_say_how_to_raise_them(monkeypatch, name, infer):
    monkeypatch.setattr(limits, name, 100)
    with pytest.raises(LimitExceeded, match=f"pdel.limits.{name}"):
        infer()


@pytest.mark.parametrize("infer", RERUNNERS)
def test_a_choice_too_wide_to_list(infer):
    with pytest.raises(LimitExceeded):
        infer(lambda random: random.uniform(range(10**15)))


def test_memoised_recursion_that_never_ends(monkeypatch):
    monkeypatch.setattr(limits, "calls", 500)
    up = minds.memo(lambda random, n: up(random, n + 1))
    around = minds.memo(lambda random, n: around(random, (n + 1) % 100))
    with pytest.raises(LimitExceeded, match="call one another without end"):
        up.table(0)
    with pytest.raises(PdelError, match=r"\(random, 0\)` needs its own result"):
        around.table(0)


@pytest.mark.parametrize(
    ("program", "message"),
    [
        (lambda r: r.flip(1.5), "above 1"),
        (lambda r: r.flip(-0.5), "negative"),
        (lambda r: r.flip("1/2"), "cannot be a weight"),
        (lambda r: r.flip([0.5]), "cannot be a weight"),
        (lambda r: r.flip(float("nan")), "cannot be a weight"),
        (lambda r: r.dist({1: float("inf")}), "cannot be a weight"),
        (lambda r: r.dist({1: [0.5]}), "cannot be a weight"),
        (lambda r: r.dist([(0.5, "a")]), "needs a mapping"),
        (lambda r: r.uniform(6), "needs a collection"),
        (lambda r: r.uniform(range(10**30)), "too many members"),
        (lambda r: r.uniform({object(), object()}), "no lasting order"),
        (lambda r: r.lazy(r.flip()), "must be a function"),
        (lambda r: r.once(3), "must be a function"),
        (lambda r: r.once(r.flip), "uses a source of randomness"),
        (lambda r: [r.flip()], "not hashable"),
        (lambda r: exact_reify(3), "must be a function"),
        (lambda r: minds.sample_reify(standard, recursive, samples=1), "source of randomness"),
        (lambda r: minds.sample_reify(r, recursive, samples=0), "`samples` is 0"),
        (lambda r: minds.rejection_reify(r, recursive, samples=1e3), "whole number"),
        (lambda r: minds.sample_reify(r, recursive, samples=1, depth=-1), "`depth` is -1"),
        (lambda r: minds.explore(recursive, 1), "needs a tree"),
        (lambda r: minds.collate([1, 2]), "not a table"),
        (lambda r: minds.at_least(0.5, [1], {}), "not hashable"),
        (lambda r: minds.memo(recursive)(3), "takes `random` first"),
        (lambda r: minds.memo(lambda r, x: x)(r, [1]), "not all hashable"),
        (lambda r: minds.Random([1]), "cannot be a seed"),
    ],
)
@pytest.mark.parametrize("infer", RERUNNERS[:2])
def test_bad_arguments(infer, program, message):
    with pytest.raises(PdelError, match=message) as raised:
        infer(program)
    assert raised.value.hint
    assert raised.value.place.source.name == __file__


def test_failing_under_the_outermost_source():
    with pytest.raises(minds.Failed, match="exact_reify"):
        minds.Random(0).fail()
