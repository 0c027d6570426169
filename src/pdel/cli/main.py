"""The `pdel` command. Each subcommand is a module here, imported only when it is used."""

from __future__ import annotations

import os
import sys
from importlib import import_module

import click

from pdel.values.errors import PdelError

_COMMANDS = ["repl", "run", "show", "sweep", "smcdel", "plan", "rescue"]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"pdel.cli.{cmd_name}").command if cmd_name in _COMMANDS else None


@click.group(cls=_Commands, invoke_without_command=True)
@click.version_option(package_name="pdel")
@click.pass_context
def commands(context: click.Context) -> None:
    """Exact probabilistic dynamic epistemic logic. With no command, starts the REPL."""
    if context.invoked_subcommand is None:
        context.invoke(import_module("pdel.cli.repl").command)


def main() -> None:
    # pdel does no linear algebra, and starting BLAS's threads is a good part of numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        commands(prog_name="pdel")
    except PdelError as error:
        click.echo(error, err=True)
        sys.exit(2)
