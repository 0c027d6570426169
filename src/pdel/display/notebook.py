"""Answers, distributions and scenarios as a notebook shows them."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from html import escape
from typing import TYPE_CHECKING, Any

from gmpy2 import mpfr

from pdel.display.text import count_text, is_plottable, listed, printable, some, value_text
from pdel.values.distribution import Distribution
from pdel.values.errors import PdelError
from pdel.values.python import from_python

if TYPE_CHECKING:
    from pdel.answers import Answer
    from pdel.scenario import Scenario

_ROWS = 100
_NAMES = 6
_LEFT = 'style="text-align:left"'


def _code(text: str) -> str:
    """MathJax leaves the inside of a `code` element alone, so a `$` there is text too."""
    return f"<code>{escape(printable(text))}</code>"


def _table(rows: Iterable[tuple[str, Any]], count: int, total: Any = 1) -> str:
    """Each row is a value as text, and its weight as a constant or as text."""
    measure = "probability" if total == 1 else "weight"
    lines = [f"<tr><th {_LEFT}>value</th><th {_LEFT}>{measure}</th><th></th></tr>"]
    for value, weight in rows:
        share = float(weight / total) if is_plottable(weight) and total > 0 else 0.0
        bar = f'<div style="width:{12 * max(share, 0):.2f}em;height:0.9em;background:#0072B2"></div>'
        chance = weight if isinstance(weight, str) else value_text(weight)
        lines.append(
            f"<tr><td {_LEFT}>{_code(value)}</td><td {_LEFT}>{_code(chance)}</td><td>{bar}</td></tr>"
        )
    if (left := count - len(lines) + 1) > 0:
        lines.append(f'<tr><td colspan="3" {_LEFT}>… and {left:,} more, none of them likelier</td></tr>')
    return f"<table>{''.join(lines)}</table>"


def _reading(chances: Distribution[Any]) -> str:
    if len(chances) == 1:
        (value,) = chances
        if not isinstance(value, Distribution):
            return _code(value_text(value))
        return "the distribution" + _chances(value)
    return _chances(chances)


def _chances(chances: Distribution[Any]) -> str:
    return _table([(value_text(value), chance) for value, chance in listed(chances, _ROWS)], len(chances))


def answer_html(answer: Answer) -> str:
    cases = [
        _reading(chances) if region is None else f"<div>when {_code(str(region))}: {_reading(chances)}</div>"
        for region, chances in answer.findings
    ]
    notes = [f"<div>{_code(note)}</div>" for note in answer.notes]
    return f"<div>{_code(answer.text)}: {''.join(cases + notes)}</div>"


def scenario_text(scenario: Scenario) -> str:
    state, *others = scenario.history.states
    parts = [count_text(state.space.count(True), "world")]
    if others:
        parts[0] += f" in the first of {len(others) + 1} ranges of its parameters"
    for noun, names in ("agents", list(state.cells)), ("variables", [name for name, _ in state.variables()]):
        parts += [f"{noun} {some(names, _NAMES)}"] * bool(names)
    return printable(f"<Scenario: {'; '.join(parts)}>")


def scenario_svg(scenario: Scenario) -> str | None:
    """None, for which a notebook shows plain text, if its parameters leave it no single picture."""
    from pdel.display.pictures import picture

    try:
        return picture(scenario).svg()
    except PdelError:
        return None


def distribution_html(chances: Distribution[Any]) -> str:
    """For a distribution of Python's values, which may be of any type and need not be normalised."""
    rows = [(value, _weight(weight)) for value, weight in chances.items()]
    numeric = all(is_plottable(weight) for _, weight in rows)
    total = sum(weight for _, weight in rows) if numeric else 1
    if len(rows) > _ROWS:
        rows = (sorted(rows, key=lambda row: -row[1]) if numeric else rows)[:_ROWS]
    return _table(
        [(_python_text(v), w) for v, w in rows], len(chances), 1 if abs(total - 1) < 1e-9 else total
    )


def _weight(weight: Any) -> Any:
    if isinstance(weight, float):
        return mpfr(weight)
    try:
        return from_python(weight)
    except PdelError:
        return str(weight)


def _python_text(value: Any) -> str:
    return value_text(from_python(value)) if type(value) in (int, Fraction) else repr(value)
