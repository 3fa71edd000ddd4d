"""One split among the many that might have been made, and a classifier's two errors."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from scipy.special import expit, logit

from diagkit import plots
from diagkit.course import Array, Dataset, Split, split
from diagkit.display.controls import Choice, Redraw, Slider, Toggle
from diagkit.display.explorer import Explorer
from diagkit.engine.estimators import Linear, Logistic
from diagkit.engine.evaluation import Evaluation, evaluate
from diagkit.engine.metrics.named import log_loss
from diagkit.engine.samples import sample
from diagkit.engine.scoring import error

ROWS = 30
SHUFFLES = 100
LOW, HIGH = 1e-3, 10
COSTLIEST = 8


@lru_cache(maxsize=1)
def _wave() -> tuple[Dataset, Dataset]:
    """The lesson's table, sorted by x, and its new rows."""
    table = sample("wave", m=ROWS)
    return table.take(np.argsort(table.X[:, 0])), sample("wave", m=1000, seed=1000)


@lru_cache(maxsize=SHUFFLES)
def _order(seed: int) -> Array:
    return np.random.default_rng(seed).permutation(ROWS)


@lru_cache(maxsize=32)
def _shuffles(m: int, degree: int) -> Evaluation:
    folds = [np.split(_order(seed), [m]) for seed in range(SHUFFLES)]
    return evaluate(Linear(degree), _wave()[0], cv=folds)


def _said(j: float) -> str:
    return f"{j:.3f}" if j < HIGH else f"over {HIGH}"


def _draw_split(left: Axes, right: Axes, m: int, degree: int, shuffle: bool, seed: int) -> str:
    table, new = _wave()
    train, test = map(table.take, np.split(_order(seed) if shuffle else np.arange(ROWS), [m]))
    fitted = Linear(degree).fit(train.X, train.y)
    left.set(xlim=(-1.05, 1.05), ylim=(-2.5, 2.5), xticks=[-1, -0.5, 0, 0.5, 1])
    plots.points(train, ax=left)
    plots.points(test, "test", ax=left)
    plots.fit(fitted, table, ax=left)
    j_train, j_test, j_true = (error(fitted, rows) for rows in (train, test, new))
    others, across = _shuffles(m, degree), np.linspace(-0.3, 0.3, SHUFFLES)
    columns = [("train", others.train_folds, j_train), ("test", others.cv_folds, j_test)]
    for at, (part, cloud, j) in enumerate(columns):
        color, marker = plots.COLORS[part], plots.PARTS[part]["marker"]
        right.plot(at + across, cloud.clip(LOW, HIGH), ".", color=color, alpha=0.4)
        right.plot(at, np.clip(j, LOW, HIGH), marker, ms=13, color=color, mec="black")
    plots.level(min(j_true, HIGH), "true error of this fit", ax=right, color="black")
    right.set(xlim=(-0.6, 1.6), yscale="log", ylim=(LOW / 1.5, HIGH * 1.5), ylabel="error")
    right.set_yticks([LOW, 0.01, 0.1, 1, HIGH], ["≤ 0.001", "0.01", "0.1", "1", "≥ 10"])
    right.minorticks_off()
    right.set_xticks([0, 1], ["J_train", "J_test"])
    return (
        f"{m} rows train and {ROWS - m} test, {'shuffled' if shuffle else 'in order'}. J_train is "
        f"{_said(j_train)}, J_test is {_said(j_test)}, and the true error is {_said(j_true)}."
    )


train_and_test = Explorer(
    _draw_split,
    title="Where do you cut the table?",
    panels=2,
    presets={
        "not shuffled": {"shuffle": False},
        "few to train": {"m": 6},
        "few to test": {"m": 27},
        "too flexible": {"degree": 10},
    },
    m=Slider("training share", {f"{m / ROWS:.0%}": m for m in range(6, ROWS, 3)}, start=21),
    degree=Choice("degree", [3, 10]),
    shuffle=Toggle("shuffle", on=True),
    seed=Redraw("Another shuffle"),
)


@lru_cache(maxsize=64)
def _classifier(degree: int, seed: int) -> tuple[Split, Logistic]:
    parts = split(sample("ring", m=200, seed=seed), (0.7, 0.3))
    return parts, Logistic(degree).fit(parts.train.X, parts.train.y)


def _draw_mistakes(
    left: Axes, right: Axes, degree: int, boldness: float, part: str, seed: int
) -> str:
    parts, fitted = _classifier(degree, seed)
    rows = getattr(parts, part)
    left.set(xlim=(-1.05, 1.05), ylim=(-1.05, 1.05), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    plots.points(rows, part, ax=left)
    plots.boundary(fitted, rows, ax=left, mistakes=True)
    # Scaling θ moves h toward or away from 0.5, and never across it.
    h = expit(boldness * logit(fitted.predict_proba(rows.X)[:, 1]))
    losses = log_loss(rows.codes, np.array([1 - h, h]))
    wrong = fitted.predict(rows.X) != rows.y
    given, shown = np.exp(-losses), losses.clip(max=COSTLIEST)
    p = np.geomspace(np.exp(-COSTLIEST), 1, 100)
    right.plot(p, -np.log(p), color=plots.COLORS["truth"], linewidth=1)
    right.plot(given, shown, plots.PARTS[part]["marker"], ms=5, color=plots.COLORS[part])
    right.plot(given[wrong], shown[wrong], "o", ms=12, mfc="none", color="black")
    plots.level(losses.mean(), "mean: the log loss", ax=right, color="black")
    right.set(xlim=(-0.04, 1.04), ylim=(-0.3, COSTLIEST + 0.4))
    right.set(xlabel="probability given to the true class", ylabel="loss of one row")
    right.set_yticks(range(0, COSTLIEST + 1, 2), [*map(str, range(0, COSTLIEST, 2)), "≥ 8"])
    return (
        f"Degree {degree} gets {wrong.sum()} of {len(rows)} {part} rows wrong. The 0/1 error is "
        f"{wrong.mean():.2f} and the log loss is {losses.mean():.2f}."
    )


marked_mistakes = Explorer(
    _draw_mistakes,
    title="How often wrong, and how badly?",
    panels=2,
    presets={
        "a straight boundary": {"degree": 1},
        "timid": {"boldness": 0.1},
        "brash": {"boldness": 10},
        "on its own rows": {"degree": 8, "part": "train"},
    },
    degree=Slider("degree", range(1, 9), start=2),
    boldness=Slider("boldness", {f"× {k:g}": k for k in (0.1, 0.2, 0.5, 1, 2, 5, 10)}, start=1),
    part=Choice("rows", ["test", "train"]),
    seed=Redraw(),
)
