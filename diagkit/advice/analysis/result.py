"""Where a model's errors are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from diagkit.advice.analysis.losses import losses, measured, worst_first
from diagkit.advice.analysis.slices import Slice, find_slices
from diagkit.advice.analysis.suspects import far_targets, wrong_labels
from diagkit.course import Array
from diagkit.course.dataset import take
from diagkit.engine.exam import set_exam
from diagkit.engine.heldout import HeldOut, held_out
from diagkit.engine.inputs import as_data
from diagkit.engine.metrics import MetricLike
from diagkit.engine.result import Scored
from diagkit.engine.scoring import score
from diagkit.lookup import late


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Scored):
    """A model's held-out predictions, and what they say. Each part is worked out when first read.

    A position counts the rows of the data from 0; of a Split, train's and then cv's.
    """

    held: HeldOut

    @property
    def error(self) -> float:
        """The metric on all the held-out rows together."""
        return measured(self.held, np.arange(len(self.held.rows)))

    @property
    def rows(self) -> pd.DataFrame:
        """The held-out predictions beside their columns, worst first, indexed by position."""
        return self.worst(len(self.held.rows))

    @cached_property
    def slices(self) -> tuple[Slice, ...]:
        """The kinds of row that do clearly worse, most costly first."""
        return find_slices(self.held)

    @cached_property
    def suspects(self) -> Array:
        """The positions whose target looks wrong, likeliest first."""
        if self.exam.data.task == "regression":
            found = far_targets(self.held, self.slices)
        else:
            found = wrong_labels(self.held)
        found.flags.writeable = False
        return found

    @property
    def confusion(self) -> pd.DataFrame | None:
        """How many rows of each actual class got each prediction; None for a quantity."""
        if self.exam.data.task == "regression":
            return None
        classes = self.exam.data.classes
        counts = np.zeros((len(classes), len(classes)), int)
        np.add.at(counts, (self.held.truth, self.held.predicted), 1)
        actual, predicted = (pd.Index(classes, name=name) for name in ("actual", "predicted"))
        return pd.DataFrame(counts, actual, predicted)

    def worst(self, count: int) -> pd.DataFrame:
        """The first of `rows`, without building the rest."""
        held, data = self.held, self.exam.data
        order = worst_first(held)[:count]
        positions, predicted = held.rows[order], held.predicted[order]
        ours = {"actual": data.y[positions], "predicted": predicted}
        if data.task == "regression":
            ours["residual"] = data.y[positions] - predicted
        else:
            ours["predicted"] = data.classes[predicted]
        if held.probabilities is not None:
            ours["p(actual)"] = held.probabilities[order, held.truth[order]]
        ours["loss"] = losses(held)[order]
        names = [f"{name} (column)" if name in ours else name for name in data.names]
        columns = pd.DataFrame(take(data.X, positions)).set_axis(names, axis=1)
        index = pd.Index(positions, name="position")
        return pd.concat([pd.DataFrame(ours, index), columns.set_axis(index)], axis=1)

    def __str__(self) -> str:
        return "\n".join([*late("display.analysis.lines")(self), *self.notes])

    def _repr_html_(self) -> str:
        return late("display.analysis.section")(self)

    def plot(self, ax: Any = None) -> Any:
        """The confusion matrix, or for a quantity the residuals against the predictions."""
        return late("display.analysis.draw")(self, ax)

    def to_frame(self) -> pd.DataFrame:
        """The same as `rows`."""
        return self.rows


def analyse(held: HeldOut, notes: Sequence[str] | None = None) -> Analysis:
    """The analysis of predictions already made. Without `notes`, it is part of a larger result."""
    return Analysis(held, exam=held.exam, fit_notes=notes)


def error_analysis(
    model: Any,
    data: Any,
    y: Any = None,
    *,
    cv: Any = None,
    metric: MetricLike = None,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Analysis:
    """The worst rows, the kinds of row that do clearly worse, and the targets that look wrong.

    Every prediction comes from a copy of `model` that did not see the row. The arguments are those
    of `evaluate`.

    Examples
    --------
    >>> from diagkit import Linear
    >>> rng = np.random.default_rng(0)
    >>> X = pd.DataFrame({"age": rng.integers(20, 70, 500), "shop": rng.choice([*"pqrs"], 500)})
    >>> y = X.age + rng.normal(size=500) * np.where(X.shop == "q", 4, 1)
    >>> error_analysis(Linear(), X, y).slices[0].description
    'shop is q'
    """
    exam = set_exam([model], as_data(model, data, y), cv, metric, seed, n_jobs)
    scores = score([model], exam, keep=True)
    return analyse(held_out(scores), scores.notes)
