"""The steps of a diagnosis, in order."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from diagkit.advice import anatomy, tuning
from diagkit.advice.diagnosis import Diagnosis
from diagkit.advice.forecast import forecast
from diagkit.advice.imbalance import error_if_shifted, has_rare_class
from diagkit.advice.patient import Patient
from diagkit.advice.pitfalls import pitfalls
from diagkit.advice.ranking import advice, advise, rank
from diagkit.advice.trials import OWN, Trials
from diagkit.advice.trying import try_other_kinds, try_remedies
from diagkit.advice.verdict import judge
from diagkit.course import Data, Dataset, Split
from diagkit.course.curves import smaller_folds
from diagkit.course.model import Model
from diagkit.engine.curves import Curve
from diagkit.engine.exam import Exam, rare_classes, set_exam
from diagkit.engine.fitting import gives
from diagkit.engine.frames import as_table, refuse_infinite, refuse_reordered
from diagkit.engine.heldout import held_out
from diagkit.engine.inputs import as_data
from diagkit.engine.metrics import Metric, MetricLike, choose
from diagkit.engine.scoring import CV, TRAIN, Scores, score
from diagkit.engine.shortcuts import is_quick
from diagkit.errors import InputError, amount
from diagkit.progress import progress
from diagkit.tables.wording import LEAST_ROWS

WEIGHTED = (
    "Class weights shift the probabilities on purpose, which log loss would punish. So the model "
    "is judged by how well it ranks the rows."
)


def diagnose(
    model: Any,
    data: Any,
    y: Any = None,
    *,
    goal: float | None = None,
    extra: Any = None,
    other_kinds: bool = True,
    cv: Any = None,
    metric: MetricLike = None,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Diagnosis:
    """Find out whether `model` suffers from bias or variance, by trying the remedies for both.

    Parameters
    ----------
    model : estimator
        One of ours, or any of scikit-learn's, a Pipeline too. It is never changed.
    data : Dataset or Split
        A Dataset is cut into folds, which gives surer advice than a Split's one cv part.
    y : array, optional
        The target. `data` is then X, as in scikit-learn.
    goal : float, optional
        An error that would be good enough. Without one, the yardstick is a reference model.
    extra : table, optional
        Candidate columns, row for row with `data` (for a Split: its train rows, then its cv rows).
        They are measured as a remedy, and never enter `.advised`.
    other_kinds : bool
        Also try forests, boosting, a kernel machine and their average. If false, `.advised` is of
        the model's own kind.
    cv, metric, seed, n_jobs
        As for `evaluate`. With class weights and no goal, the default metric is the ROC AUC.

    Examples
    --------
    >>> from diagkit import Linear, sample
    >>> found = diagnose(Linear(degree=1), sample("wave", m=200), other_kinds=False)
    >>> found.verdict, found.remedies[0].name
    ('bias', 'polynomial features')
    """
    data = as_data(model, data, y)
    exam = _exam(model, data, cv, metric, seed, n_jobs)
    rows = exam.data
    weighted = rows.task == "classification" and anatomy.is_weighted(model)
    if weighted and metric is None and goal is None and gives(model, "scores"):
        exam = _exam(model, data, cv, "roc_auc", seed, n_jobs)
        exam = replace(exam, notes=(WEIGHTED, *exam.notes))
    goal = None if goal is None else _goal(goal, exam.metric)
    extra = None if extra is None else _extra(extra, rows, isinstance(data, Split))
    with progress("Diagnosing", 100) as bar:
        own = score([model], exam, [TRAIN, CV], keep=True)
        bar.advance(10)
        curve = _learning_curve(model, own)
        bar.advance(10)
        patient = Patient.of(model, own.exam, extra)
        trials = try_remedies(patient, own, lambda done: bar.advance(55 * done))
        if other_kinds or goal is None:
            trials = try_other_kinds(patient, trials, offered=other_kinds)
        bar.advance(20)
        warnings = pitfalls(rows, exam.folds, patient.counts_words)
    ahead = forecast(trials, curve, len(data.train if isinstance(data, Split) else rows))
    error, chosen, held = ahead.error(ahead.rows), own.exam.metric, held_out(own)
    lopsided = has_rare_class(rows) or (weighted and len(rows.classes) == 2)
    shifted = error_if_shifted(held) if lopsided else np.inf
    judgement = judge(trials, error, ahead.floor, goal, bool(warnings), shifted)
    change, other = advise(trials)
    curves = dict(_validation_curves(trials))
    told = [note for note in own.exam.notes if note not in rare_classes(rows)]
    return Diagnosis(
        judgement=judgement,
        model=clone(model),
        train=own.estimate(TRAIN).quoted(chosen),
        cv=error.quoted(chosen),
        train_folds=chosen.quoted(own.train[0]),
        cv_folds=chosen.quoted(own.cv[0]),
        baseline=chosen.quoted(own.exam.baseline),
        metric=chosen.label,
        remedies=rank(patient, trials, ahead),
        unchanged=advice(trials, OWN, [OWN]),
        change=change,
        other_kind=other,
        held=held,
        weighted=weighted,
        lopsided=lopsided,
        forecast=ahead,
        curves=tuple(curves),
        own_values={curve.param: value for curve, value in curves.items()},
        warnings=(*warnings, *(note for note in own.notes if note not in told)),
        notes=(*rows.notes, *told),
        subject=repr(rows).splitlines()[0].removeprefix("Dataset: "),
    )


def _exam(
    model: Any, data: Data, cv: Any, metric: MetricLike, seed: int, n_jobs: int | None
) -> Exam:
    """Ten folds for few rows and five for more; of those, no more than a large table needs."""
    if isinstance(data, Dataset | Split):
        have = len(data) if isinstance(data, Dataset) else len(data.train) + len(data.cv or ())
        if have < LEAST_ROWS:
            raise InputError(
                f"Too few rows: a diagnosis needs {LEAST_ROWS} rows or more, not {have}."
            )
    exam = set_exam(
        [model], data, _fold_count(model, data, metric) if cv is None else cv, metric, seed, n_jobs
    )
    rows, folds = exam.data, exam.folds
    if len(rows.classes) == 1:
        raise InputError(f"The target is {rows.y[0]} in every row, so there is nothing to predict.")
    if cv is None and not rows.ordered and rows.groups is None:
        folds = folds[: int(np.ceil(_share_to_score(model, rows) * len(folds)))]
    return replace(exam, folds=folds)


def _fold_count(model: Any, data: Data, metric: MetricLike) -> int | None:
    """More folds than usual, where they cost little and lose nothing."""
    if not isinstance(data, Dataset) or data.ordered or data.units < tuning.FOLDS_FOR_FEW:
        return None
    large = len(data) > tuning.FEW_ROWS or data.X.size > tuning.SLOW_CELLS
    slow = isinstance(model, BaseEstimator) and anatomy.is_slow(model)
    # A score such as R² or F1 is biased on a fold of few rows.
    return None if large or slow or not choose(metric, data).by_row else tuning.FOLDS_FOR_FEW


def _share_to_score(model: Any, data: Dataset) -> float:
    quick, rarest = is_quick(model), len(data)
    if data.task == "classification":
        quick = quick and len(data.classes) < tuning.MANY_CLASSES
        rarest = np.bincount(data.codes).min()
    enough = tuning.ENOUGH_IF_SLOW if anatomy.is_slow(model) else tuning.ENOUGH_CV_ROWS
    if quick:
        enough = tuning.ENOUGH_IF_QUICK
    return min(max(enough / len(data), tuning.ENOUGH_OF_A_CLASS / rarest), 1)


def _goal(goal: float, metric: Metric) -> float:
    """How far from perfect the goal is."""
    if not metric.higher_is_better:
        return amount("goal", goal)
    if not isinstance(goal, Real) or not -np.inf < goal <= metric.perfect:
        raise InputError(
            f"goal must be a {metric.label} of {metric.perfect:g} or less, not {goal!r}."
        )
    return metric.distance(float(goal))


def _extra(extra: Any, rows: Dataset, split: bool) -> pd.DataFrame:
    table = as_table(extra, "extra")
    refuse_infinite(table)
    if len(table) != len(rows) or not table.shape[1]:
        which = "the Split's train rows and then its cv rows" if split else "the rows of the data"
        raise InputError(
            f"extra has {len(table):,} rows and {table.shape[1]} columns. It needs a column or "
            f"more, with {len(rows):,} rows that match {which}."
        )
    if not split:
        refuse_reordered(rows.X, table, "extra")
    return pd.DataFrame(table).reset_index(drop=True)


def _learning_curve(model: Any, own: Scores) -> Curve:
    """Smaller sizes are fitted now. The last point is the model's own score."""
    exam, rows, folds = own.exam, own.exam.data, own.exam.folds
    most = min(len(fold.train) for fold in folds)
    least = 2 if rows.task == "regression" else 2 * len(rows.classes)
    sizes, errors = [], []
    quick = isinstance(model, Model) and rows.X.shape[1] <= tuning.MAX_TERMS
    for share in tuning.CURVE_SHARES if quick else tuning.SLOW_CURVE_SHARES:
        if (size := int(share * most)) >= least and size not in sizes:
            try:
                smaller = score([model], replace(exam, folds=smaller_folds(rows, folds, [size])))
            except InputError:  # too few rows for this model, such as fewer than its neighbours
                continue
            sizes.append(size)
            errors.append((smaller.train[0], smaller.cv[0]))
    train, cv = exam.metric.quoted(np.swapaxes([*errors, (own.train[0], own.cv[0])], 0, 1))
    last = round(np.mean([len(fold.train) for fold in folds]))
    return Curve("m", (*sizes, last), train, cv, exam=exam)


def _validation_curves(trials: Trials) -> Iterator[tuple[Curve, Any]]:
    """A curve for each of the model's settings that was varied alone, with its own value."""
    settings = trials.candidates[OWN].model.get_params()
    lines: dict[str, dict[Any, int]] = {}  # for each setting, the candidate at each value
    for i in trials.offered:
        changed = trials.candidates[i].shape | trials.candidates[i].turned
        name, value = next(iter(changed.items()))
        if len(changed) == 1 and name != "keep" and _is_a_place(value, settings.get(name, "")):
            lines.setdefault(name, {settings[name]: OWN})[value] = i
    for name, line in lines.items():
        if len(line) > 2:
            values = sorted(line, key=lambda value: (value is None, value))
            at, scores = [line[value] for value in values], trials.scores
            errors = map(scores.exam.metric.quoted, (scores.train[at], scores.cv[at]))
            curve = Curve(name.rpartition("__")[2], tuple(values), *errors, exam=scores.exam)
            yield curve, settings[name]


def _is_a_place(*values: Any) -> bool:
    """Whether these can stand on an axis: numbers, or None for no limit."""
    return all(isinstance(each, Real | None) for each in values)
