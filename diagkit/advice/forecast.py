"""What the error would be with another number of rows.

For least squares with p effective terms, J_train ≈ F·(1 − p/m) and J_cv ≈ F/(1 − p/m), where F is
the error with endless rows. So F ≈ √(J_train·J_cv), and the gap gives p/m, which shrinks as 1/m.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from diagkit.advice import tuning
from diagkit.advice.trials import OWN, Trials
from diagkit.course import Array
from diagkit.engine.curves import Curve
from diagkit.engine.estimates import Estimate
from diagkit.engine.metrics import Metric
from diagkit.errors import amount, whole

TINY = 1e-300
"""Stands in for an error of 0, which has no logarithm."""


@dataclass(frozen=True, eq=False)
class Forecast:
    """Call it with a number of rows. `measured` is the cv error with `fitted_rows` to train on."""

    metric: Metric
    measured: Estimate
    fitted_rows: float
    rows: int
    curve: Curve
    lams: Array
    """Rising, and ending with the model's own; `path` holds J_train and J_cv at each."""
    path: Array
    least: float
    """No model's F is taken to be below the best candidate's."""
    slope: float | None
    """For a model that is not linear: how fast log error falls with log rows, for now."""

    def _value(self, rows: float) -> float:
        growth, now = rows / self.fitted_rows, self.measured.value
        if growth < 1:
            sizes = [*self.curve.values[:-1], self.fitted_rows]
            errors = np.maximum([*self.metric.distance(self.curve.cv.mean(1)[:-1]), now], TINY)
            return float(np.interp(np.log(rows), np.log(sizes), errors))
        if self.slope is not None:
            flattening = tuning.FLATTENING
            return float(now * (1 + np.log(growth) / flattening) ** (-flattening * self.slope))
        # λ is set against a sum over rows, so k times the rows weighs it as λ/k does today.
        at = np.log(self.lams[-1] / growth)
        train, cv = (np.exp(np.interp(at, np.log(self.lams), np.log(e))) for e in self.path)
        floor = self._floor(train, cv)
        value = floor / (1 - (1 - floor / cv) / growth)
        # That falls at once from any height, which is true of a blow-up only well past its peak.
        return float(np.clip(value, now / growth**tuning.FASTEST_FALL, now))

    def _doubt(self, rows: int) -> float:
        """How far off, on a log scale, the change from today's rows may be."""
        change = abs(np.log(self._value(rows) / self._value(self.rows)))
        per_step = tuning.LINE_DOUBT if self.slope is None else tuning.SLOPE_DOUBT
        distance = abs(np.log(rows / self.rows)) / np.sqrt(self.rows)
        return tuning.CHANGE_DOUBT * change / (1 + change / 2) + per_step * distance

    def __call__(self, rows: int) -> Estimate:
        return self.error(whole("rows", round(amount("rows", rows)))).quoted(self.metric)

    def error(self, rows: int) -> Estimate:
        """The distance from perfect with that many rows."""
        if not (now := self.measured.value):
            return self.measured
        value = self._value(rows)
        # A fit on all the rows is one draw of the model, and a wide gap means that draws differ.
        gap = min(np.log(max(value / self.floor, 1)), tuning.WIDEST_GAP)
        wobble = gap * min(tuning.DRAW_DOUBT / np.sqrt(self.rows), tuning.MOST_DRAW_DOUBT)
        if self.slope is not None:
            wobble = np.hypot(wobble, tuning.FREE_DRAW_DOUBT / np.sqrt(self.rows))
        error = self.measured.times(value / now, np.hypot(self._doubt(rows), wobble))
        return replace(error, high=min(error.high, 1.0)) if self.metric.share else error

    @property
    def floor(self) -> float:
        """F: the error that would remain if the gap closed, and nothing else changed."""
        return self._floor(*self.path[:, -1])

    def _floor(self, train: float, cv: float) -> float:
        return float(min(max(np.sqrt(train) * np.sqrt(cv), self.least), cv))

    def gain(self, rows: int) -> Estimate:
        """The share of today's error that having `rows` rows would remove."""
        if not self.measured.value:
            return Estimate(0.0, 0.0, 0.0)
        ratio, reach = self._value(rows) / self._value(self.rows), self._doubt(rows)
        return Estimate(*(1 - ratio * np.exp([0, reach, -tuning.HOPE_REACH * reach])).tolist())


def forecast(trials: Trials, curve: Curve, rows: int) -> Forecast:
    """The forecast for the user's model, which is fitted on `rows` rows when none is held out."""
    exam, own = trials.scores.exam, trials.candidates[OWN].lam
    unshaped = {
        i: trials.candidates[i].lam for i in trials.offered if not trials.candidates[i].shape
    }
    weaker = sorted((lam, i) for i, lam in unshaped.items() if lam and own and lam < own)
    lams, path = map(list, zip(*weaker, (own or 1.0, OWN), strict=True))
    best = min([OWN, *trials.offered], key=lambda i: trials.merit[i])
    # The error on later rows owes more to drift than to their number.
    fitted_rows = rows if exam.data.ordered else np.mean([len(fold.train) for fold in exam.folds])
    return Forecast(
        metric=exam.metric,
        measured=trials.scores.estimate(),
        fitted_rows=float(fitted_rows),
        rows=rows,
        curve=curve,
        lams=np.array(lams),
        path=np.maximum([trials.train[path], trials.cv[path]], TINY),
        least=float(np.sqrt(trials.train[best]) * np.sqrt(trials.cv[best])),
        slope=_slope(trials, curve, rows) if own is None else None,
    )


def _slope(trials: Trials, curve: Curve, rows: int) -> float:
    """Trees and neighbours grow with their rows, so their gap closes far slower than as 1/m."""
    sizes = np.array(curve.values)
    errors = np.maximum(curve.exam.metric.distance(curve.cv.mean(1)), TINY)
    recent = sizes >= tuning.RECENT * sizes[-1]
    measured = (1 - tuning.RECENT_WEIGHT) * _fall(sizes, errors)
    measured += tuning.RECENT_WEIGHT * _fall(sizes[recent], errors[recent])
    # Rows help most where a wide gap holds the model back, and where there is much to learn.
    best, gap = trials.cv.min(), 1 - trials.train[OWN] / trials.cv[OWN]
    lead = min(np.log(trials.cv[OWN] / best), tuning.MOST_LEAD)
    learnt = np.clip(np.log(max(trials.baseline, TINY) / best), 0, tuning.MOST_LEARNT)
    usual = tuning.USUAL_SLOPE + tuning.PER_LEAD * gap * lead + tuning.PER_LEARNT * learnt
    trust = rows / (rows + tuning.TRUSTED_ROWS)
    slope = trust * tuning.SLOPE_KEPT * measured + (1 - trust) * usual
    return float(np.clip(slope, 0, tuning.STEEPEST))


def _fall(sizes: Array, errors: Array) -> float:
    """How fast log error falls with log size."""
    return -np.polyfit(np.log(sizes), np.log(errors), 1)[0] if len(sizes) > 1 else 0.0
