"""`pdel rescue`: the ambulance world, and the poster's experiment on it."""

from __future__ import annotations

import json
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import click

from pdel.cli.executors import executor_options, open_executor, ordered_map
from pdel.cli.settings import limit_option
from pdel.planning.rescue import plots
from pdel.planning.rescue.experiment import AGENTS, SIDES, Comparison, Episode, Responder, compare, play
from pdel.planning.rescue.world import RATE, World, arrival_rate
from pdel.values.errors import PdelError
from pdel.values.files import write_whole
from pdel.values.limits import limits

_WATCHED = 5  # the side, and the number of agents


def _span(context: click.Context, option: click.Parameter, text: str | None) -> range | None:
    if text is None:
        return None
    first, dots, last = text.partition("..")
    bound = click.IntRange(1, limits.grid)
    low, high = (bound(end, option, context) for end in (first, last if dots else first))
    if low > high:
        raise click.BadParameter(f"{text} is empty; put the smaller number first")
    return range(low, high + 1)


@click.command()
@click.option("--side", "-n", "sides", callback=_span, metavar="N|A..B", help="The side of the grid.")
@click.option("--agents", "-k", callback=_span, metavar="K|A..B", help="The number of agents.")
@click.option("--episodes", default=10, show_default=True, type=click.IntRange(min=2), help="At each size.")
@click.option("--steps", default=100, show_default=True, type=click.IntRange(min=1), help="In an episode.")
@click.option("--seed", default=0, show_default=True, help="It alone decides the results.")
@click.option(
    "--responders", type=click.IntRange(min=0), help="How many agents best-respond.  [default: all]"
)
@click.option("--rate", default=str(RATE), show_default=True, help="The true rate of new victims.")
@click.option("--watch", is_flag=True, help="Show one episode step by step, in place of the experiment.")
@click.option(
    "--plots", "folder", type=click.Path(file_okay=False, path_type=Path), help="Draw the plots here."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each size.")
@executor_options
@limit_option
def command(
    sides: range | None,
    agents: range | None,
    watch: bool,
    folder: Path | None,
    as_json: bool,
    jobs: int | None,
    dask: str | None,
    episodes: int,
    **settings: Any,
) -> None:
    """Compare best response with a hand-designed policy in the ambulance world.

    By default it runs the poster's experiment: sides of 3 to 7, with 1 to 7 agents. --watch shows 5 agents
    on a side of 5.
    """
    settings["rate"] = arrival_rate(settings["rate"])
    if watch:
        chosen = list(product(sides or [_WATCHED], agents or [_WATCHED]))
        if len(chosen) > 1 or folder or as_json:
            raise PdelError("`--watch` shows one episode as text", "drop ranges, `--plots` and `--json`")
        _watch(*chosen[0], **settings)
        return
    if folder:  # fail before the long run, not after it
        plots.new_figure()
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise PdelError(f"cannot make {folder}: {error.strerror}", "choose another folder") from None

    with open_executor(jobs, dask) as executor:
        run = partial(ordered_map, executor, label="Episodes")
        results = compare(product(sides or SIDES, agents or AGENTS), episodes=episodes, map=run, **settings)
    if as_json:
        click.echo("\n".join(map(_json, results)))
    else:
        click.echo(
            f"Rescues in {settings['steps']} steps: means of {episodes} paired episodes, with 95% intervals\n"
        )
        click.echo(_row("n", "k", "best response", "hand-designed", "gain", "adjusted gain"))
        click.echo("\n".join(_row(*result) for result in results))
    if folder:
        for along in "agents", "side":
            write_whole(folder / f"rescue-{along}.png", plots.plot(results, along))


def _row(side: object, agents: object, *estimates: object) -> str:
    return f"{side:>2} {agents:>2}" + "".join(f"{estimate!s:>17}" for estimate in estimates)


def _json(result: Comparison) -> str:
    return json.dumps({k: v if isinstance(v, int) else v._asdict() for k, v in result._asdict().items()})


def _watch(side: int, agents: int, responders: int | None, steps: int, seed: int, rate: Any) -> None:
    episode = Episode(side, agents, agents if responders is None else responders, steps, f"{seed}/0", rate)
    click.echo("Digits are victims' depths, and letters are agents.")
    for step, (world, team, actions) in enumerate(play(episode)):
        click.echo(f"\nstep {step}, rescued {world.rescued}\n{_picture(world)}")
        for i, action in enumerate(actions):
            member, thoughts = team[i], ""
            if isinstance(member, Responder):
                rate = sum(r * p for r, p in member.belief.rate.items())
                habits = {j: member.belief.strategy(j) for j in range(agents) if j != i}
                guesses = [(j, *max(d.items(), key=lambda item: item[1])) for j, d in habits.items()]
                thoughts = f"rate {rate:.3f}" + "".join(f", {_name(j)} {h} {p:.0%}" for j, h, p in guesses)
            click.echo(f"  {_name(i)}: {action:<6}{thoughts}".rstrip())


def _name(agent: int) -> str:
    return chr(ord("A") + agent % 26) + "'" * (agent // 26)


def _picture(world: World) -> str:
    cells = [str(depth or ".") for depth in world.state.depths]
    for agent, cell in enumerate(world.state.positions):
        cells[cell] += _name(agent)
    width, side = max(3, *map(len, cells)), world.grid.side
    rows = [cells[start : start + side] for start in range(0, len(cells), side)]
    return "\n".join("  " + " ".join(cell.ljust(width) for cell in row).rstrip() for row in rows)
