"""The clinic's words, as plain text and as HTML."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from diagkit.data import count
from diagkit.plots import number
from diagkit.report import Result, picture


def against(error: float, goal: float) -> str:
    """How an error stands to the goal, even where rounding makes the two look alike."""
    if error <= goal:
        return "meets"
    return "just misses" if number(error) == number(goal) else "misses"


_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {"number": number, "picture": picture, "counted": count, "against": against}


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values).strip()


def as_html(text: str, plot: Any = None) -> str:
    """Blank lines part `text` into paragraphs. The first of several lines is a heading."""
    return render("page.html", blocks=[x.splitlines() for x in text.split("\n\n")], plot=plot)


class Page(Result):
    """A result whose text has headings."""

    def _repr_html_(self) -> str:
        return as_html(str(self), self.plot)
