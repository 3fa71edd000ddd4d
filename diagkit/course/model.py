"""What the three models share: settings, terms, and for two of them classes."""

from __future__ import annotations

from inspect import signature
from typing import Any, Self

import numpy as np

from diagkit.course.arrays import Array, as_column, as_rows
from diagkit.course.costs import likeliest
from diagkit.course.terms import Columns, Recipe, Terms
from diagkit.errors import InputError, amount, unknown

LAMBDAS = (0.0, *(0.01 * 2**k for k in range(11)))
"""The course's grid for λ: 0, 0.01, 0.02, 0.04, …, 10.24."""


class Model:
    """A model that weighs standardised terms. Names that end in _ are set by `fit`."""

    lam: float
    notes_: tuple[str, ...]
    """Sentences about anything that went amiss in the fit."""

    def recipe(self) -> Recipe:
        """Which terms it weighs. Bad settings are refused here."""
        amount("lam", self.lam)
        return Recipe()

    def fit(self, X: Any, y: Any) -> Self:
        raise NotImplementedError

    def set_params(self, **settings: Any) -> Self:
        """Change settings, such as `lam`."""
        for name, value in settings.items():
            if name not in vars(self):
                raise unknown("setting", name, [n for n in vars(self) if not n.endswith("_")])
            setattr(self, name, value)
        return self

    def _columns(self, X: Array) -> Columns:
        """Here every column is a number. `engine.estimators` adds categories and gaps."""
        if not np.isfinite(X).all():
            raise InputError("X has a missing or infinite value. Fill it in, or leave its row out.")
        return Columns(numbers=X.shape[1])

    def _training_terms(self, X: Array, Y: Array) -> Array:
        """Z: a column of ones, then the terms. The targets Y only serve to pick columns."""
        if not np.isfinite(Y).all():
            raise InputError("y has a missing or infinite value. Leave its row out.")
        self.terms_, self.notes_ = Terms(self.recipe(), self._columns(X)), ()
        return self.terms_.fit_transform(X, Y)

    def _new_terms(self, X: Any) -> Array:
        if not hasattr(self, "terms_"):
            raise InputError("The model is not fitted. Call model.fit(train.X, train.y).")
        X, trained = as_rows(X), self.terms_.first.mean.size
        if X.shape[1] != trained:
            raise InputError(f"X has {X.shape[1]} columns, but the model was trained on {trained}.")
        return self.terms_.transform(X)

    def __repr__(self) -> str:
        """The code that builds this model. The course's settings show even at their defaults."""
        shown = [
            f"{name}={getattr(self, name)!r}"
            for name, each in signature(type(self).__init__).parameters.items()
            if name in ("degree", "hidden", "lam")
            or vars(self).get(name, each.default) != each.default
        ]
        return f"{type(self).__name__}({', '.join(shown)})"


class Polynomial(Model):
    """A model with a weight for each polynomial term. `Linear` explains the settings."""

    def __init__(
        self,
        degree: int = 1,
        lam: float = 0.0,
        *,
        products: bool = True,
        damping: float = 1.0,
        tame: bool = False,
        keep: int | None = None,
    ) -> None:
        self.degree, self.lam = degree, lam
        self.products, self.damping, self.tame, self.keep = products, damping, tame, keep

    def recipe(self) -> Recipe:
        amount("lam", self.lam)
        return Recipe(self.degree, self.products, self.damping, self.tame, self.keep)


class Classifier(Model):
    """A model that gives each class a probability."""

    def predict_proba(self, X: Any) -> Array:
        raise NotImplementedError

    def predict(self, X: Any) -> Array:
        """The likeliest class. Between two, h ≥ 0.5 predicts the second."""
        picked = likeliest(self.predict_proba(X).T)
        return self.classes_[picked]

    def _targets(self, y: Any, rows: int) -> Array:
        self.classes_, codes = np.unique(as_column(y, "y", rows), return_inverse=True)
        if self.classes_.dtype.kind == "f" and len(self.classes_) > 2 and (self.classes_ % 1).any():
            raise InputError("y holds a continuous quantity, not classes. Use Linear.")
        if len(self.classes_) < 2:
            only = self.classes_.tolist()[0]
            raise InputError(f"Every row is of one class, {only!r}. It takes two or more.")
        return indicators(codes, len(self.classes_))


def indicators(codes: Array, classes: int) -> Array:
    """Y, of shape (classes, rows): 1 where a row is of that class. Two need only the second's."""
    Y = (codes == np.arange(classes)[:, None]).astype(float)
    return Y[1:] if classes == 2 else Y
