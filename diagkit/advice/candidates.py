"""A model that is worth trying, with the code that builds it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from sklearn.base import clone
from sklearn.pipeline import Pipeline, make_pipeline

from diagkit.advice.writing import call, expression, is_ours
from diagkit.course import Dataset


class Part(NamedTuple):
    """An estimator or a step. One that comes from the user's `model` says how, in `origin`."""

    estimator: Any
    origin: str | None = None
    settings: dict[str, Any] | None = None
    """Those that were changed since."""

    @classmethod
    def users(cls, model: Any) -> Part:
        return cls(model, None if is_ours(model) else "clone(model)")

    @property
    def code(self) -> str:
        if self.origin and self.settings:
            return call(f"{self.origin}.set_params", **self.settings)
        return self.origin or expression(self.estimator)

    def set(self, **settings: Any) -> Part:
        changed = clone(self.estimator).set_params(**settings)
        return Part(changed, self.origin, (self.settings or {}) | settings)

    def opened(self) -> list[Part]:
        """A Pipeline as its preparation and its last step, so that a step can go between them."""
        if not isinstance(self.estimator, Pipeline):
            return [self]
        last = Part(self.estimator[-1], f"{self.code}[-1]")
        if len(self.estimator) == 1:
            return last.opened()
        return [Part(self.estimator[:-1], f"{self.code}[:-1]"), *last.opened()]


@dataclass(frozen=True, eq=False)
class Candidate:
    """A model to try, described by how it differs from the user's."""

    parts: tuple[Part, ...]
    """The steps of a Pipeline, or just one estimator."""
    shape: dict[str, Any] = field(default_factory=dict)
    """What was changed about the features or the target."""
    turned: dict[str, Any] = field(default_factory=dict)
    """What was changed about the strength of regularization."""
    lam: float | None = None
    """The penalty in the course's units, for a linear model."""
    picks: bool = False
    """It picks columns, and which ones it picks changes with the rows."""
    swings: bool = False
    """It can blow up on a row further out than any in the table."""
    remedy: str | None = None
    """The remedy that gets the credit for it."""
    applied: tuple[str | None, ...] = ()
    """The remedies that it combines, if several."""
    credited: bool = True
    """False if it is no clear case of the remedy that proposed it."""
    offered: bool = True
    """False if it is only there to be compared with, and must not be advised."""
    other_kind: bool = False
    """It is no variation of the user's model."""
    averages: bool = False
    """It is an average of several models."""
    data: Dataset | None = None
    """Its own table, if it needs more columns than the user's has."""
    label: str | None = None
    """What the report calls it, if not by its changes or its code."""

    @cached_property
    def model(self) -> Any:
        estimators = [part.estimator for part in self.parts]
        return estimators[0] if len(estimators) == 1 else make_pipeline(*estimators)

    @property
    def remedies(self) -> tuple[str, ...]:
        """The names of all that it applies."""
        return tuple(dict.fromkeys(filter(None, (*self.applied, self.remedy))))

    @property
    def code(self) -> str:
        """An expression that builds `model`."""
        pieces = [part.code for part in self.parts]
        return pieces[0] if len(pieces) == 1 else call("make_pipeline", *pieces)

    @property
    def change(self) -> str:
        said = [
            f"{name}: {value}" if " " in name else f"{name.rpartition('__')[2]}={value!r}"
            for name, value in (self.shape | self.turned).items()
        ]
        return self.label or ", ".join(said)
