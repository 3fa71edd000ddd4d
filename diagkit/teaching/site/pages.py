"""Pages from notebooks and their stored outputs."""

import re
from base64 import b64decode
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import nbformat
from markupsafe import Markup

from diagkit.display.templates import render
from diagkit.progress import progress
from diagkit.teaching.editions import exercise_cells
from diagkit.teaching.site.frames import Reel, reel
from diagkit.teaching.site.prose import Heading, Prose, coloured

TITLE = re.compile(r"# (?:\d+\. )?(.*)")
OPENING = re.compile(r"(?s:.*?\?\*\*)|(?:.+\n?)*")
"""A lesson's first cell up to its question in bold, or else its first paragraph."""
ANSI = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
"""A terminal's code for a colour."""
WIDE = 700
"""Pixels. A picture that is wider has several panels, and is styled apart."""
TEMPLATES = "teaching/site/templates"


@dataclass(frozen=True)
class Page:
    """A lesson as HTML, with what the other pages say of it."""

    path: Path
    title: str
    question: Markup
    body: Markup
    sections: list[Heading]
    reels: list[Reel]
    pictures: dict[str, bytes]

    @property
    def number(self) -> int:
        return int(self.path.name[:2])

    @property
    def url(self) -> str:
        return f"{self.path.stem}.html"


def _page(path: Path, notebooks: Sequence[str]) -> Page:
    notebook, prose = nbformat.read(path, 4), Prose(notebooks)
    heading, _, opening = notebook.cells[0].source.partition("\n")
    notebook.cells[0].source = opening
    question = prose(OPENING.findall(opening.strip())[0])
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    reels = {x: found for i, x in enumerate(code) if (found := reel(x, f"{path.stem}-{i}"))}
    exercises = {cell.source: (ex, stub) for cell, ex, stub in exercise_cells(notebook)}

    def picture_path(cell: int, output: int) -> str:
        return f"pictures/{path.stem}-{cell}-{output}.png"

    html = render(
        f"{TEMPLATES}/cells.html",
        cells=notebook.cells,
        exercises=exercises,
        reels=reels,
        prose=prose,
        coloured=coloured,
        strip_ansi=lambda text: ANSI.sub("", text),
        picture_path=picture_path,
        wide=WIDE,
    )
    # A picture is not shown if its output has HTML too, or if a reel takes its place.
    pictures = {
        picture_path(i, j): b64decode(output.data["image/png"])
        for i, cell in enumerate(notebook.cells)
        for j, output in enumerate(cell.get("outputs", []))
        if picture_path(i, j) in html
    }
    title = TITLE.sub(r"\1", heading)
    return Page(path, title, question, Markup(html), prose.sections, [*reels.values()], pictures)


def build(paths: Sequence[Path]) -> dict[str, str | bytes]:
    """Every file of the site, by name."""
    pages = []
    with progress("Drawing the lessons", len(paths)) as bar:
        for path in paths:
            pages.append(_page(path, [each.name for each in paths]))
            bar.advance()
    site: dict[str, str | bytes] = {"index.html": render(f"{TEMPLATES}/index.html", pages=pages)}
    for name in ("site.css", "site.js"):
        site[name] = (files(__package__) / "templates" / name).read_bytes()
    for page in pages:
        site[page.url] = render(f"{TEMPLATES}/lesson.html", pages=pages, page=page)
        site[f"notebooks/{page.path.name}"] = page.path.read_bytes()
        site |= page.pictures
        for each in page.reels:
            site |= {each.path(key): frame.png for key, frame in each.frames.items()}
    return site
