"""A formula's typed tree, with random variables as circles and propositions as squares."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil

from pdel.display.boards import COLOURS
from pdel.display.drawings import INK, MUTED, Box, Circle, Drawing, Path, Shape, Text, tint
from pdel.display.text import cut
from pdel.semantics.checker.expressions import Context
from pdel.semantics.checker.scope import Scope, Script
from pdel.semantics.checker.statements import Checker
from pdel.semantics.checker.types import PROPOSITION, Type
from pdel.syntax import expressions as ex
from pdel.syntax.tree import Node

_NODES = 150  # past so many, the remaining sub-formulas are drawn as one node each
_BRANCHES = 12
_LABEL = 16  # characters
_MARGIN = 20
_SIGNS = {
    "<=": "≤", ">=": "≥", "!=": "≠", "~=": "≈", "in": "∈", "not in": "∉", "-": "−", "*": "×",
    "and": "∧", "or": "∨", "xor": "⊕", "implies": "→", "iff": "↔",
}  # fmt: skip


@dataclass
class Branch:
    label: str
    proposition: bool
    subscript: str = ""
    role: str = ""  # what it is to its parent, where the order does not say
    parts: list[Branch] = field(default_factory=list)

    def walk(self) -> Iterator[Branch]:
        yield self
        for part in self.parts:
            yield from part.walk()


class _Typist(Checker):
    """Checks a formula, and notes which of its parts are propositions."""

    def __init__(self) -> None:
        super().__init__(Script())
        self.propositions: set[int] = set()

    def infer(self, node: ex.Expression, context: Context) -> Type:
        found = super().infer(node, context)
        if found == PROPOSITION:
            self.propositions.add(id(node))
        return found


_Part = tuple[Node, str, bool]  # with its role, and whether only a proposition can stand there


def _each(nodes: Sequence[Node | None], role: str = "", claim: bool = False) -> list[_Part]:
    return [(node, role, claim) for node in nodes if node is not None]


def _names(nodes: Sequence[Node | None]) -> str:
    return ",".join([str(node) for node in nodes if node is not None])


def _opened(node: Node, claim: bool) -> tuple[str, str, list[_Part]]:
    """A node's label, subscript and parts."""
    match node:
        case (
            ex.Arithmetic((ex.Number(), ex.Number()), ("/",)) | ex.Index(ex.Name()) | ex.Negative(ex.Number())
        ):
            if not any(isinstance(part, ex.Statistic | ex.Attitude) for part in node.walk()):
                return str(node), "", []
            return "[ ]", "", _each(node.children())
        case ex.Arithmetic(operands, operators) | ex.Comparison(operands, operators):
            signs = [_SIGNS.get(sign, sign) for sign in operators]
            return " ".join(signs if len(set(signs)) > 1 else signs[:1]), "", _each(operands)
        case ex.Connective(operator, operands):
            return _SIGNS[operator], "", _each(operands, claim=True)
        case ex.Not(operand):
            return "¬", "", _each([operand], claim=True)
        case ex.Statistic(statistic, agent, arguments, given):
            return (
                statistic,
                _names([agent]),
                _each(arguments, "", statistic == "P") + _each(given, "given", True),
            )
        case ex.Attitude(attitude, group, arguments, given, threshold):
            parts = _each(arguments, "", attitude != "Kw") + _each(given, "given", True)
            return attitude, _names(group), parts + _each([threshold], "at least")
        case ex.Conditional(condition, then, otherwise):
            return "if", "", [(condition, "", True), (then, "then", claim), (otherwise, "else", claim)]
        case ex.Fix(name, value, body):
            return "fix", name, [(value, "at", False), (body, "in", claim)]
        case ex.AfterAnnouncement(announced, body):
            return "[!]", "", [(announced, "after", True), (body, "", claim)]
        case ex.AfterTell(group, messages, when, body):
            return (
                "[tell]",
                _names(group),
                _each(messages, "told") + _each([when], "when", True) + [(body, "", claim)],
            )
        case ex.Comprehension(kind, element, clauses, value):
            parts = _each([element, value])
            for each in clauses:
                parts += _each([each.collection], cut(f"{', '.join(each.names)} in", 12)) + _each(
                    each.filters, "if", True
                )
            return "[for]" if kind == "list" else "{for}", "", parts
        case ex.MapOf(keys, values):
            return (
                "{:}",
                "",
                [
                    part
                    for k, v in zip(keys, values, strict=True)
                    for part in ((k, "key", False), (v, "", False))
                ],
            )
        case ex.Call(function, arguments):
            return function, "", _each(arguments, claim=function == "I")
    signs_of = {
        ex.Power: "^",
        ex.Negative: "−",
        ex.Range: "..",
        ex.ListOf: "[,]",
        ex.SetOf: "{,}",
        ex.Index: "[ ]",
    }
    parts = _each(node.children())
    return signs_of[type(node)] if parts else str(node), "", parts


def _is_claim(node: Node) -> bool:
    """Whether its form alone makes it a proposition."""
    match node:
        case ex.Fix(body=body) | ex.AfterAnnouncement(body=body) | ex.AfterTell(body=body):
            return _is_claim(body)
        case ex.Conditional(_, then, otherwise):
            return _is_claim(then) or _is_claim(otherwise)
        case ex.Call(function):
            return function in ("all", "any", "defined")
    return isinstance(node, ex.Proposition)


def typed_tree(formula: ex.Expression, scope: Scope | None = None) -> Branch:
    """Without a scope, a name is a proposition only where nothing else could stand."""
    typist = _Typist()
    if scope is not None:
        typist.infer(formula, Context(scope.open(), {}))
    top = Branch("", False)
    pending: deque[tuple[Branch, _Part]] = deque([(top, (formula, "", False))])
    planned = 1
    while pending:
        parent, (node, role, claim) = pending.popleft()
        claim = claim or id(node) in typist.propositions or _is_claim(node)
        label, subscript, parts = _opened(node, claim)
        if len(parts) > _BRANCHES:
            parts[_BRANCHES - 1 :] = [(ex.Name("…"), f"{len(parts) - _BRANCHES + 1:,} more", parts[-1][2])]
        if parts and planned + len(parts) > _NODES:
            label, subscript, parts = "…", "", []
        planned += len(parts)
        parent.parts.append(branch := Branch(cut(label, _LABEL), claim, cut(subscript, _LABEL), role))
        pending += [(branch, part) for part in parts]
    return top.parts[0]


def _label(branch: Branch) -> Text:
    size = 16 if len(branch.label) + len(branch.subscript) < 5 else 13
    return Text(0, 0, branch.label, size, INK, "middle", True, subscript=branch.subscript)


def _size(branch: Branch) -> float:
    return (
        max(40, ceil(_label(branch).width) + 14)
        if branch.proposition
        else max(44, ceil(_label(branch).width) + 16)
    )


def _role(branch: Branch) -> Text:
    return Text(0, 0, branch.role, 11, MUTED)


_Outline = list[tuple[float, float]]  # how far a tree reaches to either side of its root, at each level


def _arrange(branch: Branch, offsets: dict[int, float]) -> _Outline:
    """Push each part against those on its left, and put the parent over their middle."""
    outline: _Outline = []
    places = []
    for part in branch.parts:
        own = _arrange(part, offsets)
        places.append(
            max([taken[1] + 18 - reach[0] for taken, reach in zip(outline, own, strict=False)], default=0)
        )
        moved = [(left + places[-1], right + places[-1]) for left, right in own]
        both = [(old[0], new[1]) for old, new in zip(outline, moved, strict=False)]
        outline = both + outline[len(both) :] + moved[len(both) :]
    middle = (places[0] + places[-1]) / 2 if places else 0
    offsets.update({id(part): place - middle for part, place in zip(branch.parts, places, strict=True)})
    half = _size(branch) / 2
    return [
        (-half, max(half, _role(branch).width + 6)),
        *[(left - middle, right - middle) for left, right in outline],
    ]


def _node(proposition: bool, x: float, y: float, size: float) -> Shape:
    colour = COLOURS[proposition]
    if proposition:
        return Box(x - size / 2, y - size / 2, size, size, 0, tint(colour, 0.12), colour, 1.8)
    return Circle(x, y, size / 2, tint(colour, 0.12), colour, 1.8)


def tree_drawing(root: Branch, formula: str) -> Drawing:
    offsets: dict[int, float] = {}
    outline = _arrange(root, offsets)
    left, right = min(reach[0] for reach in outline), max(reach[1] for reach in outline)
    title = Text(0, _MARGIN + 12, cut(formula, 90), 14, INK, "middle", True)
    width = ceil(max(right - left, title.width, 250)) + 2 * _MARGIN
    shapes: list[Shape] = [title._replace(x=width / 2)]
    level, top = [(root, (width - left - right) / 2)], _MARGIN + 32.0
    while True:
        tall = max(_size(branch) for branch, _ in level)
        y, below = (
            top + tall / 2,
            [(part, x + offsets[id(part)]) for branch, x in level for part in branch.parts],
        )
        # Edges run in the band between two levels, and roles stand under it, so that no line crosses a label.
        rail, top = top + tall + 14, top + tall + (42 if any(part.role for part, _ in below) else 30)
        deep = max([_size(part) for part, _ in below], default=0)
        for branch, x in level:
            for part in branch.parts:
                there, end = x + offsets[id(part)], top + (deep - _size(part)) / 2
                shapes.append(
                    Path(
                        [(x, y + _size(branch) / 2), (x, rail), (there, rail), (there, end)], MUTED, None, 1.2
                    )
                )
                shapes += [_role(part)._replace(x=there + 6, y=rail + 18)] * bool(part.role)
            label = _label(branch)
            shapes += [
                _node(branch.proposition, x, y, _size(branch)),
                label._replace(x=x, y=y + label.size * 0.33),
            ]
        if not (level := below):
            break
    for proposition, x, text in (False, -118, "random variable"), (True, 22, "proposition"):
        shapes += [
            _node(proposition, width / 2 + x + 7, top, 14),
            Text(width / 2 + x + 21, top + 4, text, 12, MUTED),
        ]
    return Drawing(width, top + 8 + _MARGIN, f"The typed tree of {cut(formula, 200)}", shapes)
