"""Scoring every candidate on the folds that the user's model was scored on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from diagkit.advice import recipes
from diagkit.advice.candidates import Candidate
from diagkit.advice.patient import Patient
from diagkit.advice.remedies import TREATMENTS
from diagkit.advice.trials import Trials
from diagkit.engine.scoring import CV, Scores, score
from diagkit.engine.shortcuts import is_quick
from diagkit.engine.shortcuts.jobs import grouped
from diagkit.errors import InputError

THREADED_ROWS = 20_000
"""On fewer rows, the threads of boosted trees only wait for each other."""
_threads = cache(ThreadpoolController)


def try_remedies(patient: Patient, own: Scores, advance: Callable[[float], None]) -> Trials:
    """The trials of every remedy, after the model's `own` scores. `advance` counts up to 1."""
    trials = Trials([patient.unchanged], own, {})
    batches = _batches([each for remedy in TREATMENTS for each in remedy.proposed(patient)])
    for batch in batches:
        trials = _attempt(trials, batch)
        advance(1 / len(batches))
    if not patient.linear and (both := _combined(patient, trials)):
        trials = _attempt(trials, [both])
    if not patient.quick:
        trials = _attempt(trials, recipes.polynomials(patient.data, patient.kinds))
    return trials


def with_boosted_trees(trials: Trials) -> Trials:
    data = trials.scores.exam.data
    with _threads().limit(limits=1 if len(data) < THREADED_ROWS else None, user_api="openmp"):
        return _attempt(trials, [recipes.boosted_trees(data)])


def _batches(candidates: list[Candidate]) -> list[list[Candidate]]:
    """Those that share their terms are quicker together. Alone, one that fails spoils no other."""

    def family(candidate: Candidate) -> object:
        if candidate.data is not None or not is_quick(candidate.model):
            return id(candidate)
        return replace(candidate.model.recipe(), degree=1)

    return grouped(candidates, family)


def _attempt(trials: Trials, batch: list[Candidate]) -> Trials:
    """The trials with these candidates, or else with the reason why they failed."""
    exam = trials.scores.exam
    if batch[0].data is not None:
        exam = replace(exam, data=batch[0].data)
    try:
        scores = score([each.model for each in batch], exam, [CV])
    except InputError as error:
        return replace(trials, failures={batch[0].remedy: str(error)} | trials.failures)
    return Trials([*trials.candidates, *batch], trials.scores.joined([scores]), trials.failures)


def _combined(patient: Patient, trials: Trials) -> Candidate | None:
    """The best change of features with the best turn of a knob, if each helps alone."""
    ranked = [i for i in np.argsort(trials.merit) if trials.cv[i] < trials.cv[0]]
    helpful = [trials.candidates[i] for i in ranked]
    shaped = [each for each in helpful if each.shape]
    turns = [
        turn
        for each in helpful
        for turn in patient.turns
        if each.turned == {patient.prefix + turn.name: turn.value}
    ]
    if not (shaped and turns):
        return None
    return replace(patient.turned(turns[0], shaped[0]), remedy=None)
