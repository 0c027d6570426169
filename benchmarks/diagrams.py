"""Spaces too large to list, and the choice of the engine."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import comb
from pathlib import Path

from benchmarks.harness import Goal, Row, memo, pdel

DICE = {
    9: Fraction(791, 2592),
    10: Fraction(791, 2592),
    12: Fraction(4345, 15552),
    13: Fraction(11623, 34992),
    20: Fraction(9794395, 30233088),
    30: Fraction(17059583999, 52242776064),
}


def cryptographers_answer(n: int) -> list[Fraction]:
    """Had the diner k places on paid instead, either those k coins or all the others would be tails."""
    odds = [2**k + 2 ** (n - k) for k in range(n)]
    return [Fraction(odds[0], sum(odds))]


def cards_answer(n: int) -> list[Fraction]:
    """By kinds of hand: whether C has card 1 and each of the two highest, and how many other odd cards."""
    odd = (3 * n + 1) // 2 - 2
    even = 3 * n - 3 - odd

    def hands(odds: int, evens: int, size: int, of_odds: int) -> int:
        return comb(odds, of_odds) * comb(evens, size - of_odds) if of_odds <= size else 0

    sure = total = 0
    for one, top_odd, top_even, odds in product((0, 1), (0, 1), (0, 1), range(odd + 1)):
        others = n - one - top_odd - top_even
        if not (ways := hands(odd, even, others, odds)):
            continue
        deals = {said: [0, 0] for said in (False, True)}  # without and with card 1 in B's hand
        for b_one, b_odds in product(range(2 - one), range(odd - odds + 1)):
            size = n - b_one - (1 - top_odd) - (1 - top_even)
            said = 2 * (b_one + 1 - top_odd + b_odds) > n
            deals[said][b_one] += hands(odd - odds, even - (others - odds), size, b_odds)
        total += ways * sum(map(sum, deals.values()))
        sure += ways * sum(no + yes for no, yes in deals.values() if yes > no)
    return [Fraction(sure, total)]


def chain_answer(n: int) -> list[Fraction]:
    kept = (1 + Fraction(4, 5) ** n) / 2
    return [kept, kept, Fraction(9, 10) ** (n - 1)]


def cascade_answer(n: int) -> list[Fraction]:
    """For even n. A pair of buyers starts the right cascade with chance 5/9, and none with 2/9."""
    undecided = Fraction(2, 9) ** (n // 2 - 1)
    return [Fraction(5, 7) * (1 - undecided) + undecided * Fraction(2, 3)]


def rows(scratch: Path) -> Iterator[Row]:
    for n in (9, 10, 12):
        goal = Goal(speedup=2, over="memo", megabytes=2048)
        yield Row(f"dice, n={n}", pdel("dice", n=n), [memo("dice", n)], [DICE[n]], goal)
    for n, seconds in ((13, 1.3), (20, 3), (30, 10)):
        peers = [memo("dice", n)] if n == 13 else []
        yield Row(f"dice, n={n}", pdel("dice", n=n), peers, [DICE[n]], Goal(seconds, megabytes=2048))
    for n, goal in ((22, None), (160, Goal(5, megabytes=2048))):
        yield Row(f"muddy children, n={n}", pdel("muddy", n=n), [], [Fraction(1, 10), n], goal)
    for n, seconds in ((20, 2), (100, 5)):
        work, goal = f"cryptographers with biased coins, n={n}", Goal(seconds, megabytes=2048)
        yield Row(work, pdel("cryptographers", n=n), [], cryptographers_answer(n), goal)
    # Each at a size that the table still holds, on both engines, and then far beyond it.
    for name, answer, listed, large in (
        ("cards", cards_answer, 5, 17),
        ("noisy_chain", chain_answer, 22, 1000),
        ("cascade", cascade_answer, 16, 200),
    ):
        title = name.replace("_", " ")
        for engine in ("table", "diagram", "auto"):
            yield Row(
                f"{title}, n={listed}, {engine}", pdel(name, "--engine", engine, n=listed), [], answer(listed)
            )
        yield Row(f"{title}, n={large}", pdel(name, n=large), [], answer(large))
