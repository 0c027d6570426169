"""Symbolic numbers as people write them: `9*(1 - p)/(9 - 8*p)`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import sympy
from gmpy2 import mpq, mpz

from pdel.values.ratios import Polynomial, Ratio, at_value, degrees, irreducible_factors

# Factoring takes seconds past these sizes, and a longer answer is not for reading anyway.
_FACTORED_TERMS, _FACTORED_DEGREE = 40, 24


class Factor(NamedTuple):
    names: Sequence[str]
    polynomial: Polynomial
    power: int

    def __str__(self) -> str:
        text = polynomial_text(self.names, self.polynomial)
        base = f"({text})" if len(self.polynomial) > 1 else text
        return base if abs(self.power) == 1 else f"{base}^{abs(self.power)}"


def polynomial_text(names: Sequence[str], polynomial: Polynomial) -> str:
    terms = sorted(polynomial.items(), key=lambda term: (sum(term[0]), term[0]), reverse=True)
    if terms[0][1] < 0 < terms[-1][1]:
        terms.reverse()
    words = []
    for powers, c in terms:
        variables = [name if k == 1 else f"{name}^{k}" for name, k in zip(names, powers, strict=True) if k]
        words += [
            "-" if c < 0 else "+",
            "*".join([str(mpz(abs(c)))] * (abs(c) != 1 or not variables) + variables),
        ]
    return "-" * (words[0] == "-") + " ".join(words[1:])


def _plain_factors(names: Sequence[str], polynomial: Polynomial, direction: int) -> list[Factor]:
    """The powers of each `p` and `p - 1`, which are quick to find, and the rest."""
    factors = []
    for axis, x in enumerate(polynomial.ring.gens):
        lowest = min(powers[axis] for powers in polynomial)
        if lowest:
            polynomial = polynomial.quo_term(((x**lowest).LM, 1))
        complements = 0
        while not at_value(polynomial, axis, mpq(1)):
            polynomial, complements = polynomial.exquo(x - 1), complements + 1
        factors += [Factor(names, x, direction * lowest), Factor(names, x - 1, direction * complements)]
    return [
        f for f in (*factors, Factor(names, polynomial, direction)) if f.power and not f.polynomial.is_one
    ]


@lru_cache(maxsize=2**10)
def _factors(ratio: Ratio) -> list[Factor]:
    parts = (ratio.top, ratio.bottom)
    if all(len(part) <= _FACTORED_TERMS and sum(degrees(part)) <= _FACTORED_DEGREE for part in parts):
        found = [Factor(f.names, f.top, power) for f, power in irreducible_factors(ratio).items()]
    else:
        found = _plain_factors(ratio.names, ratio.top, 1) + _plain_factors(ratio.names, ratio.bottom, -1)
    for part, direction in zip(parts, (1, -1), strict=True):
        own = [factor for factor in found if factor.power * direction > 0]
        expanded = Factor(ratio.names, part, direction)
        if len(part) > 1 and len(str(expanded)) * 3 // 2 < len("*".join(map(str, own))):  # such as 1 - p^6
            found = [factor for factor in found if factor.power * direction < 0] + [expanded]
    return sorted(found, key=lambda factor: (len(factor.polynomial), str(factor)))


def _arranged(scale: mpq, ratio: Ratio) -> tuple[mpq, list[Factor]]:
    """Factors that are positive near 0, as probabilities are, and a positive scale if that can be had."""

    def negated(factor: Factor) -> Factor:
        return factor._replace(polynomial=-factor.polynomial)

    factors = list(_factors(ratio))
    for i, factor in enumerate(factors):
        lowest = min(map(sum, factor.polynomial))
        if all(c < 0 for powers, c in factor.polynomial.items() if sum(powers) == lowest):
            factors[i], scale = negated(factor), -scale if factor.power % 2 else scale
    mixed = [i for i, f in enumerate(factors) if f.power % 2 and min(f.polynomial.values()) < 0]
    if scale < 0 and mixed:
        # Rather `2*p - 1` than `p - 1`, and rather above the line than below.
        i = max(mixed, key=lambda i: (sum(factors[i].polynomial.values()) != 0, factors[i].power > 0))
        factors[i], scale = negated(factors[i]), -scale
    return scale, factors


def as_text(scale: mpq, ratio: Ratio) -> str:
    scale, factors = _arranged(scale, ratio)
    if scale == 1 and len(factors) == 1 and factors[0].power == 1:
        return polynomial_text(factors[0].names, factors[0].polynomial)
    above = [str(abs(scale.numerator))] * (abs(scale.numerator) != 1) + [
        str(f) for f in factors if f.power > 0
    ]
    below = [str(scale.denominator)] * (scale.denominator != 1) + [str(f) for f in factors if f.power < 0]
    text = "-" * (scale < 0) + ("*".join(above) or "1")
    return f"{text}/({'*'.join(below)})" if len(below) > 1 else "/".join([text, *below])


def as_sympy(scale: mpq, ratio: Ratio) -> Any:
    scale, factors = _arranged(scale, ratio)
    powers = [f.polynomial.as_expr(*map(sympy.Symbol, f.names)) ** f.power for f in factors]
    return sympy.Mul(sympy.Rational(int(scale.numerator), int(scale.denominator)), *powers)
