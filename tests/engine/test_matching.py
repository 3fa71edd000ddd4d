"""What does not match is matched where the meaning is plain, and is otherwise never scored."""

import datetime
from decimal import Decimal
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import average_precision_score
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC

import diagkit as dk

RNG = np.random.default_rng(7)
X = pd.DataFrame(RNG.normal(size=(90, 3)), columns=[*"uvw"])
Y = 2 * X.u - X.v + RNG.normal(0, 0.3, 90)
YES = (Y > 0).to_numpy()
SPELLINGS = [YES, YES * 1, YES * 1.0, (YES * 1).astype(str), YES.astype(object)]


@pytest.mark.parametrize("trained", SPELLINGS)
@pytest.mark.parametrize("given", SPELLINGS)
def test_a_class_is_the_same_whatever_its_type(trained, given):
    expected = np.mean(dk.Logistic().fit(X, YES).predict(X) != YES)
    train, rows = dk.Dataset(X, trained), dk.Dataset(X, given)
    assert dk.error(dk.Logistic().fit(X, train.y), rows, "misclassification") == expected
    found = dk.evaluate(dk.Logistic(), dk.Split(train, rows), metric="misclassification")
    assert found.cv.value == expected


@pytest.mark.parametrize("names", [["No", "Yes"], ["no", "yes."], ["n", "y"], ["no", "y"], [0, 1]])
def test_classes_under_other_names_are_refused(names):
    train, rows = (dk.Dataset(X, np.array(each)[YES * 1]) for each in (["no", "yes"], names))
    with pytest.raises(dk.InputError, match=repr(names[1])):
        dk.error(LogisticRegression().fit(X, train.y), rows)
    with pytest.raises(dk.InputError, match="The cv part"):
        dk.select([dk.Logistic()], dk.Split(train, rows))


@pytest.mark.parametrize("model", [dk.Linear(), Ridge(), make_pipeline(dk.Powers(), Ridge())])
def test_columns_are_matched_by_name(model):
    model.fit(X, Y)
    expected = np.mean((model.predict(X) - Y) ** 2) / 2
    assert dk.error(model, dk.Dataset(X[[*"wuv"]], Y)) == pytest.approx(expected)
    with pytest.raises(dk.InputError, match=r"Missing: \['u'\]. New: \['z'\]"):
        dk.error(model, dk.Dataset(X.rename(columns={"u": "z"}), Y))


def test_columns_named_by_numbers_are_matched_too():
    years = X.set_axis([2001, 2002, 2003], axis=1)
    model = dk.Linear().fit(years, Y)
    np.testing.assert_allclose(model.predict(years.iloc[:, ::-1]), model.predict(years))


@pytest.mark.parametrize("argument", ["y", "groups", "extra"])
def test_an_index_in_another_order_is_refused(argument):
    given = {"y": Y, "groups": pd.Series(range(90)), "extra": X[["w"]]}
    given[argument] = given[argument].iloc[::-1]
    with pytest.raises(dk.InputError, match=f"index of {argument}"):
        dk.diagnose(
            dk.Linear(), dk.Dataset(X, given["y"], groups=given["groups"]), extra=given["extra"]
        )


@pytest.mark.parametrize("new", [[1, 2], [1.0, 2.0], ["1", "2"], pd.Categorical([1.0, 2.0])])
def test_a_category_is_the_same_whatever_its_type(new):
    model = dk.Linear().fit(pd.DataFrame({"k": pd.Categorical([1, 2, 3] * 3)}), [5, -5, 0] * 3)
    np.testing.assert_allclose(model.predict(pd.DataFrame({"k": new})), [5, -5])


def test_numbers_are_not_taken_for_the_dates_of_training():
    model = dk.Linear().fit(pd.DataFrame({"day": pd.date_range("2020", periods=9)}), range(9))
    with pytest.raises(dk.InputError, match="held dates"):
        model.predict(pd.DataFrame({"day": [20200103]}))


@pytest.mark.parametrize(
    "held", [Decimal, str, " {} ".format, lambda n: datetime.date.fromordinal(730_000 + n)]
)
def test_numbers_and_dates_held_as_objects_are_not_categories(held):
    table, y = pd.DataFrame({"n": [held(n) for n in range(1, 61)]}), np.arange(60) / 3
    assert dk.evaluate(dk.Linear(), dk.Dataset(table, y)).cv.value < 1e-9
    np.testing.assert_allclose(dk.Linear().fit(table[:40], y[:40]).predict(table[40:]), y[40:])


def test_codes_stay_text():
    table = pd.DataFrame({"zip": ["02134", "10001"], "release": ["1.1", "1.10"]})
    pd.testing.assert_frame_equal(dk.Dataset(table, [0, 1]).X, table)


def test_a_split_whose_parts_share_a_group_is_refused():
    data = dk.Dataset(X, Y, groups=np.arange(90) // 4)
    with pytest.raises(dk.InputError, match="train and cv share 1 group, such as 12"):
        dk.Split(data.take(slice(50)), data.take(slice(50, None)))


@pytest.mark.parametrize("container", [list, pd.Series])
def test_a_pipeline_that_counts_words_gets_the_texts(container):
    words = RNG.choice(["good", "bad", "new", "old", "red", "tall"], (90, 9))
    texts, y = container([" ".join(each) for each in words]), (words == "good").sum(1) > 1
    model = make_pipeline(TfidfVectorizer(), LogisticRegression())
    expected = -cross_val_score(model, texts, y, cv=KFold(3), scoring="neg_log_loss").mean()
    assert dk.evaluate(model, dk.Dataset(texts, y), cv=KFold(3)).cv.value == pytest.approx(expected)
    assert dk.diagnose(model, dk.Dataset(texts, y)).gain.value > 0


def test_a_precomputed_kernel_is_refused_as_such():
    with pytest.raises(dk.InputError, match="precomputed"):
        dk.evaluate(SVC(kernel="precomputed"), dk.Dataset((X @ X.T).to_numpy(), YES))


def test_a_default_learning_curve_starts_where_the_model_can():
    curve = dk.learning_curve(KNeighborsClassifier(25), dk.Dataset(X, YES))
    assert 25 <= curve.values[0] < 35
    assert curve.values[-1] == 72


@pytest.mark.parametrize("scale", [1e-80, 1e80])
def test_the_targets_unit_changes_no_advice(scale):
    usual, scaled = (dk.diagnose(dk.Linear(3), dk.Dataset(X, Y * k)) for k in (1, scale))
    assert (scaled.verdict, scaled.code) == (usual.verdict, usual.code)
    assert scaled.cv.high == pytest.approx(usual.cv.high * scale**2)


def test_a_networks_layers_may_be_a_list():
    as_list, as_tuple = (dk.diagnose(dk.Network(h), dk.Dataset(X, YES)) for h in ([3], (3,)))
    assert as_list.cv == as_tuple.cv


def test_the_penalty_of_a_logistic_regression_is_turned_in_every_release():
    model = make_pipeline(dk.Powers(), LogisticRegression(C=1e-4))
    found = dk.diagnose(model, dk.sample("cancer", m=200))
    assert {each.name: each for each in found.remedies}["smaller λ"].gain.value > 0.5


def test_a_report_on_ordered_rows_gives_the_error_that_was_measured():
    data = dk.Dataset(X.assign(t=range(90)), Y.cumsum(), ordered=True)
    measured = dk.evaluate(dk.Linear(2), data).cv.value
    assert dk.diagnose(dk.Linear(2), data).cv.value == pytest.approx(measured)


def test_a_world_reads_the_same_every_time():
    assert (
        repr(dk.world("wave"))
        == "World: regression of wave(x) with noise 0.3; 1 column from -1 to 1"
    )


KIND = np.random.default_rng(0).integers(4, size=120)
PRICE = np.array([0.0, 5, -3, 9])[KIND] + np.random.default_rng(1).normal(0, 0.1, 120)
COMPASS = np.array(["north", "south", "east", "west"])[KIND]
DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(KIND, "D")


def halves(first, second):
    whole = (pd.DataFrame({"c": column}) for column in (first, second))
    parts = zip(whole, (slice(80), slice(80, None)), strict=True)
    return [dk.Dataset(X[rows], PRICE[rows]) for X, rows in parts]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (pd.Categorical(KIND), KIND),
        (pd.Categorical(KIND), pd.Categorical(KIND, categories=range(9))),
        (COMPASS, np.char.upper(COMPASS)),
        (COMPASS, np.char.add(COMPASS, " ")),
        (np.array(["01", "02", "10", "20"])[KIND], np.array([1, 2, 10, 20])[KIND]),
    ],
)
def test_a_category_is_known_however_the_cv_part_holds_it(first, second):
    train, cv = halves(first, second)
    means = pd.Series(PRICE[:80]).groupby(KIND[:80]).mean().to_numpy()
    expected = pytest.approx(np.mean((means[KIND[80:]] - PRICE[80:]) ** 2) / 2)
    assert dk.evaluate(dk.Linear(), dk.Split(train, cv)).cv.value == expected
    assert dk.error(dk.Linear().fit(train.X, train.y), cv) == expected


@pytest.mark.parametrize(
    ("first", "second"),
    [(DAYS, DAYS.astype(str)), (KIND > 1, np.where(KIND > 1, "yes", "no")), (COMPASS, KIND)],
)
def test_a_column_of_another_kind_in_the_cv_part_is_refused(first, second):
    train, cv = halves(first, second)
    with pytest.raises(dk.InputError, match="'c' held"):
        dk.Split(train, cv)
    with pytest.raises(dk.InputError, match="'c' held"):
        dk.error(dk.Linear().fit(train.X, train.y), cv)


def test_a_pipeline_gets_codes_as_the_text_that_they_were():
    X, folds = pd.DataFrame({"c": KIND.astype(str)}), KFold(4)
    words = OneHotEncoder(), make_column_selector(dtype_exclude="number")
    model = make_pipeline(make_column_transformer(words, remainder="passthrough"), Ridge())
    expected = -cross_val_score(model, X, PRICE, cv=folds, scoring="neg_mean_squared_error").mean()
    found = dk.evaluate(model, dk.Dataset(X, PRICE), cv=folds, metric="mse")
    assert found.cv.value == pytest.approx(expected)


@pytest.mark.parametrize("names", [("bad", "good"), (0, 1), (1, 2)])
def test_a_function_gets_the_probability_of_its_pos_label(names):
    X, y = PRICE[:, None], np.where(KIND == 0, *names)
    model, metric = (
        LogisticRegression().fit(X, y),
        partial(average_precision_score, pos_label=names[0]),
    )
    expected = metric(y, model.predict_proba(X)[:, 0])
    assert dk.error(model, dk.Dataset(X, y), metric) == pytest.approx(expected)
