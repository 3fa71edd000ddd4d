"""From many trials to ranked remedies, and one model to advise."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from sklearn.base import clone

from diagkit.advice.forecast import Forecast
from diagkit.advice.patient import Patient
from diagkit.advice.remedies import TREATMENTS, Treatment
from diagkit.advice.trials import OWN, Trials
from diagkit.engine.estimates import Estimate


@dataclass(frozen=True)
class Remedy:
    """A thing to try, with what it gained.

    Attributes
    ----------
    evidence : {"measured", "extrapolated", "untested"}
    model : estimator or None
        The unfitted model that was tried; None if untested.
    gain : Estimate
        The share of the error removed, so a negative gain is harm. Untested, it is 0 (0 to 1).
    detail : str
        What was changed, or why nothing was.
    """

    name: str
    evidence: Literal["measured", "extrapolated", "untested"]
    model: Any
    gain: Estimate
    detail: str


def rank(patient: Patient, trials: Trials, forecast: Forecast) -> tuple[Remedy, ...]:
    """All the remedies, from the largest gain to the smallest, and then the untested."""
    remedies = [_remedy(each, patient, trials, forecast) for each in TREATMENTS]
    return tuple(sorted(remedies, key=lambda each: (each.model is None, -each.gain.value)))


def _remedy(treatment: Treatment, patient: Patient, trials: Trials, forecast: Forecast) -> Remedy:
    name = treatment.name
    if treatment.growth:
        rows = treatment.growth * forecast.rows
        detail = f"{rows:,} rows in place of {forecast.rows:,}"
        return Remedy(name, "extrapolated", clone(patient.model), forecast.gain(rows), detail)
    pool = _to_its_credit(treatment, trials)
    if not pool:
        why = trials.failures.get(name) or treatment.why_untested(patient)
        return Remedy(name, "untested", None, Estimate(0.0, 0.0, 1.0), why)
    best = trials.best(pool)
    chosen = trials.candidates[best]
    return Remedy(name, "measured", clone(chosen.model), trials.gain(best, pool), chosen.change)


def _to_its_credit(treatment: Treatment, trials: Trials) -> list[int]:
    """Other features may come with a λ of their own, but get no credit for a gain without them."""
    candidates, own_lam = trials.candidates, trials.candidates[OWN].lam or 0
    tried = [i for i, each in enumerate(candidates) if each.remedy == treatment.name]
    rivals = [i for i in trials.offered if i not in tried]
    if not treatment.any_lam:
        rivals = [i for i in rivals if not candidates[i].shape]
    without = trials.best([OWN, *rivals])

    def deserved(i: int) -> bool:
        if not (candidates[i].shape and candidates[i].turned):
            return True
        suits = treatment.any_lam or (candidates[i].lam or 0) > own_lam
        return suits and trials.beats(i, without)

    return [i for i in tried if deserved(i)] or tried


def advise(trials: Trials) -> tuple[int, Estimate]:
    """The best candidate that clearly beats the user's model, or else that model, and its gain."""
    best = trials.best([OWN, *trials.offered])
    if trials.beats(best) and (gain := trials.gain(best, trials.offered)).value > 0:
        return best, gain
    return OWN, Estimate(0.0, 0.0, 0.0)
