"""Pictures for a diagnosis: where the learning curve is heading, and what each remedy gains."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import TYPE_CHECKING, Any

import numpy as np

from diagkit.plots.errors import curve, intervals, level
from diagkit.plots.style import COLORS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from diagkit.engine.curves import Curve
    from diagkit.engine.estimates import Estimate


def forecast(
    measured: Curve,
    sizes: Any,
    ahead: Sequence[Estimate],
    levels: Mapping[str, float],
    *,
    top: float,
    perfect: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A learning curve, its continuation at `sizes`, yardsticks, and the baseline if it is near."""
    start = perfect or 0.0
    top = max(top, *(1.15 * abs(each - start) for each in levels.values())) or 1.0
    errors = {"train": measured.train, "cv": measured.cv}
    ax = curve(measured.values, errors, ax=ax, ylabel=measured.metric, top=top, perfect=perfect)
    ax.set_xscale("linear")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.locator_params("x", nbins=6, integer=True)
    value, low, high = np.array([astuple(each) for each in ahead]).T.clip(
        start - 1e3 * top, start + 1e3 * top
    )
    ax.plot(sizes, value, color=COLORS["cv"], lw=2, ls=(0, (4, 2)), label="forecast")
    ax.fill_between(sizes, low, high, color=COLORS["cv"], alpha=0.1, lw=0)
    if abs(measured.baseline - start) < top:
        level(measured.baseline, "baseline", ax=ax, linestyle="-.")
    for name, each in levels.items():
        level(each, name, ax=ax, color=COLORS["model"])
    ax.set(xlabel="training rows m", xlim=(0, 1.02 * max(sizes)))
    return ax


def gains(shares: Mapping[str, Estimate], *, ax: Axes | None = None) -> Axes:
    """Shares of the error removed. Great harm stops at the edge, as an arrow."""
    ax = intervals(shares, ax=ax, xlabel="share of the error removed, with its 90% interval")
    right = max(0.1, *(each.high for each in shares.values())) * 1.08
    left = max(min(0, *(each.low for each in shares.values())) - 0.05 * right, -right)
    for row, each in enumerate(shares.values()):
        if each.value < left:
            ax.plot(left, row, "<", color=COLORS["model"], ms=8, clip_on=False)
    ax.axvline(0, color=COLORS["truth"], lw=1)
    ax.set_xlim(left, right)
    ax.locator_params("x", nbins=6)
    ax.xaxis.set_major_formatter("{x:.0%}")
    return ax
