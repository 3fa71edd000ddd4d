import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import diagkit as dk

MODELS = [dk.Linear(degree) for degree in range(1, 9)]


@given(seed=st.integers(0, 99))
def test_the_choice_is_numpys_and_the_test_rows_play_no_part(seed):
    train, cv, test = dk.split(dk.sample("wave", seed=seed))
    fits = [np.poly1d(np.polyfit(train.X[:, 0], train.y, degree)) for degree in range(1, 9)]
    errors = [np.mean((fit(cv.X[:, 0]) - cv.y) ** 2) / 2 for fit in fits]
    for last in (test, dk.Dataset(test.X, -100 * test.y)):
        chosen = dk.select(MODELS, dk.Split(train, cv, last))
        np.testing.assert_allclose(chosen.cv, errors, rtol=1e-7)
        assert "test" not in vars(chosen)
        misses = fits[np.argmin(errors)](last.X[:, 0]) - last.y
        assert chosen.test == pytest.approx(np.mean(misses**2) / 2)


def test_a_name_is_shown_as_typed():
    chosen = dk.select({"<b>$\\frac{$</b>": dk.Linear()}, dk.split(dk.sample("wave")))
    assert "&lt;b&gt;$\\frac{$" in chosen._repr_html_()
    assert "<b>" not in chosen._repr_html_()
