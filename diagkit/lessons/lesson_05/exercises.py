# mypy: allow-untyped-defs
"""Exercises on learning curves."""

import numpy as np

import diagkit as dk
from diagkit.workbook.exercises import read, write

rows_or_model = read(
    "rows_or_model",
    {"A": "model", "B": "rows", "C": "nothing", "D": "model"},
    words={
        "rows": ["more rows", "data", "more data", "more examples"],
        "model": ["better model", "a better model"],
        "nothing": ["none", "neither", "fine"],
    },
    hints=[
        "Look at the right-hand end of each picture. Where is the goal: above both curves, between "
        "them, or below both?",
        "More rows bring the curves together, somewhere between where they are now. So they can "
        "reach only a goal that lies between them.",
    ],
    why="A and B both have a wide gap, and more rows would improve both. But only B's goal lies "
    "inside its gap.",
    mistakes=[
        (
            {"D": "rows"},
            "You prescribe more data for bias. D's curves have met, far above the goal, and more "
            "rows only make them longer.",
        ),
        (
            {"A": "rows"},
            "More rows would narrow A's gap. But its J_train is already above the goal, and "
            "rising. That part is bias, which more data does not cure.",
        ),
        ({"A": "nothing"}, "A's J_cv is falling, but it is far above the goal."),
        ({"B": "model"}, "B's J_train is well below its goal, and its J_cv is still falling."),
        ({"B": "nothing"}, "B meets the goal only on rows that it has seen. Look at its J_cv."),
        ({"C": "rows"}, "C's J_cv already meets its goal, and there is little gap left to close."),
        ({"C": "model"}, "C's curves are flat and close, but are they high? Look at its goal."),
        ({"D": "nothing"}, "D has learned all that it can, and is still far above its goal."),
    ],
)


def _model_rows_and_size(rng):
    wave = dk.world("wave")
    train, cv = (wave.draw(int(m), seed=int(rng.integers(10**6))) for m in rng.integers(25, 45, 2))
    return dk.Linear(degree=int(rng.integers(1, 5))), train, cv, int(rng.integers(8, 20))


@write(
    _model_rows_and_size,
    hints=[
        "For each of the two errors, ask which rows it should be measured on. Which does it use?",
        "J_train is measured on `used`, the m rows that the model was fitted to. J_cv is measured "
        "on all of `cv`, whatever m is.",
    ],
    why="The training rows grow and the cv rows stay put. Then J_train says how well the model "
    "fits what it saw, and every J_cv comes from the same exam.",
)
def curve_point(model, train, cv, m):
    used = train.take(range(m))
    model.fit(used.X, used.y)
    return dk.error(model, used), dk.error(model, cv)


def _scored_on(parts, model, train, m):
    model.fit(train.X[:m], train.y[:m])
    return [dk.error(model, part) for part in parts]


@curve_point.bug
def _(model, train, cv, m):
    return _scored_on([train, cv.take(range(m))], model, train, m)


@curve_point.mistake(
    "Your J_cv is right, but your J_train is over all the training rows, even those that the "
    "model never saw. Measure it on the m rows used."
)
def _(model, train, cv, m):
    return _scored_on([train, cv], model, train, m)


@curve_point.mistake(
    "Your J_train is right, but your J_cv uses only m of the cv rows. Use them all, at every m."
)
def _(model, train, cv, m):
    return _scored_on([train.take(range(m)), cv.take(range(m))], model, train, m)


@curve_point.mistake("You fit on all the training rows, so m changes nothing. Fit on the first m.")
def _(model, train, cv, m):
    return curve_point.answer(model, train, cv, len(train))


@curve_point.mistake("The numbers are right, but swapped. Return J_train first.")
def _(model, train, cv, m):
    return curve_point.answer(model, train, cv, m)[::-1]


def _errors_and_goal(rng):
    # The goal is this far up the gap: below J_train, at the limit, or to either side of it.
    place = rng.choice([-1 / 8, 0, 1 / 4, 127 / 256, 1 / 2, 129 / 256, 5 / 8, 13 / 16, 63 / 64])
    # Powers of two keep the arithmetic exact, so a goal at the limit is there for any formula.
    j_train, gap = rng.integers([8, 2], [40, 30]) * 2.0 ** rng.integers(-8, 4)
    m = int(rng.integers(50, 500))
    return float(j_train), float(j_train + gap), m, float(j_train + place * gap)


def _unrounded(result, j_train, j_cv, m, goal):
    """The exact number of rows, if `result` is that number rounded up or down."""
    exact, rows = rows_needed.answer(j_train, j_cv, m, goal), np.asarray(result).item()
    if np.isfinite(exact) and (
        rows in (np.floor(exact), np.floor(exact) + 1, round(exact, 1), round(exact, 2))
    ):
        return exact
    return rows


@write(
    _errors_and_goal,
    facts=_unrounded,
    trials=60,
    hints=[
        "Work out the limit L first. If the goal is not above L, is any number of rows enough?",
        "Return `np.inf` if `goal <= L`. Otherwise set the formula equal to the goal, and solve "
        "for the rows: `m * (j_cv - L) / (goal - L)`.",
    ],
    why="Each halving of the distance to the limit doubles the rows, and no number of rows takes "
    "you below it.",
)
def rows_needed(j_train, j_cv, m, goal):
    limit = (j_train + j_cv) / 2
    if goal <= limit:
        return np.inf
    return m * (j_cv - limit) / (goal - limit)


def _solved(limit, j_cv, m, goal):
    return m * (j_cv - limit) / (goal - limit) if goal != limit else np.inf


@rows_needed.mistake(
    "You prescribe more data for bias, and the number of rows comes out negative. When the limit "
    "is above the goal, no number is enough: return `np.inf`."
)
def _(j_train, j_cv, m, goal):
    return _solved((j_train + j_cv) / 2, j_cv, m, goal)


@rows_needed.mistake(
    "You prescribe more data for bias. A negative number of rows was a warning, and dropping its "
    "sign hides it: when the limit is above the goal, return `np.inf`."
)
def _(j_train, j_cv, m, goal):
    return abs(_solved((j_train + j_cv) / 2, j_cv, m, goal))


@rows_needed.mistake("J_cv does not fall all the way to J_train, which rises to meet it halfway.")
def _(j_train, j_cv, m, goal):
    return _solved(j_train, j_cv, m, goal) if goal > j_train else np.inf


@rows_needed.mistake("You give up only when J_train is above the goal. Compare the goal with L.")
def _(j_train, j_cv, m, goal):
    return _solved((j_train + j_cv) / 2, j_cv, m, goal) if goal > j_train else np.inf


@rows_needed.mistake("That is the number of rows to add. Return the number in all.")
def _(j_train, j_cv, m, goal):
    return rows_needed.answer(j_train, j_cv, m, goal) - m
