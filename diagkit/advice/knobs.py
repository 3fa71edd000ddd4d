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
# Whole-number knobs, with values from the most flexible model to the stiffest.
LADDERS: dict[str, tuple[Any, ...]] = {
    "max_depth": (None, 12, 8, 5, 3, 2, 1),
    "min_samples_leaf": (1, 2, 5, 10, 20, 50),
    "n_neighbors": (1, 3, 5, 10, 20, 40, 80),
}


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


def turns(settings: dict[str, Any], data: Dataset, quick: bool) -> Iterator[Turn]:
    """Every turn worth trying, for an estimator with these settings."""
    if found := penalty(settings):
        name, own = found
        for lam in sorted(_lams(own, data, quick)):
            yield Turn(name, short(1 / lam) if name == "C" else lam, lam > own, lam)
    for name, ladder in LADDERS.items():
        if name in settings:
            yield from _rungs(name, ladder, settings, len(data))
    if isinstance(rate := settings.get("learning_rate"), float):
        slower, faster = short(rate / tuning.RATE_STEP), min(short(rate * tuning.RATE_STEP), 1.0)
        for new in {slower, faster, tuning.USUAL_RATE} - {rate}:
            yield Turn("learning_rate", float(new), new < rate)
    for name in {"hidden", "hidden_layer_sizes"} & settings.keys():
        layers = np.atleast_1d(settings[name]).tolist()
        if max(layers, default=0) < tuning.SMALL_NETWORK:
            yield Turn(name, (tuning.SMALL_NETWORK,) * max(len(layers), 1), stiffer=False)


def _lams(own: float, data: Dataset, quick: bool) -> set[float]:
    if quick:
        grid, near = penalties(data), {short(own * step) for step in tuning.NEAR_STEPS}
        return {*grid, *(lam for lam in near if not min(grid) <= lam <= max(grid))} - {0, own}
    near = {short(own * step) for step in tuning.OTHER_STEPS}
    return {*tuning.OTHER_LAMS, *near} - {0, short(own)}


def _rungs(name: str, ladder: tuple[Any, ...], settings: dict[str, Any], m: int) -> Iterator[Turn]:
    own = settings[name]
    for value in ladder:
        if name == "max_depth":
            deepest = tuning.DEEPEST_BOOSTED if "learning_rate" in settings else np.inf
            fits, stiffer = _depth(value) <= deepest, _depth(value) < _depth(own)
        else:  # a number of rows, which may be given as a share of them
            fits, stiffer = value <= m / 3, value > (own * m if isinstance(own, float) else own)
        if fits and value != own:
            yield Turn(name, value, stiffer)


def _depth(setting: int | None) -> float:
    return setting if setting and setting > 0 else np.inf
