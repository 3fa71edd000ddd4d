"""Precision, recall and cost along the threshold, from held-out predictions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from diagkit.course import Array, Dataset
from diagkit.course import thresholds as course
from diagkit.engine import labels
from diagkit.engine.exam import set_exam
from diagkit.engine.fitting import gives
from diagkit.engine.heldout import HeldOut, held_out
from diagkit.engine.inputs import as_data
from diagkit.engine.metrics import MISCLASSIFICATION
from diagkit.engine.repeats import repeats
from diagkit.engine.result import Result
from diagkit.engine.scoring import score
from diagkit.errors import InputError
from diagkit.lookup import late

CLEARLY = 2.0
"""Probabilities are off if their mean is this many standard errors from the true share…"""
MATERIALLY = 0.1
"""…and the gap is more than this part of the rarer class's share."""


@dataclass(frozen=True)
class Calibration:
    """The mean `predicted` probability, the `actual` share, and whether they clearly `differ`."""

    predicted: float
    actual: float
    differ: bool


@dataclass(frozen=True, eq=False, repr=False)
class ThresholdCurve(Result):
    """What flagging each row whose score is at least a threshold would do, on held-out rows.

    Attributes
    ----------
    thresholds : array
        Every score that occurs, rising.
    precision, recall, f1 : array
        One for each threshold.
    cost : array or None
        The mean cost of a row at each threshold, if `costs` were given.
    best : float
        The cheapest threshold, or else that of the highest F1. It is infinite if flagging nothing
        is cheapest.
    on : {"probability", "decision function"}
        The score. Either is higher for the `positive` class.
    roc_auc, average_precision : float
        How well the scores rank all the held-out rows. Guessing gets 0.5, and the `base_rate`.
    """

    thresholds: Array
    precision: Array
    recall: Array
    f1: Array
    cost: Array | None
    best: float
    on: Literal["probability", "decision function"]
    costs: tuple[float, float] | None
    scores: Array
    """Of each held-out row."""
    held: HeldOut
    column: int
    """The positive class's place among the sorted classes."""
    fit_notes: Sequence[str] = ()

    @property
    def positive(self) -> Any:
        """The class that is flagged."""
        return self.held.exam.data.classes.tolist()[self.column]

    @property
    def actual(self) -> Array:
        """Whether each held-out row is positive."""
        return self.held.truth == self.column

    @property
    def base_rate(self) -> float:
        """The share of the held-out rows that are positive."""
        return float(self.actual.mean())

    @cached_property
    def roc_auc(self) -> float:
        return float(course.roc_auc(self.actual, self.scores))

    @cached_property
    def average_precision(self) -> float:
        return float(course.average_precision(self.actual, self.scores))

    @cached_property
    def calibration(self) -> Calibration | None:
        """Whether the probabilities are right on average; None for a decision function."""
        if self.on != "probability":
            return None
        misses, share = self.scores - self.actual, self.base_rate
        by_unit = np.bincount(self.held.exam.units[self.held.rows], misses - misses.mean())
        standard_error = np.linalg.norm(by_unit) / len(misses)
        allowed = max(CLEARLY * standard_error, MATERIALLY * min(share, 1 - share))
        return Calibration(float(self.scores.mean()), share, bool(abs(misses.mean()) > allowed))

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What changes the meaning of the curve. The rows are searched when this is first read."""
        return (*self.fit_notes, *repeats(self.held.exam.data, self.held.exam.folds))

    def __str__(self) -> str:
        return late("display.thresholds.worded")(self)

    def plot(self, ax: Any = None) -> Any:
        """Precision, recall, and F1 or cost, with the best threshold and the model's own."""
        return late("display.thresholds.curve")(self, ax)

    def to_frame(self) -> pd.DataFrame:
        """A row for each threshold."""
        columns = {"precision": self.precision, "recall": self.recall, "f1": self.f1}
        if self.cost is not None:
            columns["cost"] = self.cost
        return pd.DataFrame(columns, pd.Index(self.thresholds, name="threshold"))


def threshold_curve(
    model: Any,
    data: Any,
    y: Any = None,
    *,
    positive: Any = None,
    costs: tuple[float, float] | None = None,
    cv: Any = None,
    seed: int = 0,
    n_jobs: int | None = None,
) -> ThresholdCurve:
    """Where to draw the line between two classes, judged on rows that the model did not see.

    The formulas are in `dk.course.thresholds`.

    Parameters
    ----------
    model, data, y, cv, seed, n_jobs
        As for `evaluate`. The model must give probabilities or a decision function.
    positive : optional
        The class to flag. By default it is the rarer.
    costs : (float, float), optional
        The price of a miss, and that of a false alarm. Without them, F1 picks the best threshold.

    Examples
    --------
    >>> from diagkit import Logistic, sample
    >>> careful = threshold_curve(Logistic(), sample("cancer"), costs=(20, 1))
    >>> careful.positive, careful.best < 0.5
    ('malignant', True)
    """
    prices = None if costs is None else _prices(costs)
    # Any classifier can be scored by misclassification, and on any fold.
    exam = set_exam([model], as_data(model, data, y), cv, MISCLASSIFICATION, seed, n_jobs)
    _require_two_classes(exam.data)
    column = rarer(exam.data) if positive is None else _named(positive, exam.data)
    if not gives(model, "scores"):
        raise InputError(
            f"{type(model).__name__} gives neither probabilities nor a decision function, so it "
            "has no threshold to move. Use a model that has predict_proba or decision_function."
        )
    scores = score([model], exam, keep=True)
    return curve_of(held_out(scores), column, prices, scores.notes)


def curve_of(
    held: HeldOut,
    column: int,
    costs: tuple[float, float] | None = None,
    notes: Sequence[str] = (),
) -> ThresholdCurve:
    """The curve that flags the class at `column`, from predictions already made."""
    actual = held.truth == column
    if actual.all() or not actual.any():
        raise InputError(
            "The cv rows are all of one class, so no threshold can be judged. It takes more rows "
            "of the other class, or a split that holds some of them out."
        )
    ranking = held.scores if held.probabilities is None else held.probabilities
    assert ranking is not None
    scores = ranking[:, column].copy()
    thresholds = np.unique(scores)
    counts = course.counts_along(actual, scores, thresholds)
    f1 = course.f1(counts)
    if costs is None:
        cost, best = None, thresholds[f1.argmax()]
    else:
        cost = course.cost(counts, *costs) / len(actual)
        of_flagging_nothing = costs[0] * actual.sum() / len(actual)
        best = np.inf if of_flagging_nothing < cost.min() else thresholds[cost.argmin()]
    return ThresholdCurve(
        thresholds=thresholds,
        precision=course.precision(counts),
        recall=course.recall(counts),
        f1=f1,
        cost=cost,
        best=float(best),
        on="decision function" if held.probabilities is None else "probability",
        costs=costs,
        scores=scores,
        held=held,
        column=column,
        fit_notes=notes,
    )


def has_curve(held: HeldOut) -> bool:
    """Whether these are scores for two classes, with rows of each."""
    if held.scores is None or len(held.exam.data.classes) != 2:
        return False
    return bool(np.ptp(held.truth))


def rarer(data: Dataset) -> int:
    """The place of the rarer of two classes. If they are as common, it is the second."""
    return 0 if data.codes.mean() > 0.5 else 1


def _require_two_classes(data: Dataset) -> None:
    if data.task == "regression":
        raise InputError(
            "A threshold parts two classes, but the target is a quantity. To flag high values, "
            "make the target y > limit, and use a classifier such as dk.Logistic()."
        )
    if len(data.classes) != 2:
        raise InputError(
            f"A threshold parts two classes, but the target has {len(data.classes)}. To flag one "
            f"against the rest, make the target y == {data.classes.tolist()[0]!r}, for instance."
        )


def _named(positive: Any, data: Dataset) -> int:
    """The place of the class that the user means. True, 1, 1.0 and "1" are one."""
    classes = data.classes.tolist()
    for key in (str, labels.number):
        keys = [key(name) for name in classes]
        if np.isscalar(positive) and key(positive) in keys:
            return keys.index(key(positive))
    raise InputError(f"positive is {positive!r}. It must be {classes[0]!r} or {classes[1]!r}.")


def _prices(costs: Any) -> tuple[float, float]:
    pair = list(costs) if isinstance(costs, tuple | list) or np.ndim(costs) == 1 else []
    if len(pair) == 2 and all(isinstance(each, Real) for each in pair):
        miss, false_alarm = map(float, pair)
        if miss >= 0 and false_alarm >= 0 and 0 < miss + false_alarm < np.inf:
            return miss, false_alarm
    raise InputError(
        f"costs is {costs!r}. Give the price of a miss and that of a false alarm, such as (10, 1): "
        "two finite numbers, neither negative and not both 0."
    )
