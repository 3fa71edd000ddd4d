"""The ways in which users hand over their rows."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.base import is_classifier, is_regressor

from diagkit.course import Data, Dataset, Split
from diagkit.errors import InputError


def as_data(model: Any, data: Any, y: Any = None) -> Data:
    """`data`, or a Dataset of X and y. Where the task was only guessed, the model settles it."""
    task = _task(model)
    if y is not None:
        if isinstance(data, Data):
            raise InputError("data already has its target. Leave out y, or pass X and y.")
        return Dataset(data, y, task=task)
    if not isinstance(data, Data):
        raise InputError(f"data is a {type(data).__name__}. Pass a dk.Dataset(X, y).")
    parts = list(data) if isinstance(data, Split) else [data]
    if task != "classification" or not all(map(_may_be_classes, parts)):
        return data
    if isinstance(data, Split):
        return Split(**{name: _as_classes(part) for name, part in vars(data).items() if part})
    return _as_classes(data)


def _task(model: Any) -> str | None:
    if isinstance(model, type) or not hasattr(model, "__sklearn_tags__"):
        return None
    if is_classifier(model):
        return "classification"
    return "regression" if is_regressor(model) else None


def _may_be_classes(data: Dataset) -> bool:
    return data.guessed and data.task == "regression" and bool((data.y == np.round(data.y)).all())


def _as_classes(data: Dataset) -> Dataset:
    notes = [note for note in data.notes if "quantity" not in note]
    how: Any = {name: getattr(data, name) for name in ("groups", "ordered", "times", "target")}
    again = Dataset(data.X, data.y.astype(int), task="classification", **how)
    return again.changed(notes=tuple(notes))
