"""A table's plain numbers, on one scale."""

from __future__ import annotations

import numpy as np

from diagkit.course import Array
from diagkit.course.dataset import Table, is_frame


def numeric_columns(X: Table) -> Array:
    """The positions of the columns that hold numbers or booleans."""
    if not is_frame(X):
        return np.arange(X.shape[1])
    return np.flatnonzero([dtype.kind in "biuf" for dtype in X.dtypes])


def standardised(X: Table, rows: Array, columns: Array) -> Array:
    """Those cells in standard deviations from their column's mean, with gaps at the mean."""
    if is_frame(X):
        cells = X.iloc[rows, columns].to_numpy(dtype=float, na_value=np.nan, copy=True)
    else:
        cells = X[rows].take(columns, axis=1).astype(float, copy=False)
    gaps = np.isnan(cells)
    cells[gaps] = 0
    cells -= cells.sum(axis=0) / np.maximum(len(rows) - gaps.sum(axis=0), 1)
    cells[gaps] = 0
    spread = np.sqrt(np.einsum("ij,ij->j", cells, cells) / len(rows))
    cells /= np.where(spread > 0, spread, 1)
    return cells.astype(np.float32)
