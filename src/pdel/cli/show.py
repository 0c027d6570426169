"""`pdel show`: pictures and replays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from pdel.answers import Answer
from pdel.cli.options import Setup, scenario_options
from pdel.cli.progress import perform
from pdel.display import pictures
from pdel.display.text import printable
from pdel.syntax.expressions import Expression
from pdel.syntax.statements import Model, Statement
from pdel.values.errors import AssertionFailed, PdelError


def _up_to(script: Sequence[Statement], line: int) -> list[Statement]:
    """The statements that begin by that line, and the models that they may call."""
    return [each for each in script if type(each) is Model or not each.place or each.place.line <= line]


def _warn(outcome: Answer | AssertionFailed) -> None:
    """A scenario whose assertion fails is just the one that somebody wants to look at."""
    if isinstance(outcome, AssertionFailed):
        click.echo(printable(str(outcome)), err=True)


@click.command("show")
@click.argument("file", required=False)
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="OUT",
    help="A picture (.svg, .dot, .tex, .tikz) or a replay (.html).",
)
@click.option(
    "--line", type=click.IntRange(min=1), metavar="N", help="Stop after the statement on this line."
)
@click.option(
    "--on", multiple=True, metavar="FORMULAS", help="Group the worlds by these variables or formulas."
)
@click.option(
    "--agent", "agents", multiple=True, metavar="AGENTS", help="Show only these agents, or the narrator."
)
@click.option("--formula", metavar="FORMULA", help="Draw this formula's typed tree. It needs no FILE.")
@scenario_options
def command(
    file: str | None,
    output: str,
    line: int | None,
    on: tuple[str, ...],
    agents: tuple[str, ...],
    formula: str | None,
    lets: Mapping[str, Expression],
    engine: str,
    approximate: bool,
) -> None:
    """Draw a scenario's worlds and cells or a formula's tree, or write a replay."""
    pictures.format_of(output)
    if file is None:
        if formula is None or on or agents or line or lets:
            raise PdelError(
                "there is no scenario to show", "name its file, as in `pdel show FILE -o OUT.svg`"
            )
        pictures.tree(formula).save(output)
        return
    if Path(file).resolve() == Path(output).resolve():
        raise PdelError(f"the picture would replace the scenario {file}", "give `-o` another name")
    setup = Setup(lets, engine, approximate)
    scenario, script = setup.empty(), setup.script(file)
    perform(scenario, _up_to(script, line) if line else script, _warn)
    pictures.show(scenario, output, formula=formula, on=on, agents=agents)
