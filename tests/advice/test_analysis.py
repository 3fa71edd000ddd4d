import re
from dataclasses import FrozenInstanceError

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn import metrics
from sklearn.datasets import make_blobs
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import diagkit as dk


def shops(seed=0, m=1000):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"x": rng.normal(size=m), "age": rng.integers(20, 80, m)})
    X["shop"] = rng.choice([*"pqrs"], m)
    X["income"] = np.where(rng.random(m) < 0.1, np.nan, rng.uniform(1e4, 9e4, m))
    X["day"] = pd.Timestamp("2020", tz="UTC") + pd.to_timedelta(rng.integers(0, 1461, m), "D")
    X["wait"] = pd.to_timedelta(rng.uniform(0, 40, m), "D")
    X["member"] = rng.random(m) < 0.1
    return X, rng


def noisy(X, rng, bad):
    return 3 * X.x + rng.normal(size=len(X)) * np.where(bad, 8, 1)


def test_rows_are_scikit_learns_held_out_predictions_worst_first():
    X, rng = shops(m=100)
    X = X[["x", "age"]].set_axis(np.arange(100)[::-1] + 500)
    y, folds = noisy(X, rng, False).to_numpy(), KFold(4)
    expected = cross_val_predict(LinearRegression(), X, y, cv=folds)
    rows = dk.error_analysis(LinearRegression(), X, y, cv=folds, metric="rmse").rows
    assert rows.index.tolist() == np.argsort(-abs(y - expected)).tolist()
    np.testing.assert_allclose(rows.predicted, expected[rows.index])
    np.testing.assert_array_equal(rows.age, X.age.iloc[rows.index])


def test_the_confusion_matrix_is_scikit_learns_and_confident_mistakes_come_first():
    X, codes = make_blobs(300, cluster_std=3, random_state=0)
    y, folds, model = np.array([*"cab"])[codes], KFold(3), LogisticRegression()
    found = dk.error_analysis(model, X, y, cv=folds, metric="f1")
    expected = cross_val_predict(model, X, y, cv=folds)
    np.testing.assert_array_equal(found.confusion, metrics.confusion_matrix(y, expected))
    assert found.confusion.index.tolist() == [*"abc"]
    assert found.error == pytest.approx(metrics.f1_score(y, expected, average="macro"))
    mistakes = found.rows.head((y != expected).sum())
    assert (mistakes.actual != mistakes.predicted).all()
    assert mistakes["p(actual)"].iloc[0] < mistakes["p(actual)"].iloc[-1]


PLANTED = {
    "age over 50 and shop is q": lambda X: (X.shop == "q") & (X.age > 50),
    "age over 40 but up to 50": lambda X: X.age.between(41, 50),
    "income is missing": lambda X: X.income.isna(),
    "income over 80,000": lambda X: X.income > 80_000,
    "day from 2023-01-01": lambda X: X.day.dt.year == 2023,
    "wait up to 10 days": lambda X: X.wait <= pd.Timedelta(days=10),
    "member is 1": lambda X: X.member,
}


@pytest.mark.parametrize("words", PLANTED)
def test_a_planted_slice_is_found_once_and_its_words_say_which_rows(words):
    X, rng = shops()
    bad = PLANTED[words](X)
    (found,) = dk.error_analysis(dk.Linear(), X, noisy(X, rng, bad)).slices
    assert found.description == words
    assert found.rows.tolist() == np.flatnonzero(bad).tolist()


def test_slices_come_most_costly_first_in_the_metrics_units():
    X, rng = shops()
    y = noisy(X, rng, X.member | (X.shop == "q"))
    found = dk.error_analysis(dk.Linear(), X, y, metric="rmse")
    assert [each.description for each in found.slices] == ["shop is q", "member is 1"]
    squares, first = (found.rows.actual - found.rows.predicted) ** 2, found.slices[0]
    assert first.error == pytest.approx(squares[first.rows].mean() ** 0.5)
    assert first.share == pytest.approx(squares[first.rows].sum() / squares.sum())


@pytest.mark.parametrize("weights", [None, "balanced"])
def test_rows_near_the_boundary_are_no_finding_but_random_labels_are(weights):
    invented = found = 0
    for seed in range(10):
        rng = np.random.default_rng(seed)
        X, model = rng.normal(size=(1000, 4)), LogisticRegression(class_weight=weights)
        y = rng.random(1000) < expit(5 * X[:, 0] - 4)
        invented += bool(dk.error_analysis(model, X, y).slices)
        y = np.where(X[:, 1] > 1.2, rng.random(1000) < 0.5, y)
        found += any(
            "x2 over 1" in each.description for each in dk.error_analysis(model, X, y).slices
        )
    assert invented <= 2 and found >= 8


def test_a_few_unlucky_groups_are_not_a_kind_of_row():
    invented = 0
    for seed in range(10):
        rng = np.random.default_rng(seed)
        groups = np.repeat(np.arange(40), 25)
        X, y = rng.normal(size=(40, 5))[groups], rng.normal(size=40)[groups]
        data = dk.Dataset(X, y + rng.normal(size=1000) / 5, groups=groups)
        invented += bool(dk.error_analysis(dk.Linear(), data).slices)
    assert invented <= 1


def test_a_slice_is_found_among_many_columns():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 200))
    y = X[:, 0] + rng.normal(size=1000) * np.where(X[:, 150] > 1, 8, 1)
    assert dk.error_analysis(dk.Linear(lam=1e4), X, y).slices[0].description == "x151 over 1"


@pytest.mark.parametrize("model", [dk.Logistic(), SVC(), DecisionTreeClassifier()], ids=str)
def test_suspects_are_the_flipped_labels_and_none_on_clean_rows(model):
    X, y = make_blobs(600, centers=[[0, 0], [8, 0], [0, 8]], random_state=0)
    assert len(dk.error_analysis(model, X, y).suspects) <= 1
    flipped = np.arange(600) % 15 == 0
    suspects = dk.error_analysis(model, X, (y + flipped) % 3).suspects
    assert flipped[suspects].mean() >= 0.9 and flipped[suspects].sum() >= 0.7 * flipped.sum()


def test_a_mistyped_quantity_is_suspect_but_a_wild_prediction_is_not():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(500, 2))
    y = 50 + 5 * X[:, 0] + rng.normal(size=500)
    typed = y.copy()
    typed[[7, 300]] += [15, -30]
    assert dk.error_analysis(dk.Linear(), X, typed).suspects.tolist() == [300, 7]
    X[9, 0] = 12
    found = dk.error_analysis(dk.Linear(), X, y)
    assert found.rows.index[0] == 9 and 9 not in found.suspects


def awkward():
    X, rng = shops(m=120)
    y, words = (
        noisy(X, rng, False),
        pd.DataFrame({"text": [f"note {i} w{i % 7}" for i in range(120)]}),
    )
    odd = X.assign(constant=1, empty=np.nan, text=words.text, loss=X.age.astype("Int64"))
    odd = odd.assign(kind=X.shop.astype("category").where(X.age > 30), day=X.day.where(X.age > 30))
    line, logistic = dk.Linear(), dk.Logistic()
    return {
        "8 rows": (line, dk.Dataset(X[:8], y[:8])),
        "8 rows of classes": (logistic, dk.Dataset(X[:8], [0, 1] * 4)),
        "constant column": (line, dk.Dataset(np.ones(120), y)),
        "constant column, classes": (logistic, dk.Dataset(np.ones(120), y > 0)),
        "constant target": (line, dk.Dataset(X, np.ones(120))),
        "perfect fit": (line, dk.Dataset(X.x, 2 * X.x)),
        "odd columns": (line, dk.Dataset(odd, y)),
        "odd columns, classes": (logistic, dk.Dataset(odd, y > 0)),
        "only dates": (logistic, dk.Dataset(X[["day"]], y > 0)),
        "free text": (make_pipeline(CountVectorizer(), MultinomialNB()), dk.Dataset(words, y > 0)),
        "many classes": (logistic, dk.Dataset(X, [f"${i % 40}^$" for i in range(120)])),
        "class of one row": (logistic, dk.Dataset(X, ["a", "b"] * 59 + ["a", "c"])),
        "two groups": (line, dk.Dataset(X, y, groups=np.arange(120) % 2)),
        "ordered": (line, dk.Dataset(X, y, ordered=True)),
        "split": (logistic, dk.split(dk.Dataset(X, y > 0))),
    }


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("case", awkward())
def test_awkward_data_is_shown(case):
    found = dk.error_analysis(*awkward()[case])
    assert not re.search(r"\bnan\b", str(found))
    assert found._repr_html_().count("<img") == 1
    assert found.to_frame().columns.is_unique and set(found.suspects) <= set(found.rows.index)


def test_rounding_errors_are_no_finding():
    X, _ = shops()
    found = dk.error_analysis(dk.Linear(), X, 3 * X.x + X.age)
    assert not found.slices and not len(found.suspects)


def test_of_a_split_only_the_cv_rows_are_judged():
    parts = dk.split(dk.sample("wave", m=100))
    rows = dk.error_analysis(dk.Linear(), parts).rows.sort_index()
    assert rows.index.tolist() == list(range(60, 80))
    np.testing.assert_array_equal(rows.actual, parts.cv.y)


def test_names_stay_text_in_the_page():
    X, rng = shops()
    y = noisy(X, rng, X.shop == "q").rename("$\\bad{$")
    X = X.replace({"shop": {"q": "<i>\nq"}}).rename(columns={"shop": "<script>"})
    page = dk.error_analysis(dk.Linear(), X, y)._repr_html_()
    assert "&lt;script&gt; is &lt;i&gt; q" in page and "<script>" not in page


def test_the_result_cannot_be_changed():
    found = dk.error_analysis(dk.Linear(), dk.sample("wave", m=40))
    found.rows.pop("actual")
    assert "actual" in found.rows and not found.suspects.flags.writeable
    with pytest.raises(FrozenInstanceError):
        found.slices = ()
