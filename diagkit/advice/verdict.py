"""From errors to a verdict: the course's rule, and the doubt laid over it.

`diagkit.course.rule` compares two exact numbers with a goal. Here the numbers are noisy, and there
may be no goal. So first ask whether the error is clearly high, and only then which fault it shows.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from diagkit import course
from diagkit.advice import tuning
from diagkit.advice.candidates import Candidate
from diagkit.advice.trials import OWN, Trials
from diagkit.advice.writing import is_ours
from diagkit.course import Verdict
from diagkit.engine.estimates import Estimate
from diagkit.engine.exam import rare_classes
from diagkit.engine.fitting import describe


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


class Standing(NamedTuple):
    """How the error stands beside its yardstick. With few rows it may be neither high nor good."""

    yardstick: Yardstick
    high: bool
    good: bool
    learnt: bool = True
    """Whether any model does clearly better than ignoring every column."""


def judge(
    trials: Trials, cv: Estimate, floor: float, goal: float | None, suspect: bool, shifted: float
) -> Judgement:
    """`cv` is the model's error, and `floor` what would remain of it if the gap closed.

    If the data is `suspect`, the errors may be too low, so a low one proves nothing. `shifted` is
    what would remain if just the threshold between two classes were moved.
    """
    standing = _beside_a_reference(trials) if goal is None else _beside_a_goal(trials, cv, goal)
    yardstick = standing.yardstick
    if standing.high:
        excess = trials.cv[OWN] - yardstick.value
        if trials.cv[OWN] - shifted > tuning.SHIFT_SHARE * excess:
            return Judgement("unclear", "threshold", yardstick)
        fault = _fault(trials.train[OWN], trials.cv[OWN], floor, yardstick)
        return Judgement(fault, fault, yardstick)
    if rare_classes(trials.scores.exam.data):
        return Judgement("unclear", "rare", yardstick)
    if not standing.learnt:
        return Judgement("unclear", "no signal", yardstick)
    if not standing.good:
        return Judgement("unclear", "close", yardstick)
    if suspect:
        return Judgement("unclear", "suspect", yardstick)
    tiny = goal is None and trials.cv[OWN] < tuning.TINY * trials.baseline
    return Judgement("fine", "tiny" if tiny else "fine", yardstick)


def _fault(j_train: float, j_cv: float, floor: float, yardstick: Yardstick) -> Verdict:
    """Which fault a high error shows."""
    goal = yardstick.value
    if j_train > goal and j_cv < tuning.NARROW * j_train:
        return "bias"
    if j_train < goal * (tuning.FITS_ITS_ROWS if yardstick.reference else 1):
        return "variance"
    # J_train flatters the model, so the rule gets the error at which the gap would close.
    excess = j_cv - goal
    margin, gap = tuning.BIAS_SHARE * excess, tuning.VARIANCE_SHARE * excess
    return course.verdict(floor, j_cv, goal, margin=margin, gap=gap)


def _name(reference: Candidate) -> str:
    if reference.label or is_ours(reference.model) or not reference.change:
        return reference.label or describe(reference.model)
    return f"your model with {reference.change}"


def _beside_a_goal(trials: Trials, cv: Estimate, goal: float) -> Standing:
    blown_up = trials.cv[OWN] > tuning.BLOWN_GAP * trials.train[OWN]
    high = cv.low > goal or (blown_up and cv.value > tuning.GOAL_SLACK * goal)
    good = cv.value <= goal and cv.high <= tuning.GOAL_SLACK * goal
    return Standing(Yardstick(goal), high, good)


def _beside_a_reference(trials: Trials) -> Standing:
    """The reference is the best of the other models that had the same columns.

    With 400 rows, a lead matters from 0.05 + 2/√400 = 0.15, so the error is high if it is about 15%
    above the reference's, and noise and the luck of picking the best cannot explain that.
    """
    pool = [i for i, each in enumerate(trials.candidates) if i != OWN and each.data is None]
    best = min(pool, key=lambda i: trials.cv[i] + trials.risk[i], default=OWN)
    reference, error, root_m = trials.candidates[best], trials.cv[OWN], np.sqrt(trials.m)
    yardstick = Yardstick(trials.cv[best], _name(reference))
    learnt = min(error, yardstick.value) < trials.baseline * (1 - tuning.SIGNAL / root_m)

    classes = trials.scores.exam.data.task == "classification"
    if classes and error - yardstick.value < tuning.TINY * trials.baseline:
        return Standing(yardstick, high=False, good=True, learnt=learnt)
    lead, doubt = np.log(error / yardstick.value), trials.doubt(best)
    matters = tuning.MATTERS + tuning.MATTERS_IF_FEW / root_m
    clear = lead > max(matters, tuning.SURELY * doubt + trials.luck(pool) / 2)
    # Errors that blow up on a few rows leave a wide doubt, but no doubt that they blew up.
    blown_up = error > tuning.BLOWN_GAP * trials.train[OWN] and lead > tuning.BLOWN_LEAD
    near = lead + doubt < min(tuning.NEAR + matters, tuning.NEAR_AT_MOST)
    # If a row or two make most of the error, every model looks alike.
    steady = trials.own_doubt < tuning.STEADY or error < tuning.TINY * trials.baseline
    good = near and steady and error < trials.baseline
    return Standing(yardstick, clear or blown_up, good, learnt)
