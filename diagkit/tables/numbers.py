"""Numbers as people write them, and numbers that stand for a missing value."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from diagkit.course import Array

BLANK = frozenset(
    ["", "?", "-", "--", "–", "—", ".", "..", "na", "n/a", "n.a.", "nan", "null", "none", "#n/a"]
    + ["<na>", "\\n", "nat", "missing", ":"]
)
"""What stands for a missing value among numbers or dates, in lower case."""

_MONEY = r"[A-Z]{0,2}[$€£¥₹₩₽]|(?:USD|EUR|GBP|CHF|Rs\.?)(?= )"
_WRITTEN = re.compile(
    rf"(\()?([-+]?) ?({_MONEY})? ?([-+]?)([.,]?\d(?:[\d.,'’ ]*[\d.])?(?:[eE][-+]?\d+)?)"
    r"((?<=[.,]\d)-|(?<=[.,]\d\d)-)?"  # accounts write 12.50-, but 2- is a grade
    r" ?(/ ?(?:5|10|20|100)|[%$€£¥₹₩₽°]?[^\W\d]{0,8}(?:/[^\W\d]{1,4})?)(?(1)\))"
)
# Thousands come in threes, or in India in twos before the last three.
_STYLES = {
    mark: re.compile(
        rf"(?:[1-9]\d{{0,2}}(?:(?:[{other}'’ ]\d{{3}})+|(?:[{other}]\d\d)+[{other}]\d{{3}})|\d*)"
        rf"(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_ZERO = re.compile(rf"({_MONEY}) ?[-–—]|[-–—] ?({_MONEY})")
_ASCII = str.maketrans("−–－．，％", "---.,%")
_STRIPPED = {".": str.maketrans("", "", ",'’ "), ",": str.maketrans(",", ".", ".'’ ")}


def _parts(cell: str) -> tuple[int, str, str]:
    """The sign, digits and unit of '-$1,200.50'. The digits are empty if it is no number."""
    if zero := _ZERO.fullmatch(cell):  # accounts write 0 as $ -
        return 1, "0", zero[1] or zero[2]
    if not (match := _WRITTEN.fullmatch(cell if cell.isascii() else cell.translate(_ASCII))):
        return 1, "", ""
    bracket, before, money, after, digits, behind, unit = match.groups("")
    sign = -1 if bracket or "-" in before + after + behind else 1
    return sign, digits, money + unit.replace(" ", "")


def _value(digits: str, mark: str) -> float:
    if digits and _STYLES[mark].fullmatch(digits):
        return float(digits.translate(_STRIPPED[mark]))
    return np.nan


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of most cells that can be read in only one way, if any can.

    Examples
    --------
    >>> decimal_mark(["1,234", "0,5"]), decimal_mark(["1,234", "7"])
    (',', None)
    """
    votes: Counter[str] = Counter()
    for digits in (_parts(cell)[1] for cell in cells if "," in cell or "." in cell):
        marks = [mark for mark in ".," if not np.isnan(_value(digits, mark))]
        votes.update(marks if len(marks) == 1 else [])
    return votes.most_common(1)[0][0] if votes else None


def read_numbers(cells: list[str], counts: Array, usual: str) -> tuple[Array, list[str]]:
    """Distinct cells as numbers, NaN where they are none, with what was assumed.

    `usual` is the decimal mark to assume when the cells themselves do not show it.
    """
    signs, digits, units = zip(*map(_parts, cells), strict=True)
    remarks = []
    mark = decimal_mark(digits[:: len(digits) // 5000 + 1])
    if mark is None and (marked := [each for each in digits if "." in each or "," in each]):
        seen = "." if "." in marked[0] else ","
        # A writer that gives 987 no decimals would not give 1.200 its last zeros.
        bare = any(each.isdecimal() and len(each) == 3 for each in digits)
        thousands = usual != seen or (bare and any(each.endswith("0") for each in marked))
        mark = ".,".replace(seen, "") if thousands else seen
        meaning = "a thousands mark" if thousands else "a decimal mark"
        remarks.append(f"the '{seen}' in numbers like 1{seen}234 was read as {meaning}")
    values = np.array([_value(each, mark or ".") for each in digits]) * signs
    # A number that makes sense only with the other mark, as 2,5 among 1.5 and 3.5, has that one.
    for at in np.flatnonzero(np.isnan(values)):
        values[at] = _value(digits[at], "." if mark == "," else ",") * signs[at]
    values[[cell.casefold().lstrip("+-") in ("inf", "infinity") for cell in cells]] = np.inf
    return _in_one_unit(values, np.array(units), counts, remarks), remarks


def _in_one_unit(values: Array, units: Array, counts: Array, remarks: list[str]) -> Array:
    """The values that are on the column's usual scale, and NaN for the others."""
    tally = pd.Series(counts * ~np.isnan(values)).groupby(units, sort=False).sum()
    usual, *others = tally.sort_values(ascending=False, kind="stable").index
    bare, sizes = units == "", np.abs(values)
    # A sign may be left off some cells, but 950 beside 1.2k or 3 kg is on another scale.
    unit = usual or next((each for each in others if not each[-1].isalnum()), "")
    if unit == "%" and not usual and (sizes[bare] < 1).mean() > 0.5:
        # Among fractions 4% is 0.04, but 0.4% may be the 0.4 of its neighbours.
        remarks.append("percentages among fractions were divided by 100")
        clear = (units == "%") & (sizes > np.nanmax(sizes[bare]))
        return np.select([bare, clear], [values, values / 100], np.nan)
    if unit:
        remarks.append(f"the unit '{unit}' was taken off the numbers")
    if unit == "%":  # 0.25 may be a quarter, or a quarter of a percent
        bare &= (sizes == 0) | (sizes >= 1)
    return np.where((units == unit) | (bare & (not unit[-1:].isalnum())), values, np.nan)


def whole(values: Array) -> bool:
    """Whether values are all whole numbers."""
    return values.dtype.kind in "iuf" and bool((values == values.round()).all())


def suspected_codes(values: Array) -> list[float]:
    """Runs of nines and negative round numbers that lie well outside a column's other values.

    Examples
    --------
    >>> suspected_codes(np.array([3, 5, -999, 4, 8]))
    [-999.0]
    """
    found = []
    for extreme in (np.fmin, np.fmax, np.fmin):
        code = extreme.reduce(values)
        if not re.fullmatch(r"-?99+(\.9+)?|-[19]|-[1-9]00+|-32768|(88|77)[87]+", f"{code:.12g}"):
            continue
        rest = np.unique(values[(values != code) & ~np.isnan(values)])
        if len(rest) < 3:
            continue
        gap = np.abs(rest - code).min()
        # Where all else is positive, a negative code need only be far beyond the usual step.
        if gap > np.ptp(rest) or code < 0 <= rest[0] and gap > 10 * np.median(np.diff(rest)):
            found.append(float(code))
            values = values[values != code]
    return found
