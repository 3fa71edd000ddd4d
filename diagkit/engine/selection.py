"""Choosing among models on the cv rows, and keeping the test rows for the end."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import pandas as pd

from diagkit import course
from diagkit.course import Array, Dataset, Split
from diagkit.engine.exam import set_exam
from diagkit.engine.fitting import describe, fit
from diagkit.engine.inputs import as_data
from diagkit.engine.metrics import MetricLike
from diagkit.engine.result import Scored
from diagkit.engine.scoring import Examiner, error
from diagkit.errors import InputError
from diagkit.lookup import late
from diagkit.wording import number


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Scored):
    """The `best` candidate, fitted on train, and each candidate's `train` and `cv` error."""

    best: Any
    names: tuple[str, ...]
    train: Array
    cv: Array
    _test: Dataset | None
    _asked: MetricLike

    @cached_property
    def test(self) -> float:
        """The best model's test error. Nothing looks at the test rows until this is read."""
        if self._test is None:
            raise InputError("This Split has no test part. Split three ways to get one.")
        return error(self.best, self._test, self._asked)

    def __str__(self) -> str:
        at = self._best(self.cv)
        error = f"{self.exam.metric.on('cv')} {number(self.cv[at])}"
        best = f"Best of {len(self.cv)}: {self.names[at]}, with {error}"
        return "\n".join([f"{best} ({self.metric}).", *self._remarks(self.cv[at])])

    def plot(self, ax: Any = None) -> Any:
        """Each candidate's errors, with the winner marked."""
        return late("display.results.selection")(self, ax)

    def to_frame(self) -> pd.DataFrame:
        """A row for each candidate."""
        return pd.DataFrame(
            {"train": self.train, "cv": self.cv}, pd.Index(self.names, name="model")
        )


def select(
    models: Iterable[Any] | Mapping[Any, Any],
    split: Split,
    *,
    metric: MetricLike = None,
    n_jobs: int | None = None,
) -> Selection:
    """Fit each model on `split.train`, and choose the one with the lowest error on `split.cv`.

    `models` is a list, or a dict that names them. The rule is `dk.course.select`.

    Examples
    --------
    >>> from diagkit import Linear, sample, split
    >>> select([Linear(degree=1), Linear(degree=4)], split(sample("wave"))).best
    Linear(degree=4, lam=0.0)
    """
    if not isinstance(split, Split):
        raise InputError(f"split is a {type(split).__name__}. Make one with dk.split(data).")
    if hasattr(models, "fit") or not isinstance(models, Iterable):
        raise InputError("models must be a list of candidates. Put a single one in brackets.")
    candidates = list(models.values() if isinstance(models, Mapping) else models)
    if not candidates:
        raise InputError("models is empty. Give at least one candidate.")
    names = tuple(map(str, models) if isinstance(models, Mapping) else map(describe, candidates))
    split = cast(Split, as_data(candidates[0], split))
    examiner = Examiner(set_exam(candidates, split, metric=metric, n_jobs=n_jobs))
    winner, *errors = course.select(
        candidates, examiner.exam.data, examiner.exam.folds[0], examiner
    )
    best, _ = fit(winner, split.train)
    exam = examiner.exam
    train, cv = map(exam.metric.quoted, errors)
    asked = exam.metric if metric is None else metric
    return Selection(best, names, train, cv, split.test, asked, exam=exam, fit_notes=examiner.notes)
