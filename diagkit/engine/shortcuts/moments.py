"""The normal equations of many large folds, from one reading of the rows that they share.

Each fold standardises by its own rows, so no two have the same terms. But a product of columns that
were shifted and scaled is a weighted sum of products of the columns as they were. So a fold's terms
are Z = W Tᵀ, where W is the same for all folds and T is a small matrix, and ZᵀZ = T (WᵀW) Tᵀ.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import binom

from diagkit.course import Array
from diagkit.course.linear import CONDITION
from diagkit.course.terms import FLAT, MAX_CELLS, standardise
from diagkit.engine.shortcuts.jobs import Job, Predicted, batched, grouped
from diagkit.engine.shortcuts.ridge_path import IllConditioned, shifted_solve, weights

MANY_ROWS, ROWS_PER_TERM = 10_000, 100
"""With fewer rows than these, nothing is gained."""
TOGETHER = 10
"""The most folds that share a reading. They cut the rows into up to 2¹⁰ sets."""
CHUNK_CELLS = 100_000


def predictions(job: Job) -> Iterator[Predicted]:
    m, p = len(job.X), job.terms.size
    large = len(job.folds) > 1 and max(MANY_ROWS, ROWS_PER_TERM * p) <= m <= MAX_CELLS / p
    if not large or job.terms.recipe.tame or job.terms.picks or np.isnan(job.X.sum()):
        return
    moments = Moments(job)
    for batch in _overlapping(job):
        try:
            theta = moments.weights([job.folds[k].train for k in batch])
        except IllConditioned:
            continue
        for k, outputs in zip(batch, moments.outputs(theta), strict=True):
            train, cv = (outputs.take(rows, axis=-1)[None] for rows in job.folds[k])
            yield Predicted(list(job.models), [k], train, cv)


def _overlapping(job: Job) -> Iterator[list[int]]:
    """Batches of folds with many rows in common: those of one learning curve, or else any."""
    curves = grouped(job.folds, lambda k: id(job.folds[k].cv))
    for alike in curves if len(curves) < len(job.folds) else [list(job.folds)]:
        # A batch's predictions should take no more memory than W would.
        yield from batched(alike, min(TOGETHER, 1 + job.terms.size // len(job.models)))


class Moments:
    """Sums of products of W, the terms of the columns as standardised by all the rows."""

    def __init__(self, job: Job) -> None:
        self.job, self.X, self.level = job, job.X.copy(order="F"), job.Y.mean()
        self.y = job.Y[0] - self.level
        standardise(self.X)
        self.size = 1 + job.terms.size
        self.step = max(1000, CHUNK_CELLS // self.size)

    def weights(self, trains: Sequence[Array]) -> Array:
        """Each model's weights for W, in folds with these training rows."""
        WW, yW = self._sums(trains)
        m = np.array([len(train) for train in trains])[:, None]
        if (WW[:, 0, :1] != m).any():  # a row that is listed twice was counted once
            raise IllConditioned
        T = self._standardising(WW, m)
        ZZ, yZ = T @ WW @ T.mT, yW @ T.mT
        # Terms of W cancel in Z, which makes the rounding errors this many times as large.
        sizes = np.sqrt(WW.diagonal(axis1=1, axis2=2) / m)
        worse = np.vecdot(np.abs(T), sizes[:, None]).max() ** 2

        def solve(p: int, lams: Array) -> Array:
            own = slice(1, 1 + p)
            return shifted_solve(ZZ[:, own, own], yZ[..., own], lams, CONDITION / worse)

        theta = weights(self.job, solve, len(trains))
        theta[..., 0] = self.level + yZ[..., 0] / m
        return theta @ T

    def outputs(self, theta: Array) -> Array:
        """W θ for every row."""
        flat = theta.reshape(-1, self.size)
        values = np.empty((len(flat), len(self.y)))
        for at in range(0, len(self.y), self.step):
            chunk = slice(at, at + self.step)
            np.matmul(flat, self.job.terms.multiply(self.X[chunk]).T, out=values[:, chunk])
        return values.reshape(*theta.shape[:-1], -1)

    def _sums(self, trains: Sequence[Array]) -> tuple[Array, Array]:
        """WᵀW and yᵀW over each fold's training rows."""
        WW = np.zeros((len(trains), self.size, self.size))
        yW = np.zeros((len(trains), 1, self.size))
        for rows, folds in self._shared_rows(trains):
            W = self.job.terms.multiply(self.X.T.take(rows, axis=1).T)
            WW[folds] += W.T @ W
            yW[folds] += self.y[rows] @ W
        return WW, yW

    def _shared_rows(self, trains: Sequence[Array]) -> Iterator[tuple[Array, Array]]:
        """A few rows at a time, with the folds that train on them."""
        bits = 1 << np.arange(len(trains), dtype=np.int16)
        users = np.zeros(len(self.y), np.int16)  # for each row, a bit for each fold that has it
        for bit, train in zip(bits, trains, strict=True):
            users[train] += bit
        order = np.argsort(users, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(users[order])) + 1):
            folds = np.flatnonzero(users[rows[0]] & bits)
            if len(folds):
                for at in range(0, len(rows), self.step):
                    yield rows[at : at + self.step], folds

    def _standardising(self, WW: Array, m: Array) -> Array:
        """T: for each fold, the matrix that turns W's terms into the fold's own."""
        n, means = self.X.shape[1], WW[:, 0] / m
        powers = np.array([[term.count(j) for j in range(n)] for term in self.job.terms.factors])
        term, divisor = np.nonzero([(powers <= each).all(axis=1) for each in powers])
        # The binomial theorem, column by column: (x − μ)ᵃ = Σ C(a, b) (−μ)ᵃ⁻ᵇ xᵇ. Scaling a column
        # only scales its terms, which are standardised next in any case.
        a, b, mu = powers[term], powers[divisor], means[:, None, 1 : 1 + n]
        T = np.zeros_like(WW)
        T[:, term, divisor] = binom(a, b).prod(axis=-1) * ((-mu) ** (a - b)).prod(axis=-1)
        T[:, 1:, 0] -= np.vecdot(T[:, 1:], means[:, None])
        variances = np.vecdot(T @ WW, T) / m
        if variances.min() < FLAT:
            raise IllConditioned
        return self.job.terms.damp(T.mT / np.sqrt(variances)[:, None]).mT
