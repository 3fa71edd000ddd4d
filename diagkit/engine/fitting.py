"""Fitting a copy of any estimator, and asking it for predictions."""

from __future__ import annotations

import re
import warnings
from inspect import getfullargspec
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.utils import get_tags

from diagkit.course import Array, Dataset
from diagkit.course.model import Model
from diagkit.engine.frames import in_order
from diagkit.engine.metrics import Needs
from diagkit.errors import InputError

MANY_UNSET = 10
UNFINISHED = "A fit did not converge, so its errors may be too high. Allow it more iterations."


def describe(model: Any) -> str:
    """The code that builds a model, on one line."""
    code = model.__repr__(N_CHAR_MAX=10**6) if isinstance(model, BaseEstimator) else repr(model)
    code = re.sub(r"<function (\w+) at \w+>", r"\1", " ".join(code.split()))
    if code.count("=None") > MANY_UNSET:  # XGBoost lists every setting that was left alone
        code = re.sub(r"\w+=(None|nan), |, \w+=None(?=\))", "", code)
    return code


def check(model: Any, data: Dataset) -> None:
    """Refuse what is not an estimator, or not one for this task."""
    if isinstance(model, type):
        raise InputError(f"model is the class {model.__name__}. Call it: {model.__name__}().")
    if isinstance(model, Model):
        _check_course_model(model)
    if not all(hasattr(type(model), name) for name in ("fit", "predict", "get_params")):
        raise InputError(
            f"model is a {type(model).__name__}. Pass an estimator with fit, predict and "
            "get_params, such as dk.Linear() or one of scikit-learn's."
        )
    other = is_classifier if data.task == "regression" else is_regressor
    if hasattr(model, "__sklearn_tags__") and other(model):
        cure = "dk.Linear" if data.task == "regression" else "dk.Logistic"
        raise InputError(
            f"The task is {data.task}, which {type(model).__name__} does not do. Use a model such "
            f"as {cure}, or set task= on the Dataset."
        )
    if hasattr(model, "__sklearn_tags__") and get_tags(model).input_tags.pairwise:
        raise InputError(
            f"{type(model).__name__} takes a precomputed matrix of pairs of rows, which diagkit "
            "cannot cut into folds. Pass the columns, and name the kernel or distance."
        )


def _check_course_model(model: Model) -> None:
    name = type(model).__name__
    if not isinstance(model, BaseEstimator):
        raise InputError(
            f"This is the plain course.{name}, which only dk.course takes. Use dk.{name}."
        )
    if getfullargspec(type(model).__init__).varkw:
        raise InputError(
            f"A copy of {name} would lose the settings that its __init__ takes as **keywords. "
            "Give each of them by name there, as scikit-learn requires."
        )


def gives(model: Any, needs: Needs) -> bool:
    """Whether the model has a way to give that kind of prediction."""
    if needs == "scores" and hasattr(model, "decision_function"):
        return True
    return needs in ("values", "labels") or hasattr(model, "predict_proba")


def fit(model: Any, data: Dataset, seed: int = 0) -> tuple[Any, list[str]]:
    """A fitted copy of `model`, and notes on the fit. Randomness left open follows `seed`."""
    fitted = clone(model)
    unseeded = [
        name
        for name, value in fitted.get_params().items()
        if name.endswith("random_state") and value is None
    ]
    if unseeded:
        fitted.set_params(**dict.fromkeys(unseeded, seed))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        fitted.fit(_fed(fitted, data.X), data.y)
    notes = [
        UNFINISHED
        if issubclass(each.category, ConvergenceWarning)
        else f"The model warned: {str(each.message).strip().splitlines()[0]}"
        for each in caught
        if str(each.message).strip()
    ]
    return fitted, notes + list(getattr(fitted, "notes_", ()))


def predict(fitted: Any, X: Any, classes: Array, needs: Needs) -> Array:
    """Numbers (rows); or for each of the `classes` and each row, how much the model favours it.

    That is a probability, a score, or for labels 1 for the model's answer and 0 for the others.
    """
    X = _fed(fitted, in_order(X, fitted.feature_names_in_) if _named(fitted) else X)
    if needs == "values":
        values = np.asarray(fitted.predict(X), dtype=float).reshape(len(X))
    elif needs == "labels":
        values = (np.ravel(fitted.predict(X)).astype(classes.dtype) == classes[:, None]) * 1.0
        if not values.any(axis=0).all():
            raise ValueError("it predicts values that are none of the classes")
    else:
        # As in scikit-learn, two classes are ranked by the decision function if there is one.
        decides = hasattr(fitted, "decision_function") and needs == "scores"
        if decides and (len(fitted.classes_) == 2 or not hasattr(fitted, "predict_proba")):
            given = np.asarray(fitted.decision_function(X), dtype=float).T
            given = np.array([-given, given]) if given.ndim == 1 else given
        else:
            given = np.asarray(fitted.predict_proba(X)).T
        values = np.full((len(classes), len(X)), min(given.min(), 0.0))
        values[pd.Index(classes).get_indexer(fitted.classes_)] = given
    if not np.isfinite(values).all():
        raise ValueError("some of its predictions are NaN or infinite")
    return values


def _named(fitted: Any) -> bool:
    return getattr(fitted, "feature_names_in_", None) is not None


def _fed(model: Any, X: Any) -> Any:
    """`X` as the model takes it. One that starts by counting words takes a plain list of texts."""
    while isinstance(model, Pipeline | FeatureUnion):
        model = (model.steps if isinstance(model, Pipeline) else model.transformer_list)[0][1]
    if hasattr(model, "build_analyzer") and isinstance(X, pd.DataFrame):
        if X.shape[1] > 1:
            raise InputError(
                f"{type(model).__name__} takes one column of text, but X has {X.shape[1]}. "
                "Pass that column alone, or pick it with a ColumnTransformer."
            )
        return X.iloc[:, 0].fillna("")
    return X
