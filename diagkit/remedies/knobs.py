"""Variations on anyone else's estimator: its own knobs, and steps put in before it."""

from __future__ import annotations

from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.feature_selection import SelectPercentile, f_classif, f_regression
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import Pipeline

from diagkit.data import Dataset
from diagkit.models import CourseModel, Polynomial, Powers
from diagkit.remedies.candidates import (
    FEWER_FEATURES,
    LARGER_LAM,
    POLYNOMIAL,
    SMALLER_LAM,
    Candidate,
    gentle,
    short,
)

# Where an estimator has both C and alpha, a number in C overrules alpha.
PENALTIES = ("lam", "C", "alpha")
# Whole-number knobs, with values from the most flexible model to the stiffest.
LADDERS: dict[str, tuple[Any, ...]] = {
    "max_depth": (None, 12, 8, 5, 3, 2, 1),
    "min_samples_leaf": (1, 2, 5, 10, 20, 50),
    "n_neighbors": (1, 3, 5, 10, 20, 40, 80),
}


def _predictor(model: Any) -> tuple[str, Any]:
    """The estimator that does the predicting, and the prefix of its settings' names."""
    if isinstance(model, Pipeline):
        name, inner = model.steps[-1]
    else:
        settings = model.get_params(deep=False)
        wrapped = () if hasattr(model, "param_grid") else ("regressor", "estimator")
        inside = (name for name in wrapped if hasattr(settings.get(name), "fit"))
        if (name := next(inside, None)) is None:
            return "", model
        inner = getattr(model, name)
    prefix, last = _predictor(inner)
    return f"{name}__{prefix}", last


def _penalty(last: Any) -> tuple[str, float] | None:
    """The live penalty knob and its λ. Boosting's `alpha` is a quantile, not a penalty."""
    settings = last.get_params(deep=False)
    if "max_depth" in settings or settings.get("penalty", "") is None:
        return None
    for name in PENALTIES:
        if isinstance(value := settings.get(name), Real):
            return name, 1 / float(value) if name == "C" else float(value)
    return None


def _turns(model: Any, data: Dataset) -> Iterator[tuple[bool, dict[str, Any], float | None]]:
    """Settings to try: whether each stiffens the model, the setting, and the λ that it means."""
    prefix, last = _predictor(model)
    settings = last.get_params(deep=False)
    if found := _penalty(last):
        name, own = found
        lams = {short(own * step) for step in (0.01, 0.1, 0.3, 3, 10, 100)}
        lams = (lams | {0.01, 0.1, 1, 10, 100, 1000}) - {0, short(own)}
        for lam in sorted(lams):
            yield lam > own, {prefix + name: short(1 / lam) if name == "C" else lam}, lam
    for name, ladder in LADDERS.items():
        if name in settings:
            own = settings[name]
            if name == "max_depth":
                depth = own if own and own > 0 else np.inf
                deepest = 8 if "learning_rate" in settings else np.inf
                pairs = [((v or np.inf) < depth, v) for v in ladder if (v or np.inf) <= deepest]
            else:
                own = own * len(data) if isinstance(own, float) else own
                pairs = [(v > own, v) for v in ladder if v <= len(data) / 3]
            yield from ((stiff, {prefix + name: v}, None) for stiff, v in pairs if v != own)
    if isinstance(rate := settings.get("learning_rate"), float):
        for new in {short(rate / 3), min(short(rate * 3), 1.0), 0.1} - {rate}:
            yield new < rate, {prefix + "learning_rate": float(new)}, None
    for name in {"hidden", "hidden_layer_sizes"} & settings.keys():
        layers = np.atleast_1d(settings[name]).tolist()
        if max(layers, default=0) < 25:
            yield False, {prefix + name: (25,) * max(len(layers), 1)}, None


def _before_last(model: Any, name: str, step: Any) -> Any:
    steps = clone(model).steps if isinstance(model, Pipeline) else [("model", clone(model))]
    while name in dict(steps):
        name += "2"
    return Pipeline([*steps[:-1], (name, step), steps[-1]])


def _shapes(model: Any, data: Dataset) -> Iterator[tuple[str | None, dict[str, Any], Any]]:
    """Models with other features: the remedy, the change, and the model."""
    prefix, last = _predictor(model)
    settings = model.get_params()
    degrees = [
        name
        for name in settings
        if name.endswith("__degree") and hasattr(settings[name[:-8]], "include_bias")
    ] or [prefix + "degree"] * isinstance(last, Polynomial)
    if degrees and isinstance(own := settings[degrees[0]], int):
        higher = [own + 1, own + 2][: 2 if data.X.shape[1] <= 3 else int(own < 2)]
        for degree in [*range(1, min(own, 7)), *higher]:
            shape = {degrees[0]: degree}
            remedy = POLYNOMIAL if degree > own else FEWER_FEATURES
            yield remedy, shape, clone(model).set_params(**shape)
    else:
        for recipe in gentle(data)[1 : None if is_linear(model) else 2]:
            step = Powers(**recipe)
            yield POLYNOMIAL, {"before the model": step}, _before_last(model, "powers", step)
    for share in (50, 25, 10):
        if (keep := data.X.shape[1] * share // 100) and isinstance(last, CourseModel):
            step = Powers(keep=keep)
        elif keep:
            strength = f_regression if data.task == "regression" else f_classif
            step = SelectPercentile(strength, percentile=share)
        else:
            break
        yield FEWER_FEATURES, {"columns kept": f"{share}%"}, _before_last(model, "select", step)


def is_linear(model: Any) -> bool:
    """Whether the model is quick to fit, and meets new features with a penalty."""
    last = _predictor(model)[1]
    return isinstance(last, Polynomial) or type(last).__module__.startswith("sklearn.linear_model")


def own_lam(model: Any) -> float | None:
    last = _predictor(model)[1]
    found = _penalty(last) or (("", 0.0) if type(last) is LinearRegression else None)
    return found[1] if found and is_linear(model) else None


def turned(shaped: Candidate, remedy: str | None, turn: dict[str, Any], lam: Any) -> Candidate:
    """A candidate with a knob turned too. Plain least squares becomes Ridge, to have one."""
    model = clone(shaped.model)
    prefix, last = _predictor(model)
    if type(last) is LinearRegression:
        ridge = Ridge(fit_intercept=last.fit_intercept, positive=last.positive)
        model = model.set_params(**{prefix[:-2]: ridge}) if prefix else ridge
    model.set_params(**{prefix + name.rpartition("__")[2]: v for name, v in turn.items()})
    return Candidate(model, remedy, shaped.shape, turn, lam if is_linear(model) else None)


def for_other(model: Any, data: Dataset) -> Iterator[list[Candidate]]:
    """Candidates, one to a list, so that one that fails spoils no other."""
    plain = type(_predictor(model)[1]) is LinearRegression
    turns = list(_turns(Ridge(alpha=0.0) if plain else model, data))
    for stiffer, turn, lam in turns:
        yield [turned(Candidate(model), LARGER_LAM if stiffer else SMALLER_LAM, turn, lam)]
    for remedy, shape, changed in _shapes(model, data):
        yield [shaped := Candidate(changed, remedy, shape, lam=own_lam(model))]
        if is_linear(model) and "columns kept" not in shape:
            for _, turn, lam in turns:
                if lam in (0.1, 1, 10, 100):
                    yield [turned(shaped, remedy, turn, lam)]


def with_extra(model: Any, own: list[str], extra: list[str]) -> Any:
    """A model that uses the new columns, even if the user's picks its columns by name."""
    if not isinstance(model, Pipeline) or not any(
        isinstance(each, ColumnTransformer) for each in model.get_params().values()
    ):
        return clone(model)
    both = ColumnTransformer([("own", clone(model[:-1]), own), ("extra", Powers(), extra)])
    return Pipeline([("columns", both), ("model", clone(model[-1]))])
