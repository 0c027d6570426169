"""Planning: the tiger problem beside pomdp-py, and a decision in the ambulance world."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from pathlib import Path

from benchmarks.harness import HERE, PEERS, Goal, Program, Row, in_process, pdel_command

Work = Callable[[], list[object]]
EXAMPLES = HERE.parent / "examples" / "planning"


def rows(scratch: Path) -> Iterator[Row]:
    yield Row("tiger, horizon 8", in_process(tiger, 8), [pomdp_py(8)], [tiger_value(8)], Goal(speedup=100))
    yield Row("tiger, horizon 50", in_process(tiger, 50), answer=[tiger_value(50)], goal=Goal(seconds=1))
    yield Row(
        "tiger, horizon 50, by `pdel plan`",
        plan("tiger.POMDP", 50),
        answer=[tiger_value(50)],
        goal=Goal(seconds=1),
    )
    yield Row("Dec-Tiger, best joint policy, horizon 3", plan("team-tiger.dpomdp", 3), answer=[5.1908125])
    yield Row(
        "one decision on 7×7 with 7 agents",
        in_process(decision, 7, 7),
        answer=lambda given: given[0] in ("left", "right", "up", "down", "dig"),
        goal=Goal(seconds=0.2),
    )


def plan(file: str, horizon: int) -> Program:
    arguments = "plan", EXAMPLES / file, "--horizon", horizon, "--json"
    return pdel_command(*arguments, read=lambda output: [json.loads(output)["value"]])


def pomdp_py(horizon: int) -> Program:
    """Its tiger moves with probability 1e-9 while she listens, so its value is a little off."""
    interpreter = shutil.which(os.environ.get("PDEL_POMDP_PY_PYTHON", ""))
    absent = "" if interpreter else "PDEL_POMDP_PY_PYTHON names no Python"
    command = [interpreter, PEERS / "pomdp_py_tiger.py", horizon]
    return Program("pomdp-py", command, tolerance=1e-6, times_itself=True, absent=absent)


@cache
def tiger_value(steps: int, lead: int = 0) -> Fraction:
    """A separate calculation: all that matters is by how many growls the left door leads."""
    if steps == 0:
        return Fraction(0)
    odds, discount = Fraction(17, 3) ** lead, Fraction(19, 20)
    left = odds / (1 + odds)
    growl = Fraction(3, 20) + Fraction(7, 10) * left
    listened = growl * tiger_value(steps - 1, lead + 1) + (1 - growl) * tiger_value(steps - 1, lead - 1)
    return max(discount * listened - 1, 10 - 110 * min(left, 1 - left) + discount * tiger_value(steps - 1, 0))


def tiger(horizon: int) -> Work:
    from pdel import planning

    problem = planning.load(EXAMPLES / "tiger.POMDP")
    return lambda: [planning.best_response(problem, horizon).value]


def decision(side: int, agents: int) -> Work:
    """After 20 steps: one agent's update by Bayes' rule, with her forecasts of the others, and her choice."""
    from itertools import islice

    from pdel.planning.rescue import Episode, play

    world, team, actions = next(islice(play(Episode(side, agents, responders=agents)), 20, None))
    world.step(actions)

    def work() -> list[object]:
        team[0].observe(actions[0], world.state.view(0))
        return [team[0].act()]

    return work
