"""Rows that sum up other rows, and so are no examples."""

import re

import numpy as np
import pandas as pd

from diagkit.course import Array

_TOTAL = r"(grand |sub-? ?)?(totals?|totaal|totale|totaux|sum|summe|suma|gesamt|合计|合計|итого)"
_MEAN = "average|avg|mean|median|overall|mittelwert|moyenne"
_SURE = re.compile(rf"(?i)({_TOTAL}|{_MEAN})\W*")
# These may as well be names: Max, SD, Total Recall.
_LIKELY = re.compile(
    rf"(?i){_TOTAL}\b.{{0,30}}|.{{0,30}}\btotal:?|({_MEAN}|all|min(imum)?|max(imum)?|range|mode|"
    r"count|n|s\.?[de]\.?m?|cv|iqr|var(iance)?|st\w*\W*(d|dev\w*|err\w*)|[257][05]%|q[13])\W*"
)


def summary_rows(cells: pd.DataFrame, table: pd.DataFrame) -> Array:
    """A mask of the rows of totals and averages, from the cells as read and their values.

    They are labelled so at the end of the table, or their numbers are the sums of other rows.
    """
    labelled, once, sure = np.zeros((3, len(table)), bool)
    numbers = table.select_dtypes("number")
    if numbers.empty:
        return labelled
    for _, column in cells.select_dtypes(exclude="number").items():
        labels = [each for each in column.dropna().unique() if _LIKELY.fullmatch(each.strip())]
        if labels and (found := column.isin(labels).to_numpy()).mean() <= 0.5:
            labelled |= found
            once |= found & ~column.where(found).duplicated(keep=False).to_numpy()
            sure |= column.isin([x for x in labels if _SURE.fullmatch(x.strip())]).to_numpy()
    closing = np.logical_and.accumulate(once[::-1])[::-1]
    summary = closing & (closing & sure).any()
    if closing.sum() == 2:  # Max, and then the total
        summary &= np.logical_or.accumulate(closing & sure)

    rows = np.flatnonzero(np.append(labelled[:-1], True))
    matches = np.sum(
        [_is_sum(each.to_numpy(float), labelled, rows) for _, each in numbers.items()], 0
    )
    sums = matches >= np.maximum(numbers.iloc[rows].notna().sum(axis=1).to_numpy() / 2, 1)
    # If most rows with such a label are no sums, it is a category and the others match by chance.
    tested = labelled[rows] & ~summary[rows]
    if tested.any() and sums[tested].mean() > 0.7:
        summary[rows[tested & sums]] = True
    summary[-1] |= sums[-1] and not labelled[-1] and len(table) > 5
    return summary


def _is_sum(values: Array, labelled: Array, rows: Array) -> Array:
    """Whether each of `rows` holds the sum of the plain rows: all, or those since the last."""
    plain = np.where(np.isnan(values), 0, values)
    plain[rows] = 0
    before = np.cumsum(plain)[rows]
    sums = (before, np.diff(before, prepend=0), plain.sum() + values[-1] * (not labelled[-1]))
    equal = np.any([np.isclose(values[rows], each, rtol=1e-4, atol=0) for each in sums], axis=0)
    # An unlabelled row must also stand out, or a column of 0s with one 1 would have a total.
    return equal & (np.abs(values[rows]) > np.where(labelled[rows], 0, 1.5 * np.abs(plain).max()))
