"""Regularized logistic regression, for two or more classes.

θ has a row for each class, and scores, h and Y have a row for each class and a column for each
example. Two classes need only the second's row. As in `terms`, the functions also take stacks.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from diagkit.course.arrays import Array, as_rows
from diagkit.course.descent import UNFINISHED, Divide, minimise
from diagkit.course.model import Classifier, Polynomial

LEAST_LAM = 1e-8
SEPARABLE = (
    "A class can be separated perfectly in the training rows, so at λ = 0 the cost has no minimum "
    f"and the weights would grow for ever. They are capped by a penalty of λ = {LEAST_LAM:g}."
)
MAX_SCORE = 700
"""The exponential of more than this would overflow."""


class Logistic(Classifier, Polynomial):
    """Logistic regression, h = 1/(1 + e^−(θ₀ + θ₁z₁ + … + θₚzₚ)), fitted by minimising

        J(θ) = −1/m Σ [y log h + (1 − y) log(1 − h)]  +  λ/(2m) Σ θⱼ², for j ≥ 1.

    More than two classes each get their own θ, and share one softmax.

    Parameters
    ----------
    degree : int
        The highest degree of a term z. The terms are made as in `Linear`.
    lam : float
        λ, the weight of the penalty. Below 1e-8 it acts as 1e-8, which caps the weights when the
        classes are separable; `notes_` says when that happened.
    products, damping, tame, keep
        As in `Linear`.

    Examples
    --------
    >>> model = Logistic().fit([[1], [2], [3], [4]], ["no", "no", "yes", "yes"])
    >>> model.predict([[0], [5]]).tolist()
    ['no', 'yes']
    """

    def __init__(
        self,
        degree: int = 1,
        lam: float = 1.0,
        *,
        products: bool = True,
        damping: float = 1.0,
        tame: bool = False,
        keep: int | None = None,
    ) -> None:
        super().__init__(degree, lam, products=products, damping=damping, tame=tame, keep=keep)

    def fit(self, X: Any, y: Any) -> Self:
        """Find `theta_`: the intercept, then each term's weight. Over two classes, a row each."""
        X = as_rows(X)
        Y = self._targets(y, len(X))
        # Only for speed: with far more terms than rows, fewer stand in for them until `restore`.
        Z, restore = narrowed(self._training_terms(X, Y))
        # No formula gives θ, so it goes downhill from 0: see `cost` in course.logistic.
        theta, self.notes_ = descend(Z, Y, self.lam, start=np.zeros((len(Y), Z.shape[1])))
        self.theta_ = restore(theta)[0] if len(Y) == 1 else restore(theta)
        return self

    def predict_proba(self, X: Any) -> Array:
        """For each row, the probability of each of `classes_`."""
        Z = self._new_terms(X)
        return probabilities(np.atleast_2d(self.theta_) @ Z.T).T


def probabilities(scores: Array) -> Array:
    """Each class's probability: the sigmoid of one row of scores, or the softmax of several."""
    if scores.shape[-2] == 1:
        h = 1 / (1 + np.exp(np.minimum(-scores, MAX_SCORE)))
        return np.concatenate([1 - h, h], axis=-2)
    odds = np.exp(scores - scores.max(axis=-2, keepdims=True))
    return odds / odds.sum(axis=-2, keepdims=True)


def log_loss(scores: Array, Y: Array) -> tuple[float, Array]:
    """The total log loss, and its slope along each score, which is h − y.

    It is worked out from the scores, since an h near 0 or 1 has lost its digits.
    """
    if scores.shape[-2] == 1:
        sign = 1 - 2 * Y
        against = sign * scores  # the log of the odds against the true class
        odds = np.exp(np.minimum(against, MAX_SCORE))
        loss = np.maximum(np.log1p(odds), against)
        return loss.sum(), sign * odds / (1 + odds)
    scores = scores - scores.max(axis=-2, keepdims=True)
    odds = np.exp(scores)
    total = odds.sum(axis=-2, keepdims=True)
    return np.log(total).sum() - np.vdot(scores, Y), odds / total - Y


def cost(theta: Array, Z: Array, Y: Array, lam: float) -> tuple[float, Array]:
    """m·J(θ), which is lowest where J is, and its gradient, (h − y)Z + λθ."""
    loss, residual = log_loss(theta @ Z.mT, Y)
    penalised = theta.copy()
    penalised[..., 0] = 0  # the intercept is free
    return loss + lam / 2 * np.vdot(penalised, penalised), residual @ Z + lam * penalised


def hessian(theta: Array, Z: Array) -> Array:
    """The curvature of the log loss along each row of θ: Zᵀ diag(h(1 − h)) Z."""
    h = probabilities(theta @ Z.mT)[..., -theta.shape[-2] :, :]
    weighted = (Z * root[..., None] for root in np.moveaxis(np.sqrt(h * (1 - h)), -2, 0))
    return np.stack([each.mT @ each for each in weighted], axis=-3)


def descend(
    Z: Array,
    Y: Array,
    lam: float,
    start: Array,
    curvature: Callable[[Array, Array], Array] = hessian,
) -> tuple[Array, tuple[str, ...]]:
    """The θ with the lowest cost, and notes on the search."""
    m, p = Z.shape[-2:]
    used = max(lam, LEAST_LAM)
    theta, shortfall = minimise(
        lambda theta: cost(theta, Z, Y, used),
        start,
        tolerance=1e-10,
        newton=lambda theta: _dividing_by(curvature(theta, Z), used, p),
        every=(2 if m < 2000 else 5) + p // 20,  # about what measuring costs, in steps
    )
    notes = [UNFINISHED] if shortfall > 1e-6 else []
    if lam < LEAST_LAM:
        _, residual = log_loss(theta @ Z.mT, Y)
        if (np.abs(residual).max(axis=-1) < 0.01).any():
            notes.append(SEPARABLE)
    return theta, tuple(notes)


def _dividing_by(H: Array, lam: float, p: int) -> Divide:
    """Newton's step: the gradient over the curvature of the loss, H, and of the penalty."""
    size = H.shape[-1]
    penalty = np.where(np.arange(size) % p == 0, 0, lam)
    diagonal = H.diagonal(axis1=-2, axis2=-1)
    # A trace more on the diagonal keeps the matrix invertible.
    inverse = np.linalg.inv(H + np.eye(size) * (penalty + 1e-11 * diagonal + 1e-12)[..., None])

    def divide(gradient: Array) -> Array:
        step = (inverse @ gradient.reshape(*H.shape[:-1], 1)).reshape(gradient.shape)
        if step.shape[-2] > 1:  # a shift that all classes share changes no probability
            step -= step.mean(axis=-2, keepdims=True)
        return step

    return divide


def narrowed(Z: Array) -> tuple[Array, Callable[[Array], Array]]:
    """Z with about as many terms as rows at most, and a function that turns its θ into Z's.

    The best θ lies in the span of the rows, so m rotated terms can stand for any number.
    """
    if Z.shape[-1] <= 1.3 * Z.shape[-2]:
        return Z, np.asarray
    terms = Z[..., 1:]
    squares, U = np.linalg.eigh(terms @ terms.mT)  # so terms = U diag(s) Vᵀ, with s² = squares
    real = squares > squares[..., -1:] * 1e-13
    s = np.sqrt(np.where(real, squares, 0))[..., None, :]

    def restore(theta: Array) -> Array:
        weights = theta[..., 1:] / np.where(s > 0, s, np.inf) @ U.mT @ terms
        return np.concatenate([theta[..., :1], weights], axis=-1)

    return np.concatenate([Z[..., :1], U * s], axis=-1), restore
