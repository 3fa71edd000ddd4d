import json
import re
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from nbformat import v4

import diagkit as dk
from diagkit.cli import main
from diagkit.lessons.notebooks import lessons
from diagkit.teaching.site import site
from diagkit.teaching.site.frames import Reel, reel
from diagkit.teaching.site.prose import Prose, coloured


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def built(folder, *cells):
    """The files of a site with one lesson, and that lesson's page."""
    opening = v4.new_markdown_cell("# 1. Fits & <starts>\n\nIt fails. **Why?** Read on.")
    nbformat.write(v4.new_notebook(cells=[opening, *cells]), folder / "01_fits.ipynb")
    files = site([folder / "01_fits.ipynb"])
    return files, parsed(files["01_fits.html"])


def test_the_first_page_gives_each_lessons_title_and_opening_question(tmp_path):
    files, page = built(tmp_path)
    card = parsed(files["index.html"]).select_one(".cards li")
    assert page.h1.text == card.a.text == "Fits & <starts>"
    assert (card.a["href"], card.p.text) == ("01_fits.html", "It fails. Why?")


@pytest.mark.filterwarnings("error::UserWarning")
def test_code_and_its_output_stay_text(tmp_path):
    text = "<img src=x> & $y$"
    outputs = [
        v4.new_output("stream", text=text),
        v4.new_output("display_data", {}),
        v4.new_output("execute_result", {"text/plain": text}),
    ]
    _, page = built(tmp_path, v4.new_code_cell(f"print({text!r})", outputs=outputs))
    assert [each.text.strip() for each in page.select("pre")] == [f"print({text!r})", text, text]


@given(st.text("ab <>&\"'#%!(){}=\n", max_size=30))
def test_colouring_changes_no_code(code):
    assert parsed(coloured(code)).text.split() == code.split()


def test_an_exercise_has_its_hints_and_solution_folded_away(tmp_path):
    source = 'def two_errors():\n    ...\n\n\nex = dk.exercise("two_errors")\nex.check(two_errors)'
    _, page = built(tmp_path, v4.new_code_cell(source))
    folded = page.select(".exercise details:not([open])")
    assert [each.summary.text for each in folded] == ["Hint 1", "Hint 2", "Solution"]
    assert folded[-1].pre.text.strip() == dk.exercise("two_errors").solution().code


def test_links_lead_to_pages_and_never_to_a_missing_file():
    text = "[a](02_b.ipynb#Recap) [b](../docs/files.md) [c](https://example.org/02_b.ipynb) [d](#x)"
    links = parsed(Prose(["02_b.ipynb"])(text)).select("a")
    wanted = ["02_b.html#Recap", None, "https://example.org/02_b.ipynb", "#x"]
    assert [each.get("href") for each in links] == wanted


def test_a_block_of_python_in_the_text_is_shown_as_typed():
    html = parsed(Prose([])("```python\nif a < b:\n    pass\n```"))
    assert html.text.strip() == html.pre.text.strip() == "if a < b:\n    pass"


def test_a_formula_becomes_mathml_but_a_dollar_in_code_does_not():
    html = parsed(Prose([])("So $a_1 < b_2$, not `$c$`:\n\n$$\\frac{1}{m}$$"))
    assert [each["display"] for each in html.select("math")] == ["inline", "block"]
    assert (html.math.text, html.code.text, html.mfrac.text) == ("a1<b2", "$c$", "1m")


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
def test_every_formula_of_a_lesson_is_understood(path):
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type == "markdown":
            html = parsed(Prose([])(cell.source))
            for code in html.select("code"):
                code.decompose()
            assert not re.search(r"\\[a-zA-Z]|\$\S+\$|\*\*|</\w", html.text), cell.source


def test_a_page_holds_the_frames_that_the_explorer_draws(tmp_path):
    files, page = built(tmp_path, v4.new_code_cell('dk.explore("rare_class", threshold=0.1)'))
    explorer, figure = dk.explore("rare_class"), page.select_one(".explorer")
    assert files[figure.img["src"]] == explorer.frame(threshold=0.1).png
    wanted = [explorer.frame(threshold=x).caption for x in explorer.controls["threshold"].values]
    captions = json.loads(figure.script.text)
    assert [captions[f"{stop}-0"] for stop in range(len(wanted))] == wanted
    assert captions["0-2"] == explorer.frame(threshold=0.02, seed=2).caption


@pytest.mark.parametrize(
    "source", ['dk.explore("rare_class", threshold=best)', 'dk.explore("rare_class").frame()', "1"]
)
def test_a_cell_that_is_not_a_plain_call_keeps_its_stored_output(source):
    assert reel(source, "name") is None


def test_a_long_control_keeps_the_values_of_the_presets_and_a_short_one_keeps_all():
    explorer = dk.Explorer(
        lambda ax, on, main, long: f"{on} {main} {long}",
        title="Stops",
        presets={"far": {"long": 90}},
        on=dk.Toggle("on"),
        main=dk.Slider("main", range(3)),
        long=dk.Slider("long", range(100), start=5),
    )
    made = Reel("name", explorer)
    assert made.names == [["off", "on"], ["0", "1", "2"], ["5", "90"]]
    assert len(made.frames) == 12
    assert made.captions[made.key({"on": True, "main": 2, "long": 90})] == "True 2 90"


def test_without_the_extra_the_command_says_how_to_install_it(tmp_path, monkeypatch, capsys):
    for module in ("pages", "prose"):
        monkeypatch.delitem(sys.modules, f"diagkit.teaching.site.{module}", raising=False)
    monkeypatch.setitem(sys.modules, "markdown_it", None)
    assert main(["export", "site", str(tmp_path)]) == 2
    assert re.search(
        r"needs markdown_it.*pip install.*\[teach\]", capsys.readouterr().err, re.DOTALL
    )
