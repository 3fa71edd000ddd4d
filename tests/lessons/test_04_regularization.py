import re

import draws
import numpy as np
import pytest
from pytest import approx
from scipy import ndimage
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import StandardScaler

import diagkit as dk
from diagkit import plots


def three_costs(theta, lam, Z, y, Z_cv, y_cv):
    train, cv = mean_squared_error(y, Z @ theta) / 2, mean_squared_error(y_cv, Z_cv @ theta) / 2
    return np.array([train + lam * (theta @ theta - theta[0] ** 2) / len(Z) / 2, train, cv])


def scaled_parts(X, m):
    return np.split(StandardScaler().fit(X[:m]).transform(X), [m])


def errors(lesson, theta):
    return three_costs(theta, 0, lesson["Z"], lesson["train"].y, lesson["Z_cv"], lesson["cv"].y)[1:]


def ridge(lesson, lam):
    return lesson["ridge"](lesson["Z"], lesson["train"].y, lam)


def explored(name, **values):
    """J_train and J_cv, then the largest coefficient or the two percentages of mistakes."""
    caption = dk.explore(name).frame(**values).caption
    return [float(x) for x in re.findall(r"\d+(?:\.\d+)?", caption.partition(",")[2])]


def test_clipping_the_coefficients_ruins_the_fit(lesson):
    lesson.says("between −2 and 2, yet", "nearly −12", "More than four times worse", "ruined")
    wild = lesson["wild"]
    assert np.abs(lesson["train"].y).max() < 2 and -12 < wild.min() < -11.5
    train, cv = errors(lesson, wild.clip(-2, 2)) / errors(lesson, wild)
    assert train > 10 and 4 < cv < 5


def test_the_ridge_by_hand_is_the_one_in_both_libraries(lesson):
    lesson.says("does all that we did by hand")
    train, theta = lesson["train"], ridge(lesson, 1)
    other = Ridge(alpha=1).fit(lesson["Z"][:, 1:], train.y)
    assert theta == approx([other.intercept_, *other.coef_])
    assert theta == approx(dk.Linear(8, 1).fit(train.X, train.y).theta_)


def test_a_penalty_trades_a_little_bias_for_much_variance(lesson):
    lesson.says("between −1 and 1", "got a little worse", "fell by more than half")
    before, after = errors(lesson, lesson["wild"]), errors(lesson, ridge(lesson, 1))
    assert np.abs(ridge(lesson, 1)).max() < 1
    assert 0 < after[0] - before[0] < 0.01 and after[1] < before[1] / 2


def test_the_penalty_removes_most_of_the_swing_at_the_edge(lesson):
    lesson.says("most of the swing at the left edge")
    cv = lesson["cv"]
    edge = cv.X.argmin()
    before, after = (
        lesson["Z_cv"][edge] @ ridge(lesson, lam) - lesson["wave"].f(cv.X[edge, 0])
        for lam in (0, 1)
    )
    assert 0 < after < before / 2


def test_the_valley_is_broad(lesson):
    lesson.says("0, always", "lowest at λ = 1.28", "from 0.04 to 2.56 is within 10%")
    j_cv = np.array(lesson["j_cv"])
    good = np.array(dk.LAMBDAS)[j_cv < 1.1 * j_cv.min()]
    assert (np.diff(lesson["j_train"]) > 0).all()
    assert (lesson["best"], good[0], good[-1]) == approx((1.28, 0.04, 2.56))


def test_a_penalty_is_insurance(lesson):
    lesson.says("it changes little", "prevents most of the disasters", "badly as a straight line")
    free, tamed, line = (
        np.array([dk.error(model.fit(x.X, x.y), lesson["cv"]) for x in lesson["draws"]])
        for model in (dk.Linear(8), dk.Linear(8, 1.28), dk.Linear())
    )
    assert np.median(tamed) == approx(np.median(free), rel=0.1)
    assert np.sum(tamed > 0.2) < np.sum(free > 0.2) / 4
    assert np.median(line) == approx(0.2, rel=0.15)


def test_reporting_the_penalty_flips_the_order(lesson):
    lesson.says("the order has flipped")
    rows = lesson["Z"], lesson["train"].y, lesson["Z_cv"], lesson["cv"].y
    weak, best = (three_costs(ridge(lesson, lam), lam, *rows) for lam in (0.02, 1.28))
    assert best[2] < weak[2] and best @ [1, -1, 1] > weak @ [1, -1, 1]


def test_units_change_an_unscaled_fit(lesson):
    lesson.says("three different models", "the model underfits", "the overfitting is back")

    def unscaled(factor):
        rows = [x.with_columns((factor * x.X) ** np.arange(1, 9)) for x in (train, cv)]
        return [dk.error(Ridge(1.28, solver="svd").fit(rows[0].X, train.y), x) for x in rows]

    train, cv = lesson["train"], lesson["cv"]
    small, plain, large = map(unscaled, [0.1, 1, 10])
    assert small[0] > 4 * plain[0] and small[1] > 3 * plain[1]
    assert large[1] > 10 * large[0] and large[1] > 1.5 * plain[1]


def test_the_linear_explorer_shows_what_the_reader_is_told_to_find(lesson):
    lesson.says("from nearly 12 to below 2", "Nearly flat, at the mean", "level, and then rises")
    assert explored("regularization")[:2] == approx(errors(lesson, lesson["wild"]), abs=1e-3)
    assert explored("regularization", lam=0.01)[2] < 2
    train, most = lesson["train"], dk.explore("regularization").controls["lam"].values[-1]
    flat = dk.Linear(8, most).fit(train.X, train.y).predict(train.X)
    assert flat.mean() == approx(train.y.mean()) and flat.std() < train.y.std() / 10
    line = [explored("regularization", degree=1, lam=lam)[1] for lam in (0, 0.16, 1.28, 10.24)]
    assert line == sorted(line) and line[2] == approx(line[0], rel=0.02)


def test_the_logistic_explorer_shows_what_the_reader_is_told_to_find(lesson):
    lesson.says("a single noisy row", "about sevenfold", "from 18% to 14%")
    lesson.says("with λ = 1 unless you say otherwise")
    assert dk.Logistic().lam == 1
    free, tamed = (explored("regularized_boundary", lam=lam) for lam in (0.0001, 1))
    assert (round(free[1] / tamed[1]), free[3], tamed[3]) == (7, 18, 14)
    train = lesson["parts"].train
    votes = dk.Logistic(6, 0.0001).fit(train.X, train.y).predict(plots.grid(train, *[(-1, 1)] * 2))
    regions, _ = ndimage.label(votes.reshape(200, 200) == 0)
    across, up = ((train.X + 1) / 2 * 199).round().astype(int).T
    assert np.sum(~np.isin(regions[up, across], [0, regions[0, 0]])) == 1


def test_the_three_grids_have_the_answers_given(lesson):
    for name, grid in lesson["grids"].items():
        best = dk.validation_curve(dk.Logistic(6), lesson["parts"], "lam", grid).best
        advice = {grid[0]: "smaller", grid[-1]: "larger"}.get(best, "stop")
        assert lesson["next_grid"][name] == advice


@pytest.mark.parametrize("first", [0, 1], ids=["with the intercept", "without it"])
@pytest.mark.parametrize("in_train", [0, 1])
@pytest.mark.parametrize("own_rows", [False, True])
def test_a_penalty_in_j_cv_is_named_however_it_was_counted(first, in_train, own_rows):
    def answer(theta, lam, Z, y, Z_cv, y_cv):
        price = lam * np.sum(theta[first:] ** 2) / 2
        added = [0, in_train * price / len(y), price / len(y_cv if own_rows else y)]
        return three_costs(theta, lam, Z, y, Z_cv, y_cv) + added

    said = dk.exercise("three_costs").check(answer).text
    assert said == "Your J_cv includes the penalty; it belongs only in the objective."


def test_a_penalised_intercept_and_scaling_before_the_split_are_named():
    def costs(theta, lam, Z, y, Z_cv, y_cv):
        _, train, cv = three_costs(theta, lam, Z, y, Z_cv, y_cv)
        return train + lam * np.sum(theta**2) / (2 * len(y)), train, cv

    def parts(X, m):
        return np.split(StandardScaler().fit_transform(X), [m])

    assert "penalise the intercept" in dk.exercise("three_costs").check(costs).text
    assert "scale before the split" in dk.exercise("scaled_parts").check(parts).text


def test_the_bug_hides_a_shift_in_the_cv_rows(lesson):
    lesson.says("add 100 to every cv value and it returns the same numbers")
    X, bug = np.random.default_rng(0).normal(size=(10, 2)), dk.exercise("scaled_parts").planted
    assert bug(np.vstack([X[:6], X[6:] + 100]), 6)[1] == approx(bug(X, 6)[1])


def test_the_course_grid_stops_short_on_the_meat(lesson):
    lesson.says("Some rows appear twice", "The same numbers", "about half the error of no penalty")
    lesson.says("9.2 at λ = 0, 4.4 at 0.01, and 4.6 at 0.02", "rises at every step from 0.01")
    j_cv = lesson["curve"].cv.mean(axis=1)
    assert lesson["meat"].X.duplicated().any()
    assert lesson["curve"].cv == approx(-lesson["negative"] / 2, rel=1e-4)
    assert list(j_cv[:3].round(1)) == [9.2, 4.4, 4.6] and (np.diff(j_cv[1:]) > 0).all()


def test_a_wider_search_removes_a_third_of_the_error(lesson):
    lesson.says("valley is at λ = 0.00001", "almost copies", "a third less error, as the folds")
    curves, (train, test) = (lesson["curve"], lesson["wide"]), lesson["split"]
    before, after = (dk.error(dk.Linear(lam=x.best).fit(train.X, train.y), test) for x in curves)
    assert [each.best for each in curves] == approx([0.01, 1e-5])
    assert np.diag(train.X.corr(), 1).min() > 0.999
    assert after / before == approx(2 / 3, abs=0.04)
    assert curves[1].cv.mean(1).min() / curves[0].cv.mean(1).min() == approx(2 / 3, abs=0.04)


def some_costs(rng):
    n = rng.integers(1, 7)
    (Z, y), (Z_cv, y_cv) = draws.table(rng, n), draws.table(rng, n)
    Z[:, 0] = Z_cv[:, 0] = 1
    return rng.normal(size=n), rng.choice([0, 0.01, 30]), Z, y, Z_cv, y_cv


MUTANT_INPUTS = {
    "scaled_parts": lambda: draws.drawn(
        lambda rng: (rng.normal(3, 2, (20, rng.integers(1, 5))), int(rng.integers(2, 20)))
    ),
    "three_costs": lambda: draws.drawn(some_costs),
}
