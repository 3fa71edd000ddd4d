"""What holds for every exercise of every lesson."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import diagkit as dk
from diagkit.lessons.catalogue import exercises
from diagkit.workbook.exercises.answers import meant

ALL = [ex for lesson in exercises().values() for ex in lesson]
each_exercise = pytest.mark.parametrize("ex", ALL, ids=lambda ex: ex.name)


def test_no_two_exercises_share_a_name():
    assert len({ex.name for ex in ALL}) == len(ALL)


@each_exercise
def test_the_solution_passes_as_it_is_shown(ex):
    names = {"np": np, "pd": pd, "dk": dk}
    exec(ex.solution().code, names)
    ex.require(names[ex.name])


@each_exercise
def test_each_mistake_gets_its_own_message(ex):
    assert len({message for _, message in ex.mistakes}) == len(ex.mistakes) >= 1
    for wrong, message in ex.mistakes:
        said = ex.check(ex.answer | wrong if isinstance(ex.answer, dict) else wrong)
        assert (said.status, said.text) == ("wrong", message)


@each_exercise
def test_a_constant_fails(ex):
    if ex.kind == "read":
        answers = [None, "", -12345]
        if isinstance(ex.answer, dict):
            answers += [dict.fromkeys(ex.answer, each) for each in ex.answer.values()]
    else:
        remembered = ex.answer(*ex.inputs(np.random.default_rng(0)))
        answers = [lambda *_, value=value: value for value in (0, None, remembered)]
    assert {ex.check(answer).status for answer in answers} == {"wrong"}


@each_exercise
def test_a_question_offers_its_right_words_and_none_has_two_meanings(ex):
    if ex.kind == "read":
        right = ex.answer.values() if isinstance(ex.answer, dict) else [ex.answer]
        assert {each for each in right if isinstance(each, str)} <= set(ex.words)
        for word, others in ex.words.items():
            assert {meant(each, ex.words) for each in [word, *others]} == {word.casefold()}


def test_every_exercise_loads_and_is_checked_with_numpy_alone():
    program = """
import sys

class Absent:
    def find_spec(self, name, *_):
        if name.partition(".")[0] not in {"numpy", "diagkit", *sys.stdlib_module_names}:
            raise ModuleNotFoundError(name, name=name)

sys.meta_path.insert(0, Absent())
from diagkit.lessons.catalogue import exercises

for lesson in exercises().values():
    for ex in lesson:
        assert ex.check(ex.answer) and not ex.check(lambda *_: 1 / 0) and ex.hint().text, ex
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@each_exercise
def test_there_is_a_nudge_and_then_a_method(ex):
    assert len(ex.hints) >= 2
