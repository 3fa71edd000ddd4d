import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from diagkit.course import thresholds


@given(seed=st.integers(0, 999), m=st.integers(2, 40), levels=st.sampled_from([1, 3, 1000]))
def test_the_formulas_equal_scikit_learns_with_and_without_ties(seed, m, levels):
    rng = np.random.default_rng(seed)
    actual, scores = np.r_[True, False, rng.random(m - 2) < 0.3], rng.integers(levels, size=m)
    precision, recall, at = metrics.precision_recall_curve(actual, scores)
    along = thresholds.counts_along(actual, scores, at)
    assert thresholds.precision(along) == pytest.approx(precision[:-1])
    assert thresholds.recall(along) == pytest.approx(recall[:-1])
    assert thresholds.f1(along)[-1] == pytest.approx(metrics.f1_score(actual, scores >= at[-1]))
    assert np.array_equal(along, thresholds.counts(actual, scores >= at[:, None]))
    for ours, theirs in [
        (thresholds.roc_auc, metrics.roc_auc_score),
        (thresholds.average_precision, metrics.average_precision_score),
    ]:
        assert ours(actual, scores) == pytest.approx(theirs(actual, scores))


def test_each_kind_of_mistake_has_its_own_price():
    actual, flagged = np.array([1, 1, 1, 0, 0], bool), np.array([1, 0, 0, 1, 0], bool)
    assert thresholds.cost(thresholds.counts(actual, flagged), miss=10, false_alarm=1) == 21
