"""From the text of a file to its structure and queries."""

from __future__ import annotations

import re
from typing import Any

from pdel.smcdel.builder import Builder
from pdel.smcdel.structure import Structure
from pdel.syntax.lalr import END, Stack, load_table
from pdel.syntax.lexer import clean
from pdel.values.errors import PdelError, Place, Source
from pdel.values.limits import limits

SECTIONS = ("VARS", "LAW", "OBS", "TRUE?", "VALID?", "WHERE?")
KEYWORDS = (*SECTIONS, "Top", "Bot", "iff", "AND", "OR", "XOR", "ONEOF", "Forall", "Exists", "K", "Kw")
_SPELLINGS = {
    **{word: word for word in (*KEYWORDS, "->", *"~&|()[]{}<>:,!?")},
    **{"¬": "~", "Not": "~", "not": "~", "∧": "&", "∨": "|", "→": "->", "ForAll": "Forall"},
    **{"<->": "iff", "↔": "iff", "⊤": "Top", "⊥": "Bot", "⟨": "<", "⟩": ">", "∀": "Forall", "∃": "Exists"},
}
_UNSEEN = re.compile(r"--.*|[\u200b\ufeff]")
_ATOM = r"[0-9]{1,18}(?![0-9])"
_ATOMS = re.compile(rf"{_ATOM}(?:\s*+,\s*+{_ATOM})*+")
_LITERALS = re.compile(rf"~?{_ATOM}(?:\s*+,\s*+~?{_ATOM})*+(?=\s*+\))")
_TOKEN = re.compile(
    rf"""\s*+(?: (?P<ATOM>{_ATOM})
    | (?P<attitude>(?:knows|comknow|distknow)\s++(?:that|whether))
    | (?P<word>(?:TRUE|VALID|WHERE)\?|[A-Za-z][A-Za-z0-9]*+)
    | (?P<sign><?->|[0-9]+|\S) )""",
    re.VERBOSE,
)

# The rules whose text ends with a bracket, and so means the same wherever it comes again.
_CLOSED = {
    **dict.fromkeys(("bracketed", "all_of", "any_of", "odd_of", "one_of"), "SEEN_FORMULA"),
    **dict.fromkeys(("box", "diamond"), "SEEN_ANNOUNCEMENT"),
}
_OPENERS = frozenset({"(", "[", "<", "AND", "OR", "XOR", "ONEOF"})
_KEY = 40  # characters by which text that was read before is looked up; shorter text is read again
_KEPT = 8  # texts for each key


def read(source: Source) -> Structure:
    return _Reader(clean(source)).read()


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = _UNSEEN.sub(lambda match: " " * len(match[0]), source.text)
        self.builder = Builder(source)
        self.seen: dict[str, list[tuple[int, int, str, Any]]] = {}

    def read(self) -> Structure:
        stack = Stack(load_table("smcdel", "file"), "file", self._build)
        text, states, position = self.text, stack.states, 0
        highest = 4 * (limits.nesting + 4)  # no level of nesting takes more states
        value: Any
        while match := _TOKEN.match(text, position):
            kind = match.lastgroup or ""
            start, position = match.span(kind)
            value = match[kind]
            if "LITERALS" in states[-1] and (literals := _LITERALS.match(text, start)):
                kind, value, position = "LITERALS", literals[0].replace(",", " ").split(), literals.end()
            elif kind == "ATOM":
                if "ATOMS" in states[-1] and (atoms := _ATOMS.match(text, start)):
                    kind, position = "ATOMS", atoms.end()
                    value = list(map(int, atoms[0].replace(",", " ").split()))
                else:
                    value = int(value)
            elif kind == "attitude":
                kind = " ".join(value.split())
            elif value in _SPELLINGS:
                kind = value = _SPELLINGS[value]
                if kind in _OPENERS and (again := self._seen_before(start)) and again[1] in states[-1]:
                    position, kind, value = again
            elif kind == "word":
                kind = "AGENT"
            if not stack.push(kind, value, start, position):
                raise self._unexpected(stack, *match.span(match.lastgroup or ""))
            if len(states) > highest:
                raise too_deep(Place(self.source, start, position))
        if not stack.push(END, None, position, position):
            raise self._unexpected(stack, position, position)
        structure: Structure = stack.values[0]
        return structure

    def _build(self, rule: str, children: list[Any], start: int, end: int) -> Any:
        builder = self.builder
        builder.start, builder.end = start, end
        result = getattr(builder, rule)(*children)
        if end - start >= _KEY and rule in _CLOSED:
            alike = self.seen.setdefault(self.text[start : start + _KEY], [])
            alike[:] = (start, end, _CLOSED[rule], result), *alike[: _KEPT - 1]
        return result

    def _seen_before(self, here: int) -> tuple[int, str, Any] | None:
        """If the text from here was read before: its end, its token and its meaning."""
        text = self.text
        for start, end, kind, meaning in self.seen.get(text[here : here + _KEY], ()):
            there = here + end - start
            if text.endswith(text[end - _KEY : end], 0, there) and text.startswith(text[start:end], here):
                return there, kind, meaning
        return None

    def _unexpected(self, stack: Stack, start: int, end: int) -> PdelError:
        from pdel.smcdel.diagnosis import unexpected

        return unexpected(Place(self.source, start, end), self.text, stack.accepts)


def too_deep(place: Place) -> PdelError:
    return limits.exceeded(
        "nesting", "this is nested too deeply", "use `AND(…)` and `OR(…)` for long lists", place
    )
