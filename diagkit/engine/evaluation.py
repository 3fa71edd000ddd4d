"""One model's training and cross-validation error."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import pandas as pd

from diagkit.course import Array
from diagkit.engine.estimates import Estimate
from diagkit.engine.exam import set_exam
from diagkit.engine.inputs import as_data
from diagkit.engine.metrics import MetricLike
from diagkit.engine.result import Scored
from diagkit.engine.scoring import CV, TRAIN, score
from diagkit.lookup import late


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Scored):
    """A model's errors, each with a 90% interval, and the `baseline` of predicting the mean."""

    train: Estimate
    cv: Estimate
    train_folds: Array
    cv_folds: Array

    def __str__(self) -> str:
        both = f"{self.exam.metric.on('train')} {self.train}, {self.exam.metric.on('cv')} {self.cv}"
        first = f"{both}: {self.metric}, with 90% intervals."
        return "\n".join([first, *self._remarks(self.cv.value)])

    def plot(self, ax: Any = None) -> Any:
        """Both errors with their intervals, beside the baseline."""
        return late("display.results.evaluation")(self, ax)

    def to_frame(self) -> pd.DataFrame:
        """A row for each fold."""
        return pd.DataFrame({"train": self.train_folds, "cv": self.cv_folds}).rename_axis("fold")


def evaluate(
    model: Any,
    data: Any,
    y: Any = None,
    *,
    cv: Any = None,
    metric: MetricLike = None,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Evaluation:
    """Fit copies of `model`, and measure their error on rows that they did and did not see.

    The loop is `dk.course.measure`.

    Parameters
    ----------
    model : estimator
        One of ours, or any of scikit-learn's. It is never changed.
    data : Dataset or Split
        A Split is fitted on train and scored on cv. A Dataset is cut into folds.
    y : array, optional
        The target. `data` is then X, as in scikit-learn.
    cv : int or splitter, optional
        The number of folds (five by default), or a scikit-learn splitter.
    metric : str or function, optional
        As for `error`.
    seed : int
        Chooses the folds, and any randomness that the model leaves open.
    n_jobs : int, optional
        How many cores a slow estimator may use; -1 means all.

    Examples
    --------
    >>> from diagkit import Linear, sample
    >>> wiggly = evaluate(Linear(degree=12), sample("wave", m=20))
    >>> wiggly.cv.value > 10 * wiggly.train.value
    True
    """
    scores = score(
        [model], set_exam([model], as_data(model, data, y), cv, metric, seed, n_jobs), [TRAIN, CV]
    )
    chosen = scores.exam.metric
    return Evaluation(
        scores.estimate(TRAIN).quoted(chosen),
        scores.estimate(CV).quoted(chosen),
        chosen.quoted(scores.train[0]),
        chosen.quoted(scores.cv[0]),
        exam=scores.exam,
        fit_notes=scores.notes,
    )
