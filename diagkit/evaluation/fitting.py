"""Fitting copies of any estimator on folds, by the quickest route that it offers."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed, effective_n_jobs
from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.utils import get_tags

from diagkit.data import Array, Dataset, take
from diagkit.data.columns import in_order
from diagkit.errors import InputError, unknown
from diagkit.folds import Fold
from diagkit.metrics import Needs
from diagkit.models import CourseModel, Linear, Logistic, Network
from diagkit.models.estimator import Predicted, grouped
from diagkit.progress import progress

# A subclass may fit in a way of its own, so only these very classes take the quick route.
OURS = (Linear, Logistic, Network)
MAX_OUTPUTS = 25_000_000
"""So many predictions at most are made together, which bounds the memory of a long sweep."""
UNFINISHED = "A fit did not converge, so its errors may be too high. Allow it more iterations."


@dataclass(frozen=True)
class Wanted:
    """How to fit: what a model should give, the seed, and the workers."""

    needs: Needs = "values"
    seed: int = 0
    n_jobs: int | None = None


def describe(model: Any) -> str:
    """The code that builds a model, on one line."""
    code = model.__repr__(N_CHAR_MAX=10**6) if isinstance(model, BaseEstimator) else repr(model)
    return re.sub(r"<function (\w+) at \w+>", r"\1", " ".join(code.split()))


def check(model: Any, data: Dataset) -> None:
    """Refuse what is not an estimator, or not one for this task."""
    if isinstance(model, type):
        raise InputError(f"model is the class {model.__name__}. Call it: {model.__name__}().")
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


def variants(model: Any, param: str, values: Sequence[Any]) -> list[Any]:
    """Copies of `model`, one for each value of `param`."""
    if param not in (known := model.get_params()):
        raise unknown("setting", param, known)
    if type(model) not in OURS:
        return [clone(model).set_params(**{param: value}) for value in values]
    copies = [copy(model) for _ in values]
    for each, value in zip(copies, values, strict=True):
        setattr(each, param, value)
    return copies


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
    return fitted, notes + list(fitted.notes_ if isinstance(fitted, CourseModel) else ())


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
    return hasattr(fitted, "feature_names_in_")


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


def _plain(model: Any, data: Dataset, fold: Fold, where: str, wanted: Wanted) -> tuple[Any, ...]:
    rows = np.concatenate(fold)
    classes = data.classes if data.task == "classification" else np.empty(0)
    try:
        fitted, notes = fit(model, data.take(fold.train), wanted.seed)
        return rows, predict(fitted, take(data.X, rows), classes, wanted.needs), notes
    except Exception as error:
        raise InputError(
            f"{describe(model)} failed on {where}, with {len(fold.train):,} training rows. "
            f"{type(error).__name__}: {error}"
        ) from error


def predictions(
    models: Sequence[Any], data: Dataset, folds: Sequence[Fold], wanted: Wanted
) -> Iterator[Predicted]:
    """Every model's predictions on every fold, in batches and in no set order."""
    most = max(
        1, MAX_OUTPUTS // data.y.size // (1 if wanted.needs == "values" else len(data.classes))
    )
    families = [
        alike[at : at + most]
        for alike in grouped(models, type)
        for at in range(0, len(alike), most)
    ]
    for family in families:
        for i in family[: 1 if type(models[family[0]]) in OURS else None]:
            check(models[i], data)
    whole = [
        f
        for f, fold in enumerate(folds)
        if data.task == "regression"
        or np.bincount(data.codes[fold.train], minlength=len(data.classes)).all()
    ]
    plain = []
    with progress("Fitting", len(models) * len(folds)) as bar:
        for family in families:
            kind = type(models[family[0]])
            # Networks gain more from other cores than from sharing work.
            shares = kind in OURS and (kind is not Network or effective_n_jobs(wanted.n_jobs) == 1)
            quick = whole if shares else []
            plain += [(i, f) for f in sorted({*range(len(folds))} - {*quick}) for i in family]
            if quick:
                for batch in kind.sweep(
                    [models[i] for i in family], data, [folds[f] for f in quick]
                ):
                    bar.advance(len(batch.models) * len(batch.folds))
                    yield batch._replace(
                        models=[family[i] for i in batch.models],
                        folds=[quick[f] for f in batch.folds],
                    )
        if plain:
            jobs = (
                delayed(_plain)(models[i], data, folds[f], f"fold {f + 1} of {len(folds)}", wanted)
                for i, f in plain
            )
            answers = Parallel(wanted.n_jobs, return_as="generator")(jobs)
            for (i, f), (rows, values, notes) in zip(plain, answers, strict=True):
                bar.advance()
                yield Predicted(
                    [i], [f], rows[None], len(folds[f].train), values[None, None], notes
                )
