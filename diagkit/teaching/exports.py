"""Writing a folder of files without replacing anything that someone else made or changed."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from diagkit.errors import InputError
from diagkit.files import write_whole

RECORD = ".diagkit-export.json"


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def write_export(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Write `files`, named by their paths within `folder`.

    A record in the folder holds a digest of each file written. If any file in the way is not as
    an export left it, nothing is written.
    """
    contents = {name: x.encode("utf-8") if isinstance(x, str) else x for name, x in files.items()}
    digests = {name: _digest(content) for name, content in contents.items()}
    record = folder / RECORD
    try:
        ours = dict(json.loads(record.read_bytes())) if record.exists() else {}
    except (OSError, TypeError, ValueError):
        raise InputError(f"{record} is damaged. Delete it, or choose an empty folder.") from None
    try:
        for name in contents:
            path = folder / name
            known = ours.get(name), digests[name]
            if path.exists() and not (path.is_file() and _digest(path.read_bytes()) in known):
                raise InputError(
                    f"{path} was made or changed by someone else, so nothing was written. "
                    "Move it, or choose another place."
                )
        for parent in {folder, *((folder / name).parent for name in contents)}:
            parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {error.filename}: {error.strerror}. Choose another folder."
        ) from error
    for name, content in contents.items():
        write_whole(folder / name, content)
    write_whole(record, json.dumps(ours | digests, indent=1))
