"""Judging a word, a number, or a dict of them."""

from typing import Any

from diagkit.workbook.exercises.answers import brief, has_blank, meant, plain, same
from diagkit.workbook.exercises.feedback import STUCK, Feedback, labelled, right, untried, wrong
from diagkit.workbook.exercises.problem import Problem


def judge_value(ex: Problem, answer: Any) -> Feedback:
    """The verdict on a word, a number, or a dict of them."""
    in_parts = isinstance(ex.answer, dict)
    got = plain(dict(answer) if hasattr(answer, "keys") else answer)
    if has_blank(got):
        return untried("Replace each `...` with your answer.")
    if in_parts and not (isinstance(got, dict) and got.keys() == plain(ex.answer).keys()):
        form = ", ".join(f'"{key}": ...' for key in ex.answer)
        return wrong("Give a dict with just these keys.", f"{ex.name} = {{{form}}}")

    def parts(value: Any) -> dict[str, Any]:
        return value if in_parts else {"your answer": value}

    wanted, given = parts(ex.answer), {}
    for key, expected in wanted.items():
        value = parts(got)[plain(key)]
        given[key] = meant(value, ex.words) if isinstance(value, str) else value
        if instead := _form_wanted(ex, given[key], expected):
            return wrong(f"For {key}, give {instead}.", labelled({"yours": brief(value)}))

    def agrees(key: str, value: Any) -> bool:
        return same(given[key], plain(value), ex.tolerance)

    off = [key for key, expected in wanted.items() if not agrees(key, expected)]
    if not off:
        return right(ex.why)
    for mistake, message in ex.mistakes:
        if all(agrees(key, value) for key, value in parts(mistake).items()):
            return wrong(message)
    return wrong(f"Look again at {', '.join(off)}. {STUCK}")


def _form_wanted(ex: Problem, value: Any, expected: Any) -> str | None:
    """What to give instead, if `value` is not even the kind of thing that was asked for."""
    if isinstance(expected, str):
        if ex.words and value not in plain(list(ex.words)):
            return "one of " + ", ".join(f'`"{word}"`' for word in ex.words)
    elif isinstance(value, str | list):
        return "one number, without quotes"
    return None
