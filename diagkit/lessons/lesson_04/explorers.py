"""What λ does to a fit, to its coefficients and to its errors."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from diagkit import plots
from diagkit.course import LAMBDAS, Array, Split, world
from diagkit.display.controls import Redraw, Slider
from diagkit.display.explorer import Explorer
from diagkit.engine.curves import Curve, validation_curve
from diagkit.engine.estimators import Linear, Logistic
from diagkit.lessons.marker import mark_setting

# The course grid, doubled until the fit is nearly flat.
DOUBLINGS = (*LAMBDAS, *(LAMBDAS[-1] * 2**k for k in range(1, 7)))
DECADES = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000)
THETA_TICKS = (-100, -10, -1, 0, 1, 10, 100)


def _height(theta: ArrayLike) -> Array:
    """Like a logarithm that keeps the sign, so that 0.1 and 100 both show."""
    return np.arcsinh(np.divide(theta, 0.2))


@lru_cache(maxsize=64)
def _sweep(name: str, degree: int, m: int, seed: int) -> tuple[Split, Curve]:
    # The first draw is the one that the lesson works with.
    rows = Split(world(name).draw(m, seed + 1), world(name).draw(200, seed + 1000))
    model, lams = (Linear, DOUBLINGS) if name == "wave" else (Logistic, DECADES)
    return rows, validation_curve(model(degree), rows, "lam", lams)


def _errors(ax: Axes, curve: Curve, lam: float, top: float, ylabel: str) -> str:
    """Draw the validation curve with `lam` marked on it, and say what its errors are."""
    at, steps = curve.values.index(lam), range(len(curve.values))
    errors = {"train": curve.train, "cv": curve.cv}
    plots.curve(steps, errors, ax=ax, xlabel="λ", ylabel=ylabel, top=top)
    ticks = steps[::5] if curve.values[0] == 0 else steps[::4]
    ax.set_xticks(ticks, [plots.number(curve.values[each]) for each in ticks])
    mark_setting(ax, at)
    j_train, j_cv = (plots.number(round(each[at, 0], 3)) for each in errors.values())
    return f"At λ = {lam:.4g}, J_train is {j_train} and J_cv is {j_cv}."


def _linear(
    left: Axes, middle: Axes, right: Axes, lam: float, degree: int, m: int, seed: int
) -> str:
    rows, curve = _sweep("wave", degree, m, seed)
    fitted, x = Linear(degree, lam).fit(rows.train.X, rows.train.y), np.linspace(-1, 1, 100)
    left.set(xlim=(-1, 1), ylim=(-2.5, 2.5), xticks=[-1, 0, 1])
    plots.points(rows.train, ax=left)
    left.plot(x, world("wave").f(x), color=plots.COLORS["truth"], linestyle="--", label="truth")
    plots.fit(fitted, rows.train, ax=left)
    theta, powers = fitted.theta_[1:], np.arange(1, degree + 1)
    middle.set(xlim=(0.3, 12.7), ylim=_height([-200, 200]), xticks=range(2, 13, 2))
    middle.set_yticks(_height(THETA_TICKS), [str(each) for each in THETA_TICKS])
    middle.set(xlabel="power of x", ylabel="coefficient θ")
    middle.axhline(0, color=plots.COLORS["truth"], linewidth=0.8)
    middle.vlines(powers, 0, _height(theta), color=plots.COLORS["accent"], linewidth=8)
    errors = _errors(right, curve, lam, 0.4, "error")
    return f"{errors} The largest coefficient has size {np.abs(theta).max():,.2f}."


def _logistic(left: Axes, right: Axes, lam: float, degree: int, m: int, seed: int) -> str:
    rows, curve = _sweep("ring", degree, m, seed)
    fitted = Logistic(degree, lam).fit(rows.train.X, rows.train.y)
    left.set(xlim=(-1, 1), ylim=(-1, 1), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    plots.points(rows.train, ax=left)
    plots.boundary(fitted, rows.train, ax=left)
    train, cv = (np.mean(fitted.predict(part.X) != part.y) for part in rows)
    errors = _errors(right, curve, lam, 1.2, "log loss")
    return f"{errors} It misclassifies {train:.0%} of training rows and {cv:.0%} of cv rows."


regularization = Explorer(
    _linear,
    title="What does λ do?",
    panels=3,
    presets={
        "no penalty": {"lam": 0},
        "about right": {"lam": 1.28},
        "crushed": {"lam": DOUBLINGS[-1]},
        "nothing to tame": {"lam": 1.28, "degree": 1},
    },
    lam=Slider("λ", DOUBLINGS, start=0),
    degree=Slider("degree", range(1, 13), start=8),
    m=Slider("training rows m", [15, 20, 30, 50, 100, 200], start=30),
    seed=Redraw(),
)

regularized_boundary = Explorer(
    _logistic,
    title="What does λ do to a classifier?",
    panels=2,
    presets={
        "sure and wrong": {"lam": 0.0001},
        "about right": {"lam": 1},
        "sure of nothing": {"lam": 1000},
    },
    lam=Slider("λ", DECADES, start=0.0001),
    degree=Slider("degree", range(1, 7), start=6),
    m=Slider("training rows m", [30, 60, 100, 200], start=60),
    seed=Redraw(),
)
