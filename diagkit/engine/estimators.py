"""The course's models as scikit-learn estimators, which also take text, dates and gaps.

Nothing here does any fitting: the mathematics is in `diagkit.course`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from diagkit import course
from diagkit.course import Array
from diagkit.course.dataset import Table
from diagkit.course.model import Model
from diagkit.course.terms import Columns
from diagkit.engine.encoding import Encoder
from diagkit.engine.frames import as_table, refuse_infinite
from diagkit.errors import InputError

PART_CELLS = 3_000_000
"""New rows are predicted in parts of so many terms, which bounds the memory."""


class Estimator(Model, BaseEstimator):
    """Checks and encodes a table, and hands the numbers on to the course's model."""

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from a table `X` and its targets `y`. Afterwards `notes_` says what went amiss."""
        X = self._table(X, reset=True)
        y = self._checked(y)
        self.encoder_ = Encoder.learn(X)
        return super().fit(self.encoder_.encode(X), y)

    @property
    def term_names_(self) -> list[str]:
        """The names of the terms, in the order of `theta_[1:]`."""
        check_is_fitted(self)
        n = self.n_features_in_
        unnamed = [f"x{j + 1}" for j in range(n)] if n > 1 else ["x"]
        columns = list(getattr(self, "feature_names_in_", unnamed))
        return self.terms_.names(self.encoder_.names(columns))

    def _columns(self, X: Array) -> Columns:
        return self.encoder_.kinds

    def _encoded(self, predict: Callable[[Array], Array], X: Any) -> Array:
        """What the course's `predict` gives for a table."""
        check_is_fitted(self)
        X = self.encoder_.encode(self._table(X, reset=False))
        step = max(1, PART_CELLS // self.terms_.size)
        return np.concatenate([predict(X[at : at + step]) for at in range(0, len(X), step)])

    def _table(self, X: Any, *, reset: bool) -> Table:
        plain = isinstance(X, np.ndarray) and X.dtype == float and X.ndim == 2
        sound = (plain or isinstance(X, pd.DataFrame)) and X.size > 0
        checks: Any = {"skip_check_array": sound, "dtype": None, "ensure_all_finite": False}
        try:
            validate_data(self, X, reset=reset, **checks)
        except ValueError as error:
            raise InputError(str(error)) from None
        X = as_table(X)
        refuse_infinite(X)
        return X

    def _checked(self, y: Any) -> Array:
        try:
            y = column_or_1d(y, warn=True)
            if pd.isna(y).any() or (y.dtype.kind == "f" and np.isinf(y).any()):
                raise ValueError("y contains NaN or infinity. Leave those rows out.")
            if not is_classifier(self):
                return y.astype(float)
            if y.dtype.kind == "f" and len(np.unique(y)) > 2:
                check_classification_targets(y)
        except ValueError as error:
            raise InputError(f"{type(self).__name__} cannot use this target: {error}") from None
        return y

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return Model.__repr__(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


class Source:
    """As a class's `__wrapped__`, it makes `??` show another class's source. Subclasses lack it."""

    def __init__(self, shown: type) -> None:
        self.shown = shown

    def __get__(self, instance: object, owner: type) -> type:
        if vars(owner).get("__wrapped__") is not self:
            raise AttributeError("__wrapped__")
        return self.shown


class Linear(RegressorMixin, Estimator, course.Linear):
    # The mathematics is in diagkit.course.linear.
    __doc__, __wrapped__ = course.Linear.__doc__, Source(course.Linear)

    def predict(self, X: Any) -> Array:
        """h for each row."""
        return self._encoded(super().predict, X)


class Logistic(ClassifierMixin, Estimator, course.Logistic):
    # The mathematics is in diagkit.course.logistic.
    __doc__, __wrapped__ = course.Logistic.__doc__, Source(course.Logistic)

    def predict_proba(self, X: Any) -> Array:
        """For each row, the probability of each of `classes_`."""
        return self._encoded(super().predict_proba, X)


class Network(ClassifierMixin, Estimator, course.Network):
    # The mathematics is in diagkit.course.network.
    __doc__, __wrapped__ = course.Network.__doc__, Source(course.Network)

    def predict_proba(self, X: Any) -> Array:
        """For each row, the probability of each of `classes_`."""
        return self._encoded(super().predict_proba, X)


def starting_line(task: str) -> Linear | Logistic:
    """The model to diagnose first on a new table: a straight line with a small λ."""
    return (Linear if task == "regression" else Logistic)(lam=0.1)
