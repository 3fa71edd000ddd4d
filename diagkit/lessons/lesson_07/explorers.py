"""A network's boundary, beside its errors along λ."""

from functools import lru_cache

from matplotlib.axes import Axes

from diagkit import plots
from diagkit.course import LAMBDAS, Dataset, world
from diagkit.display.controls import Redraw, Slider
from diagkit.display.explorer import Explorer
from diagkit.engine.estimators import Network
from diagkit.engine.scoring import error
from diagkit.lessons.marker import mark_setting

LAMS = LAMBDAS[1:]


@lru_cache(maxsize=64)
def _sweep(
    hidden: tuple[int, ...], seed: int
) -> tuple[Dataset, list[Network], dict[str, list[float]]]:
    # The first draw is the one that the lesson works with.
    parts = {"train": world("ring").draw(100, seed + 1), "cv": world("ring").draw(500, 1000)}
    train = parts["train"]
    fits = [Network(hidden, lam).fit(train.X, train.y) for lam in LAMS]
    return train, fits, {name: [error(net, rows) for net in fits] for name, rows in parts.items()}


def _draw(left: Axes, right: Axes, lam: float, units: int, layers: int, seed: int) -> str:
    hidden, at = (units,) * layers, LAMS.index(lam)
    train, fits, errors = _sweep(hidden, seed)
    ticks = [-1, -0.5, 0, 0.5, 1]
    left.set(xlim=(-1.05, 1.05), ylim=(-1.05, 1.05), xticks=ticks, yticks=ticks)
    plots.points(train, ax=left)
    plots.boundary(fits[at], train, ax=left)
    plots.curve(LAMS, errors, ax=right, xlabel="λ", ylabel="log loss", top=1.2)
    mark_setting(right, lam)
    return (
        f"With hidden = {hidden} and λ = {lam:g}, J_train is {errors['train'][at]:.2f} and J_cv "
        f"is {errors['cv'][at]:.2f}. At this size, the lowest J_cv is {min(errors['cv']):.2f}."
    )


network = Explorer(
    _draw,
    title="How big a network?",
    panels=2,
    presets={
        "too small": {"units": 1, "lam": 0.01},
        "large and loose": {"units": 25, "layers": 2, "lam": 0.01},
        "large and tamed": {"units": 25, "layers": 2, "lam": 1.28},
        "crushed": {"units": 25, "layers": 2, "lam": 5.12},
    },
    lam=Slider("λ", LAMS, start=0.64),
    units=Slider("units", [1, 2, 3, 5, 10, 25, 50], start=10),
    layers=Slider("layers", [1, 2, 3], start=1),
    seed=Redraw(),
)
