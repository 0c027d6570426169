"""What the rest of pdel needs to know of symbolic numbers, without importing sympy."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection
from typing import Any


class Symbolic:
    """A rational function of the parameters that is not constant.

    It is hashable, `==` is identity as functions, and `+ - * / **` and unary `-` work with other
    symbolic numbers, `int` and `mpq` on either side. A constant result is an `int` or `mpq`.
    """

    __slots__ = ()

    @abstractmethod
    def sign(self) -> int:
        """-1, 0 or 1 throughout the current region. Raises `Undecided` if it varies there."""

    @abstractmethod
    def has_sign(self, wanted: Collection[int]) -> bool:
        """Whether the sign is one of `wanted`. This settles `(p - q)^2 >= 0`, which has no single sign."""

    @abstractmethod
    def to_sympy(self) -> Any:
        """The simplified sympy expression."""


class Undecided(Exception):
    """A test whose outcome depends on a parameter. It is settled within each of `regions`."""

    def __init__(self, regions: list[Any]) -> None:
        super().__init__()
        self.regions = regions
