"""Cross-validation: every row takes a turn as a cv row."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from diagkit.course.arrays import Array, generator, numbered
from diagkit.course.dataset import Dataset
from diagkit.course.dealing import between_times, deal, unseen
from diagkit.errors import InputError, whole
from diagkit.wording import count


class Fold(NamedTuple):
    """The positions of the rows to fit on, and of those to score on."""

    train: Array
    cv: Array


def k_folds(data: Dataset, k: int | None = None, seed: int = 0) -> list[Fold]:
    """Deal the rows into k parts, five by default, and hold out each part in turn.

    Examples
    --------
    >>> [len(fold.cv) for fold in k_folds(Dataset(range(10), range(10)), 3)]
    [3, 4, 3]
    """
    rng, units = generator(seed), data.units
    usable = units - 1 if data.ordered else units  # the first in time has nothing to learn from
    k = max(2, min(5, usable)) if k is None else whole("cv", k, 2)
    if usable < k:
        have = count(units, "row" if data.groups is None else "group")
        raise InputError(f"{k} folds cannot be made from {have}. Use more data or fewer folds.")
    folds = _forward(data, k) if data.ordered else _shuffled(data, k, rng)
    folds = [fold for fold in folds if len(fold.cv)]
    if not folds:
        raise InputError(
            "No row can be held out: each is alone in its class, or of a group that training has "
            "already seen. Check the target, or leave out the groups."
        )
    return folds


def _shuffled(data: Dataset, k: int, rng: np.random.Generator) -> list[Fold]:
    rows, part = np.arange(len(data)), deal(data, np.full(k, 1 / k), rng)
    if data.task == "classification" and data.groups is None:
        alone = np.bincount(data.codes)[data.codes] == 1
        part[alone] = -1  # the only row of a class is always trained on
    return [Fold(rows[part != i], rows[part == i]) for i in range(k)]


def _forward(data: Dataset, k: int) -> list[Fold]:
    """k blocks of later rows, each scored by a fit to all that came before."""
    m, rows = len(data), np.arange(len(data))
    # The first fit has half the rows: a fit on far fewer would say little about one on all.
    starts = between_times(data, np.linspace(min(m // 2, m - k), m, k + 1)[:-1])
    return [
        Fold(rows[:start], unseen(data, rows[:start], rows[start:end]))
        for start, end in pairwise([*np.unique(starts), m])
    ]


def order_of_arrival(data: Dataset, rows: Array, rng: np.random.Generator) -> Array:
    """`rows` in an order such that the first few are what a smaller table might have held."""
    if data.ordered:  # the latest first, so that no gap opens before the cv rows
        order = np.sort(rows)[::-1]
    elif data.groups is not None:  # whole groups, as more data would bring new ones
        group = numbered(data.groups[rows])
        order = rows[np.argsort(rng.permutation(group.max() + 1)[group], kind="stable")]
    else:
        order = mixed(data, rows, rng)
    if data.task == "regression":
        return order
    one_of_each_class = np.unique(data.codes[order], return_index=True)[1]
    return np.r_[order[one_of_each_class], np.delete(order, one_of_each_class)]


def mixed(data: Dataset, rows: Array, rng: np.random.Generator) -> Array:
    """`rows` shuffled, with each class spread evenly, so that any first few are a fair sample."""
    rows = rng.permutation(rows)
    if data.task == "regression":
        return rows
    codes, place = data.codes[rows], np.empty(len(rows))
    for code in range(len(data.classes)):
        members = np.flatnonzero(codes == code)
        place[members] = np.arange(len(members)) / max(len(members), 1)
    return rows[np.argsort(place, kind="stable")]
