"""J_train and J_cv along a setting, and along the number of training rows.

`dk.validation_curve` and `dk.learning_curve` call these, with a quicker `measure` that gives the
same numbers.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from diagkit.course.arrays import Array, generator
from diagkit.course.costs import error
from diagkit.course.dataset import Dataset
from diagkit.course.folds import Fold, order_of_arrival
from diagkit.errors import InputError

Measure = Callable[[Sequence[Any], Dataset, Sequence[Fold]], tuple[Array, Array]]


def measure(models: Sequence[Any], data: Dataset, folds: Sequence[Fold]) -> tuple[Array, Array]:
    """J_train and J_cv, each with a row for each model and a column for each fold."""
    j_train, j_cv = np.empty((2, len(models), len(folds)))
    for k, fold in enumerate(folds):
        train, cv = data.take(fold.train), data.take(fold.cv)
        for i, model in enumerate(models):
            fitted = deepcopy(model).fit(train.X, train.y)
            j_train[i, k], j_cv[i, k] = error(fitted, train), error(fitted, cv)
    return j_train, j_cv


def validation_curve(
    model: Any,
    data: Dataset,
    param: str,
    values: Sequence[Any],
    folds: Sequence[Fold],
    measure: Measure = measure,
) -> tuple[Array, Array]:
    """J_train and J_cv with the setting `param` at each of `values`: the same rows, other models.

    Examples
    --------
    >>> from diagkit.course import Linear, k_folds, world
    >>> data = world("wave").draw(30)
    >>> j_train, j_cv = validation_curve(Linear(), data, "degree", [1, 4, 20], k_folds(data))
    >>> int(j_train.mean(axis=1).argmin()), int(j_cv.mean(axis=1).argmin())
    (2, 1)
    """
    models = [deepcopy(model).set_params(**{param: value}) for value in values]
    return measure(models, data, folds)


def learning_curve(
    model: Any,
    data: Dataset,
    sizes: Sequence[int],
    folds: Sequence[Fold],
    seed: int = 0,
    measure: Measure = measure,
) -> tuple[Array, Array]:
    """J_train and J_cv with each of `sizes` rows to train on: the same model, other rows.

    J_train is measured on the m rows that were used, and J_cv always on all the cv rows.

    Examples
    --------
    >>> from diagkit.course import Linear, k_folds, world
    >>> data = world("wave").draw(100)
    >>> j_train, j_cv = learning_curve(Linear(degree=3), data, [4, 80], k_folds(data))
    >>> j_train.mean(axis=1).round(2)  # a cubic passes through any four points
    array([0.  , 0.04])
    """
    j_train, j_cv = measure([model], data, smaller_folds(data, folds, sizes, seed))
    return j_train.reshape(len(sizes), len(folds)), j_cv.reshape(len(sizes), len(folds))


def smaller_folds(
    data: Dataset, folds: Sequence[Fold], sizes: Sequence[int], seed: int = 0
) -> list[Fold]:
    """For each size m in turn, every fold with just the first m of its training rows."""
    most = min(len(fold.train) for fold in folds)
    if not all(1 <= m <= most for m in sizes):
        raise InputError(f"A size must be from 1 to {most}, the training rows of a fold.")
    rng = generator(seed, 1)  # other random numbers than those that made the folds
    queues = [order_of_arrival(data, fold.train, rng) for fold in folds]
    return [
        Fold(np.sort(queue[:m]), fold.cv)
        for m in sizes
        for queue, fold in zip(queues, folds, strict=True)
    ]
