"""The models that people really start from."""

import ast

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import (
    LinearRegression,
    LogisticRegression,
    PoissonRegressor,
    Ridge,
    RidgeCV,
)
from sklearn.metrics import make_scorer, median_absolute_error
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.svm import SVC, SVR
from xgboost import XGBRegressor

import diagkit as dk

pytestmark = pytest.mark.filterwarnings("ignore")
BUMPS = dk.World(lambda X: np.sin(3 * X[:, 0]) + (X[:, 1] > 0) * X[:, 2], 0.2, columns=4)
NOISY = dk.World(lambda X: X[:, 0], 1.0, columns=5)
FOLDS = KFold(3, shuffle=True, random_state=0)


def run(code, model):
    """What the last expression of `code` gives, with nothing but `dk` and `model` to hand."""
    *imports, last = ast.parse(code).body
    names = {"dk": dk, "model": model}
    exec(compile(ast.Module(imports, []), "code", "exec"), names)
    return eval(compile(ast.Expression(last.value), "code", "eval"), names)


def gains(found):
    return {each.name: each.gain.value for each in found.remedies}


def true_gain(model, better, data, fresh):
    before, after = (dk.error(clone(each).fit(data.X, data.y), fresh) for each in (model, better))
    return 1 - after / before


def homes(m=150):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"area": rng.uniform(30, 200, m), "town": rng.choice(list("abc"), m)})
    X["age"] = rng.uniform(0, 9, m)
    return X, np.exp(X.area / 40 + (X.town == "a") + rng.normal(0, 0.1, m))


def encoded(last):
    words = make_column_transformer((OneHotEncoder(), ["town"]), remainder="passthrough")
    return make_pipeline(words, last)


@pytest.mark.parametrize(
    ("model", "rows"),
    [
        (dk.Linear(), homes()),
        (encoded(SVR()), homes()),
        (encoded(LinearRegression()), homes()),
        (make_pipeline(PolynomialFeatures(4), Ridge()), (BUMPS.draw(90).X, BUMPS.draw(90).y)),
        (SVC(), (dk.sample("cancer", m=120).X, dk.sample("cancer", m=120).y)),
    ],
    ids=["ours", "kernel", "least squares", "polynomial", "classes"],
)
def test_every_piece_of_code_runs_as_printed_and_builds_its_model(model, rows):
    X, y = rows
    extra = np.arange(len(y)) % 7
    found, before = dk.diagnose(model, X, y, cv=3, extra=extra), repr(model)
    advised = filter(None, [found.advice, found.change, *found.remedies])
    for each in (each for each in advised if each.model is not None):
        built = run(each.code, model)
        assert repr(built) == repr(each.model)
        if getattr(each, "name", "") != "more features":
            assert len(built.fit(X, y).predict(X)) == len(y)
    assert repr(model) == before and not hasattr(model, "n_features_in_")


def test_scaling_gets_the_credit_for_what_it_gains():
    ring = dk.sample("ring", m=200)
    found = dk.diagnose(SVC(), ring.X * [1, 1000], ring.y, other_kinds=False)
    assert found.remedies[0].name == "scale the columns" and found.remedies[0].gain.low > 0
    assert gains(found)["polynomial features"] < found.remedies[0].gain.value / 2
    assert "StandardScaler" in found.code and "scale the columns" in found.next_step
    scaled = dk.diagnose(make_pipeline(StandardScaler(), SVC()), ring, other_kinds=False)
    assert "scale the columns" not in gains(scaled)


def test_a_network_is_told_to_scale_a_large_target():
    data, fresh = (dk.Dataset(d.X, 1e5 * d.y + 3e5) for d in (BUMPS.draw(150), BUMPS.draw(900, 1)))
    model = MLPRegressor(
        hidden_layer_sizes=(20,), learning_rate_init=0.02, max_iter=600, random_state=0
    )
    found = dk.diagnose(model, data, cv=2, other_kinds=False)
    assert found.remedies[0].name == "transform the target"
    assert true_gain(model, found.advised, data, fresh) > 0.75


def test_a_target_that_multiplies_is_given_its_logarithm():
    found = dk.diagnose(encoded(Ridge()), *homes(), other_kinds=False)
    assert gains(found)["transform the target"] > 0.7


def test_another_kind_is_advised_when_it_is_clearly_better_and_delivers():
    data, fresh, model = BUMPS.draw(300), BUMPS.draw(3000, 1), KNeighborsRegressor(15)
    found = dk.diagnose(model, data)
    assert found.other_kind and found.remedies[0].name == "another kind of model"
    assert found.gain.low < true_gain(model, found.advised, data, fresh) < found.gain.high
    own = dk.diagnose(model, data, other_kinds=False)
    assert "KNeighborsRegressor" in repr(own.advised) and "another kind of model" not in gains(own)


def test_an_average_is_scored_as_scikit_learn_scores_it():
    data = BUMPS.draw(240)
    found = dk.diagnose(dk.Linear(), data, cv=FOLDS, metric="mse")
    assert "VotingRegressor" in found.code
    how = {"cv": FOLDS, "scoring": "neg_mean_squared_error"}
    expected = -cross_val_score(found.advised, data.X, data.y, **how).mean()
    assert found.advice.error == pytest.approx(expected, rel=1e-6)


def test_other_kinds_see_only_the_columns_that_the_pipeline_chose():
    data = NOISY.draw(150)
    X = pd.DataFrame(data.X).add_prefix("x").assign(afterwards=data.y)
    model = make_pipeline(make_column_transformer(("passthrough", ["x0", "x1"])), Ridge())
    found = dk.diagnose(model, X, data.y)
    assert found.yardstick > 0.35 and gains(found)["another kind of model"] < 0.1  # noise is 0.5


@pytest.mark.parametrize("other_kinds", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_nothing_worse_than_the_baseline_is_advised(seed, other_kinds):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(80, 3)), rng.normal(size=80)
    found = dk.diagnose(KNeighborsRegressor(1), X, y, other_kinds=other_kinds)
    assert found.advice is found.unchanged or found.advice.error <= found.baseline * (1 + 1e-9)


@pytest.mark.parametrize(
    "model",
    [
        RandomForestRegressor(20, random_state=0),
        HistGradientBoostingRegressor(learning_rate=0.5, min_samples_leaf=2, max_iter=30),
        XGBRegressor(n_jobs=1),
    ],
    ids=["forest", "boosting", "XGBoost"],
)
def test_trees_that_chase_noise_are_stiffened(model):
    data, fresh = NOISY.draw(400), NOISY.draw(3000, 1)
    found = dk.diagnose(model, data, cv=3, other_kinds=False)
    (larger,) = (each for each in found.remedies if each.name == "larger λ")
    assert true_gain(model, larger.model, data, fresh) > 0.05


def test_lightgbm_that_has_hardly_begun_is_loosened():
    model = LGBMClassifier(n_estimators=3, n_jobs=1, verbose=-1)
    found = dk.diagnose(model, dk.sample("ring", m=300), cv=3, other_kinds=False)
    assert found.verdict == "bias" and found.remedies[0].name == "smaller λ"


@pytest.mark.parametrize(
    "model",
    [GridSearchCV(Ridge(), {"alpha": [1e3, 1e4]}, cv=2), RidgeCV([1e3, 1e4])],
    ids=["search", "RidgeCV"],
)
def test_a_search_whose_best_is_at_the_edge_is_taken_further(model):
    data = dk.sample("haystack", m=200)
    found = dk.diagnose(model, data, cv=3, other_kinds=False)
    (smaller,) = (each for each in found.remedies if each.name == "smaller λ")
    assert "[1, 10, 100, 1000.0, 10000.0]" in smaller.code and smaller.gain.value > 0.7


@pytest.mark.parametrize("metric", [None, "log_loss", "f1"])
def test_class_weights_are_not_taken_for_bias(metric):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, 3))
    y = 3 * X[:, 0] + rng.logistic(size=1500) > 5.5
    found = dk.diagnose(LogisticRegression(class_weight="balanced"), X, y, metric=metric)
    said = " ".join(str(found).split())
    assert found.verdict in ("fine", "unclear") and "worse than the baseline" not in said
    assert all(word in said for word in ("Ranking", "Threshold", "Calibration"))


def test_a_line_through_a_ring_has_bias_though_its_class_is_rare():
    X = np.random.default_rng(0).uniform(-1, 1, (600, 2))
    model = LogisticRegression(class_weight="balanced")
    assert dk.diagnose(model, X, np.hypot(*X.T) < 0.35, other_kinds=False).verdict == "bias"


def test_a_metric_that_is_slow_to_compute_gives_the_same_kind_of_advice():
    scorer = make_scorer(lambda y, h: median_absolute_error(y, h), greater_is_better=False)
    found = dk.diagnose(dk.Linear(), dk.sample("wave", m=200), metric=scorer, other_kinds=False)
    assert (found.verdict, found.remedies[0].name) == ("bias", "polynomial features")


def test_a_pipeline_of_words_is_diagnosed():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=120)
    words = [["dull", "slow", "film", "long"], ["fine", "warm", "film", "long"]]
    texts = [" ".join(rng.choice(words[label], 4)) + f" n{i}" for i, label in enumerate(y)]
    model = make_pipeline(TfidfVectorizer(), LogisticRegression(C=0.01))
    found = dk.diagnose(model, texts, y, cv=3)
    assert gains(found)["smaller λ"] > 0.5
    assert (run(found.code, model).fit(texts, y).predict(texts) == y).mean() > 0.9


def test_the_same_seed_gives_the_same_report():
    data = BUMPS.draw(120)
    first, second = (str(dk.diagnose(RandomForestRegressor(5), data, seed=3)) for _ in range(2))
    assert first == second


def test_the_report_shows_where_the_errors_are_in_plain_units():
    data = NOISY.draw(300)
    found = dk.diagnose(dk.Linear(), data, metric="r2", other_kinds=False)
    assert "typically 0.6" in found.plain_words or "typically 0.7" in found.plain_words  # 0.674σ
    assert "Where the errors are" in str(found) and "Where the errors are" in found._repr_html_()


def test_an_error_that_one_row_makes_is_not_called_fine():
    X = np.random.default_rng(0).normal(size=(240, 2))
    model = TransformedTargetRegressor(Ridge(), func=np.log, inverse_func=np.exp)
    assert dk.diagnose(model, X, np.exp((X[:, 0] + X[:, 1] ** 2) / 2)).verdict != "fine"


def test_counts_with_zeros_can_be_scored_by_their_deviance():
    X, scorer = NOISY.draw(150).X, "neg_mean_poisson_deviance"
    y = np.random.default_rng(0).poisson(np.exp(X[:, 0]))
    expected = -cross_val_score(PoissonRegressor(), X, y, cv=FOLDS, scoring=scorer)
    found = dk.diagnose(PoissonRegressor(), X, y, cv=FOLDS, metric=scorer)
    assert found.cv_folds == pytest.approx(expected)


def test_a_remedy_taken_twice_is_credited_with_both_and_words_are_no_id():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=240)
    said = np.where(y ^ (rng.random(240) < 0.1), "good nice", "bad poor")
    X = pd.DataFrame({"t": [f"{each} w{i % 40} v{i % 7}" for i, each in enumerate(said)], "n": 1})
    model = make_pipeline(
        make_column_transformer((CountVectorizer(), "t")), MultinomialNB(alpha=0.1)
    )
    found = dk.diagnose(model, X, y, other_kinds=False)
    assert found.change.remedies == ("larger λ",) and found.remedies[0].code == found.code
    assert "like an id" not in " ".join(found.warnings)
