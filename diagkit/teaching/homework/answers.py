"""A student's answers: how they are written down, and read back from a saved notebook."""

import json
import re
from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from diagkit.errors import InputError, unknown
from diagkit.teaching.homework.cells import Source, read_source

VERDICTS = ("bias", "variance", "both", "fine")
QUESTIONS = (
    *(f"{name}_{case}" for case in "abc" for name in ("j_train", "j_cv", "verdict")),
    "lam_d",
    "j_test_d",
)
SYNONYMS = {"underfitting": "bias", "overfitting": "variance", "bias and variance": "both"}

_STAMP = re.compile(rb"diagkit sheet ([0-9a-f]{12})(, format)?")
_RECORDED = re.compile(rf"^({'|'.join(QUESTIONS)}) (?:= (\S+)|is not answered yet\.)\r?$", re.M)
"""What `answer` prints for a question."""
_BLANK = ("...", "…")
_NUMBER = re.compile(r"\+?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")

Value = float | str


def answer(**answers: Any) -> None:
    """Write down homework answers where the marker will find them, in the cell's output.

    Examples
    --------
    >>> answer(j_train_a=1 / 8, j_cv_a=..., verdict_a="Bias")
    j_train_a = 0.125
    j_cv_a is not answered yet.
    verdict_a = bias
    """
    lines = []
    for name, given in answers.items():
        if name not in QUESTIONS:
            raise unknown("question", name, QUESTIONS)
        if given is ...:
            lines.append(f"{name} is not answered yet.")
            continue
        value = _value(name, _spelt(given))
        if value is None:
            words = f"one of {', '.join(map(repr, VERDICTS))}"
            wanted = words if name.startswith("verdict") else "one number, 0 or more"
            raise InputError(f"{name} must be {wanted}, not {given!r:.60}.")
        lines.append(f"{name} = {value}")
    print(*lines, sep="\n")


def _spelt(given: Any) -> str:
    """An answer as text. A number may come as an `Estimate`, or alone in an array or a table."""
    if getattr(given, "size", None) == 1:
        given = np.asarray(given).item()
    if not isinstance(given, str):
        with suppress(TypeError, ValueError, OverflowError):
            return f"{float(given):.6g}"
    return str(given)


class Submission(NamedTuple):
    """The `answers` in a notebook, and the questions that need a word said about them."""

    answers: dict[str, Value]
    unreadable: list[str]
    conflicting: list[str]
    """Those that several cells answer differently."""
    edited: list[str]
    """Those whose typed value differs from the output beneath it."""
    undeclared: list[str]
    """Those found only in a variable of that name, and not in a call of `answer`."""


class _Cell(NamedTuple):
    """A code cell. `run` is the number that Jupyter shows beside it."""

    source: Source
    recorded: dict[str, Value | None]
    run: int | None


class _Reply(NamedTuple):
    """One cell's answer to one question. `run` is None unless running the cell gave `value`."""

    value: Value
    run: int | None
    edited: bool


def stamps(content: bytes) -> list[str]:
    """The sheets that a file names, even a damaged one: its title's, then the most often named."""
    found = _STAMP.findall(content)
    titles = {stamp for stamp, title in found if title}
    common = [stamp for stamp, _ in Counter(stamp for stamp, _ in found).most_common()]
    return [stamp.decode("ascii") for stamp in sorted(common, key=lambda x: x not in titles)]


def read_answers(content: bytes) -> Submission | None:
    """What a saved notebook answers, or None if it is no notebook. Nothing in it is run."""
    try:
        saved = json.loads(content)["cells"]
        cells = [_cell(each) for each in saved if each.get("cell_type", "code") == "code"]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None
    counts = [cell.run for cell in cells if cell.run is not None]
    restarted = len(set(counts)) < len(counts)
    assigned = {name: x for cell in cells for name, x in cell.source.assigned.items()}
    work = Submission({}, [], [], [], [])
    for name in QUESTIONS:
        if replies := [reply for cell in cells if (reply := _reply(name, cell))]:
            last = replies[-1]
            if not restarted and all(each.run for each in replies):
                last = max(replies, key=lambda each: each.run or 0)
            work.answers[name] = last.value
            if len({each.value for each in replies}) > 1:
                work.conflicting.append(name)
            if last.edited:
                work.edited.append(name)
        elif name in assigned and (value := _value(name, assigned[name].text)) is not None:
            work.answers[name] = value
            work.undeclared.append(name)
        elif any(x.text not in _BLANK for cell in cells if (x := cell.source.given.get(name))):
            work.unreadable.append(name)
    return work


def _cell(saved: dict[str, Any]) -> _Cell:
    """A notebook may store text whole or in lines, and one output in several pieces."""
    outputs = (each for each in saved.get("outputs") or [] if each.get("name") != "stderr")
    printed = "".join("".join(each.get("text", "")) for each in outputs)
    lines = _RECORDED.findall(printed)
    code, count = "".join(saved.get("source", "")), saved.get("execution_count")
    matters = lines or any(name in code for name in QUESTIONS)
    source = read_source(code) if matters else Source()
    recorded = {}
    for name in QUESTIONS:
        texts = [text for question, text in lines if question == name]
        # The student's own prints may look like records. Those after the call come last.
        lookalikes = sum(each.lstrip().startswith(f"{name} =") for each in source.prints)
        least = 1 if name in source.given else 0
        if texts := texts[: max(len(texts) - lookalikes, least)]:
            recorded[name] = _value(name, texts[-1])
    return _Cell(source, recorded, count if isinstance(count, int) else None)


def _reply(name: str, cell: _Cell) -> _Reply | None:
    """Code has the value that `answer` recorded. A literal is never older than its output."""
    typed, recorded = cell.source.given.get(name), cell.recorded.get(name)
    if typed is None:
        if recorded is None or not cell.source.open:
            return None
        return _Reply(recorded, cell.run, edited=False)
    if typed.literal and typed.text in _BLANK:
        return None
    value = _value(name, typed.text)
    if value is not None and (typed.literal or recorded is None):
        shown = _value(name, _spelt(value)) == recorded
        return _Reply(value, cell.run if shown else None, recorded is not None and not shown)
    return None if recorded is None else _Reply(recorded, cell.run, edited=False)


def _value(name: str, text: str) -> Value | None:
    """The number or verdict that `text` spells out, if it does."""
    text = text.strip("\"'“”‘’„` ")
    if name.startswith("verdict"):
        word = text.lower().replace("high ", "").rstrip(".")
        return word if word in VERDICTS else SYNONYMS.get(word)
    if _THOUSANDS.fullmatch(text):
        return float(text.replace(",", ""))
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
