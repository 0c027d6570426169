"""`pdel sweep`: a scenario's answers over a grid of its `let`s."""

from __future__ import annotations

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from pdel.cli import grid
from pdel.cli.executors import executor_options
from pdel.cli.options import Setup, engine_options
from pdel.cli.output import Reporter
from pdel.cli.settings import assignments
from pdel.display import sweeps
from pdel.values.errors import PdelError
from pdel.values.files import read_source, write_whole

_TEXTS = {"txt": sweeps.as_tables, "csv": sweeps.as_csv, "jsonl": sweeps.as_json}
_PLOTS = ("svg", "png", "pdf")


@click.command()
@click.argument("file")
@click.option(
    "--set",
    "lets",
    multiple=True,
    required=True,
    metavar="NAME=VALUES",
    help="Values for the first top-level `let NAME`, such as 2..10 or 1/2,2/3.",
)
@click.option("--csv", "printed", flag_value="csv", help="Print CSV.")
@click.option("--json", "printed", flag_value="jsonl", help="Print one JSON object a line for each answer.")
@click.option(
    "--output",
    "-o",
    "outputs",
    multiple=True,
    metavar="FILE",
    help="Write a .txt, .csv or .jsonl file, or plot to .svg, .png or .pdf. It may be given several times.",
)
@engine_options
@executor_options
def command(
    file: str,
    lets: tuple[str, ...],
    printed: str | None,
    outputs: tuple[str, ...],
    jobs: int | None,
    dask: str | None,
    **options: Any,
) -> None:
    """Run a scenario for every combination of the values given.

    A point that fails is reported and the rest go on. Exits as `pdel run` does.
    """
    formats = [_format(output) for output in outputs]
    given = assignments("--set", lets, "n=2..10")
    points = grid.grid({name: grid.choices(name, text) for name, text in given.items()})
    results: list[sweeps.Result] = []
    failures: dict[Any, tuple[PdelError, list[str]]] = {}
    report = Reporter()
    try:
        runs = grid.sweep(read_source(file), Setup(**options), points, jobs, dask)
        for run, point in zip(runs, points, strict=True):
            results += run.results
            where = ", ".join(f"{name} = {choice.setting.text}" for name, choice in point.items())
            for failure in run.failures:
                failures.setdefault((failure.label, failure.place), (failure, []))[1].append(where)
    except (KeyboardInterrupt, PdelError):
        # What was found is shown, but does not take the place of a complete file.
        print(_TEXTS[printed or "txt"](results) if results else "", end="")
        raise
    if printed or not outputs:
        print(_TEXTS[printed or "txt"](results), end="", flush=True)
    for failure, places in failures.values():
        first, *rest = dict.fromkeys(places)
        more = f"; and {len(rest) - 3:,} more" * (len(rest) > 3)
        failure.notes += [f"with {first}", *[f"it also fails with {'; '.join(rest[:3])}{more}"] * bool(rest)]
        report(failure)
    if not results and report.status < 2 and (outputs or not failures):
        report(PdelError(f"{file} gives no answers", "add an `ask` for each thing to be measured"))
    for output, kind in zip(outputs, formats, strict=True):
        try:
            if results:
                write_whole(output, _TEXTS[kind](results) if kind in _TEXTS else _plot(results, kind))
        except PdelError as error:
            report(error)
    sys.exit(report.status)


def _format(output: str) -> str:
    """Checked before the sweep, which may take long."""
    path = Path(output)
    kind = path.suffix.lower().removeprefix(".")
    if kind not in (*_TEXTS, *_PLOTS):
        endings = ", ".join(f".{each}" for each in (*_TEXTS, *_PLOTS))
        raise PdelError(f"cannot tell what to write to {output}", f"end its name in one of {endings}")
    if kind in _PLOTS and find_spec("matplotlib") is None:
        raise PdelError("a plot needs matplotlib", "install it with `pip install 'pdel[plot]'`")
    if not path.parent.is_dir():
        raise PdelError(f"cannot write {output}: there is no folder {path.parent}", "make that folder first")
    return kind


def _plot(results: list[sweeps.Result], kind: str) -> bytes:
    from pdel.display.curves import plot

    return plot(results, kind)
