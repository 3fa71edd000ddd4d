"""What the error would be with another number of rows.

For least squares with p effective terms, J_train ≈ F·(1 − p/m) and J_cv ≈ F/(1 − p/m), where F is
the error with endless rows. So F ≈ √(J_train·J_cv), and the gap gives p/m, which shrinks as 1/m.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from diagkit.curves import Curve
from diagkit.data import Array
from diagkit.errors import amount, whole
from diagkit.evaluation import Estimate
from diagkit.metrics import Metric
from diagkit.remedies.trials import Trials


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
            errors = np.maximum([*self.metric.distance(self.curve.cv.mean(1)[:-1]), now], 1e-300)
            return float(np.interp(np.log(rows), np.log(sizes), errors))
        if self.slope is not None:
            return float(now * (1 + np.log(growth) / 5) ** (-5 * self.slope))
        # λ is set against a sum over rows, so k times the rows weighs it as λ/k does today.
        at = np.log(self.lams[-1] / growth)
        train, cv = (np.exp(np.interp(at, np.log(self.lams), np.log(e))) for e in self.path)
        floor = self._floor(train, cv)
        value = floor / (1 - (1 - floor / cv) / growth)
        # That falls at once from any height, which is true of a blow-up only well past its peak.
        return float(np.clip(value, now / growth**3, now))

    def _doubt(self, rows: int) -> float:
        """How far off, on a log scale, the change from today's rows may be."""
        change = abs(np.log(self._value(rows) / self._value(self.rows)))
        unsteady = (0.3 if self.slope is None else 2.5) / np.sqrt(self.rows)
        return 0.8 * change / (1 + change / 2) + unsteady * abs(np.log(rows / self.rows))

    def __call__(self, rows: int) -> Estimate:
        return self.error(whole("rows", round(amount("rows", rows)))).quoted(self.metric)

    def error(self, rows: int) -> Estimate:
        """The distance from perfect with that many rows."""
        if not (now := self.measured.value):
            return self.measured
        value = self._value(rows)
        # A fit on all the rows is one draw of the model, and a wide gap means that draws differ.
        wobble = min(np.log(max(value / self.floor, 1)), 2) * min(0.5, 5 / np.sqrt(self.rows))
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
        return Estimate(*(1 - ratio * np.exp([0, reach, -1.3 * reach])).tolist())


def forecast(trials: Trials, curve: Curve, rows: int) -> Forecast:
    """The forecast for the user's model, which is fitted on `rows` rows when none is held out."""
    own = trials.candidates[0].lam
    weaker = [
        i
        for i in trials.offered
        if own and not (each := trials.candidates[i]).shape and 0 < (each.lam or 0) < own
    ]
    path = [*sorted(weaker, key=lambda i: trials.candidates[i].lam or 0), 0]
    lams = np.array([trials.candidates[i].lam or 1.0 for i in path])
    errors = np.maximum([trials.train[path], trials.cv[path]], 1e-300)
    best = min([0, *trials.offered], key=lambda i: trials.merit[i])
    least = float(np.sqrt(trials.train[best]) * np.sqrt(trials.cv[best]))
    exam, slope = trials.scores.exam, None
    if own is None:
        # Trees and neighbours grow with their rows, so their gap closes far slower than as 1/m.
        logs = (
            np.log(curve.values),
            np.log(np.maximum(exam.metric.distance(curve.cv.mean(1)), 1e-300)),
        )
        measured = -np.polyfit(*logs, 1)[0] if len(curve.values) > 1 else 0
        trust = rows / (rows + 300)
        slope = float(np.clip(trust * 0.9 * measured + (1 - trust) * 0.12, 0, 0.7))
    fitted_rows = float(np.mean([len(fold.train) for fold in exam.folds]))
    if exam.data.ordered:  # the error on later rows owes more to drift than to their number
        fitted_rows = rows
    return Forecast(
        exam.metric, trials.scores.estimate(), fitted_rows, rows, curve, lams, errors, least, slope
    )
