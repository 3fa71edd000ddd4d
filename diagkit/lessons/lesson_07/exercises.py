# mypy: allow-untyped-defs
"""Exercises on neural networks."""

from functools import cache

import numpy as np

import diagkit as dk
from diagkit.workbook.exercises import read, write

network_fixes = read(
    "network_fixes",
    {"A": "more units", "B": "train longer", "C": "more rows", "D": "stop earlier"},
    words={
        "more units": ["units", "more hidden units", "larger network", "bigger network"],
        "more rows": ["rows", "more data", "more examples"],
        "train longer": ["longer", "more epochs"],
        "stop earlier": ["stop early", "early stopping", "fewer epochs"],
    },
    hints=[
        "A and C are learning curves, of fully trained networks. B and D each follow one network "
        "through its training.",
        "Against rows: have the errors met above the goal, or is a gap still closing? Against "
        "epochs: is the lowest J_cv behind you, or still ahead?",
    ],
    why="A and B both end high and close together, but only A has bias. B has not finished.",
    mistakes=[
        (
            {"A": "more rows"},
            "A's errors have met, above the goal. That is bias: rows cannot help.",
        ),
        ({"A": "train longer"}, "A's x axis counts rows. Each of its points is fully trained."),
        ({"B": "more units"}, "B's J_train is still falling. Let it settle before you judge."),
        ({"B": "more rows"}, "B's x axis counts epochs. It says nothing about other rows."),
        ({"C": "more units"}, "C's J_train is already below the goal. Its trouble is the gap."),
        ({"C": "train longer"}, "C's J_cv falls as rows are added, not as time passes."),
        ({"D": "train longer"}, "D's J_train would fall further, but its J_cv is rising."),
        ({"D": "more rows"}, "Rows might help D, but it has already met the goal once, for free."),
    ],
)


@cache
def _trained(seed):
    ring = dk.world("ring")
    split = dk.Split(*(ring.draw(m, seed + m) for m in (60, 30, 31)))
    settings = [((1,), 0.3), ((4,), 0.3), ((6,), 0.1), ((8,), 1.0), ((12,), 0.03)]
    return [dk.Network(*each).fit(split.train.X, split.train.y) for each in settings], split


def _some_networks(rng):
    networks, split = _trained(100 * int(rng.integers(4)))
    return [networks[i] for i in rng.permutation(len(networks))[: rng.integers(3, 6)]], split


@write(
    _some_networks,
    trials=20,
    hints=[
        "Which rows does the function choose on? Which network will always look best on those?",
        "Choose by `dk.error(net, split.cv)`. Keep `split.test` for the error that you report.",
    ],
    why="Each part has one job: train sets the weights, cv picks the network, and test reports.",
)
def pick_network(networks, split):
    best = min(networks, key=lambda net: dk.error(net, split.cv))
    return best.hidden, dk.error(best, split.test)


def _picked(networks, chosen_on, reported_on):
    best = min(networks, key=lambda net: dk.error(net, chosen_on))
    return best.hidden, dk.error(best, reported_on)


@pick_network.also
def _(networks, split):
    """Once it is chosen, the winner may learn from the cv rows too."""
    best = min(networks, key=lambda net: dk.error(net, split.cv))
    best.fit(np.vstack([split.train.X, split.cv.X]), np.append(split.train.y, split.cv.y))
    return best.hidden, dk.error(best, split.test)


@pick_network.bug
def _(networks, split):
    return _picked(networks, split.train, split.test)


@pick_network.mistake(
    "You still choose on the training error, which favours the network that memorises best. "
    "Choose on the cv rows, and report on the test rows."
)
def _(networks, split):
    return _picked(networks, split.train, split.cv)


@pick_network.mistake("You choose on the test rows, so their error is optimistic. Choose on cv.")
def _(networks, split):
    return _picked(networks, split.test, split.test)


@pick_network.mistake("The right network, but the winner's J_cv is optimistic. Report J_test.")
def _(networks, split):
    return _picked(networks, split.cv, split.cv)


@pick_network.mistake("The right network, but that is its training error. Report J_test.")
def _(networks, split):
    return _picked(networks, split.cv, split.train)


@pick_network.mistake("You choose the smallest gap, but a poor fit can have one. Go by J_cv.")
def _(networks, split):
    best = min(networks, key=lambda net: dk.error(net, split.cv) - dk.error(net, split.train))
    return best.hidden, dk.error(best, split.test)


def _history(rng):
    """A J_cv that wobbles on its way down, in steps coarse enough to tie with its lowest."""
    epochs = rng.integers(1, 9) if rng.random() < 0.5 else rng.integers(9, 40)
    j_cv = 30 + rng.integers(0, 7, epochs) - np.arange(epochs) // 2
    return j_cv * 2.0 ** rng.choice([-14, -5, 0, 0, 3]), int(rng.integers(1, 8))


@write(
    _history,
    trials=200,
    hints=[
        "Walk through the epochs in order, and remember the position of the lowest J_cv so far.",
        "At each epoch, update `best` if this J_cv is lower. Stop when `epoch - best` reaches "
        "`patience`. Return `best`, also if you run out of epochs.",
    ],
    why="The epoch is chosen on the cv rows, like any other setting. So its J_cv is a little "
    "optimistic, and the error to report is still J_test.",
)
def stopping_epoch(j_cv, patience):
    best = 0
    for epoch, error in enumerate(j_cv):
        if error < j_cv[best]:
            best = epoch
        if epoch - best >= patience:
            break
    return best


@stopping_epoch.mistake("That is the lowest of all, but training may stop before it gets there.")
def _(j_cv, patience):
    return np.argmin(j_cv)


@stopping_epoch.mistake("That is where training stops. Go back to the best epoch before it.")
def _(j_cv, patience):
    return min(stopping_epoch.answer(j_cv, patience) + patience, len(j_cv) - 1)


@stopping_epoch.mistake("You stop at the first rise. Wait for `patience` failures in a row.")
def _(j_cv, patience):
    return stopping_epoch.answer(j_cv, 1)


@stopping_epoch.mistake("You wait one epoch too long. Stop as soon as `patience` have failed.")
def _(j_cv, patience):
    return stopping_epoch.answer(j_cv, patience + 1)


@stopping_epoch.mistake("The failures must come in a row. Start the count again at each new low.")
def _(j_cv, patience):
    failures = np.cumsum(j_cv >= np.minimum.accumulate([np.inf, *j_cv[:-1]]))
    return np.argmin(j_cv[failures < patience])


@stopping_epoch.mistake("An epoch that only equals the lowest J_cv has failed to beat it. Use `<`.")
def _(j_cv, patience):
    lows = np.flatnonzero(j_cv == np.minimum.accumulate(j_cv))
    return lows[np.argmax(np.diff(lows, append=np.inf) > patience)]


@stopping_epoch.mistake("If the epochs run out before the patience does, return the best so far.")
def _(j_cv, patience):
    best = stopping_epoch.answer(j_cv, patience)
    return best if best + patience < len(j_cv) else None


@stopping_epoch.mistake("One too many. Count the positions from 0.")
def _(j_cv, patience):
    return stopping_epoch.answer(j_cv, patience) + 1
