"""What each rule of grammar/smcdel.lark means in pdel's own syntax."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any, Literal, NamedTuple

from pdel.smcdel.junctions import OneOf
from pdel.smcdel.structure import Quantified, Query, Structure, joined, negated
from pdel.syntax.expressions import (
    AfterAnnouncement,
    AfterTell,
    Attitude,
    Call,
    Connective,
    Expression,
    ListOf,
    Name,
    Number,
    Truth,
)
from pdel.syntax.words import CONSTANTS, FUNCTIONS, KEYWORDS
from pdel.values.errors import PdelError, Place, Source, did_you_mean

Group = tuple[Name, ...]
EVERYONE = Name("everyone")
_TAKEN = frozenset({*KEYWORDS, *CONSTANTS, *FUNCTIONS, "state"})
_OPERATORS = {"&": "and", "|": "or", "->": "implies", "iff": "iff"}


class Announcement(NamedTuple):
    group: Group | None  # None if it is public
    whether: bool
    formula: Expression
    diamond: bool


class Builder:
    """Its methods get a rule's children. `start` and `end` say where the rule's text lies."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.start = self.end = 0
        self._atoms: dict[int, Name] = {}
        self._agents: dict[str, Name] = {}
        self._law_place: Place | None = None
        self._negations: dict[int, Expression] = {}
        self._literals: dict[str, Expression] = {}

    @property
    def place(self) -> Place:
        return Place(self.source, self.start, self.end)

    # The parts of a file.

    def file(self, atoms_place: Place, law: Expression, *rest: Any) -> Structure:
        assert self._law_place is not None
        observed = dict(rest[: len(self._agents)])
        queries = list(rest[len(self._agents) :])
        return Structure(self._atoms, atoms_place, law, self._law_place, observed, queries)

    def vocabulary(self, atoms: list[int]) -> Place:
        self._atoms = {atom: Name(f"p{atom}") for atom in sorted(atoms)}
        if len(self._atoms) < len(atoms):
            seen: set[int] = set()
            for atom, place in self._listed():
                if atom in seen:
                    raise PdelError(f"atom {atom} is in VARS twice", "list each atom once", place)
                seen.add(atom)
        return self.place

    def law(self, formula: Expression) -> Expression:
        self._law_place = self.place
        return formula

    def observer(self, name: str, atoms: tuple[int, ...] | None) -> tuple[Name, tuple[int, ...]]:
        if name in self._agents:
            place = Place(self.source, self.start, self.start + len(name))
            raise PdelError(
                f"`{name}` is in OBS twice", "list all that an agent observes in one entry", place
            )
        # SMCDEL's names have no underscore, so one that gets it is free.
        self._agents[name] = Name(f"{name}_" if name in _TAKEN or re.fullmatch(r"p\d+", name) else name)
        return self._agents[name], atoms or ()

    def true_query(self, atoms: tuple[int, ...] | None, formula: Expression) -> Query:
        return Query("TRUE?", formula, self.place, frozenset(atoms or ()))

    def valid_query(self, formula: Expression) -> Query:
        return Query("VALID?", formula, self.place)

    def where_query(self, formula: Expression) -> Query:
        return Query("WHERE?", formula, self.place)

    # Atoms and agents.

    def _listed(self) -> list[tuple[int, Place]]:
        """The atoms in the rule's text, with their places."""
        found = re.compile(r"--.*|([0-9]+)").finditer(self.source.text, self.start, self.end)
        return [(int(match[1]), Place(self.source, *match.span())) for match in found if match[1]]

    def _undeclared(self) -> PdelError:
        atom, place = next(each for each in self._listed() if each[0] not in self._atoms)
        return PdelError(f"atom {atom} is not in VARS", "add it there, or use an atom that is", place)

    def atom(self, atom: int) -> Expression:
        if atom not in self._atoms:
            raise self._undeclared()
        return self._atoms[atom]

    def literals(self, written: list[str]) -> tuple[Expression, ...]:
        for literal in set(written).difference(self._literals):
            atom = self.atom(int(literal.lstrip("~")))
            self._literals[literal] = self.negation(atom) if literal[0] == "~" else atom
        return tuple([self._literals[literal] for literal in written])

    def atoms(self, atoms: list[int]) -> tuple[int, ...]:
        if not self._atoms.keys() >= set(atoms):
            raise self._undeclared()
        return tuple(dict.fromkeys(atoms))

    def agent(self, name: str) -> Name:
        if name in self._agents:
            return self._agents[name]
        from pdel.smcdel.diagnosis import meant_by

        hint = did_you_mean(name, self._agents)
        if not hint and (slip := meant_by(name)):
            raise PdelError(f"`{name}` is neither a keyword nor an agent in OBS", slip, self.place)
        self._not_in_the_law()
        hint = hint or f"add the atoms that it observes there, as in `{name}: 1`"
        raise PdelError(f"agent `{name}` is not in OBS", hint, self.place)

    def _not_in_the_law(self) -> None:
        if self._law_place is None:
            hint = "the LAW says which states there are, with atoms and Boolean connectives only"
            raise PdelError("the LAW cannot speak of agents or announcements", hint, self.place)

    def several(self, *members: Any) -> tuple[Any, ...]:
        return members

    # Boolean formulas.

    def formula(self, result: Expression, *rest: Any) -> Expression:
        for sign, run in groupby(zip(rest[::2], rest[1::2], strict=True), key=lambda pair: pair[0]):
            operands = tuple([operand for _, operand in run])
            for step in zip(operands) if sign == "->" else [operands]:
                result = joined(_OPERATORS[sign], (result, *step))  # type: ignore[arg-type]
        return result

    junction = formula

    def top(self) -> Expression:
        return Truth(True)

    def bottom(self) -> Expression:
        return Truth(False)

    def bracketed(self, formula: Expression) -> Expression:
        return formula

    def negation(self, formula: Expression) -> Expression:
        if type(formula) is not Name:
            return negated(formula)
        # A law that lists its states is mostly negated atoms, and one node will do for each.
        return self._negations.get(id(formula)) or self._negations.setdefault(id(formula), negated(formula))

    def all_of(self, formulas: Sequence[Expression]) -> Expression:
        return joined("and", formulas)

    def any_of(self, formulas: Sequence[Expression]) -> Expression:
        return joined("or", formulas)

    def odd_of(self, formulas: Sequence[Expression]) -> Expression:
        return joined("xor", formulas)

    def one_of(self, formulas: tuple[Expression, ...]) -> Expression:
        return OneOf((Call("count", (ListOf(formulas),)), Number(1)), ("=",))

    def for_all(self, atoms: tuple[int, ...], formula: Expression) -> Expression:
        return Quantified(atoms, formula)

    def exists(self, atoms: tuple[int, ...], formula: Expression) -> Expression:
        return negated(self.for_all(atoms, negated(formula)))

    # Knowledge.

    def knows_that(self, agent: Name, formula: Expression) -> Expression:
        return Attitude("K", (agent,), (formula,))

    def knows_whether(self, agent: Name, formula: Expression) -> Expression:
        return Attitude("Kw", (agent,), (formula,))

    def knows_whether_each(self, agent: Name, first: Expression, rest: Sequence[Expression]) -> Expression:
        return Attitude("Kw", (agent,), (first, *rest))

    def common_that(self, group: Group, formula: Expression) -> Expression:
        return Attitude("C", group, (formula,))

    def common_whether(self, group: Group, formula: Expression) -> Expression:
        return _either_way("C", group, formula)

    def distributed_that(self, group: Group, formula: Expression) -> Expression:
        return Attitude("D", group, (formula,))

    def distributed_whether(self, group: Group, formula: Expression) -> Expression:
        return _either_way("D", group, formula)

    # Announcements.

    def whether(self, _: str) -> bool:
        return True

    def box(self, group: Group | None, whether: bool | None, formula: Expression) -> Announcement:
        self._not_in_the_law()
        return Announcement(group, bool(whether), formula, diamond=False)

    def diamond(self, group: Group | None, whether: bool | None, formula: Expression) -> Announcement:
        return self.box(group, whether, formula)._replace(diamond=True)

    def after(self, announcement: Announcement, body: Expression) -> Expression:
        group, whether, formula, diamond = announcement
        if group is None and not whether:
            return (
                negated(AfterAnnouncement(formula, negated(body)))
                if diamond
                else AfterAnnouncement(formula, body)
            )
        told = AfterTell(group or (EVERYONE,), (formula,), None, body)
        # Announcing whether can always be done, so its box and its diamond are one.
        return told if whether else Connective("and" if diamond else "implies", (formula, told))


def _either_way(operator: Literal["C", "D"], group: Group, formula: Expression) -> Expression:
    return joined("or", [Attitude(operator, group, (way,)) for way in (formula, negated(formula))])
