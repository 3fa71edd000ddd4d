"""Walking downhill to the lowest cost, by L-BFGS.

Gradient descent steps along the gradient. Newton's method divides the gradient by the curvature,
and needs far fewer steps. L-BFGS learns the curvature from how the gradient changed on the way.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from diagkit.course.arrays import Array

Cost = Callable[[Array], tuple[float, Array]]
"""From θ to the cost and its gradient."""
Divide = Callable[[Array], Array]
"""From a gradient to that gradient divided by a curvature."""

STEPS = 500
UNFINISHED = f"A fit did not converge in {STEPS} steps. A larger λ makes it easier."
ENOUGH = 1e-4
"""A step is kept if it brings this share of the decrease that was expected of it."""


class Step(NamedTuple):
    """A change in θ, the change that it made in the gradient, and the product of the two."""

    move: Array
    change: Array
    curvature: float


def minimise(
    cost: Cost,
    theta: Array,
    *,
    tolerance: float,
    memory: int = 8,
    newton: Callable[[Array], Divide] | None = None,
    every: int = 1,
) -> tuple[Array, float]:
    """The lowest point from `theta`, and the share of its cost that one more step might remove.

    It stops once that share is under `tolerance`. It remembers the last `memory` steps. If the
    curvature has a formula, `newton(theta)` measures it, `every` so many steps.

    Examples
    --------
    >>> def bowl(theta):
    ...     return 1 + np.sum((theta - 3) ** 2), 2 * (theta - 3)
    >>> minimise(bowl, np.zeros(2), tolerance=1e-9)[0]
    array([3., 3.])
    """
    value, gradient = cost(theta)
    history: deque[Step] = deque(maxlen=memory)
    divide: Divide = np.asarray  # until a curvature is measured, it counts as 1
    length = 1.0
    for step in range(STEPS):
        if newton and step % every == 0:
            divide = newton(theta)
            history.clear()
        direction = _direction(gradient, history, divide)
        expected_decrease = float(np.vdot(gradient, direction))
        if expected_decrease <= tolerance * value:
            return theta - direction, expected_decrease / value

        trial = theta - length * direction
        new_value, new_gradient = cost(trial)
        if new_value <= value * (1 + 1e-14) - ENOUGH * length * expected_decrease:
            move, change = trial - theta, new_gradient - gradient
            if (curvature := float(np.vdot(move, change))) > 0:
                history.append(Step(move, change, curvature))
            theta, value, gradient, length = trial, new_value, new_gradient, 1.0
        else:
            length /= 4
    return theta, expected_decrease / value


def _direction(gradient: Array, history: Sequence[Step], divide: Divide) -> Array:
    """The gradient over the curvature, as corrected by past steps: L-BFGS's two loops."""
    if not history:
        return divide(gradient)
    direction, shares = gradient.copy(), []
    for move, change, curvature in reversed(history):
        shares.append(np.vdot(move, direction) / curvature)
        direction -= shares[-1] * change
    last = history[-1]
    direction = divide(direction) * (last.curvature / np.vdot(last.change, divide(last.change)))
    for move, change, curvature in history:
        direction += (shares.pop() - np.vdot(change, direction) / curvature) * move
    return direction
