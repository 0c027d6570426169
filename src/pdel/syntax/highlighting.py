"""A Pygments lexer for scenarios. The word lists are in `pdel.syntax.words`, which needs no Pygments."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text, Whitespace

from pdel.syntax import words
from pdel.syntax.lexer import NUMBER, SYMBOL


def _any_of(choices: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(choices, key=len, reverse=True)))})"


class PdelLexer(RegexLexer):  # type: ignore[misc]
    """Colours any text, however unfinished. A keyword before `=` or `~` is taken for a name."""

    name = "pdel"
    aliases: ClassVar[list[str]] = ["pdel"]
    filenames: ClassVar[list[str]] = ["*.pdel"]
    mimetypes: ClassVar[list[str]] = ["text/x-pdel"]
    flags = re.MULTILINE | re.VERBOSE

    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [
            (r"\s+", Whitespace),
            (r"\#.*", Comment.Single),
            (SYMBOL, String),
            (r"\.\.", Operator),
            (NUMBER, Number),
            (r"(def|model)([^\S\n]+)(\w+)", bygroups(Keyword, Whitespace, Name.Function)),
            (rf"{_any_of(words.OPERATOR_KEYWORDS)}\b", Operator.Word),
            (rf"{_any_of(words.CONSTANTS)}\b", Keyword.Constant),
            (rf"{_any_of(words.KEYWORDS)}\b(?![^\S\n]*[~=,)\]])", Keyword),
            (rf"{_any_of(words.MODAL_OPERATORS)}_(?=\{{|\w+[^\S\n]*\()", Name.Decorator),
            (rf"{_any_of(words.STATISTICS)}(?=[^\S\n]*\()|E_(?=\w+\[)", Name.Decorator),
            (rf"{_any_of(words.FUNCTIONS)}(?=[^\S\n]*\()", Name.Builtin),
            (r"\w+", Name),
            (r"[()\[\]{},:]", Punctuation),
            (rf"\\[A-Za-z]+|{_any_of(words.SIGNS)}", Operator),
            (r".", Text),
        ]
    }
