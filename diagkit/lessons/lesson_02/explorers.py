"""What the winner of a contest promises, and what it delivers."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from diagkit import plots
from diagkit.course import Array, world
from diagkit.display.controls import Choice, Redraw, Slider
from diagkit.display.explorer import Explorer
from diagkit.lessons.marker import mark_setting

COUNTS = [1, 2, 3, 5, 10, 20, 30, 50, 100]
HELD_OUT = [5, 10, 15, 30, 100]
TRAIN = 35
SHARED, EXTRA = [0, 1, 2], 8
"""Each candidate has these columns, and so many of the others, picked at random."""
TABLES = 300
TYPICAL = 4  # a table whose test rows are neither easy nor hard, to show first
TOP = 0.4


@lru_cache(maxsize=2 * TABLES)
def _contest(seed: int) -> tuple[Array, Array]:
    """Candidates' errors on two held-out sets, as (set, size, candidate), and their true errors."""
    haystack, rng = world("haystack"), np.random.default_rng(seed)
    rows = haystack.draw(TRAIN + 2 * HELD_OUT[-1], seed)
    X, y = np.asarray(rows.X), rows.y
    shuffled = rng.random((COUNTS[-1], haystack.columns - len(SHARED))).argsort()
    extra = len(SHARED) + shuffled[:, :EXTRA]
    columns = np.hstack([np.tile(SHARED, (COUNTS[-1], 1)), extra])
    # The normal equations, θ = (XᵀX)⁻¹ Xᵀy, for all the candidates at once.
    Xt = X[:TRAIN].T[columns]
    solved = np.linalg.solve(Xt @ Xt.mT, Xt @ y[:TRAIN, None])[..., 0]
    theta = np.zeros((COUNTS[-1], haystack.columns))
    np.put_along_axis(theta, columns, solved, axis=1)
    residuals = X[TRAIN:] @ theta.T - y[TRAIN:, None]
    losses = (residuals**2 / 2).reshape(2, HELD_OUT[-1], -1)
    scores = np.stack([losses[:, :m].mean(axis=1) for m in HELD_OUT], axis=1)
    # The truth is a plane, and the columns are independent with mean 0 and variance 1/3.
    true_theta = haystack.truth(np.eye(haystack.columns))
    distance = ((theta - true_theta) ** 2).sum(axis=1) / 3
    return scores, (distance + haystack.noise**2) / 2


def _scores(seed: int, m: int, part: str) -> tuple[Array, Array, Array]:
    """For each candidate: the score that it is chosen by, its test score and its true error."""
    scores, truth = _contest(seed)
    test, cv = scores[:, HELD_OUT.index(m)]
    return cv if part == "cv" else test, test, truth


@lru_cache(maxsize=16)
def _averages(m: int, part: str) -> Array:
    """The winner's test score and true error for each count of candidates, over many tables."""
    judged, *errors = np.stack([_scores(seed, m, part) for seed in range(TABLES)], axis=1)
    winners = np.column_stack([judged[:, :count].argmin(axis=1) for count in COUNTS])
    return np.array([np.take_along_axis(each, winners, 1).mean(axis=0) for each in errors])


def _draw(left: Axes, right: Axes, count: int, m: int, part: str, seed: int) -> str:
    judged, *errors = (each[:count] for each in _scores(TYPICAL + seed, m, part))
    test, truth = np.minimum(errors, TOP)
    winner, grey = judged.argmin(), plots.COLORS["truth"]
    left.plot([0, TOP], [0, TOP], ":", color=grey, label="honest")
    left.plot(truth, test, "^", ms=5, mfc="none", color=plots.COLORS["test"], label="candidate")
    left.plot(truth[winner], test[winner], "o", ms=13, mfc="none", color="black", label="winner")
    left.set(xlim=(0, 1.03 * TOP), ylim=(0, 1.03 * TOP), xticks=np.linspace(0, TOP, 5))
    left.set(xlabel="true error", ylabel="J_test, in one table", yticks=np.linspace(0, TOP, 5))
    promised, true = _averages(m, part)
    steps, at = range(len(COUNTS)), COUNTS.index(count)
    right.plot(steps, promised, lw=2, label="winner's J_test", **plots.PARTS["test"])
    right.plot(steps, true, lw=2, color=grey, label="its true error")
    mark_setting(right, at)
    right.set(ylim=(0, 0.25), xlabel="candidates", ylabel=f"error, mean of {TABLES} tables")
    right.set_xticks(steps, map(str, COUNTS))
    return (
        f"The best of {count}, chosen on {m} {part} rows, promises {promised[at]:.2f} and "
        f"delivers {true[at]:.2f}, on average over {TABLES} tables."
    )


best_of_many = Explorer(
    _draw,
    title="What does the winner promise?",
    panels=2,
    presets={
        "no choice": {"count": 1},
        "try everything": {"count": 100},
        "a larger test set": {"count": 100, "m": 100},
        "choose on cv": {"count": 100, "part": "cv"},
    },
    count=Slider("candidates", COUNTS, start=10),
    m=Slider("rows to choose on", HELD_OUT, start=15),
    part=Choice("choose on", {"the test rows": "test", "separate cv rows": "cv"}),
    seed=Redraw("Another table"),
)
