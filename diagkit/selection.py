"""Choosing among models on the cv rows, and keeping the test rows for the end."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from diagkit import plots
from diagkit.data import Array, Dataset, Split
from diagkit.errors import InputError
from diagkit.evaluation import Scored, describe, error, fit, score, set_exam
from diagkit.metrics import MetricLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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
        error = f"{self._named('cv')} {plots.number(self.cv[at])}"
        best = f"Best of {len(self.cv)}: {self.names[at]}, with {error}"
        return "\n".join([f"{best} ({self.metric}).", *self._remarks(self.cv[at])])

    def plot(self, ax: Axes | None = None) -> Axes:
        """Each candidate's errors, with the winner marked."""
        pieces = [re.split(r"^\w+\(|, (?=\w+=)|\)$", name) for name in self.names]
        alike = len({name.partition("(")[0] for name in self.names}) == 1
        shared = set(pieces[0]).intersection(*pieces)
        differences = [", ".join(p for p in each if p not in shared) for each in pieces]
        names = differences if alike and all(differences) else list(self.names)
        names = [name if len(name) < 30 else f"{name[:28]}…" for name in names]
        if len(set(names)) < len(names):
            names = [f"{i + 1}. {name}" for i, name in enumerate(names)]
        errors, mark = {"train": self.train, "cv": self.cv}, {"chosen": names[self._best(self.cv)]}
        metric = self._exam.metric
        perfect = metric.perfect if metric.higher_is_better else None
        labels: Any = {"xlabel": "candidate", "ylabel": self.metric}
        ax = plots.curve(names, errors, ax=ax, mark=mark, perfect=perfect, **labels)
        if all(map(self._loses, self.cv)):
            plots.level(self.baseline, "baseline", ax=ax)
        return ax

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

    `models` is a list, or a dict that names them.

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
    scores = score(candidates, set_exam(candidates, split, metric=metric, n_jobs=n_jobs))
    best, _ = fit(candidates[scores.cv.argmin()], split.train)
    exam, chosen = scores.exam, scores.exam.metric
    train, cv = chosen.quoted(scores.train[:, 0]), chosen.quoted(scores.cv[:, 0])
    asked = chosen if metric is None else metric
    return Selection(best, names, train, cv, split.test, asked, _exam=exam, _notes=scores.notes)
