"""Right answers pass however they are written, and wrong ones are told the real reason."""

import math

import numpy as np
import pandas as pd
import pytest

import diagkit as dk

BIAS = ["more features", "polynomial features", "smaller λ"]
VARIANCE = ["more examples", "fewer features", "larger λ"]


def check(name, answer):
    return dk.exercise(name).check(answer)


def restyled(name, change):
    return lambda *arguments: change(dk.exercise(name).answer(*arguments))


def as_matrices(X, theta, y):
    e = X @ theta - y.reshape(-1, 1)
    return e.T @ e / (2 * len(y))


def for_a_list(j_cv, patience):
    for end in range(1, len(j_cv) + 1):
        best = j_cv.index(min(j_cv[:end]))
        if end - 1 - best == patience:
            break
    return best


def for_an_array(j_cv, patience):
    for end in range(1, j_cv.size + 1):
        if end - 1 - j_cv[:end].argmin() == patience:
            break
    return j_cv[:end].argmin()


def refitting_a_degree(degrees, train, cv, test):
    best = min(degrees, key=lambda d: dk.error(dk.Linear(d).fit(train.X, train.y), cv))
    X, y = np.concatenate([cv.X, train.X]), np.concatenate([cv.y, train.y])
    return best, dk.error(dk.Linear(best).fit(X, y), test)


def refitting_a_network(networks, split):
    best = networks[np.argmin([dk.error(net, split.cv) for net in networks])]
    best.fit(np.vstack([split.train.X, split.cv.X]), np.append(split.train.y, split.cv.y))
    return best.hidden, dk.error(best, split.test)


def with_pandas(X, m):
    train, cv = pd.DataFrame(X[:m]), pd.DataFrame(X[m:])
    return [(part - train.mean()) / train.std() for part in (train, cv)]


def cutting(size):
    def split(X, y):
        train, test = np.split(np.random.default_rng(5).permutation(len(y)), [size(len(y))])
        return X[train], X[test], list(y[train]), list(y[test])

    return split


def rounding(how):
    return restyled("rows_needed", lambda n: n if math.isinf(n) else how(n))


RIGHT = [
    ("matrix_cost", as_matrices),
    ("three_costs", restyled("three_costs", lambda costs: [np.array([[j]]) for j in costs])),
    ("stopping_epoch", for_a_list),
    ("stopping_epoch", for_an_array),
    ("choose_degree", refitting_a_degree),
    ("pick_network", refitting_a_network),
    ("scaled_parts", with_pandas),
    ("seventy_thirty", cutting(lambda m: int(0.7 * m))),
    ("seventy_thirty", cutting(lambda m: m - int(0.3 * m))),
    *[("rows_needed", rounding(how)) for how in (int, round, math.ceil, lambda n: int(n) + 1)],
    *[
        ("worth_trying", restyled("worth_trying", how))
        for how in (set, tuple, reversed, np.array, lambda names: [x.title() for x in names])
    ],
    ("worth_trying", restyled("worth_trying", lambda xs: [x.replace("λ", "lambda") for x in xs])),
    ("hold_out_groups", restyled("hold_out_groups", lambda mask: [int(each) for each in mask])),
    (
        "share_caught",
        lambda y, h, t: sum(a and b >= t for a, b in zip(y, h, strict=True)) / y.count(1),
    ),
    ("verdicts", {"a": "Overfitting", "B": "fine.", "C": "bias and variance", "D": "high bias"}),
    ("verdicts", pd.Series({"D": "under-fitting", "C": "both", "B": "ok", "A": "high variance"})),
    ("next_grid", {"A": "smaller lambda", "B": "larger λ", "C": "STOP"}),
    ("buyer", "team d"),
]


@pytest.mark.parametrize(("name", "answer"), RIGHT)
def test_a_right_answer_in_another_style_passes(name, answer):
    dk.exercise(name).require(answer)


def by_difference(j_train, j_cv, goal):
    if j_cv <= goal:
        return []
    return (BIAS if j_train > goal else []) + (VARIANCE if j_cv - j_train > 1.5 else [])


WRONG = [
    ("worth_trying", by_difference, "given:    j_train="),
    (
        "worth_trying",
        restyled("worth_trying", lambda names: set(names) - {"smaller λ"}),
        "missing:  ['smaller λ']",
    ),
    ("scaled_parts", restyled("scaled_parts", np.vstack), "an array of shape"),
    ("hold_out_groups", restyled("hold_out_groups", np.flatnonzero), "for each row"),
    ("seventy_thirty", cutting(lambda m: int(0.75 * m)), "rows in each part"),
    ("stopping_epoch", lambda j_cv, patience: j_cv.index(-1), "-1 is not in list"),
    ("verdicts", {"A": "variance", "B": "fine", "C": "both", "D": "bais"}, "For D, give one of"),
    ("verdicts", {"A": "high bias", "B": "fine", "C": "both", "D": "bias"}, "below its goal"),
    ("verdicts", ["variance", "fine", "both", "bias"], 'verdicts = {"A": ...'),
    ("decision", {"choose": "B", "report": "3.4"}, "without quotes"),
]


@pytest.mark.parametrize(("name", "answer", "reason"), WRONG)
def test_a_wrong_answer_is_told_why(name, answer, reason):
    said = check(name, answer)
    assert said.status == "wrong" and reason in repr(said)
