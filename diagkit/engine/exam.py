"""The rows, folds and metric on which models are compared."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from diagkit.course import Array, Data, Dataset, Fold
from diagkit.engine import metrics
from diagkit.engine.fitting import check, gives
from diagkit.engine.inputs import as_data
from diagkit.engine.metrics import Metric, MetricLike
from diagkit.engine.resampling import resample
from diagkit.errors import InputError
from diagkit.wording import count

HARD = (
    "The model gives no probabilities other than 0 and 1, so it is scored by misclassification, "
    "not by log loss."
)
FEW = 10
"""A class with fewer rows than this cannot be judged."""


@dataclass(frozen=True, eq=False)
class Exam:
    """Models that sit the same exam can be compared row by row.

    If `by_default`, the user named no metric, and log loss gives way to misclassification should a
    model turn out to give only 0s and 1s.
    """

    data: Dataset
    folds: Sequence[Fold]
    metric: Metric
    by_default: bool = False
    seed: int = 0
    n_jobs: int | None = None
    notes: tuple[str, ...] = ()

    def without_probabilities(self) -> Exam:
        return replace(self, metric=self.metric.if_hard or self.metric, notes=(HARD, *self.notes))

    @cached_property
    def units(self) -> Array:
        """For each row, the independent unit that it belongs to."""
        m = len(self.data)
        if self.data.kin is not None and (self.data.groups is not None or not self.data.ordered):
            return self.data.kin
        if not self.data.ordered:
            return np.arange(m)
        # Neighbours in time err together, so they count as blocks.
        times = np.arange(m) if self.data.times is None else self.data.times
        return np.searchsorted(times, times) // int(m ** (1 / 3))

    @cached_property
    def baseline(self) -> float:
        """The cv error of knowing nothing: predicting the training mean, or each class's share."""
        data, errors = self.data, []
        for train, cv in self.folds:
            if data.task == "regression":
                guess = data.y[train].mean(keepdims=True)
            else:
                guess = np.bincount(data.codes[train], minlength=len(data.classes))[:, None]
                guess = guess / len(train)
            guess = self.metric.read(guess.repeat(len(cv), -1))
            errors.append(self.metric.error(data.truth[cv], guess))
        return float(np.mean(errors))


def set_exam(
    models: Sequence[Any],
    data: Data,
    cv: Any = None,
    metric: MetricLike = None,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Exam:
    """The exam that a user's arguments ask for, once they are found to suit each other."""
    rows, folds = resample(as_data(models[0], data), cv, seed)
    for model in {type(model): model for model in models}.values():
        check(model, rows)
    chosen, notes = metrics.choose(metric, rows), rare_classes(rows)
    shuffled = isinstance(data, Dataset) and data.groups is None and isinstance(cv, int | None)
    if shuffled and rows.originals is not None:
        copies = int((rows.originals != np.arange(len(rows))).sum())
        notes.append(
            f"The data has {count(copies, 'copied row')}. No row is scored against its copy."
        )
    varied = [fold for fold in folds if not chosen.compares or np.ptp(rows.truth[fold.cv])]
    if not varied:
        raise InputError(
            f"The {chosen.label} compares rows with different targets, but the cv rows of each "
            "fold all have one. Use fewer folds, more rows or another metric."
        )
    if len(varied) < len(folds):
        notes.append(
            f"Left out {count(len(folds) - len(varied), 'fold')} in which all cv rows have one "
            f"target, since the {chosen.label} means nothing there."
        )
    exam = Exam(rows, varied, chosen, metric is None, seed, n_jobs, tuple(notes))
    if metric is None and not all(gives(model, chosen.needs) for model in models):
        return exam.without_probabilities()
    for model in models:
        require(model, chosen)
    return exam


def require(model: Any, metric: Metric) -> None:
    if not gives(model, metric.needs):
        raise InputError(
            f"{type(model).__name__} gives no probabilities, which the {metric.label} needs. "
            'Use metric="misclassification".'
        )


def rare_classes(data: Dataset) -> list[str]:
    """A sentence about the classes that have too few rows to be judged."""
    if data.task == "regression":
        return []
    tally = zip(data.classes.tolist(), np.bincount(data.codes).tolist(), strict=True)
    rare = [f"{count(n, 'row')} of class {name!r}" for name, n in tally if n < FEW]
    if not rare:
        return []
    more = f", and {len(rare) - 5} more such classes" if len(rare) > 5 else ""
    return [f"The data has only {', '.join(rare[:5])}{more}, so its errors are rough."]
