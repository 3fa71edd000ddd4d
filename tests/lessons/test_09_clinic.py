import numpy as np
from pytest import approx

import diagkit as dk
from diagkit.workbook.clinic.cases import REMEDIES
from diagkit.workbook.clinic.diagnostics import DIAGNOSTICS, FEE

LACKS = {"three kinds of exercise", "four quiz questions"}


def test_the_price_list_is_the_clinics(lesson):
    lesson.says("1 coin each", "Trying all three would cost 10 coins", *DIAGNOSTICS)
    assert FEE == 1
    rows = [row.split(" | ") for row in lesson.prose.split("| | ")]
    listed = {name: row[1] for row in rows if len(row) > 2 for name in row[0].split(", ")}
    listed["more examples"] = lesson.prose.split("| more examples | ")[1][0]
    assert {name: int(listed[name]) for name in REMEDIES} == {
        name: remedy.cost for name, remedy in REMEDIES.items()
    }


def test_more_examples_do_nothing_for_the_bakery(lesson):
    lesson.says("half the budget", "Seven coins for nothing")
    case = dk.clinic(24)
    train, cv = case.errors
    case.name("variance")
    case.apply("more examples")
    assert case.coins == case.budget / 2 == 7
    assert case.errors[1] == approx(cv, rel=0.02) and case.goal < train < cv < 1.15 * train


def test_flat_curves_point_to_more_features(lesson):
    lesson.says("Neither curve comes near the goal", "now meets the goal", "as high as ever")
    fresh = dk.clinic(24)
    for diagnostic in ["degree curve", "λ curve"]:
        assert fresh.order(diagnostic).to_frame().cv.min() > 0.98 * fresh.errors[1] > 4 * fresh.goal
    case = lesson["case"]
    gains = case.debrief().to_frame()
    assert list(gains.index[gains.error < case.goal]) == ["more features"]
    lesson.says("30 points for the diagnosis, 50 for reaching the goal, and 20")
    assert case.debrief().points == {"diagnosis": 30, "cure": 50, "thrift": 20}


def test_the_plan_for_both_faults_cures_within_the_budget(lesson):
    lesson.says("take the remedy of the one that dips lower", "Then order the degree curve again")

    def lowest(case, curve):
        return case.order(curve).to_frame().cv.min()

    cases = (dk.clinic(seed, level=3) for seed in range(200, 240))
    both = [case for case in cases if lesson["fault"](*case.errors, case.goal) == "both"]
    for case in both:
        case.name("both")
        cluttered = lowest(case, "features curve") < lowest(case, "degree curve")
        case.apply("fewer features" if cluttered else "lower degree")
        bends = lowest(case, "degree curve") <= case.goal
        case.apply("polynomial features" if bends else "more features")
        case.open_test()
    assert [case.debrief().score for case in both] == [100] * 4


def test_the_ferry_leaks(lesson):
    lesson.says("Both errors meet the goal", "About four times", "hardly moves", "the goal too")
    before, ferry = dk.clinic(19, level=3).errors, lesson["ferry"]
    assert max(before) < ferry.goal and ferry.named == "fine"
    assert round(ferry.sealed.looks[0].error / before[1]) == 4
    assert ferry.sealed.looks[1].error < ferry.goal
    assert ferry.order("audit").changed > 35
    assert ferry.errors[1] == approx(before[1], rel=0.1)
    assert ferry._case.true_error(ferry._now) == approx(ferry.errors[1], rel=0.2)


def test_the_rule_misses_only_leaks(lesson):
    lesson.says("40 that we did not pick", "names every fault but the leak", "every leak fine")
    right = {(fault, fault) for fault in ["bias", "variance", "both", "fine"]}
    assert set(lesson["outcomes"]) == right | {("leak", "fine")}
    assert lesson["outcomes"].total() == 40


def test_a_straight_line_cures_the_diabetes_model(lesson):
    lesson.says("gets most of the way", "a plain straight line meets the goal")
    assert lesson.value("found = dk.evaluate") == "variance"
    goal, start = lesson["goal"], lesson["found"].cv.value
    assert goal == approx(57**2 / 2, rel=0.02)
    assert lesson["by_degree"].cv.mean(axis=1)[0] < goal
    assert 0 < np.min(lesson["by_lam"].cv.mean(axis=1)) - goal < 0.1 * (start - goal)
