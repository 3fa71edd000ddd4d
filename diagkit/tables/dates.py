"""Dates and times of day. Which part is the day, month or year is decided from the whole column."""

import re
from datetime import date

import numpy as np
import pandas as pd

from diagkit.data import Array

AMBIGUOUS = "the dates do not show which part is the day, the month or the year"
_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:end]: at + 1 for at, name in enumerate(_NAMES.split()) for end in (3, 4, None)}
MONTHS |= {"q1": 1, "q2": 4, "q3": 7, "q4": 10}
YEARS_AHEAD = 10
"""How far into the future a two-digit year may lie."""
MORE_EVEN = 5
"""How many times more evenly one reading must space the dates to rule out another."""
LEAST_RUN = 6
"""Fewer dates than this may be in order by chance."""

_PART = r"(\d{4}|\d\d?(?!\d)|[a-z]{3,9}|q[1-4])(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{_PART}[-/., ]{{0,2}}{_PART}"
    rf"(?:[-/., ]{{0,2}}{_PART})?\.?(?:[ t,]+(\d\d?:\d\d.*))?"
)
_CLOCK = re.compile(r"(?i)(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([ap]m)?")


def read_times(cells: list[str]) -> tuple[Array, list[str]]:
    """Times as hours, NaN where they are none."""
    hours, short = np.full(len(cells), np.nan), np.zeros(len(cells), bool)
    for at, match in enumerate(map(_CLOCK.fullmatch, cells)):
        if match:
            hour, minute, second = map(float, match.groups("0")[:3])
            if match[4]:
                hour = hour % 12 + 12 * (match[4].lower() == "pm")
            hours[at], short[at] = hour + minute / 60 + second / 3600, not (match[3] or match[4])
    # Beside 1:02:10, 45:10 is minutes and seconds if no long time reaches it.
    long = hours[~short & ~np.isnan(hours)]
    if len(long) and short.any() and long.max() < hours[short].max() and 1 <= long.min() < 2:
        return np.where(short, hours / 60, hours), ["times like 45:00 were read as 0.75 hours"]
    return hours, ["times like 7:30 were read as 7.5"]


def read_dates(cells: list[str]) -> tuple[Array, list[str]]:
    """Distinct cells, in the order of the file, as dates or NaT; and what was assumed.

    Examples
    --------
    >>> read_dates(["1/2/2024", "13/2/2024"])[0].astype("datetime64[D]").astype(str).tolist()
    ['2024-02-01', '2024-02-13']
    """
    parts = [match and match.groups("") for match in map(_DATE.fullmatch, map(str.lower, cells))]
    orders = ["dmy", "mdy", "ymd"] if any(p and len(p[0]) < 4 for p in parts) else ["dmy"]
    readings = {order: _reading(parts, order) for order in orders}
    most = max(dates.count() for dates in readings.values())
    readings = {order: dates for order, dates in readings.items() if dates.count() == most}
    evenest = min(map(_unevenness, readings.values()))
    readings = {o: d for o, d in readings.items() if _unevenness(d) <= MORE_EVEN * evenest}
    running = {
        order: dates
        for order, dates in readings.items()
        if most >= LEAST_RUN and runs(dates.dropna())
    }
    # Monthly figures are dated on one day of each month.
    (order, dates), *others = sorted(
        (running or readings).items(),
        key=lambda each: each[1].dt.day.nunique() > 1 or each[0] == "ymd",
    )
    remarks = []
    if most and any(
        p and max(map(len, filter(str.isdecimal, p[:3])), default=4) < 4 for p in parts
    ):
        first, last = dates.min().year, dates.max().year
        remarks.append(f"two-digit years were read as {first} to {last}")
        # Jan-20 may be a day of January, and 05 may come before 95 or after it.
        if not running and not all(p[2] for p in parts if p):
            return np.full(len(cells), np.nan), []
        if not running and last - first > 90:
            remarks.append(f"{AMBIGUOUS} of which century")
    assumed = {"dmy": "the day was assumed first", "mdy": "the month was assumed first"}.get(order)
    if any(not each.rank().equals(dates.rank()) for _, each in others):
        remarks.append(f"{AMBIGUOUS}; {assumed}")
    elif any(not each.equals(dates) for _, each in others):
        remarks.append(f"the dates can be read in two ways; {assumed}")
    return dates.to_numpy(), remarks


def runs(values: pd.Series) -> bool:
    """Whether values only rise, or only fall."""
    return bool(values.is_monotonic_increasing or values.is_monotonic_decreasing)


def _unevenness(dates: pd.Series) -> float:
    """The longest step between the days over the shortest. A wrong reading makes it large."""
    steps = np.diff(np.unique(dates.dropna().to_numpy("datetime64[D]"))).astype(float)
    return float(steps.max() / steps.min()) if len(steps) else 1.0


def _reading(parts: list, order: str) -> pd.Series:
    """The dates, if those that leave it open give their day, month and year in this order."""
    fields = [each and _fields(each, order) for each in parts]
    full = _centuries({each[0] for each in fields if each and len(each[0]) == 2})
    written = pd.Series(
        [each and full.get(each[0], each[0]) + each[1] for each in fields], dtype=object
    )
    dates = pd.Series(np.full(len(parts), np.datetime64("NaT", "us")))
    # The second way takes AM or PM, but is a hundred times slower.
    for form in ("ISO8601", "mixed"):
        left = dates.isna()
        read = pd.to_datetime(written[left], format=form, errors="coerce", utc=True)
        dates[left] = read.dt.tz_localize(None).to_numpy("datetime64[us]")
    return dates


def _fields(parts: tuple[str, ...], order: str) -> tuple[str, str] | None:
    """A date's year, and the rest of it as in ISO 8601."""
    a, b, c, time = parts
    if not c:
        year, month, day = (b, a, "1") if a in MONTHS or len(b) == 4 else (a, b, "1")
        if len(year) < 4 and month not in MONTHS:
            return None
    elif len(a) == 4 and a.isdecimal() or order == "ymd" and len(c) < 4 and a not in MONTHS:
        year, month, day = a, b, c
    elif a in MONTHS or order == "mdy" and b not in MONTHS:
        month, day, year = a, b, c
    else:
        day, month, year = a, b, c
    number = int(month) if month.isdecimal() else MONTHS.get(month, 0)
    if not (year + day).isdecimal() or len(year) < 2 or not 0 < number <= 12 or int(day) > 31:
        return None
    return year, f"-{number:02}-{day:0>2} {time.upper()}".strip()


def _centuries(years: set[str]) -> dict[str, str]:
    """Two-digit years in full: as close together as they can be, and not far in the future."""
    if not years:
        return {}
    short = np.array(sorted(map(int, years)))
    last = short[np.diff(short, append=short[0] + 100).argmax()]
    limit = date.today().year + YEARS_AHEAD
    end = limit - (limit - last) % 100
    return {year: str(end - (last - int(year)) % 100) for year in years}
