"""From what a user passes as `metric=` to a Metric that suits their data."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

from sklearn import metrics

from diagkit.course import Dataset
from diagkit.engine.metrics.averaging import for_class, over_classes, positive_class
from diagkit.engine.metrics.metric import Metric
from diagkit.engine.metrics.named import LOG_LOSS, NAMED, SQUARED
from diagkit.engine.metrics.own import own_metric
from diagkit.engine.metrics.scorers import NAMES, recognised
from diagkit.errors import InputError, unknown

MetricLike: TypeAlias = str | Callable[..., Any] | Metric | None

UNBOUNDED = {
    "mutual_info_score": "normalized_mutual_info_score",
    "positive_likelihood_ratio": "precision or roc_auc",
}
"""scikit-learn's scores that have no fixed best, each with what to use instead."""
SHARES = ["jaccard_micro", "top_k_accuracy"]
"""Scorers that we call as they are, and whose intervals must stay between 0 and 1."""


def choose(metric: MetricLike, data: Dataset) -> Metric:
    """The metric that a user means, or the default for the task."""
    if isinstance(metric, Metric):
        return metric
    if metric is None:
        return SQUARED if data.task == "regression" else LOG_LOSS
    name = next((ours for theirs, ours in NAMES.items() if theirs is metric), metric)
    if callable(name):
        return recognised(name, data) or own_metric(name, data)
    suited = {each: NAMED[each] for each in NAMED if NAMED[each].suits(data.task)}
    if name in list(suited):
        return _for_classes(suited[name], data) if suited[name].of_a_class else suited[name]
    if name in list(NAMED):
        raise InputError(
            f"{name} is no metric for {data.task}. Choose among {', '.join(suited)}, or set task=."
        )
    if name in metrics.get_scorer_names():
        return _of_scorer(name, data)
    raise InputError(
        f"{unknown(f'{data.task} metric', name, suited)} A scikit-learn scorer or a function of "
        "(y, prediction) also works."
    )


def _of_scorer(name: str, data: Dataset) -> Metric:
    """The metric of one of scikit-learn's names."""
    if name in UNBOUNDED:
        raise InputError(
            f"{name} has no fixed best, so no error can be measured from it. Use {UNBOUNDED[name]}."
        )
    scorer = metrics.get_scorer(name)
    metric = recognised(scorer, data) or own_metric(scorer, data, name.removeprefix("neg_"))
    return replace(metric, share=True) if name in SHARES else metric


def _for_classes(metric: Metric, data: Dataset) -> Metric:
    """The metric for the positive one of two classes, or its mean over more."""
    if len(data.classes) == 2:
        return for_class(metric, data, positive_class(data))
    return over_classes(metric, data)
