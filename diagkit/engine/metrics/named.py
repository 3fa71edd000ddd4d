"""The metrics that have names. To add one, write its function and list it in `NAMED`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from diagkit.course import Array, costs, thresholds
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


def explained_variance(y: Array, prediction: Array) -> Array:
    """R², but forgiving a miss that every row shares."""
    return 1 - (prediction - y).var(-1) / y.var()


def median_error(y: Array, prediction: Array) -> Array:
    return np.median(mae(y, prediction), axis=-1)


def relative_error(y: Array, prediction: Array) -> Array:
    """Each miss as a share of its target. As in scikit-learn, a target of 0 makes it huge."""
    return mae(y, prediction) / np.maximum(np.abs(y), np.finfo(float).eps)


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


def matthews(codes: Array, picked: Array) -> Array:
    """The correlation of the true and the picked classes, or 0 if either never varies."""
    m, classes = len(codes), max(codes.max(), picked.max()) + 1
    true = np.bincount(codes, minlength=classes) / m
    said = np.stack([(picked == code).sum(-1) for code in range(classes)], axis=-1) / m
    covariance = (codes == picked).mean(-1) - said @ true
    deviations = np.sqrt((1 - true @ true) * (1 - (said**2).sum(-1)))
    return covariance / np.where(deviations > 0, deviations, np.inf)


def precision(actual: Array, flagged: Array) -> Array:
    return thresholds.precision(thresholds.counts(actual, flagged))


def recall(actual: Array, flagged: Array) -> Array:
    return thresholds.recall(thresholds.counts(actual, flagged))


def f1(actual: Array, flagged: Array) -> Array:
    return thresholds.f1(thresholds.counts(actual, flagged))


def jaccard(actual: Array, flagged: Array) -> Array:
    """Of the rows that are of the class or flagged, the share that are both."""
    return (actual & flagged).sum(-1) / np.maximum((actual | flagged).sum(-1), 1)


def roc_auc(actual: Array, scores: Array) -> Array:
    return _each_model(thresholds.roc_auc, actual, scores)


def average_precision(actual: Array, scores: Array) -> Array:
    return _each_model(thresholds.average_precision, actual, scores)


def _each_model(function: Callable[[Array, Array], float], actual: Array, scores: Array) -> Array:
    values = [function(actual, each) for each in scores.reshape(-1, len(actual))]
    return np.reshape(values, scores.shape[:-1])


_SCORE: dict[str, Any] = {"perfect": 1.0, "higher_is_better": True, "share": True}
_SIGNED: dict[str, Any] = _SCORE | {"share": False, "compares": True}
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
    "r2": Metric("R²", r2, "values", power=2, **_SIGNED),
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

# These go by scikit-learn's names alone.
RELATIVE_ERROR = Metric(
    "mean relative error (MAPE)", relative_error, "values", by_row=True, power=1
)
MEDIAN_ERROR = Metric("median absolute error", median_error, "values")
EXPLAINED_VARIANCE = Metric("explained variance", explained_variance, "values", power=2, **_SIGNED)
MATTHEWS = Metric("Matthews correlation", matthews, "labels", **_SIGNED)
JACCARD = Metric("Jaccard index", jaccard, "labels", **_OF_A_CLASS)
