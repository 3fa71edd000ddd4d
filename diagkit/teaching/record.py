"""The guard against overwriting: a record that tells our own files from someone's work."""

import json
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Self

from diagkit.errors import InputError
from diagkit.files import write_whole


@dataclass
class Record:
    """A JSON file at `path`, with a digest of each file that we wrote in its folder, by name."""

    path: Path
    digests: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> Self:
        """The record at `path`, or an empty one if there is none."""
        try:
            return cls(path, dict(json.loads(path.read_bytes())) if path.exists() else {})
        except (OSError, TypeError, ValueError):
            raise InputError(f"{path} is damaged. Delete it, or choose an empty folder.") from None

    def wrote(self, name: str, content: bytes) -> bool:
        """Whether `content` is what we last wrote under `name`."""
        return self.digests.get(name) == _digest(content)

    def may_replace(self, name: str, *ours: bytes) -> bool:
        """Whether no work would be lost: the file is absent, as we left it, or one of `ours`."""
        file = self.path.parent / name
        if not file.is_file():
            return not file.exists()
        found = file.read_bytes()
        return found in ours or self.wrote(name, found)

    def write(self, name: str, content: bytes) -> bool:
        """Put `content` in a file that we may replace. Returns whether that changed an old file."""
        file = self.path.parent / name
        earlier = file.read_bytes() if file.exists() else None
        if earlier != content:
            write_whole(file, content)
        self.digests[name] = _digest(content)
        return earlier not in (None, content)

    def save(self) -> None:
        write_whole(self.path, json.dumps(self.digests, indent=1))


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
