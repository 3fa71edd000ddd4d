"""Finding the lessons' exercises and explorers."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from diagkit.errors import unknown
from diagkit.workbook.exercises import Exercise

if TYPE_CHECKING:
    from diagkit.display.explorer import Explorer


def _variables(module: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """In order, the number of each lesson that has this module, with the module's variables."""
    for path in sorted(Path(__file__).parent.glob(f"lesson_*/{module}.py")):
        folder = path.parent.name
        variables = vars(import_module(f"diagkit.lessons.{folder}.{module}"))
        yield folder.removeprefix("lesson_"), variables


def exercises() -> dict[str, list[Exercise]]:
    """Each lesson's number, such as "03", with its exercises.

    Examples
    --------
    >>> exercises()["03"][0].name
    'verdicts'
    """
    return {
        number: [each for each in variables.values() if isinstance(each, Exercise)]
        for number, variables in _variables("exercises")
    }


def exercise(name: str) -> Exercise:
    """The exercise of that name, with its `check`, `hint` and `solution`.

    Examples
    --------
    >>> exercise("two_errors").check(...).status
    'untried'
    """
    known = {each.name: each for lesson in exercises().values() for each in lesson}
    if name not in known:
        raise unknown("exercise", name, known)
    return known[name]


def declared_explorers() -> Iterator[tuple[str, Explorer]]:
    """Each explorer with its name. A lesson's module is imported only when its turn comes."""
    from diagkit.display.explorer import Explorer  # which needs matplotlib

    for _, variables in _variables("explorers"):
        for name, each in variables.items():
            if isinstance(each, Explorer):
                yield name, each


def explorers() -> dict[str, Explorer]:
    """Every explorer of the workbook by its name, in the order of the lessons."""
    return dict(declared_explorers())


def explore(name: str, /, **start: Any) -> Explorer:
    """One of the workbook's explorers, which is live when it is the value of a notebook cell.

    Keywords say where its controls start.

    Examples
    --------
    >>> explore("bias_variance", degree=9).start["degree"]
    9
    """
    for known, explorer in declared_explorers():
        if known == name:
            return explorer.at(**start)
    raise unknown("explorer", name, explorers())
