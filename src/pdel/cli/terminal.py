"""The REPL's line editor: history, highlighting, completion, and blocks over several lines."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.metadata import version

from platformdirs import user_state_dir
from prompt_toolkit import PromptSession
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, is_searching
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import PygmentsLexer
from prompt_toolkit.output import create_output
from prompt_toolkit.styles import Style

from pdel.cli.conversation import Conversation
from pdel.cli.directives import DIRECTIVES
from pdel.cli.entries import code_of, entries, is_command
from pdel.cli.output import styled
from pdel.display.text import count_text
from pdel.syntax import words
from pdel.syntax.highlighting import PdelLexer
from pdel.syntax.parser import is_incomplete

_INDENT = "    "
# The terminal's own colours suit both a light and a dark background.
_STYLE = {
    "prompt": "bold",
    "pygments.keyword": "ansiblue bold",
    "pygments.operator.word": "ansiblue",
    "pygments.name.decorator": "ansimagenta bold",
    "pygments.name.builtin": "ansicyan",
    "pygments.literal.number": "ansigreen",
    "pygments.literal.string": "ansiyellow",
    "pygments.comment": "ansibrightblack italic",
}


class Terminal:
    def __init__(self, talk: Conversation) -> None:
        self.talk = talk
        self._size = 1
        self._indented = ""  # the text just after a margin was put in for the user
        self._session: PromptSession[str] = PromptSession(
            "pdel> ",
            multiline=True,
            prompt_continuation="  ... ",
            history=_History(os.path.join(user_state_dir("pdel", appauthor=False), "history")),
            lexer=PygmentsLexer(PdelLexer),
            style=Style.from_dict(_STYLE),
            include_default_pygments_style=False,
            completer=Words(talk),
            complete_while_typing=False,
            reserve_space_for_menu=4,
            key_bindings=self._keys(),
            output=None if sys.stdout.isatty() else create_output(always_prefer_tty=True),
        )

    def greet(self) -> None:
        print(f"pdel {version('pdel')}. Type :help for help, and Ctrl-D to leave.")

    def announce_size(self) -> None:
        """Say how many worlds there are, when that has changed."""
        size = self.talk.scenario.history.states[0].space.count(True)
        if size != self._size:
            self._size = size
            print(styled(count_text(size, "world"), sys.stdout, dim=True))

    def read(self) -> list[str]:
        """The next entry. Pasted text is one entry, unless there are commands in it."""
        text = self._session.prompt(handle_sigint=False)
        lines = text.split("\n")
        return [entry for _, entry in entries(lines)] if any(map(is_command, lines)) else [text]

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()

        def margin() -> str:
            """What is before the cursor, if that is only the margin of a later line."""
            document = self._session.default_buffer.document
            before = document.current_line_before_cursor
            return before if document.cursor_position_row and before.isspace() else ""

        def at_line_start() -> bool:
            return not self._session.default_buffer.document.current_line_before_cursor.strip()

        @keys.add("enter", filter=~is_searching)
        def enter(event: KeyPressEvent) -> None:
            buffer = event.current_buffer
            if buffer.complete_state and buffer.complete_state.current_completion:
                buffer.complete_state = None
            elif buffer.text.lstrip().startswith(":") or not _goes_on(buffer.text):
                buffer.validate_and_handle()
            else:
                _new_line(buffer)
                self._indented = buffer.text

        @keys.add("escape", "enter")
        def insert_line(event: KeyPressEvent) -> None:
            _new_line(event.current_buffer)

        @keys.add(" ", filter=Condition(lambda: bool(margin())))
        @keys.add("tab", filter=Condition(at_line_start) & Condition(lambda: "\n" in self._text()))
        def indent(event: KeyPressEvent) -> None:
            # Someone who types the margin, or pastes it key by key, does not get it twice.
            if self._text() == self._indented:
                event.current_buffer.delete_before_cursor(len(margin()))
            self._indented = ""
            event.current_buffer.insert_text(" " if event.data == " " else _INDENT)

        @keys.add("backspace", filter=Condition(lambda: bool(margin())))
        def dedent(event: KeyPressEvent) -> None:
            event.current_buffer.delete_before_cursor(len(margin()) % len(_INDENT) or len(_INDENT))

        return keys

    def _text(self) -> str:
        return self._session.default_buffer.text


def _goes_on(text: str) -> bool:
    """After a one-line `if φ: …`, an `else` may be still to come."""
    last = code_of(text.rpartition("\n")[2])
    return is_incomplete(text) or bool(re.match(r"(el)?if\b(?!.*\bthen\b).*:", last))


def _new_line(buffer: Buffer) -> None:
    """Start a line with the margin that it is likely to need, after moving an `else` out to its `if`."""
    document = buffer.document
    above = [line for line in document.lines[: document.cursor_position_row] if line.strip()]
    line = document.current_line_before_cursor
    margin = _margin(line)
    if re.match(r"\s+(else\s*:|elif\b)", line) and above and margin == _margin(above[-1]):
        branches = [_margin(each) for each in above if re.match(r"\s*(el)?if\b", each)]
        margin = next((each for each in reversed(branches) if len(each) <= len(margin)), margin)
        buffer.delete_before_cursor(len(line))
        buffer.insert_text(margin + line.lstrip())
    buffer.insert_text("\n" + margin + _INDENT * code_of(line).endswith((":", "(", "[", "{")))


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


class Words(Completer):
    """Commands and their files; otherwise the scenario's names, operators for its agents, and keywords."""

    def __init__(self, talk: Conversation) -> None:
        self.talk = talk

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        line = document.current_line_before_cursor.lstrip()
        if path := re.fullmatch(r"(?::(?:load|include|save)|:show.*\s-o)\s+(.*)", line):
            yield from PathCompleter(expanduser=True).get_completions(Document(path[1]), complete_event)
            return
        if re.fullmatch(r":\w*", line):
            start, choices = line, {f":{name}": each.summary for name, each in DIRECTIVES.items()}
        else:
            start = re.split(r"\W", line)[-1]
            choices = self._vocabulary(start, line.startswith(":cells"))
        for word, meaning in choices.items():
            if word.startswith(start):
                yield Completion(word, -len(start), display_meta=meaning)

    def _vocabulary(self, start: str, agents_only: bool) -> dict[str, str]:
        bindings = sorted(self.talk.scenario.scope.bindings().items())
        agents = {name: binding for name, binding in bindings if binding.role == "agent"}
        if agents_only:
            return dict.fromkeys(agents, "agent")
        found: dict[str, str] = {name: binding.role for name, binding in bindings}
        operator, underscore, _ = start.partition("_")
        if underscore and operator in words.MODAL_OPERATORS:
            found |= {
                f"{operator}_{{{name}[" if binding.is_family else f"{operator}_{name}(": "operator"
                for name, binding in agents.items()
            }
            if operator in words.ATTITUDES:
                found[f"{operator}_everyone("] = "operator"
        else:
            found |= {f"{name}_": "operator" for name in words.MODAL_OPERATORS}
        found |= {
            word: "keyword" for word in (*words.KEYWORDS, *words.CONSTANTS, "explain") if word not in found
        }
        return found | {f"{name}(": "function" for name in words.FUNCTIONS}


class _History(FileHistory):
    """A history file that cannot be read or written costs only the history."""

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return super().load_history_strings()
        return ()

    def store_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):
            os.makedirs(os.path.dirname(self.filename), mode=0o700, exist_ok=True)
            super().store_string(string)
