import re

import numpy as np
from pytest import approx

import diagkit as dk

LACKS = {"three kinds of exercise", "four quiz questions"}


def misses(lesson, team, cars):
    """On its own 30 cars, on new cars, and on new cars after learning from 300."""
    few, many, new = cars[:30], cars[:300], cars[300:]
    return [lesson["miss"](team, *rows) for rows in [(few, few), (few, new), (many, new)]]


def test_more_cars_help_one_team_of_two_that_tie(lesson):
    lesson.says("92 new ones", "about 3 mpg", "falls by over a third", "A gets nothing")
    (_, a, a_later), (_, b, b_later) = (misses(lesson, team, lesson["cars"]) for team in "AB")
    assert len(lesson["new"]) == 92
    assert [a, a_later, b] == approx([3, 3, 3], abs=0.15)
    assert b_later < b * 2 / 3


def test_their_own_cars_tell_the_teams_apart(lesson):
    lesson.says("misses even the cars that it has seen", "three times better on its own cars")
    (a_own, a, _), (b_own, b, _) = (misses(lesson, team, lesson["cars"]) for team in "AB")
    assert a_own == approx(a, rel=0.1)
    assert round(b / b_own) == 3


def test_other_picks_of_cars_tell_the_same_story(lesson):
    lesson.says("change `pick` above")
    cars = dk.sample("auto").to_frame()
    picks = [cars.iloc[np.random.default_rng(pick).permutation(392)] for pick in range(100)]
    gain = {}
    for team in "AB":
        _, before, after = np.transpose([misses(lesson, team, rows) for rows in picks])
        gain[team] = before - after
    assert np.mean(gain["B"] > gain["A"]) > 0.95


def test_the_explorer_can_be_made_perfect_and_then_rescued(lesson):
    lesson.says("until the model is perfect on its own cars", "rescue the model")
    lesson.says("by over 100 mpg", "both misses are about 3 mpg")
    explorer = dk.explore("first_fit")
    assert re.search(r"10 cars by 0\.0 mpg.*over 100 mpg", explorer.frame(degree=9).caption)
    rescued = re.findall(r"([\d.]+) mpg", explorer.frame(degree=9, m=300).caption)
    assert list(map(float, rescued)) == approx([3, 3], abs=0.5)


def test_the_map_lists_all_eleven_lessons(lesson):
    assert re.findall(r"\| \[?(\d+)\. ", lesson.prose) == [str(n) for n in range(11)]
