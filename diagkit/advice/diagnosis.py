"""The result of a diagnosis, and the ways to read it."""

from __future__ import annotations

import os
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from diagkit.advice.analysis import Analysis, analyse
from diagkit.advice.forecast import Forecast
from diagkit.advice.next_step import Steps, steps
from diagkit.advice.plain_words import plain_words
from diagkit.advice.ranking import Advice, Remedy
from diagkit.advice.verdict import Judgement
from diagkit.course import Array, Verdict
from diagkit.engine.curves import Curve
from diagkit.engine.estimates import Estimate
from diagkit.engine.fitting import describe
from diagkit.engine.heldout import HeldOut
from diagkit.engine.result import Result
from diagkit.files import write_whole
from diagkit.lookup import late


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Diagnosis(Result):
    """What is wrong with a model, and what to try.

    Attributes
    ----------
    train, cv : Estimate
        The model's errors. `cv` is for the model fitted on all the rows.
    baseline : float
        The error of ignoring every column.
    remedies : tuple of Remedy
        The six, and any others that apply, the most promising first.
    change, other_kind : Advice or None
        The best change to the model, and the best model of another kind if that is better
        still. Each has a `model`, its `code` and its `gain`.
    forecast : function
        `forecast(rows)` is an Estimate of the error of `model` if it had that many rows.
    curves : tuple of Curve
        A validation curve for each setting that was varied.
    warnings, notes : tuple of str
        What changes the meaning of the numbers, and what was assumed about the data.
    """

    judgement: Judgement
    model: Any
    train: Estimate
    cv: Estimate
    train_folds: Array
    cv_folds: Array
    baseline: float
    metric: str
    remedies: tuple[Remedy, ...]
    unchanged: Advice
    change: Advice | None
    other_kind: Advice | None
    held: HeldOut
    weighted: bool
    lopsided: bool
    """There are two classes, and one is rare or weighted."""
    forecast: Forecast
    curves: tuple[Curve, ...]
    own_values: dict[str, Any]
    """The model's own value of the setting of each curve."""
    warnings: tuple[str, ...]
    notes: tuple[str, ...]
    subject: str

    @property
    def verdict(self) -> Verdict:
        """One of "bias", "variance", "both", "fine" and "unclear"."""
        return self.judgement.verdict

    @property
    def measured(self) -> Estimate:
        """The cv error on the folds, which the gains and the reference are compared with."""
        return self.forecast.measured.quoted(self.forecast.metric)

    @property
    def yardstick(self) -> float:
        """The goal, or else what the reference model reaches."""
        return self.forecast.metric.quoted(self.judgement.yardstick.value)

    @cached_property
    def analysis(self) -> Analysis:
        """Where the errors are: what `error_analysis` gives, on the rows that were held out."""
        return analyse(self.held)

    @property
    def plain_words(self) -> str:
        """How good the model is, in a sentence that needs no metric."""
        return plain_words(self.held)

    @property
    def steps(self) -> Steps:
        """The decisions behind `next_step`."""
        return steps(self.judgement, self.remedies, self.forecast.measured.value, self.gain)

    @property
    def reasons(self) -> str:
        """Why, in two or three sentences."""
        return " ".join(self._worded("reasons.txt").split())

    @property
    def next_step(self) -> str:
        """What to do, in a sentence or two. `code` follows it if a change is advised."""
        return " ".join(self._worded("next_step.txt").split())

    @property
    def advice(self) -> Advice:
        """The best of `other_kind`, `change` and the model as it is."""
        return self.other_kind or self.change or self.unchanged

    @property
    def advised(self) -> Any:
        """An unfitted model, equal to `model` unless another is clearly better."""
        return self.advice.model

    @property
    def code(self) -> str:
        """Python that builds `advised`, given `dk` and `model`: imports, then an expression."""
        return self.advice.code

    @property
    def gain(self) -> Estimate:
        """The share of the error that `advised` removes, less the luck of being the best."""
        return self.advice.gain

    def __str__(self) -> str:
        return self._worded("diagnosis.txt").strip()

    def _repr_html_(self) -> str:
        return self._worded("diagnosis.html")

    def to_html(self, path: str | os.PathLike[str]) -> Path:
        """Save the report as one file that needs no other."""
        return write_whole(path, self._worded("page.html"))

    def to_frame(self) -> pd.DataFrame:
        """A row for each remedy. An untested one has no gain."""
        rows = pd.DataFrame([_plain(remedy) for remedy in self.remedies]).set_index("name")
        gains = pd.DataFrame([each or {} for each in rows.pop("gain")], index=rows.index)
        return gains.rename(columns={"value": "gain"}).join(rows)

    def to_dict(self) -> dict[str, Any]:
        """The findings as plain values, ready for JSON."""
        names = (
            "verdict",
            "reasons",
            "next_step",
            "plain_words",
            "metric",
            "baseline",
            "warnings",
            "notes",
        )
        return {name: getattr(self, name) for name in names} | {
            "model": describe(self.model),
            "rows": self.forecast.rows,
            "yardstick": asdict(self.judgement.yardstick) | {"value": self.yardstick},
            **{name: asdict(getattr(self, name)) for name in ("train", "cv", "measured", "gain")},
            "advised": self.code,
            "change": self.change and {"code": self.change.code, "gain": asdict(self.change.gain)},
            "slices": [str(each) for each in self.analysis.slices],
            "suspects": self.analysis.suspects.tolist(),
            "remedies": [_plain(remedy) for remedy in self.remedies],
        }

    def plot(self, ax: Any = None) -> Any:
        """The learning curve, with the forecast up to four times the rows."""
        return late("display.report.forecast")(self, ax)

    def plot_remedies(self, ax: Any = None) -> Any:
        """Each remedy's gain, with its interval."""
        return late("display.report.gains")(self, ax)

    def _worded(self, template: str) -> str:
        return late("display.report.worded")(self, template)


def _plain(remedy: Remedy) -> dict[str, Any]:
    gain = None if remedy.evidence == "untested" else asdict(remedy.gain)
    return {
        "name": remedy.name,
        "evidence": remedy.evidence,
        "gain": gain,
        "detail": remedy.detail,
        "code": remedy.code,
    }
