"""Planning the slow and obvious way, on whole histories, and random problems to try it on."""

from fractions import Fraction
from itertools import product
from pathlib import Path

from pdel.planning import Machine, Problem

EXAMPLES = Path(__file__).parents[2] / "examples" / "planning"
SHARED = Path(__file__).parents[3] / "shared" / "pomdp"


def random_chances(random, values):
    weights = {value: random.randint(1, 4) for value in random.sample(values, random.randint(1, 2))}
    return {value: Fraction(weight, sum(weights.values())) for value, weight in weights.items()}


def random_problem(random, agents, actions="abc"):
    outcomes = list(product(range(3), product("xy", repeat=agents), [-1, 0, 2]))
    table = {
        key: random_chances(random, outcomes) for key in product(range(3), product(actions, repeat=agents))
    }
    start = random_chances(random, [0, 1, 2])
    return Problem([list(actions)] * agents, start, lambda *key: table[key], observations=["xy"] * agents)


def random_machine(random):
    nodes = range(random.randint(1, 3))
    return Machine(
        {n: (random_chances(random, list("abc")), {o: random.choice(nodes) for o in "xy"}) for n in nodes}
    )


def histories(dynamics, teammates):
    """A list of (probability, problem, state, machines, what each teammate has seen)."""
    return [
        (p * q * product_of(w for _, w in team), problem, state, [m for m, _ in team], [()] * len(team))
        for problem, p in dynamics.items()
        for state, q in problem.start.items()
        for team in product(*(prior.items() for prior in teammates))
    ]


def product_of(numbers):
    result = Fraction(1)
    for number in numbers:
        result *= number
    return result


def replay(machine, seen):
    node = machine.start
    for observation in seen:
        node = machine.edges[node][observation]
    return machine.act(node).items()


def step(worlds, me, action):
    """The expected reward and the histories after each observation. Nothing is normalised or merged."""
    reward, after = 0, {}
    for p, problem, state, machines, seen in worlds:
        for choices in product(*map(replay, machines, seen)):
            actions = [choice for choice, _ in choices]
            actions.insert(me, action)
            for (there, observations, gain), q in problem.step(state, tuple(actions)).items():
                chance = p * q * product_of(w for _, w in choices)
                theirs = list(observations)
                mine = theirs.pop(me)
                longer = [(*old, new) for old, new in zip(seen, theirs, strict=True)]
                after.setdefault(mine, []).append((chance, problem, there, machines, longer))
                reward += chance * gain
    return reward, after


def q_value(worlds, me, action, steps, discount, worth=lambda state: 0):
    reward, after = step(worlds, me, action)
    for rest in after.values():
        if steps == 1:
            reward += discount * sum(p * worth(state) for p, _, state, _, _ in rest)
        else:
            actions = rest[0][1].actions[me]
            reward += discount * max(q_value(rest, me, a, steps - 1, discount, worth) for a in actions)
    return reward


def follow(worlds, me, graph, node, discount):
    """The value of acting as a policy graph says."""
    reward, after = step(worlds, me, graph.nodes[node]["action"])
    for _, target, observation in graph.out_edges(node, data="observation"):
        reward += discount * follow(after[observation], me, graph, target, discount)
    return reward
