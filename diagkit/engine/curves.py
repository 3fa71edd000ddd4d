"""The two curves, for any model and metric. The loops are in `diagkit.course.curves`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from diagkit import course
from diagkit.course import Array, Data
from diagkit.engine.exam import set_exam
from diagkit.engine.metrics import MetricLike
from diagkit.engine.result import Scored
from diagkit.engine.scoring import Examiner
from diagkit.errors import InputError, unknown, whole
from diagkit.lookup import late
from diagkit.wording import number

SYMBOLS = {"lam": "λ", "m": "training rows m"}
POINTS = 8
"""How many sizes a learning curve has by default."""


def validation_curve(
    model: Any,
    data: Data,
    param: str,
    values: Iterable[Any],
    *,
    cv: Any = None,
    metric: MetricLike = None,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Curve:
    """J_train and J_cv as the setting `param` takes each of `values`.

    For each value and each fold, a copy of the model is fitted on the training rows, and scored on
    them and on the cv rows. `dk.course.validation_curve` and `dk.course.measure` are that loop.

    In a Pipeline, name the step too: "ridge__alpha". See `evaluate` for the other arguments.

    Examples
    --------
    >>> from diagkit import Linear, sample
    >>> validation_curve(Linear(), sample("wave", m=30), "degree", [1, 4, 20]).best
    4
    """
    values = _listed("values", values)
    exam = set_exam([model], data, cv, metric, seed, n_jobs)
    if param not in (known := model.get_params()):
        raise unknown("setting", param, known)
    examiner = Examiner(exam)  # stands in for course.measure, with any metric and the shortcuts
    errors = course.validation_curve(model, exam.data, param, values, exam.folds, examiner)
    return _curve(param, values, errors, examiner)


def learning_curve(
    model: Any,
    data: Data,
    sizes: Iterable[float] | None = None,
    *,
    cv: Any = None,
    metric: MetricLike = None,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Curve:
    """J_train and J_cv as the training set grows.

    For each size m and each fold, a copy of the model is fitted on m of the training rows. J_train
    is its error on those m rows, and J_cv its error on all the cv rows. `dk.course.learning_curve`
    and `dk.course.measure` are that loop.

    `sizes` are numbers of rows, or shares of the most that a fold has. See `evaluate` for the other
    arguments.

    Examples
    --------
    >>> from diagkit import Linear, sample
    >>> learning_curve(Linear(degree=3), sample("wave"), [10, 40]).values
    (10, 40)
    """
    exam = set_exam([model], data, cv, metric, seed, n_jobs)
    least = 1 if exam.data.task == "regression" else len(exam.data.classes)
    most = min(len(fold.train) for fold in exam.folds)
    wanted = _usual_sizes(least, most) if sizes is None else _given_sizes(sizes, least, most)
    examiner = Examiner(exam)  # stands in for course.measure, with any metric and the shortcuts
    while True:
        try:
            errors = course.learning_curve(model, exam.data, wanted, exam.folds, seed, examiner)
            return _curve("m", wanted, errors, examiner)
        except InputError:
            if sizes is not None or len(wanted) == 1:
                raise
            wanted = wanted[1:]  # too few rows for this model, such as fewer than its neighbours


def _usual_sizes(least: int, most: int) -> tuple[int, ...]:
    first = max(most // POINTS, 2 * least, POINTS)
    first = min(first, max(most // 2, least), most)
    return tuple(np.unique(np.linspace(first, most, POINTS).round().astype(int)).tolist())


def _given_sizes(sizes: Iterable[float], least: int, most: int) -> tuple[int, ...]:
    wanted = _listed("sizes", sizes)
    if any(isinstance(s, float) for s in wanted) and all(isinstance(s, Real) for s in wanted):
        shares = max(wanted) <= 1 and min(wanted) > 0
        wanted = tuple(max(round(s * most), least) if shares else round(s) for s in wanted)
    for size in wanted:
        if not least <= whole("Each size", size) <= most:
            why = "one for each class" if size < least else "the training rows of a fold"
            raise InputError(f"A size must be from {least} to {most} ({why}), not {size}.")
    return wanted


def _listed(name: str, values: Iterable[Any]) -> tuple[Any, ...]:
    if isinstance(values, str) or not np.iterable(values) or not (listed := list(values)):
        raise InputError(f"{name} must be a list with one item or more, not {values!r}.")
    return tuple(each.item() if isinstance(each, np.generic) else each for each in listed)


def _curve(param: str, values: Any, errors: tuple[Array, Array], examiner: Examiner) -> Curve:
    train, cv = map(examiner.exam.metric.quoted, errors)
    return Curve(param, values, train, cv, exam=examiner.exam, fit_notes=examiner.notes)


@dataclass(frozen=True, eq=False, repr=False)
class Curve(Scored):
    """Errors at each of the `values` of `param`. `train` and `cv` have a column for each fold."""

    param: str
    values: tuple[Any, ...]
    train: Array
    cv: Array

    @property
    def best(self) -> Any:
        """The value with the best mean on the cv rows."""
        return self.values[self._best(self.cv.mean(1))]

    @property
    def symbol(self) -> str:
        """What the lessons call `param`."""
        return SYMBOLS.get(self.param, self.param)

    def __str__(self) -> str:
        train, cv, metric = self.train.mean(1), self.cv.mean(1), self.exam.metric
        if self.param == "m":
            at = int(np.argmax(self.values))
            where = f"With {self.values[at]:,} rows"
        else:
            at = self._best(cv)
            shown = f"{self.best:.4g}" if isinstance(self.best, float) else self.best
            where = f"Best at {self.symbol} = {shown}"
        both = f"{metric.on('train')} {number(train[at])}, {metric.on('cv')} {number(cv[at])}"
        lines = [f"{where}: {both} ({self.metric})."]
        if self.param != "m" and self._best_is_at_an_edge():
            lines.append("That is the edge of the values tried. A better one may lie beyond it.")
        return "\n".join([*lines, *self._remarks(cv[at])])

    def _best_is_at_an_edge(self) -> bool:
        if len(self.values) < 3 or not all(isinstance(each, Real) for each in self.values):
            return False
        # Nothing lies beyond a λ of 0 or a degree of 1.
        return self.best in (min(self.values), max(self.values)) and self.best not in (0, 1)

    def plot(self, ax: Any = None, **how: Any) -> Any:
        """Both errors, with a band for their spread over the folds. `how` goes to `plots.curve`."""
        return late("display.results.curve")(self, ax, **how)

    def to_frame(self) -> pd.DataFrame:
        """A row for each value: the mean errors, and their standard deviations over the folds."""
        means = {"train": self.train.mean(1), "cv": self.cv.mean(1)}
        spreads = {"train_sd": self.train.std(1), "cv_sd": self.cv.std(1)}
        index = pd.Index(pd.Series(self.values, dtype=object if None in self.values else None))
        return pd.DataFrame(means | spreads, index=index.rename(self.param))
