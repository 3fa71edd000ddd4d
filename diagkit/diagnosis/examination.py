"""The steps of a diagnosis, in order."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from threadpoolctl import ThreadpoolController

from diagkit import remedies
from diagkit.curves import Curve
from diagkit.data import Data, Dataset, Split, as_table, refuse_infinite, refuse_reordered
from diagkit.diagnosis.findings import Diagnosis
from diagkit.diagnosis.pitfalls import pitfalls
from diagkit.diagnosis.verdict import boosted_trees, judge
from diagkit.errors import InputError, amount
from diagkit.evaluation import CV, TRAIN, Exam, Scores, score, set_exam
from diagkit.evaluation.exam import rare_classes
from diagkit.evaluation.fitting import OURS
from diagkit.folds import shrink
from diagkit.metrics import Metric, MetricLike
from diagkit.models import Linear, Logistic
from diagkit.progress import progress
from diagkit.remedies import Candidate, Trials
from diagkit.tables.wording import LEAST_ROWS

_threads = cache(ThreadpoolController)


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
        trials = remedies.run(model, own, extra, lambda done: bar.advance(75 * done))
        if goal is None:
            trials = _with_trees(trials)
        bar.advance(10)
        warnings = pitfalls(rows, exam.folds)
    forecast = remedies.forecast(
        trials, curve, len(data.train if isinstance(data, Split) else rows)
    )
    error, chosen = forecast.error(forecast.rows), own.exam.metric
    judgement = judge(trials, error, forecast.floor, goal, bool(warnings))
    advised, gain = remedies.advise(trials)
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
        remedies=remedies.rank(trials, forecast),
        advised=clone(trials.candidates[advised].model),
        gain=gain,
        forecast=forecast,
        curves=tuple(_validation_curves(trials)),
        warnings=(*warnings, *(note for note in own.notes if note not in told)),
        notes=(*rows.notes, *told),
        subject=repr(rows).splitlines()[0].removeprefix("Dataset: "),
    )


def _exam(
    model: Any, data: Data, cv: Any, metric: MetricLike, seed: int, n_jobs: int | None
) -> Exam:
    """Ten folds for few rows and five for more; of those, no more than a large table needs."""
    chosen = cv
    if cv is None and isinstance(data, Dataset) and not data.ordered:
        units = len(data) if data.groups is None else len(pd.unique(data.kin))
        chosen = 10 if units >= 10 and len(data) <= 500 else None
    if isinstance(data, Dataset | Split):
        have = len(data) if isinstance(data, Dataset) else len(data.train) + len(data.cv or ())
        if have < LEAST_ROWS:
            raise InputError(
                f"Too few rows: a diagnosis needs {LEAST_ROWS} rows or more, not {have}."
            )
    exam = set_exam([model], data, chosen, metric, seed, n_jobs)
    rows, folds = exam.data, exam.folds
    if len(rows.classes) == 1:
        raise InputError(f"The target is {rows.y[0]} in every row, so there is nothing to predict.")
    if cv is None and not rows.ordered and rows.groups is None:
        rarest = np.bincount(rows.codes).min() if rows.task == "classification" else len(rows)
        quick = type(model) in (Linear, Logistic) and (
            rows.task == "regression" or len(rows.classes) < 5
        )
        share = max((20_000 if quick else 4000) / len(rows), 100 / rarest)
        folds = folds[: int(np.ceil(min(share, 1) * len(folds)))]
    return replace(exam, folds=folds)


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
    for share in (0.15, 0.3, 0.5, 0.75) if type(model) in OURS else (0.2, 0.45):
        if (size := int(share * most)) >= least and size not in sizes:
            try:
                smaller = score([model], replace(exam, folds=shrink(rows, folds, [size], 0)))
            except InputError:  # too few rows for this model, such as fewer than its neighbours
                continue
            sizes.append(size)
            errors.append((smaller.train[0], smaller.cv[0]))
    train, cv = exam.metric.quoted(np.swapaxes([*errors, (own.train[0], own.cv[0])], 0, 1))
    last = round(np.mean([len(fold.train) for fold in folds]))
    return Curve("m", (*sizes, last), train, cv, _exam=exam)


def _with_trees(trials: Trials) -> Trials:
    scores, trees = trials.scores, boosted_trees(trials.scores.exam.data)
    # On few rows, threads only wait for each other.
    with _threads().limit(limits=1 if len(scores.exam.data) < 20_000 else None, user_api="openmp"):
        try:
            scored = score([trees], scores.exam, [CV])
        except InputError:  # such as labels that only our models take; the other references stand
            return trials
    candidates = [*trials.candidates, Candidate(trees)]
    return replace(trials, candidates=candidates, scores=scores.joined([scored]))


def _validation_curves(trials: Trials) -> Iterator[Curve]:
    """A curve for each of the model's settings that was varied alone."""
    own, lines = trials.candidates[0].model.get_params(), {}  # type: ignore[var-annotated]
    for i in trials.offered:
        changed = trials.candidates[i].shape | trials.candidates[i].turned
        if len(changed) == 1 and (name := next(iter(changed))) in own:
            first = tuple(own[name]) if np.iterable(own[name]) else own[name]
            lines.setdefault(name, {first: 0})[changed[name]] = i
    for name, line in lines.items():
        if len(line) > 2 and name != "keep":
            values = sorted(line, key=lambda value: (value is None, value))
            at, scores = [line[value] for value in values], trials.scores
            errors = map(scores.exam.metric.quoted, (scores.train[at], scores.cv[at]))
            yield Curve(name.rpartition("__")[2], tuple(values), *errors, _exam=scores.exam)
