"""What holds for every lesson as it is stored. docs/lessons.md describes these conventions."""

import re
from operator import attrgetter
from pathlib import Path

import nbformat
import pytest

import diagkit.lessons
from diagkit.lessons.catalogue import exercises
from diagkit.lessons.notebooks import lessons
from diagkit.teaching.editions import exercise_cells

PATHS = list(lessons())
OPTION = re.compile(
    r"<details><summary>(.+)</summary>\n\n> \*\*(✓ Yes|✗ No)\.\*\* ((?:.+\n)+)\n</details>"
)


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def outputs(path):
    return [(cell, output) for cell in cells(path, "code") for output in cell.outputs]


def tagged(path, tag):
    return [cell for cell in cells(path, "markdown") if tag in cell.metadata.get("tags", [])]


def exercises_of(path):
    return exercises().get(path.name[:2], [])


@pytest.fixture
def lacks(path, declared):
    """The usual parts that a lesson's test file says it goes without."""
    return declared(path.name[:2]).get("LACKS", set())


def claims_file(path):
    return Path(__file__).with_name(f"test_{path.stem}.py")


@each(PATHS)
def test_a_lesson_is_valid_small_and_titled(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert path.stat().st_size < 600_000
    assert notebook.cells[0].source.startswith("# ")


@each(PATHS)
def test_a_lesson_was_run_in_order_with_no_error_or_warning(path):
    counts = [cell.execution_count for cell in cells(path, "code")]
    assert counts == list(range(1, len(counts) + 1))
    for cell, output in outputs(path):
        assert output.output_type != "error" and output.get("name") != "stderr", cell.source


@each(PATHS)
def test_a_lesson_keeps_no_widget_state(path):
    assert "application/vnd.jupyter.widget" not in path.read_text("utf-8")


@each(PATHS)
def test_printed_text_is_the_same_on_any_machine(path):
    for cell, output in outputs(path):
        text = output.get("text") or output.get("data", {}).get("text/plain", "")
        assert not re.search(r"\.\d{6}|0x[0-9a-f]{6}|np\.float|<Axes", text), cell.source


@each(PATHS)
def test_every_picture_is_sharp_and_has_alternative_text(path):
    for cell, output in outputs(path):
        if "image/png" in output.get("data", {}):
            assert len(cell.metadata.get("alt", "").split()) >= 8, cell.source
            assert "width" in output.metadata.get("image/png", {}), cell.source


@each(PATHS[:-1])
def test_a_lesson_ends_with_a_link_to_the_next(path, lacks):
    following = PATHS[PATHS.index(path) + 1]
    linked = f"]({following.name})" in cells(path, "markdown")[-1].source
    assert linked or "a link to the next" in lacks


def test_each_lesson_has_a_number_of_its_own_and_each_folder_of_code_a_lesson():
    numbers = [path.name[:2] for path in PATHS]
    folders = Path(diagkit.lessons.__file__).parent.glob("lesson_*/*.py")
    assert len(set(numbers)) == len(numbers)
    assert {file.parent.name.removeprefix("lesson_") for file in folders} <= set(numbers)


@each(PATHS)
def test_links_lead_to_lessons_that_exist(path):
    prose = " ".join(cell.source for cell in cells(path, "markdown"))
    assert set(re.findall(r"\]\((\w+\.ipynb)", prose)) <= {other.name for other in PATHS}


@each(PATHS)
def test_a_lesson_has_a_file_that_tests_its_claims(path):
    assert "lesson.says(" in claims_file(path).read_text("utf-8")


@each(PATHS)
def test_each_exercise_appears_once_and_untried(path):
    found = list(exercise_cells(nbformat.read(path, 4)))
    assert sorted(ex.name for _, ex, _ in found) == sorted(ex.name for ex in exercises_of(path))
    for cell, _, _ in found:
        assert "Not tried yet" in cell.outputs[-1].data["text/plain"], cell.source


@each(PATHS)
def test_a_second_solution_written_another_way_passes(path, declared):
    for ex in exercises_of(path):
        if ex.kind != "read":
            ex.require(declared(path.name[:2])[ex.name])


@each(PATHS)
def test_a_lesson_has_three_kinds_of_exercise_a_prediction_and_a_quiz(path, lacks):
    kinds = {ex.kind for ex in exercises_of(path)}
    has = {
        "three kinds of exercise": kinds == {"write", "read", "bug"},
        "a prediction": bool(tagged(path, "predict")),
        "four quiz questions": len(tagged(path, "quiz")) >= 4,
    }
    assert {part for part in has if not has[part]} == lacks - {"a link to the next"}


@each(PATHS)
def test_each_question_has_one_right_option_and_a_reason_for_every_option(path):
    for cell in tagged(path, "quiz") + tagged(path, "predict"):
        options = OPTION.findall(cell.source)
        assert len(options) == cell.source.count("<details") >= 2, cell.source
        assert [verdict for _, verdict, _ in options].count("✓ Yes") == 1, cell.source
        for label, _, reason in options:
            assert len(reason.split()) >= 5, label
            assert not re.search(r"[$`]|\*\*", label), f"Markdown is not rendered in {label!r}"


@each(PATHS)
def test_the_right_option_is_not_always_in_one_place(path):
    verdicts = [[x[1] for x in OPTION.findall(cell.source)] for cell in tagged(path, "quiz")]
    places = [question.index("✓ Yes") for question in verdicts]
    assert len(places) < 2 or len(set(places)) > 1


@each(PATHS)
def test_a_lesson_that_builds_something_points_to_the_librarys_own(path):
    prose = " ".join(cell.source for cell in cells(path, "markdown"))
    names = re.findall(r"`dk\.([\w.]+)\?\?`", prose)
    assert all(attrgetter(name)(diagkit) for name in names)
    assert names or not any(callable(each.answer) for each in exercises_of(path))
