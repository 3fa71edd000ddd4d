"""From a user's `data` and `cv=` to rows and folds."""

from __future__ import annotations

from copy import copy
from typing import Any

import numpy as np

from diagkit.course import Data, Dataset, Fold, Split, k_folds, stack
from diagkit.engine.labels import with_classes
from diagkit.errors import InputError


def resample(data: Data, cv: Any = None, seed: int = 0) -> tuple[Dataset, list[Fold]]:
    """The rows that may be used, and their folds. A Split's test rows are not among them."""
    if isinstance(data, Split):
        if cv is not None:
            raise InputError("A Split has its own cv part. Leave out cv=, or pass split.train.")
        data, folds = _one_fold(data)
    elif (hasattr(cv, "split") or np.iterable(cv)) and not isinstance(cv, str):
        folds = _given(data, cv, seed)
    else:
        folds = k_folds(data, cv, seed)
    if data.task == "classification":
        for fold in folds:
            _refuse_one_class(data, fold)
    return data, folds


def _one_fold(split: Split) -> tuple[Dataset, list[Fold]]:
    if split.cv is None:
        raise InputError(
            "This Split has no cv part, and its test part must not guide a choice. Split three "
            "ways, pass split.train to resample it, or use dk.error(fitted, split.test)."
        )
    held = split.cv
    if held.task == "classification":
        held = with_classes(held, split.train.classes, "The cv part")
    m, data = len(split.train), stack([split.train, held])
    return data, [Fold(np.arange(m), np.arange(m, len(data)))]


def _given(data: Dataset, cv: Any, seed: int) -> list[Fold]:
    """The folds of a scikit-learn splitter, or of a list of (train, cv) pairs."""
    if getattr(cv, "random_state", 0) is None:
        cv = copy(cv)
        cv.random_state = seed
    groups = data.groups if "Group" in type(cv).__name__ else None
    positions = np.arange(len(data))
    try:
        pairs = cv if np.iterable(cv) else cv.split(data.X, data.truth, groups)
        folds = [Fold(positions[train], positions[held]) for train, held in pairs]
    except (ValueError, TypeError, IndexError) as error:
        raise InputError(f"cv cannot split this data: {error}") from error
    if not folds or not all(len(fold.train) and len(fold.cv) for fold in folds):
        raise InputError("cv gave an empty part. Every fold needs training rows and cv rows.")
    return folds


def _refuse_one_class(data: Dataset, fold: Fold) -> None:
    if not np.ptp(data.codes[fold.train]):
        tally = zip(data.classes.tolist(), np.bincount(data.codes), strict=True)
        raise InputError(
            f"The training rows hold only one class, {data.y[fold.train].tolist()[0]!r}. "
            f"The data has {', '.join(f'{n} of {name!r}' for name, n in tally)}. It takes "
            "rows of two classes or more, on both sides of every split."
        )
