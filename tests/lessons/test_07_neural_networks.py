import re
from itertools import product

import draws
import numpy as np
from pytest import approx

import diagkit as dk


def pick_network(networks, split):
    def loss(net, rows):
        return -np.log(net.predict_proba(rows.X)[np.arange(len(rows)), rows.y]).mean()

    best = networks[np.argmin([loss(net, split.cv) for net in networks])]
    return [best.hidden, loss(best, split.test)]


def stopping_epoch(j_cv, patience):
    lows = np.flatnonzero(j_cv < np.minimum.accumulate([np.inf, *j_cv[:-1]]))
    return lows[np.argmax(np.diff(lows, append=10**6) > patience)]


def weights(*sizes):
    return sum((a + 1) * b for a, b in zip(sizes, sizes[1:], strict=False))


def test_three_units_make_a_fence(lesson):
    lesson.says("Cross any one line and it collapses")
    places = np.array([(0, 0), (1, 0), (-0.5, 0.9), (-0.5, -0.9), (-0.8, 0), (0, 0.8), (0, -0.8)])
    inside = (2 + places @ lesson["W"] > 0).all(axis=1)
    h = lesson["network"](places, lesson["W"], 2, [3, 3, 3], -6)
    assert inside[0] and h[0] > 0.9
    assert (~inside).sum() >= 3 and (h[~inside] < 0.2).all()


def test_the_largest_network_is_best_on_train_and_worst_on_cv(lesson):
    lesson.says("gets every training row right", "about 750 weights", "the best of the three")
    rows, networks = lesson["rows"], lesson["networks"]
    one, three, large = (dk.error(net, rows.cv) for net in networks)
    assert dk.error(networks[-1], rows.train, "misclassification") == 0
    assert three < one < large
    assert weights(2, 25, 25, 1) == approx(750, abs=5)


def test_size_draws_the_curve_of_lesson_3(lesson):
    lesson.says("On the left both errors are high", "a small network seems to be the answer")
    curve = lesson["by_size"]
    assert curve.best == (3,)
    assert curve.train[:2].min() > 0.4 and curve.cv[-1, 0] - curve.train[-1, 0] > 0.6


def test_lambda_tames_the_large_network_and_then_crushes_it(lesson):
    lesson.says("has become the best so far", "both errors jump to about 0.69")
    curve = lesson["by_lam"]
    assert curve.cv.min() < lesson["by_size"].cv.min() - 0.05
    beyond = curve.values.index(curve.best) + 1
    assert [curve.train[beyond, 0], curve.cv[beyond, 0]] == approx([np.log(2)] * 2, abs=0.015)


def test_with_lambda_tuned_size_does_no_harm(lesson):
    lesson.says("eight more training sets", "no longer climbs as the network grows")
    loose, tuned = np.array(lesson["loose"]), np.array(lesson["tuned"])
    assert loose.shape == (4, 8) and loose[-1].mean() > 1.5 * loose[1].mean()
    assert tuned[-1].mean() < tuned[1].mean() + 0.01 < tuned[0].mean() / 1.5


def explored(**values):
    caption = dk.explore("network").frame(**values).caption
    return [float(number) for number in re.findall(r"is (\d+\.\d+)", caption)]


def test_the_explorer_shows_what_the_reader_is_told_to_find(lesson):
    lesson.says("stay near 0.6 or above", "Variance is on the left", "agree to within 0.01")
    assert min(explored(units=1, lam=0.01)) > 0.55
    j_train, j_cv, _ = explored(units=25, layers=2, lam=0.01)
    assert j_train < 0.05 and j_cv > 0.6
    assert min(explored(units=25, layers=2, lam=10.24)[:2]) > 0.65
    assert explored(units=10)[2] == approx(explored(units=50)[2], abs=0.011)


def test_scikit_learn_fits_the_same_network(lesson):
    lesson.says("the same network is an `MLPClassifier`, and λ is called `alpha`")
    best, X = lesson["choice"].best, lesson["rows"].cv.X
    assert (best.hidden, best.lam) == (lesson["mlp"].hidden_layer_sizes, lesson["mlp"].alpha)
    assert best.predict_proba(X) == approx(lesson["same"].predict_proba(X), abs=0.05)


def test_rows_narrow_the_gap_and_epochs_widen_it(lesson):
    lesson.says("more epochs widen it", "lowest before epoch 120", "Both errors are above 0.6")
    j_train, j_cv, by_rows = lesson["j_train"], lesson["j_cv"], lesson["by_rows"]
    assert (np.diff(j_cv - j_train) > 0).all()
    assert (np.diff((by_rows.cv - by_rows.train)[:, 0]) < 0).all()
    assert list(lesson["history"])[j_cv.argmin()] < 120
    assert j_cv.min() == approx(lesson["by_lam"].cv.min(), abs=0.02)
    assert min(lesson["history"][20]) > 0.6 and np.ptp(lesson["history"][20]) < 0.03


def test_only_the_narrow_network_depends_on_its_start(lesson):
    lesson.says("at the mercy of its start", "ends with the same error every time")
    assert np.ptp(lesson["starts"][3,]) > 0.15 and np.ptp(lesson["starts"][25,]) < 0.01


def test_the_bug_picks_the_largest_network(lesson):
    lesson.says("nearly always picks the largest")
    ex = dk.exercise("pick_network")
    picks = [ex.planted(*ex.inputs(np.random.default_rng(trial)))[0] for trial in range(5)]
    assert picks.count((12,)) >= 4


def test_the_worked_example_of_patience(lesson):
    lesson.says("`[5, 3, 4, 4, 1]` that is 1 with a patience of 2, and 4 with a patience of 3")
    assert [lesson["stopping_epoch"]([5, 3, 4, 4, 1], patience) for patience in (2, 3)] == [1, 4]


def test_a_wide_network_reads_the_digits_best(lesson):
    lesson.says("too few at any λ", "about 3,000 weights for 600 training rows")
    reader = lesson["reader"]
    assert reader.cv[:3].min() > 3 * reader.cv.min()
    assert reader.best.hidden == (40,) and len(lesson["parts"].train) == 600
    assert weights(64, 40, 10) == approx(3000, abs=20)


def some_networks(rng):
    split = dk.Split(*(draws.rows(rng, "ring") for _ in range(3)))
    return [
        dk.Network((n,), rng.uniform(0.05, 1)).fit(split.train.X, split.train.y)
        for n in (5, 1, 3, 7)
    ], split


MUTANT_INPUTS = {
    "pick_network": lambda: draws.drawn(some_networks, 10),
    "stopping_epoch": lambda: [
        (list(j_cv), patience)
        for epochs in range(1, 7)
        for j_cv in product([0.2, 0.3, 4.0], repeat=epochs)
        for patience in range(1, 5)
    ],
}
