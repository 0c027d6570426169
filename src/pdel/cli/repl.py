"""`pdel repl`: statements and queries one at a time, from a terminal or a pipe."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import click

from pdel.cli.conversation import Conversation
from pdel.cli.directives import Quit, respond
from pdel.cli.entries import entries
from pdel.cli.interrupts import Interrupts
from pdel.cli.options import Setup, scenario_options
from pdel.values.errors import PdelError, Source

_ROWS = 40  # of a table on a terminal


@click.command()
@click.argument("file", required=False)
@scenario_options
def command(file: str | None, **options: Any) -> None:
    """Type statements and queries, perhaps after those of FILE.

    Piped input is run the same way, and then exits as `pdel run` does.
    """
    setup = Setup(**options)
    if setup.lets and file is None:
        raise PdelError("`--set` needs a file with the `let` to replace", "write `pdel repl FILE --set …`")
    if sys.stdin and sys.stdin.isatty():
        _converse(Conversation(setup, _ROWS), file)
    else:
        sys.exit(_read_pipe(Conversation(setup), file))


def _converse(talk: Conversation, file: str | None) -> None:
    from pdel.cli.terminal import Terminal

    terminal = Terminal(talk)
    attempt = partial(_attempt, talk, Interrupts())
    terminal.greet()
    if file is not None:
        attempt(partial(talk.load, file, talk.setup.lets))
    while True:
        try:
            attempt(terminal.announce_size)
            for text in terminal.read():
                if not attempt(partial(respond, talk, Source("<input>", text))):
                    break
        except KeyboardInterrupt:
            continue
        except (EOFError, Quit):
            return


def _attempt(talk: Conversation, interrupts: Interrupts, work: Callable[[], None]) -> bool:
    """Whether it went through. Nothing that goes wrong in it may cost the user the scenario."""
    before = talk.now
    try:
        interrupts.during(work)
        return True
    except PdelError as error:
        talk.report(error)
    except KeyboardInterrupt:
        print("\ninterrupted" + "; the scenario is as it was" * (talk.now is before), file=sys.stderr)
    except (Quit, OSError):
        raise
    except Exception as fault:
        hint = "the scenario is as it was; `:save` it, and report this with that file"
        talk.report(PdelError(f"pdel itself went wrong: {fault!r}", hint))
    return False


def _read_pipe(talk: Conversation, file: str | None) -> int:
    if file is not None:
        talk.load(file, talk.setup.lets)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict", newline=None)
    try:
        for line, text in entries(sys.stdin or ()):
            source = Source("<stdin>", text)
            talk.report.first_lines[source] = line
            try:
                respond(talk, source)
            except PdelError as error:
                talk.report(error)
    except UnicodeDecodeError:
        raise PdelError(
            "the input is not UTF-8 text", "check what is piped in, and save it as UTF-8"
        ) from None
    except Quit:
        pass
    return talk.report.status
