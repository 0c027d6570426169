"""Symbolic numbers: rational functions of the parameters. Importing this imports sympy."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from numbers import Rational, Real
from typing import Any

from gmpy2 import mpq

from pdel.values import ratios
from pdel.values.errors import PdelError
from pdel.values.factored import as_sympy, as_text
from pdel.values.ratios import ONE, Ratio, Samples, Scaled
from pdel.values.regions import Region, current_region, gather, piecewise
from pdel.values.signs import Signs, known_sign, signs, undecided
from pdel.values.symbolic import Symbolic

__all__ = ["RationalFunction", "Region", "gather", "parameter", "piecewise"]

_MOST_PARTS = 2**14  # each addition copies the parts, so a longer sum is worked out


def parameter(name: str) -> Symbolic:
    return RationalFunction.single(mpq(1), ratios.variable(name))


class RationalFunction(Symbolic):
    """A sum of ratios, each with a coefficient, that is worked out only when it must be.

    Summing the weights of many worlds then only adds coefficients. Its values at two sample points are
    kept too. If they differ it is not constant, and numbers with different samples are not equal.
    """

    __slots__ = ("_normal", "_parts", "_samples")

    def __init__(
        self, parts: dict[Ratio, mpq], samples: Samples | None, normal: Scaled | None = None
    ) -> None:
        self._parts, self._samples, self._normal = parts, samples, normal

    @staticmethod
    def single(scale: mpq, ratio: Ratio) -> RationalFunction:
        return RationalFunction({ratio: scale}, None, (scale, ratio))

    def normal(self) -> Scaled:
        """The one form that equal functions share."""
        if self._normal is None:
            self._normal = ratios.total(self._parts)
        return self._normal

    def samples(self) -> Samples | None:
        if self._samples is None:
            scale, ratio = self.normal()
            self._samples = _times(ratio.samples, scale)
        return self._samples

    def __add__(self, other: Any) -> Any:
        if type(other) is not RationalFunction:
            constant = _exact(other)
            if constant is None or not constant:
                return NotImplemented if constant is None else self
            other = RationalFunction({ONE: constant}, (constant, constant))
        few, many = (other, self) if len(other._parts) < len(self._parts) else (self, other)
        parts = many._parts.copy()
        for ratio, coefficient in few._parts.items():
            parts[ratio] = parts.get(ratio, 0) + coefficient
            if not parts[ratio]:
                del parts[ratio]
        if len(parts) == 1:
            ((ratio, coefficient),) = parts.items()
            return _number(coefficient, ratio)
        ours, theirs = self.samples(), other.samples()
        if ours and theirs and len(parts) <= _MOST_PARTS:
            here, there = ours[0] + theirs[0], ours[1] + theirs[1]
            if here != there:
                return RationalFunction(parts, (here, there))
        return _number(*ratios.total(parts))

    __radd__ = __add__

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __mul__(self, other: Any) -> Any:
        if type(other) is RationalFunction:
            (a, first), (b, second) = self.normal(), other.normal()
            return _number(a * b, ratios.product(first, second))
        factor = _exact(other)
        if factor is None:
            return NotImplemented
        if self._normal or not factor:
            scale, ratio = self._normal or (factor, ONE)
            return _number(scale * factor, ratio)
        parts = {ratio: coefficient * factor for ratio, coefficient in self._parts.items()}
        return RationalFunction(parts, _times(self._samples, factor))

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        if type(other) is RationalFunction:
            return self * other**-1
        divisor = _exact(other)
        return NotImplemented if divisor is None else self * (1 / divisor)

    def __rtruediv__(self, other: Any) -> Any:
        return self**-1 * other

    def __pow__(self, other: Any) -> Any:
        exponent = None if isinstance(other, Symbolic) else _exact(other)
        if exponent is None or exponent.denominator != 1:
            cause = "a symbolic number can only be raised to a whole power"
            raise PdelError(cause, "give the parameter a value with `let`")
        (scale, ratio), n = self.normal(), int(exponent)
        power = ratios.power(ratio, n)
        ratios.check_size(0, 0, (max(abs(scale.numerator), scale.denominator).bit_length() - 1) * abs(n))
        return _number(scale**n, power)

    def __rpow__(self, other: Any) -> Any:
        raise PdelError("an exponent cannot depend on a parameter", "give the parameter a value with `let`")

    def __eq__(self, other: object) -> bool:
        if type(other) is not RationalFunction or self.samples() != other.samples():
            return False
        (a, first), (b, second) = self.normal(), other.normal()
        return a == b and first.same_as(second)

    def __hash__(self) -> int:
        return hash(self.samples())

    def __reduce__(self) -> tuple[Any, ...]:
        return _number, self.normal()

    def substituted(self, values: Mapping[str, mpq]) -> Any:
        scale, ratio = self.normal()
        if values.keys().isdisjoint(ratio.names):
            return self
        factor, ratio = ratios.substituted(ratio, values)
        return _number(scale * factor, ratio)

    def _signs(self, region: Region) -> Signs:
        if self._normal is None:  # a sum of weights need not be worked out to be seen positive
            seen = {
                (known_sign(ratio, region) or 0) * (1 if c > 0 else -1) for ratio, c in self._parts.items()
            }
            if seen in ({1}, {-1}):
                return Signs(frozenset(seen))
        scale, ratio = self.normal()
        found = signs(ratio, region)
        return found if scale > 0 else found._replace(possible=frozenset(-sign for sign in found.possible))

    def sign(self) -> int:
        region = current_region()
        found = self._signs(region)
        if len(found.possible) > 1:
            raise undecided(found, region)
        return min(found.possible)

    def has_sign(self, wanted: Collection[int]) -> bool:
        region = current_region()
        found = self._signs(region)
        outcomes = {sign in wanted for sign in found.possible}
        if len(outcomes) > 1:
            raise undecided(found, region)
        return outcomes.pop()

    def to_sympy(self) -> Any:
        return as_sympy(*self.normal())

    def __str__(self) -> str:
        return as_text(*self.normal())

    __repr__ = __str__


def _times(samples: Samples | None, factor: mpq) -> Samples | None:
    return samples and (samples[0] * factor, samples[1] * factor)


def _number(scale: mpq, ratio: Ratio) -> Any:
    if ratio is ONE or not scale:
        return int(scale) if scale.denominator == 1 else scale
    return RationalFunction.single(scale, ratio)


def _exact(operand: Any) -> mpq | None:
    """The other operand as a rational, or None if it is no number."""
    if type(operand) is int or type(operand) is mpq:
        return mpq(operand)
    if isinstance(operand, Rational):
        return mpq(int(operand.numerator), int(operand.denominator))
    if isinstance(operand, Real):
        cause = "an approximate number cannot be combined with a parameter"
        raise PdelError(
            cause, "leave out `exp`, `log`, `sqrt` and `--float`, or give the parameter a value with `let`"
        )
    return None
