"""How much an error would differ on other rows."""

from __future__ import annotations

import numpy as np

from diagkit.course import Array
from diagkit.engine.exam import Exam

BLOCKS = 20
"""A metric with no loss for each row is measured again without each of this many blocks."""


def spread(exam: Exam, rows: Array, kept: Array) -> Array:
    """What each independent unit adds to each model's error, as a share of it: (models, units).

    Summed over the units, the squares give the variance of an error's logarithm, and the products
    of two models give their covariance. `kept` holds each row's loss or, if the metric has none,
    its prediction. A row comes once for each fold that scored it.
    """
    units = np.unique(exam.units[rows], return_inverse=True)[1]
    if exam.metric.by_row:
        weights = 1 / np.bincount(rows)[rows]
        error = kept @ weights / weights.sum()
        losses = ((each - mean) * weights for each, mean in zip(kept, error, strict=True))
        added = np.array([np.bincount(units, each) for each in losses]) / weights.sum()
        added *= np.sqrt(added.shape[1] / max(added.shape[1] - 1, 1))
    else:
        error, added = _jackknife(exam, exam.data.truth[rows], kept, units % BLOCKS)
    return added / np.where(error > 0, error, np.inf)[:, None]


def _jackknife(exam: Exam, truth: Array, predictions: Array, block: Array) -> tuple[Array, Array]:
    """The error, and what each block adds to it, which shows when the block is left out."""
    error, blocks = exam.metric.error(truth, predictions), block.max() + 1
    without = np.tile(error, (blocks, 1))
    for left_out in range(blocks):
        rest = block != left_out
        if rest.any() and np.ptp(truth[rest]):
            without[left_out] = exam.metric.error(truth[rest], predictions.compress(rest, axis=-1))
    added = np.nan_to_num(without.mean(0) - without).T
    return error, added * np.sqrt((blocks - 1) / blocks)
