import re

import draws
import numpy as np
from pytest import approx
from sklearn.metrics import recall_score
from sklearn.model_selection import GroupShuffleSplit

import diagkit as dk

LACKS = {"four quiz questions"}


def hold_out_groups(groups, n):
    _, held = next(GroupShuffleSplit(test_size=n).split(groups, groups=groups))
    return [row in held for row in range(len(groups))]


def share_caught(y, h, threshold):
    return recall_score(y, ~(h < threshold))


def test_the_concrete_model_breaks_its_promise(lesson):
    lesson.says("More than three times", "promised 22 and got 76")
    promised = lesson["by_row"].cv.mean(axis=1).min()
    got = dk.error(lesson["winner"], lesson["next_year"])
    assert (lesson["by_row"].best, round(promised), round(got)) == (3, 22, 76)


def test_luck_puts_j_cv_below_j_train(lesson):
    lesson.says("About one time in three", "it happens one time in five")
    for n, odds in [(20, 3), (200, 5)]:
        pairs = enumerate(lesson["fits"])
        j_cv = [dk.error(model, lesson["wave"].draw(n, 1000 + seed)) for seed, model in pairs]
        assert round(1 / np.mean(j_cv < lesson["j_train"])) == odds


def test_the_winner_flatters(lesson):
    lesson.says("about three draws out of four")
    assert np.mean(lesson["promised"] < lesson["true"]) == approx(0.75, abs=0.04)


def test_noise_has_the_signature_of_bias_and_not_its_cure(lesson):
    lesson.says("The same signature", "always in one project and never in the other")
    errors, wave, noisy = lesson["errors"], lesson["wave"], dk.world("wave", noise=0.65)
    floor = [0.65**2 / 2] * 2
    assert errors(dk.Linear(4), noisy).mean(axis=0) == approx(floor, rel=0.06)
    assert errors(dk.Linear(1), wave).mean(axis=0) == approx(floor, rel=0.15)
    assert errors(dk.Linear(5), wave)[:, 1].max() < 0.1 < errors(dk.Linear(8), noisy)[:, 1].min()


def test_two_faults_need_two_remedies(lesson):
    lesson.says("Each remedy helps", "Only both together reach the goal")
    errors, bowl = lesson["errors"], lesson["bowl"]
    plain, rows, square, both = (errors(h, bowl, m).mean(0) for h, m in lesson["tries"].values())
    assert both[1] < 0.15 < square[1] < rows[1] < plain[1]
    assert rows[0] > 0.9 * rows[1] and square[0] < 0.15 < plain[0]


def test_more_rows_do_harm_at_the_peak(lesson):
    lesson.says("It rises, a lot", "it is 0 both times")
    j = {m: lesson["errors"](dk.Linear(), lesson["haystack"], m)[:, 1] for m in (20, 41, 80)}
    assert np.median(j[41]) > 5 * np.median(j[20]) > 5 * np.median(j[80])
    for m in (20, 41):
        assert lesson["errors"](dk.Linear(), lesson["haystack"], m)[:, 0].max() < 1e-10


def test_the_peak_is_where_rows_equal_terms_until_lambda_removes_it(lesson):
    lesson.says("always where m equals", "once past the peak", "still the best", "By λ = 3")
    explorer = dk.explore("double_descent")

    def j_cv(**values):
        return float(re.search(r"J_cv is (\d+\.\d+)", explorer.frame(**values).caption)[1])

    for k in explorer.controls["terms"].values:
        beyond = {40: 50}.get(k, k + 5)
        assert j_cv(m=k - 5, terms=k) < j_cv(m=k, terms=k) > j_cv(m=beyond, terms=k)
    assert j_cv(m=20, terms=10) < j_cv(m=20, terms=30) < j_cv(m=20, terms=20)
    assert (np.diff([j_cv(m=m, lam=3) for m in (30, 35, 40, 50)]) < 0).all()


def test_the_useful_alarm_is_the_less_accurate(lesson):
    lesson.says("About 2% of the parts", "no better than that of doing nothing", "*less* accurate")
    y = lesson["parts"].draw(2000, seed=999).y
    assert y.mean() == approx(0.02, abs=0.003)
    assert np.mean(lesson["alarms"] == y) == approx(1 - y.mean(), abs=0.002)
    for threshold, accuracy, recall in [(0.5, (98, 99), (0, 0.1)), (0.03, (80, 92), (0.7, 1))]:
        caption = dk.explore("rare_class").frame(threshold=threshold).caption
        right, caught, faults = map(int, re.search(r"(\d+)%.* (\d+) of (\d+)", caption).groups())
        assert accuracy[0] <= right < accuracy[1] and recall[0] < caught / faults < recall[1]


def test_more_rows_leave_the_gap_to_another_population(lesson):
    lesson.says("the gap is still there", "does well on new rows of the kind that it knows")
    assert lesson["near"] == approx(0.3**2 / 2, rel=0.2)
    assert (lesson["far"] > 10 * lesson["near"]).all()


def test_picking_columns_first_finds_a_pattern_in_noise(lesson):
    lesson.says("in pure noise, every time")
    assert max(lesson["before"]) < 0.5 < np.mean(lesson["inside"])


def test_only_folds_in_order_foresee_the_future(lesson):
    lesson.says("over ten times larger")
    shuffled, in_order, future = lesson["walks"].mean(axis=0)
    assert future > 10 * shuffled and in_order == approx(future, rel=0.25)


def test_folds_by_mix_choose_the_better_model(lesson):
    lesson.says("One mix is tested at several ages", "much closer to its promise, and halves")
    shown = lesson.value("sort_values")
    assert (shown.cement.nunique(), shown.age.nunique()) == (1, 5)
    got, before = (dk.error(lesson[name], lesson["next_year"]) for name in ("better", "winner"))
    assert lesson["by_mix"].best == 2 and got / before == approx(0.5, abs=0.05)
    assert got < 1.25 * lesson["by_mix"].cv.mean(axis=1).min()
    assert lesson["by_rows"] > 25 and lesson["by_mixes"] < 3


def holds_whole_groups(mask, groups, n):
    held = set(groups[mask])
    return len(held) == n and list(mask) == [each in held for each in groups]


MUTANT_INPUTS = {
    "hold_out_groups": lambda: draws.drawn(
        lambda rng: (rng.permutation(np.arange(40) % 9 * 5), int(rng.integers(1, 9)))
    ),
    "share_caught": lambda: draws.drawn(
        lambda rng: (*draws.labelled(rng)[::-1], rng.choice([0.2, 0.5, 1]))
    ),
}
IS_RIGHT = {"hold_out_groups": holds_whole_groups}
