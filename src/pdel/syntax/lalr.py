"""Lark's LALR(1) table for a grammar, as plain data, and the stack that runs on it.

Importing lark takes longer than all the rest of reading a scenario, so it is only imported to make the table.
"""

from __future__ import annotations

import marshal
from collections.abc import Callable
from functools import cache
from typing import Any

from pdel.syntax.grammars import cached, grammar_text

END = "$END"
_FORMAT = 1  # of the table: raise it whenever `_compile` changes

# A state maps a symbol to the next state, or to ~n in order to reduce by rule n.
State = dict[str, int]
# What it makes, from how many symbols, the name of its action, which symbols are its children (None
# for one left out), which of those are lists to splice in, and whether an only child stands for it.
Rule = tuple[str, int, str, tuple[int | None, ...], tuple[int, ...], bool]
Table = tuple[dict[str, int], list[State], list[Rule]]


@cache
def load_table(name: str, *starts: str) -> Table:
    text = grammar_text(name)
    table: Table = marshal.loads(cached(name, f"{text}{starts}{_FORMAT}", lambda: _compile(text, starts)))
    return table


def _compile(text: str, starts: tuple[str, ...]) -> bytes:
    import lark
    from lark.parsers.lalr_analysis import Shift

    parser = lark.Lark(text, parser="lalr", lexer="basic", start=list(starts))
    table = parser.parse_interactive(start=starts[0]).parser_state.parse_conf.parse_table
    spelling = {terminal.name: terminal.pattern.value for terminal in parser.terminals}
    numbers = {rule: number for number, rule in enumerate(parser.rules)}
    states = [
        {
            spelling.get(symbol, str(symbol)): target if action is Shift else ~numbers[target]
            for symbol, (action, target) in table.states[state].items()
        }
        for state in range(len(table.states))
    ]
    return marshal.dumps((table.start_states, states, [_plain(rule) for rule in parser.rules]))


def _plain(rule: Any) -> Rule:
    symbols = iter(enumerate(rule.expansion))
    children: list[int | None] = []
    spliced: list[int] = []
    for left_out in rule.options.empty_indices or [False] * len(rule.expansion):
        position, symbol = (None, None) if left_out else next(symbols)
        if symbol is None or not symbol.is_term or not symbol.filter_out or rule.options.keep_all_tokens:
            children.append(position)
        if position is not None and symbol and not symbol.is_term and symbol.name.startswith("_"):
            spliced.append(position)
    name, transparent = str(rule.origin.name), bool(rule.options.expand1 and not rule.alias)
    return name, len(rule.expansion), str(rule.alias or name), tuple(children), tuple(spliced), transparent


class Stack:
    """Takes tokens one by one, and calls `build(action, children, start, end)` for each rule that matches."""

    def __init__(self, table: Table, start: str, build: Callable[[str, list[Any], int, int], Any]) -> None:
        starts, self._table, self._rules = table
        self._build = build
        self.states = [self._table[starts[start]]]
        self.values: list[Any] = []
        self._starts: list[int] = []
        self._end = 0

    def push(self, kind: str, value: Any, start: int, end: int) -> bool:
        """Whether the token fits. After `END`, `values` holds the result."""
        table, rules, states, values, starts = (
            self._table,
            self._rules,
            self.states,
            self.values,
            self._starts,
        )
        while (action := states[-1].get(kind)) is not None:
            if action >= 0:
                states.append(table[action])
                values.append(value)
                starts.append(start)
                self._end = end
                return True
            origin, size, name, picks, spliced, transparent = rules[~action]
            if not (transparent and size == 1 and picks == (0,) and not spliced):
                matched = values[-size:]
                children: list[Any] = []
                for pick in picks:
                    if pick not in spliced:
                        children.append(None if pick is None else matched[pick])
                    elif children:
                        children += matched[pick]
                    else:
                        children = matched[pick]  # not copied, so that a long list grows in linear time
                if name[0] == "_":
                    result = children
                elif transparent and len(children) == 1:
                    result = children[0]
                else:
                    result = self._build(name, children, starts[-size], self._end)
                values[-size:] = [result]
                del starts[len(values) :], states[len(values) + 1 :]
            if kind == END and len(values) == 1 and END not in table[states[0][origin]]:
                return True
            states[-1] = table[states[-2][origin]]
        return False

    def accepts(self, kind: str) -> bool:
        """Whether such a token could come next. A state alone may promise too much, as LALR merges states."""
        states = self.states.copy()
        while (action := states[-1].get(kind)) is not None and action < 0:
            origin, size = self._rules[~action][:2]
            states[-size:] = [self._table[states[-size - 1][origin]]]
        return action is not None
