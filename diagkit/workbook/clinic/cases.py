"""A case: rows from a made-up world, a model with a fault, and the remedies that can be tried."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import heappop, heappush
from math import comb
from typing import Any, NamedTuple

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from diagkit.course import Array, Dataset, Split
from diagkit.engine.estimators import Linear, Logistic
from diagkit.engine.scoring import error
from diagkit.workbook.clinic.worlds import SPARE, SUSPECT, Source

TRAIN, CV, TEST, TRUTH, REFITS = range(5)
"""The batch of the source that each part comes from. Refits use one each from the last on."""
CV_ROWS, TEST_ROWS, TRUTH_ROWS = 300, 200, 6000
LAMS = (0.01, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000)
MOST_TERMS = 220
"""No remedy leads to a larger model, which would be slow to fit."""
MORE_ROWS = 4
"""The factor by which "more examples" multiplies the rows."""
REFIT_COUNT = 16
"""How many training sets tell bias from variance."""
CLIP = 1e-15
"""The nearest that a probability comes to 0 or 1 in the log loss."""


@dataclass(frozen=True, order=True)
class Setup:
    """All that a remedy can change."""

    columns: tuple[int, ...]
    degree: int
    lam: float
    m: int

    @property
    def terms(self) -> int:
        return comb(len(self.columns) + self.degree, self.degree) - 1

    def of(self, rows: Dataset) -> Dataset:
        """`rows` with only the columns in use."""
        return rows.with_columns(rows.X[:, self.columns])


class Remedy(NamedTuple):
    """`options` lists the setups that it tries. The one with the lowest J_cv is kept."""

    cost: int
    options: Callable[[Case, Setup], Iterable[Setup]]


def _without_suspect(_: Case, now: Setup) -> list[Setup]:
    rest = tuple(j for j in now.columns if j != SUSPECT)
    return [replace(now, columns=rest)] if rest else []


REMEDIES = {
    "more examples": Remedy(7, lambda case, now: [replace(now, m=MORE_ROWS * case.start.m)]),
    "fewer features": Remedy(3, lambda case, now: case.by_columns(now)[:-1]),
    "lower degree": Remedy(
        3, lambda _, now: [replace(now, degree=d) for d in range(1, now.degree)]
    ),
    "larger λ": Remedy(3, lambda _, now: [replace(now, lam=x) for x in LAMS if x > now.lam]),
    "more features": Remedy(
        4, lambda _, now: [replace(now, columns=tuple(sorted({*now.columns, *SPARE})))]
    ),
    "polynomial features": Remedy(3, lambda _, now: [replace(now, degree=now.degree + 1)]),
    "smaller λ": Remedy(3, lambda _, now: [replace(now, lam=x) for x in LAMS if x < now.lam]),
    "drop suspect": Remedy(3, _without_suspect),
}


class Parts(NamedTuple):
    """The three parts of a model's expected error."""

    noise: float
    bias: float
    variance: float


class Fit(NamedTuple):
    model: Any
    j_train: float
    j_cv: float


class Case:
    """A model with a known `fault`, which `causes` brought about. Fits are kept for reuse."""

    start: Setup
    noise: float

    def __init__(
        self, source: Source, start: Setup, slack: float, fault: str, causes: tuple[str, ...]
    ) -> None:
        self.source, self.story, self.start = source, source.story, start
        self.fault, self.causes = fault, causes
        self._regression = self.story.task == "regression"
        self.metric = "squared" if self._regression else "log_loss"
        self._fits: dict[Setup, Fit] = {}
        self.cv = source.draw(CV_ROWS, CV)[0]
        if self.story.scale:
            _, spread = self.story.scale
            self.noise = (source.noise * spread) ** 2 / 2
        else:
            self.noise = self._expected(self._true_means)
        self.goal = float(f"{self.noise * (1 + slack):.2g}")

    @cached_property
    def _fresh(self) -> tuple[Dataset, Array]:
        return self.source.draw(TRUTH_ROWS, TRUTH, live=True)

    @property
    def truth(self) -> Dataset:
        return self._fresh[0]

    @property
    def _true_means(self) -> Array:
        """The mean of y, or the chance that it is 1, for each row of `truth`."""
        return self._fresh[1]

    @cached_property
    def test(self) -> Dataset:
        return self.source.draw(TEST_ROWS, TEST, live=True)[0]

    def model(self, setup: Setup) -> Any:
        return (Linear if self._regression else Logistic)(setup.degree, setup.lam)

    def split(self, setup: Setup) -> Split:
        return Split(setup.of(self.source.draw(setup.m, TRAIN)[0]), setup.of(self.cv))

    def fitted(self, setup: Setup) -> Any:
        return self._fit(setup).model

    def on_all_columns(self, setup: Setup) -> Pipeline:
        """The fitted model, taking rows that have every column of the story."""
        choose = FunctionTransformer(lambda X: X[:, setup.columns])
        return make_pipeline(choose, self.fitted(setup))

    def errors(self, setup: Setup) -> tuple[float, float]:
        """J_train and J_cv."""
        fit = self._fit(setup)
        return fit.j_train, fit.j_cv

    def true_error(self, setup: Setup) -> float:
        """The error to expect in use."""
        return self._expected(self._predict(self.fitted(setup), setup, self.truth))

    @cached_property
    def parts(self) -> Parts:
        """From refits to fresh rows. Bias is what the average fit adds to the noise."""
        draws = (self.source.draw(self.start.m, REFITS + i)[0] for i in range(REFIT_COUNT))
        fits = (self.model(self.start).fit(x.X[:, self.start.columns], x.y) for x in draws)
        guesses = np.array([self._predict(fit, self.start, self.truth) for fit in fits])
        average = self._expected(guesses.mean(axis=0))
        return Parts(self.noise, average - self.noise, self._expected(guesses) - average)

    def by_columns(self, setup: Setup) -> list[Setup]:
        """With the 1, 2, … columns that correlate most with the training targets."""
        train = self.split(setup).train
        strength = abs(np.corrcoef(train.X.T, train.y)[-1, :-1])
        ranked = [setup.columns[j] for j in np.argsort(-strength)]
        return [replace(setup, columns=tuple(sorted(ranked[: n + 1]))) for n in range(len(ranked))]

    def options(self, remedy: str, setup: Setup) -> list[Setup]:
        tried = REMEDIES[remedy].options(self, setup)
        return [each for each in tried if each != setup and each.terms <= MOST_TERMS]

    def after(self, remedy: str, setup: Setup) -> Setup | None:
        """Where a remedy leads, if it can change anything."""
        return min(self.options(remedy, setup), key=lambda x: self.errors(x)[1], default=None)

    def plainly_cured(self, setup: Setup) -> bool:
        """Whether the goal is met both in truth and by J_cv, which is all that a player sees."""
        return self.errors(setup)[1] <= self.goal and self.true_error(setup) <= self.goal

    def cheapest(self, budget: int) -> tuple[str, ...] | None:
        """The least costly remedies that plainly cure, by Dijkstra's search.

        Among those of one price, it is the ones that leave the lowest true error.
        """
        queue: list[tuple[int, tuple[str, ...], Setup]] = [(0, (), self.start)]
        seen, cures = set(), {}
        while queue and queue[0][0] <= budget:
            cost, plan, before = heappop(queue)
            setup = self.after(plan[-1], before) if plan else before
            if setup is None or setup in seen:
                continue
            seen.add(setup)
            if self.plainly_cured(setup):
                cures[plan], budget = self.true_error(setup), cost
            for name, remedy in REMEDIES.items():
                heappush(queue, (cost + remedy.cost, (*plan, name), setup))
        return min(cures, key=lambda plan: cures[plan], default=None)

    def _fit(self, setup: Setup) -> Fit:
        if setup not in self._fits:
            train = self.source.draw(setup.m, TRAIN)[0]
            fit = self.model(setup).fit(train.X[:, setup.columns], train.y)
            j_train, j_cv = (error(fit, setup.of(rows), self.metric) for rows in (train, self.cv))
            self._fits[setup] = Fit(fit, j_train, j_cv)
        return self._fits[setup]

    def _predict(self, fit: Any, setup: Setup, rows: Dataset) -> Array:
        X = rows.X[:, setup.columns]
        return fit.predict(X) if self._regression else fit.predict_proba(X)[:, 1]

    def _expected(self, h: Array) -> float:
        """The error of predictions for the truth's rows, averaged over all that y might be."""
        mean = self._true_means
        if self._regression:
            return float(np.mean((h - mean) ** 2)) / 2 + self.noise
        h = h.clip(CLIP, 1 - CLIP)
        return float(-np.mean(mean * np.log(h) + (1 - mean) * np.log1p(-h)))


def price(plan: Iterable[str]) -> int:
    return sum(REMEDIES[name].cost for name in plan)
