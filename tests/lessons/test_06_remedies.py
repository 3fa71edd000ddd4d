import re
from itertools import product

import draws
import numpy as np
from pytest import approx
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.pipeline import make_pipeline

import diagkit as dk

FOR_VARIANCE = {"more examples", "fewer features", "larger λ"}
FOR_BIAS = {"more features", "polynomial features", "smaller λ"}
RIGHT = {"cautious": FOR_BIAS, "bold": FOR_VARIANCE}


def worth_trying(j_train, j_cv, goal):
    if j_cv <= goal:
        return set()
    signs = [(j_cv / j_train > 1.5, FOR_VARIANCE), (j_train > goal, FOR_BIAS)]
    return {name for seen, names in signs if seen for name in names}


def error_with_fewer(X, y, m, k):
    fitted = make_pipeline(SelectKBest(f_regression, k=k), LinearRegression()).fit(X[:m], y[:m])
    return mean_squared_error(y[m:], fitted.predict(X[m:])) / 2


def test_the_teams_tie_with_opposite_faults(lesson):
    lesson.says("by the same margin", "right beside it, which is bias", "which is variance")
    errors, goal = lesson["errors"], lesson["goal"]
    cautious, bold = errors(lesson["cautious"]), errors(lesson["bold"])
    assert cautious[1] == approx(bold[1], rel=0.02)
    assert goal < cautious[0] < cautious[1] < 1.1 * cautious[0]
    assert 4 * bold[0] < goal < bold[1]


def test_the_terms_are_counted_rightly(lesson):
    lesson.says("44 terms to fit with 70 rows", "two more columns make 21 more terms")
    X = lesson["cv"].X
    assert [dk.Powers(2).fit_transform(X[:, :n]).shape[1] for n in (8, 10)] == [44, 44 + 21]


def test_what_helps_one_team_does_not_help_the_other(lesson):
    lesson.says("useless or harmful to the other", "nearly every time", "helps now and then")
    for team, plan in lesson["teams"].items():
        assert {name for name, gain in lesson["gains"](plan).items() if gain > 0.05} == RIGHT[team]
        for name in FOR_BIAS | FOR_VARIANCE:
            wins = sum(gains[name] > 0.05 for gains in lesson["repeats"][team])
            assert wins >= 28 if name in RIGHT[team] else wins <= 6


def explored(team, remedy, dose):
    caption = dk.explore("remedies").frame(team=team, remedy=remedy, dose=dose).caption
    return [float(number) for number in re.findall(r" to (\d+\.\d+)", caption)]


def test_dose_1_is_what_the_lesson_used(lesson):
    lesson.says("dose 1 is what we used above")
    for team, plan in lesson["teams"].items():
        for name, changed in lesson["remedies"](plan).items():
            assert explored(team, name, 1) == approx(lesson["errors"](changed), abs=0.0051)


def test_the_explorer_shows_what_the_reader_is_told_to_find(lesson):
    lesson.says("both errors climb far above the goal", "Two. With one", "each stops short")
    goal = lesson["goal"]
    j_train, j_cv = explored("bold", "larger λ", 3)
    assert j_train == approx(j_cv, rel=0.15) and j_cv > 3 * goal
    assert (
        explored("bold", "fewer features", 2)[1] < goal < explored("bold", "fewer features", 3)[0]
    )
    for name in FOR_BIAS | FOR_VARIANCE:
        assert min(explored("cautious", name, dose)[1] for dose in (1, 2, 3)) > goal


def test_two_free_steps_reach_the_goal(lesson):
    lesson.says("is still above the goal", "After the second, J<sub>cv</sub> meets the goal")
    first = lesson["remedies"](lesson["cautious"])["smaller λ"]
    assert lesson["errors"](first)[0] > lesson["goal"] > lesson["errors"](lesson["plan"])[1]


def test_the_three_ways_to_keep_four_columns_agree(lesson):
    lesson.says("in one line, and in scikit-learn")
    by_hand = lesson["errors"](lesson["remedies"](lesson["bold"])["fewer features"])[1]
    for name in ("ours", "theirs"):
        assert dk.error(lesson[name], lesson["held"]) == approx(by_hand)


def test_rows_at_a_fixed_lambda_are_a_smaller_lambda(lesson):
    lesson.says("a smaller λ in disguise")
    changes = [{}, {"m": 1600}, {"lam": 75}]
    before, rows, lam = (lesson["errors"](lesson["cautious"] | each)[1] for each in changes)
    assert rows == approx(lam, rel=0.05) and rows < 0.85 * before


def test_the_bug_finds_signal_in_pure_noise(lesson):
    lesson.says("500 columns of pure noise, and it usually reports that the line beats")
    rng, wins = np.random.default_rng(0), np.zeros(2)
    for _ in range(20):
        X, y = rng.normal(size=(100, 500)), rng.normal(size=100)
        both = dk.exercise("error_with_fewer").planted, error_with_fewer
        wins += [each(X, y, 70, 10) < np.mean((y[70:] - y[:70].mean()) ** 2) / 2 for each in both]
    assert wins[0] >= 15 and wins[1] <= 5


def test_concrete_needs_curves_and_not_rows(lesson):
    lesson.says("1,030 samples", "**The verdict** is bias", "about half", "next to none")
    found = lesson["found"]
    gains = {remedy.name: remedy.gain.value for remedy in found.remedies}
    assert (len(lesson["concrete"]), found.verdict) == (1030, "bias")
    assert found.remedies[0].name == "polynomial features"
    assert 0.4 < gains["polynomial features"] < 0.65 and gains["more examples"] < 0.06


def test_the_advised_model_beats_every_plain_degree(lesson):
    lesson.says("better than any plain degree")
    concrete = lesson["concrete"]
    plain = dk.validation_curve(lesson["line"], concrete, "degree", [1, 2, 3])
    assert dk.evaluate(lesson["found"].advised, concrete).cv.value < plain.cv.mean(axis=1).min()


def test_the_age_is_worth_recording(lesson):
    lesson.says("pass it as `extra`", "worth more than any change to the model")
    assert lesson["asked"].remedies[0].name == "more features"


def test_another_kind_is_better_still_but_the_six_gain_most(lesson):
    lesson.says("It is, but most of the gain was already in the six")
    six, other = lesson["wider"].change.gain.value, lesson["wider"].other_kind.gain.value
    assert other / 2 < six < other


MUTANT_INPUTS = {
    "worth_trying": lambda: list(product(draws.LEVELS, repeat=3)),
    "error_with_fewer": lambda: draws.drawn(
        lambda rng: (
            rng.normal(size=(40, 9)),
            rng.normal(size=40),
            *rng.integers([12, 1], [39, 10]),
        )
    ),
}
