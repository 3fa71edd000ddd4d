"""Regularized linear regression."""

from __future__ import annotations

from typing import Any, Self

import numpy as np

from diagkit.course.arrays import Array, as_column, as_rows
from diagkit.course.model import Polynomial

CONDITION = 1e8
"""Up to this condition number, solving equations still leaves eight good digits."""


class Linear(Polynomial):
    """Polynomial regression, h = θ₀ + θ₁z₁ + … + θₚzₚ, fitted by minimising

        J(θ) = 1/(2m) Σ (h − y)²  +  λ/(2m) Σ θⱼ², for j ≥ 1.

    The terms z are the columns standardised, multiplied out and standardised again, all by the
    training rows, so units and origins make no difference. The steps are in `course.terms`.

    Where pandas and scikit-learn are installed, `engine.encoding` first turns a text column into a
    0/1 column for each of its values, and gives a missing number the mean and a flag.

    Parameters
    ----------
    degree : int
        The highest degree of a term.
    lam : float
        λ, the weight of the penalty. At 0, with more terms than rows, θ is the shortest exact fit.
    products : bool
        If false, use the powers of each column (x₁²) but no products (x₁x₂): far fewer terms.
    damping : float
        Each degree above the first multiplies a term's penalty by this.
    tame : bool
        Pull in each column's far values, and hold new rows to the training range, so that one
        outlier cannot swing a prediction.
    keep : int, optional
        Use only this many columns: those that correlate most with the training targets.

    Examples
    --------
    >>> parabola = Linear(degree=2).fit([[0], [1], [2], [3]], [0, 1, 4, 9])
    >>> parabola.predict([[5]]).round(6)
    array([25.])
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Find `theta_`: the intercept, then the weight of each term."""
        X = as_rows(X)
        y = as_column(y, "y", len(X)).astype(float)
        Z = self._training_terms(X, y[None])  # ones, then the terms; y matters only to `keep`
        # Every term has mean 0, so the best intercept is the mean of y, whatever λ is.
        intercept = y.mean()
        # The other weights are (ZᵀZ + λI)⁻¹ Zᵀy: see course.linear.ridge.
        weights = ridge(Z[:, 1:], y - intercept, self.lam)
        self.theta_ = np.array([intercept, *weights])
        return self

    def predict(self, X: Any) -> Array:
        """h for each row."""
        return self._new_terms(X) @ self.theta_


def ridge(Z: Array, y: Array, lam: float) -> Array:
    """The θ that minimises |Zθ − y|² + λ|θ|², which is (ZᵀZ + λI)⁻¹ Zᵀy.

    Examples
    --------
    >>> Z, y = np.array([[1.0], [-1.0]]), np.array([3.0, -3.0])
    >>> ridge(Z, y, lam=0), ridge(Z, y, lam=1)
    (array([3.]), array([2.]))
    """
    m, p = Z.shape
    # With more terms than rows, the same θ is Zᵀ(ZZᵀ + λI)⁻¹y, which has the smaller matrix.
    A = (Z.T @ Z if p <= m else Z @ Z.T) + lam * np.eye(min(m, p))
    eigenvalues = np.linalg.eigvalsh(A)
    if eigenvalues[0] * CONDITION > eigenvalues[-1]:
        return np.linalg.solve(A, Z.T @ y) if p <= m else Z.T @ np.linalg.solve(A, y)
    # Rounding would spoil that. With Z = U diag(s) Vᵀ, θ is also V diag(s/(s² + λ)) Uᵀy.
    U, s, Vt = np.linalg.svd(Z, full_matrices=False)
    return Vt.T @ (shrinkage(s, lam, max(m, p)) * (U.T @ y))


def shrinkage(s: Array, lam: Any, size: int) -> Array:
    """s/(s² + λ) for falling singular values s, or 0 for one that is only rounding error."""
    rounding = s[..., :1] * np.finfo(float).eps * max(size, 100)
    s = np.where(s > rounding, s, np.inf)
    return 1 / (s + lam / s)
