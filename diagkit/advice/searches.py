"""A search whose best value lies at the edge of its grid has not looked far enough."""

from __future__ import annotations

from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from diagkit.advice.anatomy import grid_name
from diagkit.advice.knobs import LEAVES, Turn, short
from diagkit.engine.exam import Exam
from diagkit.engine.fitting import fit

STIFFER_WHEN_HIGHER = {"alpha", "lam", "n_neighbors", "reg_alpha", "reg_lambda", *LEAVES}
BEYOND = 3
"""How many more values go past the edge."""
LEAST_STEP = 2


def wider_grids(model: Any, exam: Exam) -> Iterator[Turn]:
    """If the model ends in a search, its grid taken further wherever the best was at an edge."""
    search = _last(model)
    settings = search.get_params(deep=False)
    if name := grid_name(settings):
        grids = settings[name] if isinstance(settings[name], list) else [settings[name]]
        if not all(_is_plain(values) for grid in grids for values in grid.values()):
            return
        best = _fitted(model, exam).best_params_
        for stiffer in (True, False):
            wider = [_widened(grid, best, stiffer) for grid in grids]
            if wider != [{key: _listed(values) for key, values in g.items()} for g in grids]:
                yield Turn(name, wider if len(wider) > 1 else wider[0], stiffer)
    elif _is_plain(settings.get("alphas")):  # RidgeCV and its kin
        best = {"alpha": _fitted(model, exam).alpha_}
        for stiffer in (True, False):
            alphas = _widened({"alpha": settings["alphas"]}, best, stiffer)["alpha"]
            if len(alphas) > len(settings["alphas"]):
                yield Turn("alphas", alphas, stiffer)


def _fitted(model: Any, exam: Exam) -> Any:
    return _last(fit(model, exam.data.take(exam.folds[0].train), exam.seed)[0])


def _last(model: Any) -> Any:
    return _last(model[-1]) if isinstance(model, Pipeline) else model


def _is_plain(values: Any) -> bool:
    """Whether it is a list of values that can be printed as code."""
    plain = Real | str | tuple | None
    return np.iterable(values) and all(isinstance(each, plain) for each in values)


def _listed(values: Any) -> list[Any]:
    return [each.item() if isinstance(each, np.generic) else each for each in values]


def _widened(grid: dict[str, Any], best: dict[str, Any], stiffer: bool) -> dict[str, list[Any]]:
    """The grid, with more values past those edges that lie in one direction."""
    wider = {}
    for name, given in grid.items():
        values = wider[name] = _listed(given)
        if len(values) < 2 or not all(
            isinstance(each, int | float) and each > 0 for each in values
        ):
            continue
        upwards = stiffer == (name.rpartition("__")[2] in STIFFER_WHEN_HIGHER)
        edge, inner = sorted(values, reverse=upwards)[:2]
        if best.get(name) == edge:
            wider[name] = sorted({*values, *_past(edge, inner, name)})
    return wider


def _past(edge: float, inner: float, name: str) -> list[float]:
    """Values beyond `edge`, in steps like the one from `inner` to it."""
    step = max(edge / inner, inner / edge, LEAST_STEP) ** np.sign(edge - inner)
    values = [edge * float(step) ** k for k in range(1, BEYOND + 1)]
    if name.endswith(("subsample", "ratio", "features", "bytree")) and edge <= 1:  # a share
        return [min(float(short(each)), 1.0) for each in values]
    if isinstance(edge, Integral) and not name.endswith(("C", "alpha", "lam", "gamma")):
        return [max(round(each), 1) for each in values]
    return [short(each) for each in values]
