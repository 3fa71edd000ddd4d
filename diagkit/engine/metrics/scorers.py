"""Knowing scikit-learn's functions and scorers as ours, which are many times faster.

Whatever has a setting that ours lack is left unrecognised, and is then called as it is.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from sklearn import metrics

from diagkit.course import Dataset
from diagkit.engine.metrics import named
from diagkit.engine.metrics.averaging import for_class, over_classes, over_pairs
from diagkit.engine.metrics.metric import Metric
from diagkit.engine.metrics.named import NAMED

NAMES: dict[Any, str] = {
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
"""Each of these functions, passed bare, means what our name does."""
OURS: dict[Any, Metric] = {function: NAMED[name] for function, name in NAMES.items()} | {
    metrics.mean_absolute_percentage_error: named.RELATIVE_ERROR,
    metrics.median_absolute_error: named.MEDIAN_ERROR,
    metrics.explained_variance_score: named.EXPLAINED_VARIANCE,
    metrics.matthews_corrcoef: named.MATTHEWS,
    metrics.jaccard_score: named.JACCARD,
}
METHODS = {
    "values": ["predict"],
    "labels": ["predict"],
    "probabilities": ["predict_proba"],
    "scores": ["decision_function", "predict_proba"],
}
"""What a model is asked for each kind of prediction, in order of preference."""


def recognised(given: Any, data: Dataset) -> Metric | None:
    """Our equal of a scorer, a function, or a `partial` of one, if we have it."""
    function, settings = given, {}
    if isinstance(given, partial) and not given.args:
        function, settings = given.func, dict(given.keywords)
    elif is_scorer(given):
        function, settings = given._score_func, dict(given._kwargs)
    metric = next((ours for theirs, ours in OURS.items() if theirs is function), None)
    if metric is None or not metric.suits(data.task):
        return None
    if is_scorer(given):
        asked = given._response_method
        asked = [asked] if isinstance(asked, str) else list(asked)
        if metric.needs == "scores" and asked == METHODS["probabilities"]:
            metric = replace(metric, needs="probabilities")
        if asked != METHODS[metric.needs] or (metric.higher_is_better and given._sign < 0):
            return None
    if not metric.of_a_class:
        return None if settings else metric
    if metric.needs == "labels":
        return _of_labels(metric, settings, data)
    return _of_ranks(metric, settings, data, function is metrics.roc_auc_score)


def is_scorer(given: Any) -> bool:
    """Whether `make_scorer` made it. Its parts are private, so any of them may be missing."""
    parts = ("_score_func", "_kwargs", "_response_method", "_sign")
    return all(hasattr(given, part) for part in parts)


def _of_labels(metric: Metric, settings: dict[str, Any], data: Dataset) -> Metric | None:
    average, positive = settings.pop("average", "binary"), settings.pop("pos_label", 1)
    if settings.pop("zero_division", 0) not in (0, "warn") or settings:
        return None
    if average in ("macro", "weighted"):
        return over_classes(metric, data, weighted=average == "weighted")
    if average == "micro" and metric is not named.JACCARD:
        # Each mistake is one class's miss and another's false alarm, so all three are accuracy.
        return replace(NAMED["accuracy"], label=f"micro-averaged {metric.label}")
    return _of_two(metric, positive, data) if average == "binary" else None


def _of_ranks(
    metric: Metric, settings: dict[str, Any], data: Dataset, is_auc: bool
) -> Metric | None:
    average = settings.pop("average", "macro")
    scheme = settings.pop("multi_class", None) if is_auc else None
    positive = data.classes[-1] if is_auc else settings.pop("pos_label", 1)
    if settings or average not in ("macro", "weighted"):
        return None
    if len(data.classes) > 2 and scheme == "ovr":
        return over_classes(metric, data, weighted=average == "weighted")
    if len(data.classes) > 2 and scheme == "ovo":
        return over_pairs(metric, weighted=average == "weighted")
    return _of_two(metric, positive, data)


def _of_two(metric: Metric, positive: Any, data: Dataset) -> Metric | None:
    classes = data.classes.tolist()
    if len(classes) != 2 or positive not in classes:
        return None
    return for_class(metric, data, classes.index(positive))
