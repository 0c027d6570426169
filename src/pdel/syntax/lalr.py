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
_FORMAT = 2  # of the table: raise it whenever `_compile` changes

# What it makes, from how many symbols, the name of its action, which symbols are its children (None
# for one left out), which of those are lists to splice in, and whether an only child stands for it.
Rule = tuple[str, int, str, tuple[int | None, ...], tuple[int, ...], bool]
# A state maps a symbol to the number of the next state, or to a rule to reduce by. Most reductions only
# pass a value up one level of precedence, and for those it has just the name of that level.
State = dict[str, Any]
Table = tuple[dict[str, int], list[State]]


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
    reductions = {rule: _plain(rule) for rule in parser.rules}
    states = [
        {
            spelling.get(symbol, str(symbol)): target if action is Shift else reductions[target]
            for symbol, (action, target) in table.states[state].items()
        }
        for state in range(len(table.states))
    ]
    return marshal.dumps((table.start_states, states))


def _plain(rule: Any) -> Rule | str:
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
    if transparent and len(rule.expansion) == 1 and children == [0] and not spliced:
        return name
    return name, len(rule.expansion), str(rule.alias or name), tuple(children), tuple(spliced), transparent


class Stack:
    """Takes tokens one by one, and calls `build(action, children, start, end)` for each rule that matches."""

    def __init__(self, table: Table, start: str, build: Callable[[str, list[Any], int, int], Any]) -> None:
        starts, self._table = table
        self._build = build
        self.states = [self._table[starts[start]]]
        self.values: list[Any] = []
        self._starts: list[int] = []
        self._end = 0

    def push(self, kind: str, value: Any, start: int, end: int) -> bool:
        """Whether the token fits. After `END`, `values` holds the result."""
        table, states, values, starts = self._table, self.states, self.values, self._starts
        action = states[-1].get(kind)
        while action is not None:
            if type(action) is int:
                states.append(table[action])
                values.append(value)
                starts.append(start)
                self._end = end
                return True
            if type(action) is tuple:
                origin, size, name, picks, spliced, transparent = action
                children: list[Any] = []
                first = len(values) - size
                for pick in picks:
                    if pick not in spliced:
                        children.append(None if pick is None else values[first + pick])
                    elif children:
                        children += values[first + pick]
                    else:
                        children = values[first + pick]  # not copied, so a long list grows in linear time
                if name[0] == "_":
                    values[first] = children
                elif transparent and len(children) == 1:
                    values[first] = children[0]
                else:
                    values[first] = self._build(name, children, starts[first], self._end)
                if size > 1:
                    del values[first + 1 :], starts[first + 1 :], states[first + 2 :]
                if kind == END and not first and END not in table[states[0][origin]]:
                    return True
                action = origin
            below = states[-2]
            while type(action) is str:
                state = table[below[action]]
                action = state.get(kind)
            states[-1] = state
        return False

    def accepts(self, kind: str) -> bool:
        """Whether such a token could come next. A state alone may promise too much, as LALR merges states."""
        states = self.states.copy()
        while (action := states[-1].get(kind)) is not None and type(action) is not int:
            origin, size = (action, 1) if type(action) is str else action[:2]
            states[-size:] = [self._table[states[-size - 1][origin]]]
        return action is not None
