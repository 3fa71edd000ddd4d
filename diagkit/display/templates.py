"""The one Jinja environment, which fills in every page, report and sheet."""

from __future__ import annotations

import posixpath
from functools import cache
from typing import TYPE_CHECKING, Any

from diagkit.wording import count, number

if TYPE_CHECKING:
    from jinja2 import Environment


def render(name: str, /, **values: Any) -> str:
    """Fill in the template at `name`, its path within the package.

    Values are escaped for HTML unless the name ends in ".txt", and a missing one is an error.
    A template includes another by its path from its own folder.

    Examples
    --------
    >>> render("display/markup/title.html", title="a < b").endswith("a &lt; b")
    True
    """
    return _environment().get_template(name).render(values)


@cache
def _environment() -> Environment:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    class Templates(Environment):
        def join_path(self, template: str, parent: str) -> str:
            return posixpath.join(posixpath.dirname(parent), template)

    environment = Templates(
        loader=PackageLoader("diagkit", "."),
        autoescape=lambda name: not str(name).endswith(".txt"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": number, "counted": count}
    return environment
