# mypy: allow-untyped-defs
"""Exercises on regularization."""

import numpy as np

from diagkit.workbook.exercises import read, write

next_grid = read(
    "next_grid",
    {"A": "smaller", "B": "larger", "C": "stop"},
    words={
        "smaller": ["smaller λ", "lower", "lower λ", "decrease", "decrease λ"],
        "larger": [
            "larger λ",
            "bigger",
            "bigger λ",
            "higher",
            "higher λ",
            "increase",
            "increase λ",
        ],
        "stop": ["keep", "stay", "done"],
    },
    hints=[
        "Find the lowest J_cv in each picture. Is there a higher point on both sides of it?",
        "If J_cv is lowest at an end of the grid, go on past that end. If it is lowest inside the "
        "grid, stop. J_train has no say.",
    ],
    why="These are three windows on one curve. Only C has seen J_cv rise on both sides.",
    mistakes=[
        ({"A": "larger"}, "In A both errors climb with λ. That is bias, and more λ adds to it."),
        ({"A": "stop"}, "A's lowest J_cv is at the very edge. What lies to the left of it?"),
        ({"B": "smaller"}, "A smaller λ lowers J_train, as it always does. Choose by J_cv."),
        ({"B": "stop"}, "B's J_cv is still falling where the grid ends."),
        ({"C": "smaller"}, "To the left, C's J_train falls but its J_cv rises: that is variance."),
        ({"C": "larger"}, "To the right, C's gap closes only because both errors rise."),
    ],
)


def _standard(part, like):
    return (part - like.mean(axis=0)) / like.std(axis=0)


def _unscaled(rng):
    m, n = int(rng.integers(6, 20)), rng.integers(2, 6)
    means, spreads = rng.uniform(-40, 40, n), 10 ** rng.uniform(-1, 1, n)
    return rng.normal(means, spreads, (m + rng.integers(3, 9), n)), m


@write(
    _unscaled,
    hints=[
        "The model learns θ for columns in one set of units. Are the cv rows in the same units?",
        "Take the mean and the standard deviation of each column from `X[:m]` alone. Use those "
        "same numbers on both parts.",
    ],
    why="The mean and the standard deviation are part of the model. Like θ, they are learned from "
    "the training rows and then applied, unchanged, to every other row.",
)
def scaled_parts(X, m):
    train, cv = X[:m], X[m:]
    mean, sd = train.mean(axis=0), train.std(axis=0)
    return (train - mean) / sd, (cv - mean) / sd


@scaled_parts.also
def _(X, m):
    """The standard deviation may divide by m − 1, as pandas' does."""
    return np.split((X - X[:m].mean(axis=0)) / X[:m].std(axis=0, ddof=1), [m])


@scaled_parts.bug
def _(X, m):
    return [_standard(part, part) for part in (X[:m], X[m:])]


@scaled_parts.mistake(
    "You scale before the split, so the cv rows help to set the mean and the standard deviation. "
    "Split first, and take both from the training rows."
)
def _(X, m):
    return np.split(_standard(X, X), [m])


@scaled_parts.mistake("Both parts now share their units, but the cv rows set them. Use `X[:m]`.")
def _(X, m):
    return np.split(_standard(X, X[m:]), [m])


@scaled_parts.mistake(
    "The cv rows come back unscaled. Use the mean and the standard deviation that the training "
    "rows had before you scaled them."
)
def _(X, m):
    return _standard(X[:m], X[:m]), X[m:]


@scaled_parts.mistake("You use one mean for the whole table. Each column needs its own: `axis=0`.")
def _(X, m):
    return np.split((X - X[:m].mean()) / X[:m].std(), [m])


def _fit_and_rows(rng):
    m, m_cv, n = rng.integers(10, 20), rng.integers(4, 10), rng.integers(2, 6)
    Z, Z_cv = (np.column_stack([np.ones(k), rng.normal(size=(k, n))]) for k in (m, m_cv))
    theta = rng.uniform(0.5, 2, n + 1) * rng.choice([-1, 1], n + 1)
    return theta, rng.uniform(0.5, 5), Z, rng.normal(size=m), Z_cv, rng.normal(size=m_cv)


def _stray_penalty(result, theta, lam, Z, y, Z_cv, y_cv):
    """Name the error that holds a penalty, whichever rows and coefficients it was counted over."""
    squares = np.array([theta[1:] @ theta[1:], theta @ theta])
    penalties = lam * np.outer(squares, [1 / (2 * len(y)), 1 / (2 * len(y_cv)), 1 / 2, 1])
    _, j_train, j_cv = three_costs.answer(theta, lam, Z, y, Z_cv, y_cv)
    if np.isclose(result[2], j_cv + penalties).any():
        return "a penalty in J_cv"
    swapped = np.isclose(result[0], j_train) and np.isclose(result[1], j_train + penalties[0, 0])
    if np.isclose(result[1], j_train + penalties).any() and not swapped:
        return "a penalty in J_train"
    return result


@write(
    _fit_and_rows,
    facts=_stray_penalty,
    hints=[
        "Only one of the three numbers has λ in it. Which one does the fit minimise?",
        "J_train is `np.mean((Z @ theta - y) ** 2) / 2`, and J_cv is the same on the cv rows. The "
        "objective is J_train plus `lam / (2 * len(y))` times the sum of `theta[1:] ** 2`.",
    ],
    why="The objective is for finding θ. The two errors are for judging it, and they depend only "
    "on its predictions.",
)
def three_costs(theta, lam, Z, y, Z_cv, y_cv):
    j_train = np.mean((Z @ theta - y) ** 2) / 2
    j_cv = np.mean((Z_cv @ theta - y_cv) ** 2) / 2
    penalty = lam / (2 * len(y)) * np.sum(theta[1:] ** 2)
    return j_train + penalty, j_train, j_cv


def _costs_mistake(message, costs):
    """Declare a mistake as a function of the right J_train, J_cv and penalty."""

    @three_costs.mistake(message)
    def _(theta, lam, Z, y, Z_cv, y_cv):
        objective, j_train, j_cv = three_costs.answer(theta, lam, Z, y, Z_cv, y_cv)
        return costs(j_train, j_cv, objective - j_train)


_costs_mistake(
    "Your J_cv includes the penalty; it belongs only in the objective.",
    lambda train, cv, penalty: (train + penalty, train, cv + penalty),
)
_costs_mistake(
    "Your J_train includes the penalty; it belongs only in the objective.",
    lambda train, cv, penalty: (train + penalty, train + penalty, cv),
)
_costs_mistake(
    "Your objective has no penalty. It is the one number that should.",
    lambda train, cv, penalty: (train, train, cv),
)
_costs_mistake(
    "Your objective is the penalty alone. Add J_train to it.",
    lambda train, cv, penalty: (penalty, train, cv),
)
_costs_mistake(
    "Your penalty is twice too large. Divide by 2m, not by m.",
    lambda train, cv, penalty: (train + 2 * penalty, train, cv),
)
_costs_mistake(
    "Both errors are twice too large. J is half the mean squared error.",
    lambda train, cv, penalty: (2 * train + penalty, 2 * train, 2 * cv),
)
_costs_mistake(
    "The numbers are right, but out of order. Return the objective first.",
    lambda train, cv, penalty: (train, train + penalty, cv),
)


@three_costs.mistake("You penalise the intercept. The sum starts at j = 1: use `theta[1:]`.")
def _(theta, lam, Z, y, Z_cv, y_cv):
    objective, j_train, j_cv = three_costs.answer(theta, lam, Z, y, Z_cv, y_cv)
    return objective + lam / (2 * len(y)) * theta[0] ** 2, j_train, j_cv
