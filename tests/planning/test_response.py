from fractions import Fraction
from itertools import product
from random import Random

import networkx
import pytest

import pdel
from pdel.planning import (
    Belief,
    ImpossibleObservation,
    Machine,
    Problem,
    all_machines,
    best_joint_policy,
    best_response,
    load,
    load_machines,
)
from pdel.values.distribution import Distribution
from pdel.values.errors import LimitExceeded, PdelError
from pdel.values.limits import limits
from tests.planning import oracle
from tests.planning.oracle import EXAMPLES

THIRD, HALF = Fraction(1, 3), Fraction(1, 2)


def setting(seed, **options):
    random = Random(seed)
    agents = 1 + seed % 3
    dynamics = {oracle.random_problem(random, agents): p for p in (THIRD, 2 * THIRD)}
    teammates = [{oracle.random_machine(random): HALF for _ in range(2)} for _ in range(agents - 1)]
    me = random.randrange(agents)
    return Belief(dynamics, teammates, agent=me, **options), oracle.histories(dynamics, teammates), me


@pytest.mark.parametrize("seed", range(24))
def test_q_values_and_policy_match_brute_force(seed):
    belief, worlds, me = setting(seed)
    horizon, discount = 4 - seed % 3, [1, Fraction(9, 10), HALF, 0][seed % 4]
    plan = best_response(belief, horizon, discount=discount)
    assert plan.q == {a: oracle.q_value(worlds, me, a, horizon, discount) for a in "abc"}
    assert plan.value == plan.q[plan.action] == max(plan.q.values())
    assert oracle.follow(worlds, me, plan.policy, plan.policy.graph["start"], discount) == plan.value


@pytest.mark.parametrize("seed", range(6))
def test_heuristic_values_the_beliefs_at_the_horizon(seed):
    belief, worlds, me = setting(seed)
    plan = best_response(
        belief, 2, discount=0.5, heuristic=lambda b: sum(7 * s * p for s, p in b.state.items())
    )
    assert plan.q == {a: oracle.q_value(worlds, me, a, 2, HALF, lambda state: 7 * state) for a in "abc"}


@pytest.mark.parametrize("seed", range(12))
def test_updates_match_brute_force(seed):
    belief, worlds, me = setting(seed, memory=None)
    for action in "abc":
        _, after = oracle.step(worlds, me, action)
        chances = {seen: sum(world[0] for world in rest) for seen, rest in after.items()}
        assert belief.predict(action) == Distribution(chances).normalise()
        belief, worlds = belief.update(action, min(after)), after[min(after)]
    assert belief.dynamics == Distribution((w[1], w[0]) for w in worlds).normalise()
    assert belief.state == Distribution((w[2], w[0]) for w in worlds).normalise()
    assert isinstance(belief.models, Distribution) and belief.models.total() == 1
    for slot, j in enumerate(belief.others):
        assert belief.strategy(j) == Distribution((w[3][slot], w[0]) for w in worlds).normalise()
        assert belief.seen(j) == Distribution((w[4][slot], w[0]) for w in worlds).normalise()
    assert best_response(belief, 1).q == {
        a: oracle.q_value(worlds, me, a, 1, 1) / sum(w[0] for w in worlds) for a in "abc"
    }


@pytest.mark.parametrize(("seed", "agents"), [(0, 2), (1, 2), (2, 2), (3, 3)])
def test_joint_policy_is_the_best_of_all(seed, agents):
    problem = oracle.random_problem(Random(seed), agents, "ab")
    trees = [
        Machine({0: (a, {"x": 1, "y": 2}), 1: (b, {}), 2: (c, {})}) for a, b, c in product("ab", repeat=3)
    ]

    def value(first, *others):
        return oracle.follow(oracle.histories({problem: 1}, [{m: 1} for m in others]), 0, first.graph(), 0, 1)

    plan, machines = best_joint_policy(problem, 2)
    teams = product(trees, repeat=agents - 1)
    best = max(
        oracle.q_value(oracle.histories({problem: 1}, [{m: 1} for m in t]), 0, a, 2, 1)
        for t in teams
        for a in "ab"
    )
    assert plan.value == best == value(*machines)


def test_the_published_dec_tiger_value():
    belief = Belief(load(EXAMPLES / "team-tiger.dpomdp"), [load_machines(EXAMPLES / "careful.json")])
    plan = best_response(belief, 3)
    assert plan.value == Fraction("5.1908125")
    assert isinstance(plan.policy, networkx.MultiDiGraph) and len(plan.policy) == 6
    assert best_response(Belief(belief.problem, [plan.machine], agent="bob"), 3).value == plan.value


@pytest.mark.parametrize("days", [1, 3, 4])
def test_the_scenario_has_the_planners_q_values(days):
    scenario = pdel.Scenario(
        (EXAMPLES.parent / "teammate.pdel").read_text().partition("\nask ")[0], days=days
    )
    belief = Belief(load(EXAMPLES / "meeting.dpomdp"), [load_machines(EXAMPLES / "bob.json")])
    assert best_response(belief, days).q == {a: scenario.value(f'Q(["{a}"], 0)') for a in ("cafe", "park")}


def test_an_impossible_observation_keeps_the_belief():
    belief = Belief(load(EXAMPLES / "meeting.dpomdp"), [Machine.always("park")])
    before = belief.models
    with pytest.raises(ImpossibleObservation, match="possible observations: 'alone'"):
        belief.update("cafe", "met")
    with pytest.raises(ImpossibleObservation, match="no strategy would have done"):
        belief.update("cafe", "alone", did={"bob": "cafe"})
    assert belief.models == before


def test_an_action_that_is_seen_tells_more_than_its_effect():
    belief = Belief(load(EXAMPLES / "meeting.dpomdp"), [load_machines(EXAMPLES / "bob.json")])
    assert belief.update("cafe", "alone").next_action("bob") == {
        "cafe": Fraction(2, 7),
        "park": Fraction(5, 7),
    }
    seen = belief.update("cafe", "alone", did={"bob": "cafe"})
    assert seen.next_action("bob") == {"cafe": 2 * THIRD, "park": THIRD}


@pytest.mark.parametrize(
    ("actions", "observations", "size"), [("ab", "xy", 3), ("abc", "xy", 2), ("ab", "x", 3)]
)
def test_all_machines_has_each_behaviour_once(actions, observations, size):
    def behaviour(labels, edges):
        nodes, trace = [0], [labels[0]]
        for _ in range(2 * size - 1):
            nodes = [edges[node][o] for node in nodes for o in observations]
            trace += [labels[node] for node in nodes]
        return tuple(trace)

    rows = [
        dict(zip(observations, row, strict=True)) for row in product(range(size), repeat=len(observations))
    ]
    every = {behaviour(a, e) for a in product(actions, repeat=size) for e in product(rows, repeat=size)}
    assert sorted(behaviour(m.actions, m.edges) for m in all_machines(actions, observations, size)) == sorted(
        every
    )


def test_a_long_horizon_takes_no_stack():
    problem = Problem([["go"]], {0: 1}, lambda state, actions: {(1 - state, ("tick",), state): 1})
    assert best_response(problem, 5000).value == 2500


def test_too_much_is_refused(monkeypatch):
    tiger, team = load(EXAMPLES / "tiger.POMDP"), load(EXAMPLES / "team-tiger.dpomdp")
    for name, work in [
        ("lookahead", lambda: best_response(tiger, 10**12)),
        ("machines", lambda: best_joint_policy(team, 10**12)),
        ("machines", lambda: all_machines("abc", "xyz", 10**9)),
    ]:
        with pytest.raises(LimitExceeded, match=f"--limit {name}="):
            work()
    monkeypatch.setattr(limits, "lookahead", 5000)
    monkeypatch.setattr(limits, "models", 10)
    with pytest.raises(LimitExceeded, match="shorter horizon"):
        best_response(tiger, 50)
    with pytest.raises(LimitExceeded, match="fewer hypotheses"):
        Belief(team, [all_machines(team.actions[1], team.observations[1], 2)])


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda p: Belief(p), "has 1 teammate"),
        (lambda p: Belief(p, ["listen"]), "no hypothesis about a teammate"),
        (lambda p: Belief(p, [[]]), "nothing of positive weight"),
        (lambda p: Belief(p, [Machine.always("lisen")]), "did you mean `listen`"),
        (lambda p: Belief(p, [Machine({0: ("listen", {"left": 0})})]), "not an observation of agent bob"),
        (lambda p: Belief(p, [Machine.always("listen")], agent="eve"), "`eve` is not an agent"),
        (lambda p: Belief(p, [Machine.always("listen")]).update("run", "hear-left"), "not an action"),
        (lambda p: Machine({0: ("listen", {"*": 1})}), "`1` is not a node"),
        (lambda p: best_response(Belief(p, [Machine({0: ("listen", {})})]), 2), "no edge from node `0`"),
        (lambda p: best_joint_policy(p, 0), "the horizon is 0"),
        (lambda p: best_joint_policy(p, 1, discount=2), "not between 0 and 1"),
        (
            lambda p: best_response(Problem([["a"]], {0: 1}, lambda *_: {(0, ("o",), 0): 0.5}), 1),
            "sums to 0.5",
        ),
        (lambda p: best_response(Problem([["a"]], {0: 1}, lambda *_: {(0, "o", 0): 1}), 1), "an outcome is"),
    ],
)
def test_mistakes_are_explained(work, message):
    with pytest.raises(PdelError, match=message):
        work(load(EXAMPLES / "team-tiger.dpomdp"))
