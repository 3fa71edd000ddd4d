"""One model's training and cross-validation error."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from diagkit import plots
from diagkit.data import Array, Data
from diagkit.evaluation.estimates import Estimate
from diagkit.evaluation.exam import Exam, set_exam
from diagkit.evaluation.repeats import repeats
from diagkit.evaluation.scoring import CV, TRAIN, score
from diagkit.metrics import MetricLike
from diagkit.report import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Scored(Result):
    """A result that was measured in an exam. Its numbers are as people quote the metric."""

    _exam: Exam = field(kw_only=True)
    _notes: Sequence[str] | None = field(default=None, kw_only=True)

    @property
    def metric(self) -> str:
        """What the numbers measure."""
        return self._exam.metric.label

    @cached_property
    def baseline(self) -> float:
        """What ignoring every column would score."""
        return self._exam.metric.quoted(self._exam.baseline)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What changes the meaning of the errors. The rows are searched when this is first read."""
        if self._notes is None:
            return ()
        return (*self._notes, *repeats(self._exam.data, self._exam.folds))

    def _named(self, part: str) -> str:
        """J_train or J_cv. J is a cost, so a score goes by the part's name alone."""
        return part if self._exam.metric.higher_is_better else f"J_{part}"

    def _best(self, values: Array) -> int:
        return int(self._exam.metric.distance(values).argmin())

    def _loses(self, value: float) -> bool:
        return bool(self._exam.metric.distance(value) > self._exam.baseline * (1 + 1e-9))

    def _remarks(self, value: float) -> list[str]:
        """The notes, after a sentence if `value` is worse than knowing nothing."""
        if not self._loses(value):
            return list(self.notes)
        return [
            "That is worse than the baseline: ignoring every column and predicting the mean, or "
            f"the commonest class, scores {plots.number(self.baseline)}.",
            *self.notes,
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Scored):
    """A model's errors, each with a 90% interval, and the `baseline` of predicting the mean."""

    train: Estimate
    cv: Estimate
    train_folds: Array
    cv_folds: Array

    def __str__(self) -> str:
        both = f"{self._named('train')} {self.train}, {self._named('cv')} {self.cv}"
        first = f"{both}: {self.metric}, with 90% intervals."
        return "\n".join([first, *self._remarks(self.cv.value)])

    def plot(self, ax: Axes | None = None) -> Axes:
        """Both errors with their intervals, beside the baseline."""
        nothing = Estimate(self.baseline, self.baseline, self.baseline)
        rows = {self._named("train"): self.train, self._named("cv"): self.cv, "baseline": nothing}
        ax = plots.intervals(rows, ax=ax, xlabel=self.metric)
        if not self._exam.metric.higher_is_better:
            ax.set_xlim(left=0)
        return ax

    def to_frame(self) -> pd.DataFrame:
        """A row for each fold."""
        return pd.DataFrame({"train": self.train_folds, "cv": self.cv_folds}).rename_axis("fold")


def evaluate(
    model: Any,
    data: Data,
    *,
    cv: Any = None,
    metric: MetricLike = None,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Evaluation:
    """Fit copies of `model`, and measure their error on rows that they did and did not see.

    Parameters
    ----------
    model : estimator
        One of ours, or any of scikit-learn's. It is never changed.
    data : Dataset or Split
        A Split is fitted on train and scored on cv. A Dataset is cut into folds.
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
    scores = score([model], set_exam([model], data, cv, metric, seed, n_jobs), [TRAIN, CV])
    chosen = scores.exam.metric
    return Evaluation(
        scores.estimate(TRAIN).quoted(chosen),
        scores.estimate(CV).quoted(chosen),
        chosen.quoted(scores.train[0]),
        chosen.quoted(scores.cv[0]),
        _exam=scores.exam,
        _notes=scores.notes,
    )
