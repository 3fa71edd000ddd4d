import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import diagkit as dk
from diagkit.evaluation import Exam, score
from diagkit.folds import resample
from diagkit.metrics import choose


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", [dk.Linear(), dk.Logistic(), dk.Network()], ids=repr)
def test_the_models_follow_scikit_learns_protocol(model):
    results = check_estimator(model, on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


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


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize(("levels", "m"), [(4, 90), (400, 200)])
def test_fitting_many_at_once_equals_fitting_each_alone(classes, levels, m):
    kind = dk.Logistic if classes else dk.Linear
    recipes = [{"products": False}, {"tame": True, "damping": 4, "products": False}, {"keep": 3}]
    recipes += [{}] * (levels < 10)
    models = [kind(d, lam, **each) for each in recipes for d in (1, 2) for lam in (0.5, 20)]
    data, folds = resample(messy(0, classes, levels, m), 3)
    quick, plain = (
        score(each, Exam(data, folds, choose(None, data)))
        for each in (models, list(map(make_pipeline, models)))
    )
    np.testing.assert_allclose(quick.cv, plain.cv, rtol=1e-5 if classes else 1e-9)
    np.testing.assert_allclose(quick.train, plain.train, rtol=1e-5 if classes else 1e-9)


def test_networks_trained_together_equal_networks_trained_alone():
    models = [dk.Network(hidden, 2.0) for hidden in [(), (1,), (3,), (6,), (4, 3)]]
    data, folds = resample(dk.sample("ring", m=150), 2)
    quick, plain = (
        score(each, Exam(data, folds, choose(None, data)))
        for each in (models, list(map(make_pipeline, models)))
    )
    np.testing.assert_allclose(quick.cv, plain.cv, rtol=2e-3)


@given(
    scale=st.sampled_from([1e-6, -3.0, 1e6]),
    origin=st.sampled_from([0, 2020, 1e6]),
    model=st.sampled_from([dk.Linear(4, 0.1), dk.Linear(2, 1, tame=True), dk.Logistic(3)]),
)
def test_units_and_origin_change_no_error(scale, origin, model):
    data = dk.sample("ring" if isinstance(model, dk.Logistic) else "wave")
    moved = data.with_columns((data.X + origin) * scale)
    expected = dk.evaluate(model, data).cv.value
    assert dk.evaluate(model, moved).cv.value == pytest.approx(expected, rel=1e-5)


def test_text_gives_each_value_its_mean_and_a_gap_gets_its_own():
    X = pd.DataFrame({"town": ["a", "a", "b", "b", None, None]})
    model = dk.Linear().fit(X, [1, 3, 10, 12, 20, 22])
    np.testing.assert_allclose(model.predict(X), [2, 2, 11, 11, 21, 21])
    assert 2 < model.predict(pd.DataFrame({"town": ["new"]}))[0] < 21
    gappy = dk.Linear().fit([[1], [2], [3], [np.nan]], [1, 2, 3, 50])
    np.testing.assert_allclose(gappy.predict([[4], [np.nan]]), [4, 50])


@pytest.mark.parametrize(
    ("model", "X", "y", "cause"),
    [
        (dk.Linear(lam=-1), [[1], [2]], [1, 2], "lam must be"),
        (dk.Linear(degree=1.5), [[1], [2]], [1, 2], "degree must be"),
        (dk.Linear(), [[1], [np.inf]], [1, 2], "infinite"),
        (dk.Linear(), [[1], [2]], [1, 2, 3], "2 rows but y has 3"),
        (dk.Linear(), [[1], [2]], ["a", "b"], "cannot use this target"),
        (dk.Logistic(), [[1], [2]], ["a", "a"], "one class, 'a'"),
        (dk.Network(hidden=(0,)), [[1], [2]], [0, 1], "hidden"),
        (dk.Network(hidden=(9999, 9999)), [[1], [2]], [0, 1], "weights; the limit"),
    ],
)
def test_bad_input_names_its_cause(model, X, y, cause):
    with pytest.raises(dk.InputError, match=cause):
        model.fit(X, y)
