"""Pages from notebooks: nbconvert takes the cells through our templates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import nbformat
from jinja2 import PackageLoader
from markupsafe import Markup
from nbconvert import TemplateExporter
from nbconvert.preprocessors import ExtractOutputPreprocessor

from diagkit.display.controls import Redraw, Slider
from diagkit.progress import progress
from diagkit.teaching.editions import exercise_cells
from diagkit.teaching.site.frames import Reel, reel
from diagkit.teaching.site.prose import Heading, Prose, coloured

TITLE = re.compile(r"# (?:\d+\. )?(.*)")
OPENING = re.compile(r"(?s:.*?\?\*\*)|(?:.+\n?)*")
"""A lesson's first cell up to its question in bold, or else its first paragraph."""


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


def _exporter() -> Any:
    exporter = TemplateExporter(
        template_file="cells.html", extra_loaders=[PackageLoader(__package__)]
    )
    named = "pictures/{unique_key}-{cell_index}-{index}{extension}"
    exporter.register_preprocessor(ExtractOutputPreprocessor(output_filename_template=named), True)
    environment = exporter.environment
    environment.autoescape = environment.trim_blocks = environment.lstrip_blocks = True
    environment.filters["coloured"] = coloured
    environment.tests["slider"] = lambda control: isinstance(control, Slider)
    environment.tests["redraw"] = lambda control: isinstance(control, Redraw)
    return exporter


def _page(path: Path, exporter: Any, notebooks: Sequence[str]) -> Page:
    notebook, prose = nbformat.read(path, 4), Prose(notebooks)
    heading, _, opening = notebook.cells[0].source.partition("\n")
    notebook.cells[0].source = opening
    question = prose(OPENING.findall(opening.strip())[0])
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    reels = {x: found for i, x in enumerate(code) if (found := reel(x, f"{path.stem}-{i}"))}
    exercises = {cell.source: (ex, stub) for cell, ex, stub in exercise_cells(notebook)}
    exporter.environment.globals.update(prose=prose, reels=reels, exercises=exercises)
    html, made = exporter.from_notebook_node(notebook, {"unique_key": path.stem})
    pictures = {name: png for name, png in made["outputs"].items() if name in html}
    title = TITLE.sub(r"\1", heading)
    return Page(path, title, question, Markup(html), prose.sections, [*reels.values()], pictures)


def build(paths: Sequence[Path]) -> dict[str, str | bytes]:
    """Every file of the site, by name."""
    exporter, pages = _exporter(), []
    with progress("Drawing the lessons", len(paths)) as bar:
        for path in paths:
            pages.append(_page(path, exporter, [each.name for each in paths]))
            bar.advance()
    template = exporter.environment.get_template
    site = {"index.html": template("index.html").render(pages=pages)}
    for name in ("site.css", "site.js"):
        site[name] = (files(__package__) / "templates" / name).read_bytes()
    for page in pages:
        site[page.url] = template("lesson.html").render(pages=pages, page=page)
        site[f"notebooks/{page.path.name}"] = page.path.read_bytes()
        site |= page.pictures
        for each in page.reels:
            site |= {each.path(key): frame.png for key, frame in each.frames.items()}
    return site
