import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

import diagkit as dk

WAVE, RING, HAYSTACK = map(dk.world, ("wave", "ring", "haystack"))
PLANE = dk.World(lambda X: X @ [1, -2, 0.5], 0.5, columns=3)
SIDES = dk.World(PLANE.f, 0.8, columns=3, task="classification")
BOWL = dk.World(lambda X: 3 * X[:, 0] ** 2 + X[:, 1], 0.2, columns=25)
KNOWN = [
    (dk.Linear(1), WAVE, 60, {"bias"}),
    (dk.Linear(5, 1000), WAVE, 100, {"bias"}),
    (dk.Logistic(1), RING, 150, {"bias"}),
    (dk.Linear(14), WAVE, 25, {"variance"}),
    (dk.Linear(1), HAYSTACK, 60, {"variance"}),
    (dk.Logistic(6, 0.001), RING, 80, {"variance"}),
    (dk.Linear(1), BOWL, 60, {"both"}),
    (dk.Linear(5), WAVE, 200, {"fine", "unclear"}),
    (dk.Linear(1), PLANE, 100, {"fine", "unclear"}),
    (dk.Logistic(1), SIDES, 200, {"fine", "unclear"}),
]


@pytest.mark.parametrize(("model", "world", "m", "right"), KNOWN)
def test_a_known_truth_gets_its_verdict_nine_times_in_ten(model, world, m, right):
    # Other kinds of model take most of the time, so only every third draw has them.
    draws = ((world.draw(m, seed), seed % 3 == 0) for seed in range(100, 110))
    verdicts = Counter(dk.diagnose(model, d, other_kinds=others).verdict for d, others in draws)
    assert sum(verdicts[each] for each in right) >= 9, verdicts


def test_the_advised_model_delivers_about_what_it_promised():
    fresh, promised, delivered = HAYSTACK.draw(5000, 999), [], []
    for seed in range(10):
        data, model = HAYSTACK.draw(150, seed), dk.Linear(1)
        found = dk.diagnose(model, data)
        before, after = (
            dk.error(each.fit(data.X, data.y), fresh) for each in (model, found.advised)
        )
        promised.append(found.gain.value)
        delivered.append(1 - after / before)
    assert np.mean(delivered) > 0.15
    assert np.mean(promised) == pytest.approx(np.mean(delivered), abs=0.06)


def test_a_model_that_nothing_improves_is_kept():
    model = dk.Linear(1, 0.5)
    found = dk.diagnose(model, PLANE.draw(400, 0))
    assert (found.verdict, found.advised.get_params()) == ("fine", model.get_params())


def test_the_code_builds_the_advised_model():
    found = dk.diagnose(dk.Linear(), WAVE.draw(100))
    assert eval(found.code).get_params() == found.advised.get_params() != dk.Linear().get_params()


@pytest.mark.parametrize(("goal", "verdict"), [(0.5, "fine"), (0.125, "unclear"), (0.02, "bias")])
def test_a_goal_is_the_yardstick(goal, verdict):
    found = dk.diagnose(dk.Linear(), PLANE.draw(60, 1), goal=goal)  # the noise floor is 0.125
    assert (found.verdict, f"your goal of {goal}" in found.reasons) == (verdict, True)


def test_the_forecast_follows_the_formula_for_least_squares():
    # With p columns the expected error is σ²/2 · (1 + p/(m − p − 1)).
    ratios = []
    for seed in range(8):
        found = dk.diagnose(dk.Linear(), HAYSTACK.draw(100, seed), other_kinds=False)
        ratios.append(found.forecast(400).value / found.forecast(100).value)
        assert found.forecast(100) == found.cv
    assert np.mean(ratios) == pytest.approx((1 + 40 / 359) / (1 + 40 / 59), abs=0.06)


def test_extra_columns_are_measured_and_never_advised():
    full = PLANE.draw(200)
    data = full.with_columns(full.X[:, :1])
    plain, helped = (dk.diagnose(dk.Linear(), data, extra=each) for each in (None, full.X[:, 1:]))
    assert {r.name: r.evidence for r in plain.remedies}["more features"] == "untested"
    best = helped.remedies[0]
    assert (best.name, best.evidence) == ("more features", "measured")
    assert best.gain.low < 1 - 0.25 / (0.25 + 4.25 / 3) < best.gain.high
    assert helped.advised.get_params() == plain.advised.get_params()
    with pytest.raises(dk.InputError, match="with 200 rows that match"):
        dk.diagnose(dk.Linear(), data, extra=full.X[:50])


def test_the_test_rows_play_no_part():
    train, cv, test = dk.split(WAVE.draw(150))
    reports = {
        str(dk.diagnose(dk.Linear(), dk.Split(train, cv, last)))
        for last in (test, dk.Dataset(test.X, test.y * 100))
    }
    assert len(reports) == 1


@settings(max_examples=6)
@given(seed=st.integers(0, 99), unit=st.sampled_from([1e-6, 1e6]))
def test_units_and_order_do_not_change_the_findings(seed, unit):
    data, rng = dk.sample("auto", m=200), np.random.default_rng(seed)
    X = data.X.assign(year=pd.to_datetime((data.X.year - 70) * 365, unit="D"))
    other = dk.Dataset(X.sample(frac=1, axis=1, random_state=seed), data.y * unit)
    first = dk.diagnose(dk.Linear(1, 1), data)
    second = dk.diagnose(dk.Linear(1, 1), other.take(rng.permutation(200)))
    assert second.verdict == first.verdict
    assert first.cv.low < second.cv.value / unit**2 < first.cv.high


def test_the_names_of_classes_do_not_change_the_findings():
    data = RING.draw(150)
    first = dk.diagnose(dk.Logistic(), data)
    second = dk.diagnose(dk.Logistic(), dk.Dataset(data.X, np.where(data.y, "in", "out")))
    assert second.verdict == first.verdict
    assert first.cv.low < second.cv.value < first.cv.high


def test_four_positives_in_two_hundred_are_never_fine():
    X = np.random.default_rng(0).normal(size=(200, 3))
    for how in ({}, {"metric": "misclassification", "goal": 0.1}):
        found = dk.diagnose(dk.Logistic(), dk.Dataset(X, np.arange(200) < 4), **how)
        assert found.verdict != "fine"
        assert "only 4 rows" in " ".join(found.warnings)


def test_columns_that_say_nothing_are_not_called_fine():
    rng = np.random.default_rng(0)
    found = dk.diagnose(dk.Linear(1, 100), dk.Dataset(rng.normal(size=(200, 3)), rng.random(200)))
    assert (found.verdict, "ignoring every column" in found.reasons) == ("unclear", True)


@pytest.mark.parametrize(
    ("model", "data"),
    [
        (dk.Linear(), dk.Dataset(range(40), np.arange(40) * 2.0)),
        (dk.Linear(3), WAVE.draw(8)),
        (dk.Linear(), dk.Dataset(np.ones((40, 2)), range(40))),
        (dk.Linear(), dk.Dataset(range(99), WAVE.draw(99).y.cumsum(), ordered=True)),
        (dk.Linear(), dk.sample("concrete", m=300)),
        (dk.Linear(), dk.sample("tecator", m=60)),
        (dk.Logistic(lam=0), dk.sample("penguins", m=90)),
        (dk.Logistic(), dk.Dataset(RING.draw(101).X, ["a", "b"] * 50 + ["c"])),
        (dk.Network((2,)), dk.split(RING.draw(100))),
    ],
    ids=[
        "exact",
        "8 rows",
        "constant",
        "ordered",
        "groups",
        "wide",
        "separable",
        "lone",
        "network",
    ],
)
def test_awkward_data_gives_finite_findings_and_a_usable_model(model, data, recwarn):
    found = dk.diagnose(model, data)
    json.dumps(found.to_dict(), allow_nan=False)
    assert len({each.name for each in found.remedies}) == len(found.to_frame()) >= 6
    for each in (found.cv, found.train, found.forecast(1), *(r.gain for r in found.remedies)):
        assert each.low <= each.value <= each.high
    rows = getattr(data, "train", data)
    assert len(clone(found.advised).fit(rows.X, rows.y).predict(rows.X)) == len(rows)
    assert found.verdict in found._repr_html_()
    # matplotlib 3.10 calls pyparsing by old names.
    assert [str(w.message) for w in recwarn if "Pyparsing" not in w.category.__name__] == []


def test_a_report_is_one_file_in_which_names_stay_text(tmp_path):
    data, name = WAVE.draw(60), "<script>x</script> $\\frac{$"
    found = dk.diagnose(dk.Linear(), dk.Dataset({name: data.X[:, 0]}, data.y, target=name))
    page = found.to_html(tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;x&lt;/script&gt; $\\frac{$" in page
    assert "<script" not in page
    assert page.count("<img") == page.count('src="data:image/png') >= 3
    assert name in str(found)


def test_a_low_error_that_comes_from_a_leak_is_not_called_fine():
    data = PLANE.draw(200)
    found = dk.diagnose(dk.Linear(), data.with_columns(np.c_[data.X, 2 * data.y]), goal=0.1)
    assert (found.verdict, "'x4'" in found.warnings[0]) == ("unclear", True)


def test_an_empty_subclass_gets_the_advice_of_its_parent():
    class Mine(dk.Linear):
        pass

    data = dk.sample("auto", m=150)
    mine, parent = (dk.diagnose(kind(2, 0.5), data) for kind in (Mine, dk.Linear))
    assert mine.to_frame().drop(columns="code").equals(parent.to_frame().drop(columns="code"))
    assert (mine.verdict, mine.gain) == (parent.verdict, parent.gain)
