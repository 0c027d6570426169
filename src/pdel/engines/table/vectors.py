"""Sequences of constants, held in the narrowest form that loses nothing.

A vector is an array of booleans, machine integers, doubles or Python objects, or else `Ratios`.
Among doubles, 0.0 and 1.0 stand for the exact 0 and 1, and all others are approximate.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from gmpy2 import mpfr, mpq
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
LARGEST = 2**63 - 1
ALMOST_ONE = 1 - 2.0**-53  # an approximate 1
TINY, HUGE = 1e-300, 1e300


class Ratios:
    """Fractions of machine integers, not reduced. Each denominator is positive."""

    __slots__ = ("denominators", "numerators")

    def __init__(self, numerators: Array, denominators: Array) -> None:
        self.numerators = numerators
        self.denominators = denominators

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, part: slice) -> Ratios:
        return Ratios(self.numerators[part], self.denominators[part])

    def take(self, positions: Array) -> Ratios:
        return Ratios(self.numerators.take(positions), self.denominators.take(positions))


Vector: TypeAlias = Array | Ratios


def kind(vector: Vector) -> str:
    """`b`, `i`, `f` or `O`, as in numpy, or `r` for ratios."""
    return "r" if isinstance(vector, Ratios) else vector.dtype.kind


def integer_type(low: int, high: int) -> type[np.signedinteger[Any]] | None:
    """The narrowest type for the range, leaving out its lowest value, whose negation wraps."""
    reach = max(-low, high)
    if reach < 2**15:
        return np.int8 if reach < 2**7 else np.int16
    return np.int32 if reach < 2**31 else np.int64 if reach <= LARGEST else None


def objects(values: Sequence[Any]) -> Array:
    return np.fromiter(values, dtype=object, count=len(values))


def to_vector(values: Sequence[Any]) -> Vector:
    kinds = set(map(type, values))
    if kinds <= {bool}:
        return np.array(values, dtype=bool)
    if kinds == {int}:
        if dtype := integer_type(min(values), max(values)):
            return np.array(values, dtype=dtype)
    elif kinds <= {int, mpq} and values[0].denominator <= LARGEST:
        try:
            denominators = np.fromiter([int(value.denominator) for value in values], dtype=np.int64)
            numerators = np.fromiter([int(value.numerator) for value in values], dtype=np.int64)
        except OverflowError:
            return objects(values)
        if numerators.min(initial=0) >= -LARGEST:
            return Ratios(numerators, denominators)
    elif kinds <= {int, mpfr} and all(
        TINY < abs(v) < HUGE if type(v) is mpfr else v in (0, 1) for v in values
    ):
        return np.array([ALMOST_ONE if v == 1 and type(v) is mpfr else float(v) for v in values])
    return objects(values)


def to_list(vector: Vector) -> list[Any]:
    if isinstance(vector, Ratios):
        pairs = zip(vector.numerators.tolist(), vector.denominators.tolist(), strict=True)
        return [mpq(top, bottom) if top % bottom else top // bottom for top, bottom in pairs]
    values: list[Any] = vector.tolist()
    if vector.dtype.kind == "f":
        return [int(value) if value in (0, 1) else mpfr(value) for value in values]
    return values


def to_ratios(vector: Vector) -> Ratios:
    return vector if isinstance(vector, Ratios) else Ratios(vector, np.ones(len(vector), dtype=np.int8))


def concatenate(vectors: Sequence[Any]) -> Vector:
    kinds = set(map(kind, vectors))
    if "r" in kinds and kinds <= {"r", "i"}:
        parts = list(map(to_ratios, vectors))
        numerators = np.concatenate([part.numerators for part in parts])
        return Ratios(numerators, np.concatenate([part.denominators for part in parts]))
    if len(kinds) == 1:
        return np.concatenate(vectors)
    return to_vector([value for vector in vectors for value in to_list(vector)])
