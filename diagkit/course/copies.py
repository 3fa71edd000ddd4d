"""Rows that are copies of other rows, as after a join or oversampling.

A model that is scored on a copy of a training row is only asked to remember. But rows can also be
equal by chance, where columns take few values, and new rows will repeat old ones just as often.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from diagkit.course.arrays import Array

LEAST_DISTINCT = 12
"""Fewer distinct rows are a few common cases, however often each occurs."""
COMMON = 1 / 15
"""So is a row that makes up more than this share of the table."""
BEYOND_CHANCE = 4
"""Rows are copies if this many times as many repeat as chance would explain."""


def originals(columns: Sequence[Array], y: Array) -> Array | None:
    """For each row, the position of the row that it copies, or its own. None if no row does."""
    first = _first_alike([*columns, y] if y.dtype.kind != "f" else [y, *columns])
    sizes = np.bincount(first)
    distinct = np.flatnonzero(sizes)
    if len(distinct) == len(y) or len(distinct) < LEAST_DISTINCT:
        return None
    # A coarse target may follow from the columns, so only a fine one makes a repeat less likely.
    fine = len(np.unique(y)) > len(distinct) / 2
    telling = [column[distinct] for column in ([*columns, y] if fine else columns)]
    chance = _chance_of_a_repeat(telling)
    repeated = (sizes[distinct] > 1) & (sizes[distinct] <= max(COMMON * len(y), 3))
    if repeated.sum() <= BEYOND_CHANCE * chance.sum() + 2 * BEYOND_CHANCE * chance.sum() ** 0.5:
        return None
    return np.where(np.isin(first, distinct[repeated]), first, np.arange(len(y)))


def _chance_of_a_repeat(columns: Sequence[Array]) -> Array:
    """For each of some distinct rows, how likely another is to have the same columns by chance.

    If a other rows share its first half of the columns and b share its second half, about a·b/m
    would share both. Halves that go together do so more often, which the power allows for.
    """
    if len(columns) == 1:
        return np.full(len(columns[0]), _crowding(columns[0]))
    m, middle = len(columns[0]), len(columns) // 2
    shared = []
    for half in (columns[:middle], columns[middle:]):
        first = _first_alike(half)
        shared.append(np.bincount(first)[first] - 1)
    fewer, more = np.sort(shared, axis=0)
    return 1 - np.exp(-fewer * (more / m) ** 0.75)


def _crowding(column: Array) -> float:
    """The share of its possible values that a lone column takes. Sentences have no end of them."""
    if column.dtype.kind not in "iuf":
        return 0.0 if np.mean([str(each).count(" ") for each in column]) >= 2 else 1.0
    steps = np.diff(np.unique(column[~np.isnan(column)]))
    return float(steps.min() / steps.mean()) if len(steps) else 1.0


def _first_alike(columns: Sequence[Array]) -> Array:
    """For each row, the position of the first row that equals it in all these columns."""
    first = np.zeros(len(columns[0]), int)
    tied = np.arange(len(first))
    for column in columns:
        values = column[tied].astype(str) if column.dtype.kind == "O" else column[tied]
        ordered = np.sort(values)
        if (ordered[1:] > ordered[:-1]).all():
            first[tied] = tied
            break
        codes = np.unique(values, return_inverse=True)[1]
        pairs = first[tied] * len(first) + codes
        _, at, kind, sizes = np.unique(
            pairs, return_index=True, return_inverse=True, return_counts=True
        )
        first[tied] = tied[at][kind]
        tied = tied[sizes[kind] > 1]
    return first
