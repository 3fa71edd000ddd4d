import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import diagkit as dk
from diagkit.course import logistic, network


def exact_logistic(lam):
    knob = {"alpha": lam} if "alpha" in LogisticRegression().get_params() else {"C": 1 / lam}
    return LogisticRegression(**knob, solver="newton-cg", tol=1e-10, max_iter=1000)


@pytest.mark.filterwarnings("ignore")
@given(
    seed=st.integers(0, 99),
    m=st.integers(12, 90),
    n=st.integers(1, 7),
    classes=st.sampled_from([2, 3, 6]),
    degree=st.integers(1, 3),
    lam=st.sampled_from([0.01, 1.0, 100.0]),
)
def test_logistic_equals_scikit_learn(seed, m, n, classes, degree, lam):
    rng = np.random.default_rng(seed)
    y = np.arange(m) % classes
    X, new = rng.normal(size=(m, n)) + y[:, None] / 2, rng.normal(size=(9, n))
    powers = PolynomialFeatures(degree, include_bias=False)
    peer = make_pipeline(StandardScaler(), powers, StandardScaler(), exact_logistic(lam))
    ours = dk.Logistic(degree, lam).fit(X, y)
    expected = peer.fit(X, y).predict_proba(new)
    np.testing.assert_allclose(ours.predict_proba(new), expected, atol=1e-4)
    assert not ours.notes_


def test_many_classes_and_terms_equal_scikit_learn():
    data = dk.sample("digits", m=400)
    peer = make_pipeline(StandardScaler(), exact_logistic(1.0)).fit(data.X, data.y)
    ours = dk.Logistic().fit(data.X, data.y)
    np.testing.assert_allclose(ours.predict_proba(data.X), peer.predict_proba(data.X), atol=1e-4)


@pytest.mark.parametrize("classes", [2, 3])
def test_separable_classes_without_a_penalty_stop_at_a_cap_and_say_so(classes):
    y = np.arange(60) % classes
    data = dk.Dataset(y + np.linspace(0, 0.3, 60), y, task="classification")
    result = dk.evaluate(dk.Logistic(lam=0), data)
    assert result.cv.value < 1e-3
    assert "separated perfectly" in str(result)
    assert "separated" not in str(dk.evaluate(dk.Logistic(lam=0), dk.sample("ring")))


def test_a_probability_of_one_half_predicts_the_second_class():
    model = dk.Logistic().fit([[1], [1], [1], [1]], ["a", "b", "a", "b"])
    assert model.predict_proba([[1]]).tolist() == [[0.5, 0.5]]
    assert model.predict([[1]]).tolist() == ["b"]


@pytest.mark.parametrize("outputs", [1, 3])
def test_the_networks_gradient_passes_a_numerical_check(outputs):
    rng = np.random.default_rng(0)
    A, Y = rng.normal(size=(2, 20)), np.eye(3)[rng.integers(3, size=20)].T[:outputs]
    sizes = [2, 4, 3, outputs]
    theta = rng.normal(size=len(network.random_weights(sizes, 0)))
    numerical = approx_fprime(theta, lambda each: network.cost(each, sizes, A, Y, 0.7)[0], 1e-7)
    np.testing.assert_allclose(network.cost(theta, sizes, A, Y, 0.7)[1], numerical, atol=1e-5)


def test_the_logistic_hessian_is_the_slope_of_the_gradient():
    rng = np.random.default_rng(0)
    Z, Y, theta = rng.normal(size=(30, 3)), rng.integers(2, size=(1, 30)), rng.normal(size=3)
    numerical = approx_fprime(theta, lambda each: logistic.cost(each[None], Z, Y, 0)[1][0], 1e-7)
    np.testing.assert_allclose(logistic.hessian(theta[None], Z)[0], numerical, atol=1e-5)


def test_a_network_reaches_the_fit_that_scikit_learns_does():
    data = dk.sample("ring", m=200)
    mlp = MLPClassifier(3, activation="tanh", solver="lbfgs", alpha=1, tol=1e-9, max_iter=2000)
    peer = make_pipeline(StandardScaler(), mlp.set_params(random_state=0)).fit(data.X, data.y)
    ours = dk.Network((3,), lam=1).fit(data.X, data.y)
    assert dk.error(ours, data) == pytest.approx(dk.error(peer, data), rel=0.05)
