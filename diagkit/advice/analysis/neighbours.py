"""A second opinion on a row's class: the classes of the rows most like it."""

from __future__ import annotations

import numpy as np
import pandas as pd

from diagkit.advice import tuning
from diagkit.advice.analysis.conditions import read_column
from diagkit.advice.analysis.scaling import numeric_columns, standardised
from diagkit.course import Array
from diagkit.engine.heldout import HeldOut

BATCH = 500
"""Rows whose distances are held at once."""


def votes(held: HeldOut, asked: Array, voters: Array, classes: Array) -> Array:
    """For each of the held-out rows `asked`, the shares of its nearest `voters`' `classes`."""
    rows, places = np.unique(np.concatenate([asked, voters]), return_inverse=True)
    ours, theirs = np.split(_points(held, rows)[places], [len(asked)])
    lengths = (theirs**2).sum(axis=1)
    ballots = np.eye(len(held.exam.data.classes))[classes[voters]]
    k = min(tuning.NEIGHBOURS, len(voters) - 1)
    weights = 1 / np.sqrt(np.arange(1, k + 1))  # the nearest count for most
    shares = []
    for start in range(0, len(asked), BATCH):
        batch = slice(start, start + BATCH)
        distances = (-2 * ours[batch]) @ theirs.T  # |a − b|², less the |a|² that all share
        distances += lengths
        distances[asked[batch, None] == voters] = np.inf
        nearest = np.argpartition(distances, k - 1, axis=1)[:, :k]
        order = np.take_along_axis(distances, nearest, 1).argsort(axis=1)
        shares.append(weights @ ballots[np.take_along_axis(nearest, order, 1)] / weights.sum())
    return np.concatenate(shares)


def _points(held: HeldOut, rows: Array) -> Array:
    """The rows as points. A column is stretched by how much it says about the class."""
    X, positions = held.exam.data.X, held.rows[rows]
    numeric = numeric_columns(X)
    blocks = [standardised(X, positions, numeric[: tuning.COLUMNS_FOR_NEIGHBOURS])]
    for j in np.setdiff1d(np.arange(X.shape[1]), numeric)[: tuning.COLUMNS_SEARCHED]:
        column = read_column(X, j, "", positions)
        if column.levels is not None:
            common = pd.Series(column.values).value_counts().index[: tuning.FEW_LEVELS]
            flags = column.values[:, None] == common.to_numpy()
            blocks.append(standardised(flags, np.arange(len(rows)), np.arange(len(common))))
    points = np.concatenate(blocks, axis=1).clip(-tuning.FAR_OUT, tuning.FAR_OUT)
    # The predicted class stands in for the label, or a wrong label would pull its own way.
    members = held.predicted[rows] == np.unique(held.predicted[rows])[:, None]
    between = ((members @ points) ** 2 / members.sum(axis=1, keepdims=True)).mean(axis=0)
    return (points * between**0.25).astype(np.float32)
