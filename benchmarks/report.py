"""Results as Markdown."""

import os
import platform
from pathlib import Path

from benchmarks.harness import Goal, Row
from benchmarks.measure import Result

HEADER = """\
| Work | pdel | Memory | Peers: pdel's speed-up | Goal | Result |
|---|--:|--:|---|---|---|"""


def hardware() -> str:
    processors = Path("/proc/cpuinfo")
    lines = processors.read_text().splitlines() if processors.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{names[0] if names else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GB; "
        f"{platform.system()}; Python {platform.python_version()}"
    )


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.1 else f"{seconds:.3g} s"


def time_taken(row: Row, result: Result) -> str:
    if result.finished:
        return duration(result.seconds) + " (wrong answer)" * bool(result.wrong)
    return (
        "not run"
        if result.program.absent
        else f"over {duration(row.timeout)}"
        if result.timed_out
        else "failed"
    )


def speedup(row: Row, ours: Result, peer: Result) -> float | None:
    """How many times faster pdel was; a lower bound if the peer timed out."""
    if not ours.finished or not (peer.finished or (peer.timed_out and not peer.program.times_itself)):
        return None
    return (peer.seconds if peer.finished else row.timeout) / ours.seconds


def beside(row: Row, ours: Result, peer: Result) -> str:
    text = f"{peer.program.name} {time_taken(row, peer)}" + f", {peer.megabytes:.0f} MB" * peer.finished
    ratio = speedup(row, ours, peer)
    if ratio is None:
        return text
    return f"{text}: **{'over ' * peer.timed_out}{ratio:.{0 if ratio >= 100 else 1 if ratio >= 1 else 2}f}×**"


def wanted(goal: Goal) -> str:
    parts = [
        goal.speedup and f"{goal.speedup:g}× {goal.over or 'the fastest peer'}",
        goal.seconds and duration(goal.seconds),
        goal.megabytes and f"{goal.megabytes:g} MB",
    ]
    return ", ".join(part for part in parts if part)


def verdict(row: Row, ours: Result, peers: list[Result]) -> str:
    if ours.failure:
        return "FAILED"
    if ours.wrong:
        return "WRONG"
    if (goal := row.goal) is None:
        return ""
    if not ours.finished:
        return "MISSED"
    if ours.seconds > (goal.seconds or ours.seconds) or ours.megabytes > (goal.megabytes or ours.megabytes):
        return "MISSED"
    if goal.speedup:
        ratios = [speedup(row, ours, peer) for peer in peers if goal.over in (None, peer.program.name)]
        if any(ratio is not None and ratio < goal.speedup for ratio in ratios):
            return "MISSED"
        if not ratios or None in ratios:
            return "not compared"
    return "met"


def table_row(row: Row, ours: Result, peers: list[Result]) -> str:
    cells = [
        row.work,
        time_taken(row, ours),
        f"{ours.megabytes:.0f} MB" * ours.finished,
        "; ".join(beside(row, ours, peer) for peer in peers),
        wanted(row.goal) if row.goal else "",
        verdict(row, ours, peers),
    ]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def note(row: Row, result: Result) -> str:
    name = result.program.name
    if result.program.absent:
        return f"{name} was not run: {result.program.absent}."
    if result.failure:
        return f"{row.work}: {name} failed with {result.failure}"
    return f"{row.work}: {name} answered {result.wrong}." if result.wrong else ""
