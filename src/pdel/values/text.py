"""Constants as text, in the language's own notation."""

from __future__ import annotations

from typing import Any

from gmpy2 import mpfr, mpq, mpz

from pdel.values.kinds import Map, kind_of, sort_key

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t"})


def show(value: Any) -> str:
    kind = kind_of(value)
    if kind == "proposition":
        return "true" if value else "false"
    if kind == "symbol":
        return f'"{value.translate(_ESCAPES)}"'
    if kind == "list":
        return f"[{', '.join(map(show, value))}]"
    if kind == "set":
        return f"{{{', '.join(map(show, sorted(value, key=sort_key)))}}}"
    if kind in ("map", "distribution"):
        pairs = value.pairs if isinstance(value, Map) else sorted(value.items(), key=lambda p: sort_key(p[0]))
        return f"{{{', '.join(f'{show(key)}: {show(entry)}' for key, entry in pairs)}}}"
    if type(value) is mpfr:
        return f"≈{decimal(value, 12)}"
    # Python refuses to print an int of more than 4,300 digits.
    return str(mpz(value) if type(value) is int else value)


def decimal(value: int | mpq | mpfr, digits: int = 6) -> str:
    """A number to so many significant digits, however small or large."""
    return format(mpfr(value), f".{digits}g").removesuffix(".0")


def brief(value: Any, width: int = 60) -> str:
    """As `show`, cut to fit in a message."""
    if type(value) is tuple:
        value = value[:width]
    text = show(value)
    return text if len(text) <= width else text[: width - 1] + "…"
