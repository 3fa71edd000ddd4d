"""A diagnosis in words and pictures. The wording is in the templates beside this file."""

from __future__ import annotations

from dataclasses import astuple
from typing import TYPE_CHECKING

import numpy as np

from diagkit import plots
from diagkit.advice.tuning import GROWTH
from diagkit.display.results import picture
from diagkit.display.templates import render
from diagkit.engine.fitting import describe
from diagkit.wording import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from diagkit.advice.diagnosis import Diagnosis
    from diagkit.engine.estimates import Estimate


def worded(found: Diagnosis, template: str) -> str:
    """One of the templates, filled in."""
    helps = {"picture": picture, "share": share, "more_rows": GROWTH * found.forecast.rows}
    return render(f"display/report/{template}", found=found, model=describe(found.model), **helps)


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
    return plots.forecast(curve, sizes, ahead, levels, top=top, perfect=metric.ceiling, ax=ax)


def gains(found: Diagnosis, ax: Axes | None) -> Axes:
    shares = {"advised model": found.gain} if found.gain.value else {}
    shares |= {each.name: each.gain for each in found.remedies if each.evidence != "untested"}
    return plots.gains(shares, ax=ax)
