"""Rows that are on both sides of a split, as copies or nearly so."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from diagkit.data import Array, Dataset
from diagkit.errors import InputError
from diagkit.folds import Fold, generator
from diagkit.models import Powers

LEAST_ROWS = 30
"""In fewer, chance would explain any pattern."""
LEAST_SHARE = 0.05


def repeats(data: Dataset, folds: Sequence[Fold]) -> list[str]:
    """A sentence, if many cv rows are no strangers to the training rows."""
    share = 0.0
    if (original := data.originals) is not None:
        share = np.mean([np.isin(original[cv], original[train]).mean() for train, cv in folds])
    # Later rows are meant to be like earlier ones, as when each month has a row for each city.
    if share < LEAST_SHARE and len(data) >= LEAST_ROWS and not data.ordered:
        with suppress(InputError):  # Someone else's model may take a table that ours cannot encode.
            share = _near_twins(data, folds)
    if share < LEAST_SHARE:
        return []
    return [
        f"About {share:.0%} of the cv rows have a duplicate or near-duplicate among the "
        "training rows, so J_cv rewards memory and may be too low. Remove the repeats, or "
        "give groups that keep related rows together."
    ]


def unlike(data: Dataset, a: Array, b: Array) -> Array:
    """How much the targets of two lists of rows differ, pair by pair."""
    if data.task == "regression":
        return (data.y[a] - data.y[b]) ** 2
    return (data.codes[a] != data.codes[b]) * 1.0


def _near_twins(data: Dataset, folds: Sequence[Fold]) -> float:
    """The share of cv rows in a tight little cluster of training rows that share their target."""
    rng, enough = generator(0, 2), -(-150 // len(folds[0].cv))
    rows = np.sort(rng.permutation(len(data))[: 3_000_000 // max(data.X.shape[1], 60)])
    data, place = data.take(rows), pd.Index(rows)
    asked = [[each[each >= 0] for each in map(place.get_indexer, fold)] for fold in folds[:enough]]
    asked = [[train, rng.permutation(cv)[:150]] for train, cv in asked if len(train) >= 20]
    if not (asked := [pair for pair in asked if len(pair[1])]):
        return 0.0

    def clusters(Z: Array) -> Array:
        return np.concatenate([_clusters(Z, train, cv) for train, cv in asked], axis=1)

    Z = Powers().fit_transform(data.X)
    cv, twin, stranger = (found := clusters(Z))[:, found[2] >= 0]
    share = len(cv) / max(found.shape[1], 20)
    # Shuffling each column alone shows how much clustering the columns' own values explain.
    if share < 0.5 or share < 0.4 + (clusters(rng.permuted(Z, axis=0))[2] >= 0).mean():
        return 0.0
    return share if unlike(data, cv, twin).mean() < 0.3 * unlike(data, cv, stranger).mean() else 0


def _clusters(Z: Array, train: Array, cv: Array) -> Array:
    """The cv rows; each one's nearest row; the nearest outside its cluster, or −1 if in none."""
    from sklearn.metrics.pairwise import euclidean_distances  # slow to import, and seldom needed

    distance = euclidean_distances(Z[cv], Z[train]) + 1e-5
    k = int(np.clip(len(train) // 10, 3, 60))
    near = np.argpartition(distance, k, axis=1)[:, : k + 1]
    near = np.take_along_axis(near, np.take_along_axis(distance, near, 1).argsort(1), 1)
    reach = np.take_along_axis(distance, near, 1)
    # One close row is common by chance; several, and then a wide gap, are not.
    jump = reach[:, 1:] / reach[:, :-1] / np.r_[6, np.full(k - 1, 2.5)]
    beyond = train[near[np.arange(len(cv)), jump.argmax(1) + 1]]
    return np.array([cv, train[near[:, 0]], np.where(jump.max(1) > 1, beyond, -1)])
