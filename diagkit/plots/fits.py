"""Pictures of rows, and of a fitted model among them, for data with one or two columns."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from diagkit.course import Array, Dataset
from diagkit.course.dataset import Table
from diagkit.errors import InputError
from diagkit.plots.style import COLORS, PARTS, legend, literal, panels

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CLASS_COLORS = ("#5E3C99", "#E69F00", "#56B4E9", "#CC79A7", "#777777")
CLASS_MARKERS = "oDv*P"


def _columns(data: Dataset) -> Array:
    wanted = 1 if data.task == "regression" else 2
    if data.X.shape[1] != wanted:
        raise InputError(
            f"A picture of {data.task} has room for {wanted} of the {data.X.shape[1]} columns. "
            "Choose with data.with_columns(...)."
        )
    return np.asarray(data.X, dtype=float)


def _span(values: Array) -> tuple[float, float]:
    low, high = np.nanmin(values), np.nanmax(values)
    margin = (high - low) * 0.06 or 1.0
    return low - margin, high + margin


def points(data: Dataset, part: str = "train", *, ax: Axes | None = None) -> Axes:
    """The rows as dots: y against one column, or classes on two. Held-out rows are hollow."""
    ax, X, look = ax or panels(), _columns(data), PARTS[part]

    def dots(x: Array, y: Array, color: str, marker: str, label: str) -> None:
        face = color if part == "train" else "none"
        ax.plot(x, y, ls="", marker=marker, ms=5, color=color, mfc=face, label=label, gid=part)

    if data.task == "regression":
        dots(X[:, 0], data.y, look["color"], look["marker"], part)
    else:
        for k, name in enumerate(data.classes):
            label = literal(name if isinstance(name, str) else f"{data.target} = {name}")
            x, y = X[data.codes == k].T
            label += "" if part == "train" else f" ({part})"
            dots(x, y, CLASS_COLORS[k % 5], CLASS_MARKERS[k % 5], label)
    ax.set_xlabel(literal(data.names[0]))
    ax.set_ylabel(literal([*data.names, data.target][1]))
    legend(ax)
    return ax


def grid(data: Dataset, *limits: tuple[float, float], steps: int = 200) -> Table:
    """Evenly spaced rows in the form of `data.X`, over its range or the given limits."""
    spans = limits or [_span(column) for column in _columns(data).T]
    mesh = np.meshgrid(*(np.linspace(*span, steps) for span in spans))
    rows = np.column_stack([axis.ravel() for axis in mesh])
    return pd.DataFrame(rows, columns=data.X.columns) if hasattr(data.X, "columns") else rows


def fit(fitted: Any, data: Dataset, *, ax: Axes | None = None, **look: Any) -> Axes:
    """A fitted curve across the range of `data`. Wild swings leave the picture, not flatten it.

    Limits already set on `ax` are kept. `look` goes to `ax.plot`.
    """
    ax = ax or panels()
    if ax.get_autoscaley_on():
        low, high = _span(np.append(data.y, ax.dataLim.intervaly if ax.has_data() else []))
        ax.set_ylim(low - (high - low) * 0.12, high + (high - low) * 0.12)
    X = grid(data) if ax.get_autoscalex_on() else grid(data, ax.get_xlim())
    look = {"color": COLORS["model"], "linewidth": 2, "label": "fit", **look}
    ax.plot(np.asarray(X)[:, 0], fitted.predict(X), **look)
    legend(ax)
    return ax


def boundary(fitted: Any, data: Dataset, *, ax: Axes | None = None, mistakes: bool = False) -> Axes:
    """Where a classifier changes its answer; with `mistakes`, rings round its wrong rows."""
    ax, X, steps = ax or panels(), _columns(data), 90
    if ax.get_autoscalex_on():
        ax.set(xlim=_span(X[:, 0]), ylim=_span(X[:, 1]))
    mesh = grid(data, ax.get_xlim(), ax.get_ylim(), steps=steps)
    if hasattr(fitted, "predict_proba"):
        votes = fitted.predict_proba(mesh)
    else:
        votes = (fitted.predict(mesh)[:, None] == fitted.classes_).astype(float)
    x, y = np.asarray(mesh).T.reshape(2, steps, steps)
    for k in range(votes.shape[1]):
        lead = (votes[:, k] - np.delete(votes, k, axis=1).max(axis=1)).reshape(steps, steps)
        if lead.max() > 0:
            ax.contourf(x, y, lead, [0, 2], colors=CLASS_COLORS[k % 5], alpha=0.15, zorder=0)
        if k and lead.min() < 0 < lead.max():
            ax.contour(x, y, lead, [0], colors=COLORS["model"], linewidths=1.8)
    if mistakes:
        wrong = X[fitted.predict(data.X) != data.y]
        ax.plot(*wrong.T, ls="", marker="o", ms=12, mfc="none", color="black", label="mistake")
    legend(ax)
    return ax
