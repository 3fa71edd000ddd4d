"""An exercise, and the two ways to declare one."""

from __future__ import annotations

import ast
import inspect
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from diagkit.workbook.exercises.answers import Words
from diagkit.workbook.exercises.feedback import Feedback, say
from diagkit.workbook.exercises.judging import Arguments, Function, judge_code, judge_value

TRIALS = 12


@dataclass(eq=False, repr=False)
class Exercise:
    """A task with a check, hints and a worked solution. Declare one with `write` or `read`.

    Examples
    --------
    >>> ex = read("cure", "more data", hints=["Mind the gap."], why="The gap is wide.")
    >>> ex.check("More data")
    ✓ Right. The gap is wide.
    >>> ex.hint()
    Hint 1 of 1. Mind the gap.
    """

    name: str
    answer: Any
    hints: Sequence[str]
    why: str
    inputs: Function | None = None
    facts: Function | None = None
    tolerance: float = 1e-6
    trials: int = TRIALS
    words: Words = field(default_factory=dict)
    mistakes: list[tuple[Any, str]] = field(default_factory=list)
    alternatives: list[Function] = field(default_factory=list)
    planted: Function | None = None
    _hints_given: int = 0

    def __repr__(self) -> str:
        return f"Exercise {self.name!r}: use .check(answer), .hint() or .solution()"

    @property
    def kind(self) -> Literal["write", "read", "bug"]:
        """Write a function, read a picture, or find a bug."""
        return "read" if self.inputs is None else "bug" if self.planted else "write"

    @property
    def source(self) -> str:
        """The solution, as the code that a learner would type."""
        if self.inputs is None:
            return f"{self.name} = {self.answer!r}".replace("'", '"')
        code = textwrap.dedent(inspect.getsource(self.answer))
        return "\n".join(code.splitlines()[ast.parse(code).body[0].lineno - 1 :])

    @cached_property
    def arguments(self) -> list[Arguments]:
        """The arguments of each trial. A function is only ever given a copy of them."""
        assert self.inputs
        return [self.inputs(np.random.default_rng(trial)) for trial in range(self.trials)]

    def also(self, function: Function) -> None:
        """Declare a function that is right too, though it computes something else."""
        self.alternatives.append(function)

    def mistake(self, message: str) -> Callable[[Function], None]:
        """Declare a wrong function. Any answer that computes the same gets `message`."""
        return lambda function: self.mistakes.append((function, message))

    def bug(self, function: Function) -> None:
        """Declare the faulty function that the lesson hands to the learner to mend."""
        self.planted = function

    def check(self, answer: Any) -> Feedback:
        """Say whether `answer` is right and, if it is a known mistake, which one."""
        return say(self._judge(answer))

    def require(self, answer: Any) -> Feedback:
        """Like `check`, but raise unless the answer is right: its own error, or AssertionError."""
        if not (feedback := self._judge(answer)):
            raise feedback.error or AssertionError(repr(feedback))
        return feedback

    def hint(self) -> Feedback:
        """The hints so far, and one more with each call."""
        given = self._hints_given = min(self._hints_given + 1, len(self.hints))
        more = ["Run `ex.hint()` again for another."] if given < len(self.hints) else []
        text = "\n\n".join([*self.hints[:given], *more])
        return say(Feedback("hint", f"Hint {given} of {len(self.hints)}.", text))

    def solution(self) -> Feedback:
        """The worked solution."""
        return say(Feedback("solution", "Solution.", self.why, self.source))

    def _judge(self, answer: Any) -> Feedback:
        return judge_value(self, answer) if self.inputs is None else judge_code(self, answer)


def write(
    inputs: Function,
    *,
    hints: Sequence[str],
    why: str,
    facts: Function | None = None,
    tolerance: float = 1e-6,
    trials: int = TRIALS,
) -> Callable[[Function], Exercise]:
    """Turn a solution into an exercise of the same name, whose answer is a function.

    Parameters
    ----------
    inputs : function
        Given a NumPy random generator, returns a tuple of arguments for one trial.
    hints : sentences
        From a nudge to the method.
    why : str
        The point of the exercise, shown with a right answer and with the solution.
    facts : function, optional
        Where many results are right, as with a shuffle: given a result and then the arguments,
        returns what all right results have in common. That is compared instead.
    tolerance : float
        The relative difference at which two numbers still count as equal.
    trials : int
        How many times `inputs` is drawn from. It takes many to meet every branch and every tie.

    Examples
    --------
    >>> @write(lambda rng: (rng.normal(size=5),), hints=["Add, then divide."], why="A mean.")
    ... def average(x):
    ...     return x.sum() / len(x)
    >>> average.check(np.mean)
    ✓ Right. A mean.
    """
    return lambda right: Exercise(
        right.__name__, right, hints, why, inputs, facts, tolerance, trials
    )


def read(
    name: str,
    answer: Any,
    *,
    hints: Sequence[str],
    why: str,
    words: Words | None = None,
    mistakes: Sequence[tuple[Any, str]] = (),
    tolerance: float = 1e-6,
) -> Exercise:
    """An exercise whose answer is a word, a number, or a dict of them.

    `words` are those that the question offers, each with other ways to say it.
    Each mistake is a wrong answer and its message. For a dict, it lists only the keys at fault.

    Examples
    --------
    >>> slip = ({"A": "fine"}, "Both errors are high.")
    >>> ex = read("fault", {"A": "bias", "B": "fine"}, hints=[], why="", mistakes=[slip])
    >>> ex.check({"A": "fine", "B": "fine"})
    ✗ Not yet. Both errors are high.
    """
    return Exercise(
        name, answer, hints, why, tolerance=tolerance, words=words or {}, mistakes=list(mistakes)
    )
