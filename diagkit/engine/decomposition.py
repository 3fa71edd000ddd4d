"""Bias, variance and noise for any model. The mathematics is in `diagkit.course.decomposition`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from diagkit import course
from diagkit.course import Array, Dataset, Fold, World
from diagkit.engine.fitting import check
from diagkit.engine.predicting import predictions
from diagkit.engine.result import Result
from diagkit.lookup import late
from diagkit.wording import number


def bias_variance(
    model: Any, world: World, m: int, *, seed: int = 0, draws: int = 200, n_jobs: int | None = None
) -> Decomposition:
    """Fit `model` to `draws` fresh sets of `m` rows, and split its error into its three causes.

    Bias² is how far the average fit is from the truth, and variance how far fits are from their
    average. Regression only. The sums are in `dk.course.bias_variance`.

    Examples
    --------
    >>> from diagkit import Linear, world
    >>> line = bias_variance(Linear(degree=1), world("wave"), m=30)
    >>> line.bias2 > 5 * line.variance
    True
    """

    def predict(model: Any, data: Dataset, folds: Sequence[Fold]) -> Array:
        check(model, data)
        fits = np.empty((len(folds), len(folds[0].cv)))
        for batch in predictions([model], data, folds, seed=seed, n_jobs=n_jobs):
            fits[batch.folds] = batch.cv[:, 0]
        return fits

    return Decomposition(*course.bias_variance(model, world, m, draws, seed, predict))


@dataclass(frozen=True, eq=False, repr=False)
class Decomposition(Result):
    """Three terms, each with J's half, that add up to the expected J_cv.

    `fits` holds each draw's predictions at the rows `X`, where the world's f is `truth`.
    """

    bias2: float
    variance: float
    noise: float
    X: Array
    truth: Array
    fits: Array

    @property
    def total(self) -> float:
        """The expected J_cv."""
        return self.bias2 + self.variance + self.noise

    @property
    def terms(self) -> dict[str, float]:
        """The three, by name."""
        return {"bias²": self.bias2, "variance": self.variance, "noise": self.noise}

    def __str__(self) -> str:
        terms = " + ".join(f"{name} {number(each)}" for name, each in self.terms.items())
        return f"{terms} = expected J_cv {number(self.total)}"

    def plot(self, ax: Any = None) -> Any:
        """A bar for each term."""
        return late("display.results.decomposition")(self, ax)

    def to_frame(self) -> pd.DataFrame:
        """A row for each term."""
        return pd.Series(self.terms, name="error").to_frame()
