"""A rare class or class weights shift every score alike, which is neither bias nor variance."""

from __future__ import annotations

import numpy as np
from scipy.special import expit, logit

from diagkit.advice import tuning
from diagkit.course import Dataset
from diagkit.course.costs import CLIP
from diagkit.engine.heldout import HeldOut


def has_rare_class(data: Dataset) -> bool:
    """Whether there are two classes, and one is rare."""
    if data.task == "regression" or len(data.classes) != 2:
        return False
    return bool(np.bincount(data.codes).min() < tuning.RARE * len(data))


def error_if_shifted(held: HeldOut) -> float:
    """The error that two classes would be left with, if the threshold were moved to the best place.

    For probabilities, that is adding one number to every row's log odds.
    """
    metric = held.exam.metric
    if held.probabilities is not None:
        odds = logit(held.probabilities[:, 1].clip(CLIP, 1 - CLIP))
    elif held.scores is not None:
        odds = held.scores[:, 1]
    else:
        return np.inf
    h = expit(odds + np.linspace(-tuning.WIDEST_SHIFT, tuning.WIDEST_SHIFT, 41)[:, None])
    return float(metric.error(held.truth, metric.read(np.stack([1 - h, h], axis=1))).min())
