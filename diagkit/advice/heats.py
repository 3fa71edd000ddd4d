"""Scoring candidates. Where that is costly they first run a heat, on a fold or two."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from diagkit.advice import tuning
from diagkit.advice.candidates import Candidate
from diagkit.advice.patient import Patient
from diagkit.advice.trials import OWN, Trials
from diagkit.course.curves import smaller_folds
from diagkit.engine.exam import Exam
from diagkit.engine.fitting import gives
from diagkit.engine.metrics import MISCLASSIFICATION, choose
from diagkit.engine.scoring import CV, score
from diagkit.engine.shortcuts import is_quick
from diagkit.engine.shortcuts.jobs import grouped
from diagkit.errors import InputError


def attempt(trials: Trials, candidates: list[Candidate]) -> Trials:
    """The trials with these candidates, or else with the reasons why they failed."""
    for batch in _batches(candidates):
        exam = trials.scores.exam
        if batch[0].data is not None:
            exam = replace(exam, data=batch[0].data)
        try:
            trials = trials.plus(batch, score([each.model for each in batch], exam, [CV]))
        except InputError as error:
            trials = trials.failed(batch[0].remedy, error)
    return trials


def race(trials: Trials, patient: Patient, candidates: list[Candidate]) -> Trials:
    """Like `attempt`, but only each remedy's best goes on from the heat, if it has any hope."""
    exam = _heat(patient)
    try:
        start = Trials([patient.unchanged], score([patient.model], exam, [CV]), {})
    except InputError:  # the model needs more rows than a heat has
        return attempt(trials, candidates)
    for rivals in grouped(candidates, lambda each: each.remedy):
        heat = attempt(start, rivals) if rivals[0].data is None else start
        if len(heat.candidates) == 1:  # its failure, if it fails, is reported from the final
            trials = attempt(trials, rivals[:1])
            continue
        best = 1 + int(heat.cv[1:].argmin())
        hope = np.log(heat.cv[OWN] / heat.cv[best]) + tuning.HOPE * heat.doubt(best)
        if hope > tuning.HELPS or exam.metric is not patient.exam.metric:
            trials = attempt(trials, [heat.candidates[best]])
        else:
            trials = replace(trials, heats=trials.heats | {rivals[0].remedy: heat})
    return trials


def _heat(patient: Patient) -> Exam:
    exam = patient.exam
    if not patient.quick:
        folds = exam.folds[: 1 if len(exam.folds[0].cv) >= tuning.HEAT_CV_ROWS else 2]
        most = min(tuning.HEAT_ROWS, *(len(fold.train) for fold in folds))
        exam = replace(exam, folds=smaller_folds(exam.data, folds, [most]))
    if exam.metric.slow or exam.metric.needs == "labels":  # labels are too coarse for so few rows
        exam = by_the_default_metric(exam, patient.model)
    return exam


def by_the_default_metric(exam: Exam, model: Any = None) -> Exam:
    metric = choose(None, exam.data)
    if model is not None and not gives(model, metric.needs):
        metric = MISCLASSIFICATION
    return replace(exam, metric=metric)


def _batches(candidates: list[Candidate]) -> list[list[Candidate]]:
    """Those that share their terms are quicker together. Alone, one that fails spoils no other."""

    def family(candidate: Candidate) -> object:
        if candidate.data is not None or not is_quick(candidate.model):
            return candidate
        return replace(candidate.model.recipe(), degree=1)

    return grouped(candidates, family)
