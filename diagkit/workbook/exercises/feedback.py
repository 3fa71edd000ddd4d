"""What an exercise says, and how it reaches the screen from any line of a notebook's cell."""

import sys
from dataclasses import dataclass, field
from typing import Literal

STUCK = "If you are stuck, add a line `ex.hint()` or, after that, `ex.solution()`."


@dataclass(frozen=True, repr=False)
class Feedback:
    """What an exercise says to the learner. It is true only for a right answer.

    Examples
    --------
    >>> Feedback("right", "✓ Right.", "The half is there.")
    ✓ Right. The half is there.
    """

    status: Literal["right", "wrong", "untried", "hint", "solution"]
    title: str
    text: str
    code: str = ""
    error: Exception | None = field(default=None, compare=False)
    """What the learner's code raised, if it did."""

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        # `print`, `display` and a cell's last line all come through here.
        _unseen[:] = [each for each in _unseen if each is not self]
        return f"{self.title} {self.text}\n\n{self.code}".rstrip()

    def _repr_markdown_(self) -> str:
        # The learner's values go only in `code`, on lines that we begin, so they stay text.
        block = f"\n\n```python\n{self.code}\n```" if self.code else ""
        return f"**{self.title}** {self.text}{block}"


def right(why: str) -> Feedback:
    return Feedback("right", "✓ Right.", why)


def wrong(text: str, code: str = "", error: Exception | None = None) -> Feedback:
    return Feedback("wrong", "✗ Not yet.", text, code, error)


def untried(text: str) -> Feedback:
    return Feedback("untried", "○ Not tried yet.", f"{text} {STUCK}")


def labelled(lines: dict[str, str]) -> str:
    """Lines of evidence, lined up after their labels."""
    return "\n".join(f"{label + ':':<10}{text}" for label, text in lines.items())


_unseen: list[Feedback] = []


def say(feedback: Feedback) -> Feedback:
    """Return `feedback`. In a notebook, also see to it that it is shown once.

    A cell shows only the value of its last line. So feedback that nothing has shown is displayed
    when the next is given, or when the cell ends.
    """
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    if shell:
        _show_unseen()
        _unseen.append(feedback)
        if _show_unseen not in shell.events.callbacks["post_execute"]:
            shell.events.register("post_execute", _show_unseen)
    return feedback


def _show_unseen() -> None:
    from IPython.display import display

    while _unseen:
        display(_unseen.pop())
