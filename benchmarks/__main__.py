"""Time pdel beside its peers, check every answer, and print the tables in Markdown."""

import argparse
import ast
import sys
import tempfile
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from benchmarks import report
from benchmarks.harness import HERE, Row
from benchmarks.measure import measure


def suites() -> list[str]:
    """The modules here that define `rows`. They are read, not imported, so that one cannot break another."""
    return [
        path.stem
        for path in sorted(HERE.glob("*.py"))
        if any(
            isinstance(node, ast.FunctionDef) and node.name == "rows"
            for node in ast.parse(path.read_bytes()).body
        )
    ]


def run_suite(title: str, rows: Iterable[Row], runs: int) -> list[str]:
    """Print the suite's table as it fills, and return the verdicts."""
    verdicts: list[str] = []
    notes: dict[str, None] = {}
    for row in rows:
        if not verdicts:
            print(f"\n## {title}\n\n{report.HEADER}", flush=True)
        ours, *peers = results = measure(row, runs)
        print(report.table_row(row, ours, peers), flush=True)
        verdicts.append(report.verdict(row, ours, peers))
        notes |= dict.fromkeys(filter(None, (report.note(row, result) for result in results)))
    if notes:
        print("", *(f"- {note}" for note in notes), sep="\n")
    return verdicts


def main() -> int:
    known = suites()
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(known)} (default: all)"
    )
    parser.add_argument("--only", default="", metavar="TEXT", help="run the rows whose name contains TEXT")
    parser.add_argument(
        "--runs", type=int, default=5, metavar="N", help="runs of a quick program (default: 5)"
    )
    options = parser.parse_args()
    if unknown := set(options.suites) - set(known):
        parser.error(f"no suite is called {min(unknown)}; there are {', '.join(known)}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")

    sys.set_int_max_str_digits(0)
    print(f"{report.hardware()}.\nMedian wall time of up to {options.runs} runs, and peak memory.")
    verdicts = []
    for name in options.suites or known:
        suite = import_module(f"benchmarks.{name}")
        title = (suite.__doc__ or name).splitlines()[0].rstrip(".")
        with tempfile.TemporaryDirectory() as scratch:
            rows = (row for row in suite.rows(Path(scratch)) if options.only.lower() in row.work.lower())
            verdicts += run_suite(title, rows, options.runs)
    if not verdicts:
        parser.error(f"no row's name contains {options.only!r}")
    print(
        "\n" + ", ".join(f"{verdicts.count(word)} {word.lower()}" for word in dict.fromkeys(verdicts) if word)
    )
    return 1 if {"WRONG", "FAILED"} & set(verdicts) else 0


if __name__ == "__main__":
    sys.exit(main())
