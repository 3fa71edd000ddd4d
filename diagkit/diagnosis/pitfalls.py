"""Things in the data that change what the errors mean."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from diagkit.data import Dataset
from diagkit.data.kinds import is_text
from diagkit.evaluation import Exam, score
from diagkit.evaluation.repeats import LEAST_ROWS, repeats, unlike
from diagkit.folds import Fold, generator, mixed
from diagkit.metrics import MISCLASSIFICATION, SQUARED
from diagkit.models import Linear, Logistic
from diagkit.tables.roles import is_id

SAMPLE = 3000


def pitfalls(data: Dataset, folds: Sequence[Fold]) -> list[str]:
    """A sentence for each thing found."""
    if len(data) < LEAST_ROWS:
        return []
    ids = [] if data.X.shape[1] == 1 else list(_ids(data))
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


def _ids(data: Dataset) -> Iterator[int]:
    for j, (_, column) in enumerate(pd.DataFrame(data.X).items()):
        counts_time = data.ordered and column.is_monotonic_increasing
        if is_text(column):
            found = column.nunique() > 0.9 * len(data)
        else:
            values = column.to_numpy()
            whole = values.dtype.kind in "iuf" and (values == values.round()).all()
            found = whole and not counts_time and is_id(values, data.names[j], first=j == 0)
        if found:
            yield j


def _leaks(data: Dataset) -> list[int]:
    """Columns that predict the target almost perfectly alone, when the rest together cannot."""
    rng, regression = generator(0), data.task == "regression"
    rows = data.take(rng.permutation(mixed(data, np.arange(len(data)), rng)[:SAMPLE]))
    if regression:  # ranks, so that one huge value decides nothing
        ranked = Dataset(rows.y, pd.Series(rows.y).rank(), task="regression")
        chance = 2 * ranked.y.var()
    else:
        ranked, chance = rows, 1 - np.sum((np.bincount(rows.codes) / len(rows)) ** 2)
    left = {}
    for j, (_, column) in enumerate(pd.DataFrame(rows.X).items()):
        # Sorted by a column that determines the target, neighbouring rows have the same target.
        keys = pd.factorize(column, sort=not is_text(column))[0]
        order = np.argsort(keys, kind="stable")
        left[j] = unlike(ranked, order[1:], order[:-1]).mean() / max(chance, 1e-300)
    suspects = [j for j, share in left.items() if share < (0.02 if regression else 0.15)]
    others = [j for j in left if j not in suspects]
    if not suspects or not others or not chance:
        return []
    if len(others) == 1 and not regression:  # of just two measurements, one may well be far better
        suspects = [j for j in suspects if pd.DataFrame(rows.X).iloc[:, j].nunique() < 30]
    rest = rows.with_columns(pd.DataFrame(rows.X).iloc[:, others])
    order = mixed(rest, np.arange(len(rest)), rng)
    folds = [Fold(order[: len(order) * 2 // 3], order[len(order) * 2 // 3 :])]
    kind, metric = (Linear, SQUARED) if regression else (Logistic, MISCLASSIFICATION)
    models = [kind(3, lam, products=False, damping=4, tame=True) for lam in (0.1, 10)]
    exam = Exam(rest, folds, metric)
    error = score(models, exam).cv.min() / max(exam.baseline, 1e-300)
    # If the rest predict nothing, this may just be the one column that matters.
    exact = 0.0005 if regression else 0.01
    far = {j: 4 * left[j] if regression else 0.35 for j in suspects}
    return [j for j in suspects if far[j] < error < 0.9 or (left[j] < exact and error > 0.02)]
