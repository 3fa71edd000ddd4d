"""Drawing a case: plant the causes of a fault, and keep the draw only if the fault is plain."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

import numpy as np

from diagkit.workbook.clinic.cases import Case, price
from diagkit.workbook.clinic.planting import plant
from diagkit.workbook.clinic.worlds import Story

BIAS = {"straight": "polynomial features", "blind": "more features", "stiff": "smaller λ"}
VARIANCE = {
    "cluttered": "fewer features",
    "supple": "lower degree",
    "loose": "larger λ",
    "scarce": "more examples",
}
CURES = BIAS | VARIANCE | {"leak": "drop suspect"}
"""Each cause of a fault, and the remedy that undoes it."""
CAUSES: dict[str, list[tuple[str, ...]]] = {
    "bias": [(each,) for each in BIAS],
    "variance": [(each,) for each in VARIANCE],
    "both": [("cluttered", "blind"), ("supple", "blind"), ("cluttered", "straight")],
    "fine": [()],
    "leak": [("leak",)],
}
"""For each fault, the ways to bring it about."""
TRIES_PER_CAUSE = 12
"""Staying with a cause for a while keeps the ones that are hard to plant from being rare."""

# Margins that keep a case clear of every border in lesson 3's rule. First, in units of the goal:
FINE_BELOW = 0.95  # both errors of a fine model
CURED_BELOW = 0.98  # J_cv and the true error after the intended cure
MISSES = 1.2  # J_cv under bias, and the true error of any faulty model
VARIANCE_MISSES = 1.25  # J_cv under variance alone
HIGH_TRAIN, LOW_TRAIN = 1.15, 0.85  # J_train with bias, and without
# In units of J_train:
FINE_GAP = 1.3  # the most that J_cv of a fine model is
WIDE_GAP = 1.7  # the least that J_cv is under variance
NO_GAP = 0.15  # the most that J_cv differs by under bias alone
# In units of the room between the noise and the goal:
GUILTY, INNOCENT = 1.5, 0.7  # bias or variance when it is at fault, and when it is not


def plain_cases(story: Story, fault: str, rng: np.random.Generator) -> Iterator[Case]:
    """Endless cases whose J_train and J_cv show the fault beyond doubt."""
    ways = CAUSES[fault]
    looks_like = "fine" if fault == "leak" else fault
    for tries in count():
        if tries % TRIES_PER_CAUSE == 0:
            planted = ways[int(rng.integers(len(ways)))]
        case = plant(story, fault, planted, rng)
        if _signature(*case.errors(case.start), case.goal) == looks_like:
            yield case


def fair_case(story: Story, fault: str, rng: np.random.Generator, budget: int) -> Case:
    """A plain case whose fault is true of its world, and which `budget` is enough to cure."""
    cases = plain_cases(story, fault, rng)
    return next(case for case in cases if _curable(case, budget) and _is_true(case))


def _signature(train: float, cv: float, goal: float) -> str | None:
    """Lesson 3's rule, with no verdict where two careful readers might differ."""
    if max(train, cv) < FINE_BELOW * goal and cv < FINE_GAP * train:
        return "fine"
    wide_gap = cv > WIDE_GAP * train
    if cv > MISSES * goal and train > HIGH_TRAIN * goal:
        if wide_gap:
            return "both"
        return "bias" if abs(cv / train - 1) < NO_GAP else None
    if wide_gap and cv > VARIANCE_MISSES * goal and train < LOW_TRAIN * goal:
        return "variance"
    return None


def _curable(case: Case, budget: int) -> bool:
    plan, setup = [CURES[each] for each in case.causes], case.start
    for remedy in plan:
        setup = case.after(remedy, setup) or setup
    cured = max(case.true_error(setup), case.errors(setup)[1]) < CURED_BELOW * case.goal
    ill = not plan or case.true_error(case.start) > MISSES * case.goal
    return cured and ill and price(plan) <= budget


def _is_true(case: Case) -> bool:
    """Whether each part that the fault names would miss the goal by itself, and no other would."""
    if case.fault == "leak":
        return True
    room = case.goal - case.noise
    return all(
        size > GUILTY * room if case.fault in (part, "both") else size < INNOCENT * room
        for part, size in [("bias", case.parts.bias), ("variance", case.parts.variance)]
    )
