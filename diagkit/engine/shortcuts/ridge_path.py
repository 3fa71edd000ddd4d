"""`course.linear.ridge` for many λ and degrees at once.

One factorisation serves every λ, and the ZᵀZ of a lower degree is a corner of a higher one's.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from diagkit.course import Array
from diagkit.course.linear import CONDITION, shrinkage
from diagkit.engine.shortcuts.jobs import Job, Predicted

FEW = 4
"""Up to this many λ, solving for each is quicker than one eigendecomposition."""


def predictions(job: Job) -> Iterator[Predicted]:
    for stack in job.stacks():
        intercept = stack.Y.mean(axis=-1, keepdims=True)
        theta = weights(job, _solver(stack.Z[..., 1:], stack.Y - intercept), len(stack.folds))
        theta[..., :1] = intercept
        yield Predicted(list(job.models), stack.folds, theta @ stack.Z.mT, theta @ stack.Z_cv.mT)


def weights(job: Job, solve: Callable[[int, Array], Array], folds: int) -> Array:
    """θ (folds, models, 1 + terms), from `solve(p, λs)`. It is 0 for terms that a model lacks."""
    theta = np.zeros((folds, len(job.models), 1 + job.terms.size))
    row = {i: at for at, i in enumerate(job.models)}
    for p, path in job.paths():
        lams = np.array([job.models[i].lam for i in path], dtype=float)
        theta[:, [row[i] for i in path], 1 : 1 + p] = solve(p, lams)
    return theta


def _solver(Z: Array, y: Array) -> Callable[[int, Array], Array]:
    """A function that gives θ (folds, λs, p) for the first p terms. y is (folds, 1, m)."""
    m = Z.shape[-2]
    ZZ, yZ = Z[..., :m].mT @ Z[..., :m], y @ Z[..., :m]

    def solve(p: int, lams: Array) -> Array:
        first = Z[..., :p]
        try:
            if p <= m:
                return shifted_solve(ZZ[:, :p, :p], yZ[..., :p], lams)
            # With more terms than rows, θ = Zᵀ(ZZᵀ + λI)⁻¹y has the smaller matrix.
            # The terms and y have mean 0, so adding 1 to each entry changes nothing but the
            # eigenvalue along the constant, which would be 0.
            return shifted_solve(first @ first.mT + 1, y, lams) @ first
        except IllConditioned:
            U, s, Vt = np.linalg.svd(first, full_matrices=False)
            return (y @ U * shrinkage(s[:, None], lams[:, None], max(m, p))) @ Vt

    return solve


class IllConditioned(ArithmeticError):
    """Rounding would spoil the answer."""


def shifted_solve(A: Array, b: Array, lams: Array, condition: float = CONDITION) -> Array:
    """(A + λI)⁻¹ b in each fold, with a row for each λ."""
    # No eigenvalue is larger than the largest sum of a row.
    if len(lams) <= FEW and lams.min() * condition > np.abs(A).sum(axis=-1).max():
        shifted = A[:, None] + lams[:, None, None] * np.eye(A.shape[-1])
        return np.linalg.solve(shifted, b[..., None])[..., 0]
    eigenvalues, V = np.linalg.eigh(A)
    if ((eigenvalues[:, 0] + lams.min()) * condition <= eigenvalues[:, -1]).any():
        raise IllConditioned
    return (b @ V / (eigenvalues[:, None] + lams[:, None])) @ V.mT
