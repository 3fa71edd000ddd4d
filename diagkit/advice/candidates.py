"""A model that is worth trying."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from diagkit.course import Dataset


@dataclass(frozen=True)
class Candidate:
    """A model to try, described by how it differs from the user's."""

    model: Any
    shape: dict[str, Any] = field(default_factory=dict)
    """What was changed about the features."""
    turned: dict[str, Any] = field(default_factory=dict)
    """What was changed about the strength of regularization."""
    lam: float | None = None
    """The penalty in the course's units, for a linear model."""
    picks: bool = False
    """It picks columns, and which ones it picks changes with the rows."""
    remedy: str | None = None
    """The remedy that gets the credit for it."""
    credited: bool = True
    """False if it is no clear case of the remedy that proposed it."""
    offered: bool = True
    """False if it is only there to be compared with, and must not be advised."""
    data: Dataset | None = None
    """Its own table, if it needs more columns than the user's has."""
    label: str | None = None
    """What the report calls it, if not by its changes or its code."""

    @property
    def change(self) -> str:
        settings = self.shape | self.turned
        said = (f"{name.rpartition('__')[2]}={each!r}" for name, each in settings.items())
        return self.label or ", ".join(said)
