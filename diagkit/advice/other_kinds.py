"""Models of other kinds that do well on most tables, alone and averaged."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn import ensemble
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from diagkit.advice import recipes, tuning
from diagkit.advice.candidates import Candidate, Part
from diagkit.advice.patient import Patient
from diagkit.advice.writing import bracketed, one_line
from diagkit.course import Array
from diagkit.engine.estimators import Linear, Logistic
from diagkit.engine.metrics import Needs, choose
from diagkit.engine.powers import Powers
from diagkit.engine.scoring import CV, Scores, Tally
from diagkit.engine.shortcuts import Predicted


def polynomials(patient: Patient) -> list[Candidate]:
    """The course's best-behaved models, on the table as it is."""
    kind = Linear if patient.data.task == "regression" else Logistic
    return [
        Candidate((Part(kind(lam=lam, **recipe)),), lam=lam, offered=False, other_kind=True)
        for recipe in recipes.gentle(patient.data, patient.kinds)
        if recipe["degree"] <= tuning.STEADY_DEGREE or patient.columns <= tuning.STEADY_COLUMNS
        for lam in recipes.penalties(patient.data)
    ]


def reference_trees(patient: Patient) -> Candidate:
    """Boosted trees that are quick to fit, to show what no polynomial can find."""
    trees = _member(patient, "boosted trees", _boosting(patient, tuning.SMALL_TREES))
    return replace(trees, offered=False)


def members(patient: Patient, polynomial: Any) -> Iterator[Candidate]:
    """The best `polynomial`, and those of three other kinds that the table can afford."""
    data, seed = patient.data, patient.exam.seed
    classes = data.task == "classification"
    yield _member(patient, "a polynomial", polynomial, encodes=True)
    yield _member(patient, "boosted trees", _boosting(patient, tuning.SLOW_TREES))
    rows = sum(len(fold.train) for fold in patient.exam.folds)
    if rows * min(patient.columns, tuning.WIDEST) <= tuning.FOREST_CELLS:
        kind = ensemble.ExtraTreesClassifier if classes else ensemble.ExtraTreesRegressor
        forest = kind(
            tuning.FOREST_TREES, max_features=tuning.FOREST_SHARE[data.task], random_state=seed
        )
        # Alone, it gives some rows a probability of 0, which costs log loss without limit.
        yield replace(
            _member(patient, "extra trees", forest), offered=not patient.exam.metric.if_hard
        )
    if len(data) <= tuning.KERNEL_ROWS:
        if classes:
            machine = CalibratedClassifierCV(SVC(C=tuning.KERNEL_C), cv=3, ensemble=False)
        else:
            machine = TransformedTargetRegressor(
                SVR(C=tuning.KERNEL_C), transformer=StandardScaler()
            )
        scaled = make_pipeline(Powers(tame=True, keep=_kept(patient)), machine)
        yield _member(patient, "a kernel machine", scaled, encodes=True)


def baseline(patient: Patient) -> Candidate:
    """What to advise if the model does worse than knowing nothing, and all others do too."""
    dummy = DummyRegressor() if patient.data.task == "regression" else DummyClassifier()
    return Candidate((Part(dummy),), other_kind=True, label="ignoring every column")


def _boosting(patient: Patient, if_few_rows: dict[str, Any]) -> Any:
    data = patient.data
    classes = len(data.classes) if data.task == "classification" else 0
    kind = (
        ensemble.HistGradientBoostingClassifier
        if classes
        else ensemble.HistGradientBoostingRegressor
    )
    many = classes > tuning.MANY_FOR_TREES
    if len(data) < tuning.SMALL_TREE_ROWS:
        return kind(**(tuning.SMALL_TREES if many else if_few_rows))
    rounds = tuning.ROUNDS_FOR_MANY if many else tuning.ROUNDS
    return kind(**tuning.TREES, max_iter=rounds, random_state=patient.exam.seed)


def _kept(patient: Patient) -> int | None:
    """How many columns trees and kernels get, if not all."""
    wide = patient.columns > tuning.WIDEST or patient.counts_words
    return tuning.WIDEST if wide else None


def _member(patient: Patient, label: str, model: Any, encodes: bool = False) -> Candidate:
    """`model`, behind what the table needs: the user's own preparation, and an encoding."""
    X, front = pd.DataFrame(patient.data.X), list(patient.preparation)
    plain = patient.numbers.shape == X.shape and not X.isna().any(axis=None)
    # What a preparation puts out is not known, and may be sparse.
    if front or not (encodes or (plain and not _kept(patient))):
        front.append(Part(Powers(keep=_kept(patient))))
    return Candidate((*front, Part(model)), other_kind=True, label=label)


def average(candidates: Sequence[Candidate], scores: Scores) -> tuple[Candidate, Scores] | None:
    """The weighted average of the candidates whose held-out predictions are best together."""
    exam, regression = scores.exam, scores.exam.data.task == "regression"
    needs: Needs = "values" if regression else "probabilities"
    held = np.array([np.hstack([fold.cv[needs] for fold in each]) for each in scores.outputs])
    weights = _weights(held, np.concatenate([exam.data.truth[f.cv] for f in exam.folds]), scores)
    if len(weights) < 2:
        return None

    tally = Tally(exam, 1, [CV])
    for k in range(len(exam.folds)):
        outputs, shares = [scores.outputs[i][k] for i in weights], list(weights.values())
        train = np.average([each.train for each in outputs], axis=0, weights=shares)
        cv = np.average([each.cv[needs] for each in outputs], axis=0, weights=shares)
        tally.add(Predicted([0], [k], train[None, None], cv[None, None]))
    voting = _voting({candidates[i]: weight for i, weight in weights.items()}, regression)
    return voting, tally.scores(voting.model, [[]], [[]])


def _weights(held: Array, truth: Array, scores: Scores) -> dict[int, int]:
    """Give each model a vote, then more votes one at a time to whichever helps most.

    Starting from equal votes keeps the weights from chasing noise. A model that won no further
    vote is left out if the average is better without it.
    """
    metric = scores.exam.metric
    if not metric.by_row or metric.needs == "labels":  # a smooth loss is a steadier guide
        metric = choose(None, scores.exam.data)

    def error(votes: Counter[int]) -> float:
        mixed = np.average(held[list(votes)], axis=0, weights=list(votes.values()))
        return float(metric.error(truth, mixed))

    votes = Counter(range(len(held)))
    for _ in range(tuning.VOTES):
        votes = min((votes + Counter([i]) for i in range(len(held))), key=error)
    for i in [i for i, count in votes.items() if count == 1]:
        without = votes - Counter([i])
        if error(without) < error(votes) * (1 - tuning.LEAST_GAIN):
            votes = without
    return dict(votes)


def _voting(votes: dict[Candidate, int], regression: bool) -> Candidate:
    """One estimator for the average. Steps that all its members begin with are taken only once."""
    shared = 0
    while len({each.parts[shared].code for each in votes}) == 1:  # their last steps all differ
        shared += 1
    named = {str(c.label).removeprefix("a "): Candidate(c.parts[shared:]) for c in votes}
    settings: dict[str, Any] = {"weights": list(votes.values())}
    if not regression:
        settings["voting"] = "soft"
    kind = ensemble.VotingRegressor if regression else ensemble.VotingClassifier
    model = kind([(name, each.model) for name, each in named.items()], **settings)
    lines = [f"({name!r}, {one_line(each.code)})" for name, each in named.items()]
    rest = ", ".join(f"{name}={value!r}" for name, value in settings.items())
    code = bracketed(f"{kind.__name__}([", lines, f"], {rest})")
    parts = (*next(iter(votes)).parts[:shared], Part(model, code))
    return Candidate(
        parts, other_kind=True, averages=True, label=f"an average of {len(votes)} models"
    )
