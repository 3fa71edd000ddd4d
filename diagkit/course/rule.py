"""The two-number rule: from J_train, J_cv and a goal to a verdict."""

from __future__ import annotations

from typing import Literal

Verdict = Literal["bias", "variance", "both", "fine", "unclear"]


def verdict(
    j_train: float, j_cv: float, goal: float, *, margin: float = 0.0, gap: float | None = None
) -> Verdict:
    """Is J_train above the goal? That is bias. Is J_cv far above J_train? That is variance.

    "Above the goal" means by more than `margin`, and "far" means by more than `gap`, which is
    half of J_train unless you say otherwise. `dk.diagnose` first allows for the noise in each
    number and settles the plain cases, and brings the rest here: see `diagkit.advice.verdict`.

    Examples
    --------
    >>> verdict(9.0, 9.5, goal=2), verdict(0.5, 9.5, goal=2), verdict(1.0, 1.8, goal=2)
    ('bias', 'variance', 'fine')
    """
    if j_cv <= goal:
        return "fine"
    bias = j_train > goal + margin
    variance = j_cv > j_train + (j_train / 2 if gap is None else gap)
    if bias and variance:
        return "both"
    if bias:
        return "bias"
    if variance:
        return "variance"
    return "unclear"
