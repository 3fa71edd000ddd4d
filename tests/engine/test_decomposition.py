import numpy as np
import pytest
from sklearn.dummy import DummyRegressor

import diagkit as dk


def test_predicting_the_mean_has_the_terms_that_the_formula_gives():
    # x is even on (−1, 1), so f(x) = x has variance 1/3.
    terms = dk.bias_variance(DummyRegressor(), dk.World(lambda x: x, 0.5), 10, draws=600)
    assert terms.bias2 == pytest.approx(1 / 6, rel=0.01)
    assert terms.variance == pytest.approx((1 / 3 + 0.25) / 10 / 2, rel=0.15)
    assert terms.noise == 0.125


def test_the_terms_add_up_to_the_expected_error():
    world, model = dk.world("wave"), dk.Linear(2)
    draws, fresh = [world.draw(25, seed) for seed in range(300)], world.draw(20_000, 999)
    expected = np.mean([dk.error(model.fit(each.X, each.y), fresh) for each in draws])
    assert dk.bias_variance(model, world, 25).total == pytest.approx(expected, rel=0.04)


def test_classification_is_refused():
    with pytest.raises(dk.InputError, match="regression World"):
        dk.bias_variance(dk.Logistic(), dk.world("ring"), 50)
