"""From the syntax tree back to text that parses to an equal tree."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from gmpy2 import mpq, mpz, remove

from pdel.syntax import expressions as ex
from pdel.syntax import statements as st
from pdel.syntax.precedence import ATOM, LOOSEST, NOT, SUM, UNARY, after_level, level, operand_levels
from pdel.syntax.tree import Node
from pdel.syntax.words import is_name
from pdel.values.limits import deep_recursion
from pdel.values.text import show

_SIGNS = {"implies": "->", "iff": "<->"}
_INDENT = "    "


def source_text(node: Node) -> str:
    with deep_recursion():
        if not isinstance(node, st.Statement):
            return _text(node)
        lines: list[str] = []
        _write(node, "", lines)
        return "\n".join(lines)


def _constant(value: Any) -> str:
    """Control characters in symbols are escaped, as a carriage return would end the line."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: f"\\u{ord(match[0]):04x}", show(value))


def _decimal(value: Any) -> str | None:
    """The number's decimal digits, if they end."""
    number = mpq(value)
    odd, twos = remove(number.denominator, 2)
    rest, fives = remove(odd, 5)
    if rest != 1 or number < 0:
        return None
    places = max(twos, fives)
    digits: str = mpz(number * mpz(10) ** places).digits().rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits


def _at(node: ex.Expression, loosest: int) -> str:
    text = _text(node)
    if isinstance(node, ex.Given):
        return text if loosest == LOOSEST else f"({text})"
    return text if level(node) >= loosest else f"({text})"


def _commas(nodes: Iterable[Node]) -> str:
    return ", ".join([_text(node) for node in nodes])


def _arguments(arguments: tuple[ex.Expression, ...], given: tuple[ex.Expression, ...] = ()) -> str:
    inside = _commas(arguments)
    if len(arguments) == 1 and isinstance(arguments[0], ex.Comprehension) and arguments[0].kind == "list":
        inside = inside[1:-1]
    return f"({inside} | {_commas(given)})" if given else f"({inside})"


def _subscript(group: tuple[ex.Expression, ...]) -> str:
    if len(group) == 1 and isinstance(group[0], ex.Name) and is_name(group[0].name):
        return f"_{group[0].name}"
    return f"_{{{_commas(group)}}}"


def _when(guard: ex.Expression | None) -> str:
    return "" if guard is None else f" when {_text(guard)}"


def _chain(node: ex.Connective | ex.Arithmetic | ex.Comparison, signs: Iterable[str]) -> str:
    parts = [
        _at(operand, loosest) for operand, loosest in zip(node.operands, operand_levels(node), strict=True)
    ]
    if isinstance(node, ex.Arithmetic) and node.operators == ("/",) and all(map(str.isdigit, parts)):
        return "/".join(parts)
    return parts[0] + "".join([f" {sign} {part}" for sign, part in zip(signs, parts[1:], strict=True)])


def _text(node: Node) -> str:
    match node:
        case ex.Name(name):
            return name
        case ex.Number(value):
            return _decimal(value) or f"({mpq(value)})"
        case ex.Symbol(text):
            return _constant(text)
        case ex.Truth(value):
            return "true" if value else "false"
        case ex.Given(value):
            return _constant(value)
        case ex.Arithmetic(_, operators) | ex.Comparison(_, operators):
            return _chain(node, operators)
        case ex.Connective(operator, operands):
            return _chain(node, [_SIGNS.get(operator, operator)] * (len(operands) - 1))
        case ex.Not(operand):
            return f"not {_at(operand, NOT)}"
        case ex.Negative(operand):
            return f"-{_at(operand, UNARY)}"
        case ex.Power(base, ex.SetOf((_,)) as exponent):  # `^{…}` alone is LaTeX's grouping
            return f"{_at(base, ATOM)}^({_text(exponent)})"
        case ex.Power(base, exponent):
            return f"{_at(base, ATOM)}^{_at(exponent, UNARY)}"
        case ex.Range(low, high):
            return f"{_at(low, SUM)}..{_at(high, SUM)}"
        case ex.ListOf(members):
            return f"[{_commas(members)}]"
        case ex.SetOf(members):
            return f"{{{_commas(members)}}}"
        case ex.MapOf(keys, values):
            entries = [f"{_text(key)}: {_text(value)}" for key, value in zip(keys, values, strict=True)]
            return f"{{{', '.join(entries)}}}"
        case ex.Comprehension(kind, element, clauses, value):
            head = _text(element) if value is None else f"{_text(element)}: {_text(value)}"
            inside = " ".join([head, *[_text(clause) for clause in clauses]])
            return f"[{inside}]" if kind == "list" else f"{{{inside}}}"
        case ex.ForClause(names, collection, filters):
            parts = [_text(part) for part in (collection, *filters)]
            return f"for {', '.join(names)} in {' if '.join(parts)}"
        case ex.Index(ex.Name(name), indexes) if name.startswith("E_"):  # not the expectation `E_A[X]`
            return f"({name})[{_commas(indexes)}]"
        case ex.Index(target, indexes):
            return f"{_at(target, ATOM)}[{_commas(indexes)}]"
        case ex.Call(function, arguments):
            return function + _arguments(arguments)
        case ex.Statistic(statistic, agent, arguments, given):
            return statistic + ("" if agent is None else _subscript((agent,))) + _arguments(arguments, given)
        case ex.Attitude(attitude, group, arguments, given, threshold):
            arguments += () if threshold is None else (threshold,)
            return attitude + _subscript(group) + _arguments(arguments, given)
        case ex.Conditional(condition, then, otherwise):
            return f"if {_text(condition)} then {_text(then)} else {_text(otherwise)}"
        case ex.Fix(name, value, body):
            return f"fix {name} = {_text(value)}: {_text(body)}"
        case ex.AfterAnnouncement(announced, body):
            return f"[!{_text(announced)}] {_at(body, after_level(body))}"
        case ex.AfterTell(group, messages, when, body):
            return f"[tell {_commas(group)}: {_commas(messages)}{_when(when)}] {_at(body, after_level(body))}"
        case st.Target(name, indexes):
            return f"{name}[{_commas(indexes)}]" if indexes else name
        case st.Opinion(group, distribution):
            return f"but {_commas(group)} thinks {_text(distribution)}"
    raise TypeError(f"cannot print a {type(node).__name__}")


def _write(statement: st.Statement, margin: str, lines: list[str], prefix: str = "") -> None:
    lines.append(margin + prefix + heading(statement))
    if isinstance(statement, st.Secretly | st.For | st.While | st.If | st.Model):
        for inner in statement.body:
            _write(inner, margin + _INDENT, lines)
    match statement:
        case st.If(otherwise=(st.If() as alternative,)):
            _write(alternative, margin, lines, "el")
        case st.If(otherwise=otherwise) if otherwise:
            lines.append(margin + "else:")
            for inner in otherwise:
                _write(inner, margin + _INDENT, lines)


def heading(statement: st.Statement) -> str:
    """The statement without its block."""
    match statement:
        case st.Agents(targets):
            return f"agents {_commas(targets)}"
        case st.Draw(target, distribution, opinions, when):
            return (
                f"{_text(target)} ~ "
                + " ".join([_text(part) for part in (distribution, *opinions)])
                + _when(when)
            )
        case st.Let(target, value):
            return f"let {_text(target)} = {_text(value)}"
        case st.Def(name, parameters, body):
            return f"def {name}{'(' + ', '.join(parameters) + ')' if parameters else ''} = {_text(body)}"
        case st.Set(targets, values, when):
            changes = [
                f"{_text(target)} = {_text(value)}" for target, value in zip(targets, values, strict=True)
            ]
            return f"set {', '.join(changes)}{_when(when)}"
        case st.Tell(group, messages, when):
            return f"tell {_commas(group)}: {_commas(messages)}{_when(when)}"
        case st.Announce(facts):
            return f"announce {_commas(facts)}"
        case st.Actual(facts):
            return f"actual {_commas(facts)}"
        case st.Weigh(weight, group, narrator):
            whose = _commas(group + (ex.Name("narrator"),) * narrator)
            return f"weigh {_text(weight)}{' for ' + whose if whose else ''}"
        case st.Secretly(group):
            return f"secretly {_commas(group)}".rstrip() + ":"
        case st.Choose(agent, target, distribution, when):
            return f"{_subject((agent,))} chooses {_text(target)} ~ {_text(distribution)}{_when(when)}"
        case st.Maximize(agent, target, options, utility, when):
            choice = f"{_text(target)} in {_text(options)} maximizing {_text(utility)}"
            return f"{_subject((agent,))} chooses {choice}{_when(when)}"
        case st.Remember(group, messages):
            return f"{_subject(group)} remembers only {_commas(messages)}".rstrip()
        case st.Forget(targets):
            return f"forget {_commas(targets)}"
        case st.For(names, collection):
            return f"for {', '.join(names)} in {_text(collection)}:"
        case st.While(condition):
            return f"while {_text(condition)}:"
        case st.If(condition):
            return f"if {_text(condition)}:"
        case st.Model(name, parameters):
            return f"model {name}({', '.join(parameters)}):"
        case st.Return(value):
            return f"return {_text(value)}"
        case st.Param(name, low, high, includes_low, includes_high):
            lower = "" if low is None else f"{_at(low, SUM)} {'<=' if includes_low else '<'} "
            upper = "" if high is None else f" {'<=' if includes_high else '<'} {_at(high, SUM)}"
            return f"param {name}: {lower}{name}{upper}" if lower or upper else f"param {name}"
        case st.Ask(query):
            return f"ask {_text(query)}"
        case st.Assert(claim):
            return f"assert {_text(claim)}"
    raise TypeError(f"cannot print a {type(statement).__name__}")


def _subject(group: tuple[ex.Expression, ...]) -> str:
    return ", ".join([_at(member, ATOM) for member in group])
