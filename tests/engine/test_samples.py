import numpy as np
import pytest

import diagkit as dk


@pytest.mark.parametrize(
    ("name", "shape", "task"),
    [
        ("auto", (392, 7), "regression"),
        ("concrete", (1030, 8), "regression"),
        ("tecator", (215, 100), "regression"),
        ("diabetes", (442, 10), "regression"),
        ("penguins", (344, 6), "classification"),
        ("cancer", (569, 30), "classification"),
        ("digits", (1797, 64), "classification"),
    ],
)
def test_real_sets_have_their_published_size_and_a_credit(name, shape, task):
    data = dk.sample(name)
    assert (data.X.shape, data.task, len(data.notes)) == (shape, task, 1)


def test_a_draw_scatters_round_the_truth_by_the_noise():
    data = dk.World(np.square, 0.5).draw(20_000, seed=1)
    assert np.std(data.y - data.X[:, 0] ** 2) == pytest.approx(0.5, rel=0.02)


def test_a_seed_fixes_the_draw_and_a_larger_draw_extends_it():
    small, large = (dk.sample("haystack", m=m, seed=3) for m in (10, 50))
    np.testing.assert_array_equal(small.y, large.y[:10])
    assert not np.array_equal(small.y, dk.sample("haystack", m=10, seed=4).y)
