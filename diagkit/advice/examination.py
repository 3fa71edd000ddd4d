"""The steps of a diagnosis, in order."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from diagkit.advice import tuning
from diagkit.advice.diagnosis import Diagnosis
from diagkit.advice.forecast import forecast
from diagkit.advice.patient import Patient
from diagkit.advice.pitfalls import pitfalls
from diagkit.advice.ranking import advise, rank
from diagkit.advice.trials import OWN, Trials
from diagkit.advice.trying import try_remedies, with_boosted_trees
from diagkit.advice.verdict import judge
from diagkit.course import Data, Dataset, Split
from diagkit.course.curves import smaller_folds
from diagkit.course.model import Model
from diagkit.engine.curves import Curve
from diagkit.engine.exam import Exam, rare_classes, set_exam
from diagkit.engine.frames import as_table, refuse_infinite, refuse_reordered
from diagkit.engine.metrics import Metric, MetricLike
from diagkit.engine.scoring import CV, TRAIN, Scores, score
from diagkit.engine.shortcuts import is_quick
from diagkit.errors import InputError, amount
from diagkit.progress import progress
from diagkit.tables.wording import LEAST_ROWS


def diagnose(
    model: Any,
    data: Data,
    *,
    goal: float | None = None,
    extra: Any = None,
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
    goal : float, optional
        An error that would be good enough. Without one, the yardstick is a reference model.
    extra : table, optional
        Candidate columns, row for row with `data` (for a Split: its train rows, then its cv rows).
        They are measured as a remedy, and never enter `.advised`.
    cv, metric, seed, n_jobs
        As for `evaluate`.

    Examples
    --------
    >>> from diagkit import Linear, sample
    >>> found = diagnose(Linear(degree=1), sample("wave", m=200))
    >>> found.verdict, found.remedies[0].name
    ('bias', 'polynomial features')
    """
    exam = _exam(model, data, cv, metric, seed, n_jobs)
    rows = exam.data
    goal = None if goal is None else _goal(goal, exam.metric)
    extra = None if extra is None else _extra(extra, rows, isinstance(data, Split))
    with progress("Diagnosing", 100) as bar:
        own = score([model], exam, [TRAIN, CV])
        curve = _learning_curve(model, own)
        bar.advance(10)
        patient = Patient(model, rows, extra)
        trials = try_remedies(patient, own, lambda done: bar.advance(75 * done))
        if goal is None:
            trials = with_boosted_trees(trials)
        bar.advance(10)
        warnings = pitfalls(rows, exam.folds)
    ahead = forecast(trials, curve, len(data.train if isinstance(data, Split) else rows))
    error, chosen = ahead.error(ahead.rows), own.exam.metric
    judgement = judge(trials, error, ahead.floor, goal, suspect=bool(warnings))
    advised, gain = advise(trials)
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
        advised=clone(trials.candidates[advised].model),
        gain=gain,
        forecast=ahead,
        curves=tuple(_validation_curves(trials)),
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
    exam = set_exam([model], data, _fold_count(data) if cv is None else cv, metric, seed, n_jobs)
    rows, folds = exam.data, exam.folds
    if len(rows.classes) == 1:
        raise InputError(f"The target is {rows.y[0]} in every row, so there is nothing to predict.")
    if cv is None and not rows.ordered and rows.groups is None:
        folds = folds[: int(np.ceil(_share_to_score(model, rows) * len(folds)))]
    return replace(exam, folds=folds)


def _fold_count(data: Data) -> int | None:
    if not isinstance(data, Dataset) or data.ordered or len(data) > tuning.FEW_ROWS:
        return None
    return tuning.FOLDS_FOR_FEW if data.units >= tuning.FOLDS_FOR_FEW else None


def _share_to_score(model: Any, data: Dataset) -> float:
    quick, rarest = is_quick(model), len(data)
    if data.task == "classification":
        quick = quick and len(data.classes) < tuning.MANY_CLASSES
        rarest = np.bincount(data.codes).min()
    enough = tuning.ENOUGH_IF_QUICK if quick else tuning.ENOUGH_CV_ROWS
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
    for share in tuning.CURVE_SHARES if isinstance(model, Model) else tuning.SLOW_CURVE_SHARES:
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


def _validation_curves(trials: Trials) -> Iterator[Curve]:
    """A curve for each of the model's settings that was varied alone."""
    own = trials.candidates[OWN].model.get_params()
    lines: dict[str, dict[Any, int]] = {}  # for each setting, the candidate at each value
    for i in trials.offered:
        changed = trials.candidates[i].shape | trials.candidates[i].turned
        if len(changed) == 1 and (name := next(iter(changed))) in own:
            first = tuple(own[name]) if np.iterable(own[name]) else own[name]
            lines.setdefault(name, {first: OWN})[changed[name]] = i
    for name, line in lines.items():
        if len(line) > 2 and name != "keep":
            values = sorted(line, key=lambda value: (value is None, value))
            at, scores = [line[value] for value in values], trials.scores
            errors = map(scores.exam.metric.quoted, (scores.train[at], scores.cv[at]))
            yield Curve(name.rpartition("__")[2], tuple(values), *errors, exam=scores.exam)
