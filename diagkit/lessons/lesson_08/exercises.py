# mypy: allow-untyped-defs
"""Exercises on the cases where J_cv misleads."""

import numpy as np

from diagkit.workbook.exercises import read, write

suspects = read(
    "suspects",
    {"A": "leak", "B": "population", "C": "luck", "D": "peak"},
    words={
        "luck": ["chance", "lucky"],
        "peak": ["double descent", "interpolation peak"],
        "population": ["another population", "different population", "distribution shift"],
        "leak": ["leakage", "data leak", "data leakage"],
    },
    hints=[
        "In each report, find the detail that would be odd in an ordinary project.",
        "Ask in turn: are the cv rows few? Are there as many terms as rows? Do the cv rows come "
        "from another source? Do they have close relatives among the training rows?",
    ],
    why="The errors alone name none of these. Each time, the clue is in how the rows were made.",
    mistakes=[
        ({"A": "population"}, "A's new patients are from the same clinic. Who was in its cv rows?"),
        ({"A": "luck"}, "A has 1,000 cv rows, too many for luck. But how many patients?"),
        ({"B": "leak"}, "A leak makes J_cv too low. B's is high, and only for the other town."),
        ({"C": "leak"}, "A leak pulls J_cv down towards J_train. Count C's cv rows first."),
        ({"D": "luck"}, "Ten times worse is a lot of luck. Compare D's rows with its terms."),
    ],
)


def _labels(rng):
    count = int(rng.integers(8, 25))
    labels = 1000 + rng.choice(100, count, replace=False)
    groups = rng.permutation(np.repeat(labels, rng.integers(2, 7, count)))
    return groups, int(rng.integers(1, count))


def _held(mask, groups, n):
    if np.shape(mask) != groups.shape or not np.isin(mask, [True, False]).all():
        return "something other than one true or false for each row"
    mask = np.asarray(mask, dtype=bool)
    held, kept = set(groups[mask]), set(groups[~mask])
    return "a group on both sides" if held & kept else f"different groups held out: {len(held)}"


@write(
    _labels,
    facts=_held,
    trials=40,
    hints=[
        "It does choose `n` of something. Can two rows of one group end up on different sides?",
        "Choose `n` of `np.unique(groups)`. Then `np.isin(groups, chosen)` marks all their rows.",
    ],
    why="Draw groups, not rows. Then no cv row has a relative among the training rows.",
)
def hold_out_groups(groups, n):
    chosen = np.random.default_rng(0).permutation(np.unique(groups))[:n]
    return np.isin(groups, chosen)


@hold_out_groups.bug
def _(groups, n):
    chosen = np.random.default_rng(0).permutation(len(groups))[:n]
    return np.isin(np.arange(len(groups)), chosen)


@hold_out_groups.mistake("The groups are whole, but the mask is inside out: True marks a cv row.")
def _(groups, n):
    return ~hold_out_groups.answer(groups, n)


@hold_out_groups.mistake("You draw positions, but look for them among the labels. Draw labels.")
def _(groups, n):
    return np.isin(groups, np.arange(n))


def _alarms(rng):
    """Some faulty rows are at the threshold, and some just to either side of it."""
    threshold, m = int(rng.integers(1, 10)) / 10, rng.integers(20, 100)
    near = threshold + rng.choice([-0.0001, 0, 0.0001], 6)
    y, h = np.append(rng.random(m) < 0.2, [1] * 6), np.append(rng.random(m), near)
    order = rng.permutation(len(y))
    return y[order], h[order], threshold


@write(
    _alarms,
    trials=30,
    hints=[
        "Only the faulty rows matter here. Pick them out first.",
        "`h[y == 1]` holds their predictions. What share of those reach the threshold?",
    ],
    why="A model that never raises the alarm scores 0 here, however rare the faults are.",
)
def share_caught(y, h, threshold):
    return np.mean(h[y == 1] >= threshold)


@share_caught.mistake("That is the accuracy, over all rows. Count only the rows where y is 1.")
def _(y, h, threshold):
    return np.mean((h >= threshold) == y)


@share_caught.mistake("That is the share of the alarms that are right. Divide by the faults.")
def _(y, h, threshold):
    return np.mean(y[h >= threshold])


@share_caught.mistake("You divide by the number of all rows. Divide by the number of faults.")
def _(y, h, threshold):
    return np.mean((h >= threshold) & (y == 1))


@share_caught.mistake("`h[y]` takes y as row numbers, 0 and 1. The faulty rows are `h[y == 1]`.")
def _(y, h, threshold):
    return np.mean(h[y] >= threshold)


@share_caught.mistake("Nearly. An h exactly at the threshold raises the alarm too: use `>=`.")
def _(y, h, threshold):
    return np.mean(h[y == 1] > threshold)
