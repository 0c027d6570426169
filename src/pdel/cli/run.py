"""`pdel run`: the answers of scenario files."""

from __future__ import annotations

import sys
from functools import partial
from typing import Any

import click

from pdel.cli.options import Setup, scenario_options
from pdel.cli.output import Reporter
from pdel.display.text import printable
from pdel.values.errors import PdelError


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line for each `ask`.")
@scenario_options
def command(files: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Run scenario files and print their answers.

    Each file is a scenario of its own. Exits with 1 after a failed assertion, and with 2 on an error.
    """
    setup, report = Setup(**options), Reporter()
    for position, file in enumerate(files):
        if as_json:
            from json import dumps

            from pdel.display.records import answer_json

            report.render = partial(answer_json, file=dumps(file)) if len(files) > 1 else answer_json
        elif len(files) > 1:
            print("\n" * (position > 0) + f"# {printable(file)}", flush=True)
        try:
            setup.load(file, report)
        except PdelError as error:
            report(error)
    sys.exit(report.status)
