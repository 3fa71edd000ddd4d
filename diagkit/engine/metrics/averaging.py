"""From a metric that asks about one class to a metric of a table's classes."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import permutations

import numpy as np

from diagkit.course import Array, Dataset
from diagkit.engine.metrics.metric import Metric

BALANCED = 0.45
"""A class with this share of the rows may be the rarer in one part and the commoner in the next."""


def positive_class(data: Dataset) -> int:
    """Which of two classes is the one to find: that called 1, true or yes, or else the rarer."""
    for code, name in enumerate(data.classes.tolist()):
        if str(name).casefold() in ("1", "1.0", "true", "yes"):
            return code
    return 0 if np.mean(data.codes == 0) < BALANCED else 1


def for_class(metric: Metric, data: Dataset, code: int) -> Metric:
    """The metric for the class at that place."""
    label = f"{metric.label} for {data.classes.tolist()[code]!r}"
    return replace(metric, label=label, function=partial(_of_class, metric, code))


def over_classes(metric: Metric, data: Dataset, weighted: bool = False) -> Metric:
    """The metric's mean over the classes. If `weighted`, each counts as much as it has rows."""
    label = f"{'weighted ' if weighted else ''}mean {metric.label} of the classes"
    function = partial(_mean_over_classes, metric, len(data.classes), weighted)
    return replace(metric, label=label, function=function)


def over_pairs(metric: Metric, weighted: bool = False) -> Metric:
    """The metric's mean for each class against each other, on the rows of those two."""
    label = f"{'weighted ' if weighted else ''}mean {metric.label} of the pairs of classes"
    return replace(metric, label=label, function=partial(_mean_over_pairs, metric, weighted))


def _of_class(metric: Metric, code: int, codes: Array, prediction: Array) -> Array:
    said = prediction == code if metric.needs == "labels" else prediction[..., code, :]
    return metric.function(codes == code, said)


def _mean_over_classes(
    metric: Metric, classes: int, weighted: bool, codes: Array, prediction: Array
) -> Array:
    """As in scikit-learn, a class counts if it occurs among the rows or the predicted labels."""
    total, weights = np.zeros(()), np.zeros(())
    for code, size in enumerate(np.bincount(codes, minlength=classes)):
        if size:
            weight = size if weighted else 1
            total = total + weight * _of_class(metric, code, codes, prediction)
            weights = weights + weight
        elif metric.needs == "labels" and not weighted:  # with no row of its own, it scores 0
            weights = weights + (prediction == code).any(-1)
    return total / weights


def _mean_over_pairs(metric: Metric, weighted: bool, codes: Array, scores: Array) -> Array:
    values, sizes = [], []
    for code, other in permutations(np.unique(codes), 2):
        rows = np.flatnonzero((codes == code) | (codes == other))
        values.append(metric.function(codes[rows] == code, scores[..., code, rows]))
        sizes.append(len(rows))
    return np.average(values, axis=0, weights=sizes if weighted else None)
