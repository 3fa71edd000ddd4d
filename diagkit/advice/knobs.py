"""The settings that make a model stiffer or looser, whoever wrote it."""

from __future__ import annotations

from collections.abc import Iterator
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from diagkit.advice import tuning
from diagkit.advice.recipes import penalties
from diagkit.course import Dataset

# Where an estimator has both C and alpha, a number in C overrules alpha.
PENALTIES = ("lam", "C", "alpha")
# The fewest rows in a leaf, as scikit-learn, LightGBM and XGBoost call it.
LEAVES = ("min_samples_leaf", "min_child_samples", "min_child_weight")
# XGBoost leaves its settings at None, which means these.
XGBOOST = {"max_depth": 6, "learning_rate": 0.3, "min_child_weight": 1, "n_estimators": 100}


class Turn(NamedTuple):
    """A new value for one setting. `lam` is the λ that it means, if it is a penalty."""

    name: str
    value: Any
    stiffer: bool
    lam: float | None = None


def short(value: float) -> float:
    """Two significant digits, as a person would type a setting."""
    value = float(f"{value:.2g}")
    return int(value) if value.is_integer() and value < 1e9 else value


def penalty(settings: dict[str, Any]) -> tuple[str, float] | None:
    """The live penalty knob and its λ. Boosting's `alpha` is a quantile, not a penalty."""
    if "max_depth" in settings or settings.get("penalty", "") is None:
        return None
    for name in PENALTIES:
        if isinstance(value := settings.get(name), Real):
            return name, 1 / float(value) if name == "C" else float(value)
    return None


def turns(settings: dict[str, Any], data: Dataset, quick: bool, spread: float) -> list[Turn]:
    """Every turn worth trying. `spread` is the total variance of the model's columns."""
    if "booster" in settings:
        settings = settings | {k: v for k, v in XGBOOST.items() if settings.get(k) is None}
    return [
        *_penalty(settings, data, quick),
        *_depth(settings),
        *_rows(settings, len(data)),
        *_columns(settings, data.X.shape[1]),
        *_rounds(settings),
        *_kernel(settings, spread),
        *_network(settings),
    ]


def a_few(turns: list[Turn]) -> list[Turn]:
    """For a slow model, at most two of each setting's turns either way: one near, and one far."""
    chosen = []
    for key in dict.fromkeys((turn.name, turn.stiffer) for turn in turns):
        alike = [turn for turn in turns if (turn.name, turn.stiffer) == key]
        chosen += (
            alike
            if len(alike) <= 2
            else [alike[len(alike) // 3], alike[-2 if len(alike) > 3 else -1]]
        )
    return chosen


def _penalty(settings: dict[str, Any], data: Dataset, quick: bool) -> Iterator[Turn]:
    if not (found := penalty(settings)):
        return
    name, own = found
    if quick:
        grid, near = penalties(data), {short(own * step) for step in tuning.NEAR_STEPS}
        lams = {*grid, *(lam for lam in near if not min(grid) <= lam <= max(grid))} - {own}
    else:
        lams = {*tuning.OTHER_LAMS, *(short(own * s) for s in tuning.OTHER_STEPS)} - {short(own)}
    for lam in sorted(lams - {0}):
        yield Turn(name, short(1 / lam) if name == "C" else lam, lam > own, lam)


def _depth(settings: dict[str, Any]) -> Iterator[Turn]:
    if "max_depth" not in settings:
        return
    own = settings["max_depth"] if (settings["max_depth"] or 0) > 0 else np.inf
    boosted, forest = "learning_rate" in settings, "bootstrap" in settings
    for depth in tuning.BOOSTED_DEPTHS if boosted else tuning.DEPTHS:
        stiffer = (depth or np.inf) < own
        # A forest is better stiffened by the size of its leaves.
        if (depth or np.inf) != own and not (forest and stiffer):
            yield Turn("max_depth", depth, stiffer)
    for name in ("max_leaf_nodes", "num_leaves"):
        if (settings.get(name) or np.inf) < tuning.USUAL_LEAVES / 2:
            yield Turn(name, tuning.USUAL_LEAVES, stiffer=False)


def _rows(settings: dict[str, Any], m: int) -> Iterator[Turn]:
    """How many rows a prediction averages: those of a leaf, or the neighbours."""
    name = next((each for each in (*LEAVES, "n_neighbors") if each in settings), None)
    if name is None:
        return
    own = settings[name]
    if name == "min_samples_leaf" and isinstance(own, float):  # a share of the rows
        own *= m
    for rows in tuning.NEIGHBOUR_COUNTS if name == "n_neighbors" else tuning.LEAF_ROWS:
        if rows != own and rows <= m / 3:
            yield Turn(name, rows, rows > own)


def _columns(settings: dict[str, Any], n: int) -> Iterator[Turn]:
    """The share of the columns that each split of a forest may choose from."""
    if "bootstrap" not in settings or "max_features" not in settings or n < 3:
        return
    own = settings["max_features"] or 1.0
    if isinstance(own, str):
        own = (np.sqrt(n) if own == "sqrt" else np.log2(n)) / n
    elif isinstance(own, int):
        own /= n
    if own > 1 / tuning.COLUMN_STEP:
        yield Turn("max_features", tuning.FEW_COLUMNS, stiffer=True)
    else:
        yield Turn("max_features", float(short(own * tuning.COLUMN_STEP)), stiffer=False)


def _rounds(settings: dict[str, Any]) -> Iterator[Turn]:
    """How far boosting goes, and how many trees a forest averages."""
    rate = settings.get("learning_rate")
    if isinstance(rate, float):
        slower, faster = short(rate / tuning.RATE_STEP), min(short(rate * tuning.RATE_STEP), 1.0)
        for new in sorted({slower, faster, tuning.USUAL_RATE} - {rate}):
            yield Turn("learning_rate", float(new), new < rate)
    name = "max_iter" if "max_bins" in settings else "n_estimators"
    if settings.get(name, np.inf) < tuning.USUAL_TREES / 2:
        yield Turn(name, tuning.USUAL_TREES, stiffer=not isinstance(rate, float))


def _kernel(settings: dict[str, Any], spread: float) -> Iterator[Turn]:
    """How narrow a radial kernel is. By default, gamma is 1 over the columns' total variance."""
    if settings.get("kernel") == "rbf" and "gamma" in settings:
        own: Any = settings["gamma"] if isinstance(settings["gamma"], Real) else 1 / spread
        usual = {short(step / spread) for step in tuning.GAMMA_STEPS}
        if isinstance(settings["gamma"], Real):
            usual.add(short(1 / spread))
        yield from (Turn("gamma", float(new), new < own) for new in sorted(usual - {own}))


def _network(settings: dict[str, Any]) -> Iterator[Turn]:
    for name in {"hidden", "hidden_layer_sizes"} & settings.keys():
        layers = np.atleast_1d(settings[name]).tolist()
        if max(layers, default=0) < tuning.SMALL_NETWORK:
            yield Turn(name, (tuning.SMALL_NETWORK,) * max(len(layers), 1), stiffer=False)
        if settings.get("max_iter", np.inf) < tuning.ENOUGH_PASSES / 2:
            yield Turn("max_iter", tuning.ENOUGH_PASSES, stiffer=False)
