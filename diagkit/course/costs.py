"""J: the mean loss over some rows. It never includes the penalty that a fit adds."""

from __future__ import annotations

from typing import Any

import numpy as np

from diagkit.course.arrays import Array
from diagkit.course.dataset import Dataset
from diagkit.errors import InputError, unknown

CLIP = 1e-15


def squared(y: Array, h: Array) -> Array:
    """(h − y)²/2 for each row, with the course's half."""
    return (h - y) ** 2 / 2


def log_loss(given: Array) -> Array:
    """−log p for each row, where p is the probability that was given to its true class.

    For two classes that is −y log h − (1 − y) log(1 − h).
    """
    return -np.log(given.clip(CLIP, 1 - CLIP))


def misclassification(y: Array, picked: Array) -> Array:
    """1 for each row whose class was missed, and 0 for the others."""
    return (y != picked).astype(float)


def likeliest(probabilities: Array) -> Array:
    """The class that probabilities (classes, rows) pick. Of two, h ≥ 0.5 picks the second."""
    if probabilities.shape[-2] == 2:
        return (probabilities[..., 1, :] >= 0.5).astype(int)
    return probabilities.argmax(axis=-2)


def error(fitted: Any, data: Dataset, metric: str | None = None) -> float:
    """J of a fitted model on `data`, by "squared", "log_loss" or "misclassification".

    Examples
    --------
    >>> from diagkit.course import Linear
    >>> data = Dataset([0, 1, 2], [0.0, 3.0, 0.0], task="regression")
    >>> round(error(Linear().fit(data.X, data.y), data), 6)
    1.0
    """
    if not isinstance(data, Dataset):
        raise InputError(f"data is a {type(data).__name__}. Pass a Dataset, such as split.test.")
    suited = ["log_loss", "misclassification"] if hasattr(fitted, "classes_") else ["squared"]
    if metric is None:
        metric = suited[0]
    if metric not in suited:
        raise unknown("metric for this model", metric, suited)
    if hasattr(fitted, "classes_") and not set(data.y.tolist()) & set(fitted.classes_.tolist()):
        raise InputError(f"No row is of the model's classes, {fitted.classes_.tolist()[:10]}.")

    if metric == "squared":
        losses = squared(data.y, np.ravel(fitted.predict(data.X)))
    elif metric == "misclassification":
        losses = misclassification(data.y, np.ravel(fitted.predict(data.X)))
    else:
        is_true_class = data.y[:, None] == fitted.classes_
        losses = log_loss((fitted.predict_proba(data.X) * is_true_class).sum(axis=1))
    return float(losses.mean())
