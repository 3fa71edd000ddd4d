"""The web edition: the lessons as static pages that need no Python and no network."""

from collections.abc import Sequence
from pathlib import Path

from diagkit.lessons.notebooks import lessons
from diagkit.teaching.extras import require


def site(paths: Sequence[Path] | None = None) -> dict[str, str | bytes]:
    """The files of the site, by name: for all the lessons, or for the notebooks at `paths`."""
    return require(f"{__name__}.pages").build(lessons() if paths is None else paths)
