from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, StratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import diagkit as dk

FOLDS = StratifiedKFold(4, shuffle=True, random_state=0)
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def rows(seed, classes=2, m=120):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(m, 3))
    y = X[:, 0] + rng.normal(size=m)
    if not classes:
        return X, y
    return X, np.searchsorted(np.quantile(y, [0.7] if classes == 2 else [0.5, 0.8]), y)


def agree(model, X, y, metric, scoring, change=abs, cv=FOLDS):
    task = "regression" if y.dtype.kind == "f" else "classification"
    ours = dk.evaluate(model, dk.Dataset(X, y, task=task), cv=cv, metric=metric)
    theirs = cross_validate(model, X, y, cv=cv, scoring=scoring, return_train_score=True)
    np.testing.assert_allclose(ours.cv_folds, change(theirs["test_score"]), atol=1e-9)
    np.testing.assert_allclose(ours.train_folds, change(theirs["train_score"]), atol=1e-9)
    assert ours.cv.low <= ours.cv.value <= ours.cv.high
    assert ours.cv.value == pytest.approx(ours.cv_folds.mean())


@pytest.mark.parametrize(
    ("metric", "scoring"),
    [
        ("rmse", "neg_root_mean_squared_error"),
        ("mae", "neg_mean_absolute_error"),
        ("neg_mean_squared_error",) * 2,
        ("neg_median_absolute_error",) * 2,
        ("r2",) * 2,
        ("explained_variance",) * 2,
        (metrics.get_scorer("r2"), "r2"),
        (metrics.d2_absolute_error_score, "d2_absolute_error_score"),
        (lambda model, X, y: -abs(model.predict(X) - y).mean(), "neg_mean_absolute_error"),
    ],
)
def test_a_metric_of_values_equals_scikit_learns(metric, scoring):
    change = np.negative if scoring.startswith("neg") else np.positive
    agree(Ridge(), *rows(0, classes=0), metric, scoring, change, KFold(4))


@given(
    seed=st.integers(0, 99),
    model=st.sampled_from([LogisticRegression(), KNeighborsClassifier(), SVC()]),
    name=st.sampled_from(
        ["accuracy", "balanced_accuracy", "precision", "recall", "f1", "roc_auc"]
        + ["average_precision", "f1_weighted", "jaccard"]
    ),
    as_scorer=st.booleans(),
)
def test_a_metric_of_two_classes_equals_scikit_learns(seed, model, name, as_scorer):
    agree(model, *rows(seed), metrics.get_scorer(name) if as_scorer else name, name)


@pytest.mark.parametrize(
    ("metric", "scoring"),
    [
        ("f1", "f1_macro"),
        ("precision", "precision_macro"),
        ("recall", "recall_macro"),
        ("balanced_accuracy",) * 2,
        ("roc_auc", "roc_auc_ovr"),
        ("roc_auc_ovo",) * 2,
        ("neg_log_loss",) * 2,
    ],
)
def test_a_metric_of_three_classes_equals_scikit_learns(metric, scoring):
    agree(LogisticRegression(), *rows(1, classes=3), metric, scoring)


@pytest.mark.parametrize("names", [[0, 1], ["a", "b"]])
@pytest.mark.parametrize(
    ("metric", "scoring"),
    [
        (metrics.roc_auc_score, "roc_auc"),
        (metrics.log_loss, "neg_log_loss"),
        (lambda y, y_prob: metrics.log_loss(y, y_prob), "neg_log_loss"),
        (partial(metrics.roc_auc_score, average="macro"), "roc_auc"),
        (metrics.matthews_corrcoef, "matthews_corrcoef"),
        (lambda y, said: y == said, "accuracy"),
        (lambda y, labels: np.mean(y == labels), "accuracy"),
    ],
)
def test_a_function_gets_what_it_needs(metric, scoring, names):
    X, y = rows(2)
    agree(LogisticRegression(), X, np.array(names)[y], metric, scoring)


@pytest.mark.parametrize(
    "metric",
    [lambda y, p: 1 - metrics.roc_auc_score(y, p), lambda y, p: (y - p) ** 2],
)
def test_a_function_that_could_take_either_is_asked_to_say_which(metric):
    with pytest.raises(dk.InputError, match="lambda y, probabilities"):
        dk.evaluate(dk.Logistic(), dk.Dataset(*rows(0)), metric=metric)


def test_brier_equals_its_formula():
    X, y = rows(3)
    model = dk.Logistic().fit(X, y)
    expected = np.mean((model.predict_proba(X)[:, 1] - y) ** 2)
    assert dk.error(model, dk.Dataset(X, y), "brier") == pytest.approx(expected)


def test_the_rarer_of_two_named_classes_is_the_one_to_find():
    X, y = rows(4)
    y = np.array(["stayed", "left"])[y]
    scorer = metrics.make_scorer(metrics.recall_score, pos_label="left")
    agree(LogisticRegression(), X, y, "recall", scorer)
    assert "recall for 'left'" in str(dk.evaluate(dk.Logistic(), dk.Dataset(X, y), metric="recall"))


def test_the_best_of_a_score_is_its_highest():
    wave = dk.sample("wave")
    curve = dk.validation_curve(dk.Linear(), wave, "degree", [1, 4, 25], metric="r2")
    assert curve.best == 4
    assert curve.plot().get_ylim()[1] == 1
    parts = dk.split(wave)
    chosen = dk.select([dk.Linear(1), dk.Linear(4)], parts, metric=metrics.r2_score)
    assert chosen.best.degree == 4
    assert chosen.test == pytest.approx(chosen.best.score(parts.test.X, parts.test.y))
    found = dk.diagnose(dk.Linear(), wave, metric="r2", goal=0.8)
    assert (found.verdict, found.yardstick) == ("bias", pytest.approx(0.8))
    assert found.forecast(400).value >= found.cv.value > found.baseline
    assert "<img" in found._repr_html_()


@pytest.mark.parametrize("metric", ["roc_auc", "f1", "rmse"])
def test_an_interval_without_a_loss_for_each_row_holds_about_nine_times_in_ten(metric):
    world = dk.world("wave" if metric == "rmse" else "ring", noise=0.3)
    model, fresh, held = (
        (dk.Linear if metric == "rmse" else dk.Logistic)(3),
        world.draw(9000, 999),
        0,
    )
    for data in (world.draw(150, seed) for seed in range(80)):
        cv = dk.evaluate(model, data, metric=metric).cv
        held += cv.low <= dk.error(model.fit(data.X, data.y), fresh, metric) <= cv.high
    assert 0.82 <= held / 80 <= 0.98


def test_a_fold_with_one_class_is_not_given_a_made_up_score():
    X, _ = rows(5)
    found = dk.evaluate(
        dk.Logistic(), dk.Dataset(X, X[:, 0] >= np.sort(X[:, 0])[-3]), metric="roc_auc"
    )
    assert len(found.cv_folds) == 3
    assert "Left out 2 folds" in str(found)


@pytest.mark.parametrize(
    ("metric", "cause"),
    [
        ("log_loss", "no metric for regression"),
        ("rsme", "Did you mean 'rmse'"),
        (lambda y, h: np.mean(h - y), "must be finite and 0 or more|no fixed best"),
        (lambda y, h: np.sum(abs(y - h) < 0.1), "no fixed best"),
        (lambda y: 0, "raised TypeError"),
    ],
)
def test_a_metric_that_cannot_be_used_is_refused_with_the_cause(metric, cause):
    with pytest.raises(dk.InputError, match=cause):
        dk.evaluate(dk.Linear(), dk.sample("wave"), metric=metric)
