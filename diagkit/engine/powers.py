"""The terms of `Linear` and `Logistic`, as a step for anyone's Pipeline."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from diagkit.course import Array
from diagkit.course.dataset import Table
from diagkit.course.terms import Recipe, Terms
from diagkit.engine.encoding import Encoder
from diagkit.engine.frames import as_table


class Powers(TransformerMixin, BaseEstimator):
    """Turns any table into standardised polynomial terms. See `Linear` for the settings.

    Examples
    --------
    >>> Powers(degree=2).fit_transform([[1, 5], [2, 3], [4, 4]]).shape
    (3, 5)
    """

    def __init__(
        self,
        degree: int = 1,
        *,
        products: bool = True,
        damping: float = 1.0,
        tame: bool = False,
        keep: int | None = None,
    ) -> None:
        self.degree, self.products, self.damping = degree, products, damping
        self.tame, self.keep = tame, keep

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None, **_: Any) -> Array:
        """Learn from the rows, and give their terms. Only `keep` looks at `y`."""
        X = _dense(X)
        recipe = Recipe(self.degree, self.products, self.damping, self.tame, self.keep)
        self.n_features_in_, self.encoder_ = X.shape[1], Encoder.learn(X)
        self.terms_ = Terms(recipe, self.encoder_.kinds)
        target = pd.Series(y) if self.keep else pd.Series(np.zeros(len(X)))
        Y = target.to_frame() if target.dtype.kind == "f" else pd.get_dummies(target)
        return self.terms_.fit_transform(self.encoder_.encode(X), Y.to_numpy(float).T)[:, 1:]

    def transform(self, X: Any) -> Array:
        return self.terms_.transform(self.encoder_.encode(_dense(X)))[:, 1:]


def _dense(X: Any) -> Table:
    return as_table(X.toarray() if hasattr(X, "toarray") else X)
