"""Higher-order queries on spaces that can be listed."""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from pathlib import Path

from benchmarks.harness import Goal, Row, in_process, memo, pdel, python, webppl, workload

LIST_HEAVY_IMPORTS = """
import atexit, sys
atexit.register(lambda: print(sorted({"sympy", "networkx", "prompt_toolkit"} & set(sys.modules))))
from pdel.cli.main import main
main()
"""


def doubt(sides: int, seen: int, hidden: int, target: int) -> Fraction:
    """The chance that someone who sees some dice gives less than 1/3 to a total of `target` or more."""
    seen_totals, hidden_totals = (
        Counter(map(sum, product(range(1, sides + 1), repeat=dice))) for dice in (seen, hidden)
    )
    doubting = sum(
        ways
        for total, ways in seen_totals.items()
        if 3 * sum(count for rest, count in hidden_totals.items() if total + rest >= target) < sides**hidden
    )
    return Fraction(doubting, sides**seen)


def dice_answer(n: int) -> list[Fraction]:
    return [doubt(6, n - n // 2, n // 2, (7 * n + 1) // 2)]


def second_run(scenario: str, lets: dict[str, int], approximate: bool = False) -> Callable[[], list[object]]:
    """A workload from its text to its answer, in a process that has run it once before."""
    import pdel

    script, _, query = workload(scenario).read_text().rpartition("\nask ")

    def work() -> list[object]:
        return [pdel.Scenario(script, float=approximate, **lets).value(query.strip())]

    work()
    return work


def new_query() -> Callable[[], list[object]]:
    """As in a REPL session: a million worlds are there, and have been asked something else."""
    import pdel

    scenario = pdel.Scenario("""
        agents A, B
        for i in 0..5: d[i] ~ uniform(1..10)
        tell A: d[0], d[1], d[2]
        tell B: d[2], d[3], d[4]
    """)
    scenario.value("P(d[0] = 1)")
    return lambda: [scenario.value("E(P_A(P_B(sum(d) >= 33) < 1/3))")]


def rows(scratch: Path) -> Iterator[Row]:
    twice_memo = Goal(speedup=2, over="memo")
    for n in (4, 8):
        peers = [memo("dice", n), webppl("dice", n=n)]
        yield Row(f"dice, n={n}", pdel("dice", n=n), peers, dice_answer(n), twice_memo)
    yield Row("dice, n=9", pdel("dice", n=9), [memo("dice", 9)], dice_answer(9), Goal(1.5, megabytes=1024))
    peers = [memo("sum_and_product", 100), webppl("sum_and_product", limit=100)]
    yield Row("sum and product", pdel("sum_and_product"), peers, [[4, 13]], twice_memo)
    yield Row("muddy children, n=16", pdel("muddy", n=16), [], [Fraction(1, 10), 16], Goal(1))
    yield Row("start-up", pdel("small"), [], [Fraction(2, 3)], Goal(0.3))
    yield Row(
        "start-up imports no sympy, networkx or prompt_toolkit",
        python("-c", LIST_HEAVY_IMPORTS, "run", workload("small")),
        answer=lambda lines: lines[-1] == "[]",
        goal=Goal(0.3),
    )
    yield Row(
        "a new second-order query on a million worlds, in process",
        in_process(new_query),
        answer=[doubt(10, 3, 3, 33)],
        goal=Goal(0.05),
    )
    yield Row(
        "dice, n=8, in process, memo compiled",
        in_process(second_run, "dice", {"n": 8}),
        [memo("dice", 8, compiled=True)],
        dice_answer(8),
    )
    yield Row(
        "sum and product, in process, memo compiled",
        in_process(second_run, "sum_and_product", {}),
        [memo("sum_and_product", 100, compiled=True)],
        [[4, 13]],
    )
