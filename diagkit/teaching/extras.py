"""Packages that only instructors need, which install as the extra `teach`."""

import json
import sys
from importlib import import_module
from importlib.metadata import distribution
from types import ModuleType
from urllib.parse import urlsplit
from urllib.request import url2pathname

from diagkit.errors import InputError


def require(module: str) -> ModuleType:
    """Import a module of the extra `teach`, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(
            f"This needs {error.name}, which comes with the extra 'teach'. Install it with:\n"
            f"  {_install_command()}"
        ) from error


def _install_command() -> str:
    """diagkit is on no package index, so the command names the place it was installed from."""
    origin = json.loads(distribution("diagkit").read_text("direct_url.json") or "{}")
    url = origin.get("url", "file:///path/to/diagkit")
    if "vcs_info" in origin:
        wanted = f"diagkit[teach] @ {origin['vcs_info']['vcs']}+{url}"
    elif url.startswith("file:"):
        wanted = f"{url2pathname(urlsplit(url).path)}[teach]"
    else:
        wanted = f"diagkit[teach] @ {url}"
    editable = "-e " if origin.get("dir_info", {}).get("editable") else ""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f'{python} -m pip install {editable}"{wanted}"'
