"""The `pdel` command. Each subcommand is a module here, imported only when it is used."""

from __future__ import annotations

import codecs
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from pdel.values.errors import PdelError

_COMMANDS = ["repl", "run", "show", "sweep", "smcdel", "plan", "rescue"]
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # what a shell reports for SIGINT and SIGPIPE
_ASCII = {"≈": "~", "…": "...", "·": "-", "█": "#"} | dict.fromkeys("▏▎▍▌▋▊▉", "")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in _COMMANDS else None

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0].endswith(".pdel"):
            ctx.fail(f"No such command {args[0]!r}. To run that file, use `pdel run {args[0]}`.")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        # Left to click, an interrupt and a closed pipe would exit with 1, which means a failed assertion.
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except PdelError as error:
            from pdel.display.text import printable

            print(printable(str(error)), file=sys.stderr)
            sys.exit(2)
        except KeyboardInterrupt:
            print("\ninterrupted", file=sys.stderr)
            sys.exit(_INTERRUPTED)
        except BrokenPipeError:
            _drop_output()
            sys.exit(_PIPE_CLOSED)
        except OSError as error:  # such as a full disk
            print(f"error: {error}", file=sys.stderr)
            _drop_output()
            sys.exit(2)


def _command(name: str) -> click.Command:
    """Imports make many objects and no garbage, so the collector is kept off them, now and at exit."""
    gc.disable()
    try:
        return import_module(f"pdel.cli.{name}").command  # type: ignore[no-any-return]
    finally:
        gc.freeze()
        gc.enable()


def _drop_output() -> None:
    """Python would try to flush it again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(
    cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="pdel")
@click.pass_context
def commands(context: click.Context) -> None:
    """Exact probabilistic dynamic epistemic logic. With no command, starts the REPL."""
    if context.invoked_subcommand is None:
        repl = _command("repl")
        repl.invoke(repl.make_context("repl", [], context))


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    spelled = [_ASCII.get(c, ascii(c)[1:-1]) for c in error.object[error.start : error.end]]
    return "".join(spelled), error.end


def main() -> None:
    # pdel does no linear algebra, and starting BLAS's threads is a good part of numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)
    codecs.register_error("pdel", _in_ascii)
    # A stream that was closed before the start, as by `>&-`, is None.
    sys.stdout = sys.stdout or io.StringIO()
    sys.stderr = sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="pdel")
    try:
        commands(prog_name="pdel")
    finally:
        gc.freeze()  # the last collection would only free what the system is about to
