"""From source text to the syntax tree."""

from __future__ import annotations

from typing import Any

from pdel.syntax.builder import Builder
from pdel.syntax.expressions import Expression
from pdel.syntax.lalr import END, Stack, State, load_table
from pdel.syntax.lexer import CLOSING, DEDENT, NEWLINE, Lexer, Token, UnclosedBracket, clean
from pdel.syntax.statements import Statement
from pdel.syntax.tree import Node
from pdel.syntax.words import KEYWORDS, RESERVED
from pdel.values.errors import PdelError, Place, Source
from pdel.values.limits import limits

_SOFT_KEYWORDS = frozenset(KEYWORDS) - RESERVED
_BEFORE_A_NAME = frozenset({"agents", "let", "def", "set", "forget", "model", "param"})
_STARTS = frozenset(
    {"NAME", "NUMBER", "SYMBOL", "true", "false", "not", "if", "-", "+", ":", "\\frac", "\\sqrt", *CLOSING}
)


def parse_script(source: Source, *, bare_queries: bool = False) -> tuple[Statement, ...]:
    """With `bare_queries`, as in the REPL, an expression alone is an `ask`."""
    source = clean(source)
    tokens = Lexer(source).read()
    if not tokens:
        return ()
    statements: tuple[Statement, ...] = _parse("script", source, tokens, bare_queries)
    for statement in statements:
        _check_depth(statement)
    return statements


def parse_expression(source: Source) -> Expression:
    source = clean(source)
    tokens = Lexer(source, one_line=True).read()
    if not tokens:
        raise PdelError("there is no expression here", "write one, such as `P(X = 1)`", Place(source, 0, 0))
    expression: Expression = _parse("formula", source, tokens, False)
    _check_depth(expression)
    return expression


def is_incomplete(text: str) -> bool:
    """Whether the REPL should read on: a bracket is open, or a block that no empty last line has ended."""
    source = clean(Source("", text))
    try:
        kinds = [token.kind for token in Lexer(source).read()]
    except PdelError as error:
        return isinstance(error, UnclosedBracket)
    in_block = kinds[-1:] == [DEDENT] or kinds[-2:] == [":", NEWLINE]
    return in_block and bool(source.text.rpartition("\n")[2].strip())


def _parse(start: str, source: Source, tokens: list[Token], bare_queries: bool) -> Any:
    table = load_table("pdel", "script", "formula")
    stack = Stack(table, start, Builder(source, bare_queries=bare_queries).build)
    states, highest = stack.states, 10 * (limits.nesting + 2)  # no level of nesting takes ten states
    for position, token in enumerate(tokens):
        kind, value, begin, end = token
        soft = kind == "NAME" and value in _SOFT_KEYWORDS
        if soft and _is_keyword(tokens, position, states[-1], bare_queries):
            kind, tokens[position] = value, Token(value, value, begin, end)
        if not stack.push(kind, value, begin, end):
            break
        if len(states) > highest:
            raise _too_deep(Place(source, begin, end))
    else:
        if stack.push(END, None, len(source.text), len(source.text)):
            return stack.values[0]
        position = len(tokens)
    from pdel.syntax.diagnosis import unexpected

    # The token may have set off some reductions before it was refused, so go back to just before it.
    stack = Stack(table, start, lambda *_: None)
    for token in tokens[:position]:
        stack.push(*token)
    raise unexpected(source, tokens, position, stack.accepts)


def _is_keyword(tokens: list[Token], position: int, state: State, bare_queries: bool) -> bool:
    """An unreserved word is a keyword where no name could stand, or if what follows suits no name."""
    word, following = tokens[position], tokens[position + 1]
    if word.value not in state:
        return False
    if "NAME" not in state:
        return True
    if word.value == "fix":
        return following.kind == "NAME" and tokens[position + 2].kind == "="
    if _is_subject(tokens, position):
        return False
    if not bare_queries or following.kind == "~":
        return True
    return following.kind == "NAME" if word.value in _BEFORE_A_NAME else following.kind in _STARTS


def _is_subject(tokens: list[Token], position: int) -> bool:
    """Whether a statement's first word is a name, as in `actual ~ d` and `model[i] chooses x ~ d`."""
    after, depth = position + 1, 0
    while depth or tokens[after].kind in ("[", ",") or tokens[after - 1].kind == ",":
        kind = tokens[after].kind
        if kind == NEWLINE:
            return False
        depth += (kind in CLOSING) - (kind in (")", "]", "}"))
        after += 1
    sign = tokens[after]
    if sign.kind == "~":  # but `ask ~p` is a slip for `ask not p`
        return sign.start == tokens[after - 1].end or sign.end < tokens[after + 1].start
    return sign.kind == "NAME" and sign.value in ("chooses", "remembers") and tokens[after + 1].kind == "NAME"


def _too_deep(place: Place | None) -> PdelError:
    return limits.exceeded("nesting", "this is nested too deeply", "name its parts with `let`", place)


def _check_depth(root: Node) -> None:
    """Everything later recurses over the tree, and relies on this bound."""
    if root.place and root.place.end - root.place.start <= limits.nesting:
        return
    # Neither a leaf nor the statement around an expression is a level of nesting.
    level, depth = [root], -1 if isinstance(root, Statement) else 0
    while below := [child for node in level for child in node.children()]:
        level, depth = below, depth + 1
        if depth > limits.nesting:
            raise _too_deep(level[0].place)
