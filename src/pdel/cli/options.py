"""The options of every command that runs a scenario."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import click

from pdel.cli.settings import assignments, limit_option
from pdel.scenario import Report, Scenario, with_lets
from pdel.semantics.history import ENGINES
from pdel.syntax.expressions import Expression
from pdel.syntax.parser import parse_expression, parse_script
from pdel.syntax.statements import Statement
from pdel.values.errors import Source
from pdel.values.files import read_source

F = TypeVar("F", bound=Callable[..., Any])


class Setup(NamedTuple):
    """What the options ask for: `Setup(lets, engine, approximate).load(path)` is the scenario."""

    lets: Mapping[str, Expression] = {}
    engine: str = "auto"
    approximate: bool = False

    def empty(self) -> Scenario:
        return Scenario(engine=self.engine, float=self.approximate)

    def script(self, path: str) -> Sequence[Statement]:
        return with_lets(parse_script(read_source(path)), self.lets)

    def load(self, path: str, report: Report | None = None) -> Scenario:
        """Run a file, with progress on a terminal. `report` is as for `Scenario.perform`."""
        from pdel.cli.progress import perform

        scenario = self.empty()
        perform(scenario, self.script(path), report)
        return scenario


def parse_lets(given: Iterable[str]) -> dict[str, Expression]:
    values = assignments("--set", given, "n=20")
    return {name: parse_expression(Source(f"--set {name}", text)) for name, text in values.items()}


def engine_options(command: F) -> F:
    """Give a command the parameters `engine` and `approximate`, and the option `--limit`."""
    engine = click.option(
        "--engine", type=click.Choice(ENGINES), default="auto", show_default=True, help="How worlds are held."
    )
    approximate = click.option("--float", "approximate", is_flag=True, help="Make all weights approximate.")
    return approximate(engine(limit_option(command)))


def scenario_options(command: F) -> F:
    """Give a command the parameters of `Setup`, and the option `--limit`."""
    lets = click.option(
        "--set",
        "lets",
        multiple=True,
        metavar="NAME=VALUE",
        callback=lambda context, option, given: parse_lets(given),
        help="Replace the right side of the first top-level `let NAME`.",
    )
    return lets(engine_options(command))
