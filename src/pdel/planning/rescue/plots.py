"""The experiment's two plots."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import Any

from pdel.planning.rescue.experiment import Comparison
from pdel.values.errors import PdelError

_AXES = {"agents": "agents, k", "side": "side of the grid, n"}


def new_figure() -> Any:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise PdelError("plots need matplotlib", "install it with `pip install 'pdel[plot]'`") from None
    return Figure(figsize=(8, 3.2), layout="constrained")


def plot(results: Sequence[Comparison], along: str) -> bytes:
    """A PNG of the rescues and the paired gain, against "agents" or "side", with the other held fixed."""
    figure = new_figure()
    totals, gains = figure.subplots(1, 2)
    sizes = [getattr(result, along) for result in results]
    for axes, field, style in (
        (totals, "best_response", {"label": "best response", "fmt": "o-"}),
        (totals, "hand_designed", {"label": "hand-designed", "fmt": "s--"}),
        (gains, "gain", {"fmt": "o-"}),
    ):
        means, margins = zip(*(getattr(result, field) for result in results), strict=True)
        axes.errorbar(sizes, means, margins, capsize=3, markersize=4, **style)
        axes.set(xlabel=_AXES[along], xticks=sizes)
    totals.set(ylabel="victims rescued in an episode", ylim=(0, None))
    totals.legend(frameon=False, loc="lower right")
    gains.set(ylabel="gain by best response")
    gains.axhline(0, color="grey", linewidth=0.8)
    first = results[0]
    fixed = f"{first.side}×{first.side} grid" if along == "agents" else f"k = {first.agents}"
    figure.suptitle(f"{fixed}, with 95% confidence intervals")
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100, metadata={"Software": None})
    return picture.getvalue()
