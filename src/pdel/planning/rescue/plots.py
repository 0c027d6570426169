"""The experiment's two plots."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import Any

from pdel.planning.rescue.experiment import Comparison
from pdel.values.errors import PdelError

_AXES = {"agents": ("agents, k", "side", "n"), "side": ("side of the grid, n", "agents", "k")}


def new_figure() -> Any:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise PdelError("plots need matplotlib", "install it with `pip install 'pdel[plot]'`") from None
    return Figure(figsize=(9, 3.8), layout="constrained")


def plot(results: Sequence[Comparison], along: str) -> bytes:
    """A PNG of the rescues and the gain against "agents" or "side", with a colour for each of the other."""
    figure = new_figure()
    totals, gains = figure.subplots(1, 2)
    label, other, letter = _AXES[along]
    for colour, fixed in enumerate(sorted({getattr(result, other) for result in results})):
        line = [result for result in results if getattr(result, other) == fixed]
        sizes = [getattr(result, along) for result in line]
        for axes, field, style in (
            (totals, "best_response", {"fmt": "o-"}),
            (totals, "hand_designed", {"fmt": "x--"}),
            (gains, "adjusted_gain", {"fmt": "o-", "label": f"{letter} = {fixed}"}),
        ):
            means, margins = zip(*(getattr(result, field) for result in line), strict=True)
            axes.errorbar(sizes, means, margins, color=f"C{colour}", capsize=2, markersize=3, lw=1, **style)
            axes.set(xlabel=label, xticks=sizes)
    totals.set(ylabel="victims rescued in an episode", ylim=(0, None))
    totals.set_title("best response (solid), hand-designed (dashed)", fontsize="medium")
    gains.set(ylabel="victims")
    gains.set_title("adjusted gain, with 95% intervals", fontsize="medium")
    gains.axhline(0, color="grey", linewidth=0.8)
    figure.legend(frameon=False, loc="outside right center")
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100, metadata={"Software": None})
    return picture.getvalue()
