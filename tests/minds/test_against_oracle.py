"""Inference on random programs, against the slow evaluator and against its own theory."""

from fractions import Fraction

import pytest

from pdel import minds
from tests.minds import oracle
from tests.minds.oracle import random_program


def mean_table(tables):
    return minds.collate((value, p * w) for table, p in tables.items() for value, w in table.items())


@pytest.mark.parametrize("seed", range(60))
def test_exact_inference_and_the_tree(seed):
    program = random_program(seed, None, height=6)
    assert minds.exact_reify(program) == oracle.exact_reify(program)
    tree = minds.reify(program)
    assert minds.explore(tree) == (oracle.exact_reify(program), ())
    for depth in range(3):
        table, branches = oracle.explore(program, depth)
        explored = minds.explore(tree, depth)
        assert explored.finished == table
        assert [branch.weight for branch in explored.branches] == [weight for weight, _ in branches]


@pytest.mark.parametrize("seed", range(60))
def test_the_importance_sampler_is_unbiased_and_follows_its_definition(seed):
    samples, depth = 1 + seed % 2, seed % 3 // 2
    program = random_program(seed, None, height=8 - samples)
    tables = minds.exact_reify(lambda random: minds.sample_reify(random, program, samples, depth))
    assert tables.total() == 1
    assert mean_table(tables) == oracle.exact_reify(program)
    assert tables == oracle.exact_reify(lambda random: oracle.sample_reify(random, program, samples, depth))


def test_those_programs_leave_something_to_chance():
    def tables(program):
        return minds.exact_reify(lambda random: minds.sample_reify(random, program, 1, 0))

    assert sum(len(tables(random_program(seed, None, height=7))) > 1 for seed in range(0, 60, 2)) >= 15


@pytest.mark.parametrize("seed", range(30))
def test_the_rejection_sampler_is_unbiased(seed):
    program = random_program(seed, None, height=4)
    tables = minds.exact_reify(lambda random: minds.rejection_reify(random, program, samples=2))
    assert tables.total() == 1
    assert mean_table(tables) == oracle.exact_reify(program)


@pytest.mark.parametrize("seed", [seed for seed in range(80) if seed != 56])  # that one is huge
def test_nested_reasoners_with_lazy_values_of_outer_levels(seed):
    levels = 1 + (seed % 4 == 0)
    ours = random_program(seed, minds, height=4 - levels, levels=levels)
    expected = oracle.exact_reify(random_program(seed, oracle, height=4 - levels, levels=levels))
    assert minds.exact_reify(ours) == expected
    assert minds.explore(minds.reify(ours)).finished == expected


@pytest.mark.parametrize("height", [1, 2, 3, 4])
def test_a_kept_step_never_carries_one_outer_world_into_another(height):
    """The innermost program reads a lazy value two levels out, and only after its sampler's first pick."""

    def nest(minds):
        def outer(random):
            secret = random.lazy(random.flip)

            def inner(random):
                return (sum(random.flip() for _ in range(height)) == 1) and secret()

            def middle(random):
                if random.flip():
                    return secret()
                return minds.sample_reify(random, inner, 1, 0).weight(True)

            return minds.sample_reify(random, middle, 1, 0), secret()

        return minds.exact_reify(outer)

    assert nest(minds) == nest(oracle)


def test_probing_a_long_search_for_endless_loops_changes_no_outer_world():
    def outer(random):
        def inner(own):
            if own.uniform(range(1100)) == 1099:
                random.dist({None: Fraction(1, 2)})

        return minds.exact_reify(inner).total()

    assert minds.exact_reify(outer) == {1: Fraction(1, 2)}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("sampler", [minds.rejection_reify, minds.sample_reify])
def test_sampling_from_the_outermost_source_converges(seed, sampler):
    program = random_program(seed, None, height=6)
    exact, sampled = minds.exact_reify(program), sampler(minds.Random(seed), program, 1500)
    assert set(sampled) <= set(exact)
    for value, weight in exact.items():
        assert abs(sampled.weight(value) - weight) < 0.08 * max(1, exact.total())
