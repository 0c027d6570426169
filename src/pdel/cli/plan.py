"""`pdel plan`: the exact value and policy of a problem file."""

from __future__ import annotations

import json
from decimal import Decimal
from fractions import Fraction
from typing import Any

import click

from pdel import planning
from pdel.cli.settings import limit_option
from pdel.planning.formats.teammates import machine_data
from pdel.planning.problem import discount_factor, exact
from pdel.values.errors import PdelError


@click.command()
@click.argument("file")
@click.option("--horizon", "-H", required=True, type=click.IntRange(min=1), help="How many actions to take.")
@click.option("--discount", metavar="D", help="Such as 0.95 or 19/20.  [default: the file's]")
@click.option(
    "--teammate",
    "teammates",
    multiple=True,
    metavar="FILE|all:N",
    help="A JSON file of machines that a teammate may follow, or all machines of up to N nodes. "
    "Give it once for each teammate.",
)
@click.option("--agent", default="0", show_default=True, help="The agent who plans: a name or an index.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@limit_option
def command(
    file: str, horizon: int, discount: str | None, teammates: tuple[str, ...], agent: str, as_json: bool
) -> None:
    """Solve a .POMDP or .dpomdp file exactly.

    With --teammate, one agent of a .dpomdp learns about the others and best-responds to them.
    Without it, the whole team's best policy is found.
    """
    problem = planning.load(file)
    factor = problem.discount if discount is None else discount_factor(discount)
    me = problem.index(agent)
    others = [j for j in range(len(problem.agents)) if j != me]
    team: dict[str, planning.Machine] = {}
    if others and not teammates:
        plan, machines = planning.best_joint_policy(problem, horizon, discount=factor, agent=me)
        team = {problem.agents[j]: machines[j] for j in others}
    elif len(teammates) != len(others):
        cause = f"{file} has {len(others)} teammate(s), and `--teammate` is given {len(teammates)} time(s)"
        raise PdelError(cause, "give it once for each other agent, in order")
    else:
        priors = [_hypotheses(problem, j, given) for j, given in zip(others, teammates, strict=True)]
        plan = planning.best_response(planning.Belief(problem, priors, agent=me), horizon, discount=factor)

    if as_json:
        report = {
            "value": _text(plan.value),
            **({"cost": _text(-plan.value)} if problem.costs else {}),
            "horizon": horizon,
            "discount": _text(factor),
            "action": plan.action,
            "q": {action: _text(q) for action, q in plan.q.items()},
            "policy": machine_data(plan.machine),
            **({"teammates": {name: machine_data(m) for name, m in team.items()}} if team else {}),
        }
        click.echo(json.dumps(report))
        return
    lines = [f"value   {_number(plan.value)}"]
    lines += [f"cost    {_number(-plan.value)}"] * problem.costs
    lines += [f"action  {plan.action}", "", "Q values"]
    lines += _columns([(action, _number(q)) for action, q in plan.q.items()])
    for name, machine in {problem.agents[me]: plan.machine, **team}.items():
        lines += ["", f"policy of agent {name}" if others else "policy"]
        lines += _columns(
            [
                (str(node), action, ", ".join(f"{o} -> {t}" for o, t in machine.edges[node].items()))
                for node, action in machine.actions.items()
            ]
        )
    click.echo("\n".join(lines))


def _hypotheses(problem: planning.Problem, teammate: int, given: str) -> Any:
    if not given.startswith("all:"):
        return planning.load_machines(given)
    size = given.removeprefix("all:")
    if not size.isdecimal():
        raise PdelError(f"`{given}` gives no number of nodes", "write it like `--teammate all:2`")
    assert problem.observations is not None
    return planning.all_machines(problem.actions[teammate], problem.observations[teammate], int(exact(size)))


def _text(number: Fraction) -> str:
    return str(exact(number))  # gmpy2 prints any number of digits, which `int` does not


def _number(number: Fraction) -> str:
    if number.denominator == 1:
        return _text(number)
    decimal = format(Decimal(number.numerator) / number.denominator, ".10g")
    return f"{_text(number)} {'=' if Decimal(decimal) == number else '≈'} {decimal}"


def _columns(rows: list[tuple[str, ...]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
