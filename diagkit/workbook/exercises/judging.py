"""One mechanism for all exercises: compare what an answer computes with what known ones do."""

from __future__ import annotations

import inspect
import traceback
from collections.abc import Callable, Iterator
from contextlib import nullcontext, redirect_stdout
from copy import deepcopy
from io import StringIO
from typing import TYPE_CHECKING, Any

import numpy as np

from diagkit.workbook.exercises.answers import brief, difference, has_blank, meant, plain, same
from diagkit.workbook.exercises.feedback import Feedback

if TYPE_CHECKING:
    from diagkit.workbook.exercises.checking import Exercise

STUCK = "If you are stuck, add a line `ex.hint()` or, after that, `ex.solution()`."
Function = Callable[..., Any]
Arguments = tuple[Any, ...]


def _right(ex: Exercise) -> Feedback:
    return Feedback("right", "✓ Right.", ex.why)


def _wrong(text: str, code: str = "", error: Exception | None = None) -> Feedback:
    return Feedback("wrong", "✗ Not yet.", text, code, error)


def _untried(text: str) -> Feedback:
    return Feedback("untried", "○ Not tried yet.", f"{text} {STUCK}")


def _lines(labelled: dict[str, str]) -> str:
    return "\n".join(f"{label + ':':<10}{text}" for label, text in labelled.items())


def judge_value(ex: Exercise, answer: Any) -> Feedback:
    """The verdict on a word, a number, or a dict of them."""
    in_parts = isinstance(ex.answer, dict)
    got = plain(dict(answer) if hasattr(answer, "keys") else answer)
    if has_blank(got):
        return _untried("Replace each `...` with your answer.")
    if in_parts and not (isinstance(got, dict) and got.keys() == plain(ex.answer).keys()):
        form = ", ".join(f'"{key}": ...' for key in ex.answer)
        return _wrong("Give a dict with just these keys.", f"{ex.name} = {{{form}}}")

    def parts(value: Any) -> dict[str, Any]:
        return value if in_parts else {"your answer": value}

    wanted, given = parts(ex.answer), {}
    for key, right in wanted.items():
        value = parts(got)[plain(key)]
        given[key] = meant(value, ex.words) if isinstance(value, str) else value
        if instead := _form_wanted(ex, given[key], right):
            return _wrong(f"For {key}, give {instead}.", _lines({"yours": brief(value)}))

    def agrees(key: str, value: Any) -> bool:
        return same(given[key], plain(value), ex.tolerance)

    off = [key for key, right in wanted.items() if not agrees(key, right)]
    if not off:
        return _right(ex)
    for wrong, message in ex.mistakes:
        if all(agrees(key, value) for key, value in parts(wrong).items()):
            return _wrong(message)
    return _wrong(f"Look again at {', '.join(off)}. {STUCK}")


def _form_wanted(ex: Exercise, value: Any, right: Any) -> str | None:
    """What to give instead, if `value` is not even the kind of thing that was asked for."""
    if isinstance(right, str):
        if ex.words and value not in plain(list(ex.words)):
            return "one of " + ", ".join(f'`"{word}"`' for word in ex.words)
    elif isinstance(value, str | list):
        return "one number, without quotes"
    return None


def judge_code(ex: Exercise, answer: Any) -> Feedback:
    """The verdict on a function. If it takes only flat arrays, it may be written for lists."""
    if answer is ...:
        return _untried("Write the function.")
    if not callable(answer):
        return _wrong(f"Pass the function itself, without calling it: `ex.check({ex.name})`.")
    said = _judge_on(ex, answer, ex.arguments)
    if said or not all(map(_is_flat, ex.arguments[0])):
        return said
    as_lists = [tuple(np.asarray(each).tolist() for each in given) for given in ex.arguments]
    again = _judge_on(ex, answer, as_lists)
    if said.error and again.error and said.code != again.code:
        both = f"# With arrays\n{said.code}\n\n# With lists\n{again.code}"
        return _wrong(said.text, both, said.error)
    return again if again or (said.error and not again.error) else said


def _is_flat(argument: Any) -> bool:
    """Whether it is a number, or an array of one dimension."""
    return isinstance(argument, int | float) or getattr(argument, "ndim", None) == 1


def _judge_on(ex: Exercise, answer: Function, trials: list[Arguments]) -> Feedback:
    """The verdict when `answer` is given `trials`: the exercise's arguments, in some form."""
    finished, altered, stopped = _run(ex, answer, trials)
    results = [result for _, result in finished]

    def misses(function: Function) -> Iterator[tuple[Arguments, Any, Any]]:
        for arguments, got in finished:
            wanted = _facts(ex, function(*deepcopy(arguments)), arguments)
            if not same(got, wanted, ex.tolerance):
                yield arguments, got, wanted

    def computes(function: Function) -> bool:
        return not any(misses(function))

    # An error at a boundary may be only a symptom of a mistake that the other trials show.
    if stopped is not None and len(finished) < len(trials) / 2:
        return stopped
    if has_blank(results):
        return _untried("Replace each `...` with your code.")
    if any(map(computes, [ex.answer, *ex.alternatives])):
        if stopped is not None:
            return stopped
        if changed := ", ".join(f"`{name}`" for name in sorted(altered)):
            return _wrong(f"The result is right, but your code changes {changed}. Use a copy.")
        return _right(ex)
    for wrong, message in ex.mistakes:
        if computes(wrong):
            return _wrong(message)
    if stopped is not None:
        return stopped
    if ex.planted and computes(ex.planted):
        return _untried("The function still computes what it did: find the bug and mend it.")
    if all(each is None for each in results):
        return _wrong("Your function gives nothing back. Does it end with `return`?")
    off = list(misses(ex.answer))
    arguments, yours, expected = min(off, key=lambda miss: len(repr(miss[0])))  # the simplest
    return _wrong(
        f"Your function is off on {len(off)} of {len(trials)} new inputs. {STUCK}",
        _lines(_inputs(ex, arguments) | difference(yours, expected, ex.tolerance)),
    )


def _run(
    ex: Exercise, answer: Function, trials: list[Arguments]
) -> tuple[list[tuple[Arguments, Any]], set[str], Feedback | None]:
    """Each trial that `answer` finishes with its result, what it alters, and its first error."""
    finished, altered, stopped = [], set(), None
    names = inspect.signature(ex.answer).parameters
    for trial, arguments in zip(trials, ex.arguments, strict=True):
        given = deepcopy(trial)
        try:
            # A learner's `print` is heard in the first trial, not in hundreds.
            with nullcontext() if trial is trials[0] else redirect_stdout(StringIO()):
                finished.append((arguments, _facts(ex, answer(*given), arguments)))
        except Exception as error:
            if stopped is None:
                lines = _lines(_inputs(ex, arguments) | _cause(error))
                stopped = _wrong(f"Your code stopped with an error. {STUCK}", lines, error)
        for name, after, before in zip(names, given, trial, strict=True):
            if isinstance(rows := plain(before), list) and repr(plain(after)) != repr(rows):
                altered.add(name)
    return finished, altered, stopped


def _facts(ex: Exercise, result: Any, arguments: Arguments) -> Any:
    """As much of a result as is compared."""
    if isinstance(result, Iterator):
        result = list(result)
    if ex.facts and result is not None and not has_blank(plain(result)):
        try:
            return plain(ex.facts(result, *arguments))
        except (AttributeError, LookupError, TypeError, ValueError):
            return f"this {type(result).__name__} is not of the form asked for"
    return plain(result)


def _inputs(ex: Exercise, arguments: Arguments) -> dict[str, str]:
    """A line with the arguments of a trial, if they are simple enough to follow by hand."""
    if not all(map(_is_flat, arguments)):
        return {}
    pairs = zip(inspect.signature(ex.answer).parameters, arguments, strict=True)
    return {
        "given": ", ".join(f"{name}={brief(np.asarray(each).tolist(), 7)}" for name, each in pairs)
    }


def _cause(error: Exception) -> dict[str, str]:
    """The error, and the last line of the learner's own code that led to it."""
    frames = [x for x in traceback.extract_tb(error.__traceback__) if x.filename != __file__]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    lines = {f"line {own[-1].lineno}": own[-1].line or ""} if own else {}
    return lines | {"error": " ".join(f"{type(error).__name__}: {error}".split())}
