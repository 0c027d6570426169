"""The protocol between the evaluator and the engines.

A space is an immutable, finite set of worlds, and nothing more. Variables, cells and measures are
objects over it that the evaluator holds. A `Term` is a constant (see `pdel.values.kinds`) or a
`Column`, and a `Mask` is a term of booleans: a set of worlds. `True` is every world of the space.

Any result may be a constant. An operation with a `care` argument need only be right on those
worlds, and elsewhere gives values of any kind: it never calls a function on, or fails because of,
a value found only outside `care`. The operations on terms get at least one column, because
constants never reach an engine; the masks and terms of all others may be constants.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias


class Column:
    """A value in each world. It is compared and hashed by identity."""

    __slots__ = ()

    @property
    def is_mask(self) -> bool:
        raise NotImplementedError

    @property
    def is_exact(self) -> bool:
        """False if it may hold an approximate or symbolic number, even inside a collection."""
        raise NotImplementedError


Term: TypeAlias = Any
Mask: TypeAlias = Any
Partition: TypeAlias = Any  # the engine's own; None has one cell
Weights: TypeAlias = Any  # the engine's own, positive and up to a common factor; None is uniform


class Move(NamedTuple):
    """A new space, and how to carry a column, partition or weights of the old one into it."""

    space: Space
    carry: Callable[[Any], Any]


def unchanged(thing: Any) -> Any:
    """The `carry` of an engine whose objects stay valid in the new space."""
    return thing


class Space(Protocol):
    # Operations on terms.

    def negate(self, a: Column) -> Mask: ...

    def connect(self, operator: str, a: Column, b: Column) -> Mask:
        """`and`, `or` or `xor`."""

    def select(self, condition: Column, then: Term, otherwise: Term) -> Term: ...

    def apply(self, function: Callable[..., Any], terms: Sequence[Term], care: Mask) -> Term:
        """The function of the terms' values, called once for each combination found in `care`."""

    def compute(self, operator: str, a: Term, b: Term, care: Mask) -> Term | None:
        """`+ - * / // mod ^ min max = != < <= > >= prob item`, where the engine has a way of its own.

        None means that it has not, and the evaluator uses `apply`; so must any result that would be
        undefined or an error, except that the evaluator keeps exact zero divisors out of `care`.
        """

    def built_in(self, function: str, terms: Sequence[Term], care: Mask) -> Term | None:
        """Likewise `exp`, `log`, `flip`, `weighted` or `softmax`.

        The last two get a tuple of distinct exact keys, then a number for each, then a mask for each:
        the worlds whose map has that key.
        """

    # Looking at worlds.

    def exists(self, mask: Column) -> bool: ...

    def count(self, mask: Mask) -> int:
        """The number of worlds."""

    def pick(self, mask: Mask) -> Mask:
        """One world of a mask that is not empty."""

    def distinct(self, terms: Sequence[Term], care: Mask) -> list[tuple[Any, ...]]:
        """Each combination of the terms' values found in `care`, once, in any order."""

    def cases(
        self, terms: Sequence[Term], care: Mask, function: Callable[[tuple[Any, ...], Mask], Term]
    ) -> Term:
        """Call `function(values, worlds)` for each combination in `care`, and join the results."""

    # Cells.

    def refine(self, partition: Partition, columns: Sequence[Column]) -> Partition:
        """Split the cells by the values of the columns."""

    def meet(self, partitions: Sequence[Partition]) -> Partition:
        """The intersections of the cells."""

    def touch(self, partition: Partition, mask: Mask) -> Mask:
        """The worlds whose cell has a world of the mask."""

    def varies(self, partition: Partition, column: Column, among: Mask) -> Mask:
        """The worlds whose cell has two values of the column within `among`."""

    def reach(self, partitions: Sequence[Partition], mask: Mask, among: Mask) -> Mask:
        """The worlds of `among` linked to the mask, a part of it, by a chain of cells that stays in it."""

    # Measures.

    def weigh(self, weights: Weights, factor: Column) -> Weights:
        """Multiply by a number that is positive in every world."""

    def expect(self, weights: Weights, partition: Partition, term: Term, among: Mask, care: Mask) -> Term:
        """The weighted mean of a number, or of a mask as 0 and 1, over each cell's part of `among`.

        The term need only be right in those parts of the cells that touch `care`, and none of them
        is empty. The mean of a mask is an exact 0 or 1 if no world, or every world, has it.
        """

    def tabulate(self, weights: Weights, partition: Partition, term: Term, among: Mask, care: Mask) -> Term:
        """As `expect`, but the term's whole `Distribution`, with probabilities that sum to 1."""

    # New spaces.

    def draw(self, distribution: Term) -> tuple[Move, Term, Term]:
        """Split each world by its `Distribution`, whose probabilities are positive and sum to 1.

        Also gives the value drawn and its probability, up to a common factor, in the new space.
        """

    def restrict(self, mask: Column) -> Move:
        """Keep only the worlds of a mask that is not empty."""

    def merge(
        self, columns: Sequence[Column], partitions: Sequence[Partition], weights: Sequence[Weights]
    ) -> tuple[Move, list[Weights]] | None:
        """Fuse worlds that agree on the columns and the cells, adding up each of the weights.

        Nothing else is carried afterwards. None means that the engine would gain nothing by it.
        """
