"""Ctrl-C during an operation of oxidd, which may take many seconds and does not look for signals."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextvars import copy_context
from typing import TypeVar

from pdel.engines.diagram.managers import STACK

T = TypeVar("T")

_WAKE = 0.1  # seconds; on Windows a signal does not end a wait


def interruptibly(work: Callable[[], T]) -> T:
    """Do the work on a thread of its own, and leave it behind if this one is interrupted."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    results: list[T] = []
    errors: list[BaseException] = []
    done = threading.Event()
    abandoned = False

    def run() -> None:
        try:
            if not abandoned:
                results.append(work())
        except BaseException as error:
            errors.append(error)
        done.set()

    worker = threading.Thread(target=copy_context().run, args=[run], daemon=True)
    try:
        usual = threading.stack_size(STACK)
        try:
            worker.start()
        except RuntimeError:  # no room for another thread
            run()
        finally:
            threading.stack_size(usual)
        while not done.wait(_WAKE):
            pass
    except BaseException:
        abandoned = True  # for a worker that is still starting, and cannot be stopped yet
        if worker.is_alive():
            threading.Thread(target=_stop, args=[worker], daemon=True).start()
            done.wait(_WAKE)
        raise
    if errors:
        raise errors.pop()
    return results[0]


def _stop(worker: threading.Thread) -> None:
    """The worker ends as soon as it is back in Python, unless that is in a finaliser, which drops errors."""
    import ctypes

    while worker.ident and worker.is_alive():
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(worker.ident), ctypes.py_object(SystemExit))
        worker.join(_WAKE / 5)
