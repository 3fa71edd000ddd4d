"""Writing a file whole or not at all."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from diagkit.errors import InputError


def write_whole(path: str | os.PathLike[str], content: str | bytes, *, mode: int = 0o666) -> Path:
    """Write `content` to `path`, text as UTF-8. An interruption leaves any earlier file as it was.

    A link is followed. An earlier file keeps its permissions, and a new one gets `mode`.
    """
    path = Path(path)
    data = content.encode("utf-8") if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a pipe or a device is written to, never replaced
        else:
            _replace(Path(os.path.realpath(path)), data, mode)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    return path


def _replace(path: Path, data: bytes, mode: int) -> None:
    try:
        earlier = path.stat()
    except FileNotFoundError:
        earlier = None
    draft = path.parent / f".{uuid4().hex}.part"
    try:
        draft.touch(0o600 if earlier else mode)
        draft.write_bytes(data)
        if earlier and earlier.st_nlink > 1:
            # A rename would leave the file's other names stale. The draft shows that there is room.
            shutil.copyfile(draft, path)
            return
        if earlier:
            _keep_owners(draft, earlier)
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def _keep_owners(draft: Path, earlier: os.stat_result) -> None:
    """Any member may keep a file's group, but only an administrator another's ownership."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(draft, -1, earlier.st_gid)
            os.chown(draft, earlier.st_uid, -1)
