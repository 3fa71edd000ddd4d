import re

import draws
import numpy as np
import pytest
from pytest import approx
from sklearn import metrics
from sklearn.model_selection import train_test_split

import diagkit as dk


def matrix_cost(X, theta, y):
    misses = X @ theta - y[:, None]
    return (misses.T @ misses).item() / (2 * len(y))


def seventy_thirty(X, y):
    return train_test_split(X, y, test_size=0.3, random_state=3)


def alarms_and_misses(h, y):
    table = metrics.confusion_matrix(y, np.where(h < 0.5, 0, 1))
    return table[0, 1], table[1, 0]


def explored(name, **values):
    caption = dk.explore(name).frame(**values).caption
    return [float(number) for number in re.findall(r"is (?:over )?(\d+(?:\.\d+)?)", caption)]


def test_the_better_looking_fit_is_twice_as_bad(lesson):
    lesson.says("about half the error", "twice as bad", "a true error near 0.07", "is 2J")
    data, new, smooth, wiggly = (lesson[name] for name in ("data", "new", "smooth", "wiggly"))
    assert dk.error(wiggly, data) / dk.error(smooth, data) == approx(0.5, abs=0.05)
    assert dk.error(wiggly, new) / dk.error(smooth, new) == approx(2, abs=0.15)
    h = smooth.predict(new.X)
    assert lesson["cost"](h, new.y) == approx(metrics.mean_squared_error(new.y, h) / 2)
    assert lesson["cost"](h, new.y) == approx(dk.error(smooth, new)) == approx(0.07, abs=0.005)


def test_that_was_no_fluke(lesson):
    lesson.says("always looks better, and seldom is")
    assert lesson["looks"] == 200 and lesson["really"] < 30


def test_only_a_shuffled_split_measures_fairly(lesson):
    lesson.says("Over thirty times the 0.07", "near its true error, and it exposes degree 10")
    assert 30 < lesson["j_in_order"] / 0.07 < 40
    train, test = map(lesson["data"].take, np.split(lesson["order"], [21]))
    three, ten = (dk.error(lesson["fit"](degree, train), test) for degree in (3, 10))
    assert three == approx(0.07, rel=0.15) and ten > 1.5 * three
    assert explored("train_and_test")[1] == approx(three, abs=1e-3)
    assert explored("train_and_test", shuffle=False)[1] == approx(lesson["j_in_order"], abs=1e-3)


def test_the_split_explorer_shows_what_the_reader_is_told_to_find(lesson):
    lesson.says("a factor of two or more", "often give a bad fit", "more than tenfold")

    def j_test(m):
        orders = (np.random.default_rng(seed).permutation(30) for seed in range(100))
        cuts = (map(lesson["data"].take, np.split(order, [m])) for order in orders)
        return np.array([dk.error(lesson["fit"](3, train), test) for train, test in cuts])

    assert j_test(21)[:5].max() > 2 * j_test(21)[:5].min()
    assert np.mean(j_test(6) > 3 * 0.07) > 1 / 3
    assert np.divide(*np.quantile(j_test(27), [0.9, 0.1])) > 10
    lesson.says("goes down while J<sub>test</sub> and the true error go up")
    change = np.subtract(explored("train_and_test", degree=10), explored("train_and_test"))
    assert list(np.sign(change)) == [-1, 1, 1]


def test_the_brash_rival_is_as_bad_as_a_shrug(lesson):
    lesson.says("Six of the 60", "54 right answers", "our 0.27", "about 0.7", "0.5 every time")
    _, test = dk.split(dk.sample("ring", m=200), (0.7, 0.3))
    h, brash, shrug = lesson["h"], lesson["brash"], lesson["shrug"]
    assert lesson["zero_one"](h, test.y) == lesson["zero_one"](brash, test.y) == 6 / 60
    losses = [lesson["log_loss"](p, test.y) for p in (h, brash, shrug)]
    assert losses == approx([metrics.log_loss(test.y, p) for p in (h, brash, shrug)])
    assert losses[1] == approx(losses[2], abs=0.005) and losses[1] > 2 * losses[0]
    assert losses[:2] == approx([0.27, 0.7], abs=0.01)
    assert explored("marked_mistakes") == approx([0.1, losses[0]], abs=0.005)
    lesson.says("0.9 costs 0.1; giving it 0.5 costs 0.69; giving it 0.001 costs 6.9")
    costs = [lesson["log_loss"](p, 1) for p in (0.9, 0.5, 0.001)]
    assert costs == approx([0.1, 0.69, 6.9], abs=0.01)


def test_the_boundary_explorer_shows_what_the_reader_is_told_to_find(lesson):
    lesson.says("Only the log loss", "falls on the training rows and rises on the test rows")
    timid, usual, brash = (explored("marked_mistakes", boldness=k) for k in (0.1, 1, 10))
    assert timid[0] == usual[0] == brash[0] and timid[1] > usual[1] < brash[1]
    for part, sign in {"train": -1, "test": 1}.items():
        two, eight = (explored("marked_mistakes", degree=d, part=part)[1] for d in (2, 8))
        assert np.sign(eight - two) == sign


def test_the_picture_exercise_has_the_answer_that_its_numbers_give(lesson):
    h, y = np.array(lesson["said"]), np.array(lesson["true"])
    losses = -np.log(np.where(y == 1, h, 1 - h))
    rate = metrics.zero_one_loss(y, h >= 0.5)
    dk.exercise("eight_rows").require(
        {"error rate": rate, "costliest row": "ABCDEFGH"[losses.argmax()]}
    )
    assert losses[5] > losses[1] + losses[3]


def test_the_bug_charges_for_perfect_predictions(lesson):
    lesson.says("even perfect predictions do not score 0")
    perfect = np.eye(2), np.array([[1.0], [3.0]]), np.array([1.0, 3.0])
    assert dk.exercise("matrix_cost").planted(*perfect) > lesson["matrix_cost"](*perfect) == 0


@pytest.mark.parametrize(
    ("name", "attempt", "message"),
    [
        ("matrix_cost", lambda X, t, y: metrics.mean_squared_error(y, X @ t), "has a half"),
        ("matrix_cost", lambda X, t, y: 0.5 * np.square(y - X.dot(t)).mean(), "broadcast"),
        ("seventy_thirty", lambda *a: train_test_split(*a, test_size=0.3, shuffle=False), "shuffl"),
        ("alarms_and_misses", lambda h, y: alarms_and_misses(h.round(), y), "use `>=`"),
        ("alarms_and_misses", lambda h, y: (sum(h - y == 1), sum(y - h == 1)), "probabilities"),
        ("seventy_thirty", lambda *a: [seventy_thirty(*a)[i] for i in (0, 2, 1, 3)], "order"),
    ],
)
def test_a_usual_mistake_is_named_however_it_is_written(name, attempt, message):
    assert message in dk.exercise(name).check(attempt).text


def test_sorted_penguins_hide_a_species(lesson):
    lesson.says("We leave out two", "Two birds in three", "never met a Chinstrap")
    assert len(dk.sample("penguins")) - len(lesson["penguins"]) == 2
    assert len(lesson["first"]) == round(0.7 * len(lesson["penguins"]))
    assert "Chinstrap" not in lesson["first"].y
    assert dk.error(lesson["lazy"], lesson["last"], "misclassification") == approx(2 / 3, abs=0.02)


def test_shuffled_penguins_agree_with_scikit_learn(lesson):
    lesson.says("Seven birds of 103", "the same numbers", "Our 7% was an unlucky shuffle")
    model, steps, test = lesson["model"], lesson["steps"], lesson["test"]
    assert (np.sum(steps.predict(test.X) != test.y), len(test)) == (7, 103)
    assert dk.error(model, test, "misclassification") == approx(7 / 103)
    theirs = metrics.log_loss(test.y, steps.predict_proba(test.X))
    assert dk.error(model, test) == approx(theirs, abs=1e-3)
    assert np.mean(np.array(lesson["rates"]) < 0.065) > 0.8


def some_design(rng):
    X, y = draws.table(rng, rng.integers(1, 7))
    return X, rng.normal(size=(X.shape[1], 1)), y


def is_a_fair_split(parts, X, y):
    X_train, X_test, y_train, y_test = parts
    paired = all(
        np.array_equal(X[np.searchsorted(y, b)], a)
        for a, b in [(X_train, y_train), (X_test, y_test)]
    )
    mixed = len(y) < 30 or y_train.max() > y_test.min() and y_test.max() > y_train.min()
    sized = abs(len(y_train) - 0.7 * len(y)) < 1
    return paired and mixed and sized and sorted([*y_train, *y_test]) == list(y)


MUTANT_INPUTS = {
    "matrix_cost": lambda: draws.drawn(some_design),
    "seventy_thirty": lambda: [
        (np.arange(2.0 * m).reshape(m, 2), np.arange(m) / 4) for m in (10, 33, 100, 555)
    ],
    "alarms_and_misses": lambda: draws.drawn(draws.labelled),
}
IS_RIGHT = {"seventy_thirty": is_a_fair_split}
