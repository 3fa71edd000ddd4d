"""How good a model is, in units that need no metric to be understood."""

from __future__ import annotations

from typing import Any

import numpy as np

from diagkit.course import thresholds
from diagkit.engine.heldout import HeldOut
from diagkit.engine.thresholds import rarer
from diagkit.wording import number


def plain_words(held: HeldOut) -> str:
    """One sentence on the held-out predictions, whatever the metric."""
    data = held.exam.data
    if data.task == "regression":
        return _of_a_quantity(held)
    if len(data.classes) == 2:
        return _of_two_classes(held)
    return _of_many_classes(held)


def _of_a_quantity(held: HeldOut) -> str:
    median, most = np.quantile(np.abs(held.predicted - held.truth), [0.5, 0.9])
    return (
        f"It is typically {number(median)} off (the median miss), and one prediction in ten is "
        f"off by {number(most)} or more."
    )


def _of_two_classes(held: HeldOut) -> str:
    column = rarer(held.exam.data)
    name = class_name(held.exam.data.classes.tolist()[column])
    actual, flagged = held.truth == column, held.predicted == column
    if not actual.any():
        return f"{_share_right(held)}, but no cv row is of {name}."
    return f"It {catches(thresholds.counts(actual, flagged), name)}."


def _of_many_classes(held: HeldOut) -> str:
    right = held.predicted == held.truth
    if right.all():
        return f"{_share_right(held)}."
    present, codes = np.unique(held.truth, return_inverse=True)
    recalls = np.bincount(codes, right) / np.bincount(codes)
    worst = class_name(held.exam.data.classes.tolist()[present[recalls.argmin()]])
    return (
        f"{_share_right(held)}, and does worst on {worst}, of which it catches "
        f"{percent(recalls.min())}."
    )


def _share_right(held: HeldOut) -> str:
    return f"It gets {percent(np.mean(held.predicted == held.truth))} of the rows right"


def catches(counts: thresholds.Counts, name: str) -> str:
    """Recall and precision, to follow a subject such as "It"."""
    if not counts.caught + counts.false_alarms:
        return f"raises no alarm, and so catches none of {name}"
    recall, precision = thresholds.recall(counts), thresholds.precision(counts)
    return f"catches {percent(recall)} of {name}, and {percent(precision)} of its alarms are right"


def class_name(label: Any) -> str:
    """A class, as a sentence names it.

    Examples
    --------
    >>> class_name("left"), class_name(1)
    ("'left'", 'class 1')
    """
    return repr(label) if isinstance(label, str) else f"class {label}"


def percent(share: Any) -> str:
    """A share in per cent, never rounded to all or to none.

    Examples
    --------
    >>> [percent(each) for each in (0, 0.00042, 0.034, 0.617, 0.9996, 1)]
    ['0%', '0.042%', '3.4%', '62%', '99.9%', '100%']
    """
    if 0 < share < 1e-5:
        return "under 0.001%"
    if share < 0.1:
        return f"{100 * share:.2g}%"
    if 0.99 < share < 1:
        return f"{min(share, 0.999):.1%}"
    return f"{share:.0%}"
