"""Expected J_cv = bias² + variance + noise, measured by fitting to many draws from one world."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from diagkit.course.arrays import Array
from diagkit.course.dataset import Dataset, stack
from diagkit.course.folds import Fold
from diagkit.course.worlds import World
from diagkit.errors import InputError, whole

PLACES = 400
"""The fits are compared at this many values of x, or five times as many for several columns."""


class Causes(NamedTuple):
    """The three terms, each with J's half. `fits` are each draw's h at `X`; f is `truth`."""

    bias2: float
    variance: float
    noise: float
    X: Array
    truth: Array
    fits: Array


def predict(model: Any, data: Dataset, folds: Sequence[Fold]) -> Array:
    """For each fold, what a fit to its training rows predicts for its cv rows."""
    fits = (deepcopy(model).fit(data.X[fold.train], data.y[fold.train]) for fold in folds)
    return np.array([fit.predict(data.X[fold.cv]) for fit, fold in zip(fits, folds, strict=True)])


def bias_variance(
    model: Any,
    world: World,
    m: int,
    draws: int = 200,
    seed: int = 0,
    predict: Callable[[Any, Dataset, Sequence[Fold]], Array] = predict,
) -> Causes:
    """Bias² is how far the average fit is from the truth, and variance how far fits are from it.

    Examples
    --------
    >>> from diagkit.course import Linear, world
    >>> line = bias_variance(Linear(degree=1), world("wave"), m=30)
    >>> line.bias2 > 5 * line.variance
    True
    """
    if not isinstance(world, World) or world.task != "regression":
        raise InputError(
            'Bias and variance add up only in a regression World, such as dk.world("wave"). '
            "For a table, whose truth is unknown, use dk.diagnose."
        )
    drawn = world.draw(whole("m", m) * whole("draws", draws, 2), seed)
    X = _places(world, seed)
    truth = world.truth(X)
    # Each fit has m rows of its own, and all are asked about the same places.
    data = stack([drawn, Dataset(X, truth, task="regression")])
    places = np.arange(len(drawn), len(data))
    folds = [Fold(rows, places) for rows in np.arange(len(drawn)).reshape(draws, m)]
    fits = predict(model, data, folds)

    variance = float(fits.var(axis=0, ddof=1).mean() / 2)
    # The average of finitely many fits still wanders, by variance / draws. That is not bias.
    bias2 = float(np.mean((fits.mean(axis=0) - truth) ** 2) / 2 - variance / draws)
    return Causes(max(bias2, 0.0), variance, world.noise**2 / 2, X, truth, fits)


def _places(world: World, seed: int) -> Array:
    if world.columns > 1:
        return world.draw(5 * PLACES, seed + 1).X
    return np.linspace(*world.span, 2 * PLACES + 1)[1::2, None]  # the middles of equal steps
