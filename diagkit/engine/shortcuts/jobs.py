"""What every shortcut shares: one encoding of the table, and one set of terms for many models."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from diagkit.course import Array, Dataset, Fold
from diagkit.course.model import Polynomial, indicators
from diagkit.course.terms import Terms
from diagkit.engine.encoding import Encoder
from diagkit.engine.metrics import Needs

STACK_CELLS = 300_000
"""Folds are fitted together while their terms fit in the processor's cache."""
MAX_OUTPUTS = 25_000_000
"""So many predictions at most are made together, which bounds the memory of a long sweep."""
T = TypeVar("T")


class Predicted(NamedTuple):
    """What the models at some positions predict, on the folds at some positions.

    `train` and `cv` have the shape (folds, models, rows), or (folds, models, classes, rows). For
    one model on one fold, `also` may hold each kind of prediction that it gives for the cv rows.
    """

    models: list[int]
    folds: list[int]
    train: Array
    cv: Array
    notes: Sequence[str] = ()
    also: dict[Needs, Array] | None = None


class Stack(NamedTuple):
    """Folds of one size, as arrays whose first axis is the fold."""

    folds: list[int]
    Z: Array
    Y: Array
    Z_cv: Array


class Job(NamedTuple):
    """Models that differ only in degree and λ, and folds, each under its position.

    `terms` are those of the highest degree. Y has the shape (outputs, rows).
    """

    models: dict[int, Polynomial]
    folds: dict[int, Fold]
    terms: Terms
    X: Array
    Y: Array

    def paths(self) -> Iterator[tuple[int, list[int]]]:
        """For each degree from the lowest, its number of terms and its models by falling λ."""
        order = sorted(self.models, key=lambda i: (self.models[i].degree, -self.models[i].lam))
        for path in grouped(order, lambda i: self.models[i].degree):
            yield self.terms.count(self.models[path[0]].degree), path

    def stacks(self) -> Iterator[Stack]:
        """Every fold's terms, with small folds stacked so that one call of NumPy serves many."""
        for alike in grouped(self.folds, lambda k: tuple(map(len, self.folds[k]))):
            rows = sum(map(len, self.folds[alike[0]]))
            for chosen in batched(alike, STACK_CELLS // (rows * self.terms.size)):
                train = np.array([self.folds[k].train for k in chosen])
                cv = np.array([self.folds[k].cv for k in chosen])
                Y = self.Y.take(train, axis=1).swapaxes(0, 1)
                Z = self.terms.fit_transform(self._rows(train), Y)
                yield Stack(chosen, Z, Y, self.terms.transform(self._rows(cv)))

    def _rows(self, positions: Array) -> Array:
        """X[positions], taken column by column, as that is how X lies in memory."""
        return self.X.T.take(positions, axis=1).transpose(1, 2, 0)


def jobs(models: dict[int, Polynomial], data: Dataset, folds: Sequence[Fold]) -> Iterator[Job]:
    """The work of fitting these models, on every fold whose training rows hold every class."""
    usable, Y = dict(enumerate(folds)), data.y[None]
    if data.task == "classification":
        Y = indicators(data.codes, len(data.classes))
        rows_of = {
            k: np.bincount(data.codes[fold.train], minlength=len(data.classes))
            for k, fold in usable.items()
        }
        usable = {k: fold for k, fold in usable.items() if rows_of[k].all()}
    recipes = {i: model.recipe() for i, model in models.items()}
    lowered = {recipe: replace(recipe, degree=1) for recipe in set(recipes.values())}
    for encoder, served in _encoders(data, usable):
        X = encoder.encode(data.X)
        for family in grouped(models, lambda i: lowered[recipes[i]]):
            for chosen in batched(family, MAX_OUTPUTS // Y.size):
                highest = max((recipes[i] for i in chosen), key=lambda recipe: recipe.degree)
                terms = Terms(highest, encoder.kinds)
                yield Job({i: models[i] for i in chosen}, served, terms, X, Y)


def _encoders(data: Dataset, folds: dict[int, Fold]) -> Iterator[tuple[Encoder, dict[int, Fold]]]:
    """Encoders, each with the folds that it serves.

    One usually serves all: a value that a fold's training rows lack gives a constant column, which
    is ignored. But which values are the commonest must be learnt from the training rows.
    """
    encoder = Encoder.learn(data.X)
    if encoder.complete:
        yield encoder, folds
    else:
        for k, fold in folds.items():
            yield Encoder.learn(data.X.iloc[fold.train]), {k: fold}


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    """The items, in one list for each key."""
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def batched(items: list[T], most: int) -> list[list[T]]:
    """The items, in lists of up to `most`, and of at least one."""
    most = max(most, 1)
    return [items[at : at + most] for at in range(0, len(items), most)]
