"""How badly each row was predicted, and how much of that is a surprise."""

from __future__ import annotations

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import ndtri, softmax
from scipy.stats import rankdata

from diagkit.advice import tuning
from diagkit.advice.analysis.neighbours import votes
from diagkit.course import Array
from diagkit.engine.heldout import HeldOut
from diagkit.engine.metrics import Metric
from diagkit.engine.metrics.named import LOG_LOSS, MISCLASSIFICATION, NAMED


def row_metric(held: HeldOut) -> Metric:
    """The exam's metric if it gives each row a loss, and otherwise the nearest one that does."""
    metric = held.exam.metric
    if metric.by_row:
        return metric
    if metric.needs == "values":
        return NAMED["mse"]
    if metric.needs == "labels" or held.probabilities is None:
        return MISCLASSIFICATION
    return MISCLASSIFICATION if np.isin(held.probabilities, (0, 1)).all() else LOG_LOSS


def losses(held: HeldOut) -> Array:
    metric = row_metric(held)
    return metric.errors(held.truth, _taken_by(metric, held))


def measured(held: HeldOut, chosen: Array) -> float:
    """The exam's metric on the chosen rows, as people quote it; NaN where it means nothing."""
    metric, truth = held.exam.metric, held.truth[chosen]
    if metric.compares and not np.ptp(truth):
        return np.nan
    try:
        return float(metric.quoted(metric.error(truth, _taken_by(metric, held)[..., chosen])))
    except ValueError:  # a scorer may insist on rows of every class
        return np.nan


def _taken_by(metric: Metric, held: HeldOut) -> Array:
    outputs = {"probabilities": held.probabilities, "scores": held.scores}
    return np.transpose(np.asarray(outputs.get(metric.needs, held.predicted)))


def misses(held: HeldOut) -> Array:
    """In plain units: how far off each row is, or for classes 1 if it is wrong."""
    if held.exam.data.task == "regression":
        return np.abs(held.truth - held.predicted)
    return (held.truth != held.predicted).astype(float)


def beliefs(held: HeldOut) -> Array:
    """Probabilities of shape (rows, classes), or the nearest thing that the model gives."""
    if held.probabilities is not None:
        return held.probabilities
    if held.scores is not None:
        return softmax(held.scores, axis=1)
    return np.eye(len(held.exam.data.classes))[held.predicted]


def lead(probabilities: Array, classes: Array) -> Array:
    """How far each row's given class is ahead of the likeliest other one, from −1 to 1."""
    given = classes[:, None] == np.arange(probabilities.shape[1])
    return probabilities[given] - np.where(given, 0, probabilities).max(axis=1)


def worst_first(held: HeldOut) -> Array:
    """The order of the rows by falling loss. Of equal mistakes, the most confident comes first."""
    if held.exam.data.task == "regression":
        return np.lexsort((-misses(held), -losses(held)))
    return np.lexsort((lead(beliefs(held), held.truth), -losses(held)))


def surprises(held: HeldOut, among: Array) -> Array:
    """Ways in which the rows `among` do worse than expected, of shape (ways, rows).

    The first is the size of the miss. For a quantity or two classes, the others are predictions
    too low and too high. Residuals are ranked or clipped, so that a few wild ones make no slice.
    """
    if held.exam.data.task == "classification":
        chance = _chance_of_mistake(held, among)
        excess = misses(held)[among] - chance
        # As in log loss, a mistake counts for more where it was less likely.
        size = excess * -np.log(chance.clip(*tuning.MISTAKE_CHANCES))
        if len(held.exam.data.classes) > 2:
            return size[None]
        too_low = np.where(held.predicted[among] == 0, excess, -excess)
        return np.array([size, too_low, -too_low])
    residuals = (held.truth - held.predicted)[among]
    size = ndtri(0.5 + rankdata(np.abs(residuals)) / (2 * len(among) + 2))
    too_low = residuals.clip(*np.quantile(residuals, [tuning.TAIL, 1 - tuning.TAIL]))
    return np.array([size, too_low, -too_low])


def _chance_of_mistake(held: HeldOut, among: Array) -> Array:
    """For each row, how often the model is wrong when it is that sure.

    Even a perfect model errs near the boundary, and says so. The chance is measured rather than
    taken at the model's word, because many models are too sure, or too modest, everywhere.
    """
    wrong, predicted = misses(held)[among], held.predicted[among]
    sureness = _sureness(held, among)
    # Class weights make a model too ready to name one class, and too slow to name another.
    common = np.bincount(predicted)[predicted] >= tuning.ROWS_TO_CALIBRATE
    answers = np.where(common, predicted, -1)
    chance = np.empty(len(among))
    for answer in np.unique(answers):
        rows = answers == answer
        _, level, sizes = np.unique(sureness[rows], return_inverse=True, return_counts=True)
        rates = np.bincount(level, wrong[rows]) / sizes
        chance[rows] = isotonic_regression(rates, weights=sizes, increasing=False).x[level]
    return chance


def _sureness(held: HeldOut, among: Array) -> Array:
    """How far each prediction leads. For a model that is always sure, how alike nearby ones are."""
    believed = beliefs(held)[among]
    if np.isin(believed, (0, 1)).all():
        shares = votes(held, among, among[: tuning.PAIRS_COMPARED // len(among)], held.predicted)
        return shares.max(axis=1)
    return lead(believed, held.predicted[among])
