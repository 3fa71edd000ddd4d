"""What a player can order to see what is wrong. Each shows evidence, and none gives a verdict."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from diagkit import plots
from diagkit.course import Array
from diagkit.engine.curves import SYMBOLS, learning_curve
from diagkit.workbook.clinic.cases import CV, LAMS, MOST_TERMS, Case, Setup
from diagkit.workbook.clinic.pages import Page, words
from diagkit.workbook.clinic.worlds import SUSPECT

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIZES, ORDERS = 7, 6
"""A learning curve has this many points, each for this many orders of the rows."""
AUDITED = 40
"""How many records an audit checks."""


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Page):
    """J_train and J_cv at each of the `values` of one setting, which is at `now`."""

    setting: str
    values: tuple[Any, ...]
    train: Array
    cv: Array
    now: Any
    goal: float

    def to_frame(self) -> pd.DataFrame:
        """A row for each value."""
        errors = {"train": self.train.mean(axis=1), "cv": self.cv.mean(axis=1)}
        return pd.DataFrame(errors, pd.Index(self.values, name=self.setting))

    def __str__(self) -> str:
        return words("sweep.txt", sweep=self, errors=self.to_frame())

    def plot(self, ax: Axes | None = None) -> Axes:
        """Both errors, the goal, and where the model stands."""
        errors = self.to_frame()
        scale = max(errors.cv[self.now], self.goal)
        ax = plots.curve(
            self.values,
            {"train": self.train, "cv": self.cv},
            ax=ax,
            xlabel=f"{SYMBOLS.get(self.setting, self.setting)} (now {self.now})",
            top=np.clip(1.1 * errors.cv.max(), 1.3 * scale, 3.5 * scale),
        )
        ax.axvline(self.now, color=plots.COLORS["gold"], lw=9, alpha=0.3, zorder=0)
        return plots.level(self.goal, "goal", ax=ax)


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Page):
    """The suspect `column` in the archive, and as it stood when each prediction was due."""

    column: str
    archived: Array
    live: Array

    def to_frame(self) -> pd.DataFrame:
        """A row for each record that was checked."""
        return pd.DataFrame({"archived": self.archived, "live": self.live})

    @property
    def changed(self) -> int:
        """How many of the records differ."""
        return int(np.sum(self.archived != self.live))

    def __str__(self) -> str:
        return words("audit.txt", audit=self)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Each record's two values. Unchanged ones lie on the diagonal."""
        ax = ax or plots.panels()
        ends = [self.live.min(), self.live.max()]
        ax.plot(ends, ends, color=plots.COLORS["truth"], lw=1, label="unchanged")
        ax.plot(self.live, self.archived, "o", color=plots.COLORS["model"], ms=5, alpha=0.7)
        ax.set(xlabel=f"{self.column}, when the prediction was due", ylabel="in the archive now")
        plots.legend(ax)
        return ax


def _sweep(case: Case, name: str, now: Setup, setups: Sequence[Setup], read: Callable) -> Sweep:
    errors = np.array([case.errors(each) for each in setups])
    return Sweep(name, tuple(map(read, setups)), errors[:, :1], errors[:, 1:], read(now), case.goal)


def _learning(case: Case, now: Setup) -> Sweep:
    sizes = np.linspace(now.m / 4, now.m, SIZES).round().astype(int)
    model, split = case.model(now), case.split(now)
    orders = [learning_curve(model, split, sizes, seed=seed) for seed in range(ORDERS)]
    train, cv = np.hstack([x.train for x in orders]), np.hstack([x.cv for x in orders])
    return Sweep("m", orders[0].values, train, cv, now.m, case.goal)


def _degree(case: Case, now: Setup) -> Sweep:
    setups = [replace(now, degree=d) for d in range(1, now.degree + 3)]
    small = [each for each in setups if each.terms <= MOST_TERMS]
    return _sweep(case, "degree", now, small, lambda x: x.degree)


def _lambda(case: Case, now: Setup) -> Sweep:
    return _sweep(case, "lam", now, [replace(now, lam=x) for x in LAMS], lambda x: x.lam)


def _columns(case: Case, now: Setup) -> Sweep:
    return _sweep(case, "features kept", now, case.by_columns(now), lambda x: len(x.columns))


def _audit(case: Case, _: Setup) -> Audit:
    archived, _means = case.source.draw(AUDITED, CV)
    live, _means = case.source.draw(AUDITED, CV, live=True)
    return Audit(case.story.suspect, archived.X[:, SUSPECT], live.X[:, SUSPECT])


DIAGNOSTICS: dict[str, Callable[[Case, Setup], Sweep | Audit]] = {
    "learning curve": _learning,
    "degree curve": _degree,
    "λ curve": _lambda,
    "features curve": _columns,
    "audit": _audit,
}
FEE = 1
