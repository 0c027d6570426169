"""Formulas as LaTeX for math mode, in commands that both amsmath and a notebook know."""

from __future__ import annotations

import re
from collections.abc import Iterable

from pdel.syntax import expressions as ex
from pdel.syntax.precedence import ATOM, NOT, SUM, UNARY, after_level, level, operand_levels
from pdel.syntax.printer import source_text
from pdel.syntax.tree import Node
from pdel.values.limits import deep_recursion

_SIGNS = {
    "iff": r"\leftrightarrow",
    "implies": r"\to",
    "or": r"\lor",
    "xor": r"\oplus",
    "and": r"\land",
    "!=": r"\neq",
    "<=": r"\leq",
    ">=": r"\geq",
    "~=": r"\approx",
    "in": r"\in",
    "not in": r"\notin",
    "*": r"\cdot",
    "//": r"\mathbin{/\!/}",
    "mod": r"\bmod",
}
_FENCES = {"abs": (r"\lvert", r"\rvert"), "floor": (r"\lfloor", r"\rfloor"), "ceil": (r"\lceil", r"\rceil")}
_GREEK_NAMES = """alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau
    upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"""
_GREEK = zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK_NAMES.split(), strict=True)
# Notebooks run no commands inside \text, so each special character is set outside it.
_SPECIAL = (
    {c: f"\\{c}" for c in "#$%&_{}"}
    | {c: f"{{{c}}}" for c in "<>|"}
    | {"\\": r"{\backslash}", "~": r"{\sim}", "^": r"{\wedge}", "`": r"{\grave{}}"}
    | {letter: f"{{\\{name}}}" for letter, name in _GREEK}
)
_PIECES = re.compile(f"([{re.escape(''.join(_SPECIAL))}])")


def latex(node: Node) -> str:
    """The formula, without dollar signs. A statement is set as its source."""
    if isinstance(node, ex.Expression):
        with deep_recursion():
            return _math(node)
    rows = []
    for line in source_text(node).split("\n"):
        text = line.lstrip(" ")
        rows.append(r"\quad " * ((len(line) - len(text)) // 2) + escaped(text, "texttt"))
    return r"\begin{array}{l}" + r" \\ ".join(rows) + r"\end{array}"


def escaped(text: str, font: str = "text") -> str:
    """Any text, for math mode."""
    pieces = _PIECES.split("".join(c if c.isprintable() else " " for c in text))
    return "".join(_SPECIAL.get(piece) or f"\\{font}{{{piece}}}" for piece in pieces if piece)


def _name(name: str) -> str:
    return name if len(name) == 1 and name.isascii() and name.isalpha() else escaped(name, "textit")


def _word(word: str) -> str:
    return rf"\;\textbf{{{word}}}\;"


def _fenced(inside: str, left: str = "(", right: str = ")") -> str:
    return rf"\left{left} {inside} \right{right}" if r"\frac" in inside else f"{left} {inside} {right}"


def _is_fraction(node: ex.Expression) -> bool:
    return isinstance(node, ex.Arithmetic) and node.operators == ("/",)


def _at(node: ex.Expression, loosest: int) -> str:
    tight = level(node) >= loosest or (_is_fraction(node) and loosest < ATOM)
    return _math(node) if tight else _fenced(_math(node))


def _commas(nodes: Iterable[ex.Expression]) -> str:
    return ", ".join([_math(node) for node in nodes])


def _modal(
    operator: str, group: Iterable[ex.Expression], inside: str, given: tuple[ex.Expression, ...]
) -> str:
    letters = operator if len(operator) == 1 else rf"\mathrm{{{operator}}}"
    subscript = _commas(group)
    condition = rf" \mid {_commas(given)}" if given else ""
    return letters + (subscript and f"_{{{subscript}}}") + _fenced(inside + condition)


def _chain(node: ex.Connective | ex.Arithmetic | ex.Comparison, signs: Iterable[str]) -> str:
    parts = [_at(part, loosest) for part, loosest in zip(node.operands, operand_levels(node), strict=True)]
    rest = [f" {_SIGNS.get(sign, sign)} {part}" for sign, part in zip(signs, parts[1:], strict=True)]
    return parts[0] + "".join(rest)


def _math(node: ex.Expression) -> str:
    match node:
        case ex.Name(name):
            return _name(name)
        case ex.Number():
            return source_text(node)
        case ex.Symbol(text):
            return escaped(f"“{text}”")
        case ex.Truth(value):
            return r"\top" if value else r"\bot"
        case ex.Arithmetic((numerator, denominator), ("/",)):
            return rf"\frac{{{_math(numerator)}}}{{{_math(denominator)}}}"
        case ex.Arithmetic(_, operators) | ex.Comparison(_, operators):
            return _chain(node, operators)
        case ex.Connective(operator, operands):
            return _chain(node, [operator] * (len(operands) - 1))
        case ex.Not(operand):  # on paper, ¬X = 1 would read as (¬X) = 1
            return rf"\neg {_at(operand, NOT if level(operand) == NOT else ATOM)}"
        case ex.Negative(operand):
            return f"-{_at(operand, UNARY)}"
        case ex.Power(base, exponent):
            return f"{{{_at(base, ATOM)}}}^{{{_math(exponent)}}}"
        case ex.Range(low, high):
            return rf"{_at(low, SUM)} \mathbin{{..}} {_at(high, SUM)}"
        case ex.ListOf(members):
            return _fenced(_commas(members), "[", "]")
        case ex.SetOf(members):
            return _fenced(_commas(members), r"\{", r"\}")
        case ex.MapOf(keys, values):
            entries = [
                rf"{_math(key)} \mapsto {_math(value)}" for key, value in zip(keys, values, strict=True)
            ]
            return _fenced(", ".join(entries), r"\{", r"\}")
        case ex.Comprehension(kind, element, clauses, value):
            head = _math(element) + ("" if value is None else rf" \mapsto {_math(value)}")
            parts = []
            for clause in clauses:
                parts.append(rf"{', '.join(map(_name, clause.names))} \in {_math(clause.collection)}")
                parts += [_math(test) for test in clause.filters]
            inside = head + " : " + r",\; ".join(parts)
            return _fenced(inside, "[", "]") if kind == "list" else _fenced(inside, r"\{", r"\}")
        case ex.Index(target, indexes):
            return f"{{{_at(target, ATOM)}}}_{{{_commas(indexes)}}}"
        case ex.Call("sqrt", (operand,)):
            return rf"\sqrt{{{_math(operand)}}}"
        case ex.Call(function, (operand,)) if function in _FENCES:
            return _fenced(_math(operand), *_FENCES[function])
        case ex.Call(function, arguments):
            return escaped(function) + _fenced(_commas(arguments))
        case ex.Statistic(statistic, agent, arguments, given):
            return _modal(statistic, [agent] if agent else [], _commas(arguments), given)
        case ex.Attitude(attitude, group, arguments, given, threshold):
            return _modal(
                attitude, group, _commas([*arguments, threshold] if threshold else arguments), given
            )
        case ex.Conditional(condition, then, otherwise):
            branches = f"{_word('then')} {_math(then)} {_word('else')} {_math(otherwise)}"
            return rf"\textbf{{if}}\; {_math(condition)} {branches}"
        case ex.Fix(name, value, body):
            return rf"\textbf{{fix}}\; {_name(name)} = {_math(value)} : {_math(body)}"
        case ex.AfterAnnouncement(announced, body):
            return _fenced("{!}" + _math(announced), "[", "]") + rf"\, {_at(body, after_level(body))}"
        case ex.AfterTell(group, messages, when, body):
            guard = "" if when is None else f" {_word('when')} {_math(when)}"
            event = rf"\textbf{{tell}}\; {_commas(group)} : {_commas(messages)}{guard}"
            return _fenced(event, "[", "]") + rf"\, {_at(body, after_level(body))}"
    return escaped(source_text(node))
