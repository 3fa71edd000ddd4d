"""A learner's own copy of the lessons."""

import json
from collections.abc import Sequence
from pathlib import Path

from diagkit.errors import InputError
from diagkit.teaching.record import Record

RECORD = ".diagkit-lessons.json"
"""Holds a digest of each lesson as it was copied, which tells a learner's changes from ours."""


def default_folder() -> Path:
    """The current folder if the lessons are already in it, or else one inside it."""
    return Path() if Path(RECORD).exists() else Path("diagkit-lessons")


def copy_lessons(folder: Path, sources: Sequence[Path]) -> list[str]:
    """Bring `folder` up to date, except for notebooks that were changed. Returns what to say."""
    try:
        record = Record.read(folder / RECORD)
    except InputError:  # With no record, every notebook that differs counts as the learner's work.
        record = Record(folder / RECORD)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        news = [_copy(source, record) for source in sources]
    except OSError as error:
        raise InputError(
            f"Cannot use {error.filename}: {error.strerror}. Choose another folder."
        ) from error
    record.save()
    return [sentence for sentence in news if sentence]


def _copy(source: Path, record: Record) -> str | None:
    """Copy one lesson, unless the learner has changed theirs. Returns what to say, if anything."""
    name, stored = source.name, source.read_bytes()
    fresh = _without_outputs(stored)
    # With its outputs or without, it is the same lesson.
    if record.may_replace(name, fresh, stored):
        replaced = record.write(name, fresh)
        return f"{name} was replaced by a newer version: it had no changes." if replaced else None
    if record.wrote(name, fresh) or record.wrote(name, stored):
        return None
    has = "has" if name in record.digests else "may have"
    return (
        f"{name} {has} a newer version. Yours is kept: "
        "to get the new one too, rename yours and run this again."
    )


def _without_outputs(stored: bytes) -> bytes:
    """A lesson as if it had never been run, so that no output gives a prediction away."""
    try:
        notebook = json.loads(stored)
    except ValueError:
        return stored
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()
