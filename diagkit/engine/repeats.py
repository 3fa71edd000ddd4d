"""Rows that are on both sides of a split, as copies or nearly so."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from diagkit.course import Array, Dataset, Fold, generator
from diagkit.engine.powers import Powers
from diagkit.errors import InputError

LEAST_ROWS = 30
"""In fewer, chance would explain any pattern."""
LEAST_SHARE = 0.05
"""Fewer copied cv rows than this do not matter."""
ASKED, MOST_ROWS, MOST_CELLS = 150, 50_000, 3_000_000
"""About so many cv rows are looked for, among a sample of the table no larger than this."""
LEAST_TRAIN = 20
CLUSTERED, BEYOND_CHANCE = 0.5, 0.4
"""Near twins: this share of cv rows lie in clusters, and this much more than by chance…"""
ALIKE = 0.3
"""…and their targets differ by less than this share of what those of outsiders do."""
LONE_JUMP, JUMP = 6, 2.5
"""A cluster ends where the next row is this many times as far: after one row, or after several."""
LARGEST_CLUSTER = 60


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
    return (data.codes[a] != data.codes[b]).astype(float)


def _near_twins(data: Dataset, folds: Sequence[Fold]) -> float:
    """The share of cv rows in a tight little cluster of training rows that share their target."""
    rng = generator(0, 2)
    data, folds = _sampled(data, folds, rng)
    if not folds:
        return 0.0
    Z = Powers().fit_transform(data.X)
    asked = max(sum(len(fold.cv) for fold in folds), LEAST_TRAIN)
    cv, twin, outsider = np.hstack([_clustered(Z, fold) for fold in folds])
    share = len(cv) / asked
    if share < CLUSTERED:
        return 0.0
    # Shuffling each column alone shows how much clustering the columns' own values explain.
    shuffled = rng.permuted(Z, axis=0)
    chance = sum(_clustered(shuffled, fold).shape[1] for fold in folds) / asked
    alike = unlike(data, cv, twin).mean() < ALIKE * unlike(data, cv, outsider).mean()
    return share if alike and share >= chance + BEYOND_CHANCE else 0.0


def _sampled(
    data: Dataset, folds: Sequence[Fold], rng: np.random.Generator
) -> tuple[Dataset, list[Fold]]:
    """Few enough rows to search, and enough of their folds."""
    rows = np.sort(rng.permutation(len(data))[: min(MOST_ROWS, MOST_CELLS // data.X.shape[1])])
    sample, smaller = pd.Index(rows), []
    for fold in folds[: int(np.ceil(ASKED / len(folds[0].cv)))]:
        train, cv = (places[places >= 0] for places in map(sample.get_indexer, fold))
        if len(train) >= LEAST_TRAIN and len(cv):
            smaller.append(Fold(train, rng.permutation(cv)[:ASKED]))
    return data.take(rows), smaller


def _clustered(Z: Array, fold: Fold) -> Array:
    """The cv rows that lie in a cluster, each one's nearest row, and the nearest outside it."""
    from sklearn.metrics.pairwise import euclidean_distances  # slow to import, and seldom needed

    distances = euclidean_distances(Z[fold.cv], Z[fold.train]) + 1e-5
    k = int(np.clip(len(fold.train) // 10, 3, LARGEST_CLUSTER))
    near = np.argpartition(distances, k, axis=1)[:, : k + 1]
    near = np.take_along_axis(near, np.take_along_axis(distances, near, 1).argsort(axis=1), 1)
    reach = np.take_along_axis(distances, near, 1)
    # One close row is common by chance; several, and then a wide gap, are not.
    jumps = reach[:, 1:] / reach[:, :-1] / np.r_[LONE_JUMP, np.full(k - 1, JUMP)]
    outside = near[np.arange(len(near)), jumps.argmax(axis=1) + 1]
    found = np.array([fold.cv, fold.train[near[:, 0]], fold.train[outside]])
    return found[:, jumps.max(axis=1) > 1]
