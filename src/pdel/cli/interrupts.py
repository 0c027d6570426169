"""Ctrl-C in the REPL, which stops the work at hand and nothing else."""

from __future__ import annotations

import math
import signal
import sys
import time
from collections.abc import Callable
from threading import Timer

_GRACE = 0.5  # seconds in which a second Ctrl-C would only cut short the tidying up after the first
_RETRY = 0.05


class Interrupts:
    """The line editor reads Ctrl-C as a key, and a signal as it starts or stops would break it."""

    def __init__(self) -> None:
        self._heeded_from = math.inf
        signal.signal(signal.SIGINT, self._handle)
        sys.unraisablehook = self._retry

    def _handle(self, *_: object) -> None:
        if time.monotonic() >= self._heeded_from:
            self._heeded_from = time.monotonic() + _GRACE
            raise KeyboardInterrupt

    def _retry(self, lost: sys.UnraisableHookArgs) -> None:
        """Python drops what a finaliser raises, so an interrupt that lands in one is sent again."""
        if lost.exc_type is KeyboardInterrupt:
            self._heeded_from -= _GRACE
            Timer(_RETRY, signal.raise_signal, [signal.SIGINT]).start()
        elif lost.exc_type is not SystemExit:  # with which the diagram engine stops its worker
            sys.__unraisablehook__(lost)

    def during(self, work: Callable[[], None]) -> None:
        """Do the work, which Ctrl-C may end with a `KeyboardInterrupt`."""
        try:
            self._heeded_from = -math.inf
            work()
        finally:
            self._heeded_from = math.inf
