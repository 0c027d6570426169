"""Agents that reason about each other through nested models."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from benchmarks.harness import Goal, Row, in_process, memo, pdel, webppl
from benchmarks.tables import second_run

SCHELLING = Fraction(11**200, 11**200 + 99 * 9**200)
# At depth 10, by normalising the lexicon's rows and columns in turn, in doubles.
RSA = {300: 0.0469216443818619, 2000: 0.00502186639455184}
TIC_TAC_TOE = 0.111122403899757


def rows(scratch: Path) -> Iterator[Row]:
    sizes = {"bars": 100, "depth": 100}
    yield Row(
        "Schelling, 100 bars, depth 100, exact",
        pdel("schelling", **sizes),
        [memo("schelling", 100, 100), webppl("schelling", **sizes)],
        [SCHELLING],
        Goal(speedup=2, over="memo"),
    )
    for n, answer in RSA.items():
        yield Row(
            f"speech acts, n={n}, depth 10, `--float`",
            pdel("rsa", "--float", n=n, depth=10),
            [memo("rsa", n, 10), webppl("rsa", n=n, depth=10)],
            [answer],
            Goal(speedup=2, over="memo", megabytes=1024),
            timeout=30,
        )
    yield Row(
        "tic-tac-toe from the empty board",
        pdel("tic_tac_toe"),
        [webppl("tic_tac_toe")],
        [TIC_TAC_TOE],
        Goal(speedup=10, over="WebPPL"),
    )
    yield Row(
        "Schelling, in process, memo compiled",
        in_process(second_run, "schelling", sizes),
        [memo("schelling", 100, 100, compiled=True)],
        [SCHELLING],
    )
    for n, answer in RSA.items():
        yield Row(
            f"speech acts, n={n}, in process, memo compiled",
            in_process(second_run, "rsa", {"n": n, "depth": 10}, True),
            [memo("rsa", n, 10, compiled=True)],
            [answer],
        )
