"""Why a token does not fit where it stands, and what its writer may have meant."""

from __future__ import annotations

from collections.abc import Callable

from pdel.syntax.lexer import CLOSING, DEDENT, INDENT, NEWLINE, Token
from pdel.syntax.words import CLAUSE_KEYWORDS, RESERVED, STATEMENT_KEYWORDS, split_modal
from pdel.values.errors import PdelError, Place, Source, did_you_mean

_FORMS = {
    "agents": "agents A, B",
    "let": "let S = X + Y",
    "def": "def f(x, y) = x + y",
    "set": "set X = 1, Y = 2 when φ",
    "tell": "tell A, B: X when φ",
    "announce": "announce X > 1",
    "weigh": "weigh 1/2 for A",
    "actual": "actual X = 1",
    "secretly": "secretly A: set X = 1",
    "forget": "forget X, Y",
    "for": "for i in 1..n: …",
    "while": "while φ: …",
    "if": "if φ: …",
    "elif": "elif φ: …",
    "else": "else: …",
    "model": "model f(x, y): …",
    "return": "return X",
    "param": "param p: 0 < p < 1",
    "ask": "ask P_A(X = 1)",
    "assert": "assert P(X = 1) = 1/2",
    "thinks": "X ~ flip(1/2) but A thinks flip(1)",
    "but": "X ~ flip(1/2) but A thinks flip(1)",
    "chooses": "A chooses x ~ d` or `A chooses x in D maximizing u",
    "remembers": "A remembers only X, Y",
    "~": "X ~ uniform(1..6)",
}
# Words from neighbouring languages, and other spellings.
_OTHER_WORDS = {
    "observe": "announce",
    "condition": "announce",
    "factor": "weigh",
    "print": "ask",
    "query": "ask",
    "var": "let",
    "const": "let",
    "function": "def",
    "maximising": "maximizing",
    "believes": "thinks",
    "where": "when",
    "is": "=",
}
_LOOSE = {"not": "(not φ)", "if": "(if φ then a else b)", "[!": "([!φ] e)", "tell": "([tell G: f] e)"}
_OPERANDS = frozenset(
    {"NAME", "NUMBER", "SYMBOL", "SUBSCRIPTED", "true", "false", "(", "{", "\\frac", "\\sqrt"}
)
_PUNCTUATION = ("then", "else", "thinks", "only", "maximizing", ":", "=", "~", "in", "(", "{", ")", "]", "}")


def unexpected(
    source: Source, tokens: list[Token], position: int, accepts: Callable[[str], bool]
) -> PdelError:
    token = tokens[min(position, len(tokens) - 1)]
    first = position
    while first and tokens[first - 1].kind not in (NEWLINE, INDENT, DEDENT):
        first -= 1
    line, place = tokens[first:position], Place(source, token.start, token.end)
    if not line and accepts("ask") != accepts(INDENT):
        error = _bad_start(token, tokens[position - 1], place, accepts)
    else:
        following = tokens[min(position + 1, len(tokens) - 1)]
        error = _known_slip(line, token, following, place, accepts)
    return error or _missing(line, token, place, accepts)


def _bad_start(token: Token, before: Token, place: Place, accepts: Callable[[str], bool]) -> PdelError | None:
    if accepts(INDENT):
        colon = Place(place.source, before.start - 1, before.start)
        return PdelError("this colon has no block", "indent the lines that belong to it", colon)
    if token.kind == INDENT:
        hint = "line it up with the line above; to go on with an expression there, put it in brackets"
        return PdelError("this line is indented, but no block starts above it", hint, place)
    if token.kind == "//":
        return PdelError("`//` divides, and does not start a comment", "start a comment with `#`", place)
    if token.kind == "else":
        return PdelError("this `else` follows no `if`", "line it up with its `if`", place)
    return None


def _known_slip(
    line: list[Token], token: Token, following: Token, place: Place, accepts: Callable[[str], bool]
) -> PdelError | None:
    kind, wants_value = token.kind, accepts("NUMBER")
    last = line[-1] if line else Token("", None, 0, 0)
    if kind == "|":
        if wants_value:
            return PdelError(
                "a bar needs an expression before it", "for a size write `abs(x)` or `len(x)`", place
            )
        hint = 'for "or" write `or` or `||`; one bar may stand directly inside `P(…)`, `E(…)` or `B_A(…)`'
        if accepts("}"):
            hint = 'for "or" write `or` or `||`, and for a set write `{x for x in D if φ}`'
        return PdelError("a single `|` is only ever the conditioning bar", hint, place)
    if kind == "~" and wants_value:
        return PdelError("`~` draws a variable, and does not negate", "write `not φ`, `!φ` or `¬φ`", place)
    if kind in ("~", NEWLINE) and accepts("remembers") and not accepts("~"):
        hint = "give each draw or query a line of its own; a group can start only `A, B remembers only …`"
        return PdelError("this statement starts with a list", hint, place._replace(start=line[0].start))
    if kind == "if" and last.kind == "else" and accepts(":"):
        return PdelError("`else` needs its colon", "write `elif φ:`", place)
    if kind in RESERVED and accepts("NAME") and (not wants_value or following.kind == "~"):
        return PdelError(f"`{kind}` is a reserved word", "choose another name", place)
    if kind == "~" and last.kind in RESERVED:
        return PdelError(f"`{last.kind}` is a reserved word", "choose another name", place)
    if kind in _LOOSE and wants_value and (kind != "tell" or last.kind == "["):
        return PdelError(f"`{place.text}` needs brackets here", f"write `{_LOOSE[kind]}`", place)
    if kind == "if" and accepts("+"):
        hint = "write `if φ then a else b` for a value, or `when φ` after `tell`, `set` or a draw"
        return PdelError("`if` cannot follow an expression here", hint, place)
    if wants_value and last.kind == "]" and _opening(line).kind == "[!":
        hint = "write `[!φ] ψ` for ψ after the announcement, or `[not φ]` for a list"
        return PdelError("`[!` opens an announcement, and a formula must follow it", hint, place)
    if kind == "(" and last.kind == "]" and (slip := _bare_subscript(line, place)):
        return slip
    if token.value in _OTHER_WORDS and kind == "NAME" and accepts(_OTHER_WORDS[token.value]):
        return PdelError(f"`{token.value}` is not a keyword", f"write `{_OTHER_WORDS[token.value]}`", place)
    if len(line) == 1 and last.kind == "NAME" and (slip := _unknown_statement(last, token, place, accepts)):
        return slip
    if kind in _OPERANDS and accepts("*"):
        return _side_by_side(last, token, place, accepts)
    return None


def _opening(line: list[Token]) -> Token:
    """The bracket that the line's last token closes."""
    depth = 0
    for token in line[::-1]:
        depth += (token.kind in CLOSING.values()) - (token.kind in CLOSING)
        if not depth:
            return token
    return line[0]


def _bare_subscript(line: list[Token], place: Place) -> PdelError | None:
    name = line[line.index(_opening(line)) - 1]
    parts = split_modal(name.value) if name.kind == "NAME" else None
    if not parts or not parts[1]:
        return None
    whole = Place(place.source, name.start, line[-1].end)
    hint = f"write `{parts[0]}_{{{whole.text.partition('_')[2]}}}(…)`"
    return PdelError("a subscript that is more than a name needs braces", hint, whole)


def _unknown_statement(
    word: Token, token: Token, place: Place, accepts: Callable[[str], bool]
) -> PdelError | None:
    here = Place(place.source, word.start, word.end)
    if word.value == "elif":
        return PdelError("this `elif` follows no `if`", "line it up with its `if`", here)
    if not accepts("~") or split_modal(word.value):
        return None
    if word.value in _OTHER_WORDS:
        return PdelError(f"`{word.value}` is not a statement", f"write `{_OTHER_WORDS[word.value]}`", here)
    if token.kind == "NAME" and (hint := did_you_mean(token.value, ["chooses", "remembers"])):
        return PdelError(f"`{token.value}` is not a keyword", hint, place)
    hint = did_you_mean(word.value, STATEMENT_KEYWORDS)
    if hint or token.kind in _OPERANDS:
        usual = (
            "a statement starts with a word such as `let`, `tell`, `announce` or `ask`, or is a draw: `X ~ d`"
        )
        return PdelError(f"`{word.value}` is not a statement", hint or usual, here)
    return None


def _side_by_side(
    last: Token, token: Token, place: Place, accepts: Callable[[str], bool]
) -> PdelError | None:
    if last.kind == "NAME" and (parts := split_modal(last.value)) and parts[1]:
        return PdelError(
            f"`{last.value}` needs brackets around its argument", f"write `{last.value}(…)`", place
        )
    if last.kind in ("NUMBER", ")") and last.end == token.start:
        return PdelError("an operator is missing here", "a product is written `2 * X`", place)
    keywords = [word for word in (*CLAUSE_KEYWORDS, "and", "or", "else", "implies", "mod") if accepts(word)]
    if token.kind == "NAME" and (hint := did_you_mean(token.value, keywords)):
        return PdelError(f"`{token.value}` is not a keyword", hint, place)
    return None


def _missing(line: list[Token], token: Token, place: Place, accepts: Callable[[str], bool]) -> PdelError:
    found = "the line ends" if token.kind in (NEWLINE, DEDENT) else f"there is `{place.text[:40]}`"
    if accepts("ask"):
        wanted = "a statement"
    elif accepts("NUMBER"):
        wanted = "an expression"
    elif accepts("NAME"):
        wanted = "a name"
    else:
        # After an expression, these would only make it longer.
        needless = ("=", "in", "(") if accepts("*") else ()
        signs = [f"`{sign}`" for sign in _PUNCTUATION if accepts(sign) and sign not in needless]
        others = (
            {} if token.kind == NEWLINE else {",": "a comma", "*": "an operator", NEWLINE: "the line's end"}
        )
        signs += [words for kind, words in others.items() if accepts(kind)]
        wanted = " or ".join(filter(None, [", ".join(signs[:-1]), *signs[-1:]]))
    return PdelError(f"{wanted} should come here, but {found}", _remedy(line, token, accepts), place)


def _remedy(line: list[Token], token: Token, accepts: Callable[[str], bool]) -> str:
    if accepts("else") and not accepts("ask"):
        return "an `if` with a value needs both branches: `if φ then a else b`"
    if accepts("then") and not accepts(":"):
        return "write `if φ then a else b`"
    if token.kind == NEWLINE and accepts("NUMBER") and len(line) > 1:
        return "finish the expression; to go on in the next line, put it in brackets"
    if token.kind == ":" and accepts("]"):
        return "there are no slices: write `[xs[i] for i in 0..2]`"
    if token.kind == "..":
        return "a range has two ends and no step: write `[2 * i for i in 0..n]`"
    kinds = {token.kind for token in line}
    first = line[0].kind if line else ""
    if form := _FORMS.get(first) or next(
        (_FORMS[k] for k in ("chooses", "remembers", "but", "~") if k in kinds), ""
    ):
        return f"the statement is written like `{form}`"
    return "check the operators and brackets just before this"
