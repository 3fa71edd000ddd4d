"""A threshold curve in words and a picture. The wording is in markup/thresholds.txt."""

from __future__ import annotations

from decimal import ROUND_FLOOR, Context
from typing import TYPE_CHECKING, Any

import numpy as np

from diagkit import plots
from diagkit.advice.plain_words import catches, class_name, percent
from diagkit.course import Array
from diagkit.course import thresholds as course
from diagkit.display.results import picture
from diagkit.display.templates import render
from diagkit.engine.estimates import interval
from diagkit.engine.thresholds import curve_of, has_curve, rarer

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from diagkit.engine.heldout import HeldOut
    from diagkit.engine.thresholds import ThresholdCurve

USUAL = {"probability": 0.5, "decision function": 0.0}
"""The threshold that `predict` uses, unless the model was told otherwise."""
FEW_POSITIVES = 100
"""On fewer rows than this, a share caught can be in doubt by over eight points either way."""
MOST_POINTS = 2000


def worded(found: ThresholdCurve) -> str:
    """What the result prints."""
    return "\n".join([*_lines(found, "thresholds.txt"), *found.notes])


def sentences(held: HeldOut, weighted: bool = False) -> list[str]:
    """For a report: ranking, threshold and calibration. Empty if the predictions have no curve.

    `weighted` says that the model has class weights.
    """
    if not has_curve(held):
        return []
    return _lines(curve_of(held, rarer(held.exam.data)), "thresholds_brief.txt", weighted)


def section(held: HeldOut, weighted: bool = False) -> str:
    """The `sentences` beneath their picture, as HTML. Empty if the predictions have no curve."""
    if not has_curve(held):
        return ""
    found = curve_of(held, rarer(held.exam.data))
    lines = _lines(found, "thresholds_brief.txt", weighted)
    return render("display/markup/result.html", picture=picture(found.plot), lines=lines)


def _lines(found: ThresholdCurve, template: str, weighted: bool = False) -> list[str]:
    actual, name = found.actual, class_name(found.positive)
    best = course.counts(actual, found.scores >= found.best)
    own = _own_counts(found)
    positives, calibration = int(actual.sum()), found.calibration
    too_high = calibration is not None and calibration.predicted > calibration.actual
    values: dict[str, Any] = {
        "found": found,
        "name": name,
        "threshold": _written(found),
        "own_threshold": _own_threshold(found),
        "at_best": catches(best, name),
        "at_own": catches(own, name),
        "own_is_best": best == own,
        "flags_nothing": np.isinf(found.best),
        "flags_everything": found.best == found.thresholds[0],
        "positives": positives,
        "few": positives < FEW_POSITIVES,
        "recall": interval(float(course.recall(best)), 0, positives, rate=True),
        "too_high": too_high,
        "weighted": weighted,
        "percent": percent,
    }
    for key, counts in (("best_value", best), ("own_value", own)):
        costs = found.costs
        values[key] = course.cost(counts, *costs) / len(actual) if costs else course.f1(counts)
    paragraphs = render(f"display/markup/{template}", **values).split("\n\n")
    return [" ".join(each.split()) for each in paragraphs if each.strip()]


def _written(found: ThresholdCurve) -> str:
    """The best threshold, in the fewest digits that flag the same rows: 2/3 is 0.666, not 0.667."""
    next_below = found.thresholds[found.thresholds < found.best].max(initial=-np.inf)
    for digits in range(3, 17):
        short = float(Context(digits, ROUND_FLOOR).create_decimal(repr(found.best)))
        if short > next_below:
            return repr(short)
    return repr(found.best)


def _own_counts(found: ThresholdCurve) -> course.Counts:
    return course.counts(found.actual, found.held.predicted == found.column)


def _own_threshold(found: ThresholdCurve) -> float | None:
    """The usual threshold, if that is where the model's own predictions change."""
    usual, flagged = USUAL[found.on], found.held.predicted == found.column
    agrees = (flagged == (found.scores > usual)) | (found.scores == usual)
    return usual if agrees.all() else None


def curve(found: ThresholdCurve, ax: Axes | None) -> Axes:
    ax, colors = ax or plots.panels(), plots.COLORS
    shown = _thinned(found)

    def steps(on: Axes, values: Array, **style: Any) -> None:
        # A value holds from just above the last threshold up to its own.
        x, y = found.thresholds[shown], values[shown]
        if found.on == "probability":
            x, y = np.r_[0, x], np.r_[y[0], y]
        on.plot(x, y, drawstyle="steps-pre", linewidth=2, **style)

    steps(ax, found.precision, label="precision", color=colors["gold"], linestyle="-")
    steps(ax, found.recall, label="recall", color=colors["sky"], linestyle="--")
    if found.cost is None:
        steps(ax, found.f1, label="F1", color=colors["model"])
    else:
        right = ax.twinx()
        steps(right, found.cost, color=colors["model"])
        right.set_ylim(0, _highest_cost(found) or 1)
        right.set_ylabel("cost of a row", fontsize=12)
        right.tick_params(labelsize=11)
        right.spines["top"].set_visible(False)
        ax.plot([], [], label="cost", color=colors["model"], linewidth=2)
    if np.isfinite(found.best):
        ax.axvline(found.best, label="best", color=colors["accent"], linewidth=2)
    own = _own_threshold(found)
    if own is not None and own <= found.thresholds[-1]:
        ax.axvline(own, label="model's own", color=colors["truth"], linestyle=":", linewidth=2)
    xlabel = f"threshold on the {found.on} of {class_name(found.positive)}"
    ax.set(xlabel=plots.literal(xlabel), ylabel="share", ylim=(0, 1.03))
    how: Any = {"frameon": False, "fontsize": 11, "columnspacing": 1.0, "handlelength": 1.4}
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=5, borderaxespad=0.1, **how)
    return ax


def _highest_cost(found: ThresholdCurve) -> float:
    """The top of the cost axis. The dearest thresholds may run off it, and not flatten the rest."""
    assert found.cost is not None and found.costs is not None
    own = course.cost(_own_counts(found), *found.costs) / len(found.scores)
    without_a_model = min(found.cost[0], found.costs[0] * found.base_rate)
    return float(min(1.03 * found.cost.max(), 2 * max(own, without_a_model)))


def _thinned(found: ThresholdCurve) -> Array:
    """The places of enough thresholds to draw: spread evenly by rank, and along the axis."""
    thresholds = found.thresholds
    by_rank = np.linspace(0, len(thresholds) - 1, MOST_POINTS).astype(int)
    along = np.searchsorted(thresholds, np.linspace(thresholds[0], thresholds[-1], MOST_POINTS))
    return np.union1d(by_rank, along)
