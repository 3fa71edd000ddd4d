"""Trying every candidate on the same folds, and comparing the errors fairly."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from diagkit.data import Array, Dataset
from diagkit.errors import InputError
from diagkit.evaluation import CV, Estimate, Scores, score
from diagkit.folds import generator
from diagkit.metrics import LOG_LOSS
from diagkit.models import Linear, Logistic
from diagkit.remedies import knobs
from diagkit.remedies.candidates import MORE_FEATURES, Candidate, for_polynomial, references

CLEAR = 1.6
"""A gain counts when it is this many standard errors."""
LEAST_GAIN, SURE_GAIN = 0.01, 0.6


@dataclass(frozen=True)
class Trials:
    """Candidates and their scores. The first is the user's model, and `failures` are by remedy.

    `offered` are the positions of those that may be advised; the others are only for comparison.
    """

    candidates: list[Candidate]
    scores: Scores
    offered: list[int]
    failures: dict[str | None, str]

    @property
    def baseline(self) -> float:
        return self.scores.exam.baseline

    @cached_property
    def cv(self) -> Array:
        """Mean errors, kept just above what rounding or half a row's mistake would give."""
        rate = self.scores.exam.metric.share
        least = 0.5 / len(self.scores.exam.data) if rate else 1e-14 * self.baseline + 1e-300
        return np.maximum(self.scores.cv.mean(1), least)

    @cached_property
    def train(self) -> Array:
        return np.minimum(self.scores.train.mean(1), self.cv)

    @property
    def _scarcity(self) -> float:
        return min(1, 300 / len(self.scores.exam.data))

    @cached_property
    def risk(self) -> Array:
        """What to add to each cv error, for bad luck that the folds were too small to show.

        A model with a wide gap depends on its rows. And under log loss a weak penalty gives
        confident answers, of which one wrong costs more than all the right ones save.
        """
        risk = 0.1 * (self.cv - self.train) * self._scarcity
        if self.scores.exam.metric is LOG_LOSS:
            lams = np.array([np.inf if c.lam is None else c.lam for c in self.candidates])
            risk += 5 / np.sqrt(np.maximum(lams, 1e-4)) / len(self.scores.exam.data)
        return risk

    @cached_property
    def merit(self) -> Array:
        """Lower is better: the log of the cautious error, and a little for each change made."""
        changes = np.array([len(c.shape) + len(c.turned) for c in self.candidates])
        unsteady = np.array([c.unsteady for c in self.candidates]) / np.sqrt(
            len(self.scores.exam.data)
        )
        return np.log(self.cv + self.risk) + 0.002 * changes + unsteady

    @cached_property
    def _covariance(self) -> Array:
        """Of the logs of the errors. On that scale one exploding row cannot hide a large gain."""
        spread = self.scores.spreads[CV] * (self.scores.cv.mean(1) / self.cv)[:, None]
        return spread @ spread.T

    def doubt(self, i: int, against: int = 0) -> float:
        """The standard error of the log of the ratio of two errors."""
        C = self._covariance
        return float(np.sqrt(max(C[i, i] + C[against, against] - 2 * C[i, against], 0)))

    def beats(self, i: int, against: int = 0) -> bool:
        """Whether the evidence is good that one candidate is better than another."""
        cautious = self.cv[i] + max(self.risk[i] - self.risk[against], 0)
        if cautious >= self.cv[against]:
            return False
        needed = np.clip(CLEAR * self.doubt(i, against), LEAST_GAIN, SURE_GAIN)
        # On few rows, a step that widens the gap is the likeliest to disappoint.
        kept = np.maximum(self.train[[against, i]] / self.cv[[against, i]], 1e-3)
        needed += 0.3 * np.clip(np.log(kept[0] / kept[1]), 0, 1) * self._scarcity
        return bool(np.log(self.cv[against] / cautious) > needed)

    def best(self, pool: Sequence[int]) -> int:
        """Of those that beat the user's model, the surest large gain. If none does, the best."""
        if clear := [i for i in pool if self.beats(i)]:
            return min(clear, key=lambda i: self.merit[i] + min(CLEAR * self.doubt(i), 0.4))
        return min(pool, key=lambda i: self.merit[i])

    def luck(self, pool: Sequence[int]) -> float:
        """How much too good the log error of the best of `pool` looks, for having been picked.

        The errors are jostled as new rows would jostle them, and the winner's luck is averaged.
        """
        if len(pool) < 2:
            return 0.0
        w, V = np.linalg.eigh(self._covariance[np.ix_(pool, pool)])
        root = V * np.sqrt(w.clip(0)) @ V.T
        noise = generator(0).standard_normal((200, len(pool))) @ root
        noise = np.concatenate([noise, -noise])
        winners = (self.merit[list(pool)] + noise).argmin(1)
        return float(-noise[np.arange(len(noise)), winners].mean())

    def gain(self, i: int, pool: Sequence[int]) -> Estimate:
        """The share of the user's error that a candidate removes, if it was picked from `pool`."""
        ratio, reach = np.log(self.cv[i] / self.cv[0]), 1.645 * 1.5 * self.doubt(i)
        reach = np.hypot(reach, 3 * min(abs(ratio), 1) / np.sqrt(len(self.scores.exam.data)))
        if ratio < 0:  # luck can explain a gain away, but cannot make it a loss
            ratio = min(ratio + self.luck(pool), 0)
        return Estimate(*(1 - np.exp(ratio + np.array([0, reach, -reach]))).tolist())


def run(
    model: Any,
    own: Scores,
    extra: pd.DataFrame | None,
    advance: Callable[[float], None],
) -> Trials:
    """Score the remedies for `model`, whose own scores are `own`. `advance` counts up to 1."""
    data, ours = own.exam.data, type(model) in (Linear, Logistic)
    candidates = [Candidate(model, lam=model.lam if ours else knobs.own_lam(model))]
    scored: list[Scores] = []
    failures: dict[str | None, str] = {}

    def attempt(batch: list[Candidate], rows: Dataset = data) -> None:
        try:
            models = [each.model for each in batch]
            scored.append(score(models, replace(own.exam, data=rows), [CV]))
            candidates.extend(batch)
        except InputError as error:
            failures.setdefault(batch[0].remedy, str(error))

    def trials() -> Trials:
        return Trials(candidates[:], own.joined(scored), [], failures)

    batches = list(for_polynomial(model, data) if ours else knobs.for_other(model, data))
    for batch in batches:
        attempt(batch)
        advance(0.9 / len(batches))
    if not ours and not knobs.is_linear(model) and (both := _combined(trials())):
        attempt([both])
    offered = list(range(1, len(candidates)))
    if extra is not None:
        wider, user = _widened(model, data, extra)
        attempt([Candidate(user, MORE_FEATURES, lam=candidates[0].lam)], wider)
    if not ours:
        attempt(references(data))
    advance(0.1)
    return replace(trials(), offered=offered)


def _combined(trials: Trials) -> Candidate | None:
    """The best change of features with the best turn of a knob, if each helps alone."""
    helpful = [
        trials.candidates[i] for i in np.argsort(trials.merit) if trials.cv[i] < trials.cv[0]
    ]
    shaped, turn = (next((c for c in helpful if getattr(c, n)), None) for n in ("shape", "turned"))
    return shaped and turn and knobs.turned(shaped, None, turn.turned, None)


def _widened(model: Any, data: Dataset, extra: pd.DataFrame) -> tuple[Dataset, Any]:
    """The data with the candidate columns, and a model that will use them."""
    if not isinstance(data.X, pd.DataFrame):
        table = pd.concat([pd.DataFrame(data.X), extra], axis=1, ignore_index=True)
        numeric = all(each.kind in "biuf" for each in table.dtypes)
        wider = data.with_columns(table.to_numpy(float) if numeric else table)
    else:
        extra = extra.rename(columns=lambda n: f"extra {n}" if n in data.X or n != str(n) else n)
        table = pd.concat([data.X.reset_index(drop=True), extra], axis=1)
        table = table if isinstance(data.X.columns[0], str) else table.rename(columns=str)
        wider = data.with_columns(table)
    names, n = table.columns.tolist(), data.X.shape[1]
    return wider, knobs.with_extra(model, names[:n], names[n:])
