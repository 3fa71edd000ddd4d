# mypy: allow-untyped-defs
"""Exercises on bias and variance."""

import numpy as np

import diagkit as dk
from diagkit.workbook.exercises import read, write

verdicts = read(
    "verdicts",
    {"A": "variance", "B": "fine", "C": "both", "D": "bias"},
    words={
        "bias": ["high bias", "biased", "underfit", "underfits", "underfitting", "underfitted"],
        "variance": ["high variance", "overfit", "overfits", "overfitting", "overfitted"],
        "both": [
            "bias and variance",
            "variance and bias",
            "high bias and high variance",
            "high bias and variance",
        ],
        "fine": ["good", "good fit", "ok", "okay", "neither", "just right"],
    },
    hints=[
        "Ask two questions of each model. Is J_train above the goal? Is J_cv far above J_train?",
        "Yes to the first alone is bias, and yes to the second alone is variance. Compare each "
        "model with its own goal, never with the other models.",
    ],
    why="B and D have the same two errors. Only the goal tells you that one of them is finished.",
    mistakes=[
        ({"A": "bias"}, "A's J_train is below its goal, so it fits its own rows well enough."),
        ({"A": "fine"}, "A meets the goal only on rows it has seen. Look at its J_cv."),
        ({"A": "both"}, "A has a wide gap, but is its J_train above the goal?"),
        ({"B": "bias"}, "B's errors are close together, but are they high? Look at its goal."),
        ({"B": "variance"}, "J_cv is usually a little above J_train, and B's meets the goal."),
        ({"C": "variance"}, "C does have a wide gap. If you closed it, would C meet its goal?"),
        ({"C": "bias"}, "C's J_train is too high, yes. Now compare its J_cv with its J_train."),
        ({"D": "fine"}, "A small gap rules out variance, and no more. D is far above its goal."),
        ({"D": "variance"}, "D does nearly as badly on its own rows as on new ones: no gap."),
    ],
)


def _model_and_rows(rng):
    wave = dk.world("wave")
    train, cv = (wave.draw(int(m), seed=int(rng.integers(10**6))) for m in rng.integers(20, 40, 2))
    return dk.Linear(degree=int(rng.integers(2, 7))), train, cv


@write(
    _model_and_rows,
    hints=[
        "J_cv is the error on rows that the model has never seen. Has it seen these?",
        "Call `model.fit(train.X, train.y)` once. Then score that same fit twice, with "
        "`dk.error(model, train)` and `dk.error(model, cv)`.",
    ],
    why="One fit, scored twice. Fitting again on the cv rows made J_cv a second training error.",
)
def two_errors(model, train, cv):
    model.fit(train.X, train.y)
    return dk.error(model, train), dk.error(model, cv)


@two_errors.bug
def _(model, train, cv):
    return [dk.error(model.fit(part.X, part.y), part) for part in (train, cv)]


@two_errors.mistake("Both numbers are twice too large. J is half the mean squared error.")
def _(model, train, cv):
    return 2 * np.array(two_errors.answer(model, train, cv))


@two_errors.mistake("The numbers are right, but swapped. Return J_train first.")
def _(model, train, cv):
    return two_errors.answer(model, train, cv)[::-1]


@two_errors.mistake("Your model learned from the cv rows too. It may see only `train`.")
def _(model, train, cv):
    model.fit(np.vstack([train.X, cv.X]), np.append(train.y, cv.y))
    return dk.error(model, train), dk.error(model, cv)


@two_errors.mistake("You fit once, but on the cv rows. The model may learn only from `train`.")
def _(model, train, cv):
    return two_errors.answer(model, cv, train)[::-1]


def _model_and_halves(rng):
    return *_model_and_rows(rng), rng.uniform(-1, 1, (rng.integers(10, 20), 1))


@write(
    _model_and_halves,
    hints=[
        "You need two arrays of predictions at `X`: one from a fit to `a`, one from a fit to `b`.",
        "`model.fit(a.X, a.y).predict(X)` gives the first. Keep it before you fit again, because "
        "a second `fit` replaces the first.",
    ],
    why="Each fit strays from the average on its own, so their squared difference is twice the "
    "variance. One half undoes that, and the other is J's. You needed no truth, and no y for `X`.",
)
def disagreement(model, a, b, X):
    h_a = model.fit(a.X, a.y).predict(X)
    h_b = model.fit(b.X, b.y).predict(X)
    return np.mean((h_a - h_b) ** 2) / 4


@disagreement.mistake(
    "You get 0, as if the two fits were one. `fit` changes the model and returns that same "
    "model, so predict with the first fit before you make the second."
)
def _(model, a, b, X):
    return 0


@disagreement.mistake("Twice too large. Both fits stray, so divide by 4, not by 2.")
def _(model, a, b, X):
    return 2 * disagreement.answer(model, a, b, X)


@disagreement.mistake("That is the mean squared difference. Now divide it by 4.")
def _(model, a, b, X):
    return 4 * disagreement.answer(model, a, b, X)


@disagreement.mistake("You add up the squared differences. Take their mean.")
def _(model, a, b, X):
    return len(X) * disagreement.answer(model, a, b, X)


@disagreement.mistake("Square first, then average. Otherwise ups and downs cancel.")
def _(model, a, b, X):
    return np.mean(model.fit(a.X, a.y).predict(X) - model.fit(b.X, b.y).predict(X)) ** 2 / 4
