"""What a file says: a knowledge structure and its queries, with the formulas as pdel's own nodes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import is_not
from typing import Any, Literal, NamedTuple

from pdel.smcdel.junctions import Total
from pdel.syntax.expressions import (
    AfterAnnouncement,
    AfterTell,
    Attitude,
    Connective,
    Expression,
    Name,
    Not,
    Proposition,
    Truth,
)
from pdel.syntax.tree import Node
from pdel.values.errors import Place


class Quantified(Proposition):
    """`Forall atoms body`, which pdel's language lacks. `pdel.smcdel.quantifiers` does away with it."""

    atoms: tuple[int, ...]
    body: Expression


class Query(NamedTuple):
    kind: Literal["TRUE?", "VALID?", "WHERE?"]
    formula: Expression
    place: Place
    state: frozenset[int] = frozenset()  # the atoms that are true, for `TRUE?`


class Structure(NamedTuple):
    atoms: dict[int, Name]  # in increasing order
    atoms_place: Place
    law: Expression
    law_place: Place
    observed: dict[Name, tuple[int, ...]]  # by each agent
    queries: list[Query]


class Shape(NamedTuple):
    size: int = 1  # nodes, if shared parts are written out
    depth: int = 0
    modal: bool = False
    quantified: bool = False
    modal_under_quantifier: bool = False


class Shapes:
    """The shape of each formula, worked out once however often it is shared."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Shape, Node]] = {}  # the node is kept so that its id stays its own

    def of(self, root: Node) -> Shape:
        known, pending = self._known, [root]  # a loop, as the depth is not yet known to be in bounds
        while pending:
            node = pending.pop()
            if id(node) in known:
                continue
            children = node.children()
            if waiting := [child for child in children if id(child) not in known]:
                pending += [node, *waiting]
                continue
            below = [known[id(child)][0] for child in children] or [Shape(0, -1)]
            sizes, depths, modals, quantifiers, unders = zip(*below, strict=True)
            modal = any(modals) or type(node) in (Attitude, AfterAnnouncement, AfterTell)
            quantifier = type(node) is Quantified
            under = modal if quantifier else any(unders)
            shape = Shape(1 + sum(sizes), 1 + max(depths), modal, quantifier or any(quantifiers), under)
            known[id(node)] = shape, node
        return known[id(root)][0]


def negated(formula: Expression) -> Expression:
    return formula.operand if type(formula) is Not else Not(formula)


def joined(
    operator: Literal["and", "or", "xor", "implies", "iff"], formulas: Sequence[Expression]
) -> Expression:
    if len(formulas) == 1:
        return formulas[0]
    return (Total if operator in ("and", "or") else Connective)(operator, tuple(formulas))


def implied(premise: Expression, conclusion: Expression) -> Expression:
    return conclusion if premise == Truth(True) else Connective("implies", (premise, conclusion))


def rebuilt(node: Any, change: Callable[[Any], Expression]) -> Any:
    """The node with each child changed: the same object if none is."""
    changes: dict[str, Any] = {}
    for name, field in zip(node.__match_args__, node.fields(), strict=True):
        if isinstance(field, Node):
            if (new := change(field)) is not field:
                changes[name] = new
        elif type(field) is tuple and field and isinstance(field[0], Node):
            members = [change(member) for member in field]
            if any(map(is_not, members, field)):
                changes[name] = tuple(members)
    return node.replace(**changes) if changes else node
