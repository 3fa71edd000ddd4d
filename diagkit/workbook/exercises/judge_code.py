"""Judging a function: compare what it computes with what the solution and known mistakes do."""

from __future__ import annotations

import inspect
import traceback
from collections.abc import Iterator
from contextlib import nullcontext, redirect_stdout
from copy import deepcopy
from io import StringIO
from typing import Any

import numpy as np

from diagkit.workbook.exercises.answers import brief, difference, has_blank, plain, same
from diagkit.workbook.exercises.feedback import STUCK, Feedback, labelled, right, untried, wrong
from diagkit.workbook.exercises.problem import Arguments, Function, Problem

INPUT_DIGITS = 7
"""Enough to tell an input on a threshold from one just beside it."""


def judge_code(ex: Problem, answer: Any) -> Feedback:
    """The verdict on a function. If it takes only flat arrays, it may be written for lists."""
    if answer is ...:
        return untried("Write the function.")
    if not callable(answer):
        return wrong(f"Pass the function itself, without calling it: `ex.check({ex.name})`.")
    with_arrays = _judge_on(ex, answer, ex.arguments)
    if with_arrays.status == "right" or not all(map(_is_flat, ex.arguments[0])):
        return with_arrays
    as_lists = [tuple(np.asarray(each).tolist() for each in given) for given in ex.arguments]
    with_lists = _judge_on(ex, answer, as_lists)
    if with_arrays.error and with_lists.error and with_arrays.code != with_lists.code:
        both = f"# With arrays\n{with_arrays.code}\n\n# With lists\n{with_lists.code}"
        return wrong(with_arrays.text, both, with_arrays.error)
    written_for_lists = with_arrays.error and not with_lists.error
    return with_lists if with_lists.status == "right" or written_for_lists else with_arrays


def _is_flat(argument: Any) -> bool:
    """Whether it is a number, or an array of one dimension."""
    return isinstance(argument, int | float) or getattr(argument, "ndim", None) == 1


def _judge_on(ex: Problem, answer: Function, trials: list[Arguments]) -> Feedback:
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
        return untried("Replace each `...` with your code.")
    if any(map(computes, [ex.answer, *ex.alternatives])):
        if stopped is not None:
            return stopped
        if changed := ", ".join(f"`{name}`" for name in sorted(altered)):
            return wrong(f"The result is right, but your code changes {changed}. Use a copy.")
        return right(ex.why)
    for mistake, message in ex.mistakes:
        if computes(mistake):
            return wrong(message)
    if stopped is not None:
        return stopped
    if ex.planted and computes(ex.planted):
        return untried("The function still computes what it did: find the bug and mend it.")
    if all(each is None for each in results):
        return wrong("Your function gives nothing back. Does it end with `return`?")
    off = list(misses(ex.answer))
    arguments, yours, expected = min(off, key=lambda miss: len(repr(miss[0])))  # the simplest
    return wrong(
        f"Your function is off on {len(off)} of {len(trials)} new inputs. {STUCK}",
        labelled(_inputs(ex, arguments) | difference(yours, expected, ex.tolerance)),
    )


def _run(
    ex: Problem, answer: Function, trials: list[Arguments]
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
                lines = labelled(_inputs(ex, arguments) | _cause(error))
                stopped = wrong(f"Your code stopped with an error. {STUCK}", lines, error)
        for name, after, before in zip(names, given, trial, strict=True):
            if isinstance(rows := plain(before), list) and repr(plain(after)) != repr(rows):
                altered.add(name)
    return finished, altered, stopped


def _facts(ex: Problem, result: Any, arguments: Arguments) -> Any:
    """As much of a result as is compared."""
    if isinstance(result, Iterator):
        result = list(result)
    if ex.facts and result is not None and not has_blank(plain(result)):
        try:
            return plain(ex.facts(result, *arguments))
        except (AttributeError, LookupError, TypeError, ValueError):
            return f"this {type(result).__name__} is not of the form asked for"
    return plain(result)


def _inputs(ex: Problem, arguments: Arguments) -> dict[str, str]:
    """A line with the arguments of a trial, if they are simple enough to follow by hand."""
    if not all(map(_is_flat, arguments)):
        return {}
    pairs = zip(inspect.signature(ex.answer).parameters, arguments, strict=True)
    shown = [f"{name}={brief(np.asarray(each).tolist(), INPUT_DIGITS)}" for name, each in pairs]
    return {"given": ", ".join(shown)}


def _cause(error: Exception) -> dict[str, str]:
    """The error, and the last line of the learner's own code that led to it."""
    frames = [x for x in traceback.extract_tb(error.__traceback__) if x.filename != __file__]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    lines = {f"line {own[-1].lineno}": own[-1].line or ""} if own else {}
    return lines | {"error": " ".join(f"{type(error).__name__}: {error}".split())}
