"""Many models' predictions on many folds, by the quickest route that each offers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from diagkit.course import Dataset, Fold
from diagkit.course.dataset import take
from diagkit.engine import shortcuts
from diagkit.engine.fitting import describe, fit, gives, predict
from diagkit.engine.metrics import Needs
from diagkit.engine.shortcuts import Predicted
from diagkit.errors import InputError
from diagkit.progress import progress


def predictions(
    models: Sequence[Any],
    data: Dataset,
    folds: Sequence[Fold],
    needs: Needs = "values",
    seed: int = 0,
    n_jobs: int | None = None,
    also: Sequence[Needs] = (),
) -> Iterator[Predicted]:
    """Every model's predictions on every fold, in batches and in no set order."""
    left = dict.fromkeys(product(range(len(folds)), range(len(models))))
    with progress("Fitting", len(left)) as bar:
        for batch in shortcuts.predictions(models, data, folds):
            for pair in product(batch.folds, batch.models):
                del left[pair]
            bar.advance(len(batch.folds) * len(batch.models))
            yield batch
        if left:
            jobs = (
                delayed(_plainly)(models[i], i, data, folds[k], k, needs, also, seed)
                for k, i in left
            )
            for batch in Parallel(n_jobs, return_as="generator")(jobs):
                bar.advance()
                yield batch


def _plainly(
    model: Any,
    i: int,
    data: Dataset,
    fold: Fold,
    k: int,
    needs: Needs,
    also: Sequence[Needs],
    seed: int,
) -> Predicted:
    """Model number i on fold number k, by its own `fit` and `predict`."""
    classes = data.classes if data.task == "classification" else np.empty(0)
    try:
        fitted, notes = fit(model, data.take(fold.train), seed)
        outputs = predict(fitted, take(data.X, np.concatenate(fold)), classes, needs)
        train, cv = np.split(outputs, [len(fold.train)], axis=-1)
        others = [each for each in also if each != needs and gives(fitted, each)]
        kinds = {each: predict(fitted, take(data.X, fold.cv), classes, each) for each in others}
    except Exception as error:
        raise InputError(
            f"{describe(model)} failed on fold {k + 1}, with {len(fold.train):,} training rows. "
            f"{type(error).__name__}: {error}"
        ) from error
    return Predicted([i], [k], train[None, None], cv[None, None], notes, kinds | {needs: cv})
