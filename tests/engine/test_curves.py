import numpy as np
import pytest
from sklearn import model_selection
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import diagkit as dk
from diagkit.plots import panels

FOLDS = model_selection.KFold(4, shuffle=True, random_state=0)


def ridge(degree, lam):
    powers = PolynomialFeatures(degree, include_bias=False)
    return make_pipeline(StandardScaler(), powers, StandardScaler(), Ridge(lam, solver="svd"))


@pytest.mark.parametrize(
    ("name", "param", "theirs", "values"),
    [
        ("wave", "degree", "polynomialfeatures__degree", range(1, 13)),
        ("diabetes", "degree", "polynomialfeatures__degree", [3, 1, 2]),
        ("diabetes", "lam", "ridge__alpha", dk.LAMBDAS[1:]),
    ],
)
def test_a_validation_curve_equals_scikit_learns(name, param, theirs, values):
    data = dk.sample(name)
    curve = dk.validation_curve(dk.Linear(2, 0.01), data, param, values, cv=FOLDS)
    how = {"param_name": theirs, "param_range": values, "scoring": "neg_mean_squared_error"}
    train, cv = model_selection.validation_curve(ridge(2, 0.01), data.X, data.y, cv=FOLDS, **how)
    np.testing.assert_allclose([curve.train, curve.cv], [-train / 2, -cv / 2], rtol=1e-8)
    assert curve.best == values[cv.mean(1).argmax()]


def test_a_learning_curve_scores_the_rows_used_and_ends_at_scikit_learns():
    data = dk.sample("wave")
    curve = dk.learning_curve(dk.Linear(3), data, [4, 75], cv=FOLDS)
    assert curve.train[0].max() < 1e-12  # a cubic passes through any four points
    full = model_selection.cross_val_score(
        ridge(3, 0), data.X, data.y, cv=FOLDS, scoring="neg_mean_squared_error"
    )
    np.testing.assert_allclose(curve.cv[1], -full / 2, rtol=1e-8)


def test_sorted_rows_give_the_curve_of_shuffled_ones():
    birds = dk.sample("penguins", m=150)
    tidy, mixed = (
        dk.learning_curve(dk.Logistic(), each, [10, 40, 100]).cv
        for each in (birds.take(np.argsort(birds.y)), birds)
    )
    assert (abs(tidy.mean(1) - mixed.mean(1)) < 2 * mixed.std(1)).all()


def test_none_is_a_labelled_position():
    curve = dk.validation_curve(
        DecisionTreeRegressor(), dk.sample("wave"), "max_depth", [1, 3, None]
    )
    labels = curve.plot(panels(kept=False)).get_xticklabels()
    assert [label.get_text() for label in labels] == ["1", "3", "None"]
    assert curve.to_frame().index.tolist() == [1, 3, None]


def test_an_exploding_error_does_not_flatten_the_picture():
    curve = dk.validation_curve(dk.Linear(), dk.sample("wave", m=20), "degree", range(1, 16))
    top = curve.plot(panels(kept=False)).get_ylim()[1]
    assert curve.cv.mean(1)[0] < top < 20 * curve.cv.mean(1).min() < curve.cv.max()


def test_a_curve_cannot_be_changed():
    curve = dk.learning_curve(dk.Linear(), dk.sample("wave"))
    with pytest.raises(ValueError, match="read-only"):
        curve.cv[0] = 0
    with pytest.raises(AttributeError):
        curve.values = ()


def test_bad_input_names_its_cause():
    with pytest.raises(dk.InputError, match="Did you mean 'lam'"):
        dk.validation_curve(dk.Linear(), dk.sample("wave"), "lambda", [1])
    with pytest.raises(dk.InputError, match="from 1 to 80"):
        dk.learning_curve(dk.Linear(), dk.sample("wave"), [500])
