"""The answers of a sweep as a plot, with a panel for each `ask`."""

from __future__ import annotations

import io
import math
import warnings
from collections.abc import Sequence
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pdel.display.sweeps import Result, Setting, by_query
from pdel.display.text import cut
from pdel.values.errors import PdelError

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000")
_MARKERS = "os^Dv"
_PANELS, _LEGEND, _VALUES = 24, 14, 7  # the most that one picture, legend and set of curves shows
# A `$` in a symbol is no formula, whatever the user's own settings for matplotlib.
_SETTINGS: Any = {"text.parse_math": False, "text.usetex": False, "axes.formatter.use_mathtext": False}


def plot(results: Sequence[Result], kind: str) -> bytes:
    """`kind` is svg, png or pdf. The name with the most values goes along the bottom."""
    groups = by_query(results)
    if len(groups) > _PANELS:
        raise PdelError(f"a plot holds {_PANELS} queries, not {len(groups)}", "use fewer, or write CSV")
    axes = {name: list(dict.fromkeys(each.point[name] for each in results)) for name in results[0].point}
    along = max(axes, key=lambda name: len(axes[name]))
    others = [name for name in axes if name != along and len(axes[name]) > 1]
    across = min(len(groups), 2)
    down = math.ceil(len(groups) / across)
    out = io.BytesIO()
    with rc_context(_SETTINGS | {"svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(6.4 * across, 3.6 * down), layout="constrained")
        for position, group in enumerate(groups, 1):
            _panel(figure.add_subplot(down, across, position), group, along, axes[along], others)
        figure.savefig(out, format=kind, dpi=150)
    return out.getvalue()


def _heights(group: list[Result]) -> tuple[str, list[dict[str, float]]]:
    """What is measured, and for each result the height of each of its curves."""
    rows = [row for result in group for row in result.rows]
    values = dict.fromkeys(row.value for row in rows if row.value.text != "undefined")
    if any(row.when or not row.chance.digits for row in rows):
        return "", []
    numeric = all(value.digits for value in values)
    sure = all(len(result.rows) == 1 for result in group)
    if numeric and (sure or len(values) > _VALUES):
        means = [sum(float(v.digits or "nan") * float(p.digits) for _, v, p in each.rows) for each in group]
        return "value" if sure else "mean", [{"": mean} for mean in means]
    chances = [{value.text: float(chance.digits) for _, value, chance in result.rows} for result in group]
    if {row.value.text for row in rows} <= {"true", "false"}:
        return "probability of true", [{"": each.get("true", 0.0)} for each in chances]
    texts = list(dict.fromkeys(row.value.text for row in rows))
    likeliest = sorted(texts, key=lambda text: -max(each.get(text, 0.0) for each in chances))[:_VALUES]
    label = "probability" + f" of the {_VALUES} likeliest" * (len(texts) > _VALUES)
    return label, [{text: each.get(text, 0.0) for text in texts if text in likeliest} for each in chances]


def _panel(panel: Any, group: list[Result], along: str, ticks: list[Setting], others: list[str]) -> None:
    measured, heights = _heights(group)
    panel.set(xlabel=along, ylabel=measured)
    panel.set_title(cut(group[0].query, 70), fontsize=10)
    if not heights:
        panel.text(0.5, 0.5, "depends on a parameter", ha="center", transform=panel.transAxes)
        return
    if measured.startswith("probability"):
        panel.set_ylim(-0.04, 1.04)
    if all(tick.digits for tick in ticks):
        places = {tick: float(tick.digits) for tick in ticks}
        if all(place.is_integer() for place in places.values()):
            panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    else:
        places = {tick: position for position, tick in enumerate(ticks)}
        panel.set_xticks(range(len(ticks)), [cut(tick.text, 20) for tick in ticks], rotation=30, ha="right")
    turns = any(result.turn > 1 for result in group)
    curves: dict[tuple[str, ...], list[tuple[float, float]]] = {}
    for result, own in zip(group, heights, strict=True):
        parts = [f"{name} = {result.point[name].text}" for name in others] + [f"turn {result.turn}"] * turns
        for value, height in own.items():
            curves.setdefault((*parts, value), []).append((places[result.point[along]], height))
    lines = []
    for n, points in enumerate(curves.values()):
        style = {"color": _COLOURS[n % len(_COLOURS)], "marker": _MARKERS[n % len(_MARKERS)], "markersize": 4}
        lines += panel.plot(*zip(*sorted(points), strict=True), **style)
    if len(curves) > 1 or any(next(iter(curves))):
        labels = [cut(", ".join(filter(None, key)), 36) for key in curves]
        title = f"{_LEGEND} of {len(lines)}" if len(lines) > _LEGEND else None
        place = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "frameon": False, "fontsize": 8}
        panel.legend(lines[:_LEGEND], labels[:_LEGEND], title=title, **place)
    panel.grid(alpha=0.3)
