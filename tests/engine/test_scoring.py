import dataclasses

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import diagkit as dk

WAVE, RING = dk.sample("wave"), dk.sample("ring")


def test_errors_equal_scikit_learns_and_hold_no_penalty():
    line = dk.Linear(lam=1000).fit(WAVE.X, WAVE.y)
    half = metrics.mean_squared_error(WAVE.y, line.predict(WAVE.X)) / 2
    assert dk.error(line, WAVE) == pytest.approx(half)
    assert dk.evaluate(line, dk.Split(WAVE, WAVE)).train.value == pytest.approx(half)
    birds = dk.sample("penguins")
    model = dk.Logistic(lam=300).fit(birds.X, birds.y)
    assert dk.error(model, birds) == pytest.approx(
        metrics.log_loss(birds.y, model.predict_proba(birds.X))
    )
    assert dk.error(model, birds, "misclassification") == pytest.approx(
        1 - model.score(birds.X, birds.y)
    )


def test_a_class_that_the_model_never_saw_costs_the_clipped_loss():
    model = dk.Logistic().fit([[0], [1]], ["a", "b"])
    rows = dk.Dataset([0, 1, 0], ["a", "b", "c"])
    known = -np.log(model.predict_proba([[0], [1]]).diagonal()).sum()
    assert dk.error(model, rows) == pytest.approx((known - np.log(1e-15)) / 3)
    assert dk.error(model, rows, "misclassification") == pytest.approx(1 / 3)


@pytest.mark.parametrize("model", [SVC(), DecisionTreeClassifier()], ids=repr)
def test_a_model_without_real_probabilities_is_scored_by_misclassification(model):
    result = dk.evaluate(model, RING)
    assert result.metric == "misclassification rate"
    assert "scored by misclassification" in str(result)
    train, test = dk.split(RING, (0.5, 0.5))
    model.fit(train.X, train.y)
    assert dk.error(model, test) == pytest.approx(1 - model.score(test.X, test.y))


def test_a_metric_may_give_one_number_or_one_for_each_row():
    whole = dk.evaluate(dk.Linear(), WAVE, metric=lambda y, h: abs(y - h).mean()).cv
    by_row = dk.evaluate(dk.Linear(), WAVE, metric=lambda y, h: abs(y - h)).cv
    assert dataclasses.astuple(whole) == pytest.approx(dataclasses.astuple(by_row), rel=0.05)


def test_a_pipeline_gets_named_columns_and_a_metric_gets_text_labels():
    columns = make_column_transformer((OneHotEncoder(), ["island"]))
    model, seen = make_pipeline(columns, LogisticRegression()), set()

    def wrong(y, prediction):
        seen.update(prediction)
        return y != prediction

    assert dk.evaluate(model, dk.sample("penguins"), metric=wrong).cv.value < 0.35
    assert seen == {"Adelie", "Chinstrap", "Gentoo"}


def test_a_failure_is_reported_with_its_own_message():
    with pytest.raises(dk.InputError, match=r"n_neighbors=500\) failed on fold 1.*n_samples_fit"):
        dk.validation_curve(KNeighborsRegressor(), WAVE, "n_neighbors", [3, 500])


def test_a_fit_that_does_not_converge_is_noted_and_not_printed(recwarn):
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1))
    assert "did not converge" in str(dk.evaluate(model, dk.sample("cancer")))
    assert not recwarn.list


def test_a_model_worse_than_the_mean_is_told_so():
    result = dk.evaluate(dk.Linear(degree=14), dk.sample("wave", m=20))
    assert "worse than the baseline" in str(result)
    assert "baseline" not in str(dk.evaluate(dk.Linear(degree=3), WAVE))
    assert dk.evaluate(dk.Linear(), WAVE).baseline == pytest.approx(WAVE.y.var() / 2, rel=0.06)


def test_rare_classes_give_a_result_and_are_named():
    X = np.random.default_rng(0).normal(size=(200, 2))
    four = dk.evaluate(dk.Logistic(), dk.Dataset(X, np.arange(200) < 4))
    assert "only 4 rows of class True" in str(four)
    assert four.cv.high > 3 * four.cv.low
    lone = dk.evaluate(dk.Logistic(), dk.Dataset(X[:101], ["a", "b"] * 50 + ["c"]))
    assert "1 row of class 'c'" in str(lone)
    assert lone.cv.value < 1


def test_groups_stop_a_model_from_recognising_people():
    rng = np.random.default_rng(0)
    person = np.arange(40).repeat(10)
    X, y = rng.normal(size=(40, 3))[person] + rng.normal(0, 0.01, (400, 3)), rng.normal(size=40)
    result = dk.evaluate(KNeighborsRegressor(1), dk.Dataset(X, y[person], groups=person))
    assert result.cv.value > result.baseline


def test_the_same_seed_gives_the_same_result_on_any_number_of_cores():
    forest = RandomForestRegressor(5)
    one, two = (dk.evaluate(forest, WAVE, n_jobs=n).to_frame() for n in (1, 2))
    pd.testing.assert_frame_equal(one, two)
    assert forest.random_state is None
    assert not hasattr(forest, "estimators_")


def test_intervals_hold_the_true_error_about_nine_times_in_ten():
    world, model, held = dk.world("wave"), dk.Linear(3, 0.1), 0
    fresh = world.draw(20_000, seed=999)
    for seed in range(200):
        data = world.draw(60, seed)
        cv = dk.evaluate(model, data).cv
        held += cv.low <= dk.error(model.fit(data.X, data.y), fresh) <= cv.high
    assert 0.85 <= held / 200 <= 0.97


@pytest.mark.parametrize(
    ("model", "data", "cause"),
    [
        (dk.Linear, WAVE, r"Call it: Linear\(\)"),
        ("ridge", WAVE, "Pass an estimator"),
        (dk.Linear(), RING, "The task is classification"),
        (dk.Linear(), WAVE.X, "Pass a dk.Dataset"),
        (dk.Linear(), dk.split(WAVE, (0.7, 0.3)), "no cv part"),
    ],
)
def test_bad_input_names_its_cause(model, data, cause):
    with pytest.raises(dk.InputError, match=cause):
        dk.evaluate(model, data)
