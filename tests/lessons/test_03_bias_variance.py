import re

import draws
import numpy as np
from pytest import approx
from sklearn.base import clone

import diagkit as dk

FLOOR = 0.3**2 / 2


def two_errors(model, train, cv):
    fitted = clone(model).fit(train.X, train.y)
    return np.array([np.mean((fitted.predict(x.X) - x.y) ** 2) / 2 for x in (train, cv)])


def disagreement(model, a, b, X):
    return np.var([clone(model).fit(half.X, half.y).predict(X) for half in (a, b)], axis=0).mean()


def test_the_line_and_degree_8_tie_on_cv_and_not_on_train(lesson):
    lesson.says("the same error", "about ten times lower", "nearly as badly")
    j_train, j_cv = lesson["j_train"], lesson["j_cv"]
    assert f"{j_cv[0]:.2f}" == f"{j_cv[7]:.2f}"
    assert 8 < j_train[0] / j_train[7] < 12
    assert 0.7 < j_train[0] / j_cv[0] < 1


def test_the_validation_curve_has_its_shape(lesson):
    lesson.says("J<sub>train</sub> only ever falls", "is lowest at degree 4")
    assert (np.diff(lesson["j_train"]) < 0).all()
    assert list(np.sign(np.diff(lesson["j_cv"]))) == [-1] * 3 + [1] * 5


def test_the_three_parts_add_up_and_trade_off(lesson):
    lesson.says("The last two columns agree", "almost nothing while variance triples")
    parts = {degree: lesson["three_parts"](degree) for degree in (1, 2, 4, 6)}
    for degree, each in parts.items():
        errors = [dk.error(lesson["fit"](degree, rows), lesson["cv"]) for rows in lesson["draws"]]
        assert sum(each) == approx(np.mean(errors), rel=0.15)
    assert parts[6][0] < parts[1][0] / 100
    assert round(parts[6][1] / parts[1][1]) == 3
    lesson.says("Degree 4 is the best of these")
    assert min(parts, key=lambda degree: sum(parts[degree])) == 4


def test_degree_8_is_a_gamble(lesson):
    lesson.says("reliably poor", "can be excellent", "one time in seven", "over a thousand")
    lesson.says("Degree 4 wins nine times in ten")
    assert np.mean(lesson["scores"].argmin(axis=1) == 1) == approx(0.9, abs=0.03)
    line, _, wiggly = lesson["scores"].T
    assert line.min() > 4 * FLOOR and wiggly.min() < 1.2 * FLOOR
    assert round(1 / np.mean(wiggly > line)) == 7
    assert 1000 < np.max(wiggly / line) < 2000


def test_the_floor_is_the_yardstick(lesson):
    lesson.says("scores 0.045", "of 0.16 is high", "more than three times", "*below* the floor")
    assert lesson["wave"].noise ** 2 / 2 == approx(0.045)
    assert round(lesson["j_train"][0], 2) == 0.16 > 3 * FLOOR
    assert lesson["j_train"][7] < FLOOR


def explored(**values):
    caption = dk.explore("bias_variance").frame(**values).caption
    return [float(number) for number in re.findall(r"is (\d+\.\d+)", caption)]


def test_the_explorer_shows_what_the_reader_is_told_to_find(lesson):
    lesson.says("The gap closes", "the line's fault is bias", "both errors sit near the floor")
    assert explored(degree=8) == approx([lesson["j_train"][7], lesson["j_cv"][7], FLOOR], abs=1e-3)
    assert explored(degree=8, m=200) == approx([FLOOR] * 3, rel=0.2)
    assert explored(degree=1, m=200)[1] > 4 * FLOOR
    assert explored(degree=4, m=200, noise=0.8) == approx([0.8**2 / 2] * 3, rel=0.2)


def test_the_bug_hides_the_overfitting(lesson):
    lesson.says("of 0.04, where we measured 0.21")
    reported = dk.exercise("two_errors").planted(dk.Linear(8), lesson["train"], lesson["cv"])
    assert (round(reported[1], 2), round(lesson["j_cv"][7], 2)) == (0.04, 0.21)


def test_disagreement_estimates_the_variance(lesson):
    lesson.says("estimates the variance of a fit to that many rows")
    draws, X = lesson["draws"], lesson["x"][:, None]
    pairs = zip(draws[:100], draws[100:], strict=True)
    estimates = [lesson["disagreement"](dk.Linear(), a, b, X) for a, b in pairs]
    assert np.mean(estimates) == approx(lesson["three_parts"](1)[1], rel=0.2)


def test_weight_alone_underfits_at_every_degree(lesson):
    lesson.says("392 cars", "the same numbers", "best is 8.7", "nearly twice the goal", "is flat")
    curve = lesson["curve"]
    assert len(lesson["cars"]) == 392
    assert curve.cv == approx(-lesson["negative"] / 2, rel=1e-4)
    assert round(curve.cv.mean(axis=1).min(), 1) == 8.7
    assert curve.cv.mean(axis=1)[1:] == approx(8.7, rel=0.03)
    assert curve.train.mean(axis=1)[1:] / lesson["goal"] == approx(1.9, abs=0.05)


def test_the_goal_is_stricter_than_an_average_miss_of_three(lesson):
    lesson.says("stricter than lesson 0's average miss of 3 mpg")
    cars = lesson["with_year"]
    misses = dk.Linear(2).fit(cars.X, cars.y).predict(cars.X) - cars.y
    at_the_goal = misses * np.sqrt(2 * lesson["goal"] / np.mean(misses**2))
    assert np.abs(at_the_goal).mean() < 2.5


def test_the_year_halves_the_error(lesson):
    lesson.says("halves the error, and degree 2 just meets the goal", "a gap that opens")
    train, cv = lesson["better"].train.mean(axis=1), lesson["better"].cv.mean(axis=1)
    assert cv[1] / lesson["curve"].cv[1].mean() == approx(0.5, abs=0.03)
    assert 0.9 * lesson["goal"] < cv[1] < lesson["goal"] < train[0]
    assert cv[-1] > 1.5 * train[-1]


MUTANT_INPUTS = {
    "two_errors": lambda: draws.drawn(
        lambda rng: (draws.model(rng), draws.rows(rng), draws.rows(rng))
    ),
    "disagreement": lambda: draws.drawn(
        lambda rng: (draws.model(rng), draws.rows(rng), draws.rows(rng), draws.rows(rng).X)
    ),
}
