"""Worlds: sources of endless rows, where the truth is known."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np

from diagkit.course.arrays import Array, generator
from diagkit.course.dataset import Dataset, Task
from diagkit.errors import InputError, amount, unknown, whole
from diagkit.wording import count


@dataclass(frozen=True)
class World:
    """A known truth: y = f(x) + noise, with each column of x drawn evenly from `span`.

    Parameters
    ----------
    f : function
        Takes a vector of x values or, with several columns, an array (rows, columns).
    noise : float
        The standard deviation of the normal noise.
    task : {"regression", "classification"}
        In classification, y is 1 where f(x) + noise is positive, and 0 elsewhere.

    Examples
    --------
    >>> line = World(lambda x: 2 * x, noise=0.0).draw(5, seed=1)
    >>> bool((line.y == 2 * line.X[:, 0]).all())
    True
    """

    f: Callable[[Array], Array]
    noise: float
    _: KW_ONLY
    columns: int = 1
    span: tuple[float, float] = (-1.0, 1.0)
    task: Task = "regression"

    def __post_init__(self) -> None:
        if not callable(self.f):
            raise InputError(f"f must be a function of x, not {self.f!r}.")
        amount("noise", self.noise)
        whole("columns", self.columns)

    def __repr__(self) -> str:
        name = getattr(self.f, "__name__", "f").strip("_").replace("<lambda>", "f")
        x = f"{count(self.columns, 'column')} from {self.span[0]:g} to {self.span[1]:g}"
        return f"World: {self.task} of {name}(x) with noise {self.noise:g}; {x}"

    def truth(self, X: Array) -> Array:
        """f at each row of `X`, without noise."""
        X = np.reshape(np.asarray(X, dtype=float), (-1, self.columns))
        values = np.ravel(self.f(X[:, 0] if self.columns == 1 else X)).astype(float)
        if len(values) not in (1, len(X)) or not np.isfinite(values).all():
            raise InputError(
                f"f must give one finite number for each row, with x from {self.span[0]:g} to "
                f"{self.span[1]:g}. Change f, or pass another span."
            )
        return values + np.zeros(len(X))

    def draw(self, m: int, seed: int = 0) -> Dataset:
        """`m` fresh rows. With one seed, a larger draw begins with the rows of a smaller one."""
        X = generator(seed, 2).uniform(*self.span, (whole("m", m), self.columns))
        y = self.truth(X) + self.noise * generator(seed, 3).standard_normal(m)
        return Dataset(X, y if self.task == "regression" else (y > 0) * 1, task=self.task)


def _wave(x: Array) -> Array:
    return np.sin(np.pi * x + 0.6) + 0.4 * x


def _ring(X: Array) -> Array:
    angle = np.arctan2(X[:, 1], X[:, 0])
    return 0.75 + 0.08 * np.sin(3 * angle) - np.hypot(X[:, 0], X[:, 1])


def _haystack(X: Array) -> Array:
    return 2 * X[:, 0] - 1.5 * X[:, 1] + X[:, 2]


WORLDS = {
    "wave": World(_wave, 0.3),
    "ring": World(_ring, 0.12, columns=2, task="classification"),
    "haystack": World(_haystack, 0.5, columns=40),
}


def world(name: str, *, noise: float | None = None) -> World:
    """A named world, with its usual noise or another.

    "wave" is a curve in one column, "ring" is two classes inside and outside a wobbly circle, and
    "haystack" is a plane in the first three of forty columns.

    Examples
    --------
    >>> world("wave", noise=0.1).noise
    0.1
    """
    if name not in WORLDS:
        raise unknown("world", name, WORLDS)
    return WORLDS[name] if noise is None else replace(WORLDS[name], noise=noise)
