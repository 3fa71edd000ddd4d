"""From columns to the terms that a model weighs: standardise, multiply out, standardise again.

X has a row for each example. Rows are axis −2 and columns axis −1, so the same code also serves a
stack of such tables, each with statistics of its own.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from math import comb
from typing import NamedTuple

import numpy as np

from diagkit.course.arrays import Array
from diagkit.errors import InputError, amount, whole

MAX_TERMS = 20_000
MAX_CELLS = 100_000_000
FLAT = 1e-9
"""A product of standardised columns that varies by less than this is constant."""


@dataclass(frozen=True)
class Recipe:
    """Which terms to make. `Linear` explains each setting."""

    degree: int = 1
    products: bool = True
    damping: float = 1.0
    tame: bool = False
    keep: int | None = None

    def __post_init__(self) -> None:
        whole("degree", self.degree)
        if not amount("damping", self.damping):
            raise InputError("damping must be above 0. Use 1 to penalise every degree alike.")
        if self.keep is not None:
            whole("keep", self.keep)


class Columns(NamedTuple):
    """How many columns hold numbers; then 0/1 for a category; then 0/1 for a missing number."""

    numbers: int
    categories: int = 0
    flags: int = 0


class Terms:
    """The terms of a recipe, with what the training rows said about them."""

    def __init__(self, recipe: Recipe, columns: Columns) -> None:
        self.recipe, self.numbers, self.columns = recipe, columns.numbers, sum(columns)
        # Flags are never multiplied, and a 0/1 column squared would be itself again.
        self.multiplied = self.columns - columns.flags if recipe.products else columns.numbers
        self.picks = False
        if recipe.keep is not None and recipe.keep < self.columns:
            self.picks, self.columns, self.multiplied = True, recipe.keep, recipe.keep
        self.size = self.count(recipe.degree)
        if self.size > MAX_TERMS:
            raise InputError(
                f"Degree {recipe.degree} on {self.columns:,} columns needs {self.size:,} terms; "
                f"the limit is {MAX_TERMS:,}. Lower the degree, use fewer columns, or set "
                "products=False."
            )

    def fit_transform(self, X: Array, Y: Array) -> Array:
        """Z for the training rows: a column of ones, then the terms. Only `keep` looks at Y."""
        X = _copy(X)
        self.first = standardise(X)
        if self.recipe.tame:
            squash(X[..., : self.numbers])
            self.again = standardise(X)
            self.range = X.min(axis=-2, keepdims=True), X.max(axis=-2, keepdims=True)
        if self.picks:
            self.picked = strongest(X, Y, self.columns)
            X = np.take_along_axis(X, self.picked, axis=-1)
        Z = self.multiply(X)
        self.second = standardise(Z[..., 1 + self.columns :], FLAT)
        return self.damp(Z)

    def transform(self, X: Array) -> Array:
        """Z for new rows. They go through the same steps, with the training rows' statistics."""
        X = _copy(X)
        self.first.apply(X)
        if self.recipe.tame:
            squash(X[..., : self.numbers])
            self.again.apply(X)
            X = X.clip(*self.range)
        if self.picks:
            X = np.take_along_axis(X, self.picked, axis=-1)
        Z = self.multiply(X)
        self.second.apply(Z[..., 1 + self.columns :])
        return self.damp(Z)

    @cached_property
    def factors(self) -> list[tuple[int, ...]]:
        """For each column of Z, the columns of X that it multiplies: x₀²·x₃ is (0, 0, 3).

        They are in order of degree, so the terms of a lower degree are the first of them.
        """
        factors = [(), *((j,) for j in range(self.columns))]
        for degree in range(2, self.recipe.degree + 1):
            if self.recipe.products:
                factors += combinations_with_replacement(range(self.multiplied), degree)
            else:
                factors += [(j,) * degree for j in range(self.multiplied)]
        return factors

    def count(self, degree: int) -> int:
        """How many terms there are up to `degree`, without the constant."""
        n = self.multiplied
        monomials = comb(n + degree, n) - 1 if self.recipe.products else n * degree
        return monomials + self.columns - n

    def multiply(self, X: Array) -> Array:
        """The constant, the columns, and their powers and products."""
        refuse_too_large(X[..., 0].size, self.size)
        Z = np.empty((1 + self.size, *X.shape[:-1]))  # a term at a time, so the terms come first
        Z[0], Z[1 : 1 + self.columns] = 1, np.moveaxis(X, -1, 0)
        place = {term: k for k, term in enumerate(self.factors)}
        for term in self.factors[1 + self.columns :]:
            np.multiply(Z[place[term[:-1]]], Z[place[term[-1:]]], out=Z[place[term]])
        return np.moveaxis(Z, 0, -1)

    def damp(self, Z: Array) -> Array:
        """Dividing a term by √k multiplies the penalty on its effect by k."""
        if self.recipe.damping != 1:
            above_first = np.array([max(len(term) - 1, 0) for term in self.factors])
            Z /= self.recipe.damping ** (above_first / 2)
        return Z

    def names(self, columns: list[str]) -> list[str]:
        """The terms' names, given those of the columns."""
        if self.picks:
            columns = [columns[j] for j in self.picked.ravel()]

        def power(j: int, exponent: int) -> str:
            return columns[j] if exponent == 1 else f"{columns[j]}^{exponent}"

        return [
            "·".join(power(j, term.count(j)) for j in sorted(set(term)))
            for term in self.factors[1:]
        ]


def _copy(X: Array) -> Array:
    """A copy whose columns each lie together in memory, which makes their sums quick and exact."""
    return X.mT.copy().mT


class Scaling(NamedTuple):
    """Each column's mean, and 1 over its standard deviation, in the training rows."""

    mean: Array
    factor: Array

    def apply(self, X: Array) -> None:
        """Replace each x by (x − μ)/σ, in place. A gap takes the mean."""
        X -= self.mean
        X[np.isnan(X)] = 0
        X *= self.factor


def standardise(X: Array, flat: float = 0.0) -> Scaling:
    """Give each column mean 0 and deviation 1, in place. A constant column becomes 0."""
    m = X.shape[-2]
    mean = X.sum(axis=-2, keepdims=True) / m
    if np.isnan(mean).any():
        gaps = np.isnan(X)
        known = m - gaps.sum(axis=-2, keepdims=True)
        mean = np.nansum(X, axis=-2, keepdims=True) / np.maximum(known, 1)
        np.copyto(X, mean, where=gaps)
    X -= mean
    deviation = np.sqrt(np.vecdot(X.mT, X.mT) / m)[..., None, :]
    rounding = 1e-14 * np.abs(mean)
    factor = 1 / np.where(deviation > flat + rounding, deviation, np.inf)
    X *= factor
    return Scaling(mean, factor)


def squash(z: Array) -> None:
    """Pull in far values, in place: z/√(1 + |z|/2) is z near the mean, and a root far from it."""
    z /= np.sqrt(1 + np.abs(z) / 2)


def strongest(X: Array, Y: Array, keep: int) -> Array:
    """The `keep` standardised columns that correlate most with the targets Y (outputs, rows)."""
    covariances = (Y - Y.mean(axis=-1, keepdims=True)) @ X
    strength = (covariances**2).sum(axis=-2, keepdims=True)
    return np.sort(np.argsort(-strength, kind="stable")[..., :keep])


def refuse_too_large(rows: int, terms: int) -> None:
    if rows * terms > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows × {terms:,} terms is over the limit of {MAX_CELLS:,} numbers. "
            "Use a random sample of the rows, fewer columns or a lower degree."
        )
