"""Editions of the workbook, each derived from the lessons and the exercises' solutions."""

import ast
import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import nbformat
from nbformat import NotebookNode, v4

from diagkit.lessons.catalogue import exercise
from diagkit.lessons.notebooks import lessons
from diagkit.workbook.exercises import Exercise

CHECK = re.compile(r'^ex = dk\.exercise\("(\w+)"\)\nex\.check\(\1\)\Z', re.MULTILINE)
"""The two lines that end an exercise's cell. All that is above them is the learner's to change."""


def exercise_cells(notebook: NotebookNode) -> Iterator[tuple[NotebookNode, Exercise, str]]:
    """Each cell that ends with a check, with its exercise and its stub."""
    for cell in notebook.cells:
        if cell.cell_type == "code" and (check := CHECK.search(cell.source)):
            yield cell, exercise(check[1]), cell.source[: check.start()].rstrip()


def solved(notebook: NotebookNode) -> NotebookNode:
    """A copy of a lesson with each stub replaced by its solution, and what the check then says."""
    notebook = deepcopy(notebook)
    for cell, ex, stub in exercise_cells(notebook):
        cell.source = ex.source + cell.source.removeprefix(stub)
        said = ex.require(ex.answer)
        shown = {"text/plain": repr(said), "text/markdown": said._repr_markdown_()}
        cell.outputs = [
            v4.new_output("execute_result", shown, execution_count=cell.execution_count)
        ]
    return notebook


def solutions() -> dict[str, str]:
    """The files of the solutions edition, by name."""
    return {path.name: nbformat.writes(solved(nbformat.read(path, 4))) for path in lessons()}


def _graded(cell: NotebookNode, name: str, **role: Any) -> NotebookNode:
    plain = {"grade": False, "solution": False, "locked": True, "task": False}
    cell.id = name
    cell.metadata.nbgrader = {"schema_version": 3, "grade_id": name} | plain | role
    return cell


def _question(notebook: NotebookNode, cell: NotebookNode) -> str:
    """The text just above an exercise's cell, from its last heading on."""
    above = notebook.cells[: notebook.cells.index(cell)]
    text = next(each.source for each in reversed(above) if each.cell_type == "markdown")
    return re.split(r"^(?=#+ )", text, flags=re.MULTILINE)[-1]


def _marked(source: str) -> str:
    """A function whose body nbgrader will take out of the release."""
    function = ast.parse(source).body[0]
    assert isinstance(function, ast.FunctionDef)
    lines, cut = source.splitlines(), function.body[0].lineno - 1
    return "\n".join([*lines[:cut], "    ### BEGIN SOLUTION", *lines[cut:], "    ### END SOLUTION"])


def assignment(notebook: NotebookNode) -> NotebookNode | None:
    """A lesson's coding exercises in nbgrader's source form, worth a point each, if it has any."""
    cells = []
    for cell, ex, stub in exercise_cells(notebook):
        if ex.kind == "read":
            continue
        # The release blanks the answer's cell, so a bug to be found is shown with the question.
        faulty = f"\n\n```python\n{stub}\n```" if ex.kind == "bug" else ""
        test = f'print(dk.exercise("{ex.name}").require({ex.name}))'
        cells += [
            _graded(v4.new_markdown_cell(_question(notebook, cell) + faulty), f"{ex.name}-task"),
            _graded(v4.new_code_cell(_marked(ex.source)), ex.name, solution=True, locked=False),
            _graded(v4.new_code_cell(test), f"{ex.name}-test", grade=True, points=1),
        ]
    if not cells:
        return None
    heading = notebook.cells[0].source.splitlines()[0]
    title = v4.new_markdown_cell(f"{heading}\n\nKeep the lesson open: these questions refer to it.")
    setup = v4.new_code_cell("import numpy as np\nimport pandas as pd\n\nimport diagkit as dk")
    opening = [_graded(title, "title"), _graded(setup, "setup")]
    return v4.new_notebook(cells=opening + cells, metadata=notebook.metadata)


def nbgrader() -> dict[str, str]:
    """The files of an nbgrader course with one assignment, "diagkit", by name."""
    made = {path.name: assignment(nbformat.read(path, 4)) for path in lessons()}
    return {f"source/diagkit/{name}": nbformat.writes(each) for name, each in made.items() if each}
