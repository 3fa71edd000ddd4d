# mypy: allow-untyped-defs
"""Exercises on choosing a model, and reporting its error honestly."""

import numpy as np

import diagkit as dk
from diagkit.workbook.exercises import read, write

decision = read(
    "decision",
    {"choose": "B", "report": 3.4},
    words={name: [f"candidate {name}", f"model {name}"] for name in "ABCD"},
    hints=[
        "Each part of the data has one job. Which part chooses, and which part reports?",
        "Find the lowest J_cv. Then read that same candidate's J_test, whatever the others scored.",
    ],
    why="The cv rows choose and the test rows report. C's lower J_test is tempting, but switch to "
    "C and the test rows have chosen: 2.9 would then be a winner's score.",
    mistakes=[
        (
            {"choose": "C"},
            "C has the lowest J_test. Choose by that, and nothing is left to report.",
        ),
        ({"choose": "D"}, "D has the lowest J_train, which shows only that it fits its own rows."),
        ({"choose": "A"}, "A's errors are close together, but all high. Look for the lowest J_cv."),
        ({"report": 2.6}, "That is B's J_cv. B won because it was low, so it is optimistic."),
        ({"report": 2.9}, "That is C's J_test. Report the error of the model that you chose."),
        ({"report": 2.1}, "That is B's J_train, measured on the rows that it was fitted to."),
    ],
)


def _degrees_and_parts(rng):
    rows = dk.world("wave").draw(int(rng.integers(50, 80)), seed=int(rng.integers(10**6)))
    degrees = np.sort(rng.choice(np.arange(1, 9), rng.integers(3, 7), replace=False))
    return degrees.tolist(), *dk.split(rows)


def _contest(degrees, train, judge, report):
    fits = [dk.Linear(degree).fit(train.X, train.y) for degree in degrees]
    best = np.argmin([dk.error(fitted, judge) for fitted in fits])
    return degrees[best], dk.error(fits[best], report)


@write(
    _degrees_and_parts,
    trials=20,
    hints=[
        "One of the four arguments is never used. What is its job?",
        "Pick `best` by the errors on `cv`. Then score that one fit on `test`, and return that.",
    ],
    why="The test rows are now used once, after the choice is made. The number is usually higher "
    "than before, and it is one that you can stand behind.",
)
def choose_degree(degrees, train, cv, test):
    fits = [dk.Linear(degree).fit(train.X, train.y) for degree in degrees]
    best = np.argmin([dk.error(fitted, cv) for fitted in fits])
    return degrees[best], dk.error(fits[best], test)


@choose_degree.also
def _(degrees, train, cv, test):
    """Once it is chosen, the winner may learn from the cv rows too."""
    degree, _ = choose_degree.answer(degrees, train, cv, test)
    fitted = dk.Linear(degree).fit(np.vstack([train.X, cv.X]), np.append(train.y, cv.y))
    return degree, dk.error(fitted, test)


@choose_degree.bug
def _(degrees, train, cv, test):
    return _contest(degrees, train, test, test)


@choose_degree.mistake(
    "The degree is right, but you report its J_cv. It won because that score was low, so the "
    "score is optimistic. Report its error on `test`."
)
def _(degrees, train, cv, test):
    return _contest(degrees, train, cv, cv)


@choose_degree.mistake(
    "You choose on the training rows, where the highest degree always wins. Choose on `cv`."
)
def _(degrees, train, cv, test):
    return _contest(degrees, train, train, test)


@choose_degree.mistake(
    "You choose and report on the training rows. That picks the best memory, and flatters it."
)
def _(degrees, train, cv, test):
    return _contest(degrees, train, train, train)


@choose_degree.mistake("You still choose on the test set. `cv` chooses, and `test` only reports.")
def _(degrees, train, cv, test):
    return _contest(degrees, train, test, cv)


@choose_degree.mistake(
    "The degree is right, but the error is the lowest J_test of all the fits, so the test set "
    "still chooses. Score only the fit that won on `cv`."
)
def _(degrees, train, cv, test):
    return _contest(degrees, train, cv, test)[0], _contest(degrees, train, test, test)[1]


@choose_degree.mistake("The two are right, but swapped. Return the degree first.")
def _(degrees, train, cv, test):
    return choose_degree.answer(degrees, train, cv, test)[::-1]


@choose_degree.mistake("You return the winner's position in the list. Return its degree.")
def _(degrees, train, cv, test):
    degree, j_test = choose_degree.answer(degrees, train, cv, test)
    return degrees.index(degree), j_test


def _model_and_rows(rng):
    rows = dk.world("wave").draw(int(rng.integers(10, 16)), seed=int(rng.integers(10**6)))
    return dk.Linear(degree=int(rng.integers(1, 4))), rows


@write(
    _model_and_rows,
    trials=6,
    hints=[
        "Loop over the row numbers. Each turn needs one fit, and one error on a single row.",
        "`data.take([i])` is row i alone, and `data.take(np.arange(len(data)) != i)` is all the "
        "others. Fit to the others, score row i with `dk.error`, and average the m errors.",
    ],
    why="Each fit has nearly all the rows, and no shuffle is left to be lucky. The price is m "
    "fits, which is why five or ten folds are usual.",
)
def leave_one_out(model, data):
    errors = []
    for i in range(len(data)):
        others = data.take(np.arange(len(data)) != i)
        errors.append(dk.error(model.fit(others.X, others.y), data.take([i])))
    return np.mean(errors)


@leave_one_out.mistake("That is J_train: each row was in the fit that scored it. Leave it out.")
def _(model, data):
    return dk.error(model.fit(data.X, data.y), data)


def _others(data):
    return [data.take(np.arange(len(data)) != i) for i in range(len(data))]


@leave_one_out.mistake("You score each fit on its own training rows. Score the row left out.")
def _(model, data):
    return np.mean([dk.error(model.fit(rows.X, rows.y), rows) for rows in _others(data)])


@leave_one_out.mistake("You score each fit on all the rows. Only the one left out is new to it.")
def _(model, data):
    return np.mean([dk.error(model.fit(rows.X, rows.y), data) for rows in _others(data)])


@leave_one_out.mistake("Twice too large. J is half the squared error.")
def _(model, data):
    return 2 * leave_one_out.answer(model, data)


@leave_one_out.mistake("You add up the m errors. Take their mean.")
def _(model, data):
    return len(data) * leave_one_out.answer(model, data)
