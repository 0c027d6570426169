"""From text to the tokens of `grammar/pdel.lark`."""

from __future__ import annotations

import re
import unicodedata
from typing import Any, NamedTuple

from gmpy2 import mpq, mpz

from pdel.syntax.words import LAYOUT, MODAL_OPERATORS, RESERVED, SIGNS
from pdel.values.errors import PdelError, Place, Source, did_you_mean
from pdel.values.limits import limits


class Token(NamedTuple):
    kind: str
    value: Any
    start: int
    end: int


class UnclosedBracket(PdelError):
    """The text ends inside a bracket."""


NEWLINE, INDENT, DEDENT = "_NEWLINE", "_INDENT", "_DEDENT"
CLOSING = {"(": ")", "[": "]", "{": "}", "[!": "]", "SUBSCRIPTED": "}"}

NUMBER = r"(?:[0-9]+(?:_[0-9]+)*(?:\.(?!\.)[0-9]*)? | \.[0-9]+) (?:[eE][-+]?[0-9]+)?"
SYMBOL = r""" "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' | [“”„][^“”"\n]*[“”"] | [‘’][^‘’'\n]*[‘’'] """
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TOKEN = re.compile(
    rf"""[^\S\n]*(?:
      (?P<word> (?:\\(?:math[a-z]+|text[a-z]*|operatorname)\{{(?P<font>[A-Za-z]+)\}} | \\(?P<pr>P)r(?![a-z])
                 | [^\W\d{_SUPERSCRIPTS}]) (?P<rest>(?:[^\W{_SUPERSCRIPTS}]|[\u0300-\u036f])*) )
    | (?P<number> {NUMBER} )
    | (?P<newline> (?:\#.*)? (?:\n|\Z) )
    | (?P<symbol> {SYMBOL} )
    | (?P<announcing> \[[ ]*! )
    | (?P<superscript> [{_SUPERSCRIPTS}]+ )
    | (?P<sign> <[-=]> | \.\.\.? | [<>=!~:+]= | -> | => | <> | \|\| | && | \*\* | //
              | \\[A-Za-z]+ | \\.? | . )
    )""",
    re.VERBOSE,
)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", '"': '"', "'": "'"}
_IGNORED = LAYOUT | set("\u200b\u200c\u200d\u200e\u200f\u2060\u2061\ufeff")  # these show as nothing
_INSTEAD = {
    "=>": "write `->` for implication, or `>=` for at least",
    "<=>": "write `<->` or `iff`",
    "<>": "write `!=`",
    ":=": "write `let X = …` for a new variable, or `set X = …` to change one",
    "+=": "write `set X = X + …`",
    "...": "a range has two dots: `1..6`",
    "…": "write a range as `1..6`",
    ";": "put each statement on a line of its own",
    ".": "a range has two dots, as in `1..6`, and a function comes first, as in `len(xs)`",
    "\\": "to go on in the next line, put the expression in brackets",
    "\x1b": "it starts a terminal's colour code: copy the text again without colours",
    "∀": "write `all(φ for x in D)`",
    "∃": "write `any(φ for x in D)`",
    "∑": "write `sum(e for x in D)`",
    "∩": "write `{x for x in a if x in b}`",
    "√": "write `sqrt(x)`",
}


def clean(source: Source) -> Source:
    """The source without a byte-order mark, and with bare line feeds."""
    text = source.text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return Source(source.name, text)


class Lexer:
    """Keywords that are not reserved come out as names: the parser knows where they are keywords."""

    def __init__(self, source: Source, *, one_line: bool = False) -> None:
        self.source = source
        self.tokens: list[Token] = []
        self._one_line = one_line
        self._brackets: list[Token] = []
        self._margins: list[str] = []

    def read(self) -> list[Token]:
        text, tokens, position = self.source.text, self.tokens, 0
        line_start: int | None = 0
        while position < len(text):
            match = _TOKEN.match(text, position)
            assert match is not None and match.lastgroup is not None
            group = match.lastgroup
            start, position = match.span(group)
            written = match[group]
            if group == "newline":
                if not (self._brackets or self._one_line):
                    self._end_line()
                    line_start = position
                continue
            if written in _IGNORED:
                continue
            if line_start is not None:
                self._indent(line_start, start)
                line_start = None
            if group == "word":
                position = self._word(match, start, position)
            elif group == "number":
                tokens.append(Token("NUMBER", self._number(written, start, position), start, position))
            elif group == "symbol":
                tokens.append(Token("SYMBOL", _unescaped(written[1:-1]), start, position))
            elif group == "announcing":
                self._open(Token("[!", "[!", start, position))
            elif group == "superscript":
                exponent = self._number(unicodedata.normalize("NFKC", written), start, position)
                tokens += [Token("^", "^", start, start), Token("NUMBER", exponent, start, position)]
            else:
                self._sign(written, start, position)
        if self._brackets:
            raise self._unclosed(UnclosedBracket, self._brackets[-1])
        self._end_line()
        for _ in self._margins[1:]:
            self._mark(DEDENT)
        return tokens

    def _error(self, cause: str, hint: str, start: int, end: int) -> PdelError:
        return PdelError(cause, hint, Place(self.source, start, end))

    def _mark(self, kind: str) -> None:
        """Layout takes no room, so that a statement's place ends with its last visible token."""
        end = self.tokens[-1].end
        self.tokens.append(Token(kind, None, end, end))

    def _end_line(self) -> None:
        if self.tokens and self.tokens[-1].kind != NEWLINE:
            self._mark(NEWLINE)

    def _indent(self, line_start: int, start: int) -> None:
        written, margins = self.source.text[line_start:start], self._margins
        if margins and written == margins[-1]:
            return
        margin = "".join(c if c == "\t" else " " for c in written if c.isspace())
        if not margins:
            margins.append(margin)
        elif margin in margins:
            while margins[-1] != margin:
                margins.pop()
                self._mark(DEDENT)
        elif margin.startswith(margins[-1]):
            margins.append(margin)
            if len(margins) > limits.nesting + 1:
                place = Place(self.source, start, start + 1)
                raise limits.exceeded("nesting", "blocks are nested too deeply", place=place)
            self.tokens.append(Token(INDENT, None, start, start + 1))
        elif margins[-1].startswith(margin):
            hint = "line it up with the statement that it follows"
            raise self._error("this line's indentation matches no block above it", hint, start, start + 1)
        else:
            cause = "this block is indented with tabs in one line and with spaces in another"
            raise self._error(cause, "use only spaces, or only tabs", line_start, start)

    def _word(self, match: re.Match[str], start: int, end: int) -> int:
        word = match["word"]
        if word[0] == "\\":
            word = (match["font"] or match["pr"]) + match["rest"]
        elif not word.isascii():
            word = unicodedata.normalize("NFC", word).replace("𝔼", "E").replace("ℙ", "P")
        tokens = self.tokens
        if word[-1] == "_" and word[:-1] in MODAL_OPERATORS and self.source.text.startswith("{", end):
            self._open(Token("SUBSCRIPTED", word[:-1], start, end + 1))
            return end + 1
        if word == "in" and tokens and tokens[-1].kind == "not":
            tokens[-1] = Token("not in", "not in", tokens[-1].start, end)
        else:
            tokens.append(Token(word if word in RESERVED else "NAME", word, start, end))
        return end

    def _number(self, written: str, start: int, end: int) -> Any:
        if len(written) < 20 and written.isdigit():
            return int(written)
        mantissa, _, exponent = written.lower().replace("_", "").partition("e")
        whole, _, decimals = mantissa.partition(".")
        digits, scale = whole + decimals, mpz(exponent or 0) - len(decimals)
        if max(len(digits.lstrip("0")) + max(scale, 0), -scale) > limits.digits:
            raise limits.exceeded(
                "digits", "this number has too many digits", place=Place(self.source, start, end)
            )
        value = mpz(digits, 10) * mpq(10) ** scale
        return int(value.numerator) if value.denominator == 1 else value

    def _sign(self, written: str, start: int, end: int) -> None:
        sign = SIGNS.get(written)
        if sign is None:
            raise self._unreadable(written, start, end)
        token = Token(sign, sign, start, end)
        if sign in CLOSING:
            self._open(token)
            return
        if sign in (")", "]", "}"):
            self._close(token)
        self.tokens.append(token)

    def _open(self, token: Token) -> None:
        self._brackets.append(token)
        self.tokens.append(token)
        if len(self._brackets) > limits.nesting:
            place = Place(self.source, token.start, token.end)
            raise limits.exceeded("nesting", "brackets are nested too deeply", place=place)

    def _close(self, token: Token) -> None:
        if not self._brackets:
            hint = "remove it, or add the opening bracket"
            raise self._error(f"this `{token.kind}` closes nothing", hint, token.start, token.end)
        opening = self._brackets.pop()
        if CLOSING[opening.kind] != token.kind:
            error = self._unclosed(PdelError, opening)
            closing = Place(self.source, token.start, token.end)
            error.notes.append(
                f"a `{token.kind}` comes first, at line {closing.line}, column {closing.column}"
            )
            raise error

    def _unclosed(self, kind: type[PdelError], opening: Token) -> PdelError:
        place = Place(self.source, opening.start, opening.end)
        return kind(
            f"this `{place.text}` is never closed", f"add the missing `{CLOSING[opening.kind]}`", place
        )

    def _unreadable(self, written: str, start: int, end: int) -> PdelError:
        if written in "\"'“”„‘’":
            if (
                written in "'’"
                and self.tokens
                and self.tokens[-1].kind == "NAME"
                and self.tokens[-1].end == start
            ):
                hint = f"write `{self.tokens[-1].value}2`, say"
                return self._error("a name cannot have a prime", hint, start, end)
            return self._error("this quote is never closed", 'close it in the same line: `"box"`', start, end)
        if written not in _INSTEAD and written[0] == "\\" and written[1:].isalpha():
            hint = did_you_mean(written, SIGNS) or "write it in plain text"
            return self._error(f"pdel does not know the LaTeX command `{written}`", hint, start, end)
        shown = f"`{written}`" if written.isprintable() else f"the character U+{ord(written[-1]):04X}"
        hint = _INSTEAD.get(written, "remove it, or put it in quotes if it is part of a symbol")
        if "\0" in self.source.text:
            hint = "this looks like a binary or UTF-16 file: save the scenario as UTF-8 text"
        return self._error(f"{shown} has no meaning in pdel", hint, start, end)


def _unescaped(text: str) -> str:
    """A backslash that starts no escape stands for itself, as in `"\\alpha"`."""
    if "\\" not in text:
        return text
    return re.sub(
        r"\\(?:u((?![dD][89a-fA-F])[0-9a-fA-F]{4})|(.))",
        lambda match: chr(int(match[1], 16)) if match[1] else _ESCAPES.get(match[2], match[0]),
        text,
    )
