"""Saying what is wrong with a file that does not parse."""

from __future__ import annotations

import re
from collections.abc import Callable

from pdel.smcdel.reader import KEYWORDS, SECTIONS
from pdel.syntax.lalr import END
from pdel.values.errors import PdelError, Place, did_you_mean

_CLOSING = {"(": ")", "[": "]", "{": "}", "<": ">", "⟨": ">"}
# A token that may come next, for all those that its description covers.
_EXPECTED = {
    "Top": "a formula",
    "ATOMS": "a list of atoms",
    "AGENT": "an agent",
    "&": "a connective",
    "knows that": "`knows that` or `knows whether`",
    "comknow that": "`comknow` or `distknow`",
    **{sign: f"`{sign}`" for sign in (*"({:,!)]}>", "VARS", "LAW", "OBS")},
    "VALID?": "a query",
}
_SLIPS = {
    r"#|//|%|[–—]": "a comment starts with `--`",
    r"\x1b": "this starts a terminal's colour code: save the text without colours",
    r"\w?\x00": "this looks like a binary or UTF-16 file: save it as UTF-8 text",
    r"=>|⇒": "write `->` for implication",
    r"<=>|⇔|=": "write `iff` for equivalence",
    r"(?<=&)&|and\b|/\\": "write `&` for conjunction",
    r"(?<=\|)\||or\b|\\/": "write `|` for disjunction",
    r"(knows|comknow|distknow)\b(?!\s+(that|whether))": "this verb is followed by `that` or `whether`",
    r"(?i:true|false)\b(?!\s*[?{])": "write `Top` for true and `Bot` for false",
    r"p?[0-9]{19}": "an atom has at most 18 digits",
    r"p[0-9]+\b": "an atom is a bare number, such as `1`",
    r"_|[^\W\x00-\x7f]": "an agent's name has ASCII letters and digits only",
}
_LAYOUT = "a file reads `VARS 1,2  LAW Top  OBS ann: 1  bob: 2`, then queries such as `VALID? K ann 1`"


def unexpected(place: Place, text: str, accepts: Callable[[str], bool]) -> PdelError:
    """The error for the token at `place`. `text` is the file without its comments."""
    found = text[place.start : place.end]
    if (not found or found in SECTIONS) and (opening := _unclosed(text, place.start)) is not None:
        hint = f"add the `{_CLOSING[text[opening]]}` that closes it"
        return PdelError(
            f"this `{text[opening]}` is never closed", hint, Place(place.source, opening, opening + 1)
        )
    covered = ("AGENT", "(") if accepts("Top") else ()
    expected = [words for kind, words in _EXPECTED.items() if kind not in covered and accepts(kind)]
    expected += ["the end of the file"] * accepts(END)
    wanted = " or ".join(filter(None, [", ".join(expected[:-1]), *expected[-1:]]))
    shown = f"`{found[:40]}`" if found.isprintable() else repr(found)
    cause = f"expected {wanted}, but " + (f"found {shown}" if found else "the file ends")
    return PdelError(cause, _hint(text, place.start, found, accepts), place)


def _slip(text: str, start: int) -> str:
    return next((hint for slip, hint in _SLIPS.items() if re.compile(slip).match(text, start)), "")


def meant_by(word: str) -> str:
    """A hint if a word that passes for an agent looks like a slip, or else ""."""
    known = [*KEYWORDS, "knows", "comknow", "distknow"]
    alike = [each for each in known if each[0].lower() == word[:1].lower() and len(each) >= len(word) - 1]
    return _slip(word, 0) or (did_you_mean(word, alike) if word.isalpha() and len(word) > 1 else "")


def _hint(text: str, start: int, found: str, accepts: Callable[[str], bool]) -> str:
    if found in ("!", "-") and accepts("Top"):
        return "write `~` for negation"
    hint = "" if found in KEYWORDS else _slip(text, start) or meant_by(found)
    # A misspelt keyword passes for an agent, and only the token after it is out of place.
    before = re.search(r"\b[A-Za-z][A-Za-z0-9]*(?=\s*$)", text[max(0, start - 80) : start])
    if not hint and before and (accepts(":") or accepts("knows that")):
        hint = meant_by(before[0])
    if not hint and found.isdigit() and (accepts("&") or accepts("LAW") or accepts("VALID?")):
        return "put a comma between the atoms of a list, and a connective between formulas"
    return hint or _LAYOUT


def _unclosed(text: str, end: int) -> int | None:
    opened: list[int] = []
    for match in re.compile(r"<?->|([(\[{<⟨])|([)\]}>⟩])").finditer(text, 0, end):
        if match[1]:
            opened.append(match.start())
        elif match[2]:
            opened.pop()
    return opened[-1] if opened else None
