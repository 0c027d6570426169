"""What a suite is made of: rows, the programs that are compared in each, and goals.

To add a suite, put a module in this folder with a docstring and a function `rows`. It is found by
itself, and `python -m benchmarks NAME` runs it:

    def rows(scratch: Path) -> Iterator[Row]:      # scratch is a folder for generated files
        yield Row(
            "dice, n=8",
            pdel("dice", n=8),                     # workloads/dice.pdel, or any Path
            [memo("dice", 8), webppl("dice", n=8)],  # peers/memo_dice.py, peers/webppl_dice.wppl
            answer=[Fraction(155, 648)],
            goal=Goal(speedup=2, over="memo", megabytes=2048),
        )

`answer` has one value for each `ask`, or each line that a program prints; or it is a function that
judges the list of them. Every run is a process of its own, timed from start to exit. Besides `pdel`:

    pdel_command("smcdel", file)           any other subcommand
    python("-m", "benchmarks.x", 3)        a Python program; with name="…" it can be a peer
    external("SMCDEL", "smcdel", file)     a peer on the PATH
    in_process(prepare, 10)                times only the function that `prepare(10)` returns

Import pdel and numpy inside functions, not at the top of a suite: on Linux a process's peak memory
counts from that of the process that started it.
"""

import json
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

HERE = Path(__file__).parent
WORKLOADS = HERE / "workloads"
PEERS = HERE / "peers"


def printed_lines(output: str) -> list[object]:
    return [line.strip() for line in output.splitlines() if line.strip()]


def asked_values(output: str) -> list[object]:
    """What `pdel run --json` answered: a value, or the whole distribution if there are several."""
    answers = [json.loads(line)["distribution"] for line in output.splitlines()]
    return [cases[0]["value"] if len(cases) == 1 else cases for cases in answers]


@dataclass(frozen=True)
class Program:
    name: str
    command: Sequence[object]
    read: Callable[[str], list[object]] = printed_lines
    tolerance: float = 0  # relative; an expected float is always allowed 1e-9
    times_itself: bool = False  # its last line of output is the seconds that count
    absent: str = ""  # why it cannot be run


@dataclass(frozen=True)
class Goal:
    seconds: float | None = None
    megabytes: float | None = None
    speedup: float | None = None  # over the peer named by `over`, or else over the fastest
    over: str | None = None


@dataclass(frozen=True)
class Row:
    work: str
    ours: Program
    peers: Sequence[Program] = ()
    answer: Sequence[object] | Callable[[list[object]], bool] = ()
    goal: Goal | None = None
    timeout: float = 60


def python(*arguments: object, name: str = "pdel", tolerance: float = 0) -> Program:
    return Program(name, [sys.executable, *arguments], tolerance=tolerance)


def pdel_command(*arguments: object, read: Callable[[str], list[object]] = printed_lines) -> Program:
    """The `pdel` that is installed beside this Python."""
    return Program("pdel", [Path(sys.executable).with_name("pdel"), *arguments], read)


def workload(scenario: str | Path) -> Path:
    return scenario if isinstance(scenario, Path) else WORKLOADS / f"{scenario}.pdel"


def pdel(scenario: str | Path, *options: str, **lets: object) -> Program:
    settings = [f"--set={name}={value}" for name, value in lets.items()]
    return pdel_command("run", workload(scenario), "--json", *options, *settings, read=asked_values)


def in_process(
    prepare: Callable[..., Callable[[], Sequence[object]]], *arguments: object, name: str = "pdel"
) -> Program:
    """`prepare` is a top-level function of a suite, and its arguments are fit for JSON.

    It does the set-up and returns the work to time, a function that returns the list of answers.
    """
    command = [sys.executable, "-m", "benchmarks.stopwatch", prepare.__module__, prepare.__name__]
    return Program(name, [*command, json.dumps(arguments)], times_itself=True)


def external(
    name: str,
    executable: str,
    *arguments: object,
    read: Callable[[str], list[object]] = printed_lines,
    tolerance: float = 0,
) -> Program:
    found = shutil.which(executable)
    return Program(
        name, [found, *arguments], read, tolerance, absent="" if found else f"no `{executable}` on the PATH"
    )


def memo(model: str, *arguments: object, compiled: bool = False) -> Program:
    """With `compiled`, the time is that of a second call in the same process. memo computes in float32."""
    interpreter = shutil.which(os.environ.get("PDEL_MEMO_PYTHON", ""))
    command = [interpreter, PEERS / f"memo_{model}.py", *arguments, *["--compiled"] * compiled]
    absent = "" if interpreter else "PDEL_MEMO_PYTHON names no Python"
    return Program("memo", command, tolerance=1e-4, times_itself=compiled, absent=absent)


def webppl(model: str, **settings: object) -> Program:
    def read(output: str) -> list[object]:
        return printed_lines(output)[-1:]  # the value of the program's last expression

    options = [f"--{name}={value}" for name, value in settings.items()]
    return external(
        "WebPPL", "webppl", PEERS / f"webppl_{model}.wppl", "--", *options, read=read, tolerance=1e-9
    )


def agrees(expected: object, given: object, tolerance: float) -> bool:
    """Whether an answer, as text or as JSON, is the expected one."""
    if isinstance(expected, list | tuple):
        members = json.loads(given) if isinstance(given, str) and given.startswith("[") else given
        if not isinstance(members, list) or len(members) != len(expected):
            return False
        return all(agrees(a, b, tolerance) for a, b in zip(expected, members, strict=True))
    if isinstance(expected, bool):
        return str(given).lower() == str(expected).lower()
    if isinstance(expected, int | float | Fraction):
        try:
            error = abs(Fraction(str(given)) - Fraction(expected))
        except ValueError:
            return False
        return error <= Fraction(max(tolerance, 1e-9 * isinstance(expected, float))) * abs(Fraction(expected))
    return given == expected
