"""An error analysis in words and a picture. The wording is in the templates in `markup`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from diagkit import plots
from diagkit.advice.analysis.conditions import shortened
from diagkit.advice.analysis.losses import misses, row_metric
from diagkit.advice.tuning import ROWS_FOR_SLICES
from diagkit.display.results import picture
from diagkit.display.templates import render

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from diagkit.advice.analysis import Analysis

ROWS_SHOWN, COLUMNS_SHOWN, LONGEST_CELL = 5, 10, 24
MOST_POINTS = 3000
MOST_CLASSES, MOST_COUNTED, LONGEST_CLASS = 26, 10, 16


def lines(found: Analysis) -> list[str]:
    """A summary, then a line for each slice and one for the suspects."""
    return render(
        "display/markup/analysis.txt",
        found=found,
        alone=found.fit_notes is not None,  # a report gives the error itself, as a mean of folds
        miss=misses(found.held).mean(),
        mix_up=_commonest_mistake(found),
        loss=row_metric(found.held),
        searched=len(found.held.rows) >= ROWS_FOR_SLICES,
        suspects=found.suspects[:ROWS_SHOWN].tolist(),
    ).splitlines()


def section(found: Analysis) -> str:
    """HTML without a heading: the `lines`, the picture and the worst few rows."""
    worst = found.worst(ROWS_SHOWN).drop(columns="loss")
    shown = worst.iloc[:, :COLUMNS_SHOWN].reset_index(allow_duplicates=True)
    return render(
        "display/markup/analysis.html",
        found=found,
        lines=lines(found),
        picture=picture(found.plot),
        heads=[shortened(name, LONGEST_CELL) for name in shown.columns],
        rows=[[_cell(value) for value in row] for row in shown.itertuples(index=False)],
        hidden=max(worst.shape[1] - COLUMNS_SHOWN, 0),
    )


def _cell(value: Any) -> str:
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float | np.floating):
        return f"{value:.0f}" if 999.5 <= abs(float(value)) < 1e12 else f"{value:.4g}"
    return shortened(str(value).removesuffix(" 00:00:00"), LONGEST_CELL)


def _commonest_mistake(found: Analysis) -> dict[str, Any] | None:
    confusion = found.confusion
    if confusion is None:
        return None
    mistakes = _mistakes(confusion)
    i, j = np.unravel_index(mistakes.argmax(), mistakes.shape)
    names = [shortened(name) for name in confusion.index]
    return {"actual": names[i], "predicted": names[j], "rows": int(mistakes[i, j])}


def _mistakes(confusion: pd.DataFrame) -> Any:
    return confusion.to_numpy() * ~np.eye(len(confusion), dtype=bool)


def draw(found: Analysis, ax: Axes | None) -> Axes:
    ax = ax or plots.panels()
    confusion = found.confusion
    if confusion is None:
        _residuals(found, ax)
    else:
        _confusion(confusion, ax)
    return ax


def _residuals(found: Analysis, ax: Axes) -> None:
    held = found.held
    residuals = held.truth - held.predicted
    in_slice = np.isin(held.rows, found.slices[0].rows if found.slices else [])
    suspect = np.isin(held.rows, found.suspects)
    drawn = np.random.default_rng(0).permutation(len(residuals)) < MOST_POINTS
    dots: dict[str, Any] = {"s": 14, "alpha": 0.6, "linewidths": 0}
    rings = {"s": 55, "facecolors": "none", "edgecolors": plots.COLORS["model"], "linewidths": 0.8}
    squares = dots | {"color": plots.COLORS["cv"], "marker": "s"}
    layers: list[tuple[Any, str | None, dict[str, Any]]] = [
        ((drawn | suspect) & ~in_slice, None, dots | {"color": plots.COLORS["sky"]}),
        ((drawn | suspect) & in_slice, "the costliest kind of row", squares),
        (suspect, "target looks wrong", rings),
    ]
    for rows, label, style in layers:
        if rows.any():
            ax.scatter(held.predicted[rows], residuals[rows], label=label, **style)
    ax.axhline(0, color=plots.COLORS["truth"], linewidth=1)
    ax.set_xlabel(plots.literal(f"predicted {shortened(found.exam.data.target)}"))
    ax.set_ylabel("actual − predicted")
    if np.abs(held.predicted).max() >= 10_000:
        ax.locator_params(axis="x", nbins=5)
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(lambda value, _: f"{value:,.12g}")
    plots.legend(ax)


def _confusion(confusion: pd.DataFrame, ax: Axes) -> None:
    """Mistakes have a colour scale of their own, or the right answers would drown them."""
    mistakes = _mistakes(confusion)
    involved = mistakes.sum(axis=0) + mistakes.sum(axis=1)
    kept = np.sort(np.argsort(-involved, kind="stable")[:MOST_CLASSES])
    counts, right = confusion.to_numpy()[np.ix_(kept, kept)], np.eye(len(kept), dtype=bool)
    most = max(int(mistakes.max()), 1)
    ax.imshow(right, cmap="Greys", vmin=0, vmax=5, aspect="auto")
    image = ax.imshow(
        np.ma.array(counts, mask=right), cmap="Oranges", vmin=0, vmax=most, aspect="auto"
    )
    few = len(kept) <= MOST_COUNTED
    if few:
        for (i, j), rows in np.ndenumerate(counts):
            color = "white" if i != j and rows > 0.6 * most else "black"
            ax.text(j, i, f"{rows:,}", ha="center", va="center", color=color, fontsize=11)
    else:
        ax.figure.colorbar(image, ax=ax, label="mistakes", ticks=range(0, most + 1, most // 6 + 1))
    names = [shortened(name, LONGEST_CLASS) for name in confusion.index[kept]]
    labels, size = [plots.literal(name) for name in names], 11 if few else 8
    crowded = max(map(len, names)) * len(names) > 52
    slant: dict[str, Any] = (
        {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    )
    ax.set_xticks(range(len(kept)), labels, fontsize=size, **slant)
    ax.set_yticks(range(len(kept)), labels, fontsize=size)
    ax.set(xlabel="predicted", ylabel="actual")
    if len(kept) < len(confusion):
        ax.set_title(f"The {len(kept)} most confused of {len(confusion)} classes", fontsize=11)
