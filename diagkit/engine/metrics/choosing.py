"""From what a user passes as `metric=` to a Metric that suits their data."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from sklearn import metrics

from diagkit.course import Array, Dataset
from diagkit.engine.metrics.metric import Metric
from diagkit.engine.metrics.named import LOG_LOSS, NAMED, SQUARED
from diagkit.engine.metrics.own import own_metric
from diagkit.errors import InputError, unknown

MetricLike: TypeAlias = str | Callable[..., Any] | Metric | None

# scikit-learn's names and functions for ours, which give the same numbers many times faster.
ALIASES: dict[Any, str] = {
    "neg_mean_squared_error": "mse",
    "neg_root_mean_squared_error": "rmse",
    "neg_mean_absolute_error": "mae",
    "neg_log_loss": "log_loss",
    "neg_brier_score": "brier",
    metrics.mean_squared_error: "mse",
    metrics.root_mean_squared_error: "rmse",
    metrics.mean_absolute_error: "mae",
    metrics.r2_score: "r2",
    metrics.log_loss: "log_loss",
    metrics.zero_one_loss: "misclassification",
    metrics.accuracy_score: "accuracy",
    metrics.balanced_accuracy_score: "balanced_accuracy",
    metrics.precision_score: "precision",
    metrics.recall_score: "recall",
    metrics.f1_score: "f1",
    metrics.roc_auc_score: "roc_auc",
    metrics.average_precision_score: "average_precision",
    metrics.brier_score_loss: "brier",
}
BALANCED = 0.45
"""A class with this share of the rows may be the rarer in one part and the commoner in the next."""


def choose(metric: MetricLike, data: Dataset) -> Metric:
    """The metric that a user means, or the default for the task."""
    if isinstance(metric, Metric):
        return metric
    if metric is None:
        return SQUARED if data.task == "regression" else LOG_LOSS
    name = next((ours for theirs, ours in ALIASES.items() if theirs == metric), metric)
    if callable(name):
        return own_metric(name, data)
    suited = {
        each: NAMED[each]
        for each in NAMED
        if (NAMED[each].needs == "values") == (data.task == "regression")
    }
    if name in list(suited):
        return _for_classes(suited[name], data) if suited[name].of_a_class else suited[name]
    if name in list(NAMED):
        raise InputError(
            f"{name} is no metric for {data.task}. Choose among {', '.join(suited)}, or set task=."
        )
    if name in metrics.get_scorer_names():
        return own_metric(metrics.get_scorer(name), data, name.removeprefix("neg_"))
    raise InputError(
        f"{unknown(f'{data.task} metric', name, suited)} A scikit-learn scorer or a function of "
        "(y, prediction) also works."
    )


def positive_class(data: Dataset) -> int:
    """Which of two classes is the one to find: that called 1, true or yes, or else the rarer."""
    for code, name in enumerate(data.classes.tolist()):
        if str(name).casefold() in ("1", "1.0", "true", "yes"):
            return code
    return 0 if np.mean(data.codes == 0) < BALANCED else 1


def _for_classes(metric: Metric, data: Dataset) -> Metric:
    """The metric for the positive one of two classes, or its mean over more."""
    if len(data.classes) == 2:
        positive = positive_class(data)
        label = f"{metric.label} for {data.classes.tolist()[positive]!r}"
        return replace(metric, label=label, function=partial(_of_class, metric, positive))
    function = partial(_mean_over_classes, metric, len(data.classes))
    return replace(metric, label=f"mean {metric.label} of the classes", function=function)


def _of_class(metric: Metric, code: int, codes: Array, prediction: Array) -> Array:
    said = prediction == code if metric.needs == "labels" else prediction[..., code, :]
    return metric.function(codes == code, said)


def _mean_over_classes(metric: Metric, classes: int, codes: Array, prediction: Array) -> Array:
    """As in scikit-learn, a class counts if it occurs among the rows or the predicted labels."""
    total, counted = np.zeros(()), np.zeros(())
    for code in range(classes):
        occurs = (codes == code).any()
        if metric.needs == "labels":
            occurs = occurs | (prediction == code).any(-1)
        if occurs.any():
            total = total + occurs * _of_class(metric, code, codes, prediction)
            counted = counted + occurs
    return total / counted
