"""Answers as JSON."""

from __future__ import annotations

from json import dumps
from typing import TYPE_CHECKING, Any

from gmpy2 import mpfr

from pdel.display.text import listed
from pdel.values.distribution import Distribution
from pdel.values.kinds import UNDEFINED, Map, sort_key
from pdel.values.text import decimal, show

if TYPE_CHECKING:
    from pdel.answers import Answer


def answer_json(answer: Answer, **context: str) -> str:
    """One line for an answer. The keywords, which are JSON already, come first in it."""
    fields = context | {"line": dumps(answer.line), "query": dumps(answer.text)}
    if answer.findings[0].region is None:
        fields["distribution"] = _chances(answer.findings[0].chances)
    else:
        cases = [_object(when=dumps(str(region)), distribution=_chances(c)) for region, c in answer.findings]
        fields["cases"] = _array(cases)
    if answer.notes:
        fields["notes"] = dumps(answer.notes)
    return _object(**fields)


def _object(**fields: str) -> str:
    return "{" + ", ".join([f'"{name}": {text}' for name, text in fields.items()]) + "}"


def _array(members: list[str]) -> str:
    return f"[{', '.join(members)}]"


def _chances(chances: Distribution[Any]) -> str:
    return _array([_object(value=_json(value), probability=_json(p)) for value, p in listed(chances)])


def _json(value: Any) -> str:
    """Not left to `json`, which would turn a number beyond a double's range into 0 or Infinity."""
    if value is UNDEFINED:
        return "null"
    if isinstance(value, bool | str):
        return dumps(value)
    if isinstance(value, tuple | frozenset):
        return _array([_json(v) for v in (value if type(value) is tuple else sorted(value, key=sort_key))])
    if isinstance(value, Map):
        return _object(map=_array([_object(key=_json(k), value=_json(v)) for k, v in value.pairs]))
    if isinstance(value, Distribution):
        return _object(distribution=_chances(value))
    if type(value) is mpfr:
        return repr(float(value)) if float(value) == value else decimal(value, 17)
    return dumps(show(value))
