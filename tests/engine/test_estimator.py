import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from IPython.core.oinspect import getsource
from sklearn.utils.estimator_checks import check_estimator

import diagkit as dk


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", [dk.Linear(), dk.Logistic(), dk.Network()], ids=repr)
def test_the_models_follow_scikit_learns_protocol(model):
    results = check_estimator(model, on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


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


@pytest.mark.parametrize("name", ["Linear", "Logistic", "Network"])
def test_two_question_marks_show_the_cost_and_the_fit(name):
    assert "λ/(2m)" in getattr(dk, name).__doc__
    assert "def fit" in getsource(getattr(dk, name))


def test_a_subclass_shows_its_own_source_and_must_name_its_settings():
    class Loose(dk.Linear):
        def __init__(self, **settings):
            super().__init__(**settings)

    assert "class Loose" in getsource(Loose)
    with pytest.raises(dk.InputError, match="would lose the settings"):
        dk.evaluate(Loose(degree=5), dk.sample("wave"))
