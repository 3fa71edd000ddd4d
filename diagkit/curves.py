"""Errors along a setting, and along the number of training rows."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from diagkit import plots
from diagkit.data import Array, Data
from diagkit.errors import InputError, whole
from diagkit.evaluation import Exam, Scored, Scores, score, set_exam, variants
from diagkit.evaluation.exam import require
from diagkit.folds import shrink
from diagkit.metrics import MetricLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SYMBOLS = {"lam": "λ", "m": "training rows m"}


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

    def __str__(self) -> str:
        train, cv, learning = self.train.mean(1), self.cv.mean(1), self.param == "m"
        at = int(np.argmax(self.values) if learning else self._best(cv))
        value = self.values[at]
        shown = f"{value:.4g}" if isinstance(value, float) else value
        where = f"With {value:,} rows" if learning else f"Best at {self._name} = {shown}"
        parts = {"train": train[at], "cv": cv[at]}
        both = ", ".join(f"{self._named(part)} {plots.number(x)}" for part, x in parts.items())
        lines = [f"{where}: {both} ({self.metric})."]
        numeric = not learning and len(cv) > 2 and all(isinstance(v, Real) for v in self.values)
        if numeric and value in (min(self.values), max(self.values)) and value not in (0, 1):
            lines.append("That is the edge of the values tried. A better one may lie beyond it.")
        return "\n".join([*lines, *self._remarks(cv[at])])

    @property
    def _name(self) -> str:
        return SYMBOLS.get(self.param, self.param)

    def plot(self, ax: Axes | None = None, **how: Any) -> Axes:
        """Both errors, with a band for their spread over the folds. `how` goes to `plots.curve`."""
        metric = self._exam.metric
        best = "best cv" if metric.higher_is_better else "lowest J_cv"
        mark = {} if self.param == "m" else {best: self.best}
        perfect = metric.perfect if metric.higher_is_better else None
        how = {"xlabel": self._name, "ylabel": self.metric, "mark": mark, "perfect": perfect} | how
        ax = plots.curve(self.values, {"train": self.train, "cv": self.cv}, ax=ax, **how)
        if all(map(self._loses, self.cv.mean(1))):
            plots.level(self.baseline, "baseline", ax=ax)
        return ax

    def to_frame(self) -> pd.DataFrame:
        """A row for each value: the mean errors, and their standard deviations over the folds."""
        means = {"train": self.train.mean(1), "cv": self.cv.mean(1)}
        spreads = {"train_sd": self.train.std(1), "cv_sd": self.cv.std(1)}
        index = pd.Index(pd.Series(self.values, dtype=object if None in self.values else None))
        return pd.DataFrame(means | spreads, index=index.rename(self.param))


def _listed(name: str, values: Iterable[Any]) -> tuple[Any, ...]:
    if isinstance(values, str) or not np.iterable(values) or not (listed := list(values)):
        raise InputError(f"{name} must be a list with one item or more, not {values!r}.")
    return tuple(each.item() if isinstance(each, np.generic) else each for each in listed)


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
    """Training and cv error as the setting `param` takes each of `values`.

    In a Pipeline, name the step too: "ridge__alpha". See `evaluate` for the other arguments.

    Examples
    --------
    >>> from diagkit import Linear, sample
    >>> validation_curve(Linear(), sample("wave", m=30), "degree", [1, 4, 20]).best
    4
    """
    values = _listed("values", values)
    exam = set_exam([model], data, cv, metric, seed, n_jobs)
    models = variants(model, param, values)
    for each in models:
        require(each, exam.metric)
    scores = score(models, exam)
    return _curve(param, values, scores, scores.exam)


def _curve(param: str, values: tuple[Any, ...], scores: Scores, exam: Exam) -> Curve:
    errors = (each.reshape(len(values), -1) for each in (scores.train, scores.cv))
    return Curve(param, values, *map(exam.metric.quoted, errors), _exam=exam, _notes=scores.notes)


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
    """Training and cv error as the training set grows.

    J_train is measured on the rows used, and J_cv on all the cv rows. `sizes` are numbers of rows,
    or shares of the most that a fold has. See `evaluate` for the other arguments.

    Examples
    --------
    >>> from diagkit import Linear, sample
    >>> learning_curve(Linear(degree=3), sample("wave"), [10, 40]).values
    (10, 40)
    """
    exam = set_exam([model], data, cv, metric, seed, n_jobs)
    rows, folds = exam.data, exam.folds
    most = min(len(fold.train) for fold in folds)
    least = 1 if rows.task == "regression" else len(rows.classes)
    if default := sizes is None:
        first = min(max(most // 8, 2 * least, 8), max(most // 2, least), most)
        sizes = np.unique(np.linspace(first, most, 8).round().astype(int))
    wanted = _listed("sizes", sizes)
    if any(isinstance(s, float) for s in wanted) and all(isinstance(s, Real) for s in wanted):
        shares = max(wanted) <= 1 and min(wanted) > 0
        wanted = tuple(max(round(s * most), least) if shares else round(s) for s in wanted)
    for size in wanted:
        if not least <= whole("Each size", size) <= most:
            why = "one for each class" if size < least else "the training rows of a fold"
            raise InputError(f"A size must be from {least} to {most} ({why}), not {size}.")
    while True:
        try:
            scores = score([model], replace(exam, folds=shrink(rows, folds, wanted, seed)))
            return _curve("m", wanted, scores, replace(scores.exam, folds=folds))
        except InputError:
            if not default or len(wanted) == 1:
                raise
            wanted = wanted[1:]  # too few rows for this model, such as fewer than its neighbours
