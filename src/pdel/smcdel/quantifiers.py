"""`Forall` and `Exists`, as the knowledge of an agent who sees everything but the quantified atoms.

They range over all valuations, also those outside the LAW. So their values are saved with `let`
before the LAW is announced, while every valuation is still a world.

Knowledge under a quantifier is thereby asked outside the LAW too. SMCDEL answers with the formula's
Boolean equivalent (van Benthem, van Eijck, Gattinger and Su), and so does `_relative`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pdel.smcdel.builder import EVERYONE
from pdel.smcdel.structure import Quantified, Shapes, Structure, implied, joined, negated, rebuilt
from pdel.syntax.expressions import (
    AfterAnnouncement,
    AfterTell,
    Attitude,
    Connective,
    Expression,
    Name,
    Truth,
)
from pdel.syntax.statements import Let, Target


class Quantifiers:
    """Takes the quantifiers out of formulas, and collects what the scenario needs in their stead."""

    def __init__(self, structure: Structure, shapes: Shapes) -> None:
        self.structure = structure
        self.shapes = shapes
        self.lets: list[Let] = []
        self.signals: dict[Name, Sequence[Expression]] = {}  # extra atoms, with the agents who observe them
        self.blind: dict[frozenset[Name], Name] = {}  # extra agents, by what they do not observe
        self._law: Name | None = None
        self._done: dict[tuple[int, Expression | None], Expression] = {}

    def removed(self, formula: Expression) -> Expression:
        if not self.shapes.of(formula).modal_under_quantifier:
            return self._boolean_saved(formula)
        self._law = self._law or self._saved("law", self._relative(self.structure.law, Truth(True)))
        return self._saved("quantified", self._relative(formula, self._law))

    def _boolean_saved(self, node: Expression) -> Expression:
        if not self.shapes.of(node).quantified:
            return node
        if (id(node), None) not in self._done:
            self._done[id(node), None] = (
                self._saved("quantified", self._relative(node, Truth(True)))
                if type(node) is Quantified
                else rebuilt(node, self._boolean_saved)
            )
        return self._done[id(node), None]

    def _saved(self, stem: str, formula: Expression) -> Name:
        name = f"{stem}_{len(self.lets) + 1}"
        self.lets.append(Let(Target(name), formula))
        return Name(name)

    def _for_all(self, atoms: Iterable[Name], body: Expression) -> Expression:
        agent = self.blind.setdefault(frozenset(atoms), Name(f"blind_{len(self.blind) + 1}"))
        return Attitude("K", (agent,), (body,))

    def _relative(self, node: Expression, law: Expression) -> Expression:
        """A formula over all valuations that says what `node` says among those that satisfy `law`."""
        if (id(node), law) not in self._done:
            self._done[id(node), law] = self._equivalent(node, law)
        return self._done[id(node), law]

    def _equivalent(self, node: Expression, law: Expression) -> Expression:
        def here(part: Expression) -> Expression:
            return self._relative(part, law)

        match node:
            case Quantified(atoms, body):
                return self._for_all([self.structure.atoms[atom] for atom in atoms], here(body))
            case Attitude("K" | "D" as operator, group, (body,)):
                return Attitude(operator, group, (implied(law, here(body)),))
            case Attitude("Kw", group, bodies):
                both_ways = [(body, negated(body)) for body in [here(body) for body in bodies]]
                known = [[Attitude("K", group, (implied(law, way),)) for way in ways] for ways in both_ways]
                return joined("and", [joined("or", either) for either in known])
            case Attitude("C", group, (body,)):
                fact = self._saved("fact", here(body))
                common = AfterAnnouncement(law, Attitude("C", group, (fact,)))
                return joined("and", [fact, Attitude("K", group, (common,))])
            case AfterAnnouncement(announced, body):
                stricter = self._saved("law", joined("and", [law, here(announced)]))
                return implied(here(announced), self._relative(body, stricter))
            case AfterTell(group, (message,), _, body):
                signal = Name(f"signal_{len(self.signals) + 1}")
                self.signals[signal] = list(self.structure.observed) if group == (EVERYONE,) else group
                truthful = Connective("iff", (signal, here(message)))
                stricter = self._saved("law", joined("and", [law, truthful]))
                return self._for_all([signal], implied(truthful, self._relative(body, stricter)))
        changed: Expression = rebuilt(node, here)
        return changed
