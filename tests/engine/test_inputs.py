import datetime as dt

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, cross_val_predict, cross_val_score
from sklearn.svm import SVC

import diagkit as dk
from diagkit.engine.exam import set_exam
from diagkit.engine.heldout import held_out
from diagkit.engine.scoring import score

RNG = np.random.default_rng(0)
X = RNG.normal(size=(90, 2))
GRADES = np.digitize(X[:, 0] + RNG.normal(0, 0.5, 90), [-0.5, 0.5]) + 3
FOLDS = KFold(3, shuffle=True, random_state=0)


@pytest.mark.parametrize("given", [(X, GRADES), (dk.Dataset(X, GRADES),)])
def test_a_classifier_settles_that_whole_numbers_are_classes(given):
    expected = cross_val_score(LogisticRegression(), X, GRADES, cv=FOLDS)
    found = dk.evaluate(LogisticRegression(), *given, cv=FOLDS, metric="accuracy")
    assert found.cv_folds == pytest.approx(expected)


def test_a_classifier_settles_a_split_but_not_a_task_that_was_given():
    assert dk.select([dk.Logistic()], dk.split(dk.Dataset(X, GRADES))).test < np.log(3)
    with pytest.raises(dk.InputError, match="The task is regression"):
        dk.evaluate(dk.Logistic(), dk.Dataset(X, GRADES, task="regression"))


def test_a_regressor_with_x_and_y_takes_two_values_as_numbers():
    y = (GRADES > 3) * 1
    expected = cross_val_score(Ridge(), X, y, cv=FOLDS, scoring="r2")
    assert dk.evaluate(Ridge(), X, y, cv=FOLDS, metric="r2").cv_folds == pytest.approx(expected)


def test_a_polars_frame_is_the_pandas_frame_of_the_same_columns():
    columns = {
        "size": [None, *X[1:, 0]],
        "town": [None, *RNG.choice(["a", "b"], 89).tolist()],
        "day": [dt.date(2024, 1, 1) + dt.timedelta(k * 7 % 90) for k in range(90)],
        "code": RNG.choice(["1", "2", "9"], 90).tolist(),
    }
    theirs = pl.DataFrame(columns).with_columns(pl.col("code").cast(pl.Categorical))
    ours = pd.DataFrame(columns).astype({"code": "category"})
    data = dk.Dataset(theirs, pl.Series("price", X[:, 0]))
    assert (data.names, data.target) == (list(columns), "price")
    expected = dk.Linear(lam=1).fit(ours, X[:, 0]).predict(ours)
    assert dk.Linear(lam=1).fit(theirs, X[:, 0]).predict(theirs) == pytest.approx(expected)
    assert dk.Linear(lam=1).fit(data.X, data.y).predict(data.X) == pytest.approx(expected)


@pytest.mark.parametrize("model", [dk.Logistic(), LogisticRegression(), SVC()])
def test_held_out_predictions_are_scikit_learns(model):
    exam = set_exam([model], dk.Dataset(X, GRADES), FOLDS, "accuracy")
    held = held_out(score([model], exam, keep=True))
    assert (
        exam.data.classes[held.predicted] == cross_val_predict(model, X, GRADES, cv=FOLDS)
    ).all()
    if hasattr(model, "predict_proba"):
        expected = cross_val_predict(model, X, GRADES, cv=FOLDS, method="predict_proba")
        assert held.probabilities == pytest.approx(expected, abs=1e-5)
    else:
        assert held.probabilities is None and held.scores.shape == (90, 3)
