"""The debrief, held against what the player did and was told."""

import re

from hypothesis import example, given, settings
from hypothesis import strategies as st

import diagkit as dk
from diagkit.workbook.clinic.cases import REMEDIES
from diagkit.workbook.clinic.pages import against


def play(game, moves):
    """Make the moves that are allowed. Gives the remedies kept, those undone, and the last word."""
    kept, undone, said = [], [], []
    for move in moves:
        try:
            if move == "undo":
                game.undo()
                undone.append(kept.pop())
                said.pop()
            else:
                said.append(game.apply(move))
                kept.append(move)
        except dk.InputError:
            continue
    return kept, undone, said[-1] if said else ""


def cost(remedies):
    return sum(REMEDIES[name].cost for name in remedies)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.integers(0, 10**4),
    st.sampled_from([1, 2, 3]),
    st.lists(st.sampled_from([*REMEDIES, "undo", "undo", "undo"]), max_size=6),
)
@example(116, 1, ["larger λ"])
@example(24, 1, ["more examples", "undo", "more features"])
def test_the_debrief_agrees_with_the_play(seed, level, moves):
    game = dk.clinic(seed, level=level)
    game.name("variance")
    kept, undone, last_word = play(game, moves)
    looked_cured = game.errors[1] <= game.goal
    game.open_test()
    text = str(game.debrief())
    cured = "which meets the goal" in text

    assert f"You spent {cost(kept) + cost(undone)} of" in text
    assert re.search(f"You chose {', then '.join(kept) or 'none'}(\\.|, which)", text)
    assert re.findall(r"undid (.+)\.", text) == ([" and ".join(undone)] if undone else [])
    assert ("Cure, 50 of 50" in text) == cured
    assert ("J_cv is only an estimate" in text) == (cured != looked_cured)
    assert not last_word or ("That meets" in last_word) == looked_cured

    if kept:
        game.undo()
    play(game, ["smaller λ"])
    assert str(game.debrief()) == text

    best = re.search(r"The best buy was (.+), for (\d+) coins", text)
    plan = best[1].split(", then ") if best else []
    if cured and looked_cured:
        assert cost(plan) <= cost(kept)
    game.start_again()
    game.name(re.search(r"it was (?:a )?(\w+)|the model was (fine)", text).expand(r"\1\2"))
    bought, _, last_word = play(game, plan)
    game.open_test()
    assert bought == plan and game.debrief().score == 100
    assert not best or ("That meets the goal" in last_word and int(best[2]) == cost(plan))


def test_a_cure_that_j_cv_denied_is_explained_and_is_not_the_best_buy():
    game = dk.clinic(116)
    game.name("variance")
    assert "misses the goal" in game.apply("larger λ")
    game.open_test()
    text = str(game.debrief())
    assert "The best buy was lower degree" in text
    assert re.search(r"larger λ .* ✓ \(though its J_cv, 0.428, misses the goal\)", text)


def test_an_error_that_rounds_to_the_goal_just_misses_it():
    assert [against(x, 0.4) for x in (0.4, 0.4002, 0.41)] == ["meets", "just misses", "misses"]
