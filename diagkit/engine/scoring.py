"""From predictions to errors, fold by fold and row by row."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import exp
from typing import Any, NamedTuple

import numpy as np
from sklearn.exceptions import NotFittedError

from diagkit.course import Array, Dataset, Fold
from diagkit.course.model import Model
from diagkit.engine import metrics
from diagkit.engine.estimates import Estimate, interval
from diagkit.engine.exam import Exam, require
from diagkit.engine.fitting import check, gives, predict
from diagkit.engine.labels import with_classes
from diagkit.engine.metrics import Metric, MetricLike, Needs
from diagkit.engine.predicting import predictions
from diagkit.engine.shortcuts import Predicted
from diagkit.engine.spread import spread
from diagkit.engine.tails import overshoot
from diagkit.errors import InputError

TRAIN, CV = 0, 1
CLASS_OUTPUTS: list[Needs] = ["labels", "probabilities", "scores"]


def _is_hard(model: Any, *outputs: Array) -> bool:
    """Whether its probabilities are all 0 or 1 by nature. The course's are so only by rounding."""
    return not isinstance(model, Model) and all(np.isin(each, (0, 1)).all() for each in outputs)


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

    The formulas are in `dk.course.costs`.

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
    if getattr(fitted, "classes_", None) is not None:
        data = with_classes(data, np.asarray(fitted.classes_), "The data")
        data = data.changed(classes=np.union1d(data.y, fitted.classes_))
    elif len(data) == 2 and data.y.dtype.kind in "if":
        data = Dataset(data.X, data.y, task="regression")
    check(fitted, data)
    chosen = metrics.choose(metric, data)
    if metric is None and chosen.if_hard and not gives(fitted, chosen.needs):
        chosen = chosen.if_hard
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
    if metric is None and chosen.if_hard and _is_hard(fitted, values):
        chosen = chosen.if_hard
    return float(chosen.quoted(_sound(chosen.error(data.truth, chosen.read(values)), chosen)))


class Outputs(NamedTuple):
    """What one model gave on one fold: for the training rows, and of each kind for the cv rows."""

    train: Array
    cv: dict[Needs, Array]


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
    outputs: Sequence[Sequence[Outputs]]
    """For each model, those of each fold, if they were kept."""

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

    def only(self, i: int) -> Scores:
        """The scores of one of the models, with the spread of its cv error."""
        one = slice(i, i + 1)
        kept = self.model_notes[one], self.outputs[one]
        return Scores(
            self.first, self.exam, self.train[one], self.cv[one], {CV: self.spreads[CV][one]}, *kept
        )

    def joined(self, others: Sequence[Scores]) -> Scores:
        """These models and then the others', which sat the same exam."""
        parts = [self, *others]
        return replace(
            self,
            train=np.concatenate([each.train for each in parts]),
            cv=np.concatenate([each.cv for each in parts]),
            spreads=self.spreads | {CV: np.concatenate([each.spreads[CV] for each in parts])},
            model_notes=[notes for each in parts for notes in each.model_notes],
            outputs=[outputs for each in parts for outputs in each.outputs],
        )


class Tally:
    """Collects the errors in one exam, as predictions come in."""

    def __init__(self, exam: Exam, models: int, spreads: Sequence[int]) -> None:
        self.exam, self.errors = exam, np.empty((2, models, len(exam.folds)))
        self.kept: dict[int, Any] = {part: [{} for _ in range(models)] for part in spreads}

    def add(self, batch: Predicted) -> None:
        metric, truth = self.exam.metric, self.exam.data.truth
        for part, stacked in ((TRAIN, batch.train), (CV, batch.cv)):
            for k, prediction in zip(batch.folds, metric.read(stacked), strict=True):
                errors = metric.errors(truth[self.exam.folds[k][part]], prediction)
                self.errors[part, batch.models, k] = errors.mean(-1) if metric.by_row else errors
                if part in self.kept:
                    needed = errors if metric.by_row else prediction
                    for i, each in zip(batch.models, needed, strict=True):
                        self.kept[part][i][k] = each.copy()

    def scores(
        self, first: Any, notes: Sequence[Sequence[str]], outputs: Sequence[Sequence[Outputs]]
    ) -> Scores:
        train, cv = _sound(self.errors, self.exam.metric)
        spreads = {}
        for part, kept in self.kept.items():
            rows = np.concatenate([fold[part] for fold in self.exam.folds])
            joined = [np.concatenate([each.pop(f) for f in sorted(each)], -1) for each in kept]
            spreads[part] = spread(self.exam, rows, np.array(joined))
        return Scores(first, self.exam, train, cv, spreads, notes, outputs)


def score(
    models: Sequence[Any], exam: Exam, spreads: Sequence[int] = (), keep: bool = False
) -> Scores:
    """Fit each model on each fold, and measure its error on both parts.

    `spreads` names the parts, TRAIN or CV, whose errors will need intervals. With `keep`, the
    predictions are kept too.
    """
    tallies = [Tally(exam, len(models), spreads)]
    # Whether log loss suits someone else's classifier is only known once it has predicted.
    may_be_hard = set()
    if exam.by_default and exam.metric.if_hard:
        may_be_hard = {i for i, model in enumerate(models) if not isinstance(model, Model)}
    if may_be_hard:
        tallies.append(Tally(exam.without_probabilities(), len(models), spreads))
    notes: list[list[str]] = [[] for _ in models]
    kinds: list[Needs] = ["values"] if exam.data.task == "regression" else CLASS_OUTPUTS
    kept: list[dict[int, Outputs]] = [{} for _ in models]
    how = exam.metric.needs, exam.seed, exam.n_jobs, kinds if keep else ()
    for batch in predictions(models, exam.data, exam.folds, *how):
        for i in batch.models:
            notes[i] += batch.notes
            if i in may_be_hard and not _is_hard(models[i], batch.train, batch.cv):
                may_be_hard.remove(i)
        for tally in tallies:
            tally.add(batch)
        if keep:
            for (f, k), (j, i) in product(enumerate(batch.folds), enumerate(batch.models)):
                # The probabilities that a shortcut gives serve as every kind of prediction.
                cv = batch.also or dict.fromkeys(kinds, batch.cv[f, j])
                kept[i][k] = Outputs(batch.train[f, j], cv)
    outputs = [[each[k] for k in sorted(each)] for each in kept]
    found = tallies[1 if may_be_hard else 0].scores(models[0], notes, outputs)
    return replace(found, exam=replace(found.exam, by_default=False))


class Examiner:
    """Does the job of `course.measure` for any model and metric, and keeps what else it learns."""

    def __init__(self, exam: Exam) -> None:
        self.exam = exam
        self.notes: tuple[str, ...] = ()

    def __call__(
        self, models: Sequence[Any], data: Dataset, folds: Sequence[Fold]
    ) -> tuple[Array, Array]:
        for model in models:
            require(model, self.exam.metric)
        scores = score(models, replace(self.exam, data=data, folds=folds))
        self.exam, self.notes = replace(scores.exam, folds=self.exam.folds), scores.notes
        return scores.train, scores.cv
