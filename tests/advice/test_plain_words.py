import numpy as np
import pytest

import diagkit as dk
from diagkit.advice.plain_words import plain_words
from diagkit.display.thresholds import section, sentences
from diagkit.engine.exam import Exam
from diagkit.engine.heldout import HeldOut
from diagkit.engine.metrics import choose


def held(y, predicted, rows=None):
    data = dk.Dataset(np.arange(len(y)), y)
    rows = np.arange(len(y)) if rows is None else np.array(rows)
    if data.task == "classification":
        predicted = np.searchsorted(data.classes, list(predicted))
    return HeldOut(Exam(data, [], choose(None, data)), rows, np.array(predicted))


def test_a_quantity_is_off_by_its_median_miss():
    y = np.array([1e5, 2e5, 3e5])
    assert "typically 39,000 off (the median" in plain_words(held(y, y + [10, -39_000, 9e6]))


@pytest.mark.parametrize(
    ("y", "predicted", "rows", "expected"),
    [
        ("aaaabbbbb", "aaabaabbb", None, "catches 75% of 'a', and 60% of its alarms are right"),
        ("aab", "aaa", None, "raises no alarm, and so catches none of 'b'"),
        ("aab", "ab", [0, 1], "50% of the rows right, but no cv row is of 'b'"),
        ("aabbcccc", "aabcccca", None, "75% of the rows right, and does worst on 'b', of which"),
        ("abbcc", "bbcb", [1, 2, 3, 4], "does worst on 'c', of which it catches 50%"),
        ("abc", "abc", None, "It gets 100% of the rows right."),
    ],
)
def test_classes_are_told_in_shares(y, predicted, rows, expected):
    assert expected in plain_words(held(list(y), predicted, rows))


def test_predictions_without_scores_have_no_threshold_section():
    labels_only = held(list("aab"), "aab")
    assert (section(labels_only), sentences(labels_only)) == ("", [])
