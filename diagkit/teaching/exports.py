"""Writing a folder of files without replacing anything that someone else made or changed."""

from collections.abc import Mapping
from pathlib import Path

from diagkit.errors import InputError
from diagkit.teaching.record import Record

RECORD = ".diagkit-export.json"


def write_export(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Write `files`, named by their paths within `folder`.

    If any file in the way is not as an export left it, nothing is written.
    """
    contents = {name: x.encode("utf-8") if isinstance(x, str) else x for name, x in files.items()}
    record = Record.read(folder / RECORD)
    try:
        for name, content in contents.items():
            if not record.may_replace(name, content):
                raise InputError(
                    f"{folder / name} was made or changed by someone else, so nothing was written. "
                    "Move it, or choose another place."
                )
        for parent in {folder, *((folder / name).parent for name in contents)}:
            parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {error.filename}: {error.strerror}. Choose another folder."
        ) from error
    for name, content in contents.items():
        record.write(name, content)
    record.save()
