"""The clinic's words, as plain text and as HTML."""

from typing import Any

from diagkit.display.results import picture
from diagkit.display.templates import render
from diagkit.engine.result import Result
from diagkit.plots import number


def against(error: float, goal: float) -> str:
    """How an error stands to the goal, even where rounding makes the two look alike."""
    if error <= goal:
        return "meets"
    return "just misses" if number(error) == number(goal) else "misses"


def words(template: str, **values: Any) -> str:
    """One of the clinic's templates, filled in."""
    return render(f"workbook/clinic/templates/{template}", against=against, **values).strip()


def as_html(text: str, plot: Any = None) -> str:
    """Blank lines part `text` into paragraphs. The first of several lines is a heading."""
    blocks = [paragraph.splitlines() for paragraph in text.split("\n\n")]
    return words("page.html", blocks=blocks, picture=picture(plot) if plot else None)


class Page(Result):
    """A result whose text has headings."""

    def _repr_html_(self) -> str:
        return as_html(str(self), self.plot)
