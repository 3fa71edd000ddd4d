import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbgrader.api import Gradebook

from diagkit.cli import main
from diagkit.lessons.catalogue import exercises
from diagkit.lessons.notebooks import lessons
from diagkit.teaching.editions import exercise_cells


def test_the_solutions_differ_from_the_lessons_only_in_their_exercises(tmp_path):
    assert main(["export", "solutions", str(tmp_path)]) == 0
    for path in lessons():
        lesson, worked = nbformat.read(path, 4), nbformat.read(tmp_path / path.name, 4)
        nbformat.validate(worked)
        changed = [new for old, new in zip(lesson.cells, worked.cells, strict=True) if old != new]
        assert changed == [cell for cell, _, _ in exercise_cells(worked)]
        assert all(cell.outputs[0].data["text/plain"].startswith("✓") for cell in changed)


def test_a_second_export_keeps_an_instructors_changes(tmp_path, capsys):
    main(["export", "solutions", str(tmp_path)])
    edited = tmp_path / "03_bias_variance.ipynb"
    edited.write_text("mine")
    assert main(["export", "solutions", str(tmp_path)]) == 2
    assert edited.name in capsys.readouterr().err
    assert edited.read_text() == "mine"


def nbgrader(course, *words):
    home = {name: str(course / ".home") for name in ("JUPYTER_RUNTIME_DIR", "IPYTHONDIR")}
    command = [sys.executable, "-m", "nbgrader", *words]
    done = subprocess.run(
        command, cwd=course, env=os.environ | home, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    assert main(["export", "nbgrader", str(folder)]) == 0
    nbgrader(folder, "generate_assignment", "diagkit")
    return folder


def passing(folder):
    """Each exercise in the folder's notebooks, and whether its test cell runs without error."""
    passed = {}
    for path in folder.glob("*.ipynb"):
        names = {}
        for cell in nbformat.read(path, 4).cells:
            if cell.cell_type == "code":
                name = cell.metadata.nbgrader.grade_id
                try:
                    exec(cell.source, names)
                    passed[name] = True
                except NotImplementedError:
                    passed[name] = False
    return {name.removesuffix("-test"): ok for name, ok in passed.items() if "-test" in name}


def test_every_coding_exercise_passes_in_the_source_and_fails_in_the_release(course):
    coded = [ex.name for lesson in exercises().values() for ex in lesson if ex.kind != "read"]
    assert passing(course / "source/diagkit") == dict.fromkeys(coded, True)
    assert passing(course / "release/diagkit") == dict.fromkeys(coded, False)


def test_the_release_shows_the_bug_and_not_the_solution(course):
    release = (course / "release/diagkit/03_bias_variance.ipynb").read_text("utf-8")
    assert "model.fit(rows.X, rows.y)" in release
    assert "model.fit(train.X, train.y)" not in release


def test_nbgrader_gives_the_solutions_full_marks_and_the_untouched_release_none(course):
    lesson = "03_bias_variance"
    for student in ("source", "release"):
        folder = course / "submitted" / student / "diagkit"
        folder.mkdir(parents=True)
        shutil.copyfile(course / student / f"diagkit/{lesson}.ipynb", folder / f"{lesson}.ipynb")
    nbgrader(course, "autograde", "diagkit")
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        work = [book.find_submission_notebook(lesson, "diagkit", x) for x in ("source", "release")]
        assert [(each.score, each.max_score) for each in work] == [(2, 2), (0, 2)]
