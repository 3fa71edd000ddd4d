"""A first fit: fuel use from weight, judged on cars that it has and has not seen."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from diagkit import plots
from diagkit.course import Dataset
from diagkit.display.controls import Redraw, Slider
from diagkit.display.explorer import Explorer
from diagkit.engine.estimators import Linear
from diagkit.engine.samples import sample

MOST = 300
TOP = 10


@lru_cache(maxsize=32)
def _cars(m: int, seed: int) -> tuple[Dataset, Dataset]:
    cars = sample("auto")
    cars = Dataset(cars.X["weight"].to_numpy(float), cars.y)
    # The first shuffle is the one that the lesson works with.
    order = np.random.default_rng(seed + 17).permutation(len(cars))
    return cars.take(order[:m]), cars.take(order[MOST:])


def _draw(left: Axes, right: Axes, degree: int, m: int, seed: int) -> str:
    own, new = _cars(m, seed)
    fitted = Linear(degree).fit(own.X, own.y)
    left.set(xlim=(1500, 5300), ylim=(0, 50), xlabel="weight (lb)", ylabel="miles per gallon")
    left.plot(new.X, new.y, "^", ms=5, mfc="none", color=plots.COLORS["test"], label="new cars")
    left.plot(own.X, own.y, "o", ms=5, color=plots.COLORS["train"], label="its own cars")
    plots.fit(fitted, own, ax=left, label="model")
    misses = [float(np.mean(abs(fitted.predict(rows.X) - rows.y))) for rows in (own, new)]
    said = [f"{miss:.1f}" if miss < 100 else "over 100" for miss in misses]
    for at, part in enumerate(["train", "test"]):
        height = min(misses[at], TOP)
        right.bar(at, height, 0.6, color=plots.COLORS[part])
        right.text(at, height + 0.15, said[at], ha="center", fontsize=12)
    right.set(xlim=(-0.6, 1.6), ylim=(0, 1.1 * TOP), ylabel="average miss (mpg)")
    right.set_xticks([0, 1], ["its own cars", "new cars"])
    return (
        f"Degree {degree} misses its own {m} cars by {said[0]} mpg on average, and {len(new)} new "
        f"cars by {said[1]} mpg."
    )


first_fit = Explorer(
    _draw,
    title="How far does a car go on a gallon?",
    panels=2,
    presets={
        "a gentle bend": {"degree": 2},
        "learned by heart": {"degree": 9},
        "more cars": {"degree": 9, "m": MOST},
    },
    degree=Slider("flexibility (degree)", range(1, 10)),
    m=Slider("cars to learn from", [10, 15, 20, 30, 50, 100, MOST]),
    seed=Redraw("Other cars"),
)
