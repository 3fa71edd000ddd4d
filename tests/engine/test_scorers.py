from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.base import clone
from sklearn.metrics import make_scorer
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score

import diagkit as dk
from diagkit.engine.metrics import choose

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
OF_VALUES = ("error", "deviance", "r2", "explained_variance")
REFUSED = ("_samples", "positive_likelihood_ratio")
NAMES = [
    name
    for name in metrics.get_scorer_names()
    if not name.endswith(REFUSED) and name != "mutual_info_score"
]
ONLY_TWO = ["f1", "precision", "recall", "jaccard", "roc_auc", "neg_negative_likelihood_ratio"]


def table(classes, seed=0, m=90):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(m, 3))
    y = X[:, 0] + rng.normal(size=m)
    if not classes:
        return dk.Dataset(X, y + 9)
    cuts = np.quantile(y, [0.7] if classes == 2 else [0.5, 0.8])
    return dk.Dataset(X, np.searchsorted(cuts, y), task="classification")


def cases():
    for name in NAMES:
        if any(word in name for word in OF_VALUES):
            yield name, 0
            continue
        if name != "top_k_accuracy":
            yield name, 2
        if name not in ONLY_TWO and name not in ("average_precision", "neg_brier_score"):
            yield name, 3


@pytest.mark.parametrize(("name", "classes"), list(cases()))
def test_every_scorers_name_gives_scikit_learns_number_in_every_call(name, classes):
    data, model = table(classes), dk.Logistic() if classes else dk.Linear()
    folds = list((StratifiedKFold if classes else KFold)(3).split(data.X, data.y))
    sign = -1 if name.startswith("neg_") else 1
    theirs = sign * cross_val_score(model, data.X, data.y, cv=folds, scoring=name)
    expected, first = pytest.approx(theirs, abs=1e-5), pytest.approx(theirs[0], abs=1e-5)
    how = {"cv": folds, "metric": name}

    found = dk.evaluate(model, data, **how)
    assert found.cv_folds == expected
    assert found.cv.low < found.cv.value < found.cv.high
    assert dk.validation_curve(model, data, "degree", [1, 2], **how).cv[0] == expected
    assert dk.learning_curve(model, data, [40, 60], **how).cv[1] == expected
    train, cv = (data.take(rows) for rows in folds[0])
    assert dk.error(clone(model).fit(train.X, train.y), cv, name) == first
    assert dk.select([model], dk.Split(train=train, cv=cv, test=cv), metric=name).cv[0] == first


@given(
    seed=st.integers(0, 999),
    name=st.sampled_from(
        ["matthews_corrcoef", "f1_micro"]
        + [
            f"{each}_{average}"
            for each in ("f1", "precision", "recall", "jaccard")
            for average in ("macro", "weighted")
        ]
    ),
)
def test_a_class_that_is_absent_or_never_picked_counts_as_in_scikit_learn(seed, name):
    rng, scorer = np.random.default_rng(seed), metrics.get_scorer(name)
    truth, picked = rng.integers(3, size=4), rng.integers(rng.integers(1, 4), size=(5, 4))
    ours = choose(name, table(3))
    assert not ours.slow
    expected = [scorer._score_func(truth, each, **scorer._kwargs) for each in picked]
    assert 1 - ours.error(truth, picked) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("scorer", "classes", "slow"),
    [
        (make_scorer(metrics.f1_score, pos_label=0), 2, False),
        (make_scorer(metrics.recall_score, average="macro", zero_division=0), 3, False),
        (make_scorer(metrics.roc_auc_score, response_method="predict_proba"), 2, False),
        (metrics.get_scorer("roc_auc_ovr_weighted"), 3, False),
        (metrics.get_scorer("average_precision"), 2, False),
        (make_scorer(metrics.mean_absolute_error, greater_is_better=False), 0, False),
        (make_scorer(metrics.roc_auc_score), 2, True),  # of the predicted labels
        (make_scorer(metrics.roc_auc_score, response_method="predict_proba", max_fpr=0.2), 2, True),
        (make_scorer(metrics.f1_score, average="macro", labels=[1, 2]), 3, True),
        (make_scorer(metrics.balanced_accuracy_score, adjusted=True), 3, True),
    ],
)
def test_a_scorer_is_replaced_by_ours_only_if_they_mean_the_same(scorer, classes, slow):
    data = table(classes)
    fitted = (dk.Logistic() if classes else dk.Linear()).fit(data.X, data.y)
    assert dk.error(fitted, data, scorer) == pytest.approx(abs(scorer(fitted, data.X, data.y)))
    assert choose(scorer, data).slow == slow


def test_a_partial_function_keeps_its_settings():
    data, function = table(3), partial(metrics.f1_score, average="weighted")
    fitted = dk.Logistic().fit(data.X, data.y)
    expected = function(data.y, fitted.predict(data.X))
    assert dk.error(fitted, data, function) == pytest.approx(expected)
    assert not choose(function, data).slow


@pytest.mark.parametrize(
    ("name", "classes", "cause"),
    [
        ("adjusted_rand_score", 0, "compares two groupings"),
        ("top_k_accuracy", 2, "cannot tell models apart"),
        ("positive_likelihood_ratio", 2, "no fixed best"),
        ("mutual_info_score", 3, "Use normalized_mutual_info_score"),
        ("f1_samples", 2, "multilabel"),
    ],
)
def test_a_scorer_that_means_nothing_here_is_refused_with_the_cause(name, classes, cause):
    with pytest.raises(dk.InputError, match=cause):
        dk.evaluate(dk.Logistic() if classes else dk.Linear(), table(classes), metric=name)
