"""What can be said of a row in a few words, such as "age over 60" or "shop is q"."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from math import ceil, floor, log10
from typing import Any

import numpy as np
import pandas as pd

from diagkit.advice import tuning
from diagkit.course import Array
from diagkit.course.dataset import Table, is_frame
from diagkit.engine.kinds import word

LONGEST_WORD = 40
SECONDS = {"days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}


def shortened(text: object, longest: int = LONGEST_WORD) -> str:
    """A name or value on one short line. Names often differ only at the end, so that is kept."""
    line = " ".join(str(text).split())
    if len(line) <= longest:
        return line
    end = longest // 3
    return f"{line[: longest - end - 1]}…{line[-end:]}"


@dataclass(frozen=True, eq=False)
class Column:
    """A column's held-out values, as numbers or dates. A word is its place among the `levels`."""

    name: str
    values: Array
    levels: Any = None
    unit: str = ""

    @property
    def is_dates(self) -> bool:
        return self.values.dtype.kind == "M"

    def written(self, value: Any) -> str:
        if self.levels is not None:
            return shortened(word(self.levels[int(value)])) or "blank"
        if self.is_dates:
            return str(pd.Timestamp(value)).removesuffix(" 00:00:00")
        digits = (
            f"{value:,.15g}" if abs(value) >= 10_000 else f"{value:.15g}"
        )  # years have no comma
        return f"{digits} {self.unit}".strip()


def read_column(X: Table, j: int, name: str, rows: Array) -> Column:
    name = shortened(name)
    if not is_frame(X):
        return Column(name, X[rows, j])
    column = X.iloc[:, j].iloc[rows]
    if column.dtype.kind == "M":
        return Column(name, column.dt.tz_localize(None).to_numpy())
    if column.dtype.kind == "m":
        seconds = column.dt.total_seconds().to_numpy(dtype=float, na_value=np.nan)
        longest = np.nan_to_num(np.abs(seconds)).max()
        unit = next((each for each in SECONDS if longest >= 5 * SECONDS[each]), "seconds")
        return Column(name, seconds / SECONDS[unit], unit=unit)
    if column.dtype.kind not in "iuf":
        codes, levels = pd.factorize(column)
        return Column(name, np.where(codes < 0, np.nan, codes), levels)
    return Column(name, column.to_numpy(dtype=float, na_value=np.nan))


@dataclass(frozen=True)
class Missing:
    column: Column

    def holds(self, values: Array) -> Array:
        return np.isnan(values)

    def __str__(self) -> str:
        return f"{self.column.name} is missing"


@dataclass(frozen=True)
class Equal:
    column: Column
    value: Any

    def holds(self, values: Array) -> Array:
        return values == self.value

    def __str__(self) -> str:
        return f"{self.column.name} is {self.column.written(self.value)}"


@dataclass(frozen=True)
class Range:
    """Values between two cuts, of which one may be None.

    As in speech, a number at a cut belongs below it ("up to 60"), and a date above ("from May").
    """

    column: Column
    low: Any
    high: Any

    def holds(self, values: Array) -> Array:
        above: np.ufunc = np.greater
        below: np.ufunc = np.less_equal
        if self.column.is_dates:
            above, below = np.greater_equal, np.less
        if self.low is None:
            return below(values, self.high)
        if self.high is None:
            return above(values, self.low)
        return above(values, self.low) & below(values, self.high)

    def __str__(self) -> str:
        above, below = ("from", "before") if self.column.is_dates else ("over", "up to")
        ends = [(above, self.low), (below, self.high)]
        said = [f"{side} {self.column.written(cut)}" for side, cut in ends if cut is not None]
        return f"{self.column.name} {' but '.join(said)}"


Condition = Missing | Equal | Range


def conditions(column: Column) -> list[Condition]:
    """Those worth trying. They depend on the column alone, never on the errors."""
    gaps = np.isnan(column.values)
    found: list[Condition] = [Missing(column)] if gaps.any() else []
    known = np.sort(column.values[~gaps])
    values, counts = np.unique(known, return_counts=True)
    if column.levels is not None or len(values) <= tuning.FEW_LEVELS:
        common = counts >= tuning.SMALLEST_SLICE * len(gaps)
        found += [Equal(column, value) for value in values[common]]
    if column.levels is not None or len(values) <= 2:
        return found
    cuts = _round_cuts(known)
    found += [Range(column, cut, None) for cut in cuts]
    found += [Range(column, None, cut) for cut in cuts]
    for (i, low), (k, high) in combinations(enumerate(cuts), 2):
        if k - i in tuning.RANGE_WIDTHS:
            found.append(Range(column, low, high))
    return found


def _round_cuts(known: Array) -> list[Any]:
    """The roundest value near each of some evenly spaced quantiles of the sorted values."""
    shares = (np.arange(tuning.CUTS + 1) + 0.5) / (tuning.CUTS + 1)
    edges = known[(shares * len(known)).astype(int)]
    roundest = _roundest_date if known.dtype.kind == "M" else roundest_number
    return sorted({roundest(low, high) for low, high in zip(edges, edges[1:], strict=False)})


def roundest_number(low: float, high: float) -> float:
    """The number with the fewest digits from `low` to `high`.

    Examples
    --------
    >>> roundest_number(57.2, 61.9), roundest_number(0.231, 0.262), roundest_number(-3, 8)
    (60.0, 0.25, 0.0)
    """
    if low <= 0 <= high:
        return 0.0
    largest = floor(log10(max(abs(low), abs(high))))
    for power in range(largest, max(largest - 15, -300), -1):
        for step in (10.0**power, 10.0**power / 2):
            multiple = round(float(ceil(low / step) * step), 1 - power)
            if low <= multiple <= high:
                return multiple
    return float(low)


def _roundest_date(low: Any, high: Any) -> Any:
    """The start of a year between the two, or else of a month, a day and so on."""
    starts = (high.astype(f"datetime64[{unit}]") for unit in "YMDhms")
    return next((start for start in starts if start >= low), high).astype(high.dtype)
