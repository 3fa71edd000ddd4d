"""All that an author declares about an exercise, which is what an answer is judged against."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from diagkit.workbook.exercises.answers import Words

Function = Callable[..., Any]
Arguments = tuple[Any, ...]

TRIALS = 12
TOLERANCE = 1e-6


@dataclass(eq=False, repr=False)
class Problem:
    """A right `answer`, with the known ways to miss it. `write` and `read` explain the fields."""

    name: str
    answer: Any
    hints: Sequence[str]
    why: str
    inputs: Function | None = None
    facts: Function | None = None
    tolerance: float = TOLERANCE
    trials: int = TRIALS
    words: Words = field(default_factory=dict)
    mistakes: list[tuple[Any, str]] = field(default_factory=list)
    alternatives: list[Function] = field(default_factory=list)
    planted: Function | None = None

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
