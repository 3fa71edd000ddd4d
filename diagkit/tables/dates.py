"""Dates and times of day. Which part is the day, month or year is decided from the whole column."""

import re
from datetime import date

import numpy as np
import pandas as pd

from diagkit.course import Array

AMBIGUOUS = "the dates do not show which part is the day, the month or the year"
_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:end]: at + 1 for at, name in enumerate(_NAMES.split()) for end in (3, 4, None)}
MONTHS |= {"q1": 1, "q2": 4, "q3": 7, "q4": 10}
YEARS_AHEAD = 10
"""How far into the future a two-digit year may lie."""
EVEN = 5
"""The longest step of a regular series over its shortest: a long weekend over a day."""
LEAST_RUN = 6
"""Fewer dates than this may be in order by chance."""

_PART = r"(\d{4}|\d\d?(?!\d)|[a-z]{3,9}|q[1-4])(?:st|nd|rd|th)?"
_GAP = r"[-/., 年月년월]{0,2}"
_DATE = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{_PART}{_GAP}{_PART}(?:{_GAP}{_PART})?"
    r"[.月日월일]?(?:[ t,:]+(\d\d?:\d\d.*))?"
)
_CLOCK = re.compile(r"(?i)(\d\d?|-?\d+(?=:..:)):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([ap]m)?")


def read_times(cells: list[str]) -> tuple[Array, list[str]]:
    """Times as hours, NaN where they are none."""
    hours = np.full(len(cells), np.nan)
    short, long = np.zeros((2, len(cells)), bool)
    for at, match in enumerate(map(_CLOCK.fullmatch, cells)):
        if match:
            hour, minute, second = map(float, match.groups("0")[:3])
            if match[4]:
                hour = hour % 12 + 12 * (match[4].lower() == "pm")
            else:
                short[at], long[at] = not match[3], bool(match[3])
            hours[at] = hour + np.copysign(minute / 60 + second / 3600, hour)
    if not (short.any() and long.any()):
        return hours, ["times like 7:30 were read as 7.5"]
    # Beside 1:02:10, 45:10 is minutes and seconds, but 7:30 may be either.
    scale = 60 if hours[short].max() >= 24 else np.nan
    return np.where(short, hours, hours * 60) / scale, ["times like 45:00 were read as 0.75 hours"]


def read_dates(cells: list[str]) -> tuple[Array, list[str]]:
    """Distinct cells, in the order of the file, as dates or NaT; and what was assumed.

    Examples
    --------
    >>> read_dates(["1/2/2024", "13/2/2024"])[0].astype("datetime64[D]").astype(str).tolist()
    ['2024-02-01', '2024-02-13']
    """
    parts = [match and match.groups("") for match in map(_DATE.fullmatch, map(str.lower, cells))]
    heads = {each[:3] for each in parts if each}
    short = any(all(len(p) < 4 or p in MONTHS for p in head) for head in heads)
    orders = ["dmy", "mdy", "ymd"] if short else ["dmy", "mdy"]
    # Orders that give the same dates are one reading, under the first one's name.
    meanings = {order: _meanings(heads, order) for order in orders}
    distinct = ["dmy", *(order for order in orders if meanings[order] != meanings["dmy"])]
    readings = {order: _parsed(parts, meanings[order]) for order in distinct}
    most = max(dates.count() for dates in readings.values())
    # Each test narrows the readings, if any passes it.
    for test in (lambda dates: dates.count() == most, _even, _in_turn):
        readings = {order: d for order, d in readings.items() if test(d)} or readings
    # Monthly figures are dated on one day of each month.
    order = min(readings, key=lambda o: readings[o].dt.day.nunique() > 1 or o == "ymd")
    dates, remarks = readings[order], []
    if short and most:
        first, last = dates.min().year, dates.max().year
        span = f"{first} to {last}" if first < last else first
        remarks.append(f"two-digit years were read as {span}")
        if not _in_turn(dates) and not all(head[2] for head in heads):
            return np.full(len(cells), np.nan), []  # Jan-20 may be a day of January
        if not _in_turn(dates) and last - first > 90:
            remarks.append(f"{AMBIGUOUS}'s century")
    if others := [each for each in readings.values() if not each.equals(dates)]:
        alike = all(each.rank().equals(dates.rank()) for each in others)
        doubt = "the dates can be read in two ways" if alike else AMBIGUOUS
        remarks.append(f"{doubt}; the {'day' if order == 'dmy' else 'month'} was assumed first")
    return dates.to_numpy(), remarks


def is_season(cell: str) -> bool:
    """Whether a cell names two years in a row, as 1990-91 does."""
    years = re.fullmatch(r"(\d{4})[-/–](\d\d|\d{4})", cell)
    return years is not None and str(int(years[1]) + 1).endswith(years[2])


def runs(values: pd.Series) -> bool:
    """Whether values only rise, or only fall."""
    return bool(values.is_monotonic_increasing or values.is_monotonic_decreasing)


def _in_turn(dates: pd.Series) -> bool:
    return dates.count() >= LEAST_RUN and runs(dates.dropna())


def _even(dates: pd.Series) -> bool:
    steps = np.diff(np.unique(dates.dropna().to_numpy("datetime64[D]")))
    return len(steps) >= LEAST_RUN and bool(steps.max() <= EVEN * steps.min())


def _parsed(parts: list, meanings: dict[tuple, str]) -> pd.Series:
    iso = [f"{meanings[p[:3]]} {p[3]}" if p and p[:3] in meanings else "" for p in parts]
    written = pd.Series(iso, dtype=object).str.upper().str.strip()
    dates = pd.Series(np.full(len(parts), np.datetime64("NaT", "us")))
    # The second way takes AM or PM, but is a hundred times slower.
    for form in ("ISO8601", "mixed"):
        left = dates.isna()
        read = pd.to_datetime(written[left], format=form, errors="coerce", utc=True)
        dates[left] = read.dt.tz_localize(None).to_numpy("datetime64[us]")
    return dates


def _meanings(heads: set[tuple], order: str) -> dict[tuple, str]:
    """Dates as in ISO 8601, if those that leave it open have their parts in this order."""
    found = {}
    for a, b, c in heads:
        if not c:
            year, month, day = (b, a, "1") if a in MONTHS or len(b) == 4 else (a, b, "1")
        elif a not in MONTHS and (len(a) == 4 or order == "ymd" and len(c) < 4):
            year, month, day = a, b, c
        elif a in MONTHS or order == "mdy" and b not in MONTHS:
            month, day, year = a, b, c
        else:
            day, month, year = a, b, c
        number = int(month) if month.isdecimal() else MONTHS.get(month, 0)
        dated = len(year) == 4 or len(year) == 2 and (c or month in MONTHS)
        if dated and (year + day).isdecimal() and 0 < number <= 12 and int(day) <= 31:
            found[a, b, c] = year, f"-{number:02}-{day:0>2}"
    full = _centuries({year for year, _ in found.values() if len(year) == 2})
    return {head: full.get(year, year) + rest for head, (year, rest) in found.items()}


def _centuries(years: set[str]) -> dict[str, str]:
    """Two-digit years in full: as close together as they can be, and not far in the future."""
    if not years:
        return {}
    short = np.array(sorted(map(int, years)))
    last = short[np.diff(short, append=short[0] + 100).argmax()]
    limit = date.today().year + YEARS_AHEAD
    end = limit - (limit - last) % 100
    return {year: str(end - (last - int(year)) % 100) for year in years}
