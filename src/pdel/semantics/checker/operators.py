"""The types that arithmetic, tests and indexes take and give."""

from __future__ import annotations

from pdel.semantics.checker.complaints import incomparable, mismatch, text
from pdel.semantics.checker.types import (
    COLLECTIONS,
    NUMBER,
    UNKNOWN,
    Type,
    comparable,
    holding,
    join,
    join_all,
)
from pdel.syntax.expressions import Arithmetic, Expression, Index
from pdel.values.errors import PdelError

_OPERANDS = {"+": ("number", "list", "set"), "-": ("number", "set")}
_INSTEAD = {
    ("-", "list"): "write `[x for x in a if x not in b]`, or use sets",
    ("*", "list"): "write `[… for i in 1..n]`",
    ("+", "symbol"): "symbols cannot be joined: write a list `[a, b]`",
}


def arithmetic(node: Arithmetic, types: list[Type]) -> Type:
    result = types[0]
    for at, operator in enumerate(node.operators):
        kinds, right = _OPERANDS.get(operator, ("number",)), types[at + 1]
        for operand, found in ((node.operands[at], result), (node.operands[at + 1], right)):
            if not found.may_be(*kinds):
                raise mismatch(
                    operand, found, f"`{operator}`", "a number", _INSTEAD.get((operator, found.kind), "")
                )
        if UNKNOWN in (result, right):
            known = right if result == UNKNOWN else result
            result = holding(known.kind, UNKNOWN) if known.parts else known if kinds[1:] else NUMBER
        elif result.kind != right.kind:
            cause = f"`{operator}` cannot combine {result.described()} with {right.described()}"
            hint = "make both sides lists, as in `xs + [x]`, or sets, as in `s - {x}`, or numbers"
            raise PdelError(cause, hint, node.operands[at + 1].place)
        elif operator == "+":
            result = join(result, right)
        elif not comparable(result, right):
            raise incomparable(node.operands[at], result, node.operands[at + 1], right)
    return result


def check_test(operator: str, left: Expression, a: Type, right: Expression, b: Type) -> None:
    if operator in ("in", "not in"):
        if not b.may_be(*COLLECTIONS):
            raise mismatch(right, b, f"`{operator}`", "a collection")
        if not comparable(a, b.member):
            cause = f"`{text(left)}` is {a.described()}, and cannot be in {b.described()}"
            hint = (
                "write `<=` for a subset"
                if a == b and a.kind == "set"
                else "look for a value of its members' kind"
            )
            raise PdelError(cause, hint, left.place)
        return
    if not comparable(a, b):
        raise incomparable(left, a, right, b)
    if operator[0] in "<>":
        for node, found in ((left, a), (right, b)):
            if not found.may_be("number", "symbol", "set", "list"):
                raise mismatch(node, found, f"`{operator}`", "a number")


def indexed(node: Index, target: Type, indexes: list[Type]) -> Type:
    if target.kind == "family":
        return target.member
    if target.kind == "map" and indexes[1:] and target.member.may_be("list"):
        # The indexes may be one key together.
        if target.member == UNKNOWN:
            return UNKNOWN
        if comparable(target.member, holding("list", join_all(indexes))):
            return target.entry
    for depth, (index, found) in enumerate(zip(node.indexes, indexes, strict=True)):
        if not target.may_be("list", "map"):
            if depth:
                cause = f"this is one index too many, as it would look into {target.described()}"
                raise PdelError(cause, "leave it out", index.place)
            hint = {
                "set": "a set has no order: test with `in`, or use a list",
                "distribution": f"write `prob({text(node.target)}, {text(index)})`",
            }.get(target.kind, "leave the index out, or declare a family, as in `X[i] ~ d`")
            raise mismatch(node.target, target, "an index", "a list, a map or a family", hint)
        if target.kind == "list" and not found.may_be("number"):
            raise mismatch(index, found, "a list's index", "a number")
        if target.kind == "map" and not comparable(target.member, found):
            raise mismatch(index, found, f"a key of this {target}", target.member.described())
        target = target.entry
    return target
