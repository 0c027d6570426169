"""A problem file's text as sections: a heading, its fields and its content. Lark's types stay in here."""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from pdel.syntax.grammars import load_parser
from pdel.values.errors import PdelError, Place, Source, did_you_mean

HEADINGS = ["agents", "discount", "values", "states", "actions", "observations", "start", "T", "O", "R"]

_EXPECTED = {
    "NUMBERS": "a number such as 0.85",
    "NAME": "a name",
    "INDEX": "a whole number",
    "ANY": "`*`",
    "COLON": "`:`",
    "UNIFORM": "`uniform`",
    "IDENTITY": "`identity`",
    "RESET": "`reset`",
    "_NL": "the end of the line",
    "TABLE": "a heading such as `states:` or `T:`",
}


class Section(NamedTuple):
    """`T: a b : s 0.5 0.5` has the heading T, the fields [[a, b], [s]], and numbers.

    A declaration's fields are its lines of names. Each of `numbers` is a run of them on one line.
    """

    heading: str
    place: Place
    fields: list[list[Place]]
    numbers: list[Place]
    word: Place | None  # such as `uniform`, in the place of numbers


@cache
def _parser(grammar: str) -> Lark:
    return load_parser(grammar)


def sections(source: Source, grammar: str) -> list[Section]:
    try:
        tree = _parser(grammar).parse(source.text + "\n")
    except UnexpectedInput as error:
        raise _diagnose(error, source) from None
    return [_section(branch, source) for branch in tree.children]


def _section(branch: Any, source: Source) -> Section:
    def place(token: Any) -> Place:
        return Place(source, token.start_pos, token.end_pos)

    head, *parts = branch.children
    fields: list[list[Place]] = []
    numbers: list[Place] = []
    words: list[Place] = []
    for part in parts:
        if isinstance(part, Tree) and part.data == "numbers":
            numbers += map(place, part.children)
        elif isinstance(part, Tree):
            fields.append([place(token) for token in part.children])
        else:
            (numbers if part.type == "NUMBERS" else words).append(place(part))
    if head.type == "START_SUBSET":
        fields, words = [words], []
    end = fields[-1][-1].end if head.type == "TABLE" else head.end_pos
    heading = " ".join(head.rstrip(":").split())
    return Section(heading, Place(source, head.start_pos, end), fields, numbers, words[0] if words else None)


def _diagnose(error: Any, source: Source) -> PdelError:
    text = source.text
    token: Token | None = error.token if isinstance(error, UnexpectedToken) else None
    allowed = error.interactive_parser.accepts()
    hint = "expected " + " or ".join(words for name, words in _EXPECTED.items() if name in allowed)
    start = error.pos_in_stream
    if token is not None and token.type == "_NL":
        hint += "; in a .dpomdp file, a colon also comes before the number" * ("COLON" in allowed)
        return PdelError("the line ends too soon", hint, Place(source, start, start))
    if (token is not None and token.type == "$END") or start >= len(text.rstrip()):
        end = len(text.rstrip())
        return PdelError("the file ends too soon", hint, Place(source, end, end))
    found = text[start : start + 40].split()[0]
    line = text[text.rfind("\n", 0, start) + 1 :].partition("\n")[0]
    heading, colon, _ = (part.strip() for part in line.partition(":"))
    if colon and heading.isalpha() and heading not in HEADINGS:
        hint = did_you_mean(heading, HEADINGS) or "the headings are " + ", ".join(HEADINGS)
        return PdelError(
            f"`{heading[:40]}:` is not a heading", hint, Place(source, start, start + len(found))
        )
    if "," in found and "NUMBERS" in allowed:
        hint = "write decimals with a point, and put only spaces between numbers"
    shown = f"`{found}`" if found.isprintable() else ascii(found)
    return PdelError(f"{shown} does not belong here", hint, Place(source, start, start + len(found)))
