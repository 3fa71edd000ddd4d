"""From many trials to ranked remedies, and one model to advise."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from sklearn.base import clone

from diagkit.advice import tuning
from diagkit.advice.forecast import Forecast
from diagkit.advice.patient import Patient
from diagkit.advice.remedies import TREATMENTS, Treatment
from diagkit.advice.trials import OWN, Trials
from diagkit.advice.writing import with_imports
from diagkit.engine.estimates import Estimate
from diagkit.wording import count


@dataclass(frozen=True)
class Remedy:
    """A thing to try, with what it gained.

    Attributes
    ----------
    evidence : {"measured", "extrapolated", "untested"}
    model : estimator or None
        The unfitted model that was tried; None if untested.
    code : str or None
        Python that builds it, given `dk` and the user's `model`.
    gain : Estimate
        The share of the error removed, so a negative gain is harm. Untested, it is 0 (0 to 1).
    detail : str
        What was changed, or why nothing was.
    """

    name: str
    evidence: Literal["measured", "extrapolated", "untested"]
    model: Any
    code: str | None
    gain: Estimate
    detail: str


@dataclass(frozen=True)
class Advice:
    """A model to use in place of the user's. `error` is its own on the folds."""

    model: Any
    code: str
    gain: Estimate
    error: float
    detail: str
    remedies: tuple[str, ...]
    """The names of those that it applies, where it is a clear case of any."""


def rank(patient: Patient, trials: Trials, forecast: Forecast) -> tuple[Remedy, ...]:
    """All the remedies, from the largest gain to the smallest, and then the untested."""
    remedies = filter(None, (_remedy(each, patient, trials, forecast) for each in TREATMENTS))
    return tuple(sorted(remedies, key=lambda each: (each.model is None, -each.gain.value)))


def _remedy(
    treatment: Treatment, patient: Patient, trials: Trials, forecast: Forecast
) -> Remedy | None:
    name = treatment.name
    if treatment.growth:
        rows, same = treatment.growth * forecast.rows, advice(trials, OWN, [OWN])
        detail = f"{rows:,} rows in place of {forecast.rows:,}"
        return Remedy(name, "extrapolated", same.model, same.code, forecast.gain(rows), detail)
    only_a_heat = name in trials.heats
    trials = trials.heats.get(name, trials)
    pool = _to_its_credit(treatment, trials)
    if not pool:
        why = trials.failures.get(name) or treatment.why_untested(patient)
        return Remedy(name, "untested", None, None, Estimate(0.0, 0.0, 1.0), why) if why else None
    if trials.candidates[pool[0]].other_kind and trials.others:
        found = advice(trials, _best_other(trials), trials.others)
    else:
        found = advice(trials, trials.best(pool), pool)
    detail = found.detail
    if only_a_heat:
        folds = trials.scores.exam.folds
        detail += f" (dropped after {count(len(folds), 'fold')} of {len(folds[0].train):,} rows)"
    return Remedy(name, "measured", found.model, found.code, found.gain, detail)


def _to_its_credit(treatment: Treatment, trials: Trials) -> list[int]:
    """Other features may come with a λ of their own, but get no credit for a gain without them."""
    candidates, own_lam = trials.candidates, trials.candidates[OWN].lam or 0
    tried = [i for i, each in enumerate(candidates) if each.remedies == (treatment.name,)]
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


def advice(trials: Trials, i: int, pool: list[int]) -> Advice:
    """Candidate i, which was picked from `pool`."""
    chosen = trials.candidates[i]
    gain = Estimate(0.0, 0.0, 0.0) if i == OWN else trials.gain(i, pool)
    error = trials.scores.exam.metric.quoted(float(trials.scores.cv[i].mean()))
    return Advice(
        clone(chosen.model), with_imports(chosen.code), gain, error, chosen.change, chosen.remedies
    )


def advise(trials: Trials) -> tuple[Advice | None, Advice | None]:
    """The best change to the user's model, and another kind of model if that is better still."""
    best, change, other = trials.best([OWN, *trials.offered]), None, None
    if _is_worthwhile(trials, best, trials.offered):
        change = advice(trials, best, trials.offered)
    if trials.others:
        rival = _best_other(trials)
        # A tuned line is steady, so it is kept in a near tie. Tuned trees or neighbours are not.
        margin = tuning.OVER_A_LINE if trials.candidates[best].lam is not None else 0
        ahead = change is None or trials.leads(rival, best, margin)
        if ahead and _is_worthwhile(trials, rival, trials.others):
            other = advice(trials, rival, trials.others)
    return change, other


def _is_worthwhile(trials: Trials, i: int, pool: list[int]) -> bool:
    no_worse_than_nothing = trials.cv[i] <= trials.baseline * (1 + 1e-9)
    return no_worse_than_nothing and trials.beats(i) and trials.gain(i, pool).value > 0


def _best_other(trials: Trials) -> int:
    """The best single model of another kind, or an average of several if that is clearly better."""
    best = min(trials.others, key=lambda i: trials.cv[i])
    singles = [i for i in trials.others if not trials.candidates[i].averages]
    single = min(singles, key=lambda i: trials.cv[i], default=best)
    return best if trials.leads(best, single, tuning.AVERAGE_CLEAR) else single
