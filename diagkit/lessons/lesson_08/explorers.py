"""Two places where the usual reading fails: as many terms as rows, and a rare class."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from diagkit import plots
from diagkit.course import Array, World, world
from diagkit.display.controls import Redraw, Slider
from diagkit.display.explorer import Explorer
from diagkit.engine.curves import learning_curve
from diagkit.engine.estimators import Linear, Logistic
from diagkit.lessons.marker import mark_setting

SIZES = [5, 10, 15, 20, 25, 30, 35, 40, 50, 60, 80]
TERMS = SIZES[1:8]
TRAINING_SETS, CV_ROWS = 21, 300


@lru_cache(maxsize=32)
def _grid(lam: float, seed: int) -> dict[str, Array]:
    """Median errors over many training sets: a row for each of TERMS, a column for each size."""
    rows = world("haystack").draw(TRAINING_SETS * SIZES[-1] + CV_ROWS, seed)
    cv, trains = np.arange(CV_ROWS), np.arange(CV_ROWS, len(rows)).reshape(TRAINING_SETS, -1)
    folds = [(train, cv) for train in trains]
    # The intercept is one of the terms.
    tables = (rows.with_columns(rows.X[:, : terms - 1]) for terms in TERMS)
    curves = [learning_curve(Linear(lam=lam), table, SIZES, cv=folds) for table in tables]
    return {part: np.median([getattr(c, part) for c in curves], axis=2) for part in ("train", "cv")}


def _descent(left: Axes, right: Axes, m: int, terms: int, lam: float, seed: int) -> str:
    errors, i, j = _grid(lam, seed), TERMS.index(terms), SIZES.index(m)
    by_rows = {part: each[i] for part, each in errors.items()}
    by_terms = {part: each[:, j] for part, each in errors.items()}
    plots.curve(SIZES, by_rows, ax=left, xlabel="training rows m", top=2.5)
    plots.curve(TERMS, by_terms, ax=right, xlabel="terms", top=2.5)
    for ax, at, title in ((left, m, f"with {terms} terms"), (right, terms, f"with {m} rows")):
        mark_setting(ax, at)
        ax.set_title(title)
    return (
        f"{terms} terms on {m} rows, with λ = {lam:g}: J_train is {errors['train'][i, j]:.2f} and "
        f"J_cv is {errors['cv'][i, j]:.2f}. "
        f"Each point is the median of {TRAINING_SETS} training sets."
    )


double_descent = Explorer(
    _descent,
    title="Can more rows do harm?",
    panels=2,
    presets={
        "on the peak": {"m": 40},
        "past the peak": {"m": 80},
        "double descent": {"m": 20, "terms": 30},
        "cured by λ": {"m": 40, "lam": 3},
    },
    m=Slider("training rows m", SIZES, start=30),
    terms=Slider("terms", TERMS, start=40),
    lam=Slider("λ", [0, 0.01, 0.1, 1, 3], start=0),
    seed=Redraw(),
)

OFFSET = 2.07  # makes about one part in fifty faulty
FAULTS = World(lambda X: X.sum(axis=1) - OFFSET, noise=0.6, columns=2, task="classification")


@lru_cache(maxsize=16)
def _scored(seed: int) -> tuple[Array, Array]:
    """h for each cv row, and whether the row is faulty."""
    train, cv = FAULTS.draw(1000, seed), FAULTS.draw(2000, seed + 999)
    return Logistic().fit(train.X, train.y).predict_proba(cv.X)[:, 1], cv.y == 1


def _alarms(left: Axes, right: Axes, threshold: float, seed: int) -> str:
    h, faulty = _scored(seed)
    alarm, height = h >= threshold, np.linspace(-0.3, 0.3, len(h))
    for row, (color, marker) in enumerate([("sky", "."), ("accent", "D")]):
        kind = faulty == row
        left.plot(h[kind], row + height[kind], marker, color=plots.COLORS[color], gid="cv")
    left.axvspan(threshold, 1, color=plots.COLORS["gold"], alpha=0.2, label="alarm")
    left.set(xlim=(-0.02, 0.7), ylim=(-0.5, 1.5), xlabel="h, the predicted chance of a fault")
    left.set_yticks([0, 1], ["sound", "faulty"])
    caught, false = np.sum(alarm & faulty), np.sum(alarm & ~faulty)
    counts = {"caught": caught, "missed": faulty.sum() - caught, "false alarms": false}
    plots.bars(counts, ax=right, ylabel="parts", color=plots.COLORS["cv"], gid="cv")
    for number in right.texts:
        number.set_gid("cv")
    right.set(xlim=(-0.6, 2.6), ylim=(0, 450))
    return (
        f"Alarm at h ≥ {threshold:g}: {np.mean(alarm == faulty):.0%} of answers are right. "
        f"It catches {caught} of {faulty.sum()} faults, with {false} false alarms."
    )


rare_class = Explorer(
    _alarms,
    title="Right 98% of the time, and useless",
    panels=2,
    presets={"98% right": {"threshold": 0.5}, "catch most faults": {"threshold": 0.03}},
    threshold=Slider("threshold", [0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5], start=0.5),
    seed=Redraw(),
)
