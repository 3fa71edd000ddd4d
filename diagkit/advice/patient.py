"""The user's model, and the ways to change it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.feature_selection import SelectPercentile, f_classif, f_regression
from sklearn.linear_model import LinearRegression, Ridge

from diagkit.advice import anatomy, knobs, recipes, tuning
from diagkit.advice.candidates import Candidate, Part
from diagkit.advice.knobs import Turn
from diagkit.advice.searches import wider_grids
from diagkit.advice.writing import bracketed, call, expression
from diagkit.course.model import Model, Polynomial
from diagkit.course.terms import Columns, Recipe
from diagkit.engine.encoding import Encoder
from diagkit.engine.exam import Exam
from diagkit.engine.powers import Powers
from diagkit.engine.shortcuts import is_quick


class Patient:
    """A model in its exam, and any `extra` columns. The model is never changed.

    Attributes
    ----------
    unchanged : Candidate
        The model as it is: the user's, or a candidate that is to be bettered in turn.
    last, prefix : estimator, str
        The estimator that has the knobs, and what the names of its settings begin with.
    recipe : Recipe or None
        Its terms, if it has the settings of `Linear` and `Logistic`.
    quick, slow : bool
        Many variations of it can be fitted at once; or only a few can be afforded.
    linear, trees : bool
        Its family.
    helped : set of str
        The remedies that were tried first, and lowered the error.
    """

    def __init__(self, start: Candidate, exam: Exam, extra: pd.DataFrame | None = None) -> None:
        self.model, self.exam, self.data, self.extra = start.model, exam, exam.data, extra
        self.prefix, self.last = anatomy.predictor(start.parts[-1].estimator)
        self.settings = self.last.get_params(deep=False)
        self.recipe: Recipe | None = None
        if isinstance(self.last, Polynomial) and asdict(Recipe()).keys() <= self.settings.keys():
            self.recipe = self.last.recipe()
        self.quick = is_quick(self.model) and self.recipe is not None
        large = self.data.X.size > tuning.SLOW_CELLS or len(self.data) > tuning.SLOW_ROWS
        self.slow = not self.quick and (large or anatomy.is_slow(self.model))
        self.learner = anatomy.learner(self.model)
        self.linear, self.trees = anatomy.is_linear(self.learner), anatomy.is_trees(self.learner)
        self.helped: set[str | None] = set()
        if isinstance(self.last, LinearRegression):  # it is tried as Ridge, to have a knob
            self.settings = {"alpha": 0.0}
        found = knobs.penalty(self.settings)
        self.unchanged = replace(start, lam=found[1] if found and self.linear else None)

    @classmethod
    def of(cls, model: Any, exam: Exam, extra: pd.DataFrame | None = None) -> Patient:
        return cls(Candidate((Part.users(model),)), exam, extra)

    @cached_property
    def kinds(self) -> Columns:
        """How many columns of each kind the table has, once encoded."""
        return Encoder.learn(self.data.X).kinds

    @property
    def columns(self) -> int:
        """How many of them the model uses."""
        kept = self.recipe.keep if self.recipe else None
        return min(sum(self.kinds), kept or sum(self.kinds))

    @cached_property
    def scaled(self) -> bool:
        """Whether the model scales its columns."""
        return isinstance(self.learner, Model) or anatomy.contains(self.model, anatomy.SCALERS)

    @cached_property
    def counts_words(self) -> bool:
        """Whether the model turns text into counts of words."""
        return anatomy.contains(self.model, ("Vectorizer",))

    @cached_property
    def numbers(self) -> pd.DataFrame:
        return pd.DataFrame(self.data.X).select_dtypes("number")

    @cached_property
    def turns(self) -> list[Turn]:
        spread = float(self.columns)
        if "gamma" in self.settings and not self.scaled and self.numbers.size:
            spread *= float(np.nanvar(self.numbers.to_numpy(float))) or 1.0
        turns = knobs.turns(self.settings, self.data, self.quick, spread)
        turns += wider_grids(self.model, self.exam)
        return knobs.a_few(turns) if self.slow else turns

    @cached_property
    def degree_setting(self) -> str | None:
        """The name of the setting that holds the degree of its polynomial, if it has one."""
        for name, step in self._last_settings.items():
            if hasattr(step, "include_bias") and isinstance(step.degree, int):
                return f"{name}__degree"
        has_one = isinstance(self.last, Polynomial) and "degree" in self.settings
        return self.prefix + "degree" if has_one else None

    @property
    def degree(self) -> int:
        return self._last_settings[self.degree_setting] if self.degree_setting else 1

    @cached_property
    def _last_settings(self) -> dict[str, Any]:
        return self.unchanged.parts[-1].estimator.get_params()

    @cached_property
    def preparation(self) -> tuple[Part, ...]:
        """The steps that choose or make its columns, which any other model must go through too."""
        *front, _ = self._opened()
        chooses = any(anatomy.contains(part.estimator, anatomy.CHOOSERS) for part in front)
        return tuple(front) if chooses else ()

    def with_settings(self, **settings: Any) -> Candidate:
        """With other values for settings that bear on the features."""
        *front, last = self.unchanged.parts
        return self._changed([*front, last.set(**settings)], settings)

    def with_step(self, step: Any, what: str = "new step") -> Candidate:
        """With a transformer put in just before the last estimator. `what` is for the report."""
        *front, last = self._opened()
        return self._changed([*front, Part(step), last], {what: expression(step)})

    def with_target(self, how: str, **transform: Any) -> Candidate:
        """Fitted to a transformed target. Its predictions are turned back."""
        *front, last = self._opened()
        wrapped = TransformedTargetRegressor(last.estimator, **transform)
        code = call("TransformedTargetRegressor", last.code, **transform)
        return self._changed([*front, Part(wrapped, code)], {"the target": how})

    def with_terms(self, **recipe: Any) -> Candidate:
        """With other polynomial terms: by its own settings, or else by a step."""
        if self.recipe is None:
            return self.with_step(Powers(**recipe), "new terms")
        new = {name: value for name, value in recipe.items() if value != self.settings[name]}
        return self.with_settings(**{self.prefix + name: value for name, value in new.items()})

    def with_degree(self, degree: int) -> Candidate:
        return self.with_settings(**{str(self.degree_setting): degree})

    def keeping(self, columns: int) -> Candidate:
        """With only so many columns, picked by the training rows."""
        if self.recipe:
            return replace(self.with_terms(keep=columns), picks=True)
        percent = max(round(100 * columns / self.columns), 1)
        if isinstance(self.last, Model):  # it takes text and gaps, so the step must too
            step = Powers(keep=columns)
        else:
            strength = f_regression if self.data.task == "regression" else f_classif
            step = SelectPercentile(strength, percentile=percent)
        shape = self.unchanged.shape | {"columns kept": f"{percent}%"}
        return replace(self.with_step(step), shape=shape, picks=True)

    def turned(self, turn: Turn, candidate: Candidate | None = None) -> Candidate:
        """The model, or a candidate, with a knob turned."""
        candidate = candidate or self.unchanged
        *front, last = candidate.parts
        prefix, inner = anatomy.predictor(last.estimator)
        if isinstance(inner, LinearRegression):
            ridge = Ridge(turn.value, fit_intercept=inner.fit_intercept, positive=inner.positive)
            last = last.set(**{prefix.removesuffix("__"): ridge}) if prefix else Part(ridge)
        else:
            last = last.set(**{prefix + turn.name: turn.value})
        turned = candidate.turned | {self.prefix + turn.name: turn.value}
        lam = turn.lam if self.linear else None
        return replace(candidate, parts=(*front, last), turned=turned, lam=lam)

    def retuned(self, candidate: Candidate, long_shot: bool = False) -> Iterator[Candidate]:
        """A candidate with other features and, for a linear model, with other λs to suit them."""
        if candidate.shape == self.unchanged.shape:
            return
        yield candidate
        if self.quick:
            lams = recipes.penalties(self.data)[:: 2 if long_shot else 1]
        else:
            lams = list(tuning.PAIRED_LAMS) if self.linear and not long_shot else []
        yield from (self.turned(turn, candidate) for turn in self.turns if turn.lam in lams)

    def with_extra(self, extra: pd.DataFrame) -> Candidate:
        """With the extra columns in its table, even if it picks its own columns by name."""
        table, parts = _widened(self.data.X, extra), self.unchanged.parts
        if self.preparation:
            names = pd.DataFrame(table).columns.tolist()
            own, new = names[: self.data.X.shape[1]], names[self.data.X.shape[1] :]
            first, *rest = self._opened()
            both = ColumnTransformer([("own", first.estimator, own), ("extra", Powers(), new)])
            listed = [f"('own', {first.code}, {own})", f"('extra', dk.Powers(), {new})"]
            parts = (Part(both, bracketed("ColumnTransformer([", listed, "])")), *rest)
        data, label = self.data.with_columns(table), "with the extra columns"
        return replace(self.unchanged, parts=parts, data=data, offered=False, label=label)

    def _opened(self) -> list[Part]:
        *front, last = self.unchanged.parts
        return [*front, *last.opened()]

    def _changed(self, parts: list[Part], shape: dict[str, Any]) -> Candidate:
        return replace(self.unchanged, parts=tuple(parts), shape=self.unchanged.shape | shape)


def _widened(X: Any, extra: pd.DataFrame) -> Any:
    """The table with the extra columns."""
    if isinstance(X, pd.DataFrame):
        extra = extra.rename(columns=lambda n: f"extra {n}" if n in X or n != str(n) else n)
        return pd.concat([X.reset_index(drop=True), extra], axis=1).rename(columns=str)
    table = pd.concat([pd.DataFrame(X), extra], axis=1, ignore_index=True)
    return table.to_numpy(float) if all(each.kind in "biuf" for each in table.dtypes) else table
