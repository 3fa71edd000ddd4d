"""Things in the data that change what the errors mean."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from diagkit.advice import tuning
from diagkit.course import Dataset, Fold, generator
from diagkit.course.folds import mixed
from diagkit.engine.estimators import Linear, Logistic
from diagkit.engine.exam import Exam
from diagkit.engine.kinds import is_text
from diagkit.engine.metrics import MISCLASSIFICATION, SQUARED
from diagkit.engine.repeats import LEAST_ROWS, repeats, unlike
from diagkit.engine.scoring import score
from diagkit.tables.ids import is_id


def pitfalls(data: Dataset, folds: Sequence[Fold], reads_text: bool = False) -> list[str]:
    """A sentence for each thing found. To a model that `reads_text`, no text is an id."""
    if len(data) < LEAST_ROWS:
        return []
    ids = [] if data.X.shape[1] == 1 else list(_ids(data, reads_text))
    said = [
        f"Column {data.names[j]!r} looks like an id. It says nothing about new rows, and it gives "
        "the target away if the table was sorted. Leave it out."
        for j in ids
    ]
    said += [
        f"Column {data.names[j]!r} almost gives the target away by itself, and the other columns "
        "do far worse. If it is only known after the outcome, it is a leak and every error "
        "here is too low: leave it out."
        for j in _leaks(data)
        if j not in ids
    ]
    return said + repeats(data, folds)


def _ids(data: Dataset, reads_text: bool) -> Iterator[int]:
    for j, (_, column) in enumerate(pd.DataFrame(data.X).items()):
        counts_time = data.ordered and column.is_monotonic_increasing
        if is_text(column):
            found = not reads_text and column.nunique() > tuning.TEXT_ID * len(data)
        else:
            values = column.to_numpy()
            whole = values.dtype.kind in "iuf" and (values == values.round()).all()
            found = whole and not counts_time and is_id(values, data.names[j], first=j == 0)
        if found:
            yield j


def _leaks(data: Dataset) -> list[int]:
    """Columns that predict the target almost perfectly alone, when the rest together cannot."""
    rng, regression = generator(0), data.task == "regression"
    sample = mixed(data, np.arange(len(data)), rng)[: tuning.LEAK_ROWS]
    rows = data.take(rng.permutation(sample))
    table, left = pd.DataFrame(rows.X), _left_unexplained(rows)
    suspects = [j for j, share in enumerate(left) if share < tuning.GIVES_AWAY[data.task]]
    others = [j for j in range(len(left)) if j not in suspects]
    if len(others) == 1 and not regression:  # of just two measurements, one may well be far better
        suspects = [j for j in suspects if table.iloc[:, j].nunique() < tuning.FEW_VALUES]
    if not suspects or not others:
        return []
    rest = _left_by_a_model(rows.with_columns(table.iloc[:, others]), rng)

    def leaks(j: int) -> bool:
        far_worse = tuning.FAR_WORSE * left[j] if regression else tuning.FAR_WORSE_FOR_CLASSES
        exact = left[j] < tuning.EXACTLY[data.task] and rest > tuning.OTHERS_EXACT
        return exact or far_worse < rest < tuning.OTHERS_USELESS

    return [j for j in suspects if leaks(j)]


def _left_unexplained(data: Dataset) -> list[float]:
    """For each column, the share of the target's variety that remains once it is known."""
    if data.task == "regression":  # ranks, so that one huge value decides nothing
        target = Dataset(data.y, pd.Series(data.y).rank(), task="regression")
        variety = 2 * target.y.var()
    else:
        target, variety = data, 1 - np.sum((np.bincount(data.codes) / len(data)) ** 2)
    left = []
    for _, column in pd.DataFrame(data.X).items():
        # Sorted by a column that determines the target, neighbouring rows have the same target.
        keys = (
            column.to_numpy()
            if column.dtype == float
            else pd.factorize(column, sort=not is_text(column))[0]
        )
        order = np.argsort(keys, kind="stable")
        left.append(unlike(target, order[1:], order[:-1]).mean() / variety if variety else 1.0)
    return left


def _left_by_a_model(data: Dataset, rng: np.random.Generator) -> float:
    """The share of the baseline's error that a gentle polynomial leaves."""
    train, cv = np.split(mixed(data, np.arange(len(data)), rng), [len(data) * 2 // 3])
    kind, metric = (Linear, SQUARED) if data.task == "regression" else (Logistic, MISCLASSIFICATION)
    models = [kind(lam=lam, tame=True).set_params(**tuning.CURVES) for lam in tuning.LEAK_LAMS]
    exam = Exam(data, [Fold(train, cv)], metric)
    return score(models, exam).cv.min() / max(exam.baseline, 1e-300)
