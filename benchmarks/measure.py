"""Running a row's programs in turn, and checking what they answer."""

import contextlib
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, field

from benchmarks.harness import HERE, Program, Row, agrees

ENOUGH_SECONDS = 4  # a program that has run this long in all is not run again
# An installed package has its bytecode, so a checkout must be allowed to keep its own.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


@dataclass
class Result:
    program: Program
    times: list[float] = field(default_factory=list)
    megabytes: float = 0
    spent: float = 0
    timed_out: bool = False
    failure: str = ""
    wrong: str = ""

    @property
    def finished(self) -> bool:
        return not (self.program.absent or self.timed_out or self.failure)

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)


def measure(row: Row, runs: int) -> list[Result]:
    """pdel's result, then the peers'. They take turns, so that a busy moment slows them all."""
    results = [Result(program) for program in (row.ours, *row.peers)]
    for _ in range(runs):
        for result in results:
            if result.finished and result.spent < ENOUGH_SECONDS:
                run_once(row, result)
    return results


def run_once(row: Row, result: Result) -> None:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        try:
            process = subprocess.Popen(
                [str(part) for part in result.program.command],
                cwd=HERE.parent,
                env=ENVIRONMENT,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                start_new_session=True,
            )
        except OSError as error:
            result.failure = str(error)
            return
        megabytes = wait(process, row.timeout)
        seconds = time.perf_counter() - start
        result.spent += seconds
        result.megabytes = max(result.megabytes, megabytes)
        output.seek(0)
        errors.seek(0)
        if seconds >= row.timeout:
            result.timed_out = True
        elif process.returncode:
            lines = errors.read().strip().splitlines() or [""]
            said = next((line for line in reversed(lines) if "error" in line.lower()), lines[-1])
            result.failure = f"exit code {process.returncode}: {said.strip()[:200]}"
        else:
            record(row, result, output.read(), seconds)


def wait(process: "subprocess.Popen[bytes]", timeout: float) -> float:
    """Wait for the process, at most `timeout` seconds, and return its peak memory in megabytes."""

    def stop() -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)

    timer = threading.Timer(timeout, stop)
    timer.start()
    try:
        _, status, usage = os.wait4(process.pid, 0)
    except KeyboardInterrupt:
        stop()
        raise
    finally:
        timer.cancel()
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def record(row: Row, result: Result, output: str, seconds: float) -> None:
    program = result.program
    try:
        if program.times_itself:
            output, _, last = output.rstrip().rpartition("\n")
            seconds = float(last)
        answers = program.read(output)
        right = (
            row.answer(answers) if callable(row.answer) else agrees(row.answer, answers, program.tolerance)
        )
    except (ValueError, LookupError):
        result.failure = f"unreadable output: {output[:200]!r}"
        return
    result.times.append(seconds)
    if not right:
        result.wrong = ", ".join(map(str, answers))[:200] or "nothing"
