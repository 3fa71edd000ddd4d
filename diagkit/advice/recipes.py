"""Which λs and polynomials are worth trying on a table."""

from __future__ import annotations

from math import comb
from typing import Any

from diagkit.advice import tuning
from diagkit.course import Dataset
from diagkit.course.terms import Columns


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
