"""Choosing among models: fit on train, choose on cv, and keep the test rows for the end."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from diagkit.course.arrays import Array
from diagkit.course.curves import Measure, measure
from diagkit.course.dataset import Dataset
from diagkit.course.folds import Fold


def select(
    models: Sequence[Any], data: Dataset, fold: Fold, measure: Measure = measure
) -> tuple[Any, Array, Array]:
    """The model with the lowest J_cv, and every model's J_train and J_cv.

    The winner's J_cv is too low, because it won. Only rows outside the fold can judge it fairly.

    Examples
    --------
    >>> from diagkit.course import Linear, world
    >>> data, fold = world("wave").draw(80), Fold(train=range(60), cv=range(60, 80))
    >>> select([Linear(degree=1), Linear(degree=4)], data, fold)[0]
    Linear(degree=4, lam=0.0)
    """
    j_train, j_cv = (errors[:, 0] for errors in measure(models, data, [fold]))
    return models[int(j_cv.argmin())], j_train, j_cv
