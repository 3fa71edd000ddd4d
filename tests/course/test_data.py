import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import diagkit as dk


def test_importing_is_silent_and_loads_no_numerical_package():
    code = "import sys, diagkit; print({'numpy', 'pandas', 'sklearn'} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("set()\n", "")


@pytest.mark.parametrize(
    ("y", "task"),
    [
        (["a", "b", "c", "a"], "classification"),
        ([True, False, True, True], "classification"),
        ([2, 4, 2, 4], "classification"),
        (pd.Series([1, 2, 3, 1], dtype="Int64"), "regression"),
        (pd.Categorical(["x", "y", "z", "x"]), "classification"),
        ([0.1, 0.2, 0.3, 0.4], "regression"),
    ],
)
def test_the_task_follows_the_target(y, task):
    assert dk.Dataset(range(4), y).task == task


def test_a_few_whole_numbers_are_a_quantity_with_a_note():
    assert "3 to 8" in dk.Dataset(range(6), range(3, 9)).notes[0]


def test_rows_are_matched_by_position_and_copied():
    X, y = pd.DataFrame({"a": [1.0, 2, 3]}, index=[7, 5, 6]), pd.Series([10.0, 20, 30])
    data = dk.Dataset(X, y)
    X.iloc[0, 0], y.iloc[0] = -1, -1
    assert data.to_frame().to_numpy().tolist() == [[1, 10], [2, 20], [3, 30]]


def test_rows_without_a_target_are_left_out_and_counted():
    data = dk.Dataset([1, 2, 3], ["a", None, "b"], groups=[7, 8, 9])
    assert (data.X.ravel().tolist(), data.groups.tolist()) == ([1, 3], [7, 9])
    assert data.notes == ("Left out 1 row without a target.",)


def test_a_split_lines_up_columns_by_name():
    train = dk.Dataset({"a": [1, 2, 3], "b": [4, 5, 6]}, [1.5, 2, 3])
    parts = dk.Split(train=train, cv=dk.Dataset({"b": [7, 8], "a": [0, 0]}, [1.0, 2.0]))
    assert parts.cv.X.to_numpy().tolist() == [[0, 7], [0, 8]]
    assert parts.cv.task == "regression"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: dk.Dataset([1, 2, 3], [1, 2]), "3 rows but y has 2"),
        (lambda: dk.Dataset({"a": [1, np.inf]}, [1, 2]), "'a' has an infinite value in row 1"),
        (lambda: dk.Dataset([1, 2], [1, np.inf]), "infinite"),
        (lambda: dk.Dataset([], []), "empty"),
        (lambda: dk.Dataset([[1, 2], [3]], [1, 2]), "differ in length"),
        (lambda: dk.Dataset([1, 2], [[1, 2], [3, 4]]), "one column"),
        (lambda: dk.Dataset([1, 2], ["1", "tall"], task="regression"), "'tall'"),
        (lambda: dk.Dataset([1, 2], [1, 2], task="regresion"), "Did you mean 'regression'"),
        (lambda: dk.Dataset(range(300), [f"n{i}" for i in range(300)]), "300 classes"),
        (lambda: dk.Dataset(np.zeros((1, 10_001)), [1]), "limits"),
        (lambda: dk.sample("pengins"), "Did you mean 'penguins'"),
        (lambda: dk.sample("auto", m=999), "392 rows"),
        (lambda: dk.world("wave", noise=-1), "noise"),
        (lambda: dk.split(dk.sample("wave"), (0.5, 0.4)), "add up to 1"),
        (lambda: dk.split(dk.sample("wave", m=2)), "would be empty"),
    ],
)
def test_bad_input_names_its_cause(make, cause):
    with pytest.raises(dk.InputError, match=cause):
        make()


def test_one_stray_word_does_not_turn_numbers_into_categories():
    cells = [*(f"{k / 7:.2f}" for k in range(40)), "unknown"]
    X = pd.DataFrame({"size": cells, "code": [f"{k:05}" for k in range(41)]})
    data = dk.Dataset(X, cells[::-1])
    assert (data.task, len(data), data.X["size"].iloc[6]) == ("regression", 40, 1.0)
    assert (data.X["code"].iloc[0], X["size"].iloc[7]) == ("00001", "1.00")
    assert "'size' as numbers. Words such as 'unknown'" in " ".join(data.notes)


def test_two_spellings_of_a_class_are_named():
    assert "'Yes' and 'yes '" in dk.Dataset(range(3), ["Yes", "no", "yes "]).notes[0]


def test_a_few_rows_take_the_task_of_the_model_or_of_the_other_parts():
    two, three = dk.Dataset([0, 1], [0.0, 2.0]), dk.Dataset([2, 3, 4], [4.0, 6.0, 9.0])
    assert dk.evaluate(dk.Linear(), dk.Split(two, three)).cv.value == pytest.approx(1 / 6)
    assert dk.error(dk.Linear().fit(two.X, two.y), two) == pytest.approx(0)
    ones = dk.Dataset([5, 6], [1, 1])
    assert dk.error(dk.Logistic().fit([[0], [5]], [0, 1]), ones, "misclassification") == 0
