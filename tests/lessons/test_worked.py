"""Notebooks worked with the release de3fc37 are kept, and their answers still pass.

`worked/` holds one whole lesson, less its pictures, and the exercise cells of all the lessons.
"""

import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from diagkit.lessons.notebooks import lessons
from diagkit.teaching.lab import copy_lessons

WORKED = Path(__file__).with_name("worked")


@pytest.mark.parametrize(("name", "count"), [("03_bias_variance", 3), ("every_exercise", 26)])
def test_a_worked_notebook_is_kept_and_each_answer_gets_one_tick(tmp_path, name, count):
    path = Path(shutil.copy(WORKED / f"{name}.ipynb", tmp_path))
    copy_lessons(tmp_path, lessons())
    assert path.read_bytes() == (WORKED / path.name).read_bytes()
    notebook = NotebookClient(nbformat.read(path, 4), kernel_name="python3").execute(cwd=tmp_path)
    checks = [cell for cell in notebook.cells if "ex.check(" in cell.source]
    marks = [[each.data["text/plain"][0] for each in cell.outputs] for cell in checks]
    assert marks == [["✓"]] * count
