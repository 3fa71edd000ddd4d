import re

import draws
import numpy as np
from pytest import approx
from sklearn.model_selection import LeaveOneOut, cross_val_score

import diagkit as dk


def choose_degree(degrees, train, cv, test):
    chosen = dk.select([dk.Linear(degree) for degree in degrees], dk.Split(train, cv, test))
    return chosen.best.degree, chosen.test


def leave_one_out(model, data):
    how = {"cv": LeaveOneOut(), "scoring": "neg_mean_squared_error"}
    return -cross_val_score(model, data.X, data.y, **how).mean() / 2


def explored(**values):
    caption = dk.explore("best_of_many").frame(**values).caption
    return np.array(re.findall(r"\d\.\d+", caption), dtype=float)


def test_the_score_improves_and_the_model_does_not(lesson):
    lesson.says("half of the first one", "hardly better", "the true error does not follow it")
    looks = lesson["sealed"].looks
    first, tenth, last = looks[0], looks[9], looks[-1]
    assert len(looks) == 100
    assert tenth.best / first.best == approx(0.5, abs=0.03)
    assert 0.9 < tenth.truth / first.truth < 1
    assert last.best < 0.75 * tenth.best and last.truth > tenth.truth


def test_only_three_columns_matter(lesson):
    lesson.says("the other 37 columns are pure noise")
    assert list(np.flatnonzero(lesson["haystack"].truth(np.eye(40)))) == [0, 1, 2]


def test_choosing_on_the_test_set_is_optimistic(lesson):
    lesson.says("about right", "really is a little better", "more than a quarter too low")
    one, ten = (np.mean(lesson[name], axis=0) for name in ("only_one", "best_of_ten"))
    assert one[0] == approx(one[1], rel=0.06)
    assert 0.85 < ten[1] / one[1] < 1
    assert 1 / 4 < 1 - ten[0] / ten[1] < 1 / 3
    assert explored(count=1) == approx(one, abs=0.015)
    assert explored(count=10) == approx(ten, abs=0.015)


def test_a_third_set_moves_the_optimism_out_of_the_report(lesson):
    lesson.says("more than four times in five", "misses on both sides, and is right on average")
    by_cv, by_test = np.array(lesson["by_cv"]), np.array(lesson["by_test"])
    assert np.mean(by_cv[:, 0] < by_cv[:, 1]) > 0.8
    assert 0.35 < np.mean(by_test[:, 0] < by_test[:, 1]) < 0.65
    lesson.says("its high misses are fewer, but larger")
    off = by_test[:, 0] - by_test[:, 1]
    assert np.mean(off > 0) < 0.5 and off[off > 0].mean() > -off[off < 0].mean()
    assert by_test[:, 0].mean() == approx(by_test[:, 1].mean(), rel=0.05)


def test_the_explorer_shows_what_the_reader_is_told_to_find(lesson):
    lesson.says("The promise, by far", "It shrinks", "The two curves run together")
    fall = explored(count=1) - explored(count=100)
    assert fall[0] > 4 * fall[1] >= 0
    assert 0 < np.diff(explored(count=100, m=100)) < np.diff(explored(count=100)) / 2
    for count in (1, 10, 100):
        assert np.diff(explored(count=count, part="cv")) == approx(0, abs=0.011)


def test_one_split_can_crown_any_degree(lesson):
    lesson.says("Degree 10, for", "at least once", "fewer than one split", "under 80 cv rows")
    assert lesson["chosen"].best.degree == 10
    assert min(lesson["wins"].values()) >= 1 and max(lesson["wins"].values()) < 50
    assert lesson["wins"][10] < 10
    assert 70 < len(lesson["cv"]) < 80


def test_five_folds_are_steadier_and_agree_with_scikit_learn(lesson):
    lesson.says("The folds disagree widely", "The luck of the shuffle is nearly gone")
    scores = lesson["scores"]
    assert scores[0].max() > 1.5 * scores[0].min()
    assert np.ptp(scores.mean(axis=1)) < np.ptp(scores[:, 0]) / 10
    assert lesson["j_cv"] == approx(-lesson["negative"] / 2)


def test_degree_2_ties_for_best_and_meets_hard_test_cars(lesson):
    lesson.says("clearly worse", "within a few percent", "well above its", "hard ones")
    j_cv, test = lesson["j_cv"], lesson["parts"].test
    assert j_cv[0] > 1.25 * j_cv[1] and j_cv[1:].max() < 1.05 * j_cv[1:].min()
    assert dk.error(lesson["final"], test) > 1.4 * j_cv[1]
    # Even the best parabola for these very cars does badly, so the choice is not to blame.
    assert dk.error(dk.Linear(2).fit(test.X, test.y), test) > 1.4 * j_cv[1]


def test_the_picture_exercise_has_the_answer_that_its_numbers_give(lesson):
    name, (_, _, j_test) = min(lesson["cases"].items(), key=lambda case: case[1][1])
    dk.exercise("decision").require({"choose": name, "report": j_test})


def test_choosing_on_the_wrong_rows_is_named_however_it_is_written():
    check = dk.exercise("choose_degree").check
    on_train = check(lambda degrees, train, cv, test: choose_degree(degrees, train, train, test))
    on_test = check(lambda degrees, train, cv, test: choose_degree(degrees, train, test, cv))
    assert "choose on the training rows" in on_train.text
    assert "choose on the test set" in on_test.text


MUTANT_INPUTS = {
    "choose_degree": lambda: draws.drawn(
        lambda rng: (
            (1 + rng.permutation(7)[:4]).tolist(),
            draws.rows(rng),
            draws.rows(rng),
            draws.rows(rng),
        )
    ),
    "leave_one_out": lambda: draws.drawn(lambda rng: (draws.model(rng), draws.rows(rng)), 8),
}
