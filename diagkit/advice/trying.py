"""Scoring the candidates on the folds that the user's model was scored on."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

from diagkit.advice import anatomy, other_kinds, tuning
from diagkit.advice.candidates import Candidate
from diagkit.advice.heats import attempt, by_the_default_metric, race
from diagkit.advice.patient import Patient
from diagkit.advice.remedies import OTHER_KIND, TREATMENTS, Treatment
from diagkit.advice.trials import OWN, Trials
from diagkit.course.model import Polynomial
from diagkit.engine.fitting import gives
from diagkit.engine.scoring import CV, Scores, score
from diagkit.engine.shortcuts import is_quick
from diagkit.errors import InputError

THREADED_ROWS = 20_000
"""On fewer rows, the threads of boosted trees only wait for each other."""
_threads = cache(ThreadpoolController)


def try_remedies(patient: Patient, own: Scores, advance: Callable[[float], None]) -> Trials:
    """The trials of each remedy alone, and then of the best with others. `advance` counts to 1."""
    trials = Trials([patient.unchanged], own, {})
    repairs = [each for each in TREATMENTS if each.repair]
    trials = attempt(trials, _repaired(patient, repairs))
    helpful = [i for i in trials.offered if trials.cv[i] < trials.cv[OWN] * (1 - tuning.HELPS)]
    patient.helped = {trials.candidates[i].remedy for i in helpful}
    advance(0.1)
    others = _proposed(patient, [each for each in TREATMENTS if not each.repair])
    costly = patient.slow or patient.exam.metric.slow
    trials = race(trials, patient, others) if costly else attempt(trials, others)
    advance(0.6)
    trials = _built_upon(patient, trials)
    advance(0.3)
    return trials


def _repaired(patient: Patient, repairs: list[Treatment]) -> list[Candidate]:
    """Each repair alone, and all together: a network may need both before either helps."""
    found, together = _proposed(patient, repairs), patient.unchanged
    if len({each.remedy for each in found}) < 2:
        return found
    for repair in repairs:
        together = next(iter(repair.proposed(Patient(together, patient.exam))), together)
    return [*found, replace(together, remedy=None, applied=tuple(each.name for each in repairs))]


def _built_upon(patient: Patient, trials: Trials) -> Trials:
    """Try the other remedies on top of the best. Only a remedy taken twice gets the credit."""
    best = OWN
    for _ in range(tuning.ROUNDS_OF_REMEDIES):
        last, best = best, trials.best([best, *(i for i in trials.offered if i > best)])
        start = trials.candidates[best]
        # The quick models' candidates already pair each set of terms with each λ, and a search
        # has tuned itself.
        tuned = is_quick(start.model) or anatomy.contains(start.model, ("SearchCV",))
        helps = trials.cv[best] < trials.cv[last] * (1 - tuning.HELPS)
        if tuned or not (helps and trials.beats(best, last)):
            break
        applied = (*start.applied, start.remedy)
        left = [each for each in TREATMENTS if each.again or each.name not in applied]
        better = Patient(replace(start, remedy=None), patient.exam)
        proposed = _proposed(better, left)
        both = [replace(c, remedy=None, applied=(*applied, c.remedy)) for c in proposed]
        trials = race(trials, better, both)
    return trials


def try_other_kinds(patient: Patient, trials: Trials, offered: bool) -> Trials:
    """Add other kinds of model: to be advised if `offered`, and otherwise as references alone."""
    with _few_threads(trials.m):
        if offered:
            return _with_members(patient, trials)
        if not patient.quick and not patient.preparation:
            trials = attempt(trials, [_best_polynomial(patient, trials)])
        return attempt(trials, [other_kinds.reference_trees(patient)])


def _with_members(patient: Patient, trials: Trials) -> Trials:
    chosen, scored = [], []
    for member in other_kinds.members(patient, _best_polynomial(patient, trials).model):
        try:
            scored.append(score([member.model], trials.scores.exam, [CV], keep=True))
            chosen.append(member)
        except InputError as error:
            trials = trials.failed(OTHER_KIND.name, error)
    if scored and (average := _average(patient, trials, chosen, scored)):
        chosen.append(average[0])
        scored.append(average[1])
    for member, scores in zip(chosen, scored, strict=True):
        same_kind = patient.quick and isinstance(member.model, Polynomial)
        if not same_kind:
            trials = trials.plus([replace(member, remedy=OTHER_KIND.name)], scores)
    if trials.cv.min() > trials.baseline:
        trials = attempt(trials, [replace(other_kinds.baseline(patient), remedy=OTHER_KIND.name)])
    return trials


def _average(
    patient: Patient, trials: Trials, members: list[Candidate], scored: list[Scores]
) -> tuple[Candidate, Scores] | None:
    """The average of the members, and of the user's model too if it holds its own among them."""
    best = min(each.cv.mean() for each in scored)
    mixes = patient.data.task == "regression" or gives(patient.model, "probabilities")
    if mixes and not patient.linear and trials.cv[OWN] < tuning.OWN_IN_AVERAGE * best:
        members, scored = (
            [*members, replace(patient.unchanged, label="yours")],
            [*scored, trials.scores.only(OWN)],
        )
    return other_kinds.average(members, scored[0].joined(scored[1:]))


def _best_polynomial(patient: Patient, trials: Trials) -> Candidate:
    """Among those already tried, if the user's model is one, and otherwise among the gentle."""
    if not patient.quick:
        exam = by_the_default_metric(trials.scores.exam)
        first, *others = other_kinds.polynomials(patient)
        try:
            trials = attempt(Trials([first], score([first.model], exam, [CV]), {}), others)
        except InputError:  # such as a table too large to encode, which the member will report
            return first
    pool = [i for i, each in enumerate(trials.candidates) if is_quick(each.model) and not each.data]
    return trials.candidates[min(pool, key=lambda i: trials.merit[i])]


def _proposed(patient: Patient, treatments: Iterable[Treatment]) -> list[Candidate]:
    return [each for treatment in treatments for each in treatment.proposed(patient)]


def _few_threads(rows: int) -> AbstractContextManager[Any]:
    return _threads().limit(limits=1 if rows < THREADED_ROWS else None, user_api="openmp")
