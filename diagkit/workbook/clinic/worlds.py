"""The made-up world behind a case: a story, and a known truth that its rows come from."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from scipy.special import expit

from diagkit.course import Array, Dataset, Task, generator

SUSPECT, SPARE, COLUMNS = 0, (7, 8), 9
"""In every story: the column that may leak, those that must be bought, and how many there are."""
EDGE = np.sqrt(3)
"""A column that is uniform from −EDGE to EDGE has variance 1."""
STEEPNESS = 1.8
"""About π/√3, at which a logistic curve is like a threshold blurred by noise of spread 1."""
CLASS_SIGNAL, LEAK_SCALE = 0.6, 0.8
"""How far from 0 a class puts a leaking column, and the factor that keeps most of it in range."""


@dataclass(frozen=True)
class Story:
    """One entry of stories.toml."""

    title: str
    text: str
    target: str
    late: str
    columns: dict[str, list[float]]
    scale: list[float] | None = None

    @property
    def task(self) -> Task:
        return "regression" if self.scale else "classification"

    @property
    def suspect(self) -> str:
        return list(self.columns)[SUSPECT]

    def names(self, columns: tuple[int, ...]) -> list[str]:
        return [list(self.columns)[j] for j in columns]


@cache
def stories() -> list[Story]:
    text = files(__package__).joinpath("stories.toml").read_text("utf-8")
    return [Story(**each) for each in tomllib.loads(text)["story"]]


@dataclass(frozen=True, repr=False)
class Source:
    """A polynomial in the story's columns, and noise.

    `terms` has a weight for each product of columns. If `leak` is not 0, the archive's suspect
    column is the target, blurred by that much.
    """

    story: Story
    terms: dict[tuple[int, ...], float]
    noise: float
    leak: float
    seed: int

    def draw(self, m: int, batch: int, *, live: bool = False) -> tuple[Dataset, Array]:
        """`m` rows from the archive, or as they are when a prediction is due, and each one's mean.

        A batch is the same rows either way, and a longer draw begins with a shorter one.
        """
        z = generator(self.seed, batch, 0).uniform(-1, 1, (m, COLUMNS)) * EDGE
        luck, blur = generator(self.seed, batch, 1).standard_normal((m, 2)).T
        f = np.sum([w * z[:, term].prod(axis=1) for term, w in self.terms.items()], axis=0)
        if self.story.scale:
            centre, spread = self.story.scale
            outcome = f + self.noise * luck
            mean, y = centre + spread * f, _rounded(centre + spread * outcome, 4 * spread)
        else:
            mean = expit(STEEPNESS * f / self.noise)
            y = (generator(self.seed, batch, 2).random(m) < mean).astype(int)
            outcome = CLASS_SIGNAL * (2 * y - 1)
        if self.leak and not live:
            blurred = outcome + self.leak * self.noise * blur
            z[:, SUSPECT] = np.clip(LEAK_SCALE * blurred, -EDGE, EDGE)
        low, high = np.transpose(list(self.story.columns.values()))
        X = _rounded(low + (high - low) * (z / EDGE + 1) / 2, abs(high - low))
        return Dataset(X, y, task=self.story.task, target=self.story.target), mean


def _rounded(values: Array, span: Array | float) -> Array:
    """To about three digits of their span, as a record would hold them."""
    steps = 10.0 ** np.maximum(2 - np.floor(np.log10(span)), 0)
    return np.round(values * steps) / steps
