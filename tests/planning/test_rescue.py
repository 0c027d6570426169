from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest

from pdel.planning import Belief, ImpossibleObservation
from pdel.planning.rescue import Episode, FactoredBelief, World, ambulance_problem, compare, play
from pdel.planning.rescue.experiment import Estimate, score, student
from pdel.planning.rescue.factored import RATES
from pdel.planning.rescue.habits import HABITS, HandDesigned, Rescuer, Trail
from pdel.planning.rescue.lookahead import Lookahead
from pdel.planning.rescue.world import State, View, grid_of


def test_digging_and_moving():
    grid, state = grid_of(2), State((2, 2, 1, 0), (0, 0, 1, 2, 2, 3, 3))
    after, freed = grid.act(state, ["dig", "dig", "dig", "dig", "dig", "up", "right"])
    assert (after, freed) == (State((0, 1, 0, 0), (0, 0, 1, 2, 2, 1, 3)), 2)


def test_the_simulation_has_the_stated_rates():
    world, changes = World(30, 1), Counter()
    assert world.state.depths.count(2) / 900 == pytest.approx(1 / 4, abs=0.05)
    for _ in range(100):
        before = world.state.depths
        world.step(["left"])
        changes.update(zip(before, world.state.depths, strict=True))
    assert changes[0, 2] / (changes[0, 2] + changes[0, 0]) == pytest.approx(1 / 20, rel=0.07)
    assert changes[2, 0] / (changes[2, 0] + changes[2, 2]) == pytest.approx(1 / 10, rel=0.07)


def test_paired_runs_differ_only_where_the_agents_dig():
    digger, walker = World(4, 1, seed=3), World(4, 1, seed=3)
    for _ in range(200):
        digger.step(["dig"])
        walker.step(["up"])
        pairs = enumerate(zip(digger.state.depths, walker.state.depths, strict=True))
        assert {cell for cell, (a, b) in pairs if a != b} <= set(digger.state.positions)
    assert digger.rescued > walker.rescued == 0


def errors(agents, responders, seed):
    """The factored belief's worst errors over an episode on 2×2: in a cell, in the rate, in a habit."""
    worst, exact, action = np.zeros(3), None, "dig"
    for world, team, actions in play(Episode(2, agents, responders, 10, seed)):
        factored = team[0].belief
        if exact is None:
            problems = {rate: ambulance_problem(2, world.state.positions, rate) for rate in RATES}
            machines = [Rescuer(habit, 1) for habit in factored.habits]
            exact = Belief(problems.values(), [machines] * (agents - 1), memory=0)
        exact, action = exact.update(action, factored.view), actions and actions[0]
        cells = np.zeros((4, 3))
        for state, p in exact.state.items():
            cells[range(4), state.depths] += float(p)
        rates, habits = exact.dynamics, exact.strategy(1) if agents > 1 else {}
        now = [
            abs(cells - [list(factored.depth(cell).values()) for cell in range(4)]).max(),
            max(abs(rates[problem] - factored.rate[rate]) for rate, problem in problems.items()),
            max((abs(p - factored.strategy(1)[m.habit.name]) for m, p in habits.items()), default=0),
        ]
        worst = np.maximum(worst, now)
    return worst


@pytest.mark.parametrize("seed", range(2))
def test_the_factored_belief_is_exact_for_one_agent(seed):
    assert errors(1, 1, seed).max() < 1e-12


@pytest.mark.parametrize("seed", range(4))
def test_the_factored_belief_is_close_for_two(seed):
    assert all(errors(2, 1 + seed % 2, seed) < [0.05, 0.05, 0.2])


def test_an_agent_learns_the_rate_and_her_teammates():
    *_, (_, team, _) = play(Episode(4, 3, 2, 400, rate=Fraction(1, 20)))
    belief = team[0].belief
    assert belief.rate[Fraction(1, 20)] > 0.95
    assert belief.strategy(2)["hand-designed"] > 0.95


@pytest.mark.parametrize("kind", HABITS)
def test_each_habit_is_recognised(kind):
    world = World(5, 2, seed=1)
    belief = FactoredBelief(5, 0, world.state.view(0))
    habit = belief.habits[HABITS.index(kind)]
    node, random = habit.advance(None, world.state.view(1)), np.random.default_rng(0)
    for _ in range(60):
        actions = [belief.best_response().action, str(random.choice(habit.intends(node, 1)))]
        world.step(actions)
        belief, node = (
            belief.update(actions[0], world.state.view(0)),
            habit.advance(node, world.state.view(1)),
        )
    assert belief.strategy(1)[kind.name] > 0.95


def test_an_impossible_view_keeps_the_belief():
    belief = FactoredBelief(3, 0, View(0, (0, 8)))
    before = [belief.depth(cell) for cell in range(9)], belief.rate
    for view in View(1, (1, 8)), View(0, (1, 0)), View(0, (3, 8)), View(0, (1,)), View(7, (1, 8)):
        with pytest.raises(ImpossibleObservation):
            belief.update("right", view)
    assert ([belief.depth(cell) for cell in range(9)], belief.rate) == before


def test_a_responder_digs_unless_an_earlier_teammate_will_finish():
    assert FactoredBelief(3, 0, View(2, (4,))).best_response().action == "dig"
    assert FactoredBelief(3, 0, View(0, (4,))).best_response().action != "dig"
    first, second = (FactoredBelief(3, i, View(depth, (4, 3))) for i, depth in enumerate([2, 0]))
    together = View(1, (4, 4))
    assert first.update("dig", together).best_response().action == "dig"
    assert second.update("right", together).best_response().action != "dig"


def test_lookahead_leaves_a_cell_to_the_teammate_who_is_about_to_enter_it():
    outlook = Trail.begin(grid_of(3), (0, 2)).outlook(0.05)
    alone = np.ones((7, 9))
    free = Lookahead(grid_of(3), outlook, 0, alone).options()
    alone[1, 1] = 0
    taken = Lookahead(grid_of(3), outlook, 0, alone).options()
    assert taken[1][0] < free[1][0] and taken[1][0] < taken[3][0]


def test_the_baseline_takes_the_best_chance_per_distance_out_of_the_way():
    habit = HandDesigned(grid_of(3), 0.05)
    outlook = Trail.begin(habit.grid, (0,)).outlook(0.05)
    assert habit.plot(outlook._replace(chances=[0, 0.1, 0.3, 0.12, 0, 0, 0, 0, 0.3]), ()) == ((1, 2),)
    outlook = (
        Trail.begin(habit.grid, (0, 2)).outlook(0.05)._replace(chances=[0, 0.3, 0, 0.1, 0, 0.1, 0, 0, 0])
    )
    assert habit.plot(outlook, ()) == ((1,), (5,))


def test_a_team_in_a_crowded_grid_still_rescues():
    assert score(Episode(2, 6, 6, 100)).rescued > 5 < score(Episode(2, 6, 0, 100)).rescued


@pytest.mark.parametrize("rate", [Fraction(1, 20), Fraction(1, 2)])
def test_luck_has_no_bias_and_explains_the_noise(rate):
    scores = [score(Episode(3, 3, 0, 20, seed, rate)) for seed in range(200)]
    luck = Estimate.of([luck for _, luck in scores])
    assert abs(luck.mean) < 1.5 * luck.margin
    assert Estimate.of([n - luck for n, luck in scores]).margin < Estimate.of([n for n, _ in scores]).margin


@pytest.mark.parametrize(("side", "agents", "least"), [(7, 5, 0), (3, 7, -1)])
def test_best_response_gains_with_room_and_holds_together_in_a_crowd(side, agents, least):
    assert compare([(side, agents)], episodes=3)[0].adjusted_gain.mean > least


def test_intervals_are_students():
    assert [round(student(n), 3) for n in (1, 2, 9, 30, 120)] == [12.706, 4.303, 2.262, 2.042, 1.980]
    assert str(Estimate.of([1, 2, 3])) == "2.00 ± 2.48"


def test_the_seed_alone_decides():
    settings = {"episodes": 3, "steps": 20}
    results = compare([(3, 2), (4, 3)], **settings)
    with ThreadPoolExecutor(3) as pool:
        assert compare([(4, 3)], map=pool.map, **settings) == results[1:]
    assert compare([(3, 2), (4, 3)], seed=1, **settings) != results
    assert compare([(4, 3)], responders=0, **settings)[0].gain == (0, 0)
