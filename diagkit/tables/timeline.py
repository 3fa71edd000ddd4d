"""When each row was recorded: by the column that the user named, or by one that is found."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd

from diagkit.errors import InputError
from diagkit.tables.dates import AMBIGUOUS, MONTHS, is_season, read_dates, runs
from diagkit.tables.ids import is_id, words
from diagkit.tables.loading import LoadedTable
from diagkit.tables.numbers import whole

LEAST_TIMES = 6
"""Five folds of later rows, and something to fit first."""
ONE_WAY = 0.75
"""The share of steps that go one way in a file of series. By chance it is a half."""
FOLLOWS = 0.3
"""How closely the target at one time must correlate with that at the next, in a shuffled file."""
MOST = 0.95
"""The share of cells that must be dates; the rest are slips."""
LONGEST_CYCLE = 53
"""The weeks of a year."""
EPOCH = (9e8, 2.2e9)
"""Seconds from 1970 to 1998, and to 2039."""

_CYCLE = re.compile(r"\b(time|hour|hr|day|week|month|quarter)\b")
_CALENDAR = ("year|yr", "quarter|qtr", "month|mnth|mo", "week", "day", "hour|hr")
_COUNTER = re.compile(
    rf"(.* )?(date|datetime|timestamp)( .*)?|((fiscal|calendar|unix) )?(year ?month|time ?step|"
    rf"{'|'.join(_CALENDAR)}|period|season|time|step)( (no|num|number|index|id|s|sec|ms|min))?"
)
_YEAR = r"((?:19|20)\d\d)"
_DIGITS = (
    rf"{_YEAR}(\d\d)(\d\d)", rf"(\d?\d)(\d\d){_YEAR}", rf"{_YEAR}(?:[.,]|(?=\d\d))(\d\d?)",
    rf"(\d?\d)[.,]?{_YEAR}", r"(\d?\d)(\d\d)(\d\d)",
)  # fmt: skip


def read_order(table: LoadedTable, name: str) -> pd.Series:
    """Values that sort as the column's times do; an error if that is in doubt."""
    times, remarks = table.frame[name], table.remarks.get(name, [])
    if times.dtype.kind != "M":
        times, remarks = _digit_dates(table.typed(name).where(times.notna())) or (times, remarks)
    doubt = next((remark.partition(";")[0] for remark in remarks if AMBIGUOUS in remark), None)
    known = times.dropna()
    if times.dtype.kind == "O":
        # Text sorts in time only if it has one length and starts with the year, as 2024-W07 does.
        sortable = known.str.fullmatch(rf"{_YEAR}[-/– ]?[A-Z]?\d+|\d+").all()
        sortable &= not known.str.fullmatch(rf"\d{{1,4}}{_YEAR}").all()
        if not sortable or known.str.len().nunique() > 1:
            doubt = f"it holds text such as '{known.iloc[0]}', or dates written in several ways"
    cyclic = times.dtype.kind in "iuf" and _CYCLE.search(words(name))
    again = cyclic and known.max() <= LONGEST_CYCLE and _one_way(known) and not runs(known)
    if again and not _series(times, table.frame):
        doubt = "it starts again, as the hours do each day and the months each year"
    if doubt:
        raise InputError(
            f"'{name}' cannot order the rows: {doubt}. Use numbers, or dates as YYYY-MM-DD."
        )
    return times


def _digit_dates(typed: pd.Series) -> tuple[pd.Series, list[str]] | None:
    """Dates such as 01.2000 or 31012024, which would sort wrongly as numbers."""
    cells = typed.dropna().drop_duplicates()
    for form in (each for each in _DIGITS if cells.head(1000).str.fullmatch(each).mean() > MOST):
        parts = cells.str.extract(f"^{form}$").fillna("").to_numpy()
        dates, said = read_dates(["/".join(each) for each in parts])
        if pd.notna(dates).mean() > MOST:
            return typed.map(pd.Series(dates, cells.to_numpy())), said
    if len(cells) and cells.str.fullmatch(rf"\d{{1,4}}[.,]?{_YEAR}").all():
        return typed, []  # text that ends in the year, as the week 37.2024 does
    return None


def _one_way(times: pd.Series) -> bool:
    """Whether far more steps from row to row go one way than would by chance."""
    steps = np.diff(times.dropna().rank())
    forward = steps[steps != 0] > 0
    if not len(forward):
        return False
    return bool(max(forward.mean(), 1 - forward.mean()) > max(ONE_WAY, 0.5 + len(forward) ** -0.5))


def find_order(table: LoadedTable, frame: pd.DataFrame, y: pd.Series) -> pd.Series | None:
    """The times along which the rows run or the target `y` moves, under their column's name."""
    for times in _candidates(table, frame):
        ranks = times.rank(method="dense")
        if ranks.max() < LEAST_TIMES or ranks.count() < len(ranks) / 2:
            continue
        if _one_way(ranks):
            return times.ffill().bfill()
        means = y.groupby(ranks).mean().rank()
        varies = means.iloc[1:-1].nunique() > 1
        if varies and means.autocorr() > max(FOLLOWS, 4 / np.sqrt(len(means))):
            return times.fillna(times.dropna().min())
    return None


def _candidates(table: LoadedTable, frame: pd.DataFrame) -> Iterator[pd.Series]:
    """Dates, then a calendar spread over columns, then counters."""
    names = [name for name in frame if not re.search(r"birth|\bborn|\bdob\b", words(name))]
    dated = [name for name in names if frame[name].dtype.kind == "M"]
    counters = [name for name in names if name not in dated and _counts_time(frame[name])]
    yield from _readable(table, frame, sorted(dated, key=lambda n: not runs(frame[n].dropna())))
    parts = [n for unit in _CALENDAR for n in counters if re.fullmatch(unit, words(n))]
    calendar = frame[parts].apply(_numbered).dropna(axis=1, how="all")
    if calendar.shape[1] > 1:
        order = calendar.groupby(list(calendar)).ngroup()
        # Without the year, January may follow December or come before it.
        if re.fullmatch(_CALENDAR[0], words(calendar.columns[0])) or runs(order.dropna()):
            yield order.rename(" + ".join(calendar))
    for times in _readable(table, frame, counters):
        # A year such as 82 that many rows share may only describe them, as a car's does.
        years = re.fullmatch(_CALENDAR[0], words(str(times.name))) and times.dtype.kind in "if"
        running = runs(times.dropna()) and not (years and times.max() < 100)
        if words(str(times.name)) == "period" and times.dtype.kind in "if" and not _steps(times):
            continue
        if times.dtype.kind == "M" or running or times.is_unique or _series(times, frame):
            yield times


def _counts_time(column: pd.Series) -> bool:
    """Whether its name says so, or it runs in seasons or in (milli)seconds since 1970."""
    name, values = str(column.name), column.head(1000).dropna().to_numpy()
    if name == "t" or _COUNTER.fullmatch(words(name)):
        return True
    if values.dtype.kind == "O" or not len(values):
        return len(values) > 0 and all(is_season(str(each)) for each in values)
    low, high = EPOCH
    epoch = any(low < values.min() / k and values.max() / k < high for k in (1, 1e3, 1e6, 1e9))
    return epoch and _one_way(column) and not is_id(values, name, first=False)


def _steps(periods: pd.Series) -> bool:
    """Whether periods are counted, one after another, and not measured as a pendulum's are."""
    values = np.unique(periods.dropna())
    return whole(values) and len(values) > 1 and np.mean(np.diff(values) == 1) > 0.5


def _numbered(column: pd.Series) -> pd.Series:
    """Numbers, or the numbers of months that are named."""
    return column.str.lower().map(MONTHS) if column.dtype.kind == "O" else column


def _readable(table: LoadedTable, frame: pd.DataFrame, names: list[str]) -> Iterator[pd.Series]:
    for name in names:
        with suppress(InputError):
            yield read_order(table, name)[frame.index]


def _series(times: pd.Series, frame: pd.DataFrame) -> bool:
    """Whether some column names several series, each with one row for a time."""
    most = times.value_counts().max()
    return most > 1 and any(
        column.nunique() <= 1.5 * most and not pd.concat([times, column], axis=1).duplicated().any()
        for name, column in frame.select_dtypes(exclude=["floating", "datetime"]).items()
        if not _COUNTER.fullmatch(words(str(name)))
    )
