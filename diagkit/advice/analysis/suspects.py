"""The targets that look wrong, as positions in the data, likeliest first."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from diagkit.advice import tuning
from diagkit.advice.analysis.losses import beliefs, lead
from diagkit.advice.analysis.neighbours import votes
from diagkit.advice.analysis.slices import Slice
from diagkit.course import Array
from diagkit.engine.heldout import HeldOut


def far_targets(held: HeldOut, slices: Sequence[Slice]) -> Array:
    """The rows that miss by many times as much as others of their kind, or of a like prediction."""
    y, predicted = held.truth, held.predicted
    if len(y) < tuning.ROWS_FOR_SUSPECTS or not np.ptp(y):
        return held.rows[:0]
    residuals = y - predicted
    distance = np.abs(residuals - np.median(residuals))
    usual = np.full(len(y), max(_deviation(distance), tuning.LEAST_DEVIATION * y.std()))
    bands = np.clip(len(y) // tuning.ROWS_IN_BAND, 1, tuning.MOST_BANDS)
    alike = np.array_split(np.argsort(predicted, kind="stable"), bands)
    alike += [np.searchsorted(held.rows, each.rows) for each in slices]
    for rows in alike:
        usual[rows] = np.maximum(usual[rows], _deviation(distance[rows]))
    distance /= usual
    # Where the prediction is the outlier, the model is at fault and not the target.
    beyond = np.maximum(predicted - y.max(), y.min() - predicted)
    distance[beyond > tuning.WILD_PREDICTION * np.abs(residuals)] = 0
    order = np.argsort(-distance, kind="stable")
    return held.rows[order[distance[order] > tuning.FAR_TARGET]]


def _deviation(distances: Array) -> float:
    """The standard deviation of normal noise, judged in a way that outliers do not sway."""
    return float(np.quantile(distances, tuning.BULK) / ndtri(0.5 + tuning.BULK / 2))


def wrong_labels(held: HeldOut) -> Array:
    """The rows whose label is least believed, as many as seem to be wrong."""
    labels, believed = held.truth, beliefs(held)
    doubted = np.flatnonzero(lead(believed, labels) < tuning.DOUBTED)
    if len(labels) < tuning.ROWS_FOR_SUSPECTS or not len(doubted):
        return held.rows[:0]
    blended = _with_second_opinion(held, believed, doubted)
    mistaken = np.bincount(labels, lead(believed, labels) < 0, believed.shape[1])
    many = np.minimum(_count_wrong(believed, labels), mistaken).sum()
    order = np.argsort(lead(blended, labels), kind="stable")[: round(tuning.SUSPECTS_KEPT * many)]
    given = blended[order, labels[order]]
    return held.rows[order[given * tuning.LIKELIER < blended[order].max(axis=1)]]


def _with_second_opinion(held: HeldOut, believed: Array, doubted: Array) -> Array:
    """The model's probabilities, mixed with the neighbours' as far as that predicts better."""
    shuffled = np.random.default_rng(held.exam.seed).permutation(len(believed))
    trial = shuffled[: tuning.ROWS_TO_BLEND]
    asked = np.union1d(trial, doubted)
    theirs = believed.copy()
    theirs[asked] = votes(held, asked, shuffled[: tuning.PAIRS_COMPARED // len(asked)], held.truth)
    # The weight that gives the least squared error, as in a regression with one column.
    change = (theirs - believed)[trial]
    residuals = np.eye(believed.shape[1])[held.truth[trial]] - believed[trial]
    weight = (change * residuals).sum() / max((change**2).sum(), tuning.ROUNDING)
    return believed + np.clip(weight, 0, 1) * (theirs - believed)


def _count_wrong(believed: Array, labels: Array) -> Array:
    """For each label, how many of its rows are wrong, by the method of confident learning.

    A row is surely of a class if it gets at least the mean probability of those labelled so. The
    share of a label's sure rows that are of another class is taken to hold for all its rows.
    """
    classes = believed.shape[1]
    sizes = np.bincount(labels, minlength=classes)
    usual = np.bincount(labels, believed[np.arange(len(labels)), labels], classes)
    clears = (believed >= usual / np.maximum(sizes, 1) - tuning.ROUNDING) & (sizes > 0)
    sure = clears.any(axis=1)
    other = sure & (np.where(clears, believed, -1).argmax(axis=1) != labels)
    rates = np.bincount(labels, other, classes) / np.maximum(np.bincount(labels, sure, classes), 1)
    return rates * sizes
