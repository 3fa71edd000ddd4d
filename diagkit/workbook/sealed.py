"""A test set that counts each look, and shows what repeated looks cost."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from diagkit import plots
from diagkit.course import Dataset
from diagkit.engine.scoring import error
from diagkit.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SEVERAL = 3
"""From this look on, the true error is told too."""


@dataclass(frozen=True, repr=False)
class Look:
    """One look at a sealed test set: its `error`, and the `best` of the `count` looks so far.

    `truth` is the true error of the model that scored `best`.
    """

    count: int
    error: float
    best: float
    truth: float

    def __float__(self) -> float:
        return self.error

    def __repr__(self) -> str:
        said = f"Look {self.count}: J_test = {plots.number(self.error)}."
        if self.count == 1:
            return f"{said} Nothing was chosen with these rows, so this is a fair estimate."
        if self.count < SEVERAL:
            return f"{said} If you keep the better score, the test set has helped you choose."
        best, truth = plots.number(self.best), plots.number(self.truth)
        said += f" Your best score is {best}, and that model's true error is {truth}."
        if self.best >= self.truth:
            return f"{said}\nThis time it is not optimistic, but each look can only lower it."
        return f"{said}\nYour score is {1 - self.best / self.truth:.0%} too low."


class SealedTest:
    """Test rows that give out only scores, and count them.

    From the third look on, each score comes with the true error of the best-scoring model.

    Parameters
    ----------
    test : Dataset
        The rows to seal.
    truth : Dataset
        So many more rows from the same source that a model's error on them is its true error.
    metric : str or function, optional
        As for `error`.

    Examples
    --------
    >>> from diagkit import Linear, world
    >>> train, test, truth = (world("wave").draw(m, seed=m) for m in (30, 10, 5000))
    >>> sealed = SealedTest(test, truth)
    >>> sealed.score(Linear().fit(train.X, train.y)).count
    1
    """

    def __init__(self, test: Dataset, truth: Dataset, *, metric: Any = None) -> None:
        if not (isinstance(test, Dataset) and isinstance(truth, Dataset)):
            raise InputError("test and truth must each be a Dataset, such as world.draw(m, seed).")
        self._test, self._truth, self._metric = test, truth, metric
        self.looks: tuple[Look, ...] = ()

    def __repr__(self) -> str:
        return f"Sealed test set. Rows: {len(self._test):,}. Looks so far: {len(self.looks)}."

    def score(self, fitted: Any) -> Look:
        """The test error of a fitted model. This counts as a look."""
        score = error(fitted, self._test, self._metric)
        if self.looks and self.looks[-1].best <= score:
            best, truth = self.looks[-1].best, self.looks[-1].truth
        else:
            best, truth = score, error(fitted, self._truth, self._metric)
        self.looks += (Look(len(self.looks) + 1, score, best, truth),)
        return self.looks[-1]

    def to_frame(self) -> pd.DataFrame:
        """A row for each look."""
        return pd.DataFrame(map(vars, self.looks), columns=["count", "error", "best", "truth"])

    def plot(self, ax: Axes | None = None) -> Axes:
        """Each score, the best so far, and the true error of the model that scored it."""
        if not self.looks:
            raise InputError("There is nothing to draw yet. Call .score(fitted) first.")
        ax, looks = ax or plots.panels(), self.to_frame()
        x = looks["count"]
        dots: Any = plots.PARTS["test"] | {"linestyle": "", "mfc": "none"}
        line: Any = plots.PARTS["test"] | {"marker": ""}
        ax.plot(x, looks.error, label="each look", **dots)
        ax.step(x, looks.best, where="post", label="best so far", **line)
        ax.step(x, looks.truth, where="post", label="its true error", color=plots.COLORS["truth"])
        ax.set(xlabel="looks at the test set", ylabel="error")
        typical = max(looks.truth.max(), looks.error.median())
        highest = max(looks.truth.max(), looks.error.max())
        ax.set_ylim(0, min(1.15 * highest, 3 * typical) or 1)
        ax.locator_params("x", integer=True)
        plots.legend(ax)
        return ax
