import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import diagkit as dk
from diagkit.workbook.exercises import read, write


@pytest.fixture
def ex():
    @write(lambda rng: (rng.normal(size=6),), hints=["Nudge.", "Method."], why="Centred.")
    def centre(x):
        return x - x.mean()

    centre.mistake("That is the median.")(lambda x: x - np.median(x))
    centre.bug(lambda x: x + x.mean())
    return centre


@pytest.mark.parametrize("container", [list, tuple, np.array, pd.Series])
def test_the_container_does_not_matter(ex, container):
    assert ex.check(lambda x: container(x - sum(x) / len(x)))


def test_the_shape_matters(ex):
    said = ex.check(lambda x: (x - x.mean())[:, None])
    assert said.status == "wrong" and "yours:    [" in said.code


@given(st.floats(1e-4, 1e6))
def test_a_number_that_is_off_fails(off):
    ex = read("j", 2.0, hints=[], why="")
    assert ex.check(2) and not ex.check(2 + off) and not ex.check(2 - off)


@pytest.mark.parametrize("answer", [..., lambda x: ..., lambda x: (1, ...), lambda x: x.mean() + x])
def test_a_stub_or_an_unmended_bug_is_untried(ex, answer):
    assert ex.check(answer).status == "untried"


def test_a_mistake_is_known_by_what_it_computes(ex):
    assert ex.check(lambda x: x - np.sort(x)[2:4].mean()).text == "That is the median."


def test_slips_of_form_are_named(ex):
    assert "`return`" in ex.check(lambda x: None).text
    assert "without calling it" in ex.check(np.zeros(6)).text


def test_zeroing_the_input_does_not_fool_the_check(ex):
    def zero(x):
        x[:] = 0
        return x

    assert "off on 12 of 12" in ex.check(zero).text


def test_a_right_result_that_alters_its_input_is_told_so(ex):
    def in_place(x):
        x -= x.mean()
        return x

    assert "changes `x`" in ex.check(in_place).text


def test_the_learners_error_is_a_verdict_that_names_their_line(ex):
    def broken(x):
        return np.reshape(x, 99)

    said = ex.check(broken)
    assert said.status == "wrong"
    assert "return np.reshape(x, 99)" in said.code and "ValueError: cannot reshape" in said.code
    with pytest.raises(ValueError, match="cannot reshape"):
        ex.require(broken)


def test_an_answer_that_fails_in_one_trial_only_is_wrong(ex):
    last = ex.arguments[-1][0]
    said = ex.check(lambda x: 1 / 0 if x[0] == last[0] else x - np.mean(x))
    assert said.status == "wrong" and "ZeroDivisionError" in said.code


def test_what_an_answer_prints_shows_once(ex, capsys):
    assert ex.check(lambda x: print("here") or x - x.mean())
    assert capsys.readouterr().out == "here\n"


def test_a_small_difference_is_shown_with_enough_digits():
    @write(lambda rng: (0.123456,), hints=[], why="")
    def echo(x):
        return [0, x]

    shown = echo.check(lambda x: [0, round(x, 4)]).code.splitlines()
    assert shown[1:] == ["at:       [1]", "yours:    0.1235", "expected: 0.12346"]


def test_facts_let_many_results_pass():
    def facts(rows, m):
        return sorted(rows), list(rows) != sorted(rows)

    @write(lambda rng: (int(rng.integers(20, 40)),), hints=[], why="", facts=facts)
    def shuffled(m):
        return np.random.default_rng(0).permutation(m)

    assert shuffled.check(lambda m: np.random.default_rng(7).permutation(m))
    assert not shuffled.check(range)
    assert "not of the form asked for" in shuffled.check(lambda m: 3).code


def test_require_raises_unless_right(ex):
    assert ex.require(ex.answer)
    with pytest.raises(AssertionError, match="Not tried yet"):
        ex.require(...)


def test_hints_build_up_and_stop_at_the_last(ex):
    first, second, third = ex.hint(), ex.hint(), ex.hint()
    assert "Nudge." in first.text and "Method." not in first.text
    assert second == third and "Method." in third.text


def test_the_solution_is_shown_without_its_declaration(ex):
    assert ex.solution().code == "def centre(x):\n    return x - x.mean()"


def test_a_reading_says_which_parts_are_off():
    ex = read("faults", {"A": "bias", "B": "fine"}, hints=[], why="")
    assert ex.check({"b": "Fine ", "a": "BIAS"})
    assert ex.check({"A": "bias", "B": ...}).status == "untried"
    assert ex.check({"A": "bias", "B": "both"}).text.startswith("Look again at B.")


def test_the_learners_text_stays_inside_the_code_block(ex):
    shown = ex.check(lambda x: "\n```\n<b>x</b>")._repr_markdown_()
    assert [line for line in shown.splitlines() if line.startswith("```")] == ["```python", "```"]


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(dk.InputError, match="Did you mean 'two_errors'"):
        dk.exercise("two_erors")


def test_an_estimate_counts_as_its_value():
    ex = dk.exercise("leave_one_out")
    assert ex.check(lambda model, data: dk.evaluate(model, data, cv=len(data)).cv)
    assert not ex.check(lambda model, data: dk.evaluate(model, data, cv=len(data)).train)
