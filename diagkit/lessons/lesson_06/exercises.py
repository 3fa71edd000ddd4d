# mypy: allow-untyped-defs
"""Exercises on the six remedies."""

import numpy as np

import diagkit as dk
from diagkit.workbook.exercises import read, write
from diagkit.workbook.exercises.answers import meant

purchases = read(
    "purchases",
    {"A": "more examples", "B": "more features", "C": "nothing"},
    words={
        "more examples": ["examples", "rows", "more rows", "more data"],
        "more features": ["features", "more columns"],
        "nothing": ["none", "neither", "stop"],
    },
    hints=[
        'Only the errors "after" matter now. A remedy can change which fault a model has.',
        "If J_cv meets the goal, stop. If J_train is above the goal, the fault is bias. If J_train "
        "is below it and the gap is wide, the fault is variance.",
    ],
    why="A went from bias to variance, and B from both faults to bias alone. More of what has just "
    "worked would help neither: diagnose again after every step.",
    mistakes=[
        ({"A": "more features"}, "A had bias before. Where is its J_train now?"),
        ({"A": "nothing"}, "Only A's J_train meets the goal. New rows will see its J_cv."),
        ({"B": "more examples"}, "Rows helped B, but its gap has closed. They cannot cure bias."),
        ({"B": "nothing"}, "B has hardly a gap, but its errors are nearly twice the goal."),
        ({"C": "more features"}, "C's J_train rose, but both its errors are below the goal."),
        ({"C": "more examples"}, "C still has a gap, but a gap alone is no fault. Find its goal."),
    ],
)

_FOR_VARIANCE = ["more examples", "fewer features", "larger λ"]
_FOR_BIAS = ["more features", "polynomial features", "smaller λ"]
_REMEDIES = {
    "more examples": ["more rows", "more data"],
    "fewer features": [],
    "larger λ": ["larger lam", "higher λ", "increase λ"],
    "more features": [],
    "polynomial features": [],
    "smaller λ": ["smaller lam", "lower λ", "decrease λ"],
}


def _two_errors_and_goal(rng):
    """Each comparison is tried at its threshold, just to either side of it, and far from it."""
    # Powers of two keep the arithmetic exact, so a tie is a tie for any formula.
    j_train = rng.integers(1, 8) * 2.0 ** rng.integers(-5, 7)
    j_cv = j_train * rng.choice([0.75, 1, 1.25, 1.5 - 1 / 256, 1.5, 1.5 + 1 / 256, 2, 6])
    goal = rng.choice([j_train, j_cv]) * rng.choice([0.25, 1 - 1 / 256, 1, 1 + 1 / 256, 2])
    return float(j_train), float(j_cv), float(goal)


def _listed(names, *_):
    if isinstance(names, str):
        raise TypeError("a list is asked for")
    return {meant(name, _REMEDIES) for name in names}


@write(
    _two_errors_and_goal,
    facts=_listed,
    trials=300,
    hints=[
        "Deal with a goal that is met first. Then ask two separate questions, one for each fault.",
        "Start with an empty list. If `j_train > goal`, add the three remedies for bias. If "
        "`j_cv > 1.5 * j_train`, add the three for variance.",
    ],
    why="Two numbers and a goal rule out half of the list, or all of it, before any work is done.",
)
def worth_trying(j_train, j_cv, goal):
    names = []
    if j_train > goal and j_cv > goal:
        names += ["more features", "polynomial features", "smaller λ"]
    if j_cv > 1.5 * j_train and j_cv > goal:
        names += ["more examples", "fewer features", "larger λ"]
    return names


def _swapping(pairs):
    other = dict(pairs) | {b: a for a, b in pairs}
    return lambda *errors: [other.get(name, name) for name in worth_trying.answer(*errors)]


@worth_trying.mistake("You prescribe more examples for bias. With no gap, they have none to close.")
def _(j_train, j_cv, goal):
    names = worth_trying.answer(j_train, j_cv, goal)
    return {*names, "more examples"} if names else []


worth_trying.mistake("The two lists are swapped. A J_train above the goal is bias.")(
    _swapping(list(zip(_FOR_BIAS, _FOR_VARIANCE, strict=True)))
)
worth_trying.mistake(
    "Your λ runs the wrong way. A larger λ stiffens the model: it cures variance."
)(_swapping([("larger λ", "smaller λ")]))
worth_trying.mistake("More examples cannot cure bias, and more features do not cure variance.")(
    _swapping([("more examples", "more features")])
)


@worth_trying.mistake("A model can have both faults. Ask about the gap even when there is bias.")
def _(j_train, j_cv, goal):
    return _FOR_BIAS if min(j_train, j_cv) > goal else worth_trying.answer(j_train, j_cv, goal)


@worth_trying.mistake("A model can have both faults. Ask about J_train even when there is a gap.")
def _(j_train, j_cv, goal):
    return worth_trying.answer(j_train, j_cv, goal)[-3:]


@worth_trying.mistake("You treat a model whose J_cv meets the goal. A gap alone is no fault.")
def _(j_train, j_cv, goal):
    bias = _FOR_BIAS if j_train > goal else []
    return bias + _FOR_VARIANCE if j_cv > 1.5 * j_train else bias


@worth_trying.mistake(
    "A model can just miss its goal with neither fault: J_train meets it, and J_cv is not more "
    "than 1.5 times J_train. The list is empty then too."
)
def _(j_train, j_cv, goal):
    return _FOR_VARIANCE if j_train <= goal < j_cv else worth_trying.answer(j_train, j_cv, goal)


@worth_trying.mistake("You call every missed goal bias. Bias is a *J_train* above the goal.")
def _(j_train, j_cv, goal):
    names = worth_trying.answer(j_train, j_cv, goal)
    return {*names, *_FOR_BIAS} if j_cv > goal else []


def _noise(rng):
    rows, columns, m, k = rng.integers([50, 20, 25, 1], [70, 40, 45, 8]).tolist()
    return rng.normal(size=(rows, columns)), rng.normal(size=rows), m, k


@write(
    _noise,
    hints=[
        "The fit sees only the first `m` rows. Does anything else look at the targets of the rest?",
        "Compute each correlation from `column[:m]` and `y[:m]`. Then keep those same columns in "
        "all the rows.",
    ],
    why="Among many columns, some match the cv rows by luck. Pick with those rows in view, and "
    "J_cv rewards the luck.",
)
def error_with_fewer(X, y, m, k):
    correlation = [abs(np.corrcoef(column[:m], y[:m])[0, 1]) for column in X.T]
    X = X[:, np.argsort(correlation)[-k:]]
    fitted = dk.Linear().fit(X[:m], y[:m])
    return np.mean((fitted.predict(X[m:]) - y[m:]) ** 2) / 2


def _strongest(X, y, k, size=np.abs):
    return np.argsort(size(np.corrcoef(X.T, y)[-1, :-1]))[-k:]


def _j_cv(X, y, m, columns, cv_columns=None):
    held = X[m:, columns if cv_columns is None else cv_columns]
    return np.mean((dk.Linear().fit(X[:m, columns], y[:m]).predict(held) - y[m:]) ** 2) / 2


@error_with_fewer.bug
def _(X, y, m, k):
    return _j_cv(X, y, m, _strongest(X, y, k))


@error_with_fewer.mistake(
    "You still pick the features before the split, with the cv rows in view. The half belongs "
    "in J: put it back."
)
def _(X, y, m, k):
    return 2 * _j_cv(X, y, m, _strongest(X, y, k))


@error_with_fewer.mistake("Now the cv rows alone pick the columns. Only the first `m` rows may.")
def _(X, y, m, k):
    return _j_cv(X, y, m, _strongest(X[m:], y[m:], k))


@error_with_fewer.mistake("You pick again for the cv rows. They need the columns that were fitted.")
def _(X, y, m, k):
    return _j_cv(X, y, m, _strongest(X[:m], y[:m], k), _strongest(X[m:], y[m:], k))


@error_with_fewer.mistake("The right rows, but keep `abs`: a negative correlation is as useful.")
def _(X, y, m, k):
    return _j_cv(X, y, m, _strongest(X[:m], y[:m], k, size=np.positive))
