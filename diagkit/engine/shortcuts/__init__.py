"""Quicker ways to the predictions that `fit` and `predict` would give, for many fits at once.

A shortcut is a function from a `Job` to predictions for as many of its folds as it can serve. The
folds that it leaves go to the next shortcut, and at last to the plain way.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from inspect import isfunction
from typing import Any

from diagkit.course import Dataset, Fold
from diagkit.engine.estimators import Linear, Logistic
from diagkit.engine.shortcuts import moments, ridge_path, warm_starts
from diagkit.engine.shortcuts.jobs import Job, Predicted, jobs

__all__ = ["Predicted", "is_quick", "predictions"]

SHORTCUTS: dict[type, list[Callable[[Job], Iterator[Predicted]]]] = {
    Linear: [moments.predictions, ridge_path.predictions],
    Logistic: [warm_starts.predictions],
}


def predictions(models: Sequence[Any], data: Dataset, folds: Sequence[Fold]) -> Iterator[Predicted]:
    """Predictions for those of the models and folds that some shortcut serves."""
    for kind, shortcuts in SHORTCUTS.items():
        chosen = {i: model for i, model in enumerate(models) if _fits_as(type(model), kind)}
        for job in jobs(chosen, data, folds) if chosen else ():
            left = dict(job.folds)
            for shortcut in shortcuts:
                for batch in shortcut(job._replace(folds=dict(left))):
                    yield batch
                    for k in batch.folds:
                        left.pop(k, None)


def is_quick(model: Any) -> bool:
    """Whether there is a shortcut for this model."""
    return any(_fits_as(type(model), kind) for kind in SHORTCUTS)


def _fits_as(child: type, parent: type) -> bool:
    """Whether `child` is `parent`, or a subclass with no method of its own but `__init__`."""
    if not issubclass(child, parent):
        return False
    added = (vars(kind) for kind in child.__mro__ if kind not in parent.__mro__)
    methods = {name for each in added for name, value in each.items() if isfunction(value)}
    return methods <= {"__init__"}
