"""The REPL's own commands, which start with a colon."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, TypeVar

import click
from platformdirs import user_cache_dir

from pdel.cli.conversation import Conversation
from pdel.cli.entries import is_command, uncommented
from pdel.cli.options import parse_lets
from pdel.cli.settings import set_limits
from pdel.display.text import answer_text, columns, printable
from pdel.scenario import parse
from pdel.syntax.lexer import SYMBOL
from pdel.values.errors import PdelError, Source, did_you_mean
from pdel.values.files import write_whole
from pdel.values.limits import limits

Action = Callable[[Conversation, str], None]
A = TypeVar("A", bound=Action)

_LANGUAGE = """\
Type a statement, or a formula to see its value. An empty line ends a block.
  agents A, B            declare agents
  X ~ uniform(1..6)      draw a value that nobody sees
  tell A: X > 4          A learns whether; the others know that A does
  announce X != 1        everybody learns that it is true
  actual X = 6           you learn that it is true, and no agent does
  P_A(X = 6 | X > 2)     A's probability; also E_A, K_A, Kw_A, B_A, C_{A,B}
"""
_KEYS = "Tab completes, Up and Ctrl-R recall, Alt-Enter adds a line, Ctrl-C stops, Ctrl-D leaves."


class Quit(Exception):
    """The user has asked to leave."""


class Directive(NamedTuple):
    arguments: str  # as shown in the help, with square brackets around what may be left out
    summary: str
    action: Action


DIRECTIVES: dict[str, Directive] = {}


def _directive(usage: str, summary: str) -> Callable[[A], A]:
    def register(action: A) -> A:
        name, _, arguments = usage.partition(" ")
        DIRECTIVES[name] = Directive(arguments, summary, action)
        return action

    return register


def respond(talk: Conversation, source: Source) -> None:
    """Carry out one entry."""
    text = source.text.strip()
    is_word = text in ("help", "exit", "quit", "exit()", "quit()") or is_command(text)
    head = re.split(r"[\s(]", text, maxsplit=1)[0]
    if not text.startswith(":") and (not is_word or talk.scenario.scope.get(head)):
        return talk.say(source)
    typed = head.removeprefix(":")
    name = {"exit": "quit", "?": "help", "": "help"}.get(typed, typed)
    matches = [name] if name in DIRECTIVES else [each for each in DIRECTIVES if each.startswith(name)]
    if len(matches) != 1:
        names = [f":{each}" for each in DIRECTIVES]
        either = " or ".join(f"`:{each}`" for each in matches)
        hint = f"write {either}" if either else did_you_mean(f":{name}", names) or "`:help` lists them"
        raise PdelError(f"there is no command `:{typed}`", hint)
    arguments, _, action = DIRECTIVES[matches[0]]
    rest = text.removeprefix(head).removeprefix("()")
    rest = "" if not uncommented(rest) else rest.strip()
    if (rest and not arguments) or (not rest and arguments[:1].isupper()):
        cause = f"`:{matches[0]}` {'takes nothing after it' if rest else 'needs more after it'}"
        raise PdelError(cause, f"write `{f':{matches[0]} {arguments}'.strip()}`")
    action(talk, rest)


def _path(text: str) -> str:
    """The rest of the line names the file, so it needs no quotes, though it may have them."""
    text = re.sub(r"\s+#\s.*", "", text).strip()
    quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    if "\0" in text:
        raise PdelError("a file's name cannot hold a null character", "type the name again")
    return os.path.expanduser(text[1:-1] if quoted else text)


@_directive("worlds [X, …]", "list the worlds, perhaps projected on these formulas")
def _worlds(talk: Conversation, rest: str) -> None:
    from pdel.display.snapshot import snapshot
    from pdel.display.tables import worlds_text

    print(worlds_text(snapshot(talk.scenario, uncommented(rest) or None)))


@_directive("cells [AGENT] [on X, …]", "list an agent's cells, or everybody's")
def _cells(talk: Conversation, rest: str) -> None:
    from pdel.display.snapshot import snapshot
    from pdel.display.tables import cells_text

    who, *on = re.split(r"(?:^|\s)on\s", uncommented(rest), maxsplit=1)
    view = snapshot(talk.scenario, on[0] if on else None)
    if not view.agents:
        raise PdelError("there are no agents yet", "declare some, as in `agents A, B`")
    if (who := who.strip()).isidentifier() and who != "everyone" and not talk.scenario.scope.get(who):
        agents = [who]  # for the hint that lists the agents
    else:
        agents = _flat(talk.scenario.value(f"[{who}]")) if who else view.agents
    print("\n\n".join([cells_text(view, agent) for agent in agents]))


def _flat(group: object) -> list[str]:
    return [name for member in group for name in _flat(member)] if type(group) is tuple else [str(group)]


@_directive("explain FORMULA [at φ]", "say why it has its value, in a world where φ holds")
def _explain(talk: Conversation, rest: str) -> None:
    from pdel.display.explain import explain

    print(explain(talk.scenario, *_around_at(uncommented(rest))))


def _around_at(text: str) -> tuple[str, str | None]:
    """`at` may also be a name or be in a symbol, so the one that counts follows a whole formula."""
    for word in re.finditer(r"\bat\b", text):
        with suppress(PdelError):
            parse(text[: word.start()])
            return text[: word.start()], text[word.end() :].strip()
    return text, None


@_directive("show [FORMULA] [-o FILE]", "draw the worlds and cells, or a formula's tree")
def _show(talk: Conversation, rest: str) -> None:
    from pdel.display import pictures

    formula, options = _with_options(uncommented(rest), "-o", "--on", "--agent")
    if options["-o"]:
        path = _path(options["-o"][-1])
    else:
        folder = user_cache_dir("pdel", appauthor=False)
        with suppress(OSError):  # writing the file will say what is wrong
            os.makedirs(folder, mode=0o700, exist_ok=True)
        path = os.path.join(folder, "show.svg")
    pictures.show(talk.scenario, path, formula=formula or None, on=options["--on"], agents=options["--agent"])
    print(printable(f"wrote {path}"))
    desktop = (
        sys.platform in ("darwin", "win32") or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    )
    if not options["-o"] and desktop and sys.stdin.isatty():
        click.launch(path)


def _with_options(text: str, *names: str) -> tuple[str, dict[str, list[str]]]:
    """What comes before the options, and their values. Each runs up to the next, so none needs quotes."""
    pattern = rf"{SYMBOL} | (?<!\S) (?P<option>{'|'.join(names)}) (?:[\s=]|$)"
    marks = [found for found in re.finditer(pattern, text, re.VERBOSE) if found["option"]]
    ends = [*[mark.start() for mark in marks], len(text)]
    options: dict[str, list[str]] = {name: [] for name in names}
    for mark, end in zip(marks, ends[1:], strict=True):
        if not (value := text[mark.end() : end].strip()):
            raise PdelError(f"`{mark['option']}` needs a value", "write it after the option")
        options[mark["option"]].append(value)
    return text[: ends[0]].strip(), options


@_directive("all", "print the last answer with all its rows")
def _all(talk: Conversation, rest: str) -> None:
    if talk.last is None:
        raise PdelError("there is no answer yet", "type a formula first")
    print(answer_text(talk.last))


@_directive("undo", "take back the last entry that changed the scenario")
def _undo(talk: Conversation, rest: str) -> None:
    first, more, _ = talk.undo().partition("\n")
    print(printable(f"undid {first}{' …' * bool(more)}"))


@_directive("reset", "start again from one world and no agents")
def _reset(talk: Conversation, rest: str) -> None:
    talk.reset()


@_directive("load [FILE] [--set NAME=VALUE]", "start again from a file, by default the last one")
def _load(talk: Conversation, rest: str) -> None:
    path, options = _with_options(rest, "--set")
    lets = parse_lets(options["--set"])
    if path:
        talk.load(_path(path), lets)
    elif talk.loaded:
        talk.load(talk.loaded[0], {**talk.loaded[1], **lets})
    else:
        raise PdelError("no file has been loaded yet", "write `:load FILE`")


@_directive("include FILE", "run a file's statements in this scenario")
def _include(talk: Conversation, rest: str) -> None:
    talk.load(_path(rest), {}, afresh=False)


@_directive("save FILE", "write a script that replays to this state")
def _save(talk: Conversation, rest: str) -> None:
    if not talk.scenario.statements:
        raise PdelError("the scenario is empty, so nothing was written", "to read a file, use `:load FILE`")
    write_whole(_path(rest), talk.script())
    print(printable(f"saved {_path(rest)}"))


@_directive("limit [NAME=VALUE]", "list the limits, or change one")
def _limit(talk: Conversation, rest: str) -> None:
    if rest:
        set_limits([uncommented(rest)])
    else:
        print("\n".join(columns([(name, f"{getattr(limits, name):,}") for name in limits.names()])))


@_directive("help", "print this")
def _help(talk: Conversation, rest: str) -> None:
    rows = [(f":{name} {each.arguments}", each.summary) for name, each in DIRECTIVES.items()]
    print(_LANGUAGE, *columns(rows, "  "), "", _KEYS, sep="\n")


@_directive("quit", "leave")
def _quit(talk: Conversation, rest: str) -> None:
    raise Quit
