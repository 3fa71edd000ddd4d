"""The `lesson` fixture, with which a test holds a lesson's prose to what its code computes."""

import ast
import runpy
from functools import cache
from pathlib import Path

import matplotlib
import nbformat
import pytest
from matplotlib import pyplot

from diagkit.lessons.notebooks import lessons
from diagkit.teaching.editions import exercise_cells, solved


class Lesson:
    """The solutions edition of a lesson, run from top to bottom in this process."""

    def __init__(self, path):
        notebook = solved(nbformat.read(path, 4))
        prose = (cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        self.prose = " ".join(" ".join(prose).replace("\n> ", " ").split())
        self.names = {"__name__": "__main__", "display": lambda *shown: None}
        code = [cell for cell in notebook.cells if cell.cell_type == "code"]
        self.values = {cell.source: self._run(cell.source) for cell in code}
        for cell, _, _ in exercise_cells(notebook):
            assert self.values[cell.source].status == "right", self.values[cell.source]

    def _run(self, source):
        tree = ast.parse("\n".join(x for x in source.splitlines() if not x.startswith("%")))
        shown = tree.body and isinstance(tree.body[-1], ast.Expr)
        last = tree.body.pop().value if shown else ast.parse("None", mode="eval").body
        exec(compile(tree, "<cell>", "exec"), self.names)
        value = eval(compile(ast.Expression(last), "<cell>", "eval"), self.names)
        pyplot.close("all")
        return value

    def __getitem__(self, name):
        """A variable, as the last cell leaves it."""
        return self.names[name]

    def value(self, code):
        """The value of the last line of the one cell that contains `code`."""
        (value,) = (value for source, value in self.values.items() if code in source)
        return value

    def says(self, *phrases):
        """Fail unless the prose has each phrase, so that a claim and its test change together."""
        for phrase in phrases:
            assert phrase in self.prose, f"The lesson no longer says {phrase!r}"


@pytest.fixture(scope="module")
def lesson(request):
    """The lesson that the test file is named after, run once for all the file's tests."""
    matplotlib.use("agg")
    (path,) = (path for path in lessons() if request.path.stem == f"test_{path.stem}")
    return Lesson(path)


@pytest.fixture(scope="session")
def declared():
    """A function from a lesson's number, such as "03", to the variables of its test file."""

    @cache
    def variables(number):
        (path,) = Path(__file__).parent.glob(f"test_{number}_*.py")
        return runpy.run_path(str(path))

    return variables
