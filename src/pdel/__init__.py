"""Exact probabilistic dynamic epistemic logic."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pdel.values.errors import AssertionFailed, PdelError
from pdel.values.limits import limits

if TYPE_CHECKING:
    from pdel import minds, planning, smcdel
    from pdel.answers import Answer
    from pdel.scenario import Scenario, load, parse
    from pdel.values.distribution import Distribution
    from pdel.values.kinds import UNDEFINED

__all__ = [
    "UNDEFINED",
    "Answer",
    "AssertionFailed",
    "Distribution",
    "PdelError",
    "Scenario",
    "limits",
    "load",
    "minds",
    "parse",
    "planning",
    "smcdel",
]

# Each name is imported on first use, so that a program pays only for the parts that it needs.
_HOMES = {
    "UNDEFINED": "pdel.values.kinds",
    "Answer": "pdel.answers",
    "Distribution": "pdel.values.distribution",
    "Scenario": "pdel.scenario",
    "load": "pdel.scenario",
    "parse": "pdel.scenario",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'pdel' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name) if name in _HOMES else import_module(f"pdel.{name}")


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext pdel` calls."""
    from pdel.cli.magic import register

    register(shell)


def __dir__() -> list[str]:
    return __all__
