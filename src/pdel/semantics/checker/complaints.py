"""The wording of type errors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pdel.semantics.checker.scope import Frame
from pdel.semantics.checker.types import Type
from pdel.syntax import statements as st
from pdel.syntax.tree import Node
from pdel.syntax.words import ATTITUDES, CONSTANTS, FUNCTIONS, KEYWORDS, MODAL_OPERATORS, split_modal
from pdel.values.errors import PdelError, did_you_mean

_WIDTH = 40
_OTHER_FUNCTIONS = {
    "range": "write `a..b`, which includes both ends",
    "Pr": "write `P(φ)` or `P_A(φ)`",
    "mod": "write `a mod b`",
    "pow": "write `a^b`",
    "ln": "write `log(x)`",
    "log2": "write `log(x, 2)`",
    "round": "write `floor(x + 1/2)`",
    "int": "write `floor(x)` for a number, or `I(φ)` for a proposition",
    "set": "write `{x for x in xs}`",
    "list": "write `[x for x in xs]`",
    "categorical": "write `{value: probability, …}` or `weighted({value: weight, …})`",
    "normal": "a sample space is finite: write `binomial(n, p)`, or `weighted({…})` on a grid",
}


def text(node: Node) -> str:
    """The node as its author wrote it, cut to fit in a message."""
    written = " ".join((node.place.text if node.place else str(node))[: 10 * _WIDTH].split())
    return written if len(written) <= _WIDTH else written[: _WIDTH - 1] + "…"


def mismatch(node: Node, found: Type, user: str, wanted: str, hint: str = "") -> PdelError:
    """`user` needs what `wanted` describes."""
    cause = f"{user} needs {wanted}, but `{text(node)}` is {found.described()}"
    return PdelError(cause, hint or _conversion(text(node), found, wanted), node.place)


def _conversion(written: str, found: Type, wanted: str) -> str:
    if found.kind == "distribution":
        return "draw from it with `~` instead of `=`, or read it with `prob(d, v)` or `mean(d)`"
    match wanted, found.kind, found.member.kind:
        case "a number", "proposition", _:
            return f"write `I({written})`, which is 1 where it holds and 0 elsewhere"
        case "a number", "list" | "set", _:
            total = "count" if found.member.kind == "proposition" else "sum"
            return f"take one member, or write `{total}({written})`"
        case "a proposition", "list" | "set", "proposition":
            return f"write `all({written})` or `any({written})`"
        case "a proposition", "number", _:
            return f"test it, as in `{written} = 1` or `{written} > 0`"
        case "a proposition", _, _:
            return f"test it, as in `{written} = …`"
        case "a collection", "number", _:
            return f"write a range such as `1..{written}`, or a list"
        case "a collection", _, _:
            return "write a list `[a, b]`, a range `1..6` or a set `{a, b}`"
        case "an agent" | "agents", _, _:
            return "declare agents with `agents A, B`, and name them without quotes"
    return f"put {wanted} here"


def incomparable(left: Node, a: Type, right: Node, b: Type) -> PdelError:
    cause = f"`{text(left)}` is {a.described()}, and cannot be compared with {b.described()}"
    hint = {
        frozenset(
            {"proposition", "number"}
        ): "use a proposition as it is, or turn it into 1 or 0 with `I(…)`",
        frozenset({"symbol", "number"}): "a symbol is written in quotes, and a number without",
        frozenset({"symbol", "agent"}): "an agent is written without quotes",
        frozenset({"list", "set"}): "a list is written `[a, b]`, and a set `{a, b}`",
    }.get(frozenset({a.kind, b.kind}), "compare values of one kind")
    if a.kind != b.kind and "distribution" in (a.kind, b.kind):
        hint = "draw from the distribution first, with `X ~ d`, or read it with `prob(d, v)`"
    elif b.kind in ("list", "set") and a == b.member:
        hint = "to test for a member, write `in`"
    return PdelError(cause, hint, right.place)


def wrong_count(node: Node, function: str, wanted: str, given: int, form: str) -> PdelError:
    cause = f"`{function}` takes {wanted} argument{'s' * (wanted != '1')}, but is given {given}"
    return PdelError(cause, f"write `{form}`", node.place)


def declarations(statements: Sequence[st.Statement]) -> Iterator[st.Target | st.Def | st.Model | st.Param]:
    """Whatever declares a name in these statements or their blocks, but not inside models."""
    pending = list(reversed(statements))
    while pending:
        match statement := pending.pop():
            case st.Draw() | st.Let() | st.Choose() | st.Maximize():
                yield statement.target
            case st.Agents():
                yield from statement.targets
            case st.Def() | st.Model() | st.Param():
                yield statement
            case st.For() | st.While():
                pending += reversed(statement.body)
            case st.If():
                pending += reversed(statement.body + statement.otherwise)


def undeclared(
    name: str, node: Node, frame: Frame, held: list[str], script: Sequence[st.Statement], usual: str
) -> PdelError:
    """`usual` is the remedy if nothing better is found."""
    if frame.get(name):
        return PdelError(
            f"`{name}` has been forgotten", "use it before `forget`, or declare it again", node.place
        )
    below = [
        found.place
        for found in declarations(script)
        if found.name == name
        and found.place
        and node.place
        and found.place.source is node.place.source
        and found.place.start >= node.place.end
    ]
    if below:
        hint = f"it is declared in line {below[0].line}: move that above its first use"
    elif name in FUNCTIONS or (split_modal(name) and "_" in name):
        hint = f"to use the {'function' if name in FUNCTIONS else 'operator'}, write `{name}(…)`"
    elif name == "narrator":
        hint = "the narrator's operators have no subscript: `P(φ)`; the word is for `weigh e for narrator`"
    elif name in KEYWORDS:
        hint = f"`{name}` is also a keyword: check the rest of this line"
    else:
        hint = did_you_mean(name, [*CONSTANTS[:3], *frame.names(), *held]) or usual
    return PdelError(f"`{name}` is not declared", hint, node.place)


def unknown_function(name: str, node: Node, frame: Frame, is_value: bool) -> PdelError:
    operator, _, subscript = name.partition("_")
    if name in ATTITUDES:
        hint = f"write `{name}_A(…)`, or `{name}_{{A,B}}(…)` for a group"
        return PdelError(f"`{name}` needs an agent or a group", hint, node.place)
    if is_value:
        hint = f"write `{name}[…]` for a member, or `{name} * (…)` for a product"
        return PdelError(f"`{name}` is not a function", hint, node.place)
    if operator in MODAL_OPERATORS:
        hint = f"write `{operator}_A(…)`, or `{operator}_{{player[1]}}(…)` after `agents player[1..n]`"
        return PdelError(f"the subscript of `{name}` is not an agent's name", hint, node.place)
    known = [*FUNCTIONS, *[known for known in frame.names() if frame.find(known, to_call=True)]]
    known += [f"{modal}_{subscript}" if subscript else modal for modal in MODAL_OPERATORS]
    known += [f"{modal}_{name[len(modal) :]}" for modal in MODAL_OPERATORS if frame.find(name[len(modal) :])]
    hint = _OTHER_FUNCTIONS.get(name) or did_you_mean(name, known) or f"define it first: `def {name}(x) = …`"
    return PdelError(f"there is no function `{name}`", hint, node.place)
