"""Where a command's independent jobs run: in this process, in local ones, or on a Dask cluster."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, TypeVar

import click

from pdel.values.errors import PdelError
from pdel.values.limits import limits

T = TypeVar("T")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])


def executor_options(command: F) -> F:
    """Give a command the parameters `jobs` and `dask`, to be passed to `open_executor`."""
    jobs = click.option(
        "--jobs",
        "-j",
        type=click.IntRange(min=1),
        metavar="N",
        help="Local processes.  [default: one a core]",
    )
    dask = click.option(
        "--dask", metavar="ADDRESS", help="Run on this Dask scheduler, or on a new cluster if it is `local`."
    )
    return jobs(dask(command))


@contextmanager
def open_executor(jobs: int | None = None, dask: str | None = None) -> Iterator[Executor | None]:
    """The executor that the options ask for. None stands for this process, which serves for one job."""
    jobs = jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
    if dask is not None:
        with _cluster(dask, jobs) as executor:
            yield executor
    elif jobs > 1:
        with _processes(jobs) as executor:
            yield executor
    else:
        yield None


def ordered_map(
    executor: Executor | None, function: Callable[[T], R], items: Iterable[T], label: str = "Working"
) -> Iterator[R]:
    """The function's results in the order of the items, with a progress bar if stderr is a terminal.

    The function and the items must pickle. Workers keep to this process's limits.
    """
    items = list(items)
    if executor is None:
        results: Iterator[R] = map(function, items)
    else:
        settings = {name: getattr(limits, name) for name in limits.names()}
        results = executor.map(partial(_within_limits, settings, function), items)
    if not sys.stderr.isatty():
        yield from results
        return

    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    # Redirecting a piped stdout would send the caller's results to the bar's stream.
    bar = Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    )
    with bar:
        yield from bar.track(results, total=len(items), description=label)


def _within_limits(settings: dict[str, int], function: Callable[[T], R], item: T) -> R:
    vars(limits).update(settings)
    return function(item)


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Forking would copy the progress bar's thread locks. Ctrl-C ends a worker at once, with no traceback.
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _die_on_interrupt)
    try:
        yield pool
    except BrokenExecutor:
        raise PdelError("a worker process died", "if memory ran out, try fewer `--jobs`") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _die_on_interrupt() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def _cluster(address: str, jobs: int) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker, LocalCluster
    except ImportError:
        raise PdelError("`--dask` needs Dask", "install it with `pip install 'pdel[dask]'`") from None

    with ExitStack() as stack:
        target = address
        if address == "local":
            cluster = LocalCluster(
                n_workers=jobs,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                # The scheduler serves its health routes even with no dashboard: keep them on loopback.
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            )
            target = stack.enter_context(cluster)
        try:
            client = stack.enter_context(Client(target, set_as_default=False))
        except (OSError, ValueError) as error:
            hint = "give a running scheduler's address, such as tcp://HOST:8786, or `local`"
            raise PdelError(f"cannot reach a Dask scheduler at {address}: {error}", hint) from None
        try:
            yield client.get_executor(pure=False)
        except KilledWorker:
            raise PdelError("a Dask worker died", "see the cluster's log; memory may have run out") from None
