"""A diagnosis in words and pictures. The wording is in the templates beside this file."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import astuple
from typing import TYPE_CHECKING, Any

import numpy as np

from diagkit import plots
from diagkit.advice.tuning import GROWTH
from diagkit.display import analysis, thresholds
from diagkit.display.results import picture
from diagkit.display.templates import render
from diagkit.engine.fitting import describe
from diagkit.wording import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from diagkit.advice.diagnosis import Diagnosis
    from diagkit.advice.ranking import Advice
    from diagkit.engine.curves import Curve
    from diagkit.engine.estimates import Estimate


def worded(found: Diagnosis, template: str) -> str:
    """One of the templates, filled in."""
    return render(
        f"display/report/{template}",
        found=found,
        model=describe(found.model),
        more_rows=GROWTH * found.forecast.rows,
        analysis=analysis,
        picture=picture,
        share=share,
        thresholds=thresholds,
        titled=titled,
        validation=validation,
    )


def titled(found: Diagnosis) -> list[tuple[str, Advice]]:
    """The models that are advised, each under a title if there is one of another kind."""
    if found.other_kind is None:
        return [("", found.advice)]
    other = (f"Another kind of model, {found.other_kind.detail}", found.other_kind)
    return [("The best change to your model", found.change), other] if found.change else [other]


def share(gain: Estimate) -> str:
    """A gain in per cent, with its interval. Harm past doubling the error is given as a factor."""
    if gain.value < -1:
        return f"{number(1 - gain.value)} × the error"
    value, low, high = (min(round(100 * each), 99) for each in astuple(gain))
    return f"{value}% ({low if low >= -100 else 'below -100'} to {high})"


def forecast(found: Diagnosis, ax: Axes | None) -> Axes:
    curve, metric = found.forecast.curve, found.forecast.metric
    sizes = np.unique(np.geomspace(curve.values[-1], GROWTH * found.forecast.rows, 12).astype(int))
    ahead = [found.forecast(int(size)) for size in sizes]
    # Leave room above today's error, but let no wild error at few rows flatten the rest.
    now, worst = metric.distance(ahead[0].value), metric.distance(curve.cv.mean(1)).max()
    top = max(1.35 * now, min(1.1 * worst, 3 * now))
    levels = {"reference" if found.judgement.yardstick.reference else "goal": found.yardstick}
    ax = plots.forecast(curve, sizes, ahead, levels, top=top, perfect=metric.ceiling, ax=ax)
    for label, advice, look in _marks(found):
        ax.plot(curve.values[-1], advice.error, label=label, ls="", ms=10, zorder=4, **look)
    plots.legend(ax)
    return ax


def validation(found: Diagnosis, curve: Curve) -> Callable[[Axes], Axes]:
    """Draws a curve along one setting, with the user's value and what the advised models reach."""

    def draw(ax: Axes) -> Axes:
        curve.plot(ax, mark={"your model": found.own_values[curve.param]})
        for label, advice, look in _marks(found):
            plots.level(advice.error, label, ax=ax, color=look["color"], linestyle="-")
        return ax

    return draw


def _marks(found: Diagnosis) -> list[tuple[str, Advice, dict[str, Any]]]:
    marks = [
        ("best change", found.change, {"color": plots.COLORS["accent"], "marker": "D"}),
        ("another kind", found.other_kind, {"color": plots.COLORS["gold"], "marker": "P"}),
    ]
    return [(label, advice, look) for label, advice, look in marks if advice]


def gains(found: Diagnosis, ax: Axes | None) -> Axes:
    shares = {"best change": found.change.gain} if found.change else {}
    shares |= {each.name: each.gain for each in found.remedies if each.evidence != "untested"}
    return plots.gains(shares, ax=ax)
