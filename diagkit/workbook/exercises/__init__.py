"""The exercise checker. A lesson declares its exercises with `write` and `read`."""

from diagkit.workbook.exercises.checking import Exercise, read, write
from diagkit.workbook.exercises.feedback import Feedback

__all__ = ["Exercise", "Feedback", "read", "write"]
