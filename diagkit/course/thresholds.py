"""Where to draw the line between two classes.

A model gives each row a score, such as the probability h of the positive class. A row is flagged if
its score is at least the threshold. Lowering the threshold catches more of the positive rows, and
raises more false alarms.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from diagkit.course.arrays import Array


class Counts(NamedTuple):
    """What became of the rows. Each is a number, or an array with one for each threshold."""

    caught: Array
    """Positive rows that were flagged: the true positives."""
    missed: Array
    """Positive rows that were not: the false negatives."""
    false_alarms: Array
    """Other rows that were flagged: the false positives."""


def counts(actual: Array, flagged: Array) -> Counts:
    """The counts for one set of flags. `actual` says whether each row is positive."""
    caught = (actual & flagged).sum(axis=-1)
    return Counts(caught, actual.sum() - caught, flagged.sum(axis=-1) - caught)


def counts_along(actual: Array, scores: Array, thresholds: Array) -> Counts:
    """`counts(actual, scores >= threshold)` for each threshold.

    Examples
    --------
    >>> actual, scores = np.array([False, True, False, True]), np.array([0.1, 0.4, 0.6, 0.9])
    >>> along = counts_along(actual, scores, np.array([0.3, 0.5, 0.7]))
    >>> along.caught, along.false_alarms
    (array([2, 1, 1]), array([1, 1, 0]))
    """
    positives, negatives = np.sort(scores[actual]), np.sort(scores[~actual])
    # A threshold's place among sorted scores is the number of them that lie below it.
    missed = np.searchsorted(positives, thresholds)
    cleared = np.searchsorted(negatives, thresholds)
    return Counts(len(positives) - missed, missed, len(negatives) - cleared)


def precision(counts: Counts) -> Array:
    """Of the rows flagged, the share that are positive. It is 0 if none is flagged."""
    return counts.caught / np.maximum(counts.caught + counts.false_alarms, 1)


def recall(counts: Counts) -> Array:
    """Of the positive rows, the share that are flagged."""
    return counts.caught / np.maximum(counts.caught + counts.missed, 1)


def f1(counts: Counts) -> Array:
    """2PR/(P + R), which is high only if precision P and recall R both are."""
    mistakes = counts.missed + counts.false_alarms
    return 2 * counts.caught / np.maximum(2 * counts.caught + mistakes, 1)


def cost(counts: Counts, miss: float, false_alarm: float) -> Array:
    """What all the mistakes cost, given the price of one of each kind."""
    return miss * counts.missed + false_alarm * counts.false_alarms


def roc_auc(actual: Array, scores: Array) -> float:
    """The chance that a positive row scores above a negative one. A tie counts as half."""
    positives, negatives = np.sort(scores[actual]), np.sort(scores[~actual])
    below = np.searchsorted(negatives, positives, side="left")
    below_or_tied = np.searchsorted(negatives, positives, side="right")
    return (below.sum() + below_or_tied.sum()) / (2 * len(positives) * len(negatives))


def average_precision(actual: Array, scores: Array) -> float:
    """The mean precision, with the threshold at each positive row's score in turn."""
    return precision(counts_along(actual, scores, np.sort(scores[actual]))).mean()
