"""The user's model: what it is made of, and the ways to change it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

import pandas as pd
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.feature_selection import SelectPercentile, f_classif, f_regression
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import Pipeline

from diagkit.advice import knobs, recipes, tuning
from diagkit.advice.candidates import Candidate
from diagkit.advice.knobs import Turn
from diagkit.course import Dataset
from diagkit.course.model import Model, Polynomial
from diagkit.course.terms import Recipe
from diagkit.engine.encoding import Encoder
from diagkit.engine.powers import Powers
from diagkit.engine.shortcuts import is_quick


class Patient:
    """A model with its data, and any `extra` columns. The model is never changed.

    Attributes
    ----------
    last, prefix : estimator, str
        The estimator that does the predicting, and what the names of its settings begin with.
    quick : bool
        Many variations of it can be fitted at once.
    linear : bool
        It meets new features with a penalty.
    recipe : Recipe or None
        Its terms, if it has the settings of `Linear` and `Logistic`.
    unchanged : Candidate
        The model as it is.
    """

    def __init__(self, model: Any, data: Dataset, extra: pd.DataFrame | None = None) -> None:
        self.model, self.data, self.extra = model, data, extra
        self.prefix, self.last = predictor(model)
        self.settings = self.last.get_params(deep=False)
        self.recipe: Recipe | None = None
        if isinstance(self.last, Polynomial) and asdict(Recipe()).keys() <= self.settings.keys():
            self.recipe = self.last.recipe()
        self.quick = is_quick(model) and self.recipe is not None
        self.linear = isinstance(self.last, Polynomial) or any(
            kind.__module__.startswith("sklearn.linear_model") for kind in type(self.last).__mro__
        )
        if isinstance(self.last, LinearRegression):  # it is tried as Ridge, to have a knob
            self.settings = {"alpha": 0.0}
        found = knobs.penalty(self.settings)
        self.unchanged = Candidate(model, lam=found[1] if found and self.linear else None)

    @cached_property
    def kinds(self) -> Any:
        """How many columns of each kind the table has, once encoded."""
        return Encoder.learn(self.data.X).kinds

    @property
    def columns(self) -> int:
        """How many of them the model uses."""
        kept = self.recipe.keep if self.recipe else None
        return min(sum(self.kinds), kept or sum(self.kinds))

    @cached_property
    def turns(self) -> list[Turn]:
        return list(knobs.turns(self.settings, self.data, self.quick))

    @cached_property
    def degree_setting(self) -> str | None:
        """The name of the setting that holds the degree of its polynomial, if it has one."""
        settings = self.model.get_params()
        for name, step in settings.items():
            if hasattr(step, "include_bias") and isinstance(step.degree, int):
                return f"{name}__degree"
        has_one = isinstance(self.last, Polynomial) and "degree" in self.settings
        return self.prefix + "degree" if has_one else None

    @property
    def degree(self) -> int:
        return self.model.get_params()[self.degree_setting] if self.degree_setting else 1

    def changed(self, model: Any, **shape: Any) -> Candidate:
        """A candidate whose features differ. `shape` says how, for the report."""
        return replace(self.unchanged, model=model, shape=shape)

    def with_settings(self, **settings: Any) -> Candidate:
        return self.changed(clone(self.model).set_params(**settings), **settings)

    def with_step(self, name: str, step: Any, **shape: Any) -> Candidate:
        """With a transformer put in just before the last estimator."""
        model = clone(self.model)
        steps = model.steps if isinstance(model, Pipeline) else [("model", model)]
        while name in dict(steps):
            name += "2"
        return self.changed(Pipeline([*steps[:-1], (name, step), steps[-1]]), **shape)

    def with_terms(self, **recipe: Any) -> Candidate:
        """With other polynomial terms: by its own settings, or else by a step."""
        if self.recipe is None:
            step = Powers(**recipe)
            return self.with_step("powers", step, **{"before the model": step})
        new = {name: value for name, value in recipe.items() if value != self.settings[name]}
        return self.with_settings(**{self.prefix + name: value for name, value in new.items()})

    def with_degree(self, degree: int) -> Candidate:
        return self.with_settings(**{str(self.degree_setting): degree})

    def keeping(self, columns: int) -> Candidate:
        """With only so many columns, picked by the training rows."""
        percent = round(100 * columns / self.columns)
        shape = {"columns kept": f"{percent}%"}
        if self.recipe:
            candidate = self.with_terms(keep=columns)
        elif isinstance(self.last, Model):  # it takes text and gaps, so the step must too
            candidate = self.with_step("select", Powers(keep=columns), **shape)
        else:
            strength = f_regression if self.data.task == "regression" else f_classif
            step = SelectPercentile(strength, percentile=percent)
            candidate = self.with_step("select", step, **shape)
        return replace(candidate, picks=True)

    def turned(self, turn: Turn, candidate: Candidate | None = None) -> Candidate:
        """The model, or a candidate, with a knob turned."""
        candidate = candidate or self.unchanged
        model = clone(candidate.model)
        prefix, last = predictor(model)
        if isinstance(last, LinearRegression):
            ridge = Ridge(fit_intercept=last.fit_intercept, positive=last.positive)
            model = model.set_params(**{prefix.removesuffix("__"): ridge}) if prefix else ridge
        model.set_params(**{prefix + turn.name: turn.value})
        lam = turn.lam if self.linear else None
        return replace(
            candidate, model=model, turned={self.prefix + turn.name: turn.value}, lam=lam
        )

    def retuned(self, candidate: Candidate, long_shot: bool = False) -> Iterator[Candidate]:
        """A candidate with other features and, for a linear model, with other λs to suit them."""
        if not candidate.shape:
            return
        yield candidate
        if self.quick:
            lams = recipes.penalties(self.data)[:: 2 if long_shot else 1]
        else:
            lams = list(tuning.PAIRED_LAMS) if self.linear and not long_shot else []
        yield from (self.turned(turn, candidate) for turn in self.turns if turn.lam in lams)

    def with_extra(self, extra: pd.DataFrame) -> Candidate:
        """With the extra columns in its table, even if it picks its own columns by name."""
        wider, names = _widened(self.data, extra)
        own, model = self.data.X.shape[1], clone(self.model)
        parts = model.get_params().values()
        if isinstance(model, Pipeline) and any(isinstance(p, ColumnTransformer) for p in parts):
            both = [("own", model[:-1], names[:own]), ("extra", Powers(), names[own:])]
            model = Pipeline([("columns", ColumnTransformer(both)), ("model", model[-1])])
        label = "with the extra columns"
        return replace(self.unchanged, model=model, data=wider, offered=False, label=label)


def predictor(model: Any) -> tuple[str, Any]:
    """The estimator that does the predicting, after the prefix of its settings' names."""
    if isinstance(model, Pipeline):
        name, inner = model.steps[-1]
    else:
        settings = model.get_params(deep=False)
        wrapped = [
            name for name in ("regressor", "estimator") if hasattr(settings.get(name), "fit")
        ]
        if not wrapped or "param_grid" in settings:
            return "", model
        name, inner = wrapped[0], settings[wrapped[0]]
    prefix, last = predictor(inner)
    return f"{name}__{prefix}", last


def _widened(data: Dataset, extra: pd.DataFrame) -> tuple[Dataset, list[Any]]:
    """The data with the extra columns, and the names of all its columns."""
    if isinstance(data.X, pd.DataFrame):
        extra = extra.rename(columns=lambda n: f"extra {n}" if n in data.X or n != str(n) else n)
        table = pd.concat([data.X.reset_index(drop=True), extra], axis=1).rename(columns=str)
        return data.with_columns(table), table.columns.tolist()
    table = pd.concat([pd.DataFrame(data.X), extra], axis=1, ignore_index=True)
    numeric = all(each.kind in "biuf" for each in table.dtypes)
    return data.with_columns(table.to_numpy(float) if numeric else table), table.columns.tolist()
