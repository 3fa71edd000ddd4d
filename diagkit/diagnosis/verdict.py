"""Bias, variance, both, fine or unclear: the course's rule, with its doubts taken seriously."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.pipeline import Pipeline, make_pipeline

from diagkit.data import Dataset
from diagkit.evaluation import Estimate, describe
from diagkit.evaluation.exam import rare_classes
from diagkit.models import Powers
from diagkit.remedies import MORE_FEATURES, Trials

Verdict = Literal["bias", "variance", "both", "fine", "unclear"]


@dataclass(frozen=True)
class Yardstick:
    """What a high error is measured against: the user's goal, or else a reference model."""

    value: float
    reference: str | None = None


@dataclass(frozen=True)
class Judgement:
    """A verdict. `ground` names the sentences in the report's template that explain it."""

    verdict: Verdict
    ground: str
    yardstick: Yardstick


def boosted_trees(data: Dataset) -> Pipeline:
    """A reference that can find what no polynomial does, with smaller trees on few rows."""
    classes = data.task == "classification"
    kind = HistGradientBoostingClassifier if classes else HistGradientBoostingRegressor
    small = {"max_iter": 25, "max_leaf_nodes": 8, "min_samples_leaf": 5, "max_bins": 64}
    rounds = 60 if not classes or len(data.classes) <= 10 else 30
    size = small if len(data) < 1000 else {"max_iter": rounds}
    trees = kind(learning_rate=0.2, l2_regularization=1.0, early_stopping=False, **size)
    return make_pipeline(Powers(), trees)


def judge(
    trials: Trials, cv: Estimate, floor: float, goal: float | None, suspect: bool
) -> Judgement:
    """`cv` is the model's error, and `floor` what would remain of it if the gap closed.

    If the data is `suspect`, the errors may be too low, so a low one proves nothing.
    """
    data, train, error = trials.scores.exam.data, trials.train[0], trials.cv[0]
    if goal is None:
        pool = [i for i, each in enumerate(trials.candidates) if i and each.remedy != MORE_FEATURES]
        best = min(pool, key=lambda i: trials.cv[i] + trials.risk[i], default=0)
        model = trials.candidates[best].model
        trees = best == len(trials.candidates) - 1 and isinstance(model, Pipeline)
        yardstick = Yardstick(trials.cv[best], "boosted trees" if trees else describe(model))
        lead, doubt = np.log(error / trials.cv[best]), trials.doubt(best)
        slight = error - yardstick.value < 0.01 * trials.baseline and data.task != "regression"
        matters = 0.05 + 2 / np.sqrt(len(data))
        high = lead > max(matters, 1.8 * doubt + trials.luck(pool) / 2) and not slight
        # Errors that blow up on a few rows leave a wide doubt, but no doubt that they blew up.
        high |= error > 2 * train and lead > 0.3 and not slight
        good = slight or lead + doubt < min(0.1 + matters, 0.35)
        learnt = min(error, yardstick.value) < trials.baseline * (1 - 0.7 / np.sqrt(len(data)))
    else:
        yardstick, learnt = Yardstick(goal), True
        high = cv.low > goal or (cv.value > 1.3 * goal and error > 2 * train)
        good = cv.value <= goal and cv.high <= 1.3 * goal

    if not high:
        ground = "rare" if rare_classes(data) else "no signal" if not learnt else "close"
        if good and ground == "close":
            if suspect:
                return Judgement("unclear", "suspect", yardstick)
            tiny = goal is None and error < 0.01 * trials.baseline
            return Judgement("fine", "tiny" if tiny else "fine", yardstick)
        return Judgement("unclear", ground, yardstick)
    # Closing the gap would remove the error above `floor`. What would be left in excess is bias.
    fits_its_rows = train < yardstick.value * (0.85 if goal is None else 1)
    bias = 0 if fits_its_rows else (floor - yardstick.value) / max(error - yardstick.value, 1e-300)
    narrow = error < 1.35 * train and train > yardstick.value
    verdict: Verdict = "bias" if bias > 0.72 or narrow else "variance" if bias < 0.3 else "both"
    return Judgement(verdict, verdict, yardstick)
