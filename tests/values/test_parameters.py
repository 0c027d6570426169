"""Symbolic numbers against exact arithmetic at sample points, and against sympy's own expressions."""

import itertools
import operator
import pickle
import random
from fractions import Fraction
from functools import reduce
from math import comb

import numpy as np
import pytest
import sympy
from gmpy2 import mpfr, mpq

from pdel.values.errors import LimitExceeded, PdelError
from pdel.values.parameters import Region, gather, parameter, piecewise
from pdel.values.symbolic import Symbolic, Undecided

p, q, r = map(parameter, "pqr")
half = mpq(1, 2)
UNIT = Region().declare("p", 0, 1)
SQUARE = UNIT.declare("q", 0, 1)
CLOSED = Region().declare("p", 0, 1, True, True)
CLOSED_SQUARE = CLOSED.declare("q", 0, 1, True, True)
OPERATORS = [operator.add, operator.sub, operator.mul, operator.truediv]


def sign(number):
    return number.sign() if isinstance(number, Symbolic) else (number > 0) - (number < 0)


def cases(region, question):
    """The answer in each part of the region, found as the evaluator finds it."""
    try:
        with region.active():
            return [(region, question())]
    except Undecided as split:
        assert len(split.regions) > 1
        return [case for part in split.regions for case in cases(part, question)]


def signs(region, number):
    return [(str(part), answer) for part, answer in cases(region, lambda: sign(number))]


def value_at(number, point):
    region = Region()
    for name, value in point.items():
        region = region.declare(name, value, value, True, True)
    return region.settle(number)


def random_formula(rng, names, depth):
    """A function of a mapping from names to numbers, symbolic or not."""
    if depth == 0:
        leaf = rng.choice([*names, *names, mpq(rng.randint(-3, 3), rng.randint(1, 3))])
        return lambda values: values.get(leaf, leaf)
    left, right = (random_formula(rng, names, rng.randrange(depth)) for _ in "ab")
    if rng.random() < 0.15:
        exponent = rng.randint(-2, 3)
        return lambda values: (
            (left(values) + mpq(0)) ** exponent if exponent >= 0 else mpq(1) / left(values) ** -exponent
        )
    apply = rng.choice(OPERATORS)
    return lambda values: (
        apply(left(values) + mpq(0), right(values) * mpq(1))
        if apply is not operator.truediv
        else left(values) * (mpq(1) / right(values))
    )


def random_numbers(seed, names, count):
    rng = random.Random(seed)
    while count:
        formula = random_formula(rng, names, 6)
        try:
            number = formula({name: parameter(name) for name in names})
        except ZeroDivisionError:
            continue
        if isinstance(number, Symbolic):
            count -= 1
            yield formula, number


def test_arithmetic_agrees_with_exact_numbers_text_and_sympy():
    point = {"p": mpq(17, 101), "q": mpq(-59, 103), "r": mpq(211, 107)}
    for formula, number in random_numbers(1, "pqr", 200):
        expected = formula(point)
        assert value_at(number, point) == expected
        assert value_at(value_at(number, {"q": point["q"]}), point) == expected
        assert number.to_sympy().subs({name: Fraction(str(x)) for name, x in point.items()}) == Fraction(
            str(expected)
        )
        assert eval(str(number).replace("^", "**"), {"p": p, "q": q, "r": r}) == number


def test_equal_functions_are_equal_and_constants_are_plain():
    assert (p + q) ** 2 - 2 * p * q == p * p + q * q
    assert len({(p * p - 1) / (p - 1), p + 1, 1 + p + q - q}) == 1
    assert p != q and p != 1 and p != 2 * p
    for number, constant in [
        (p + (1 - p), 1),
        (p / p, 1),
        (p * 0, 0),
        (p**0, 1),
        (p / (2 * p), half),
        (p - p, 0),
    ]:
        assert number == constant and type(number) is type(constant)
    assert p / (1 + p) + 1 / (1 + p) == 1
    assert sum(comb(9, k) * p**k * (1 - p) ** (9 - k) for k in range(10)) == 1


def test_sums_are_right_when_a_sample_point_is_a_pole_or_misleads():
    for n in range(2, 1002):
        assert p / (p - n) - n / (p - n) == 1
    here, there = p.samples()
    vanishing = (p - here) * (p - there)
    assert isinstance(vanishing + 1, Symbolic) and vanishing + q != q


def test_products_that_are_not_multiplied_out_equal_those_that_are():
    assert len({(1 - p) * (1 - q), 1 - p - q + p * q, (p * p - 1) / (p + 1) * (q - 1)}) == 1
    assert (1 - p) * (1 - q) - (1 - p - q) - p * q == 0
    binomials = [[comb(40, k) * x**k * (1 - x) ** (40 - k) for k in range(41)] for x in (p, q)]
    assert (
        sum(i * j * a * b for i, a in enumerate(binomials[0]) for j, b in enumerate(binomials[1]))
        == 1600 * p * q
    )
    with pytest.raises(LimitExceeded):
        reduce(lambda x, _: x * x, range(100), p * q)


def test_a_sum_of_many_different_terms():
    number = sum(p**i * q**j for i in range(40) for j in range(40))
    assert number == (1 - p**40) / (1 - p) * ((1 - q**40) / (1 - q))


def test_numbers_work_in_numpy_arrays_and_survive_pickling():
    weights = np.array([p, 1 - p], dtype=object)
    assert np.outer(weights * np.array([2, 2]), weights).sum() == 2
    assert (p * np.array([1, 2])).tolist() == [p, 2 * p]
    assert p * np.int64(3) == p * Fraction(3) == 3 * p
    assert pickle.loads(pickle.dumps(p / (1 + q))) == p / (1 + q)


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (1 - p, "1 - p"),
        (2 * p - 1, "2*p - 1"),
        (-p, "-p"),
        (p / 2, "p/2"),
        (1 / p**2, "1/p^2"),
        (p - q, "p - q"),
        (3 * p**2 * (1 - p), "3*p^2*(1 - p)"),
        (9 * (1 - p) / (9 * (1 - p) + p), "9*(1 - p)/(9 - 8*p)"),
        (p * p / (p * p + (1 - p) ** 2), "p^2/(2*p^2 - 2*p + 1)"),
        (p / (2 + 2 * q), "p/(2*(q + 1))"),
        (1 - p**6, "1 - p^6"),
        (p**70 * (1 - p) ** 90, "p^70*(1 - p)^90"),
    ],
)
def test_text(number, text):
    assert str(number) == text


def test_a_name_that_sympy_knows_is_a_plain_symbol():
    assert (parameter("pi") + parameter("E")).to_sympy() == sympy.Symbol("pi") + sympy.Symbol("E")


@pytest.mark.parametrize("apply", OPERATORS)
def test_approximate_numbers_do_not_mix(apply):
    for operands in ((p, mpfr(0.5)), (mpfr(0.5), p)):
        with pytest.raises(PdelError, match="approximate"):
            apply(*operands)


def test_powers_are_whole_and_bounded():
    for attempt in (lambda: p**half, lambda: 2**p, lambda: p**q):
        with pytest.raises(PdelError, match=r"power|exponent"):
            attempt()
    many = sum(map(parameter, "abcdefgh"))
    for base, exponent in [
        (p, 10**9),
        (p, -(10**400)),
        (many, 500),
        (p + 10**5000, 900),
        (p * 10**5000, 900),
    ]:
        with pytest.raises(LimitExceeded):
            base**exponent


def test_regions_read_as_ranges():
    assert str(Region().declare("p", 0, mpq(1, 3))) == "0 < p < 1/3"
    assert str(Region().declare("a", 0, None, True).declare("b", None, 0).declare("c", None, None)) == (
        "a >= 0 and b < 0 and any c"
    )
    x = sympy.Symbol("p")
    assert Region().declare("p", 0, 1, False, True).condition() == sympy.And(x > 0, x <= 1)


@pytest.mark.parametrize("bounds", [(1, 0), (1, 1), (1, 1, True, False), (0, mpfr(1.5)), (0, q)])
def test_bad_ranges_are_refused(bounds):
    with pytest.raises(PdelError):
        Region().declare("p", *bounds)


def test_one_parameter_splits_at_exact_roots():
    assert signs(UNIT, p * (1 - p)) == [("0 < p < 1", 1)]
    assert signs(CLOSED, p * (1 - p)) == [("p = 0", 0), ("0 < p < 1", 1), ("p = 1", 0)]
    assert signs(CLOSED, (p - half) ** 2) == [("0 <= p < 1/2", 1), ("p = 1/2", 0), ("1/2 < p <= 1", 1)]
    assert signs(UNIT, 2 * p * p - 1) == [
        ("0 < p < sqrt(2)/2", -1),
        ("p = sqrt(2)/2", 0),
        ("sqrt(2)/2 < p < 1", 1),
    ]
    assert signs(UNIT, p**3 + p - 1)[1] == ("p = (the root of p^3 + p - 1 near 0.682328)", 0)
    assert signs(Region().declare("p", None, None), p * p + p + 1) == [("any p", 1)]
    assert signs(Region().declare("p", 0, None), p - 9) == [("0 < p < 9", -1), ("p = 9", 0), ("p > 9", 1)]


def test_signs_at_an_irrational_point():
    point = cases(SQUARE, (2 * p * p - 1).sign)[1][0]
    close = mpq(7071067811865475244008443621048, 10**31)
    with point.active():
        assert [sign(x) for x in ((4 * p**4 - 1) * (q - half), p - close, p + q - half)] == [0, 1, 1]
        assert sign(p - close - mpq(1, 10**31)) == -1
        with pytest.raises(PdelError, match="divides by zero"):
            sign(1 / (2 * p * p - 1))
    assert point.settle(p) == p


def contains(region, point):
    return all(
        region.interval(name).surrounds(x) or x in region.interval(name).closed_ends()
        for name, x in point.items()
    )


@pytest.mark.parametrize(
    "region",
    [
        UNIT,
        CLOSED,
        Region().declare("p", None, 1, False, True),
        Region().declare("p", None, None),
        SQUARE,
        CLOSED_SQUARE,
        Region().declare("p", 1, None, True).declare("q", -2, -1),
    ],
    ids=str,
)
def test_signs_agree_with_values_on_a_grid(region):
    axis = [mpq(k, 6) for k in range(-13, 14)]
    grid = [
        dict(zip(region.names, xs, strict=True)) for xs in itertools.product(axis, repeat=len(region.names))
    ]
    grid = [point for point in grid if contains(region, point)]
    decided = 0
    for formula, number in random_numbers(2, region.names, 50):
        try:
            answers = cases(region, number.sign)
        except PdelError as error:
            assert "divides by zero" in error.cause or len(region.names) > 1
            continue
        decided += 1
        for point in grid:
            (answer,) = [answer for part, answer in answers if contains(part, point)]
            try:
                assert answer == sign(formula(point))
            except ZeroDivisionError:
                continue
    assert decided >= 15


@pytest.mark.parametrize(
    "number",
    [
        1 - p * q,
        p + q - 2 * p * q,
        (p - q) ** 2 + mpq(1, 1000),
        p * p - p * q + q * q,
        (1 - p) ** 2 - (1 - p) * q + q * q,
        (p - half) ** 2 + (q - mpq(1, 3)) ** 2 + mpq(1, 10**6),
        p * q / (p * q + (1 - p) * (1 - q)),
        1 - p * q * r - (1 - p) * (1 - q) * (1 - r),
    ],
    ids=str,
)
def test_several_parameters_are_proved_positive(number):
    with SQUARE.declare("r", 0, 1).active():
        assert (number.sign(), (-number).sign()) == (1, -1)


def test_a_test_in_two_parameters_may_depend_on_one():
    assert [answer for _, answer in signs(SQUARE, (p - half) * (1 - p * q))] == [-1, 0, 1]


def test_zeros_on_closed_ends_are_set_apart():
    zeros = [part for part, answer in signs(CLOSED_SQUARE, p + q) if answer == 0]
    assert zeros == ["p = 0 and q = 0"]


@pytest.mark.parametrize("number", [p - q, p * q - half, (p - half) * (q - half), (p - q) ** 2], ids=str)
def test_a_test_that_depends_on_several_is_an_error(number):
    with SQUARE.active(), pytest.raises(PdelError, match="depends on several parameters: `p` and `q`"):
        number.sign()


def test_a_sign_that_is_not_proved_is_not_guessed():
    with SQUARE.active(), pytest.raises(PdelError, match="cannot prove"):
        ((2 * p * p - 1) ** 2 + (3 * q * q - 1) ** 2).sign()


def test_a_test_can_be_settled_without_a_single_sign():
    with SQUARE.active():
        assert ((p - q) ** 2).has_sign({0, 1})
        assert not ((p - q) ** 2).has_sign({-1})


def gathered(region, question):
    def same(where, other, own):
        return where.settle(other) == where.settle(own)

    return gather(cases(region, question), same)


def test_neighbours_with_one_answer_are_gathered():
    def texts(region, question):
        return [(str(part), answer) for part, answer in gathered(region, question)]

    tenth = p - mpq(1, 10)
    assert texts(UNIT, lambda: tenth.sign() > 0) == [("0 < p <= 1/10", False), ("1/10 < p < 1", True)]
    assert texts(UNIT, lambda: tenth.sign() < 0) == [("0 < p < 1/10", True), ("1/10 <= p < 1", False)]
    assert texts(CLOSED, lambda: (p * tenth**2).sign() >= 0) == [("0 <= p <= 1", True)]
    assert texts(CLOSED, lambda: p if p.sign() else 0) == [("0 <= p <= 1", p)]
    assert len(texts(UNIT, lambda: tenth.sign() == 0)) == 3
    assert texts(SQUARE, lambda: [tenth.sign(), (q - half).sign() > 0][1]) == [
        ("0 < p < 1 and 0 < q <= 1/2", False),
        ("0 < p < 1 and 1/2 < q < 1", True),
    ]


def test_piecewise():
    larger = piecewise(gathered(UNIT, lambda: p if (p**3 + p - 1).sign() > 0 else half))
    assert [larger.subs("p", sympy.Rational(k, 100)) * 100 for k in (68, 69)] == [50, 69]
    word = piecewise(gathered(UNIT, lambda: "1/0" if (p - half).sign() > 0 else (1, 2)))
    assert word.args[1][0] == sympy.Symbol("1/0")
