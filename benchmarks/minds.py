"""Minds as programs."""

import json
import math
import runpy
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

from benchmarks.harness import HERE, WORKLOADS, Goal, Row, in_process, python, webppl

Work = Callable[[], list[object]]
STEPS = 5_000_000  # of the deterministic work
LONG_RUN = {"innocent": (0.208, 0.151, 0.641), "bribing": (0.278, 0.197, 0.525)}


def rows(scratch: Path) -> Iterator[Row]:
    for kind, shares in LONG_RUN.items():
        yield Row(
            f"bribing, 1,000 samples of the {kind} driver",
            in_process(driver, kind),
            answer=lambda given, shares=shares: math.dist(json.loads(str(given[0])), shares) < 0.08,
            goal=Goal(seconds=3),
        )
    checksum = [work(STEPS)]
    plain = in_process(plain_work, name="plain Python")
    for method in ("exact", "rejection", "sample"):
        for depth in range(1, 5):
            yield Row(
                f"work at the end, under `{method}_reify` nested {depth} deep",
                in_process(nested_work, method, depth),
                [plain],
                checksum,
                Goal(speedup=0.84),  # within 1.2 times
            )
    yield Row(
        "work before 4 coin flips, under `once`",
        in_process(early_work, True),
        [in_process(early_work, False, name="without `once`"), plain],
        checksum,
        Goal(speedup=0.84, over="plain Python"),
    )
    for exact in (True, False):
        yield Row(
            f"memoised hidden Markov model, 1,000 steps, {'exact' if exact else 'in floats'}",
            in_process(hidden_markov, 1000, 1, exact),
            [in_process(hidden_markov, 100, 10, exact, name="100 steps, 10 times")],
            [float(chance_of_rain(1000))],  # 100 steps end on the same day of the cycle, long converged
            Goal(speedup=0.67),  # linear, give or take
        )
    for name, sizes, answer in [
        *(("dice", {"n": n}, chance_of_six(n)) for n in (5, 6, 7)),
        *(("weather", {"n": n}, chance_of_rain(n)) for n in (10, 13, 16)),
        *(("implicature", {"n": n, "depth": 4}, chance_of_zero(n, 4)) for n in (10, 20, 40)),
    ]:
        yield Row(
            f"enumeration: {name}, " + ", ".join(f"{key}={size}" for key, size in sizes.items()),
            python(WORKLOADS / f"minds_{name}.py", *sizes.values()),
            [webppl(f"minds_{name}", **sizes)],
            [answer],
            Goal(speedup=2, over="WebPPL"),
        )


def driver(kind: str) -> Work:
    from pdel import minds

    story = runpy.run_path(str(HERE.parent / "examples" / "minds" / "bribing.py"))

    def run() -> list[object]:
        program = story["driver"](kind == "innocent")
        table = minds.sample_reify(minds.Random(2), program, samples=1000, depth=3).normalise()
        return [[float(table[story[meaning]]) for meaning in ("AMBIGUOUS", "HARMLESS", "BRIBE")]]

    return run


def work(steps: int) -> int:
    state = 1
    for step in range(steps):
        state = (state * 31 + step) % 1_000_003
    return state


def plain_work() -> Work:
    return lambda: [work(STEPS)]


def nested_work(method: str, depth: int) -> Work:
    """Each level makes choices, and one of its traces goes on to the next level. The last does the work."""
    from pdel import minds

    def reason(random: minds.Source, levels: int) -> Any:
        def program(random: minds.Source) -> Any:
            coins = [random.flip() for _ in range(3)]
            if method != "rejection" and not all(coins):  # rejection follows just one trace as it is
                random.fail()
            return reason(random, levels - 1) if levels > 1 else work(STEPS)

        if method == "exact":
            table = minds.exact_reify(program)
        elif method == "rejection":
            table = minds.rejection_reify(random, program, samples=1)
        else:
            table = minds.sample_reify(random, program, samples=1, depth=1)
        return next(iter(table))

    return lambda: [reason(minds.Random(0), depth)]


def early_work(once: bool) -> Work:
    from pdel import minds

    def program(random: minds.Source) -> int:
        result = random.once(lambda: work(STEPS)) if once else work(STEPS)
        for _ in range(4):
            random.flip()
        return result

    return lambda: list(minds.exact_reify(program))


def hidden_markov(days: int, times: int, exact: bool) -> Work:
    from pdel import minds

    stay = 0.7 if exact else math.nextafter(0.7, 1)

    @minds.memo
    def rain(random: minds.Source, day: int) -> bool:
        wet = random.flip(0.5 if day == 0 else stay if rain(random, day - 1) else 0.3)
        return wet if random.flip(0.9 if wet else 0.2) == (day % 3 > 0) else random.fail()

    def run() -> list[object]:
        for _ in range(times):
            rain.clear()
            table = rain.table(days - 1)
        return [float(table.normalise()[True])]

    return run


# The answers, by other means.


def chance_of_six(n: int) -> Fraction:
    sums = Counter({0: 1})
    for _ in range(n - 1):
        sums = sum(
            (Counter({total + face: ways for total, ways in sums.items()}) for face in range(1, 7)), Counter()
        )
    ways = [sum(ways for total, ways in sums.items() if total + face >= 4 * n) for face in range(1, 7)]
    return Fraction(ways[-1], sum(ways))


def chance_of_rain(days: int) -> Fraction:
    wet = dry = 1
    for day in range(days):
        wet, dry = (7 * wet + 3 * dry) * (9 if day % 3 else 1), (3 * wet + 7 * dry) * (2 if day % 3 else 8)
    return Fraction(wet, wet + dry)


def chance_of_zero(n: int, depth: int) -> float:
    table = [[float(state >= word) for word in range(n)] for state in range(n)]
    for _ in range(2 * depth + 1):  # hearer, speaker, …, hearer
        table = [[weight / sum(column) for weight in column] for column in zip(*table, strict=True)]
    return table[0][0]
