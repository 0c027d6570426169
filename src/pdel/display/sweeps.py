"""The answers of a sweep as tables, CSV and JSON."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Mapping, Sequence
from json import dumps
from typing import TYPE_CHECKING, Any, NamedTuple

from gmpy2 import mpq

from pdel.display.records import answer_json
from pdel.display.text import columns, is_plottable, listed, printable, unwrapped
from pdel.values.text import decimal, show

if TYPE_CHECKING:
    from pdel.answers import Answer

_COLUMNS = ("line", "query", "turn", "when", "value", "value_decimal", "probability", "probability_decimal")
_NUMBER = re.compile(r"-?[0-9.]+(e[-+]?[0-9]+|/[0-9]+)?")


class Setting(NamedTuple):
    """A value as text, with its decimal digits if it is a plain number."""

    text: str
    digits: str = ""
    beside: str = ""  # the short decimal that follows a fraction

    @staticmethod
    def of(text: str, value: Any) -> Setting:
        if not is_plottable(value):
            return Setting(printable(text))
        return Setting(text, decimal(value, 15), f" ({decimal(value)})" * (type(value) is mpq))


class Row(NamedTuple):
    when: str
    value: Setting
    chance: Setting


class Result(NamedTuple):
    """One answer at one point. An `ask` in a loop has several turns."""

    point: Mapping[str, Setting]
    line: int
    query: str
    turn: int
    rows: list[Row]
    notes: list[str]
    json: str


def result_of(point: Mapping[str, Setting], answer: Answer, turn: int) -> Result:
    rows = []
    for region, chances in answer.findings:
        when = "" if region is None else str(region)
        rows += [
            Row(when, Setting.of(show(v), v), Setting.of(show(p), p)) for v, p in listed(unwrapped(chances))
        ]
    record = answer_json(answer, set=dumps({name: setting.text for name, setting in point.items()}))
    notes = [printable(note) for note in answer.notes]
    return Result(point, answer.line or 0, printable(answer.text), turn, rows, notes, record)


def by_query(results: Sequence[Result]) -> list[list[Result]]:
    """The results of each `ask`, in the order of the file."""
    groups: dict[tuple[int, str], list[Result]] = {}
    for result in results:
        groups.setdefault((result.line, result.query), []).append(result)
    return [groups[key] for key in sorted(groups)]


def as_tables(results: Sequence[Result]) -> str:
    return "\n".join([_table(group) for group in by_query(results)])


def _table(group: list[Result]) -> str:
    names = list(group[0].point)
    rows = [
        [
            *[setting.text for setting in result.point.values()],
            str(result.turn),
            when,
            value.text + value.beside,
            chance.text + chance.beside,
        ]
        for result in group
        for when, value, chance in result.rows
    ]
    header = [*names, "turn", "when", "value", "probability"]
    idle = {len(names): "1", len(names) + 1: "", len(names) + 3: "1"}  # what a column that says nothing holds
    kept = [i for i in range(len(header)) if any(row[i] != idle.get(i) for row in rows)]
    lines = columns([[row[i] for i in kept] for row in [header, *rows]])
    lines += dict.fromkeys(note for result in group for note in result.notes)
    return f"{group[0].query}:\n" + "".join([f"  {line}\n" for line in lines])


def as_csv(results: Sequence[Result]) -> str:
    """One row for each value of each answer."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    names = results[0].point if results else ()
    writer.writerow([*[f"let {name}" if name in _COLUMNS else name for name in names], *_COLUMNS])
    for result in results:
        start = [
            *[each.text for each in result.point.values()],
            str(result.line),
            result.query,
            str(result.turn),
        ]
        for when, value, chance in result.rows:
            writer.writerow(map(_inert, [*start, when, value.text, value.digits, chance.text, chance.digits]))
    return out.getvalue()


def _inert(text: str) -> str:
    """A spreadsheet would take text that starts like a formula for one."""
    return (
        f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text) else text
    )


def as_json(results: Sequence[Result]) -> str:
    return "".join([result.json + "\n" for result in results])
