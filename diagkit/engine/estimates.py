"""Numbers that say how sure they are."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from diagkit.engine.metrics import Metric
from diagkit.wording import number

BELOW, ABOVE, TAIL = 1.15, 1.05, 3.0
"""An interval reaches BELOW times the textbook's length down, and ABOVE + TAIL/√units times it up.
They were set so that nine in ten intervals held the true error on benchmarks/advice.py's tables."""


@dataclass(frozen=True, repr=False)
class Estimate:
    """A value with its 90% interval.

    Examples
    --------
    >>> Estimate(0.25, 0.2, 0.3141)
    0.25 (0.2 to 0.314)
    """

    value: float
    low: float
    high: float

    def __repr__(self) -> str:
        return f"{number(self.value)} ({number(self.low)} to {number(self.high)})"

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        if not spec:
            return repr(self)
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"

    def quoted(self, metric: Metric) -> Estimate:
        """This error as people quote the metric. For a score, the interval turns over."""
        low, high = sorted(metric.quoted(end) for end in (self.low, self.high))
        return Estimate(metric.quoted(self.value), low, high)

    def times(self, factor: float, doubt: float = 0.0) -> Estimate:
        """This error scaled by a factor that is itself only known to within e^±doubt."""
        value = self.value * factor
        if not value:
            return Estimate(0.0, 0.0, self.high * factor)
        below, above = np.log([self.value / max(self.low, 1e-300), self.high / self.value])
        low, high = value * np.exp([-np.hypot(below, doubt), np.hypot(above, doubt)])
        return Estimate(float(value), float(low), float(high))


def interval(value: float, error: float, units: int, *, rate: bool = False) -> Estimate:
    """The 90% interval of a mean loss with that standard error, from so many independent units.

    A `rate` of mistakes gets Wilson's interval, which stays open when no mistake was seen. Other
    losses get one on a log scale. It is widened, as folds share training rows, and most of all
    upwards, as a small sample tends to lack the rare huge losses.
    """
    t = float(stdtrit(max(units - 1, 1), 0.95))
    if rate:
        n = value * (1 - value) / error**2 if error > 0 and 0 < value < 1 else units
        middle = (value + t**2 / (2 * n)) / (1 + t**2 / n)
        reach = t * np.sqrt(value * (1 - value) / n + (t / (2 * n)) ** 2) / (1 + t**2 / n)
        low, high = max(middle - reach, 0), min(middle + reach, 1)
    else:
        reach = min(t * error / value, 5) if value > 0 else 0
        low, high = value * np.exp([-reach * BELOW, reach * (ABOVE + TAIL / np.sqrt(units))])
    return Estimate(float(value), float(min(low, value)), float(max(high, value)))
