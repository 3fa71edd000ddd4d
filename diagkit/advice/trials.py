"""Comparing the errors of many candidates fairly."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from diagkit.advice import tuning
from diagkit.advice.candidates import Candidate
from diagkit.course import Array, generator
from diagkit.course.model import Polynomial
from diagkit.engine.estimates import Estimate
from diagkit.engine.scoring import CV, Scores

OWN = 0
"""The position of the user's model."""


@dataclass(frozen=True)
class Trials:
    """Candidates and their scores, by position. `failures` are messages, by remedy."""

    candidates: list[Candidate]
    scores: Scores
    failures: dict[str | None, str]
    heats: dict[str | None, Trials] = field(default_factory=dict)
    """For each remedy that went no further than a heat, the trials of that."""

    def plus(self, candidates: Sequence[Candidate], scores: Scores) -> Trials:
        joined = self.scores.joined([scores])
        return replace(self, candidates=[*self.candidates, *candidates], scores=joined)

    def failed(self, remedy: str | None, error: Exception) -> Trials:
        return replace(self, failures={remedy: str(error)} | self.failures)

    @property
    def m(self) -> int:
        return len(self.scores.exam.data)

    @property
    def baseline(self) -> float:
        return self.scores.exam.baseline

    @cached_property
    def offered(self) -> list[int]:
        """The changes to the user's model that may be advised."""
        changes = (i for i, each in enumerate(self.candidates) if not each.other_kind)
        return [i for i in changes if i != OWN and self.candidates[i].offered]

    @cached_property
    def others(self) -> list[int]:
        """The models of other kinds that may be advised."""
        return [i for i, each in enumerate(self.candidates) if each.other_kind and each.offered]

    @cached_property
    def cv(self) -> Array:
        """Mean errors, kept just above what rounding or half a row's mistake would give."""
        least = 0.5 / self.m if self.scores.exam.metric.share else 1e-14 * self.baseline + 1e-300
        return np.maximum(self.scores.cv.mean(1), least)

    @cached_property
    def train(self) -> Array:
        return np.minimum(self.scores.train.mean(1), self.cv)

    @property
    def _scarcity(self) -> float:
        return min(1, tuning.SCARCE_ROWS / self.m)

    @cached_property
    def risk(self) -> Array:
        """What to add to each cv error, for bad luck that the folds were too small to show.

        A model with a wide gap depends on its rows. And under log loss a weak penalty gives
        confident answers, of which one wrong costs more than all the right ones save.
        """
        risk = tuning.GAP_RISK * (self.cv - self.train) * self._scarcity
        risk[self.others] = 0  # they were chosen for doing well despite their gaps
        if self.scores.exam.metric.if_hard:
            lams = np.array([np.inf if c.lam is None else c.lam for c in self.candidates])
            risk += tuning.CONFIDENCE_RISK / np.sqrt(np.maximum(lams, tuning.LEAST_LAM)) / self.m
        return risk

    @cached_property
    def merit(self) -> Array:
        """Lower is better: the log of the cautious error, and a little for each change made."""
        changes = np.array([len(each.shape) + len(each.turned) for each in self.candidates])
        distrust = np.array([_distrust(each) for each in self.candidates]) / np.sqrt(self.m)
        return np.log(self.cv + self.risk) + tuning.PER_CHANGE * changes + distrust

    @cached_property
    def _covariance(self) -> Array:
        """Of the logs of the errors. On that scale one exploding row cannot hide a large gain."""
        spread = self.scores.spreads[CV] * (self.scores.cv.mean(1) / self.cv)[:, None]
        return spread @ spread.T

    @property
    def own_doubt(self) -> float:
        """The standard error of the log of the user's error."""
        return float(np.sqrt(self._covariance[OWN, OWN]))

    def doubt(self, i: int, against: int = OWN) -> float:
        """The standard error of the log of the ratio of two errors."""
        C = self._covariance
        return float(np.sqrt(max(C[i, i] + C[against, against] - 2 * C[i, against], 0)))

    def beats(self, i: int, against: int = OWN) -> bool:
        """Whether the evidence is good that one candidate is better than another."""
        cautious = self.cv[i] + max(self.risk[i] - self.risk[against], 0)
        if cautious >= self.cv[against]:
            return False
        if self.candidates[i].other_kind:  # they are few, so luck has less to choose from
            return self.leads(i, against, tuning.OTHER_KIND_CLEAR)
        needed = tuning.CLEAR * self.doubt(i, against)
        needed = min(max(needed, tuning.LEAST_GAIN), tuning.SURE_GAIN)
        # On few rows, a step that widens the gap is the likeliest to disappoint.
        widening = min(max(self._gap(i) - self._gap(against), 0), 1)
        needed += tuning.WIDER_GAP * widening * self._scarcity
        return bool(np.log(self.cv[against] / cautious) > needed)

    def leads(self, i: int, against: int, standard_errors: float) -> bool:
        """Whether one error is lower than another by so many standard errors."""
        needed = np.clip(
            standard_errors * self.doubt(i, against), tuning.LEAST_GAIN, tuning.SURE_GAIN
        )
        return bool(np.log(self.cv[against] / self.cv[i]) > needed)

    def _gap(self, i: int) -> float:
        return float(-np.log(max(self.train[i] / self.cv[i], 1e-3)))

    def best(self, pool: Sequence[int]) -> int:
        """Of those that beat the user's model, the surest large gain. If none does, the best."""

        def sure_merit(i: int) -> float:
            return self.merit[i] + min(tuning.CLEAR * self.doubt(i), tuning.MOST_DOUBT)

        if clear := [i for i in pool if self.beats(i)]:
            return min(clear, key=sure_merit)
        return min(pool, key=lambda i: self.merit[i])

    def luck(self, pool: Sequence[int]) -> float:
        """How much too good the log error of the best of `pool` looks, for having been picked.

        The errors are jostled as new rows would jostle them, and the winner's luck is averaged.
        """
        if len(pool) < 2:
            return 0.0
        eigenvalues, V = np.linalg.eigh(self._covariance[np.ix_(pool, pool)])
        root = V * np.sqrt(eigenvalues.clip(0)) @ V.T
        noise = generator(0).standard_normal((tuning.LUCK_DRAWS, len(pool))) @ root
        noise = np.concatenate([noise, -noise])
        winners = (self.merit[list(pool)] + noise).argmin(1)
        return float(-noise[np.arange(len(noise)), winners].mean())

    def gain(self, i: int, pool: Sequence[int]) -> Estimate:
        """The share of the user's error that a candidate removes, if it was picked from `pool`."""
        ratio = np.log(self.cv[i] / self.cv[OWN])
        wobble = tuning.GAIN_WOBBLE * min(abs(ratio), 1) / np.sqrt(self.m)
        reach = np.hypot(tuning.GAIN_REACH * self.doubt(i), wobble)
        if ratio < 0:  # luck can explain a gain away, but cannot make it a loss
            ratio = min(ratio + self.luck(pool), 0)
        return Estimate(*(1 - np.exp(ratio + np.array([0, reach, -reach]))).tolist())


def _distrust(candidate: Candidate) -> float:
    """How far to distrust a cv error, on a log scale and times √m."""
    distrust, model = 0.0, candidate.model
    if candidate.picks:
        distrust += tuning.PICKING
    untamed = isinstance(model, Polynomial) and model.degree > 1 and not model.tame
    if untamed or candidate.swings:
        distrust += tuning.UNTAMED
    return distrust
