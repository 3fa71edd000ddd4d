"""From predictions to errors, fold by fold and row by row."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import exp
from typing import Any

import numpy as np
from sklearn.exceptions import NotFittedError

from diagkit import metrics
from diagkit.data import Array, Dataset
from diagkit.errors import InputError
from diagkit.evaluation.estimates import Estimate, interval
from diagkit.evaluation.exam import Exam, gives, require
from diagkit.evaluation.fitting import OURS, Wanted, check, predict, predictions
from diagkit.evaluation.spread import spread
from diagkit.evaluation.tails import overshoot
from diagkit.metrics import LOG_LOSS, MISCLASSIFICATION, Metric, MetricLike

TRAIN, CV = 0, 1


def _is_hard(model: Any, values: Array) -> bool:
    return type(model) not in OURS and bool(((values == 0) | (values == 1)).all())


def _sound(errors: Array, metric: Metric) -> Array:
    """The errors, unless a metric gave what no prediction should get."""
    if not (np.isfinite(errors) & (errors > -1e-9)).all():
        side = "or less" if metric.higher_is_better else "or more"
        raise InputError(
            f"The metric, {metric.label}, must be finite and {metric.perfect:g} {side}, but some "
            f"predictions got {metric.quoted(np.min(errors)):.3g}."
        )
    return np.maximum(errors, 0)


def error(fitted: Any, data: Dataset, metric: MetricLike = None) -> float:
    """The error of a fitted model on `data`. It never includes a penalty.

    Parameters
    ----------
    metric : str, function or scorer, optional
        For regression "squared" (with the course's half; the default), "mse", "rmse", "mae" or
        "r2". For classes "log_loss" (the default, unless the model gives only 0s and 1s),
        "misclassification", "accuracy", "balanced_accuracy", "precision", "recall", "f1",
        "roc_auc", "average_precision" or "brier". Or any of scikit-learn's metrics and scorers,
        or your own function of (y, prediction).

    Examples
    --------
    >>> from diagkit import Linear
    >>> data = Dataset([0, 1, 2], [0.0, 3.0, 0.0], task="regression")
    >>> round(error(Linear().fit(data.X, data.y), data), 6)
    1.0
    """
    if not isinstance(data, Dataset):
        raise InputError(f"data is a {type(data).__name__}. Pass a Dataset, such as split.test.")
    # A few rows can look like the other task by chance, and the fitted model knows better.
    if hasattr(fitted, "classes_"):
        data = data.with_classes(np.asarray(fitted.classes_), "The data")
        data.classes = np.union1d(data.y, fitted.classes_)
    elif len(data) == 2 and data.y.dtype.kind in "if":
        data = Dataset(data.X, data.y, task="regression")
    check(fitted, data)
    chosen = metrics.choose(metric, data)
    if metric is None and not gives(fitted, chosen):
        chosen = MISCLASSIFICATION
    require(fitted, chosen)
    if chosen.compares and not np.ptp(data.truth):
        raise InputError(
            f"The {chosen.label} compares rows with different targets. These have one."
        )
    try:
        values = predict(fitted, data.X, data.classes, chosen.needs)
    except NotFittedError:
        raise InputError("The model is not fitted. Call model.fit(train.X, train.y).") from None
    except InputError:
        raise
    except (ValueError, TypeError) as failure:
        raise InputError(f"{type(fitted).__name__} cannot predict these rows: {failure}") from None
    if metric is None and chosen is LOG_LOSS and _is_hard(fitted, values):
        chosen = MISCLASSIFICATION
    return float(chosen.quoted(_sound(chosen.error(data.truth, chosen.read(values)), chosen)))


@dataclass(frozen=True)
class Scores:
    """The errors of several models in one exam. An error is the distance from perfect."""

    first: Any
    """The model that `estimate` speaks of."""
    exam: Exam
    train: Array
    cv: Array
    """Like `train`, of shape (models, folds)."""
    spreads: dict[int, Array]
    """For each part that it was asked for, what `spread` gives."""
    model_notes: Sequence[Sequence[str]]

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.exam.notes, *(n for e in self.model_notes for n in e)]))

    def estimate(self, part: int = CV) -> Estimate:
        """The first model's mean error, with its interval."""
        exam, value = self.exam, (self.train, self.cv)[part][0].mean()
        units = len(np.unique(exam.units[np.concatenate([fold[part] for fold in exam.folds])]))
        if exam.metric.share and exam.metric.compares:  # it rests on the rows of the rarest class
            units = min(units, np.bincount(exam.data.codes).min())
        doubt = value * float(np.linalg.norm(self.spreads[part][0]))
        usual = interval(value, doubt, units, rate=exam.metric.share)
        if part == TRAIN or not exam.metric.power:
            return usual
        beyond = overshoot(self.first, exam.data.X, self.train[0].mean(), value)
        return replace(usual, high=usual.high * exp(beyond * exam.metric.power / 2))

    def joined(self, others: Sequence[Scores]) -> Scores:
        """These models and then the others', which sat the same exam."""
        parts = [self, *others]
        return replace(
            self,
            train=np.concatenate([each.train for each in parts]),
            cv=np.concatenate([each.cv for each in parts]),
            spreads=self.spreads | {CV: np.concatenate([each.spreads[CV] for each in parts])},
            model_notes=[notes for each in parts for notes in each.model_notes],
        )


class Tally:
    """Collects the errors in one exam, as predictions come in."""

    def __init__(self, exam: Exam, models: int, spreads: Sequence[int]) -> None:
        self.exam, self.errors = exam, np.empty((2, models, len(exam.folds)))
        self.kept: dict[int, Any] = {part: [{} for _ in range(models)] for part in spreads}

    def add(self, models: list[int], fold: int, outputs: Array) -> None:
        """`outputs` are these models', for the fold's training rows and then its cv rows."""
        metric, rows = self.exam.metric, self.exam.folds[fold]
        parts = np.split(metric.read(outputs), [len(rows.train)], axis=-1)
        for part, prediction in enumerate(parts):
            errors = metric.errors(self.exam.data.truth[rows[part]], prediction)
            self.errors[part, models, fold] = errors.mean(-1) if metric.by_row else errors
            if part in self.kept:
                for model, each in zip(
                    models, errors if metric.by_row else prediction, strict=True
                ):
                    self.kept[part][model][fold] = each.copy()

    def scores(self, first: Any, notes: Sequence[Sequence[str]]) -> Scores:
        train, cv = _sound(self.errors, self.exam.metric)
        spreads = {}
        for part, kept in self.kept.items():
            rows = np.concatenate([fold[part] for fold in self.exam.folds])
            joined = [np.concatenate([each.pop(f) for f in sorted(each)], -1) for each in kept]
            spreads[part] = spread(self.exam, rows, np.array(joined))
        return Scores(first, self.exam, train, cv, spreads, notes)


def score(models: Sequence[Any], exam: Exam, spreads: Sequence[int] = ()) -> Scores:
    """Fit each model on each fold, and measure its error on both parts.

    `spreads` names the parts, TRAIN or CV, whose errors will need intervals.
    """
    tallies = [Tally(exam, len(models), spreads)]
    # Whether log loss suits someone else's classifier is only known once it has predicted.
    unsure = (
        exam.by_default and exam.metric is LOG_LOSS and any(type(m) not in OURS for m in models)
    )
    if unsure:
        tallies.append(Tally(exam.without_probabilities(), len(models), spreads))
    hard, notes = np.full(len(models), unsure), [dict[str, None]() for _ in models]
    wanted = Wanted(exam.metric.needs, exam.seed, exam.n_jobs)
    for batch in predictions(models, exam.data, exam.folds, wanted):
        for i in batch.models if unsure or batch.notes else ():
            notes[i] |= dict.fromkeys(batch.notes)
            hard[i] = hard[i] and _is_hard(models[i], batch.values)
        for fold, outputs in zip(batch.folds, batch.values, strict=True):
            for tally in tallies:
                tally.add(batch.models, fold, outputs)
    found = tallies[-1 if hard.any() else 0].scores(models[0], [*map(list, notes)])
    return replace(found, exam=replace(found.exam, by_default=False))
