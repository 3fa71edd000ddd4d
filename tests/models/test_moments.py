import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import model_selection
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import diagkit as dk
from diagkit.evaluation import Exam, score
from diagkit.folds import Fold, resample, shrink
from diagkit.metrics import SQUARED
from diagkit.models.moments import Moments
from diagkit.models.terms import Terms

M = 12_000


def table(seed, spoil=None):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"a": rng.normal(2000, 3, M), "b": rng.exponential(1e-3, M)})
    y = 1e6 + (X.a - 2000) ** 2 * X.b * 100 + rng.normal(size=M)
    if spoil == "text":
        X["c"] = rng.choice(["red", "green", "blue"], M)
    elif spoil == "outlier":
        X.loc[7, "a"] = 1e9
    elif spoil == "rare":
        X["c"] = 1.0 * (np.arange(M) == 5)
    elif spoil == "twin":
        X["c"] = X.a + rng.normal(0, 1e-5, M)
    elif spoil == "gap":
        X.loc[::9, "b"] = np.nan
    elif spoil == "drift":
        X["c"] = np.arange(M) ** 2.0
    return dk.Dataset(X, y, ordered=spoil == "drift")


def one_by_one(model, data, folds):
    def errors(fold):
        model.fit(data.X.iloc[fold.train], data.y[fold.train])
        return [dk.error(model, data.take(rows)) for rows in fold]

    return np.transpose([errors(fold) for fold in folds])


def test_large_folds_share_their_sums_and_equal_scikit_learn(monkeypatch):
    monkeypatch.delattr(Terms, "learn")  # which the route for one fold at a time needs
    data, cv = table(0), model_selection.KFold(5, shuffle=True, random_state=0)
    peer = make_pipeline(StandardScaler(), PolynomialFeatures(), StandardScaler(), Ridge(30))
    how = {"param_name": "polynomialfeatures__degree", "param_range": [1, 3, 4], "cv": cv}
    expected = model_selection.validation_curve(
        peer, data.X, data.y, scoring="neg_mean_squared_error", **how
    )
    curve = dk.validation_curve(dk.Linear(lam=30), data, "degree", [1, 3, 4], cv=cv)
    np.testing.assert_allclose([curve.train, curve.cv], -np.array(expected) / 2, rtol=1e-8)


@settings(max_examples=40)
@given(
    st.integers(0, 99),
    st.sampled_from([None, "text", "outlier", "rare", "twin", "gap", "drift"]),
    st.builds(
        dk.Linear,
        st.integers(1, 4),
        st.sampled_from([0, 0.01, 1000]),
        products=st.booleans(),
        damping=st.sampled_from([1, 4]),
    ),
    st.sampled_from([None, [40, 900, 5000]]),
)
def test_shared_sums_give_what_separate_fits_do(seed, spoil, model, sizes):
    data, folds = resample(table(seed, spoil), 3, seed)
    folds = shrink(data, folds, sizes, seed) if sizes else folds
    scores = score([model], Exam(data, folds, SQUARED))
    np.testing.assert_allclose([*scores.train, *scores.cv], one_by_one(model, data, folds), 1e-6)


@pytest.mark.parametrize("repeats", [False, True])
def test_a_bootstrap_counts_a_row_as_often_as_it_was_drawn(repeats, monkeypatch):
    answers, normal = [], Moments.normal
    monkeypatch.setattr(Moments, "normal", lambda *a: answers.append(normal(*a)) or answers[-1])
    data, rng, model = table(1), np.random.default_rng(0), dk.Linear(2, 1)
    folds = [Fold(rng.choice(9000, 6000, repeats), np.arange(9000, M)) for _ in range(3)]
    cv = score([model], Exam(data, folds, SQUARED)).cv[0]
    np.testing.assert_allclose(cv, one_by_one(model, data, folds)[1], 1e-8)
    assert [each is None for each in answers] == [repeats]
