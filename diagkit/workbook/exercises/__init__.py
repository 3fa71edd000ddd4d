"""The lessons' exercises. Each module `lesson_NN` declares those of one lesson."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from diagkit.errors import unknown
from diagkit.workbook.exercises.checking import Exercise, read, write
from diagkit.workbook.exercises.feedback import Feedback

__all__ = ["Exercise", "Feedback", "catalogue", "exercise", "read", "write"]


@cache
def catalogue() -> dict[str, list[Exercise]]:
    """Each lesson's number, such as "03", with its exercises.

    Examples
    --------
    >>> catalogue()["03"][0].name
    'verdicts'
    """
    return {
        module.name.removeprefix("lesson_"): [
            each
            for each in vars(import_module(f"{__name__}.{module.name}")).values()
            if isinstance(each, Exercise)
        ]
        for module in iter_modules(__path__)
        if module.name.startswith("lesson_")
    }


def exercise(name: str) -> Exercise:
    """The exercise of that name, with its `check`, `hint` and `solution`.

    Examples
    --------
    >>> exercise("two_errors").check(...).status
    'untried'
    """
    known = {each.name: each for lesson in catalogue().values() for each in lesson}
    if name not in known:
        raise unknown("exercise", name, known)
    return known[name]
