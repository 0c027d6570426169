"""Whether the atoms' numbers are a good order for decision diagrams.

SMCDEL orders its diagrams by them, so the authors of large files number related atoms side by side.
pdel places an atom when it is first used, which may be far better or far worse.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from operator import or_

from pdel.smcdel.structure import Structure
from pdel.syntax.expressions import Attitude, Name
from pdel.syntax.tree import Node

_FEW = 16  # atoms for which any order will do


def is_tighter(structure: Structure) -> bool:
    """Whether the atoms of each subformula lie closer together by number than by first use."""
    count = len(structure.atoms)
    if count <= _FEW:
        return False
    numbers = {name.name: number for number, name in enumerate(structure.atoms.values())}
    observed: dict[Node, tuple[int, ...]] = dict(structure.observed.items())
    # A set of atoms has a bit for each one's number and, above those, a bit for its turn.
    used: dict[str, int] = {}
    known: dict[int, int] = {}

    def atoms_of(nodes: Iterable[Node]) -> int:
        return reduce(or_, [known.get(id(node)) or visit(node) for node in nodes], 0)

    def visit(node: Node) -> int:
        if type(node) is Name and node.name in numbers:
            found = used.setdefault(node.name, 1 << numbers[node.name] | 1 << count + len(used))
        else:
            found = known[id(node)] if id(node) in known else atoms_of(node.children())
        if type(node) is Attitude:  # it uses what its agents observe, but joins none of that
            for agent in node.group:
                atoms_of([structure.atoms[atom] for atom in observed.pop(agent, ())])
        known[id(node)] = found
        return found

    atoms_of([structure.law, *[query.formula for query in structure.queries]])
    sides = [divmod(atoms, 1 << count) for atoms in set(known.values())]
    return sum([_span(by_number) - _span(by_turn) for by_turn, by_number in sides]) < 0


def _span(bits: int) -> int:
    return bits.bit_length() - (bits & -bits).bit_length()
