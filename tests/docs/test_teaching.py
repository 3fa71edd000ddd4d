import re
from pathlib import Path

import pytest

import diagkit as dk
from diagkit.lessons.catalogue import explorers

PAGE = (Path(__file__).parents[2] / "docs/teaching.md").read_text(encoding="utf-8")
NUMBER = r"\d+\.\d\d+"


@pytest.mark.parametrize(("title", "rest"), re.findall(r"\| \*\*(.+?)\*\*(.*)", PAGE))
def test_a_row_quotes_only_numbers_that_its_explorer_shows_at_the_start_or_its_presets(title, rest):
    (explorer,) = (each for each in explorers().values() if each.title == title)
    presets = [{}, *(explorer.presets[name] for name in re.findall(r'"(.+?)"', rest))]
    captions = " ".join(explorer.frame(**values).caption for values in presets)
    assert len(presets) > 1
    assert set(re.findall(NUMBER, rest)) <= set(re.findall(NUMBER, captions))


def test_the_exercises_that_the_plans_set_exist():
    names = re.findall(r"`(\w+)`", PAGE)
    assert names and [dk.exercise(name).name for name in names] == names


def test_each_plan_fills_its_minutes_without_a_gap():
    plans = re.findall(r"^## [^\n]*?(\d+).minute(.*?)(?=^## )", PAGE, re.S | re.M)
    assert [total for total, _ in plans] == ["20", "90", "90"]
    for total, table in plans:
        starts, ends = zip(*re.findall(r"^\| (\d+)–(\d+) ", table, re.M), strict=True)
        assert (*starts, total) == ("0", *ends)
