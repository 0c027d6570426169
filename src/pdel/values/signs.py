"""The signs that a ratio of polynomials takes in a region."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from pdel.values.errors import PdelError
from pdel.values.positivity import Unproved, strict_sign
from pdel.values.ratios import Ratio, irreducible_factors, substituted
from pdel.values.regions import Interval, Region
from pdel.values.roots import Point, real_roots
from pdel.values.symbolic import Undecided

_GLANCE, _SEARCH = 300, 15_000  # the effort of a proof before factoring, and after
_ANY = frozenset({-1, 0, 1})


class Signs(NamedTuple):
    """The signs that may occur, and what they hinge on if there are several."""

    possible: frozenset[int]
    cuts: tuple[tuple[str, Point], ...] = ()  # values of one parameter at which a factor may be 0
    tangled: tuple[str, ...] = ()  # parameters that settle the sign only together
    unproved: tuple[str, ...] = ()  # parameters of a factor whose sign was not found


def known_sign(ratio: Ratio, region: Region) -> int | None:
    """1 or -1 if it is quick to see that this is the sign throughout."""
    sign = 1
    for piece, power in (ratio.pieces or {ratio: 1}).items():
        own = _glance(piece, tuple(map(region.interval, piece.names)))
        if own is None:
            return None
        sign *= own ** abs(power)
    return sign


@lru_cache(maxsize=2**14)
def _glance(ratio: Ratio, box: tuple[Interval, ...]) -> int | None:
    top = strict_sign(ratio.top, box, _GLANCE)
    bottom = 1 if ratio.whole or isinstance(top, Unproved) else strict_sign(ratio.bottom, box, _GLANCE)
    return None if isinstance(top, Unproved) or isinstance(bottom, Unproved) else top * bottom


@lru_cache(maxsize=2**12)
def signs(ratio: Ratio, region: Region) -> Signs:
    if sign := known_sign(ratio, region):
        return Signs(frozenset({sign}))
    scale, ratio = substituted(ratio, region.pinned(ratio.names))
    found = Signs(frozenset({(scale > 0) - (scale < 0)}))
    for factor, power in irreducible_factors(ratio).items():
        own = (_by_roots if len(factor.names) == 1 else _by_proof)(factor, region)
        if power < 0 and own.possible == {0}:
            raise PdelError(f"a symbolic number divides by zero where {region}", "test the divisor first")
        found = Signs(
            frozenset(a * b ** abs(power) for a in found.possible for b in own.possible),
            found.cuts + own.cuts,
            found.tangled + own.tangled,
            found.unproved + own.unproved,
        )
    return found


def _by_roots(factor: Ratio, region: Region) -> Signs:
    """An irreducible polynomial in one parameter is positive past its last root, and turns at each."""
    (name,) = factor.names
    interval, roots = region.interval(name), real_roots(factor)
    if interval.is_point and interval.low in roots:
        return Signs(frozenset({0}))
    cuts = tuple((name, root) for root in roots if interval.surrounds(root) or root in interval.closed_ends())
    if any(map(interval.surrounds, roots)):
        return Signs(_ANY, cuts)
    above = sum(interval.high is not None and root >= interval.high for root in roots)
    return Signs(frozenset([(-1) ** above] + [0] * bool(cuts)), cuts)


def _by_proof(factor: Ratio, region: Region) -> Signs:
    box = [region.interval(name) for name in factor.names]
    sign = strict_sign(factor.top, [interval.interior() for interval in box], _SEARCH)
    if isinstance(sign, Unproved):
        return (
            Signs(_ANY, tangled=factor.names)
            if sign is Unproved.VARIES
            else Signs(_ANY, unproved=factor.names)
        )
    ends = tuple(
        (name, end)
        for name, interval in zip(factor.names, box, strict=True)
        if not interval.is_point
        for end in interval.closed_ends()
    )
    if ends and strict_sign(factor.top, box, _SEARCH) != sign:
        return Signs(frozenset({sign, 0}), ends)
    return Signs(frozenset({sign}))


def undecided(found: Signs, region: Region) -> Undecided | PdelError:
    """What to raise when several signs may occur: a split of the region, if one parameter settles it."""
    inner = [name for name, point in found.cuts if region.interval(name).surrounds(point)]
    involved = sorted({*inner, *found.tangled, *found.unproved})
    if len(involved) > 1:
        listed = ", ".join(f"`{name}`" for name in involved[:-1]) + f" and `{involved[-1]}`"
        cause = (
            f"cannot prove that this test comes out the same for all values of {listed}"
            if found.unproved and not found.tangled
            else f"this test depends on several parameters: {listed}"
        )
        hint = "narrow their ranges, or give all but one of them a value with `let`"
        return PdelError(cause, hint, notes=[f"where {region}"])
    # A zero on a closed end, such as that of p * q at p = 0, is set apart one parameter at a time.
    name = involved[0] if involved else found.cuts[0][0]
    cuts = [point for owner, point in found.cuts if owner == name]
    return Undecided([region.within(name, piece) for piece in region.interval(name).split(cuts)])
