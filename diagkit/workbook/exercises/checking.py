"""An exercise, and the two ways to declare one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from diagkit.workbook.exercises.answers import Words
from diagkit.workbook.exercises.feedback import Feedback, say
from diagkit.workbook.exercises.judge_code import judge_code
from diagkit.workbook.exercises.judge_value import judge_value
from diagkit.workbook.exercises.problem import TOLERANCE, TRIALS, Function, Problem


@dataclass(eq=False, repr=False)
class Exercise(Problem):
    """A task with a check, hints and a worked solution. Declare one with `write` or `read`.

    Examples
    --------
    >>> ex = read("cure", "more data", hints=["Mind the gap."], why="The gap is wide.")
    >>> ex.check("More data")
    ✓ Right. The gap is wide.
    >>> ex.hint()
    Hint 1 of 1. Mind the gap.
    """

    _hints_given: int = 0

    def __repr__(self) -> str:
        return f"Exercise {self.name!r}: use .check(answer), .hint() or .solution()"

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
    tolerance: float = TOLERANCE,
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
    >>> import numpy as np
    >>> @write(lambda rng: (rng.normal(size=5),), hints=["Add, then divide."], why="A mean.")
    ... def average(x):
    ...     return x.sum() / len(x)
    >>> average.check(np.mean)
    ✓ Right. A mean.
    """

    def declare(solution: Function) -> Exercise:
        return Exercise(solution.__name__, solution, hints, why, inputs, facts, tolerance, trials)

    return declare


def read(
    name: str,
    answer: Any,
    *,
    hints: Sequence[str],
    why: str,
    words: Words | None = None,
    mistakes: Sequence[tuple[Any, str]] = (),
    tolerance: float = TOLERANCE,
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
