"""What a metric says about itself."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from diagkit.course import Array
from diagkit.course.costs import likeliest

Needs = Literal["values", "labels", "probabilities", "scores"]
"""Scores only have to rank the rows, so a model without probabilities can give them."""


@dataclass(frozen=True)
class Metric:
    """A way to measure predictions.

    It is measured on each fold and averaged, so it should not grow with the rows, as a sum or a
    maximum does.

    Attributes
    ----------
    label : str
        Its name in pictures and reports.
    function : function of (truth, prediction)
        A class is given as its position among the sorted classes. The prediction's last axis is
        the rows, after one for the classes if it holds probabilities or scores, and any axes
        before those are models.
    needs : {"values", "labels", "probabilities", "scores"}
        What the function takes as the prediction.
    by_row : bool
        The function gives a number for each row, to be averaged, and not one for them all.
    perfect, higher_is_better
        What perfect predictions get, and on which side of that all others fall.
    share : bool
        It lies between 0 and 1.
    power : int
        For values: twice the misses make the error 2 ** power times as large.
    compares : bool
        It sets rows with different targets against each other, so it needs some of each.
    of_a_class : bool
        The function asks about one class: it takes whether each row is of that class, and the
        prediction for that class alone.
    slow : bool
        The function is someone else's and has no loss for each row, so an interval takes many
        calls of it for each model.
    if_hard : Metric, optional
        Set if one confident mistake can cost without limit. It is the metric that the default
        gives way to, for a model whose probabilities are all 0 or 1.
    """

    label: str
    function: Callable[[Array, Array], Any]
    needs: Needs
    _: KW_ONLY
    by_row: bool = False
    perfect: float = 0.0
    higher_is_better: bool = False
    share: bool = False
    power: int = 0
    compares: bool = False
    of_a_class: bool = False
    slow: bool = False
    if_hard: Metric | None = None

    @property
    def ceiling(self) -> float | None:
        """The best possible score, or None for an error."""
        return self.perfect if self.higher_is_better else None

    def suits(self, task: str) -> bool:
        """Whether it measures predictions of that task."""
        return (self.needs == "values") == (task == "regression")

    def on(self, part: str) -> str:
        """Its name on some rows: J_train or J_cv. J is a cost, so a score is just train or cv."""
        return part if self.higher_is_better else f"J_{part}"

    def read(self, outputs: Array) -> Array:
        """What the function takes, from what models gave."""
        return likeliest(outputs) if self.needs == "labels" else outputs

    def errors(self, truth: Array, prediction: Array) -> Array:
        """How far from perfect each row is if `by_row`, and otherwise all the rows together."""
        return self.distance(self.function(truth, prediction))

    def error(self, truth: Array, prediction: Array) -> Array:
        """How far from perfect the rows are."""
        errors = self.errors(truth, prediction)
        return errors.mean(-1) if self.by_row else errors

    def distance(self, value: Any) -> Any:
        """From the number that people quote to an error: an AUC of 0.95 is 0.05 from perfect."""
        return self.perfect - value if self.higher_is_better else value

    def quoted(self, error: Any) -> Any:
        """From an error back to the number that people quote."""
        return self.perfect - error if self.higher_is_better else error
