import numpy as np
import pytest
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

import diagkit as dk
from diagkit.advice.patient import Patient
from diagkit.engine.exam import set_exam

WAVE = dk.sample("wave")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model",
    [
        Ridge(),
        Lasso(0.01),
        SVR(),
        KNeighborsRegressor(),
        DecisionTreeRegressor(max_depth=4, min_samples_leaf=2, random_state=0),
        RandomForestRegressor(50, max_depth=4, min_samples_leaf=2, random_state=0),
        GradientBoostingRegressor(n_estimators=10, min_samples_leaf=2, random_state=0),
        make_pipeline(StandardScaler(), LogisticRegression()),
        TransformedTargetRegressor(make_pipeline(StandardScaler(), dk.Linear(5, 1))),
    ],
    ids=lambda model: type(model).__name__,
)
def test_each_knob_is_turned_the_right_way(model):
    """Stiffening raises the training error, and loosening lowers it."""
    data = dk.sample("cancer", m=100) if hasattr(model, "predict_proba") else WAVE
    own, changes = dk.error(model.fit(data.X, data.y), data), {"larger λ": [], "smaller λ": []}
    patient = Patient.of(model, set_exam([model], data))
    for turn in patient.turns:
        error = dk.error(patient.turned(turn).model.fit(data.X, data.y), data)
        changes["larger λ" if turn.stiffer else "smaller λ"].append(error / own)
    assert min(changes["larger λ"]) > 0.97 < 1 < max(changes["larger λ"])
    assert max(changes["smaller λ"]) < 1.03 > 1 > min(changes["smaller λ"])


@pytest.mark.parametrize(
    ("model", "m", "verdict"),
    [
        (LinearRegression(), 100, "bias"),
        (
            make_pipeline(PolynomialFeatures(14), StandardScaler(), LinearRegression()),
            25,
            "variance",
        ),
        (DecisionTreeRegressor(max_depth=1), 200, "bias"),
        (KNeighborsRegressor(1), 200, "variance"),
    ],
    ids=["line", "degree 14", "stump", "one neighbour"],
)
def test_the_advice_lowers_the_true_error(model, m, verdict):
    data, fresh = dk.sample("wave", m=m), dk.sample("wave", m=5000, seed=9)
    found = dk.diagnose(model, data, cv=5)
    before, after = (dk.error(each.fit(data.X, data.y), fresh) for each in (model, found.advised))
    assert (found.verdict, after < 0.8 * before) == (verdict, True)


def test_a_pipeline_that_picks_columns_by_name_is_given_the_extra_ones():
    birds = dk.sample("penguins", m=150)
    picked = make_column_transformer((OneHotEncoder(), ["island"]))
    model, data = (
        make_pipeline(picked, LogisticRegression()),
        birds.with_columns(birds.X[["island"]]),
    )
    found = dk.diagnose(model, data, extra=birds.X.drop(columns="island"), cv=3)
    best = found.remedies[0]  # the body's measurements all but settle the species
    assert best.name == "more features" and best.gain.value > 0.5 and best.gain.low > 0
    assert set(found.advised.fit(data.X, data.y).predict(data.X)) <= set(data.y)


def test_a_model_without_a_known_knob_says_so():
    remedies = dk.diagnose(GaussianNB(), dk.sample("ring"), cv=3).remedies
    assert [each.evidence for each in remedies if "λ" in each.name] == ["untested"] * 2


class Narrow(Ridge):
    def fit(self, X, y):
        if np.shape(X)[1] > 1:
            raise RuntimeError("one column only")
        return super().fit(X, y)


def test_a_remedy_that_fails_is_reported_with_its_message():
    remedies = {each.name: each for each in dk.diagnose(Narrow(), WAVE, cv=3).remedies}
    assert remedies["polynomial features"].evidence == "untested"
    assert "RuntimeError: one column only" in remedies["polynomial features"].detail
