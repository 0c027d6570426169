"""Other features, at a usual size and at ten times that."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from textwrap import dedent

from benchmarks.harness import Row, in_process, pdel, pdel_command


def shared_card(n: int) -> Fraction:
    return 1 - Fraction(math.comb(n - 2, 2), math.comb(n, 2))


def fitted(n: int) -> float:
    grid = [k / n for k in range(1, n + 1)]
    weights = [math.prod(1 / (1 + math.exp((-1) ** k * a * k / 10)) for k in range(1, 51)) for a in grid]
    return math.fsum(a * weight for a, weight in zip(grid, weights, strict=True)) / math.fsum(weights)


# What grows, its usual size, the scenario, and its answer at each size.
FEATURES: list[tuple[str, int, str, Callable[[int], object]]] = [
    (
        "a script of {n:,} statements",
        1000,
        """
        X ~ uniform(0..99)
        for i in 1..n: set X = (7 * X + i) mod 100
        ask E(X)
        """,
        lambda n: Fraction(99, 2),
    ),
    (
        "common knowledge among {n:,} agents",
        300,
        """
        agents a[1..n]
        X ~ uniform(1..1000)
        for i in 1..n: tell a[i]: X mod (i + 1)
        ask P(C_everyone(X > 1))
        """,
        lambda n: 0,
    ),
    (
        "symbols and sets as values, two hands of 2 out of {n} cards",
        5,
        """
        agents A
        let deck = [[rank, suit] for rank in 1..n for suit in ["hearts"]]
        mine ~ uniform(subsets(deck, 2))
        yours ~ uniform(subsets(deck, 2))
        tell A: mine
        ask P_A(any(card in yours for card in mine))
        """,
        shared_card,
    ),
    (
        "a loop of up to {n:,} steps that differs between worlds",
        100,
        """
        X ~ uniform(1..n)
        Y ~ uniform(1..100)
        ask E(sum(i for i in Y..X + Y))
        """,
        lambda n: Fraction(sum((x + 1) * (x + 101) for x in range(1, n + 1)), 2 * n),
    ),
    (
        "`fix` over {n:,} values",
        100,
        """
        agents B
        X ~ uniform(1..n)
        Y ~ uniform(1..100)
        tell B: X + Y
        ask E(fix x = X: P_B(X = x))
        """,
        lambda n: Fraction(n + 99, 100 * n),
    ),
    (
        "weights 1/1 … 1/{n}",
        1000,
        """
        agents A
        X ~ weighted({i: 1 / i for i in 1..n})
        tell A: X mod 17
        ask E(E_A(X))
        """,
        lambda n: n / sum(Fraction(1, i) for i in range(1, n + 1)),
    ),
    (
        "{n} secrets",
        6,
        """
        agents a[0..5]
        for i in 1..n:
            fact[i] ~ flip(1/3)
            secretly a[i mod 6]: tell a[i mod 6]: fact[i]
        actual all(fact)
        ask P_{a[1]}(fact[1] and B_{a[2]}(P_{a[1]}(fact[1]) = 1/3) and fact[2])
        """,
        lambda n: Fraction(1, 3),
    ),
    (
        "a model {n:,} calls deep",
        1000,
        """
        model parity(depth):
            if depth = 0: return 0
            rest ~ parity(depth - 1)
            coin ~ bernoulli(1/3)
            return (rest + coin) mod 2
        ask prob(parity(n), 0)
        """,
        lambda n: (1 + Fraction(1, 3**n)) / 2,
    ),
    (
        "`softmax` fitted to 50 choices on a grid of {n:,}",
        1000,
        """
        a ~ uniform([k / n for k in 1..n])
        for k in 1..50: weigh prob(softmax({0: 0, 1: a * k / 10}), k mod 2)
        ask E(a)
        """,
        fitted,
    ),
]

DIE = "agents A\nX ~ uniform(1..{n})\ntell A: X mod 7\nask P(P_A(X > 3) > 1/2)\n"


def from_python(path: str) -> Callable[[], list[object]]:
    import pdel

    return lambda: [pdel.load(path).answers[0].value]


def rows(scratch: Path) -> Iterator[Row]:
    path = scratch / "feature.pdel"
    for work, usual, text, answer in FEATURES:
        for n in (usual, 10 * usual):
            path.write_text(f"let n = {n}\n{dedent(text)}")
            yield Row(work.format(n=n), pdel(path), answer=[answer(n)])
    for n in (100_000, 1_000_000):
        path.write_text(DIE.format(n=n))
        doors = {"`pdel run`": pdel(path), "Python, in process": in_process(from_python, str(path))}
        doors["the REPL"] = pdel_command("repl", path, read=lambda output: [output.split()[-1]])
        for door, program in doors.items():
            yield Row(f"a die with {n:,} sides, through {door}", program, answer=[1])
        for ending in ("svg", "html"):
            picture = scratch / f"{n}.{ending}"
            yield Row(
                f"a die with {n:,} sides, `pdel show` as .{ending}",
                pdel_command("show", path, "-o", picture),
                answer=lambda _, picture=picture: f"</{picture.suffix[1:]}>" in picture.read_text(),
            )
