import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import GroupKFold, KFold

import diagkit as dk
from diagkit.course.curves import smaller_folds
from diagkit.engine.resampling import resample

seeds = st.integers(0, 999)


def ids(part):
    return part.X[:, 0].astype(int).tolist()


@given(m=st.integers(10, 200), seed=seeds, classes=st.booleans())
def test_a_split_uses_each_row_once_in_the_right_shares(m, seed, classes):
    rare = np.arange(m) < m // 5
    parts = dk.split(dk.Dataset(range(m), rare if classes else range(m)), seed=seed)
    assert sorted(row for part in parts for row in ids(part)) == list(range(m))
    for part, share in zip(parts, (0.6, 0.2, 0.2), strict=True):
        assert abs(len(part) - share * m) <= 1
        assert not classes or abs(part.y.sum() - share * rare.sum()) <= 1.5


@given(seed=seeds, classes=st.booleans(), cv=st.sampled_from([None, 3, GroupKFold(4)]))
def test_no_group_is_on_both_sides(seed, classes, cv):
    groups = np.random.default_rng(seed).integers(12, size=80)
    data = dk.Dataset(range(80), np.arange(80) % (2 if classes else 80), groups=groups)
    _, folds = resample(data, cv, seed)
    assert sorted(np.concatenate([fold.cv for fold in folds])) == list(range(80))
    assert not any(set(groups[train]) & set(groups[held]) for train, held in folds)
    assert sum(len(set(part.groups)) for part in dk.split(data, seed=seed)) == len(set(groups))


def test_ordered_rows_are_only_ever_scored_on_their_future():
    walk = np.random.default_rng(0).normal(size=300).cumsum()
    data, folds = resample(dk.Dataset(np.arange(300), walk, ordered=True))
    assert all(f.train.max() < f.cv.min() for f in folds + smaller_folds(data, folds, [10, 100], 0))
    assert [row for part in dk.split(data) for row in ids(part)] == list(range(300))


@given(seed=seeds)
def test_small_training_sets_hold_every_class(seed):
    data, folds = resample(dk.Dataset(range(150), np.repeat(list("abc"), [100, 45, 5])), seed=seed)
    assert all(len(set(data.y[f.train])) == 3 for f in smaller_folds(data, folds, [3, 10], seed))


def test_one_class_is_refused_by_name():
    with pytest.raises(dk.InputError, match="only one class, 'a'"):
        resample(dk.Dataset(range(9), ["a"] * 9))


def test_an_unseeded_splitter_follows_the_seed():
    data, splitter = dk.sample("wave"), KFold(3, shuffle=True)
    expected = [held.tolist() for _, held in KFold(3, shuffle=True, random_state=7).split(data.X)]
    assert [fold.cv.tolist() for fold in resample(data, splitter, 7)[1]] == expected
    assert splitter.random_state is None


@given(seed=seeds, values=st.sampled_from([4, 1000]), grouped=st.booleans(), ordered=st.booleans())
def test_a_row_is_never_scored_against_its_copy(seed, values, grouped, ordered):
    rng = np.random.default_rng(seed)
    source = rng.permutation(np.r_[np.arange(150), rng.integers(150, size=20)])
    X, y = rng.integers(values, size=(150, 16)), rng.integers(2, size=150)
    groups = np.arange(170) // 2 if grouped else None
    data = dk.Dataset(X[source], y[source], groups=groups, ordered=ordered)
    for train, cv in resample(data, seed=seed)[1]:
        assert not set(source[train]) & set(source[cv])
        assert not grouped or not set(groups[train]) & set(groups[cv])
    parts = [set(map(tuple, part.X)) for part in dk.split(data, seed=seed)]
    assert sum(map(len, parts)) == len(set.union(*parts))


@given(seed=seeds, shape=st.sampled_from([(1, 60), (2, 30), (3, 4), (6, 5), (12, 2)]))
def test_rows_that_are_equal_by_chance_are_dealt_like_any_others(seed, shape):
    rng = np.random.default_rng(seed)
    X = rng.integers(shape[1], size=(300, shape[0]))
    y = X.sum(1) + rng.normal(size=300) > X.sum(1).mean()
    coarse, fine = (resample(dk.Dataset(each, y))[1] for each in (X, range(300)))
    assert [fold.cv.tolist() for fold in coarse] == [fold.cv.tolist() for fold in fine]


@given(seed=seeds, told=st.booleans())
def test_the_rows_of_one_time_stay_on_one_side(seed, told):
    rng = np.random.default_rng(seed)
    days = pd.date_range("2024-01-01", periods=15).repeat(rng.integers(5, 30, 15))
    how = {"times": days} if told else {"ordered": True}
    data = dk.Dataset(pd.DataFrame({"day": days}), rng.normal(size=len(days)), **how)
    assert all(days[train].max() < days[cv].min() for train, cv in resample(data)[1])
    train, cv, test = dk.split(data)
    assert train.X.day.max() < cv.X.day.min() <= cv.X.day.max() < test.X.day.min()
