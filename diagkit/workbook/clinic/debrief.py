"""The end of a case: the score, the hidden truth, and what else could have been done."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from diagkit import plots
from diagkit.workbook.clinic.cases import REMEDIES, Case, Setup, price
from diagkit.workbook.clinic.pages import Page, words
from diagkit.workbook.clinic.planting import AMONG_CLUTTER

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NAMING, CURING, THRIFT = 30, 50, 20
"""The points for each part of a case."""
ALLOWANCE = 3
"""Coins that may go on diagnostics, beyond the cheapest cure, at no loss of points."""
NO_CHANGE = 0.02
"""A remedy that moves the true error by less than this share is said to do nothing."""
LONGEST_BAR = 2.2
"""Bars are cut at this many times the untreated error, so that one blunder hides no other."""


@dataclass(frozen=True, eq=False, repr=False)
class Debrief(Page):
    """How a case went.

    `applied` lists the remedies in the final model, and `undone` those bought and taken back.
    `cheapest` lists the least costly ones that bring both J_cv and the true error to the goal.
    """

    case: Case
    named: str
    final: Setup
    applied: tuple[str, ...]
    undone: tuple[str, ...]
    spent: int
    budget: int
    test: float
    cheapest: tuple[str, ...]

    @property
    def fault(self) -> str:
        """What was really wrong."""
        return self.case.fault

    @property
    def cured(self) -> bool:
        """Whether the final model's true error meets the goal."""
        return self.case.true_error(self.final) <= self.case.goal

    @property
    def points(self) -> dict[str, int]:
        """For the diagnosis, the cure and thrift. Getting only part of the way earns up to half."""
        diagnosis = NAMING if self.named == self.fault else 0
        if not self.cured:
            return {"diagnosis": diagnosis, "cure": round(CURING * self._progress / 2), "thrift": 0}
        par = price(self.cheapest) + ALLOWANCE
        waste = max(self.spent - par, 0) / max(self.budget - par, 1)
        return {"diagnosis": diagnosis, "cure": CURING, "thrift": round(THRIFT * (1 - waste))}

    @property
    def _progress(self) -> float:
        """The share of the way to the goal that the true error has come, on a log scale."""
        before, after = (self.case.true_error(x) for x in (self.case.start, self.final))
        if before <= self.case.goal:
            return 0
        return float(np.clip(np.log(before / after) / np.log(before / self.case.goal), 0, 1))

    @property
    def score(self) -> int:
        """Out of 100."""
        return sum(self.points.values())

    def to_frame(self) -> pd.DataFrame:
        """Each remedy alone: its cost, the true error after it, and the share that it removes."""
        case = self.case
        setups = {name: case.after(name, case.start) for name in REMEDIES}
        rows = {name: (REMEDIES[name].cost, case.true_error(x)) for name, x in setups.items() if x}
        frame = pd.DataFrame.from_dict(rows, orient="index", columns=["cost", "error"])
        return frame.assign(gain=1 - frame.error / case.true_error(case.start)).sort_values("error")

    def __str__(self) -> str:
        terms = self.case.source.terms
        used = tuple(sorted({column for term in terms for column in term}))
        return words(
            "debrief.txt",
            it=self,
            case=self.case,
            used=self.case.story.names(used),
            degree=max(map(len, terms)),
            most={"diagnosis": NAMING, "cure": CURING, "thrift": THRIFT},
            among_clutter=AMONG_CLUTTER,
            price=price,
            change=_change,
        )

    def plot(self, ax: Axes | None = None) -> Axes:
        """The true error at the start, after each remedy alone, and of the player's model."""
        ax, case = ax or plots.panels(), self.case
        start, yours = case.true_error(case.start), case.true_error(self.final)
        errors = pd.Series({"your model": yours, "untreated": start, **self.to_frame().error})
        edge = min(errors.max(), LONGEST_BAR * max(start, case.goal))
        colors = [plots.COLORS[x] for x in ["gold", "truth"] + ["sky"] * (len(errors) - 2)]
        bars = ax.barh(errors.index, errors.clip(upper=edge), color=colors)
        labels = [plots.number(x) + (" →" if x > edge else "") for x in errors]
        ax.bar_label(bars, labels, padding=3, bbox={"color": "white", "pad": 1}, zorder=3)
        ax.axvline(case.goal, color=plots.COLORS["model"], ls=":", label="goal", zorder=2)
        ax.set(xlabel="true error", xlim=(0, 1.2 * edge), ylim=(len(errors) - 0.4, -0.6))
        plots.legend(ax)
        return ax


def _change(gain: float) -> str:
    """What it means to remove the share `gain` of an error."""
    if gain < -1:
        return f"{1 - gain:.1f} times as large"
    if abs(gain) < NO_CHANGE:
        return "no real change"
    return f"{abs(gain):.0%} {'lower' if gain > 0 else 'higher'}"
