import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import model_selection
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import diagkit as dk
from diagkit import course
from diagkit.course import Fold
from diagkit.course.curves import smaller_folds
from diagkit.course.terms import Terms
from diagkit.engine.exam import Exam
from diagkit.engine.metrics import choose
from diagkit.engine.resampling import resample
from diagkit.engine.scoring import score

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


def messy(seed, classes, levels=4, m=90):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "size": np.where(rng.random(m) < 0.1, np.nan, rng.lognormal(size=m)),
            "age": np.r_[np.nan, rng.normal(size=m - 1)],
            "town": ["once", None, *(f"t{k}" for k in rng.integers(levels, size=m - 2))],
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=m), "D"),
            "flag": rng.random(m) < 0.5,
        }
    )
    y = X.age.fillna(0) + X.flag + rng.normal(size=m)
    return dk.Dataset(X, pd.qcut(y, classes, labels=list("abc")[:classes]) if classes else y)


def assert_as_the_plain_way(models, data, folds, rtol):
    quick = score(models, Exam(data, folds, choose(None, data)))
    plain = course.measure(models, data, folds)
    np.testing.assert_allclose([quick.train, quick.cv], plain, rtol, atol=1e-9)


def polynomials(kind, lams):
    return st.builds(
        kind,
        st.integers(1, 3),
        st.sampled_from(lams),
        products=st.booleans(),
        damping=st.sampled_from([1, 4]),
        tame=st.booleans(),
        keep=st.sampled_from([None, 3]),
    )


@given(st.integers(0, 99), polynomials(dk.Linear, [0]), st.sampled_from([(0, 0.5), dk.LAMBDAS[1:]]))
def test_a_ridge_path_gives_what_separate_fits_do(seed, model, lams):
    models = [clone(model).set_params(degree=d, lam=lam) for d in {1, model.degree} for lam in lams]
    assert_as_the_plain_way(models, *resample(messy(seed, 0, m=60), 3), rtol=1e-5)


@given(st.integers(0, 99), st.sampled_from([2, 3]), polynomials(dk.Logistic, [0.01, 0.5]))
def test_warm_starts_end_where_separate_fits_do(seed, classes, model):
    models = [model, clone(model).set_params(lam=20), clone(model).set_params(degree=1)]
    assert_as_the_plain_way(models, *resample(messy(seed, classes), 3), rtol=1e-4)


@pytest.mark.parametrize("classes", [2, 3])
def test_large_folds_share_their_curvature(classes):
    models = [dk.Logistic(1, lam) for lam in (0.1, 100)]
    assert_as_the_plain_way(models, *resample(messy(0, classes, m=M), 2), rtol=1e-6)


@pytest.mark.parametrize("classes", [0, 2])
def test_the_commonest_words_are_those_of_each_fold(classes):
    models = [(dk.Logistic if classes else dk.Linear)(2, lam, products=False) for lam in (0.5, 20)]
    assert_as_the_plain_way(models, *resample(messy(0, classes, 400, 200), 3), rtol=1e-5)


def test_a_subclass_that_works_in_its_own_way_takes_no_shortcut():
    class Shy(dk.Linear):
        def fit(self, X, y):
            return super().fit(X, y / 2)

    class Mirrored(dk.Linear):
        def _new_terms(self, X):
            return super()._new_terms(-X)

    models = [Shy(), Mirrored(), dk.Linear()]
    assert_as_the_plain_way(models, *resample(dk.sample("wave")), rtol=1e-9)


def test_large_folds_share_their_sums_and_equal_scikit_learn(monkeypatch):
    monkeypatch.delattr(Terms, "fit_transform")  # which the route for one fold at a time needs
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
    folds = smaller_folds(data, folds, sizes, seed) if sizes else folds
    assert_as_the_plain_way([model], data, folds, rtol=1e-6)


def test_a_bootstrap_counts_a_row_as_often_as_it_was_drawn():
    rng = np.random.default_rng(0)
    folds = [Fold(rng.choice(9000, 6000), np.arange(9000, M)) for _ in range(3)]
    assert_as_the_plain_way([dk.Linear(2, 1)], table(1), folds, rtol=1e-8)
