"""What every answer has in common."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from diagkit.course import Array
from diagkit.engine.exam import Exam
from diagkit.engine.repeats import repeats
from diagkit.lookup import late
from diagkit.wording import number


class Result:
    """An answer that cannot be changed, reads well under `print`, and shows itself."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def plot(self, ax: Any = None) -> Any:
        """Draw on matplotlib's axes `ax`, or on new ones, and return them."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return late("display.results.page")(self)


@dataclass(frozen=True, eq=False, repr=False)
class Scored(Result):
    """A result that was measured in an exam. Its numbers are as people quote the metric."""

    exam: Exam = field(kw_only=True)
    fit_notes: Sequence[str] | None = field(default=None, kw_only=True)
    """What the fits had to say; None for a part of a larger result, which gives the notes."""

    @property
    def metric(self) -> str:
        """What the numbers measure."""
        return self.exam.metric.label

    @cached_property
    def baseline(self) -> float:
        """What ignoring every column would score."""
        return self.exam.metric.quoted(self.exam.baseline)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What changes the meaning of the errors. The rows are searched when this is first read."""
        if self.fit_notes is None:
            return ()
        return (*self.fit_notes, *repeats(self.exam.data, self.exam.folds))

    def loses(self, value: float) -> bool:
        """Whether `value` is worse than the baseline."""
        return bool(self.exam.metric.distance(value) > self.exam.baseline * (1 + 1e-9))

    def _best(self, values: Array) -> int:
        return int(self.exam.metric.distance(values).argmin())

    def _remarks(self, value: float) -> list[str]:
        """The notes, after a sentence if `value` is worse than knowing nothing."""
        if not self.loses(value):
            return list(self.notes)
        return [
            "That is worse than the baseline: ignoring every column and predicting the mean, or "
            f"the commonest class, scores {number(self.baseline)}.",
            *self.notes,
        ]
