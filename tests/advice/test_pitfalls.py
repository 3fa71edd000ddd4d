import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.model_selection import KFold

import diagkit as dk
from diagkit.advice.pitfalls import pitfalls
from diagkit.course import stack
from diagkit.engine.resampling import resample


def said(data):
    return " ".join(pitfalls(*resample(data)))


@pytest.mark.parametrize(
    "name",
    ["wave", "ring", "haystack", "auto", "concrete", "diabetes", "penguins", "cancer", "digits"],
)
def test_honest_samples_get_no_warning(name):
    assert said(dk.sample(name)) == ""


@pytest.mark.parametrize("seed", range(5))
def test_honest_data_that_resembles_a_pitfall_gets_no_warning(seed):
    rng = np.random.default_rng(seed)
    X, coarse = rng.normal(size=(300, 4)), rng.integers(4, size=(300, 3))
    assert said(dk.Dataset(X, 3 * X[:, 0] + rng.normal(0, 0.2, 300))) == ""
    assert said(dk.Dataset(coarse, coarse.sum(1) + rng.normal(size=300) > 4)) == ""
    assert said(dk.Dataset(coarse, coarse.sum(1) + rng.normal(0, 0.1, 300))) == ""
    assert (
        said(dk.Dataset(*datasets.make_blobs(150, random_state=seed), task="classification")) == ""
    )
    assert said(dk.Dataset(range(80), np.sin(np.arange(80) / 9))) == ""


@pytest.mark.parametrize(("columns", "jitter"), [(2, 0.01), (5, 0.05), (20, 0.1), (4, 0)])
def test_near_equal_rows_are_named_unless_groups_keep_them_together(columns, jitter):
    rng, person = np.random.default_rng(0), np.arange(40).repeat(10)
    X = rng.normal(size=(40, columns))[person] + rng.normal(0, jitter, (400, columns))
    y = rng.normal(size=40)[person] + rng.normal(0, 0.05, 400)
    assert "near-duplicate" in said(dk.Dataset(X, y))
    assert said(dk.Dataset(X, y, groups=person)) == ""


@pytest.mark.parametrize("name", ["wave", "cancer"])
def test_copied_rows_are_named_if_the_users_own_folds_part_them(name):
    data = dk.sample(name)
    data = stack([data, data.take(slice(len(data) // 4))])
    assert "duplicate" in " ".join(pitfalls(*resample(data, KFold(5, shuffle=True))))
    assert said(data) == ""


def test_a_row_for_each_city_in_each_month_is_no_duplicate():
    rng, city = np.random.default_rng(0), np.tile(np.arange(30), 12)
    X = pd.DataFrame({"city": city.astype(str), "people": rng.normal(size=30)[city]})
    y = rng.normal(size=30)[city] + rng.normal(0, 0.05, 360)
    assert said(dk.Dataset(X, y, times=np.arange(12).repeat(30))) == ""


@pytest.mark.parametrize("noise", [0.02, 0.1])
def test_a_noisy_multiple_of_the_target_is_named_though_the_other_columns_predict_well(noise):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(300, 3)), columns=[*"abc"])
    y = X.sum(axis=1) + rng.normal(0, 0.2, 300)
    X["echo"] = 2 * y + rng.normal(0, noise, 300)
    assert "'echo' almost gives" in said(dk.Dataset(X, y))


def test_a_column_made_from_the_target_is_named():
    cars, noise = dk.sample("auto"), np.random.default_rng(0).normal(0, 0.02, 392)
    assert "'litres' almost gives" in said(
        cars.with_columns(cars.X.assign(litres=235 / cars.y + noise))
    )


def test_the_lifeboat_is_a_leak_and_sex_is_not(real_data):
    warning = said(dk.read_table(real_data / "raw/titanic3.xls", "survived"))
    assert "'boat'" in warning
    assert "sex" not in warning
    assert "duplicate" not in warning
    assert said(dk.read_table(real_data / "raw/titanic_train.csv", "Survived")) == ""


def test_ids_are_named():
    data = dk.sample("haystack")
    X = pd.DataFrame(
        {"a": data.X[:, 0], "customer_id": range(100), "code": [*map(hex, range(100))]}
    )
    assert said(data.with_columns(X)).count("looks like an id") == 2
