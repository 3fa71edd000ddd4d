import re

import numpy as np
import pytest
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, StratifiedKFold, cross_val_predict
from sklearn.multiclass import OutputCodeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import diagkit as dk
from diagkit.display.thresholds import section, sentences

FOLDS = StratifiedKFold(4, shuffle=True, random_state=0)


def rows(names=("stayed", "left"), m=200, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(m, 3))
    return X, np.array(names)[(2 * X[:, 0] + rng.logistic(size=m) > 2.5).astype(int)]


def held_out_scores(model, X, y, positive):
    column = sorted(set(y)).index(positive)
    if hasattr(model, "predict_proba"):
        return cross_val_predict(model, X, y, cv=FOLDS, method="predict_proba")[:, column]
    return cross_val_predict(model, X, y, cv=FOLDS, method="decision_function") * (2 * column - 1)


@pytest.mark.parametrize("names", [("stayed", "left"), (0, 1), (1, 0), (False, True)])
@pytest.mark.parametrize("model", [dk.Logistic(), KNeighborsClassifier(), SVC()])
def test_the_curve_of_the_rarer_class_equals_scikit_learns(model, names):
    X, y = rows(names)
    actual, scores = y == names[1], held_out_scores(model, X, y, names[1])
    precision, recall, thresholds = metrics.precision_recall_curve(actual, scores)
    found = dk.threshold_curve(model, X, y, cv=FOLDS)
    assert found.positive == names[1]
    assert found.on == ("decision function" if isinstance(model, SVC) else "probability")
    assert found.thresholds == pytest.approx(thresholds, abs=1e-5)
    assert found.precision == pytest.approx(precision[:-1])
    assert found.recall == pytest.approx(recall[:-1])
    best = metrics.f1_score(actual, scores >= found.best - 1e-5)
    assert best == pytest.approx((2 * precision * recall / (precision + recall + 1e-12)).max())
    assert found.roc_auc == pytest.approx(metrics.roc_auc_score(actual, scores))
    assert found.average_precision == pytest.approx(metrics.average_precision_score(actual, scores))
    assert found.base_rate == actual.mean()


def test_costs_choose_the_cheapest_threshold():
    X, y = rows()
    scores = held_out_scores(LogisticRegression(), X, y, "left")
    costs = [np.where(y == "left", 7 * (scores < t), 2 * (scores >= t)).mean() for t in scores]
    found = dk.threshold_curve(LogisticRegression(), X, y, cv=FOLDS, costs=(7, 2))
    assert found.to_frame()["cost"].to_numpy() == pytest.approx(np.take(costs, scores.argsort()))
    assert costs[scores.tolist().index(found.best)] == pytest.approx(min(costs))
    with pytest.raises(ValueError, match="read-only"):
        found.cost[0] = 0


def test_flagging_nothing_can_be_cheapest():
    found = dk.threshold_curve(DummyClassifier(), *rows(), costs=(1, 1))
    assert found.best == np.inf
    assert "Flagging nothing is cheapest" in found._repr_html_()


def test_costs_lead_to_the_threshold_that_theory_gives():
    found = dk.threshold_curve(dk.Logistic(), *rows(m=40_000), costs=(4, 1))
    assert found.best == pytest.approx(1 / (1 + 4), abs=0.04)
    assert "noisy" not in str(found)


@pytest.mark.parametrize("names", [("stayed", "left"), (0, 1)])
@pytest.mark.parametrize("model", [KNeighborsClassifier(3), SVC()])
def test_the_printed_rule_flags_what_the_best_threshold_does(model, names):
    X, y = rows(names)
    parts = dk.split(dk.Dataset(X, y))
    found = dk.threshold_curve(model, parts, costs=(4, 1))
    rule = re.search(r"rows where (.*)\.\n", str(found))[1]
    flagged = eval(rule, {"model": model.fit(parts.train.X, parts.train.y), "X": parts.cv.X})
    cost = np.where(parts.cv.y == names[1], 4 * ~flagged, flagged).mean()
    assert cost == pytest.approx(found.cost.min())
    assert "noisy" in str(found)


def test_a_printed_threshold_is_rounded_down():
    X, y = rows()
    assert "is 0.666," in str(dk.threshold_curve(KNeighborsClassifier(3), X, y, costs=(1, 1)))


def test_a_model_with_a_threshold_of_its_own_is_not_said_to_use_a_half():
    moved = FixedThresholdClassifier(LogisticRegression(), threshold=0.9)
    assert "Left to itself" in str(dk.threshold_curve(moved, *rows()))
    assert "own threshold, 0.5," in str(dk.threshold_curve(LogisticRegression(), *rows()))


@pytest.mark.parametrize("positive", [1, True, "1", 1.0, np.int64(1)])
def test_the_positive_class_is_matched_as_labels_are(positive):
    assert dk.threshold_curve(dk.Logistic(), *rows((1, 0)), positive=positive).base_rate > 0.5


def test_class_weights_shift_the_probabilities_and_a_plain_fit_does_not():
    for seed in range(5):
        X, y = rows(seed=seed)
        assert not dk.threshold_curve(LogisticRegression(), X, y).calibration.differ
        weighted = dk.threshold_curve(LogisticRegression(class_weight="balanced"), X, y)
        assert weighted.calibration.differ
    assert "on purpose" in sentences(weighted.held, weighted=True)[2]
    assert "too high" in sentences(weighted.held)[2]


def test_a_class_name_stays_text():
    found = dk.threshold_curve(dk.Logistic(), *rows(("no", r"<b>$\oops$")))
    for page in (found._repr_html_(), section(found.held)):
        assert "<img" in page and "&lt;b&gt;" in page and "<b>" not in page


@pytest.mark.parametrize(
    ("model", "y", "how", "cause"),
    [
        (dk.Linear(), np.arange(200) / 7, {}, "is a quantity"),
        (dk.Logistic(), np.arange(200) % 3, {}, "has 3"),
        (OutputCodeClassifier(SVC()), None, {}, "neither probabilities nor"),
        (dk.Logistic(), None, {"positive": "gone"}, "must be 'left' or 'stayed'"),
        (dk.Logistic(), np.arange(200) == 0, {}, "all of one class"),
        *[
            (dk.Logistic(), None, {"costs": costs}, "price of a miss")
            for costs in (5, "51", (1,), (-1, 2), (0, 0), (np.nan, 1), (np.inf, 1), {5: 1, 1: 1})
        ],
    ],
)
def test_what_has_no_threshold_is_refused_with_the_cause(model, y, how, cause):
    X, usual = rows()
    with pytest.raises(dk.InputError, match=cause):
        dk.threshold_curve(model, X, usual if y is None else y, **how)
