"""The metrics that have names. To add one, write its function and list it in `NAMED`."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.stats import rankdata

from diagkit.course import Array, costs
from diagkit.engine.metrics.metric import Metric


def log_loss(codes: Array, probabilities: Array) -> Array:
    return costs.log_loss(probabilities[..., codes, np.arange(len(codes))])


def mse(y: Array, prediction: Array) -> Array:
    return (prediction - y) ** 2


def rmse(y: Array, prediction: Array) -> Array:
    return np.sqrt(mse(y, prediction).mean(-1))


def mae(y: Array, prediction: Array) -> Array:
    return np.abs(prediction - y)


def r2(y: Array, prediction: Array) -> Array:
    """The share of the target's variance that the predictions explain."""
    return 1 - mse(y, prediction).mean(-1) / y.var()


def accuracy(codes: Array, picked: Array) -> Array:
    return (codes == picked).astype(float)


def balanced_accuracy(codes: Array, picked: Array) -> Array:
    """Accuracy, with each class counting the same however few its rows."""
    sizes = np.bincount(codes)
    return (codes == picked) @ (1 / sizes[codes]) / np.count_nonzero(sizes)


def brier(codes: Array, probabilities: Array) -> Array:
    """The squared miss of the probabilities. Two classes miss alike, and count once."""
    classes = probabilities.shape[-2]
    misses = ((probabilities - (codes == np.arange(classes)[:, None])) ** 2).sum(-2)
    return misses / 2 if classes == 2 else misses


def precision(actual: Array, flagged: Array) -> Array:
    """Of the rows flagged, the share that are of the class."""
    return (actual & flagged).sum(-1) / np.maximum(flagged.sum(-1), 1)


def recall(actual: Array, flagged: Array) -> Array:
    """Of the rows of the class, the share that are flagged."""
    return (actual & flagged).sum(-1) / max(actual.sum(), 1)


def f1(actual: Array, flagged: Array) -> Array:
    """The harmonic mean of precision and recall."""
    return 2 * (actual & flagged).sum(-1) / np.maximum(actual.sum() + flagged.sum(-1), 1)


def roc_auc(actual: Array, scores: Array) -> Array:
    """The chance that a row of the class scores above a row that is not."""
    inside, outside = actual.sum(), (~actual).sum()
    ranks = rankdata(scores, axis=-1)[..., actual].sum(-1)
    return (ranks - inside * (inside + 1) / 2) / (inside * outside)


def average_precision(actual: Array, scores: Array) -> Array:
    """The mean precision, with the threshold at each row of the class in turn."""
    flagged = rankdata(-scores, "max", axis=-1)[..., actual]
    caught = rankdata(-scores[..., actual], "max", axis=-1)
    return (caught / flagged).sum(-1) / actual.sum()


_SCORE: dict[str, Any] = {"perfect": 1.0, "higher_is_better": True, "share": True}
_OF_A_CLASS: dict[str, Any] = _SCORE | {"compares": True, "of_a_class": True}

SQUARED = Metric("squared error / 2", costs.squared, "values", by_row=True, power=2)
MISCLASSIFICATION = Metric(
    "misclassification rate", costs.misclassification, "labels", by_row=True, share=True
)
LOG_LOSS = Metric("log loss", log_loss, "probabilities", by_row=True, if_hard=MISCLASSIFICATION)
NAMED = {
    "squared": SQUARED,
    "mse": Metric("mean squared error", mse, "values", by_row=True, power=2),
    "rmse": Metric("RMSE", rmse, "values", power=1),
    "mae": Metric("mean absolute error", mae, "values", by_row=True, power=1),
    "r2": Metric("R²", r2, "values", perfect=1.0, higher_is_better=True, power=2, compares=True),
    "log_loss": LOG_LOSS,
    "misclassification": MISCLASSIFICATION,
    "accuracy": Metric("accuracy", accuracy, "labels", by_row=True, **_SCORE),
    "balanced_accuracy": Metric(
        "balanced accuracy", balanced_accuracy, "labels", compares=True, **_SCORE
    ),
    "precision": Metric("precision", precision, "labels", **_OF_A_CLASS),
    "recall": Metric("recall", recall, "labels", **_OF_A_CLASS),
    "f1": Metric("F1", f1, "labels", **_OF_A_CLASS),
    "roc_auc": Metric("ROC AUC", roc_auc, "scores", **_OF_A_CLASS),
    "average_precision": Metric("average precision", average_precision, "scores", **_OF_A_CLASS),
    "brier": Metric("Brier score", brier, "probabilities", by_row=True),
}
