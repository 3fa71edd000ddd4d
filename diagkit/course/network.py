"""A small neural network for classification.

A layer is a matrix W with a row for each unit: its intercept, then a weight for each input. What a
layer puts out, A, has a row for each unit and a column for each example.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np

from diagkit.course.arrays import Array, as_rows
from diagkit.course.descent import UNFINISHED, minimise
from diagkit.course.logistic import log_loss, probabilities
from diagkit.course.model import Classifier
from diagkit.course.terms import refuse_too_large
from diagkit.errors import InputError, whole

MAX_WEIGHTS = 1_000_000
NEGLIGIBLE = 1e-6
"""Added to m·J, so that a fit whose cost is heading for 0 can still count as finished."""


class Network(Classifier):
    """Layers of tanh units, then logistic regression on the last layer, fitted by minimising

        J = mean log loss  +  λ/(2m) Σ w², over every weight but the intercepts.

    Parameters
    ----------
    hidden : tuple of int
        The number of units in each hidden layer. The first takes the standardised columns.
    lam : float
        λ, the weight of the penalty.
    seed : int
        Chooses the starting weights. Training takes at most 500 steps of L-BFGS from there.

    Examples
    --------
    >>> corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> Network(hidden=(6,), lam=0.01).fit(corners, [0, 1, 1, 0]).predict(corners)
    array([0, 1, 1, 0])
    """

    def __init__(self, hidden: Sequence[int] = (25,), lam: float = 1.0, seed: int = 0) -> None:
        self.hidden, self.lam, self.seed = hidden, lam, seed

    def fit(self, X: Any, y: Any) -> Self:
        """Find `layers_`, the weights of each layer."""
        X = as_rows(X)
        Y = self._targets(y, len(X))
        A = self._training_terms(X, Y)[:, 1:].T
        sizes = _checked_sizes(len(A), self.hidden, len(Y), len(X))
        start = random_weights(sizes, self.seed)
        # Downhill from there. The gradient comes from backpropagation: see course.network.cost.
        theta, shortfall = minimise(
            lambda theta: cost(theta, sizes, A, Y, self.lam),
            start,
            tolerance=1e-6,
            memory=20 if len(start) < 2000 else 8,  # a long memory slows a large network's steps
        )
        self.layers_ = as_layers(theta, sizes)
        if shortfall > 1e-3:
            self.notes_ = (UNFINISHED,)
        return self

    def predict_proba(self, X: Any) -> Array:
        """For each row, the probability of each of `classes_`."""
        A = self._new_terms(X)[:, 1:].T
        _, scores = forward(self.layers_, A)
        return probabilities(scores).T


def forward(layers: list[Array], A: Array) -> tuple[list[Array], Array]:
    """What goes into each layer, and the scores that come out of the last."""
    inputs = [A]
    for W in layers[:-1]:
        inputs.append(np.tanh(W[:, :1] + W[:, 1:] @ inputs[-1]))
    return inputs, layers[-1][:, :1] + layers[-1][:, 1:] @ inputs[-1]


def cost(theta: Array, sizes: list[int], A: Array, Y: Array, lam: float) -> tuple[float, Array]:
    """J with the penalty, and its gradient by backpropagation: sums over the rows, over m."""
    m, layers = A.shape[1], as_layers(theta, sizes)
    inputs, scores = forward(layers, A)
    loss, delta = log_loss(scores, Y)  # δ is the slope of the loss along each unit's sum
    gradient = np.empty_like(theta)
    for k, slope in reversed(list(enumerate(as_layers(gradient, sizes)))):
        weights = layers[k][:, 1:]
        loss += lam / 2 * np.vdot(weights, weights)
        slope[:, 0] = delta.sum(axis=1)
        slope[:, 1:] = delta @ inputs[k].T + lam * weights
        if k > 0:  # pass δ back through the weights, and through tanh, whose slope is 1 − tanh²
            delta = np.dot(weights.T, delta) * (1 - inputs[k] ** 2)
    return (loss + NEGLIGIBLE) / m, gradient / m


def random_weights(sizes: list[int], seed: int) -> Array:
    """Small and different, since units that started alike would stay alike."""
    rng = np.random.default_rng(whole("seed", seed, 0))
    layers = [
        rng.uniform(-1, 1, units * (1 + inputs)) * np.sqrt(6 / (inputs + units))
        for inputs, units in pairwise(sizes)
    ]
    return np.concatenate(layers)


def as_layers(theta: Array, sizes: list[int]) -> list[Array]:
    """One long vector of weights, seen as a matrix for each layer."""
    layers, start = [], 0
    for inputs, units in pairwise(sizes):
        end = start + units * (1 + inputs)
        layers.append(theta[start:end].reshape(units, 1 + inputs))
        start = end
    return layers


def _checked_sizes(columns: int, hidden: Any, outputs: int, rows: int) -> list[int]:
    """The width of each layer, from the input to the output."""
    hidden = hidden if np.iterable(hidden) else [hidden]
    sizes = [columns, *(whole("Each layer in hidden", units) for units in hidden), outputs]
    needed = sum(units * (1 + inputs) for inputs, units in pairwise(sizes))
    if needed > MAX_WEIGHTS:
        raise InputError(
            f"This network has {needed:,} weights; the limit is {MAX_WEIGHTS:,}. "
            "Use fewer hidden units."
        )
    refuse_too_large(rows, sum(sizes))
    return sizes
