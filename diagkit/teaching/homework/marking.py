"""Marks and feedback for one sheet, from the answers stored in the key and nothing else."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from diagkit.display.templates import render
from diagkit.teaching.homework.answers import Submission, Value


class Mark(NamedTuple):
    """`finding` is "right", or names what is wrong with `given`."""

    question: str
    given: Value | None
    expected: Value
    finding: str


def mark(answers: dict[str, Any], work: Submission) -> list[Mark]:
    """A mark for each question."""
    marks = []
    for question, expected, slips in _scheme(answers, work.answers):
        given = work.answers.get(question)
        finding = "unreadable" if question in work.unreadable else "missing"
        if given is not None:
            known = {"right": expected} | slips
            close = (name for name, x in known.items() if _agree(given, x, answers["tolerance"]))
            finding = next(close, "wrong")
        marks.append(Mark(question, given, expected, finding))
    return marks


def feedback(answers: dict[str, Any], marks: list[Mark]) -> str:
    """A sentence for each mark lost."""
    lost = [each for each in marks if each.finding != "right"]
    text = render("teaching/homework/templates/feedback.txt", lost=lost, answers=answers)
    return " ".join(text.split())


def _scheme(
    answers: dict[str, Any], given: dict[str, Value]
) -> Iterator[tuple[str, Value, dict[str, float]]]:
    """Each question, its answer, and what the usual slips would give."""
    for letter in "abc":
        case = answers[letter]
        for name, other in [("j_train", "j_cv"), ("j_cv", "j_train")]:
            slips = {"swapped": case[other], "doubled": 2 * case[name], "halved": case[name] / 2}
            yield f"{name}_{letter}", case[name], slips
        yield f"verdict_{letter}", case["verdict"], {}
    lams, cv, test = (answers["d"][name] for name in ("lam", "j_cv", "j_test"))
    best = cv.index(min(cv))
    yield "lam_d", lams[best], {"peeked": lams[test.index(min(test))]}
    # A wrong λ costs one mark, not two.
    at = lams.index(given["lam_d"]) if given.get("lam_d") in lams else best
    yield "j_test_d", test[at], {"optimistic": cv[at], "doubled": 2 * test[at]}


def _agree(given: Value, expected: Value, tolerance: float) -> bool:
    if isinstance(given, str) or isinstance(expected, str):
        return given == expected
    return abs(given - expected) <= tolerance * expected
