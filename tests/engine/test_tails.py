import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import chi2
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import diagkit as dk
from diagkit.engine.tails import farthest, overshoot

PIPELINE = make_pipeline(StandardScaler(), PolynomialFeatures(2), StandardScaler(), Ridge(0.1))


def skewed(m, seed):
    rng = np.random.default_rng(seed)
    X = rng.lognormal(0, 0.8, (m, 5))
    return dk.Dataset(X, np.log(X).sum(1) + rng.normal(size=m))


def test_the_farthest_row_is_measured_as_scipy_measures_it_whatever_else_the_table_holds():
    X = skewed(80, 0).X
    inverse = np.linalg.inv(np.cov(X.T, ddof=0))
    distance = cdist(X, [X.mean(0)], "mahalanobis", VI=inverse).max()
    table = pd.DataFrame(X * 1e6).assign(twin=X[:, 0], flag=np.arange(80) == 3, town="a", one=1)
    assert farthest(table) == pytest.approx(distance**2 / chi2.isf(1 / 80, 5))


@pytest.mark.parametrize("model", [dk.Linear(2, 0.1), PIPELINE], ids=["ours", "pipeline"])
def test_a_polynomials_interval_holds_its_true_error_on_long_tailed_columns(model):
    fresh, held = skewed(5000, 999), 0
    for data in (skewed(120, seed) for seed in range(40)):
        cv = dk.evaluate(model, data).cv
        held += cv.low <= dk.error(model.fit(data.X, data.y), fresh) <= cv.high
    assert held >= 31


def test_a_model_that_cannot_blow_up_is_given_no_more_room():
    trees = make_pipeline(PolynomialFeatures(2), DecisionTreeRegressor())
    for model in (dk.Linear(1), dk.Linear(3, tame=True), trees):
        assert overshoot(model, skewed(100, 0).X, 1.0, 3.0) == 0
