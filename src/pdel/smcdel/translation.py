"""A knowledge structure as a pdel scenario: a fair coin for each atom, and the LAW announced."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from pdel.smcdel import numbering
from pdel.smcdel.abbreviations import Abbreviations
from pdel.smcdel.quantifiers import Quantifiers
from pdel.smcdel.reader import too_deep
from pdel.smcdel.structure import Query, Shapes, Structure, joined, negated
from pdel.syntax.expressions import (
    Arithmetic,
    Call,
    Comparison,
    Comprehension,
    Expression,
    ForClause,
    ListOf,
    Name,
    Number,
    Statistic,
    Truth,
)
from pdel.syntax.statements import Agents, Announce, Ask, Def, Draw, Let, Statement, Target, Tell
from pdel.values.limits import deep_recursion, limits

_FAIR_COIN = Call("flip", (Arithmetic((Number(1), Number(2)), ("/",)),))


class Translation(NamedTuple):
    structure: Structure
    valuations: list[Statement]  # after these, every valuation of the atoms is a world
    law: Expression
    queries: list[Query]

    def text(self) -> str:
        lines = ["# SMCDEL's atom n is pn. Every state that satisfies the LAW is equally likely."]
        lines += map(str, self.valuations)
        if self.law != Truth(True):
            lines.append(str(Announce((self.law,))))
        if any(query.kind == "WHERE?" for query in self.queries):
            pairs = ListOf(tuple(ListOf((Number(atom), name)) for atom, name in self.structure.atoms.items()))
            clause = ForClause(("atom", "holds"), pairs, (Name("holds"),))
            lines.append(str(Def("state", (), Comprehension("list", Name("atom"), (clause,)))))
        line, counted = 1, 0
        for query in self.queries:
            line, counted = (
                line + query.place.source.text.count("\n", counted, query.place.start),
                query.place.start,
            )
            lines += ["", f"# {query.kind} on line {line}", str(Ask(self._question(query)))]
        return "\n".join(lines) + "\n"

    def _question(self, query: Query) -> Expression:
        if query.kind == "WHERE?":
            return Statistic("Dist", None, (Name("state"),), (query.formula,))
        atoms = self.structure.atoms if query.kind == "TRUE?" else {}
        given = tuple(name if atom in query.state else negated(name) for atom, name in atoms.items())
        return Comparison((Statistic("P", None, (query.formula,), given), Number(1)), ("=",))


def translation(structure: Structure) -> Translation:
    shapes = Shapes()
    roots = [
        (structure.law, structure.law_place),
        *[(query.formula, query.place) for query in structure.queries],
    ]
    for formula, place in roots:
        if shapes.of(formula).depth > limits.nesting:  # everything later recurses over it
            raise too_deep(place)
    with deep_recursion():
        quantifiers = Quantifiers(structure, shapes)
        formulas = [quantifiers.removed(formula) for formula, _ in roots]
        statements = _observations(structure, quantifiers)
        if numbering.is_tighter(structure):  # joining each atom with the next gives it that place
            neighbours = tuple(joined("or", pair) for pair in pairwise(structure.atoms.values()))
            statements.append(Let(Target("atoms_in_order"), ListOf(neighbours)))
        abbreviations = Abbreviations([*quantifiers.lets, *formulas], shapes)
        for let in quantifiers.lets:
            shortened = abbreviations.shortened(let)
            statements += [*abbreviations.new_definitions(), shortened]
        law, *asked = [abbreviations.shortened(formula) for formula in formulas]
        statements += abbreviations.new_definitions()
    for statement in statements:  # for an error about the size of the model
        statement.at(structure.atoms_place)
    queries = [
        query._replace(formula=formula) for query, formula in zip(structure.queries, asked, strict=True)
    ]
    return Translation(structure, statements, law, queries)


def _observations(structure: Structure, quantifiers: Quantifiers) -> list[Statement]:
    coins = [*structure.atoms.values(), *quantifiers.signals]
    seen = {agent: [structure.atoms[atom] for atom in atoms] for agent, atoms in structure.observed.items()}
    seen |= {agent: [c for c in coins if c not in hidden] for hidden, agent in quantifiers.blind.items()}
    return [
        Agents(tuple(Target(agent.name) for agent in seen)),
        *[Draw(Target(coin.name), _FAIR_COIN) for coin in coins],
        *[Tell((agent,), tuple(names)) for agent, names in seen.items() if names],
        *[Tell(tuple(group), (signal,)) for signal, group in quantifiers.signals.items()],
    ]
