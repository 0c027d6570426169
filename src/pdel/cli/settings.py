"""Options of the form NAME=VALUE, and `--limit`, which every command has."""

from __future__ import annotations

from collections.abc import Iterable

import click

from pdel.values.errors import PdelError, did_you_mean
from pdel.values.limits import limits


def assignments(option: str, given: Iterable[str], example: str) -> dict[str, str]:
    """The values of an option that takes NAME=VALUE, by name."""
    found: dict[str, str] = {}
    for text in given:
        name, _, value = map(str.strip, text.partition("="))
        if not name or not value:
            raise PdelError(f"`{option} {text}` is not NAME=VALUE", f"write it like `{option} {example}`")
        if any("\ud800" <= c <= "\udfff" for c in text):  # how Python holds bytes that it cannot decode
            raise PdelError(f"`{option} {name}` is not UTF-8 text", "set the terminal to UTF-8")
        if name in found:
            raise PdelError(f"`{option}` is given twice for `{name}`", "keep one of them")
        found[name] = value
    return found


def set_limits(given: Iterable[str]) -> None:
    for name, text in assignments("--limit", given, "rounds=1000000").items():
        if name not in limits.names():
            hint = did_you_mean(name, limits.names()) or f"the limits are {', '.join(limits.names())}"
            raise PdelError(f"there is no limit `{name}`", hint)
        digits = text.replace("_", "").replace(",", "")
        if not digits.isdecimal() or len(digits) > 18 or not int(digits):
            hint = f"write it out, as in `--limit {name}={getattr(limits, name)}`"
            raise PdelError(f"the limit `{name}` must be a whole number from 1 to below 10^18", hint)
        setattr(limits, name, int(digits))


limit_option = click.option(
    "--limit",
    multiple=True,
    metavar="NAME=VALUE",
    callback=lambda context, option, given: set_limits(given),
    expose_value=False,
    is_eager=True,
    help="Change a limit of size or nesting.",
)
