"""What a program can do, with answers worked out by hand."""

import functools
import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest

from pdel import minds
from pdel.minds import Distribution, exact_reify


def either(random):
    x, y = random.flip(), random.flip()
    return (x, y) if x or y else random.fail()


def heads(count):
    return lambda random: sum(random.flip() for _ in range(count))


def test_weights_are_unnormalised_fractions():
    table = exact_reify(either)
    assert list(table.items()) == [
        ((True, True), F(1, 4)),
        ((True, False), F(1, 4)),
        ((False, True), F(1, 4)),
    ]
    assert {type(weight) for weight in table.values()} == {F}
    assert set(table.normalise().values()) == {F(1, 3)}
    assert exact_reify(lambda random: random.dist({"a": 1, "b": 3, "c": 0})) == {"a": 1, "b": 3}


def test_programs_without_choices():
    assert exact_reify(lambda random: None) == {None: 1}
    for fails in (lambda r: r.fail(), lambda r: r.uniform([]), lambda r: r.dist({1: 0})):
        assert exact_reify(fails) == {}
        assert minds.sample_reify(minds.Random(0), fails, 3) == {}
        assert minds.rejection_reify(minds.Random(0), fails, 3) == {}


@pytest.mark.parametrize("p", [0.55, F(11, 20), Decimal("0.55"), np.float64(0.55)])
def test_a_short_decimal_is_exact(p):
    assert exact_reify(lambda random: random.flip(p)) == {True: F(11, 20), False: F(9, 20)}


def test_a_computed_float_stays_approximate_and_does_not_underflow():
    table = exact_reify(lambda random: random.flip(1 / 3))
    assert type(table[True]) is float
    assert table == pytest.approx({True: 1 / 3, False: 2 / 3})

    def unlikely(random):
        for _ in range(1000):
            random.dist({None: math.exp(-5)})
        return random.flip(0.25)

    assert float(exact_reify(unlikely).normalise()[True]) == pytest.approx(0.25)


def test_an_equal_float_does_not_make_a_fraction_approximate():
    assert type(exact_reify(lambda random: random.flip(2**-40))[True]) is float
    assert type(exact_reify(lambda random: random.flip(F(1, 2**40)))[True]) is F


@pytest.mark.parametrize(
    "items", [lambda: [1, 2, 2], lambda: (2, 1, 2), lambda: iter([1, 2, 2]), lambda: np.array([1, 2, 2])]
)
def test_uniform_counts_repeats(items):
    assert exact_reify(lambda random: random.uniform(items())) == {1: F(1, 3), 2: F(2, 3)}


def test_options_may_be_fresh_mutable_or_incomparable():
    class Box:
        def __init__(self, content):
            self.content = content

    def program(random):
        boxes, rows = [Box(1), Box(2)], [[1], [2]]
        box, row = random.uniform(boxes), random.uniform(rows)
        array = random.uniform([np.zeros(2), np.ones(2)])
        random.uniform([float("nan"), lambda: 0])
        row.append(box.content)
        return any(box is b for b in boxes) and len(row) == 2 and array.sum() == 2

    assert exact_reify(program) == minds.explore(minds.reify(program)).finished == {True: 0.5, False: 0.5}


def test_drawing_without_replacement_from_a_list_that_shrinks():
    def deal(random):
        deck, hand = [1, 2, 3], []
        while deck:
            hand.append(random.uniform(deck))
            deck.remove(hand[-1])
        return tuple(hand)

    assert list(exact_reify(deal).values()) == [F(1, 6)] * 6


def test_a_seed_fixes_the_draws_in_every_process():
    code = "from pdel import minds; r = minds.Random(3); print([r.uniform(set('abcdef')) for _ in range(20)])"
    code += "; import sys; print([m for m in ('numpy', 'lark', 'sympy') if m in sys.modules])"
    outputs = {
        subprocess.run([sys.executable, "-c", code], env={"PYTHONHASHSEED": seed}, capture_output=True).stdout
        for seed in "12"
    }
    assert len(outputs) == 1
    assert outputs.pop().splitlines()[1] == b"[]"


def test_the_outermost_source():
    random = minds.Random(0)
    assert 0 <= random.uniform(range(10**15)) < 10**15
    assert 700 < sum(random.dist({0: 1, 1: 3, 2: 0}) for _ in range(1000)) < 800
    assert random.flip(1) and not random.flip(0)
    x = random.lazy(lambda: random.uniform(range(10**9)))
    assert exact_reify(lambda inner: (inner.flip(), x())[1]) == {x(): 1}
    assert random.once(lambda: 7) == 7


def test_a_lazy_value_is_drawn_once_and_only_if_used():
    def program(random):
        coins = [random.lazy(random.flip) for _ in range(200)]
        random.lazy(random.fail)
        return coins[0](), coins[0]()

    assert exact_reify(program) == {(True, True): F(1, 2), (False, False): F(1, 2)}


@pytest.mark.parametrize(
    "reason",
    [
        lambda random, program: exact_reify(program),
        lambda random, program: minds.rejection_reify(random, program, samples=2),
        lambda random, program: minds.sample_reify(random, program, samples=2, depth=0),
        lambda random, program: exact_reify(
            lambda middle: next(iter(minds.sample_reify(middle, program, 1)))
        ),
    ],
)
def test_an_outer_lazy_value_is_not_redrawn_inside(reason):
    def outer(random):
        x = random.lazy(lambda: random.flip(0.25))
        return tuple(reason(random, lambda inner: (heads(3)(inner), x())[1])), x()

    assert exact_reify(outer) == {((True,), True): F(1, 4), ((False,), False): F(3, 4)}


def test_an_outer_draw_inside_is_made_once_for_the_traces_that_share_it():
    def outer(random):
        def inner(own):
            x, y = random.flip(), random.lazy(random.flip)
            heads(2)(own)
            return x, y()

        return tuple(exact_reify(lambda middle: middle.dist(exact_reify(inner))))

    assert exact_reify(outer) == {((x, y),): F(1, 4) for x in (True, False) for y in (True, False)}


def test_an_inner_program_can_fail_the_outer_world():
    def outer(random):
        x = random.flip()
        exact_reify(lambda inner: random.fail() if x and inner.flip() else None)
        return x

    assert exact_reify(outer) == {False: F(1, 2)}


def test_a_sampler_hands_back_the_objects_of_the_present_run():
    def outer(random):
        people = [object(), object()]
        table = minds.sample_reify(random, lambda inner: people[heads(4)(inner) % 2], samples=2)
        return set(table) <= set(people)

    assert exact_reify(outer) == {True: 1}


def test_inference_may_be_cached_or_seeded_inside_a_program():
    @functools.cache
    def belief(count):
        return exact_reify(heads(count)), minds.sample_reify(minds.Random(1), heads(4), samples=5)

    def program(random):
        return random.dist(belief(1)[0]) + random.dist(belief(2)[0])

    assert exact_reify(program) == exact_reify(heads(3))


def test_explore_forces_one_level_more_than_its_depth():
    tree = minds.reify(heads(3))
    assert [branch.weight for branch in tree.branches] == [F(1, 2)] * 2
    assert [len(minds.explore(tree, depth).branches) for depth in range(3)] == [4, 8, 0]
    assert minds.explore(tree, 2).finished == exact_reify(heads(3))
    assert minds.explore(minds.explore(tree, 0), 1) == minds.explore(tree, 2)
    assert [branch.weight for branch in tree.branches[0].force().branches] == [F(1, 4)] * 2
    assert minds.reify(lambda random: 5) == ({5: 1}, ())


def test_what_is_found_before_the_first_pick_counts_in_full():
    def program(random):
        return "early" if random.flip(0.1) else heads(5)(random)

    table = minds.sample_reify(minds.Random(0), program, samples=3, depth=0)
    assert (table["early"], table.total()) == (F(1, 10), 1)


def test_collate_and_at_least():
    assert minds.collate([("a", 0.1), ("b", 1), ("a", 0.2), ("c", 0)], {"b": 1}) == {"a": F(3, 10), "b": 2}
    table = exact_reify(either)
    assert minds.collate(minds.explore(minds.reify(either), 1)) == table
    assert minds.at_least(0.25, (True, True), table)
    assert not minds.at_least(0.3, (True, True), table)
    assert minds.at_least(0.3, (True, True), table.normalise())
    assert minds.at_least(0.1, "a", Distribution({"a": F(1, 10)}))  # the double 0.1 is above 1/10
    assert minds.at_least(0, "absent", {}) and not minds.at_least(0.01, "absent", {})


@pytest.mark.parametrize("infer", [exact_reify, lambda program: minds.explore(minds.reify(program))])
def test_work_after_the_choices_or_under_once_is_not_repeated(infer):
    done = []

    def program(random):
        x = random.flip()
        y = random.once(lambda: done.append("before") or x)
        heads(3)(random)
        done.append("after")
        return y

    assert minds.collate(infer(program)) == {True: F(1, 2), False: F(1, 2)}
    assert (done.count("before"), done.count("after")) == (2, 16)


def test_once_holds_in_a_search_that_is_long_enough_to_be_probed_for_endless_loops():
    done = []

    def program(random):
        random.once(lambda: done.append("start"))
        x = random.flip()
        random.once(lambda: done.append(x))
        random.uniform(range(1500))

    exact_reify(program)
    assert done == ["start", True, False]


def test_a_nested_sampler_does_not_start_afresh_for_each_of_its_picks():
    done = []

    def inner(random):
        done.append(heads(4)(random))
        return done[-1]

    exact_reify(lambda random: minds.sample_reify(random, inner, samples=1))
    assert len(done) == 16


@pytest.mark.parametrize("caught", [Exception, BaseException])
def test_handlers_in_a_program_do_not_break_suspension(caught):
    def guarded(action):
        try:
            return action()
        except caught:
            return "caught"

    def inner(random):
        return guarded(lambda: either(random)), guarded(random.flip)

    def outer(random):
        return guarded(lambda: minds.sample_reify(random, inner, samples=1))

    def bare(random):
        return minds.sample_reify(random, lambda random: (either(random), random.flip()), samples=1)

    assert exact_reify(inner) == exact_reify(lambda random: (either(random), random.flip()))
    assert minds.explore(minds.reify(outer)).finished == exact_reify(bare)


def test_a_programs_own_exceptions_pass_through_and_leave_no_state():
    with pytest.raises(ZeroDivisionError):
        exact_reify(lambda random: exact_reify(lambda inner: 1 / inner.flip()))
    assert minds.Random(0).flip(1)

    def recovers(random):
        try:
            random.once(lambda: 1 / 0)
        except ZeroDivisionError:
            return heads(2)(random)

    assert exact_reify(recovers) == exact_reify(heads(2))


def test_threads_do_not_share_levels():
    def job(seed):
        return minds.sample_reify(minds.Random(seed), lambda r: r.dist(exact_reify(heads(5))), samples=5)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(job, range(8))) == [job(seed) for seed in range(8)]
