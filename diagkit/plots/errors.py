"""Pictures of errors: along a setting, side by side, and with their intervals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from diagkit.plots.style import COLORS, PARTS, legend, literal, panels
from diagkit.wording import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from diagkit.engine.estimates import Estimate


MILLION = 1e6


def _short(value: Any) -> str:
    return literal(f"{value:,.4g}" if isinstance(value, float) else value)


def _positions(ax: Axes, values: Sequence[Any]) -> list[Any]:
    """Where each value goes: on a number line if that shows them all, else evenly, by name."""
    if all(isinstance(each, Real) and not isinstance(each, bool) for each in values):
        x = np.sort(np.array(values, dtype=float))
        even = len(x) < 3 or np.diff(x).max() <= 0.3 * np.ptp(x) or np.ptp(np.diff(x)) < 1e-9
        if np.isfinite(x).all() and (even or x[0] > 0):
            if not even:
                ax.set_xscale("log")
                ax.xaxis.set_major_formatter(lambda value, _: number(value))
                if x[-1] < 100 * x[0]:
                    ax.set_xticks(x[:: -(-len(x) // 6)])
                ax.minorticks_off()
            elif (x == x.round()).all():
                ax.locator_params("x", integer=True, nbins=8)
            return list(values)
    names = [_short(each) for each in values]
    stride = -(-len(names) * (max(map(len, names)) + 1) // 48)
    if all(isinstance(each, Real) for each in values):
        ax.set_xticks(range(0, len(names), stride), names[::stride])
    else:
        tilt: Any = {"rotation": 30, "ha": "right"} if stride > 1 else {}
        ax.set_xticks(range(len(names)), names, **tilt)
    return list(range(len(names)))


def curve(
    values: Sequence[Any],
    errors: Mapping[str, Any],
    *,
    ax: Axes | None = None,
    xlabel: str = "",
    ylabel: str = "error",
    mark: Mapping[str, Any] | None = None,
    top: float | None = None,
    perfect: float | None = None,
) -> Axes:
    """Errors against a setting.

    Parameters
    ----------
    values : sequence
        The settings: numbers, or anything with a name.
    errors : mapping
        For "train", "cv" or "test", an error for each value, or a row of them (one a fold). The
        line is their mean, and the band holds their middle 80%.
    mark : mapping, optional
        Labels, each with the value at which to draw an upright line. One that names "cv" is hidden
        with the cv curve.
    top : float, optional
        The top of the axis. By default, low enough that an exploding error flattens nothing.
    perfect : float, optional
        For scores, where higher is better, the best possible. `top` is then how far below that the
        axis reaches.
    """
    ax = ax or panels()
    x = np.array(_positions(ax, values), dtype=float)
    order = np.argsort(x)
    rows = {part: np.reshape(each, (len(x), -1))[order] for part, each in errors.items()}
    if perfect is not None:
        rows = {part: perfect - each for part, each in rows.items()}

    def height(error: Any) -> Any:
        return error if perfect is None else perfect - error

    means = np.array([each.mean(axis=1) for each in rows.values()])
    if top is None:
        top = min(1.25 * means.max(), 3 * np.median(means, axis=1).max(), 12 * means.min(1).max())
        top = max(top, 1.25 * np.median(means, axis=1).min()) or 1.0
    for (part, each), mean in zip(rows.items(), means, strict=True):
        look, name = PARTS[part], f"J_{part}" if perfect is None else part
        # Agg cannot draw to a point that is astronomically far outside the picture.
        ax.plot(x[order], height(mean.clip(max=1e3 * top)), ms=4.5, lw=2, label=name, **look)
        if each.shape[1] > 1:
            band = np.quantile(each, [0.1, 0.9], axis=1).clip(max=1e3 * top)
            ax.fill_between(
                x[order], *height(band), color=look["color"], alpha=0.15, lw=0, gid=part
            )
        if (over := x[order][mean > top]).size:
            arrow = "^" if perfect is None else "v"
            arrows: Any = {"color": look["color"], "clip_on": False, "gid": part}
            ax.plot(over, [height(top)] * len(over), ls="", marker=arrow, ms=7, **arrows)
    for label, value in (mark or {}).items():
        at = x[list(values).index(value)]
        tells = "cv" if "cv" in label else None
        ax.axvline(at, color=COLORS["model"], lw=1.2, ls=":", label=label, gid=tells)
    ax.set_ylim(*sorted([height(0), height(top)]))
    if top >= MILLION:  # matplotlib would put a factor such as 1e9 where the legend is
        ax.yaxis.set_major_formatter(lambda value, _: number(value))
    ax.set_xlabel(literal(xlabel))
    ax.set_ylabel(literal(ylabel))
    legend(ax)
    return ax


def level(error: float, label: str, *, ax: Axes, **look: Any) -> Axes:
    """A flat line to measure errors against: a goal, the noise, or a baseline."""
    look = {"color": COLORS["truth"], "linewidth": 1.5, "linestyle": (0, (1, 1.5)), **look}
    ax.axhline(error, label=label, **look)
    legend(ax)
    return ax


def bars(
    heights: Mapping[str, float], *, ax: Axes | None = None, ylabel: str = "error", **look: Any
) -> Axes:
    """A named bar for each number, with the number on top."""
    ax = ax or panels()
    look.setdefault("width", 0.6)
    drawn = ax.bar(range(len(heights)), list(heights.values()), **look)
    ax.bar_label(drawn, [number(each) for each in heights.values()], fontsize=11, padding=2)
    ax.set_xticks(range(len(heights)), [literal(name) for name in heights])
    ax.set_ylabel(literal(ylabel))
    ax.margins(y=0.12)
    return ax


def intervals(
    estimates: Mapping[str, Estimate], *, ax: Axes | None = None, xlabel: str = "error"
) -> Axes:
    """A named row for each estimate: a dot, and a line across its interval.

    Rows named "J_train", "J_cv" or "J_test" take that part's colour.
    """
    ax = ax or panels()
    for row, (name, each) in enumerate(estimates.items()):
        look = PARTS.get(name.removeprefix("J_"), {"color": COLORS["model"], "marker": "o"})
        ax.plot([each.low, each.high], [row, row], color=look["color"], lw=3, alpha=0.45)
        ax.plot(each.value, row, ms=8, **look)
    ax.set_yticks(range(len(estimates)), [literal(name) for name in estimates])
    ax.set_ylim(len(estimates) - 0.4, -0.6)
    ax.set_xlabel(literal(xlabel))
    return ax
