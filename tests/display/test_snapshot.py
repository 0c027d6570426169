from collections import Counter
from fractions import Fraction

import pytest

import pdel
from pdel.display import looking
from pdel.display import snapshot as listing
from pdel.display.snapshot import snapshot
from pdel.semantics.state import member_name
from pdel.values.python import to_python
from tests.display.scenes import ENGINES, MUDDY, example, story
from tests.oracle.worlds import NARRATOR
from tests.properties.comparing import comparable
from tests.properties.stories import seeds


def conditioned(worlds, owner, label):
    lowest = min(world.mass[owner][0] for world in worlds)
    totals = Counter()
    for world in worlds:
        if world.mass[owner][0] == lowest:
            totals[label(world)] += world.mass[owner][1]
    return frozenset((key, weight / totals.total()) for key, weight in totals.items())


def gathered(labels, chances):
    totals = Counter()
    for position, chance in chances:
        totals[labels[position]] += to_python(chance)
    return frozenset((+totals).items())


@pytest.mark.parametrize("seed", seeds(12))
@pytest.mark.parametrize("most", [4, 1000])
def test_worlds_and_cells_are_the_oracles(seed, most):
    told = story(seed)
    worlds = told.space.worlds
    for engine in ENGINES:
        found = snapshot(pdel.Scenario(told.text, engine=engine), most=most)
        assert len(found.worlds) <= most and (most == 4 or not found.projected)

        def label(world, names=found.variables):
            values = {member_name(key[0], tuple(map(int, key[1:]))): v for key, v in world.values.items()}
            return tuple(comparable(values[name]) for name in names)

        labels = [comparable(to_python(world.values)) for world in found.worlds]
        actual = [world for world in worlds if world.actual]
        assert set(labels) == set(map(label, worlds))
        assert {labels[at] for at, world in enumerate(found.worlds) if world.actual} == set(
            map(label, actual)
        )
        chances = enumerate(world.probability for world in found.worlds)
        assert gathered(labels, chances) == conditioned(actual, NARRATOR, label)
        for name, agent in zip(found.agents, told.space.agents, strict=True):
            cells = [[w for w in worlds if w.seen[agent] == world.seen[agent]] for world in worlds]
            assert {
                (frozenset(labels[at] for at in cell.worlds), gathered(labels, cell.posterior.items()))
                for cell in found.cells(name)
            } == {(frozenset(map(label, cell)), conditioned(cell, agent, label)) for cell in cells}
            if not found.projected:
                assert sorted(at for cell in found.cells(name) for at in cell.worlds) == [*range(len(labels))]


@pytest.mark.parametrize("seed", seeds(6))
def test_both_ways_to_compare_the_cells_of_a_projection_agree(seed, monkeypatch):
    scenario = pdel.Scenario(story(seed).text, engine=ENGINES[seed % 2])
    by_group, by_cell = snapshot(scenario, most=4), snapshot(scenario, most=4)
    cells = list(map(by_group.cells, by_group.agents))
    monkeypatch.setattr(listing, "_COMPARED", 0)
    assert list(map(by_cell.cells, by_cell.agents)) == cells


@pytest.mark.parametrize("seed", seeds(6))
def test_the_way_for_large_spaces_gives_true_cells_that_cover_the_worlds(seed, monkeypatch):
    scenario = pdel.Scenario(story(seed).text, engine=ENGINES[seed % 2])
    whole = snapshot(scenario, most=4)
    cells = {agent: whole.cells(agent) for agent in whole.agents}
    for module in looking, listing:
        monkeypatch.setattr(module, "SWEPT", 0)
    sampled = snapshot(scenario, most=4)
    assert sampled.worlds == whole.worlds
    for agent in whole.agents:
        assert set(sampled.cells(agent)) <= set(cells[agent])
        assert {at for cell in sampled.cells(agent) for at in cell.worlds} == set(range(len(whole.worlds)))


@pytest.mark.parametrize("engine", ENGINES)
def test_worlds_with_equal_values_stay_apart_only_if_something_tells_them_apart(engine):
    source = "agents A\nX ~ uniform(1..2)\nY ~ uniform(1..3)\ntell A: Y = 1\nforget Y"
    found = snapshot(pdel.Scenario(source, engine=engine))
    assert [world.values for world in found.worlds] == [(1,), (1,), (2,), (2,)]
    assert sorted(to_python(world.probability) * 6 for world in found.worlds) == [1, 1, 2, 2]
    assert [cell.worlds for cell in found.cells("A")] == [(0, 2), (1, 3)]


def test_a_projection_on_formulas_and_families():
    found = snapshot(pdel.Scenario(MUDDY), "count(muddy) > 1, muddy[1]")
    assert found.projected and found.variables == ["count(muddy) > 1", "muddy[1]"]
    assert [world.actual for world in found.worlds] == [False, False, False, True]
    assert snapshot(pdel.Scenario(MUDDY), ["muddy"]).variables == ["muddy[1]", "muddy[2]", "muddy[3]"]


def test_a_variable_with_more_values_than_can_be_listed_is_passed_over():
    scenario = pdel.Scenario("let S = 0\n" + MUDDY, n=160, engine="diagram")
    scenario.run("set S = sum(I(muddy[i]) * 2^i for i in 1..n)")
    found = snapshot(scenario, most=8)
    assert (found.size, found.variables) == (2**160, ["muddy[1]", "muddy[2]", "muddy[3]"])
    assert not found.complete and "S" in found.omitted
    assert found.cells("child[1]")[-1].posterior == {3: Fraction(1, 2), 7: Fraction(1, 2)}
    with pytest.raises(pdel.PdelError, match="with `S` there are more than 64 combinations"):
        snapshot(scenario, "S")


def test_unknown_names_get_a_hint():
    scenario = example("monty_hall")
    with pytest.raises(pdel.PdelError, match="did you mean `opened`"):
        snapshot(scenario, "opend")
    with pytest.raises(pdel.PdelError, match="did you mean `Host`"):
        snapshot(scenario).cells("host")
