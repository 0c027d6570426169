"""Cutting lines of input into entries: a command, or a statement with its block and its open brackets."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from pdel.syntax.lexer import SYMBOL

_NOT_CODE = re.compile(rf"{SYMBOL} | \#.*", re.VERBOSE)
_BRANCH = re.compile(r"(else|elif)\b")
_COMMAND = re.compile(r"\s*:[A-Za-z?]|:|\s*explain(\s+[^\s~,]|\(|$)")


def code_of(line: str) -> str:
    """The line without its comment and the contents of its symbols."""
    return _NOT_CODE.sub(lambda found: "" if found[0][0] == "#" else '""', line).rstrip()


def uncommented(text: str) -> str:
    return _NOT_CODE.sub(lambda found: "" if found[0][0] == "#" else found[0], text).strip()


def is_command(line: str) -> bool:
    return bool(_COMMAND.match(line))


def entries(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each entry with the number of its first line, as soon as nothing can be added to it.

    A block may have empty lines in it, so it lasts until the next line at the margin. Models that follow
    one another make one entry, as they may call each other.
    """
    held: list[str] = []
    first, depth, opening = 0, 0, ""
    for number, line in enumerate(lines, 1):
        line = line.rstrip("\r\n")
        code = code_of(line)
        if held and code and (code[0] == ":" or not (depth or _continues(opening, code))):
            yield first, "\n".join(held).rstrip()
            held = []
        if not held:
            if not code:
                continue
            first, depth, opening = number, 0, code
            if line.lstrip().startswith(":"):
                yield number, line
                continue
        held.append(line)
        depth = max(0, depth + sum(map(code.count, "([{")) - sum(map(code.count, ")]}")))
        if not depth and not re.match(r"\s*(if|for|while|secretly|model)\b", opening):
            yield first, "\n".join(held)
            held = []
    if held:
        yield first, "\n".join(held).rstrip()


def _continues(opening: str, code: str) -> bool:
    margin = len(opening) - len(opening.lstrip())
    rest = code[margin:]
    both_models = rest.startswith("model ") and opening[margin:].startswith("model ")
    return code[: margin + 1].isspace() or bool(_BRANCH.match(rest)) or both_models
