"""Models that do well on most tables, and how much of them a table can afford."""

from __future__ import annotations

from math import comb
from typing import Any

from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.pipeline import make_pipeline

from diagkit.advice import tuning
from diagkit.advice.candidates import Candidate
from diagkit.course import Dataset
from diagkit.course.terms import Columns
from diagkit.engine.estimators import Linear, Logistic
from diagkit.engine.powers import Powers


def penalties(data: Dataset) -> list[float]:
    """The λs worth trying, which reach lower the more rows there are to pin the weights down."""
    if data.task == "regression":
        return [*tuning.LAMS, *tuning.TINY_LAMS]
    if len(data) > tuning.MANY_ROWS:
        return list(tuning.COARSE_LAMS)
    return [lam for lam in tuning.LAMS if lam >= min(tuning.WEAKEST / len(data) ** 2, 1)]


def gentle(data: Dataset, kinds: Columns) -> list[dict[str, Any]]:
    """Terms that bend without swinging wildly: a line, curves for each column, and products."""
    columns = sum(kinds)
    recipes: list[dict[str, Any]] = [{"degree": 1}]
    if 0 < kinds.numbers <= tuning.MAX_TERMS / 2 and columns > 1:
        recipes.append(tuning.CURVES)
    if affordable(data, columns, 2):
        recipes.append(tuning.PAIRS)
    elif columns > tuning.BEST_PAIRS["keep"]:
        recipes.append(tuning.BEST_PAIRS)
    for degree, damping in tuning.DAMPING_BY_DEGREE.items():
        if affordable(data, columns, degree, long_shot=True):
            recipes.append({"degree": degree, "damping": damping})
    usual = {"products": True, "damping": 1.0, "tame": True, "keep": None}
    return [usual | recipe for recipe in recipes]


def affordable(data: Dataset, columns: int, degree: int, long_shot: bool = False) -> bool:
    """Whether a full polynomial has few enough terms to try."""
    terms, most = comb(columns + degree, degree), float(tuning.MAX_TERMS)
    if long_shot:
        rows = max(len(data), tuning.FEW_TERMS)
        most = min(most / 2, rows if data.task == "regression" else rows / 2)
    return terms <= most and terms * len(data) <= tuning.MAX_CELLS


def polynomials(data: Dataset, kinds: Columns) -> list[Candidate]:
    """The course's best-behaved models, to show what can be reached."""
    kind = Linear if data.task == "regression" else Logistic
    return [
        Candidate(kind(lam=lam, **recipe), lam=lam, offered=False)
        for recipe in gentle(data, kinds)
        for lam in penalties(data)
    ]


def boosted_trees(data: Dataset) -> Candidate:
    """A reference that can find what no polynomial does, with smaller trees on few rows."""
    classes = len(data.classes) if data.task == "classification" else 0
    kind = HistGradientBoostingClassifier if classes else HistGradientBoostingRegressor
    if len(data) < tuning.SMALL_TREE_ROWS:
        size = tuning.SMALL_TREES
    elif classes > tuning.MANY_FOR_TREES:
        size = {"max_iter": tuning.ROUNDS_FOR_MANY}
    else:
        size = {"max_iter": tuning.ROUNDS}
    model = make_pipeline(Powers(), kind(**tuning.TREES, **size))
    return Candidate(model, offered=False, label="boosted trees")
