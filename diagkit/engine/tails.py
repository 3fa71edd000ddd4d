"""The risk that no cv row shows: a polynomial blows up on a row further out than any so far."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtri
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import PolynomialFeatures

from diagkit.course.dataset import Table
from diagkit.course.model import Polynomial
from diagkit.engine.powers import Powers

STRETCH, MOST = 3, 4
"""The interval's top rises with the farthest row to this power, and by at most e to the MOST."""


def _swings(model: Any) -> bool:
    if isinstance(model, Pipeline):
        *steps, (_, last) = model.steps
        return any(_swings(step) for _, step in steps) and "fit_intercept" in last.get_params()
    polynomial = isinstance(model, Polynomial | Powers | PolynomialFeatures)
    return polynomial and np.max(model.degree) > 1 and not getattr(model, "tame", False)


def farthest(X: Table) -> float:
    """The largest squared Mahalanobis distance of a row, over what a normal cloud would give."""
    numbers = pd.DataFrame(X).select_dtypes("number").iloc[:20_000].astype(float)
    numbers = numbers.loc[:, numbers.nunique() > 2]
    if numbers.empty:
        return 1.0
    U, s, _ = np.linalg.svd(((numbers - numbers.mean()) / numbers.std()).fillna(0), False)
    m, n = (U := U[:, s > 1e-8 * s[0]]).shape
    return float(m * np.vecdot(U, U).max() / chdtri(n, 1 / m))


def overshoot(model: Any, X: Table, train: float, cv: float) -> float:
    """How much further up, on a log scale, the interval of a squared cv error must reach.

    It takes both columns with long tails, and a fit loose enough to leave a gap.
    """
    if not (_swings(model) and 0 < train < cv):
        return 0.0
    return float(np.clip(STRETCH * np.log(farthest(X)) * min(np.log(cv / train), 1), 0, MOST))
