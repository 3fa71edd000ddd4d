"""The instructor's key: the secret, the class and every sheet's answers."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from secrets import token_hex
from typing import Any

from diagkit.errors import InputError
from diagkit.files import write_whole

FORMAT = 1


@dataclass(eq=False)
class Student:
    """A row of the class list. `sheets` has the answers to each sheet issued, by its stamp."""

    name: str
    details: dict[str, str]
    file: str
    sheets: dict[str, dict[str, Any]] = field(default_factory=dict)


@dataclass
class Key:
    format: int = FORMAT
    secret: str = field(default_factory=lambda: token_hex(16), repr=False)
    students: list[Student] = field(default_factory=list)

    def save(self, path: Path) -> None:
        write_whole(path, json.dumps(asdict(self), ensure_ascii=False, indent=1), mode=0o600)

    @staticmethod
    def load(path: Path) -> Key:
        try:
            saved = json.loads(path.read_bytes())
            if not (newer := saved["format"] > FORMAT):
                students = [Student(**each) for each in saved["students"]]
                return Key(saved["format"], saved["secret"], students)
        except OSError as error:
            raise InputError(
                f"Cannot read the key {path}: {error.strerror}. "
                "Name the key that `diagkit homework` wrote with --key."
            ) from error
        except (ValueError, TypeError, KeyError):
            newer = False
        raise InputError(
            f"{path} was written by a newer diagkit. Upgrade this one."
            if newer
            else f"{path} is not a homework key, or is damaged. Name a good copy with --key."
        )


def key_beside(folder: Path) -> Path:
    folder = folder.resolve()
    return folder.parent / f"{folder.name}.key.json"
