"""The `%%pdel` cell magic, which `%load_ext pdel` registers."""

from __future__ import annotations

import textwrap
from typing import Any

import click
from IPython.core.error import UsageError
from IPython.display import display
from IPython.utils.process import arg_split

from pdel.answers import Answer
from pdel.cli.options import Setup, scenario_options
from pdel.display.text import printable
from pdel.scenario import Scenario, with_lets
from pdel.syntax.parser import parse_script
from pdel.syntax.statements import Ask, Assert
from pdel.values.errors import AssertionFailed, PdelError, Source


@click.command(add_help_option=False)
@click.argument("name", default="scenario")
@click.option("--new", is_flag=True)
@scenario_options
def _arguments() -> None:
    """What may follow `%%pdel`."""


class Cells:
    """Runs cells in the scenarios that the notebook's variables hold."""

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.cell: str | None = None  # the notebook's identifier of the cell that is running
        # For each variable: the scenario last put there, and the one before each cell that changed it.
        self.pasts: dict[str, tuple[Scenario, list[tuple[str | None, Scenario]]]] = {}

    def note_cell(self, info: Any) -> None:
        self.cell = getattr(info, "cell_id", None)

    def pdel(self, line: str, cell: str) -> None:
        """Run statements and queries in the scenario that a variable holds.

        %%pdel [NAME] [--new] [--set NAME=VALUE] [--float] [--engine ENGINE] [--limit NAME=VALUE]

        NAME is `scenario` unless given. `--new` starts it afresh. A cell that is run again starts from
        where it started before.
        """
        try:
            self._run(line, cell)
        except PdelError as error:
            # IPython shows this in place of a traceback, which would only be pdel's own frames.
            vars(error)["_render_traceback_"] = printable(str(error)).splitlines
            raise

    def _run(self, line: str, cell: str) -> None:
        try:
            options = _arguments.make_context("%%pdel", arg_split(line, posix=True)).params
        except (click.ClickException, ValueError) as error:
            raise UsageError(f"{error} (`%%pdel?` lists the options)") from None
        name, new = options.pop("name"), options.pop("new")
        setup = Setup(**options)
        # The line feed stands for the magic's own line, so that line numbers are the cell's.
        source = Source("<cell>", "\n" + textwrap.dedent(cell))
        script = with_lets(parse_script(source, bare_queries=True), setup.lets)
        changes = new or not all(isinstance(statement, Ask | Assert) for statement in script)
        start, past = self._start(name, new, setup)
        again = [i for i, (cell_id, _) in enumerate(past) if changes and cell_id and cell_id == self.cell]
        later = len(past) - again[0] - 1 if again else 0
        if again:
            start, past = past[again[0]][1], past[: again[0]]
        scenario, failures = start.copy(), list[AssertionFailed]()
        scenario.perform(
            script, lambda found: display(found) if isinstance(found, Answer) else failures.append(found)
        )
        if failures:
            failures[0].notes += [
                f"{failure.place}: also failed: {failure.cause}" for failure in failures[1:]
            ]
            raise failures[0]
        if changes:
            self.shell.user_ns[name] = scenario
            self.pasts[name] = scenario.copy(), [*past, (self.cell, start)]
        if later:
            print(f"`{name}` is back at this cell: run the {later} later cell(s) that changed it again.")

    def _start(
        self, name: str, new: bool, setup: Setup
    ) -> tuple[Scenario, list[tuple[str | None, Scenario]]]:
        if not name.isidentifier():
            raise UsageError(f"`{name}` cannot name a variable; write `%%pdel` or `%%pdel game`")
        held = self.shell.user_ns.get(name)
        if held is not None and not isinstance(held, Scenario):
            raise UsageError(f"`{name}` holds a {type(held).__name__}; name another variable: `%%pdel game`")
        if new or held is None:
            return setup.empty(), []
        if setup.approximate > held.history.session.approximate or setup.engine not in (
            "auto",
            held.history.choice,
        ):
            raise UsageError("`--float` and `--engine` are for a new scenario; add `--new`")
        last, past = self.pasts.get(name, (held, []))
        # Python code may have run statements since, or put another scenario there.
        kept = len(last.statements)
        descends = held.history.session is last.history.session and held.statements[:kept] == last.statements
        return held.copy(), past if descends else []


def register(shell: Any) -> None:
    cells = Cells(shell)
    shell.events.register("pre_run_cell", cells.note_cell)
    shell.register_magic_function(cells.pdel, "cell", "pdel")
