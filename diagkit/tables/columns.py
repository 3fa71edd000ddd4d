"""What a column of text holds: numbers, dates or categories."""

import re
from collections import Counter
from unicodedata import normalize

import numpy as np
import pandas as pd

from diagkit.course import Array
from diagkit.tables.dates import is_season, read_dates, read_times
from diagkit.tables.numbers import BLANK, read_numbers
from diagkit.tables.wording import lines, listed

# Among words, "None" and "-" are answers, and "Nan" is a name.
MISSING = {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A", "<NA>", "\\N"}
ANSWERS = {"y", "n", "t", "f", "m", "no", "ok", "yes", "true", "false"}
CODE = re.compile(r"0\d\d+|\d{16,}")
VERSION = re.compile(r"\d+\.[123]?\d")


def tidied(cell: str) -> str:
    """A cell without stray spaces, and with one way of storing each accent."""
    return " ".join(normalize("NFC", cell).split())


def distinct(column: pd.Series) -> tuple[Array, list[str]]:
    """Each row's position among the column's distinct cells, which lose their stray spaces."""
    codes, cells = pd.factorize(column.to_numpy(object))
    merged, tidy = pd.factorize(np.array([*(tidied(c) for c in cells), ""], object))
    return merged[codes], tidy.tolist()


def read_column(column: pd.Series, decimal: str) -> tuple[Array, list[str]]:
    """The values of a column of text, whose index is its lines, with what was assumed."""
    codes, cells = distinct(column)
    counts = np.bincount(codes, minlength=len(cells))
    filled = np.array([cell.casefold() not in BLANK for cell in cells])
    words, times = [cells[at] for at in np.flatnonzero(filled)], counts[filled]
    if not words and all(cell in MISSING for cell in cells):
        return np.full(len(column), np.nan), []
    code = _code(words)
    readers = [
        lambda cells, counts: read_numbers(cells, counts, decimal),
        lambda cells, counts: read_dates(cells),
        lambda cells, counts: read_times(cells),
    ]
    step = len(words) // 200 + 1
    for read in readers if words and not code else []:
        # A look at a few cells saves trying every cell of a column of words.
        if step > 1 and pd.isna(read(words[::step], times[::step])[0]).mean() > 0.5:
            continue
        found, remarks = read(words, times)
        stray = pd.isna(found)
        if _few(stray, times):
            values = np.full(len(cells), None, found.dtype)
            values[filled] = found
            lost = pd.isna(values) & [cell not in MISSING for cell in cells]
            if lost.any():
                what = listed([cells[at] for at in np.flatnonzero(lost)], 3)
                kind = "date" if found.dtype.kind == "M" else "number"
                where = lines(column.index[lost[codes]])
                remarks.append(f"{what} ({where}) could not be read as a {kind}: now missing")
            return values[codes], remarks
    values, remarks = _categories(cells, counts)
    if code:
        remarks.append(f"the digits were kept as typed: {code}")
    return values[codes], remarks


def _code(words: list[str]) -> str | None:
    """What distinct cells are, if they only look like numbers or dates."""
    if any(map(CODE.fullmatch, words)) and all(map(str.isdecimal, words[:100])):
        return "they are codes with leading zeros, or very long"
    if all(map(VERSION.fullmatch, words)) and len(set(map(float, words))) < len(words):
        return "they are like versions, where 3.1 is not 3.10"
    if len(words) > 1 and all(map(is_season, words)):
        return "they are seasons of two years"
    return None


def read_labels(column: pd.Series) -> tuple[Array, list[str]]:
    """A column of classes as they were typed. Only yes and no may be spelled in several ways."""
    codes, cells = distinct(column)
    values, remarks = _categories(cells, np.bincount(codes, minlength=len(cells)), literal=True)
    return values[codes], remarks


def _few(stray: Array, counts: Array) -> bool:
    """Whether the cells that could not be read are slips, and not categories such as '3+'."""
    bad, good = counts[stray].sum(), counts[~stray].sum()
    rare = bad == 0 or (bad == 1 and good >= 3) or bad <= good / 20
    return rare or (~stray).sum() >= 8 * stray.sum()


def _categories(cells: list[str], counts: Array, literal: bool = False) -> tuple[Array, list[str]]:
    """Cells with one spelling for each category, and NaN for those that are missing."""
    real = [cell for cell in cells if cell not in MISSING]
    missing, remarks = MISSING, []
    answers = {cell.casefold().rstrip(".") for cell in real} <= ANSWERS
    if "NA" in cells:
        # North America or Namibia, among other short codes.
        codes = sum(cell.isupper() and 2 <= len(cell) <= 5 for cell in real) > len(real) / 2
        if codes and not answers:
            missing = MISSING - {"NA"}
        remarks.append(f"'NA' was read as {'missing' if 'NA' in missing else 'a category'}")
    spellings: dict[str, Counter[str]] = {}
    # Where most cells differ they are names, which stay as typed.
    if answers or not literal and len({cell.casefold() for cell in real}) <= counts.sum() / 2:
        for cell, times in zip(cells, counts, strict=True):
            if cell not in missing:
                folded = normalize("NFKC", cell).casefold().rstrip(".")
                spellings.setdefault(folded, Counter())[cell] = times
    merged: dict[str, str] = {}
    for folded, seen in spellings.items():
        (usual, times), *others = seen.most_common()
        # Case is the meaning of short codes that are common in each form, such as AA and Aa.
        if answers or len(folded) > 2 or times > 0.8 * seen.total():
            merged |= {other: usual for other, _ in others}
    if merged:
        other, usual = next(iter(merged.items()))
        more = f", one of {len(merged)} such spellings" if len(merged) > 1 else ""
        remarks.append(f"'{other}' was read as '{usual}'{more}")
    return np.array([np.nan if c in missing else merged.get(c, c) for c in cells], object), remarks
