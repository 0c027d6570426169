"""The options of every command that runs a scenario."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import click

from pdel.scenario import Report, Scenario, with_lets
from pdel.semantics.history import ENGINES
from pdel.syntax.expressions import Expression
from pdel.syntax.parser import parse_expression, parse_script
from pdel.syntax.statements import Statement
from pdel.values.errors import PdelError, Source, did_you_mean
from pdel.values.files import read_source
from pdel.values.limits import limits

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


def assignments(option: str, given: Iterable[str], example: str) -> dict[str, str]:
    """The values of an option that takes NAME=VALUE, by name."""
    found: dict[str, str] = {}
    for text in given:
        name, _, value = map(str.strip, text.partition("="))
        if not name or not value:
            raise PdelError(f"`{option} {text}` is not NAME=VALUE", f"write it like `{option} {example}`")
        if any("\ud800" <= c <= "\udfff" for c in text):  # how Python holds bytes that it cannot decode
            raise PdelError(f"`{option} {name}` is not UTF-8 text", "set the terminal to UTF-8")
        if name in found:
            raise PdelError(f"`{option}` is given twice for `{name}`", "keep one of them")
        found[name] = value
    return found


def parse_lets(given: Iterable[str]) -> dict[str, Expression]:
    values = assignments("--set", given, "n=20")
    return {name: parse_expression(Source(f"--set {name}", text)) for name, text in values.items()}


def set_limits(given: Iterable[str]) -> None:
    for name, text in assignments("--limit", given, "rounds=1000000").items():
        if name not in limits.names():
            hint = did_you_mean(name, limits.names()) or f"the limits are {', '.join(limits.names())}"
            raise PdelError(f"there is no limit `{name}`", hint)
        digits = text.replace("_", "").replace(",", "")
        if not digits.isdecimal() or len(digits) > 18 or not int(digits):
            hint = f"write it out, as in `--limit {name}={getattr(limits, name)}`"
            raise PdelError(f"the limit `{name}` must be a whole number from 1 to below 10^18", hint)
        setattr(limits, name, int(digits))


limit_option = click.option(
    "--limit",
    multiple=True,
    metavar="NAME=VALUE",
    callback=lambda context, option, given: set_limits(given),
    expose_value=False,
    is_eager=True,
    help="Change a limit of size or nesting.",
)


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
