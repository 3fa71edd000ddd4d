"""Fits to m rows, beside the learning curve that they lie on."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from diagkit import plots
from diagkit.course import Array, Dataset, world
from diagkit.display.controls import Redraw, Slider
from diagkit.display.explorer import Explorer
from diagkit.engine.curves import learning_curve
from diagkit.engine.estimators import Linear
from diagkit.lessons.marker import mark_setting

SIZES = (12, 15, 20, 25, 30, 40, 50, 65, 80, 100, 150, 200, 300)
DRAWS, SHOWN, TOP = 40, 5, 0.4
X = np.linspace(-1, 1, 80)


@lru_cache(maxsize=4)
def _rows(seed: int) -> Dataset:
    return world("wave").draw(5000, seed)


@lru_cache(maxsize=128)
def _spread(degree: int, lam: float, seed: int) -> dict[str, Array]:
    """The 10th, 50th and 90th percentiles: one wild fit would carry a mean off the page."""
    from sklearn.model_selection import ShuffleSplit

    draws = ShuffleSplit(DRAWS, train_size=SIZES[-1], test_size=300, random_state=0)
    curve = learning_curve(Linear(degree, lam), _rows(seed), SIZES, cv=draws)
    errors = {"train": curve.train, "cv": curve.cv}
    return {part: np.quantile(each, [0.1, 0.5, 0.9], axis=1) for part, each in errors.items()}


def _draw(left: Axes, right: Axes, m: int, degree: int, lam: float, seed: int) -> str:
    samples = [_rows(seed).take(slice(k * SIZES[-1], k * SIZES[-1] + m)) for k in range(SHOWN)]
    fits = [Linear(degree, lam).fit(rows.X, rows.y).predict(X[:, None]) for rows in samples]
    left.set(xlim=(-1, 1), ylim=(-2.5, 2.5), xticks=[-1, -0.5, 0, 0.5, 1])
    plots.points(samples[0], ax=left)
    left.plot(X, fits[0].clip(-50, 50), color=plots.COLORS["model"], lw=2, zorder=3, label="fit")
    others = [np.column_stack([X, each.clip(-50, 50)]) for each in fits[1:]]
    look = {"color": plots.COLORS["accent"], "linewidth": 1, "label": "other draws"}
    left.add_collection(LineCollection(others, **look), autolim=False)  # type: ignore[arg-type]

    spread, floor = _spread(degree, lam, seed), world("wave").noise ** 2 / 2
    medians = {part: each[1] for part, each in spread.items()}
    plots.curve(SIZES, medians, ax=right, xlabel="training rows m (log scale)", top=TOP)
    right.set_xticks([12, 20, 30, 50, 100, 300])
    for part, (low, _, high) in spread.items():
        band = np.clip([low, high], 0, 100 * TOP)
        right.fill_between(SIZES, *band, color=plots.COLORS[part], alpha=0.15, lw=0, gid=part)
    plots.level(floor, "noise floor", ax=right)
    mark_setting(right, m)
    j_train, j_cv = (plots.number(round(each[SIZES.index(m)], 3)) for each in medians.values())
    return (
        f"With {m} rows, the median J_train of {DRAWS} draws is {j_train} and the median J_cv is "
        f"{j_cv}. The noise floor is {floor:.3f}."
    )


more_data = Explorer(
    _draw,
    title="Will more rows help?",
    panels=2,
    presets={
        "short of data": {"m": 20, "degree": 8},
        "rescued by data": {"m": 300, "degree": 8},
        "beyond rescue": {"m": 300, "degree": 1},
        "tamed by λ": {"m": 20, "degree": 8, "lam": 0.3},
    },
    m=Slider("training rows m", SIZES, start=20),
    degree=Slider("degree", range(1, 11), start=8),
    lam=Slider("λ", [0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100], start=0),
    seed=Redraw(),
)
