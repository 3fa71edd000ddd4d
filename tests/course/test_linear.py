import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import diagkit as dk


def expansion(degree):
    powers = PolynomialFeatures(degree, include_bias=False)
    return make_pipeline(StandardScaler(), powers, StandardScaler())


@given(
    seed=st.integers(0, 99),
    m=st.integers(5, 60),
    n=st.integers(1, 6),
    degree=st.integers(1, 3),
    lam=st.sampled_from([1e-3, 0.3, 1000.0]),
)
def test_predictions_equal_scikit_learns_on_tall_and_wide_tables(seed, m, n, degree, lam):
    rng = np.random.default_rng(seed)
    X, y, new = rng.lognormal(size=(m, n)), rng.normal(size=m), rng.lognormal(size=(9, n))
    peer = make_pipeline(expansion(degree), Ridge(lam, solver="svd")).fit(X, y)
    ours = dk.Linear(degree, lam).fit(X, y)
    np.testing.assert_allclose(ours.predict(new), peer.predict(new), rtol=1e-6, atol=1e-7)
    np.testing.assert_allclose(ours.theta_[1:], peer[-1].coef_, atol=1e-7)


def test_more_terms_than_rows_gives_the_fit_of_least_norm():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(8, 3)), rng.normal(size=8)
    least = np.linalg.pinv(expansion(3).fit_transform(X), rcond=1e-10) @ (y - y.mean())
    np.testing.assert_allclose(dk.Linear(3).fit(X, y).theta_[1:], least, atol=1e-9)


@pytest.mark.parametrize("name", ["Filip", "Longley", *(f"Wampler{k}" for k in range(1, 6))])
def test_nist_sets_give_their_certified_residuals(real_data, name):
    certified = json.loads((real_data / "nist/certified.json").read_text())[name]
    table = pd.read_csv(real_data / f"nist/{name}.csv")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    residuals = dk.Linear(certified["degree"]).fit(X, y).predict(X) - y
    rounding = (1e-12 * y.abs().max()) ** 2
    expected = pytest.approx(certified["residual_sum_of_squares"], rel=1e-7, abs=rounding)
    assert (residuals**2).sum() == expected


def test_the_dam_exercise_gives_the_courses_numbers(real_data):
    tables = [pd.read_csv(real_data / f"ex5/{part}.csv") for part in ("train", "cv", "test")]
    line = dk.evaluate(dk.Linear(), dk.Split(*(dk.Dataset(t.x, t.y) for t in tables)))
    assert (line.train.value, line.cv.value) == pytest.approx((22.373906, 29.433818), abs=1e-6)
    powers = dk.Split(*(dk.Dataset(t[["x"]].to_numpy() ** range(1, 9), t.y) for t in tables))
    lams = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
    chosen = dk.select([dk.Linear(lam=lam) for lam in lams], powers)
    assert chosen.best.lam == 3
    assert (chosen.cv.min(), chosen.test) == pytest.approx((3.832177, 3.572026), abs=1e-6)


def test_damping_multiplies_the_penalty_of_each_higher_degree():
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(30, 1)), rng.normal(size=30)
    Z = expansion(3).fit_transform(X)
    theta = np.linalg.solve(Z.T @ Z + 2 * np.diag([1, 5, 25]), Z.T @ y)
    damped = dk.Linear(3, 2, damping=5).fit(X, y)
    np.testing.assert_allclose(damped.predict(X), Z @ theta + y.mean())


def test_terms_are_named_in_the_order_of_their_weights():
    X = pd.DataFrame(np.random.default_rng(2).normal(size=(40, 2)), columns=["a", "b"])
    assert dk.Linear(2, products=False).fit(X, X.a).term_names_ == ["a", "b", "a^2", "b^2"]
    X = (X - X.mean()) / X.std()
    model = dk.Linear(3).fit(X, X.a * X.b**2)
    assert model.term_names_[np.abs(model.theta_[1:]).argmax()] == "a·b^2"


def test_keep_finds_the_columns_that_matter():
    data = dk.sample("haystack", m=200)
    assert dk.Linear(keep=3).fit(data.X, data.y).term_names_ == ["x1", "x2", "x3"]


def test_a_tame_model_does_not_extrapolate():
    x = np.linspace(0, 1, 20)[:, None]
    model = dk.Linear(3, tame=True).fit(x, x[:, 0] ** 3)
    assert model.predict([[1e6]]) == pytest.approx(model.predict([[1.0]]))


def test_too_many_terms_are_refused_with_their_number():
    with pytest.raises(dk.InputError, match="75,394,027,565 terms"):
        dk.Linear(degree=10).fit(np.eye(50), np.arange(50))
