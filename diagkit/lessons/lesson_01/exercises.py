# mypy: allow-untyped-defs
"""Exercises on measuring a model's error."""

import numpy as np

from diagkit.workbook.exercises import read, write

eight_rows = read(
    "eight_rows",
    {"error rate": 0.375, "costliest row": "F"},
    words={row: [f"row {row}"] for row in "ABCDEFGH"},
    hints=[
        "A row is a mistake if its class is 1 and h is under 0.5, or its class is 0 and h is 0.5 "
        "or more. Divide the number of mistakes by 8.",
        "Log loss charges most where the true class got the least probability. For a row of "
        "class 1 that probability is h, and for a row of class 0 it is 1 − h.",
    ],
    why="B, D and F are wrong, and count the same in the error rate. But F gave its true class "
    "only 0.05, so its log loss is more than B's and D's together.",
    mistakes=[
        ({"error rate": 0.25}, "Look at D, which is right on the line. h = 0.5 predicts 1."),
        ({"error rate": 0.625}, "That is the share that it gets right. Count the wrong ones."),
        ({"error rate": 0.38}, "Right, but rounded. Give it exactly: a fraction will do."),
        ({"error rate": 3}, "Three mistakes, yes. The rate is their share of the eight rows."),
        ({"error rate": 37.5}, "Right as a percentage. Give it as a share, between 0 and 1."),
        ({"costliest row": "B"}, "B is wrong, but gave its true class 0.3. One row gave less."),
        ({"costliest row": "D"}, "D is wrong, but only just: it gave its true class 0.5."),
        ({"costliest row": "C"}, "C has the lowest h, but its class is 0: it is sure and right."),
    ],
)


def _design(rng):
    m, n = rng.integers(6, 30), rng.integers(1, 6)
    return rng.normal(size=(m, n)), rng.normal(size=(n, 1)), rng.normal(size=m)


@write(
    _design,
    hints=[
        "Print the shape of `h - y`. How many differences should there be? Then compare the last "
        "line with the formula for J.",
        "`h` has shape (m, 1) and `y` has shape (m,), so NumPy makes an m × m table of every "
        "prediction minus every y. Flatten `h` with `.ravel()`. And J has a half.",
    ],
    why="A column minus a flat array is a whole table, and its mean is a believable number. NumPy "
    "gives no warning, so when an error looks odd, print the shapes first.",
)
def matrix_cost(X, theta, y):
    h = (X @ theta).ravel()
    return np.mean((h - y) ** 2) / 2


@matrix_cost.bug
def _(X, theta, y):
    return np.mean((X @ theta - y) ** 2)


@matrix_cost.mistake("The shapes are right now, but the result is twice too large. J has a half.")
def _(X, theta, y):
    return 2 * matrix_cost.answer(X, theta, y)


@matrix_cost.mistake(
    "The half is there. But shapes (m, 1) and (m,) broadcast to (m, m), so you compare every "
    "prediction with every y. Give both the same shape."
)
def _(X, theta, y):
    return np.mean((X @ theta - y) ** 2) / 2


@matrix_cost.mistake(
    "You divide by 2m, but add up m × m terms: shapes (m, 1) and (m,) broadcast to a table."
)
def _(X, theta, y):
    return np.sum((X @ theta - y) ** 2) / (2 * len(y))


@matrix_cost.mistake("You add up the squared errors. J is half their mean, so divide by m too.")
def _(X, theta, y):
    return len(y) * matrix_cost.answer(X, theta, y)


def _sorted_table(rng):
    # At 90 rows, say, 0.7 * m comes out just under a whole number, and `int` would lose a row.
    m = rng.choice([40, 47, 50, 63, 80, 200, 1000])
    X = np.sort(rng.normal(size=(m, rng.integers(2, 5))), axis=0)
    return X, X.sum(axis=1)


def _split_facts(parts, X, y):
    X_train, X_test, y_train, y_test = map(np.asarray, parts)
    if X_test.ndim < y_train.ndim:
        return "the parts in another order"
    all_X, all_y = np.vstack([X_train, X_test]), np.concatenate([y_train, y_test])
    places = np.sort(np.searchsorted(y, y_test))
    # A share that is not a whole number of rows may be rounded either way.
    shares = np.array([7, 3, 7, 3]) * len(y) / 10
    sizes = np.array([len(part) for part in (X_train, X_test, y_train, y_test)])
    return {
        "rows in each part": np.where(abs(sizes - shares) < 1, shares, sizes),
        "every row once": np.array_equal(np.sort(all_y), y),
        "x stays with its y": np.allclose(all_X.sum(axis=1), all_y),
        "shuffled": bool(np.ptp(np.diff(places))),
    }


def _cut(X, y, order, share=0.7):
    train, test = np.split(order, [round(share * len(y))])
    return X[train], X[test], y[train], y[test]


def _shuffled(m, seed=0):
    return np.random.default_rng(seed).permutation(m)


@write(
    _sorted_table,
    facts=_split_facts,
    trials=20,
    hints=[
        "Shuffle the row numbers, not the arrays. Then one order serves both `X` and `y`.",
        "`order = np.random.default_rng(0).permutation(len(y))`. Its first `round(0.7 * len(y))` "
        "entries pick the training rows, as in `X[order[:cut]]`, and the rest pick the test rows.",
    ],
    why="One shuffled order, used for both arrays: every row lands in exactly one part, and keeps "
    "its own y.",
)
def seventy_thirty(X, y):
    order = np.random.default_rng(0).permutation(len(y))
    cut = round(0.7 * len(y))
    train, test = order[:cut], order[cut:]
    return X[train], X[test], y[train], y[test]


@seventy_thirty.mistake(
    "You cut without shuffling first. This table is sorted, so your test rows are not a fair "
    "sample of it."
)
def _(X, y):
    return _cut(X, y, np.arange(len(y)))


@seventy_thirty.mistake(
    "Rows have lost their own y. Shuffle `X` and `y` in one and the same order."
)
def _(X, y):
    return _cut(X[_shuffled(len(y), 1)], y, _shuffled(len(y)))


@seventy_thirty.mistake(
    "Some rows appear twice and others not at all, so a test row may have been trained on. Make "
    "one permutation, and cut it in two."
)
def _(X, y):
    return _cut(X, y, np.random.default_rng(0).integers(len(y), size=len(y)))


@seventy_thirty.mistake("The shares are swapped. Training gets the 70%.")
def _(X, y):
    return _cut(X, y, _shuffled(len(y)), 0.3)


@seventy_thirty.mistake("Return the parts in this order: `X_train, X_test, y_train, y_test`.")
def _(X, y):
    X_train, X_test, y_train, y_test = seventy_thirty.answer(X, y)
    return X_train, y_train, X_test, y_test


def _probabilities(rng):
    """Some rows of each class are on the line, and some just to either side of it."""
    h = np.append(rng.random(rng.integers(5, 40)), rng.choice([0.4999, 0.5, 0.5001], 9))
    h = rng.permutation(h)
    return h, (rng.random(len(h)) < h).astype(int)


@write(
    _probabilities,
    trials=30,
    hints=[
        "First turn the probabilities into predictions. Then count two kinds of row.",
        "`alarm = h >= 0.5` is an array of True and False, and `np.sum(alarm & (y == 0))` counts "
        "the false alarms. `~alarm` is its opposite.",
    ],
    why="Add the two and divide by m, and you have the 0/1 error. It treats them alike, which a "
    "smoke detector should not.",
)
def alarms_and_misses(h, y):
    alarm = h >= 0.5
    return np.sum(alarm & (y == 0)), np.sum(~alarm & (y == 1))


@alarms_and_misses.mistake("Nearly. A row with h exactly 0.5 predicts 1: use `>=`, not `>`.")
def _(h, y):
    return np.sum((h > 0.5) & (y == 0)), np.sum((h <= 0.5) & (y == 1))


@alarms_and_misses.mistake("Rows with h exactly 0.5 fall through both your tests. They predict 1.")
def _(h, y):
    return np.sum((h > 0.5) & (y == 0)), np.sum((h < 0.5) & (y == 1))


@alarms_and_misses.mistake("A row with h exactly 0.5 predicts 1, so it is never a missed case.")
def _(h, y):
    return np.sum((h >= 0.5) & (y == 0)), np.sum((h <= 0.5) & (y == 1))


@alarms_and_misses.mistake("`h` holds probabilities, not 0s and 1s. Predict 1 where `h >= 0.5`.")
def _(h, y):
    return np.sum((h == 1) & (y == 0)), np.sum((h == 0) & (y == 1))


@alarms_and_misses.mistake("The counts are swapped. A false alarm predicts 1 where y is 0.")
def _(h, y):
    return alarms_and_misses.answer(h, y)[::-1]


@alarms_and_misses.mistake("Those are shares of all the rows. Return the counts.")
def _(h, y):
    return np.divide(alarms_and_misses.answer(h, y), len(y))
