"""One remedy for one team: before and after, and at every dose."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from diagkit import plots
from diagkit.course import Array, World
from diagkit.display.controls import Choice, Redraw, Slider
from diagkit.display.explorer import Explorer
from diagkit.engine.estimators import Linear
from diagkit.engine.scoring import error
from diagkit.lessons.marker import mark_setting

GOAL, TOP = 0.9, 3.5
TEAMS = {"cautious": {"m": 400, "degree": 1, "lam": 300}, "bold": {"m": 70, "degree": 2, "lam": 1}}
DOSES = {
    "more examples": ("m", "training rows", lambda m, dose: m * 4**dose),
    "fewer features": ("keep", "columns kept", lambda _, dose: 8 // 2**dose),
    "larger λ": ("lam", "λ", lambda lam, dose: lam * 10**dose),
    "more features": ("columns", "columns recorded", lambda _, dose: 8 + 2 * dose),
    "polynomial features": ("degree", "degree", lambda degree, dose: degree + dose),
    "smaller λ": ("lam", "λ", lambda lam, dose: lam / 10**dose),
}
"""For each remedy: the setting that it changes, its name, and its value at a dose."""


def _strength(X: Array) -> Array:
    return 2.5 * X[:, 0] + 2.5 * X[:, 1] + 3 * X[:, 0] * X[:, 1] + 1.3 * X[:, 8]


def _errors(seed: int, m: int, columns: int = 8, **settings: Any) -> list[float]:
    glue = World(_strength, 0.9, columns=14)
    # The first draw is the one that the lesson works with.
    parts = glue.draw(m, seed + 2), glue.draw(1000, 1000)
    train, cv = (rows.with_columns(rows.X[:, :columns]) for rows in parts)
    fitted = Linear(**settings).fit(train.X, train.y)
    return [error(fitted, train), error(fitted, cv)]


@lru_cache(maxsize=64)
def _by_dose(team: str, remedy: str, seed: int) -> tuple[list[str], Array]:
    """The setting at each dose, and the two errors there."""
    start, (setting, _, at) = TEAMS[team], DOSES[remedy]
    plans = [start | {setting: at(start.get(setting), dose)} for dose in range(4)]
    for plan in plans:  # The penalty is λ/m, and more rows should not weaken it.
        plan["lam"] *= plan["m"] // start["m"]
    return [f"{plan[setting]:,g}" for plan in plans], np.array([_errors(seed, **p) for p in plans])


def _draw(left: Axes, right: Axes, team: str, remedy: str, dose: int, seed: int) -> str:
    values, errors = _by_dose(team, remedy, seed)
    before, after, name = errors[0], errors[dose], DOSES[remedy][1]
    left.set(xlim=(-0.6, 1.6), ylim=(0, TOP), ylabel="error")
    left.set_xticks([0, 1], ["before", "after"])
    for k, part in enumerate(["train", "cv"]):
        look: Any = {"color": plots.COLORS[part], "gid": part, "label": f"J_{part}"}
        left.bar(np.arange(2) + 0.34 * k - 0.17, [before[k], after[k]], 0.32, **look)
    plots.curve(values, {"train": errors[:, 0], "cv": errors[:, 1]}, ax=right, xlabel=name, top=TOP)
    mark_setting(right, dose)
    for ax in (left, right):
        plots.level(GOAL, "goal", ax=ax, color="black")
    return (
        f"With {name} at {values[dose]} in place of {values[0]}, J_train goes from {before[0]:.2f} "
        f"to {after[0]:.2f} and J_cv from {before[1]:.2f} to {after[1]:.2f}. "
        f"That {'meets' if after[1] <= GOAL else 'misses'} the goal."
    )


remedies = Explorer(
    _draw,
    title="Which remedy helps?",
    panels=2,
    presets={
        "a cure": {"team": "bold", "remedy": "more examples"},
        "a wasted summer": {"team": "cautious", "remedy": "more examples"},
        "the wrong cure": {"team": "bold", "remedy": "polynomial features"},
        "an overdose": {"team": "bold", "remedy": "larger λ", "dose": 3},
    },
    team=Choice("team", list(TEAMS), start="bold"),
    remedy=Choice("remedy", list(DOSES), start="larger λ"),
    dose=Slider("dose", [1, 2, 3], start=1),
    seed=Redraw(),
)
