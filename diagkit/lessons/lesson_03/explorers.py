"""One fit, beside the validation curve that it lies on."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from diagkit import plots
from diagkit.course import Split, world
from diagkit.display.controls import Redraw, Slider
from diagkit.display.explorer import Explorer
from diagkit.engine.curves import Curve, validation_curve
from diagkit.engine.estimators import Linear
from diagkit.lessons.marker import mark_setting

DEGREES = range(1, 13)


@lru_cache(maxsize=64)
def _sweep(m: int, noise: float, seed: int) -> tuple[Split, Curve]:
    wave = world("wave", noise=noise)
    # The first draw is the one that the lesson works with.
    rows = Split(wave.draw(m, seed + 1), wave.draw(200, seed + 1000))
    return rows, validation_curve(Linear(), rows, "degree", DEGREES)


def _draw(left: Axes, right: Axes, degree: int, m: int, noise: float, seed: int) -> str:
    rows, curve = _sweep(m, noise, seed)
    x, floor = np.linspace(-1, 1, 100), noise**2 / 2
    left.set(xlim=(-1, 1), ylim=(-2.5, 2.5), xticks=[-1, -0.5, 0, 0.5, 1])
    plots.points(rows.train, ax=left)
    left.plot(x, world("wave").f(x), color=plots.COLORS["truth"], linestyle="--", label="truth")
    plots.fit(Linear(degree).fit(rows.train.X, rows.train.y), rows.train, ax=left)
    errors = {"train": curve.train, "cv": curve.cv}
    plots.curve(DEGREES, errors, ax=right, xlabel="degree", top=0.3 + 1.5 * floor)
    plots.level(floor, "noise floor", ax=right)
    mark_setting(right, degree)
    j_train, j_cv = (each[degree - 1, 0] for each in errors.values())
    return (
        f"Degree {degree} on {m} rows: J_train is {j_train:.3f} and J_cv is "
        f"{plots.number(round(j_cv, 3))}. The noise floor is {floor:.3f}."
    )


bias_variance = Explorer(
    _draw,
    title="Too stiff, or too flexible?",
    panels=2,
    presets={
        "underfit": {"degree": 1},
        "about right": {"degree": 4},
        "overfit": {"degree": 10},
        "rescued by data": {"degree": 10, "m": 200},
        "only noise": {"degree": 4, "m": 200, "noise": 0.8},
    },
    degree=Slider("degree", DEGREES, start=8),
    m=Slider("training rows m", [15, 20, 30, 50, 75, 100, 200], start=30),
    noise=Slider("noise σ", [k / 10 for k in range(9)], start=0.3),
    seed=Redraw(),
)
