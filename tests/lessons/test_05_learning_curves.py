import math
import re
from itertools import combinations, product

import draws
import numpy as np
from pytest import approx
from sklearn.base import clone

import diagkit as dk

FLOOR = 0.3**2 / 2


def curve_point(model, train, cv, m):
    X, y = train.X[:m], train.y[:m]
    fitted = clone(model).fit(X, y)
    return [np.mean((fitted.predict(X) - y) ** 2) / 2, dk.error(fitted, cv)]


def rows_needed(j_train, j_cv, m, goal):
    room = 2 * goal - j_train - j_cv
    return math.ceil(m * (j_cv - j_train) / room) if room > 0 else math.inf


def explored(**values):
    caption = dk.explore("more_data").frame(**values).caption
    return [float(number) for number in re.findall(r"is (\d+\.\d+)", caption)[:2]]


def test_the_teams_tie_and_only_one_gains_from_more_rows(lesson):
    lesson.says("They are level, and both miss", "fell by more than half", "bought about 0.01")
    narrow, wide = (
        lesson["learning"](team, lesson["bought"], [60, 600])[:, 1] for team in lesson["teams"]
    )
    assert lesson["bought"].y[:60] == approx(lesson["train"].y)
    assert narrow[0] == approx(wide[0], rel=0.03)
    assert wide[1] < wide[0] / 2 < lesson["goal"] < narrow[1]
    assert round(narrow[0] - narrow[1], 2) == 0.01


def test_j_train_rises_as_the_model_improves(lesson):
    lesson.says("goes *up*", "ends a little above", "slightly harder than most")
    first, last = lesson["learning"]("narrow", lesson["train"], [5, 60])
    assert first[0] < last[0] / 5 and first[1] > last[1]
    assert last[1] < last[0] < 1.15 * last[1]
    others = [lesson["errors"]("narrow", rows.take(range(60)))[0] for rows in lesson["draws"]]
    assert last[0] > np.median(others)


def test_the_two_shapes_differ_as_the_table_says(lesson):
    lesson.says("went flat early | is still falling", "is below both curves | is between them")
    narrow, wide = (
        np.mean([lesson["learning"](team, rows, [30, 50, 60]) for rows in lesson["shuffles"]], 0)
        for team in lesson["teams"]
    )
    assert narrow == approx(np.full((3, 2), 0.31), rel=0.1)
    assert wide[2, 0] < lesson["goal"] < wide[2, 1] < 0.85 * wide[1, 1]


def test_the_rest_of_the_story(lesson):
    lesson.says("meet near 0.125", "100 rows would have met", "With 30 rows the narrow one wins")
    narrow, wide = (
        lesson["learning"](team, lesson["bought"], [30, 100, 600]) for team in lesson["teams"]
    )
    assert lesson["factory"].noise ** 2 / 2 == 0.125
    assert wide[2] == approx([0.125] * 2, rel=0.1) and wide[1, 1] < lesson["goal"]
    assert narrow[0, 1] < wide[0, 1] / 2 and wide[2, 1] < narrow[2, 1]
    lesson.says("a third sensor that it never reads")
    assert list(np.flatnonzero(lesson["factory"].truth(np.eye(40)))) == [0, 1, 2]


def test_sixty_rows_nearly_always_give_the_right_advice(lesson):
    lesson.says("it always gets there", "never gets there", "false hope only five times")
    for team, counts in {"narrow": (5, 0), "wide": (100, 100)}.items():
        runs = np.array([lesson["learning"](team, rows, [60, 600]) for rows in lesson["draws"]])
        below = np.sum(runs < lesson["goal"], axis=0)
        assert (below[0, 0], below[1, 1]) == counts


def test_the_explorer_shows_what_the_reader_is_told_to_find(lesson):
    lesson.says("About 100", "four times the floor", "About 30", "No, it falls")
    assert explored(m=100) == approx([FLOOR] * 2, rel=0.15)
    assert explored(m=300, degree=1) == approx([4 * FLOOR] * 2, rel=0.05)
    assert explored(m=20, lam=0.3)[1] == approx(explored(m=30)[1], rel=0.05)
    assert explored(m=300, lam=100)[0] < 0.6 * explored(m=20, lam=100)[0]


def test_data_rescues_what_the_preset_says_it_does():
    presets = dk.explore("more_data").presets
    assert explored(**presets["short of data"])[1] > 4 * FLOOR
    assert explored(**presets["rescued by data"])[1] == approx(FLOOR, rel=0.05)


def test_the_four_projects_have_the_answers_given(lesson):
    cv = lesson["cv"]
    for name, (first, last, goal) in lesson["projects"].items():
        rows = cv.with_columns(cv.X[:, first:last])
        curve = dk.learning_curve(dk.Linear(lam=2), rows, [50, 450], cv=10)
        now, later = curve.cv.mean(axis=1)
        truth = "nothing" if now < goal else "rows" if later < goal else "model"
        assert lesson["rows_or_model"][name] == truth
        assert (curve.train[0].mean() > goal) == (truth == "model")


def test_the_bug_makes_j_train_fall(lesson):
    lesson.says("*falls* as `m` grows")
    bug, rows = dk.exercise("curve_point").planted, (lesson["train"], lesson["cv"])
    assert bug(dk.Linear(), *rows, 10)[0] > bug(dk.Linear(), *rows, 60)[0]


def test_the_usual_mistakes_are_named():
    def all_rows(model, train, cv, m):
        model.fit(train.X[:m], train.y[:m])
        return dk.error(model, train), dk.error(model, cv)

    def always_buy(j_train, j_cv, m, goal):
        return m * (j_cv - j_train) / (2 * goal - j_train - j_cv)

    assert "over all the training rows" in dk.exercise("curve_point").check(all_rows).text
    assert "more data for bias" in dk.exercise("rows_needed").check(always_buy).text


def test_the_rule_of_thumb_holds_for_least_squares(lesson):
    lesson.says("is halfway between", "doubling the rows halves the distance")
    world = dk.World(lambda X: X[:, 0], noise=1, columns=10)
    cv, limit = world.draw(2000, seed=1000), 0.5
    offset = np.mean((cv.y - cv.X[:, 0]) ** 2) / 2 - limit
    draws = [world.draw(200, seed) for seed in range(150)]
    few, more = (
        np.mean([curve_point(dk.Linear(), rows, cv, m) for rows in draws], axis=0) - [0, offset]
        for m in (100, 200)
    )
    assert few.mean() == approx(limit, rel=0.03)
    assert (more[1] - limit) / (few[1] - limit) == approx(0.5, abs=0.07)


def test_curves_up_to_sixty_cars_tell_which_model_to_back(lesson):
    lesson.says("2.1 and 6.3, is 4.2", "slightly ahead", "from 6.2 to 5.9", "from 6.3 to 4.3")
    simple, rich = (
        dk.learning_curve(model, data, [60, 313], cv=lesson["splits"]).to_frame()
        for model, data in lesson["models"].values()
    )
    assert (round(rich.train[60], 1), round(rich.cv[60], 1)) == (2.1, 6.3)
    assert 4.5 < simple.train[60] < simple.cv[60] < rich.cv[60]
    assert 4.2 < rich.cv[313] < 4.5 < simple.cv[313]
    assert [*simple.cv, *rich.cv] == approx([6.2, 5.9, 6.3, 4.3], abs=0.05)


def test_scikit_learn_agrees_when_it_has_all_the_cars(lesson):
    lesson.says("with all 313 cars the two agree")
    assert lesson["curve"].cv[-1] == approx(-lesson["on_cv"][-1] / 2)
    assert lesson["curve"].train[-1] == approx(-lesson["on_train"][-1] / 2)


def is_right_to_a_row(got, *arguments):
    wanted = dk.exercise("rows_needed").answer(*arguments)
    return got == np.floor(wanted) or np.shape(got) == () and np.isclose(got, wanted, 1e-6, 1e-12)


MUTANT_INPUTS = {
    "curve_point": lambda: draws.drawn(
        lambda rng: (draws.model(rng), draws.rows(rng), draws.rows(rng), int(rng.integers(6, 13)))
    ),
    "rows_needed": lambda: [
        (j_train, j_cv, m, goal)
        for (j_train, j_cv), m, goal in product(
            combinations(draws.LEVELS, 2), [7, 1000], draws.LEVELS
        )
        if goal < j_cv
    ],
}
IS_RIGHT = {"rows_needed": is_right_to_a_row}
