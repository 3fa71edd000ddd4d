"""`course.logistic.descend` for many λ, degrees and folds.

Each fit starts from a neighbour's answer and curvature: those of the last λ, fold or degree. Small
folds go downhill together, since the sum of their costs is lowest where each of them is.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from diagkit.course import Array
from diagkit.course.logistic import descend, hessian, log_loss, narrowed, probabilities
from diagkit.engine.shortcuts.jobs import Job, Predicted

ROWS_PER_TERM = 100
"""Folds with more rows than this have nearly the same curvature."""
MAX_COUPLED = 200
"""Up to so many weights, the curvature between classes is worth measuring."""
CHUNK_CELLS = 200_000


def predictions(job: Job) -> Iterator[Predicted]:
    # From the last stack, by the number of terms: θ and the curvature per row at the largest λ.
    answers: dict[int, Array] = {}
    curvatures: dict[int, Array] = {}
    for folds, all_terms, Y, Z_cv in job.stacks():
        lower_degree, m = None, Y.shape[-1]
        for p, path in job.paths():
            Z, restore = narrowed(all_terms[..., : 1 + p])
            large = len(folds) == 1 and m > ROWS_PER_TERM * p
            theta = _start(answers.get(p, lower_degree), Z, Y, p)
            curvature = Curvature(curvatures[p] * m if large and p in curvatures else None)
            for i in path:
                curvature.reuse = True
                theta, notes = descend(Z, Y, job.models[i].lam, theta, curvature)
                weights = restore(theta)
                if i == path[0]:
                    lower_degree, answers[p] = weights, weights[-1:]
                    if large and curvature.last is not None:
                        curvatures[p] = curvature.last / m
                train, cv = (probabilities(weights @ z[..., : 1 + p].mT) for z in (all_terms, Z_cv))
                yield Predicted([i], folds, train[:, None], cv[:, None], notes)


def _start(near: Array | None, Z: Array, Y: Array, p: int) -> Array:
    """`near`, padded with zeros, if that is better than all zeros."""
    zeros = np.zeros((len(Z), Y.shape[1], Z.shape[-1]))
    if near is None or Z.shape[-1] < 1 + p:  # narrowed terms have weights of their own
        return zeros
    theta = zeros.copy()
    theta[..., : near.shape[-1]] = near
    loss_of_zeros = Y[:, 0].size * np.log(max(Y.shape[1], 2))
    return theta if log_loss(theta @ Z.mT, Y)[0] < loss_of_zeros else zeros


class Curvature:
    """Stands in for `hessian`. When told to `reuse`, it gives its last answer once more."""

    def __init__(self, last: Array | None) -> None:
        self.last, self.reuse = last, False

    def __call__(self, theta: Array, Z: Array) -> Array:
        if self.last is None or not self.reuse:
            coupled = theta.shape[1] > 1 and theta[0].size <= MAX_COUPLED
            measure = _coupled_hessian if coupled else hessian
            step = max(256, CHUNK_CELLS // theta.size)  # a chunk stays in the processor's cache
            self.last = measure(theta, Z[:, :step])
            for at in range(step, Z.shape[1], step):
                self.last += measure(theta, Z[:, at : at + step])
        self.reuse = False
        return self.last


def _coupled_hessian(theta: Array, Z: Array) -> Array:
    """One matrix for all classes. Its block for classes j and k is Zᵀ diag(hⱼ([j = k] − hₖ)) Z."""
    folds, classes, p = theta.shape
    weighted = probabilities(theta @ Z.mT)[:, :, None] * Z.mT[:, None]
    flat = weighted.reshape(folds, classes * p, -1)
    H, own = -(flat @ flat.mT), flat @ Z
    for k in range(classes):
        block = slice(k * p, (k + 1) * p)
        H[:, block, block] += own[:, block]
    H[:, ::p, ::p] += 1  # pins down the sum of the intercepts, which the loss leaves free
    return H[:, None]
