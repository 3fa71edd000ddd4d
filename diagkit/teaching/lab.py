"""A learner's own copy of the lessons, open in JupyterLab."""

import json
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from diagkit.errors import InputError
from diagkit.files import write_whole
from diagkit.teaching.stills import keep_stills, label_stills

RECORD = ".diagkit-lessons.json"
"""Holds a digest of each lesson as it was copied, which tells a learner's changes from ours."""

SERVER = ["--ServerApp.kernel_websocket_connection_class=diagkit.teaching.connection.Unbuffered"]


def default_folder() -> Path:
    """The current folder if the lessons are already in it, or else one inside it."""
    return Path() if Path(RECORD).exists() else Path("diagkit-lessons")


def copy_lessons(folder: Path, sources: Sequence[Path]) -> list[str]:
    """Bring `folder` up to date, except for notebooks that were changed. Returns what to say."""
    try:
        copied = dict(json.loads((folder / RECORD).read_bytes()))
    except (OSError, TypeError, ValueError):
        copied = {}  # With no record, every notebook that differs counts as the learner's work.
    news = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for source in sources:
            name, target, stored = source.name, folder / source.name, source.read_bytes()
            content = _without_outputs(stored)
            ours = sha256(content).hexdigest()
            current = (ours, sha256(stored).hexdigest())  # with outputs, it is the same lesson
            theirs = sha256(target.read_bytes()).hexdigest() if target.exists() else None
            if theirs in (None, copied.get(name), *current):
                if theirs != ours:
                    write_whole(target, content)
                    if theirs:
                        news.append(f"{name} was replaced by a newer version: it had no changes.")
                copied[name] = ours
            elif copied.get(name) not in current:
                has = "has" if name in copied else "may have"
                news.append(
                    f"{name} {has} a newer version. Yours is kept: "
                    "to get the new one too, rename yours and run this again."
                )
    except OSError as error:
        raise InputError(
            f"Cannot use {error.filename}: {error.strerror}. Choose another folder."
        ) from error
    write_whole(folder / RECORD, json.dumps(copied, indent=1))
    return news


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


def open_lab(folder: Path, first: str | None, options: Sequence[str]) -> None:
    """Run JupyterLab in `folder` until it is shut down, showing the notebook `first` if given."""
    from jupyterlab.labapp import LabApp

    words = [f"--ServerApp.root_dir={folder.resolve()}", *SERVER]
    if first:
        words.append(f"--LabApp.default_url=/lab/tree/{first}")
    server = LabApp.initialize_server([*words, *options])
    server.contents_manager.register_pre_save_hook(_before_saving)
    server.start()


def _before_saving(model: dict[str, Any], **_: Any) -> None:
    if model["type"] == "notebook":
        label_stills(model["content"])
        keep_stills(model["content"])
