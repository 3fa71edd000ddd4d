import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import diagkit as dk
from diagkit.workbook.clinic.cases import REMEDIES
from diagkit.workbook.clinic.diagnostics import DIAGNOSTICS
from diagkit.workbook.clinic.drawing import CAUSES


def first(fault, level=3, **how):
    games = (dk.clinic(seed, level=level, **how) for seed in range(100))
    return next(game for game in games if game._case.fault == fault)


def test_a_seed_is_one_case_and_the_next_has_another_story():
    game = dk.clinic(5, level=2)
    assert repr(game) == repr(dk.clinic(5, level=2))
    assert game.next_case() == repr(dk.clinic(6, level=2))
    assert game._case.story != dk.clinic(5, level=2)._case.story


@pytest.mark.parametrize("task", ["regression", "classification"])
def test_a_remedy_really_refits(task):
    game = first("variance", task=task)
    before = game._case.split(game._now).train
    game.name("variance")
    game.apply("more examples")
    train, cv = game._case.split(game._now)
    fitted = game.model.fit(train.X, train.y)
    assert dk.clinic(game.seed, level=3)._case.start == game._case.start
    assert train.task == task and len(train) == 4 * len(before)
    assert np.array_equal(train.X[: len(before)], before.X)
    assert game.errors == pytest.approx((dk.error(fitted, train), dk.error(fitted, cv)))


def test_a_finding_is_paid_for_once_for_each_model_and_undo_gives_no_refund():
    game = first("bias", level=1)
    start = game.errors
    assert game.order("λ curve") is game.order("Lambda_Curve")
    game.name("bias")
    game.apply("more features")
    game.order("λ curve")
    game.undo()
    assert (game.coins, game.errors) == (14 - 1 - 4 - 1, start)


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (lambda game: game.apply("more examples"), "Name the fault first"),
        (lambda game: game.open_test(), "Name the fault first"),
        (lambda game: game.debrief(), "Open the test set first"),
        (lambda game: game.undo(), "no remedy to undo"),
        (lambda game: game.order("lerning curve"), "Did you mean 'learning curve'"),
        (lambda game: game.name(None), "no fault named None"),
        (lambda game: game.next_case(4), "level must be 1, 2 or 3"),
        (lambda game: dk.clinic(-1), "seed must be a whole number"),
        (lambda game: dk.clinic(task="ranking"), "no task named 'ranking'"),
    ],
)
def test_a_refused_move_says_why_and_changes_nothing(move, message):
    game = dk.clinic(0)
    before = repr(game)
    with pytest.raises(dk.InputError, match=message):
        move(game)
    assert repr(game) == before


def test_the_budget_binds_and_the_diagnosis_is_final_once_treatment_begins():
    game = first("variance")
    game.name("variance")
    game.apply("more examples")
    with pytest.raises(dk.InputError, match="costs 4 coins, and you have 3"):
        game.apply("more features")
    with pytest.raises(dk.InputError, match="too late"):
        game.name("bias")


def test_a_leak_passes_cv_fails_the_test_and_shows_in_the_audit():
    game = first("leak")
    assert game.errors[1] < game.goal
    assert game.order("audit").changed > 30 and first("fine").order("audit").changed == 0
    game.name("fine")
    assert game.open_test().error > game.goal
    assert game.debrief().score == 0 and game.debrief().cheapest == ("drop suspect",)
    assert game._case.story.late in str(game.debrief())


def test_later_looks_are_counted_and_leave_the_score_alone():
    game = first("fine")
    game.name("fine")
    game.open_test()
    game.apply("more examples")
    game.open_test()
    assert "true error" in repr(game.open_test())
    assert game.scores == [100] == [game.debrief().score] and game.coins == game.budget


MOVES = [*DIAGNOSTICS, *CAUSES, *REMEDIES, "undo"]


@given(st.integers(0, 10**6), st.sampled_from([1, 2, 3]), st.lists(st.sampled_from(MOVES)))
def test_any_play_ends_in_a_debrief_within_the_budget(seed, level, moves):
    game = dk.clinic(seed, level=level)
    game.name("fine")
    for move in moves:
        calls = [(game.order, DIAGNOSTICS), (game.name, CAUSES), (game.apply, REMEDIES)]
        try:
            call = next((call for call, names in calls if move in names), None)
            assert str(call(move) if call else game.undo())
        except dk.InputError as refusal:
            assert any(x in str(refusal) for x in ["costs", "too late", "no room", "to undo"])
    game.open_test()
    debrief = game.debrief()
    assert 0 <= debrief.score <= 100 and 0 <= game.coins == game.budget - debrief.spent
    assert "The cheapest way" in str(debrief)


def test_buttons_and_plain_calls_play_one_game():
    game = first("bias", level=1)
    desk = game._desk
    desk.buttons["more examples"].click()
    assert "Name the fault first" in desk.caption.value
    for name in DIAGNOSTICS:
        before = bytes(desk.image.value)
        desk.buttons[name].click()
        assert bytes(desk.image.value) != before
    assert game.coins == 14 - 5
    game.name("bias")
    game.apply("more features")
    assert desk.buttons["bias"].description == "✓ bias" and "5 coins" in desk.story.value
    desk.buttons["open the test set"].click()
    assert f"Debrief: {game.scores[0]} out of 100" in desk.caption.value
    assert "<img" in game.debrief()._repr_html_()
    desk.level.value = 3
    desk.buttons["next case"].click()
    assert (game.level, game.coins, game.named) == (3, 10, None)


@pytest.mark.parametrize("name", ["polynomial features", "undo", "open the test set", "next case"])
def test_a_double_click_is_one_move(name):
    def after(clicks):
        game = dk.clinic(24)
        game.name("bias")
        game.apply("more features")
        game.apply("larger λ")
        for _ in range(clicks):
            game._desk.buttons[name].click()
        return repr(game), game._desk.caption.value, len(game.sealed.looks)

    assert after(2) == after(1) != after(0)


def test_a_second_press_after_a_pause_is_a_second_move():
    game = dk.clinic(24)
    game.name("bias")
    for _ in range(2):
        game._desk.buttons["polynomial features"].click()
        time.sleep(0.6)
    assert game.coins == 14 - 3 - 3
