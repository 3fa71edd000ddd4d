"""The pictures of the engine's results, and how a result shows itself in a notebook."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from diagkit import plots
from diagkit.display.templates import render
from diagkit.engine.estimates import Estimate
from diagkit.plots.style import png

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from diagkit.engine.curves import Curve
    from diagkit.engine.decomposition import Decomposition
    from diagkit.engine.evaluation import Evaluation
    from diagkit.engine.result import Result
    from diagkit.engine.selection import Selection

LONGEST_NAME = 29


def page(result: Result) -> str:
    """Its picture, above what it prints."""
    lines = str(result).splitlines()
    return render("display/markup/result.html", picture=picture(result.plot), lines=lines)


def picture(draw: Callable[[Axes], Any]) -> str:
    """What `draw` puts on new axes, as an address that holds the picture itself."""
    ax = plots.panels(kept=False)
    draw(ax)
    return "data:image/png;base64," + b64encode(png(ax.figure)).decode()


def evaluation(result: Evaluation, ax: Axes | None) -> Axes:
    metric, baseline = result.exam.metric, Estimate(*[result.baseline] * 3)
    rows = {metric.on("train"): result.train, metric.on("cv"): result.cv, "baseline": baseline}
    ax = plots.intervals(rows, ax=ax, xlabel=metric.label)
    if not metric.higher_is_better:
        ax.set_xlim(left=0)
    return ax


def curve(result: Curve, ax: Axes | None, **how: Any) -> Axes:
    best = "best cv" if result.exam.metric.higher_is_better else "lowest J_cv"
    mark = {} if result.param == "m" else {best: result.best}
    return _errors(result, result.values, ax, {"xlabel": result.symbol, "mark": mark} | how)


def selection(result: Selection, ax: Axes | None) -> Axes:
    names = _short_names(result.names)
    chosen = names[result.exam.metric.distance(result.cv).argmin()]
    return _errors(result, names, ax, {"xlabel": "candidate", "mark": {"chosen": chosen}})


def decomposition(result: Decomposition, ax: Axes | None) -> Axes:
    colors = [plots.COLORS[name] for name in ("accent", "gold", "truth")]
    return plots.bars(result.terms, ax=ax, ylabel="squared error / 2", color=colors)


def _errors(
    result: Curve | Selection, values: Sequence[Any], ax: Axes | None, how: dict[str, Any]
) -> Axes:
    """Both errors at each value, and the baseline if none does better."""
    metric = result.exam.metric
    how = {"ylabel": metric.label, "perfect": metric.ceiling} | how
    ax = plots.curve(values, {"train": result.train, "cv": result.cv}, ax=ax, **how)
    if all(result.loses(each.mean()) for each in result.cv):
        plots.level(result.baseline, "baseline", ax=ax)
    return ax


def _short_names(names: Sequence[str]) -> list[str]:
    """Names for an axis: for models of one kind, just the settings in which they differ."""
    if len({name.partition("(")[0] for name in names}) == 1:
        settings = [re.split(r"^\w+\(|, (?=\w+=)|\)$", name) for name in names]
        shared = set(settings[0]).intersection(*settings)
        differences = [", ".join(s for s in each if s not in shared) for each in settings]
        names = differences if all(differences) else names
    names = [n if len(n) <= LONGEST_NAME else f"{n[: LONGEST_NAME - 1]}…" for n in names]
    if len(set(names)) < len(names):
        return [f"{i + 1}. {name}" for i, name in enumerate(names)]
    return names
