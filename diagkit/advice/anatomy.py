"""What can be told about anyone's estimator from its settings, without importing its library."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from sklearn.pipeline import Pipeline

from diagkit.course.model import Polynomial

GRIDS = ("param_grid", "param_distributions")
SCALERS = ("Scaler", "Powers", "QuantileTransformer", "PowerTransformer", "Vectorizer", "Tfidf")
CHOOSERS = ("ColumnTransformer", "FunctionTransformer", "Vectorizer")
SPARSE = ("OneHotEncoder", "Vectorizer", "KBinsDiscretizer")


def predictor(model: Any) -> tuple[str, Any]:
    """The estimator whose knobs can be turned, after the prefix of its settings' names."""
    if isinstance(model, Pipeline):
        name, inner = model.steps[-1]
    else:
        settings = model.get_params(deep=False)
        wrapped = [key for key in ("regressor", "estimator") if hasattr(settings.get(key), "fit")]
        if not wrapped or grid_name(settings):
            return "", model
        name, inner = wrapped[0], settings[wrapped[0]]
    prefix, last = predictor(inner)
    return f"{name}__{prefix}", last


def learner(model: Any) -> Any:
    """The estimator that does the learning, even inside a search."""
    _, last = predictor(model)
    return learner(last.estimator) if grid_name(last.get_params(deep=False)) else last


def grid_name(settings: dict[str, Any]) -> str | None:
    return next((name for name in GRIDS if name in settings), None)


def pieces(model: Any) -> Iterator[Any]:
    """The model, and every estimator inside it."""
    yield model
    yield from (each for each in model.get_params().values() if hasattr(each, "get_params"))


def contains(model: Any, words: tuple[str, ...]) -> bool:
    """Whether it has a step whose class has one of these words in its name."""
    return any(word in type(each).__name__ for each in pieces(model) for word in words)


def comes_from(estimator: Any, module: str) -> bool:
    return any(kind.__module__.startswith(module) for kind in type(estimator).__mro__)


def is_linear(estimator: Any) -> bool:
    return isinstance(estimator, Polynomial) or comes_from(estimator, "sklearn.linear_model")


def is_trees(estimator: Any) -> bool:
    return "max_depth" in estimator.get_params(deep=False)


def is_slow(model: Any) -> bool:
    """Whether one fit is itself many fits or passes: an ensemble, a network or a search."""
    signs = {"n_estimators", "learning_rate", "hidden", "n_restarts_optimizer", *GRIDS}
    return any(signs & each.get_params(deep=False).keys() for each in pieces(model))


def is_weighted(model: Any) -> bool:
    """Whether it was told to weigh some classes more than others."""
    for name, value in model.get_params().items():
        setting = name.rpartition("__")[2]
        if setting in ("class_weight", "is_unbalance") and value:
            return True
        if setting == "scale_pos_weight" and value not in (None, 1):
            return True
    return False
