"""The one way to reach a higher layer: by name, and only when it is needed.

A result needs matplotlib only when it is shown, and a Dataset needs pandas only when it is given a
DataFrame. Importing those at the top of the file would make everyone wait for them.
"""

from importlib import import_module
from typing import Any


def late(path: str) -> Any:
    """The function at `path` inside diagkit, such as "display.results.curve"."""
    module, _, name = path.rpartition(".")
    return getattr(import_module(f"diagkit.{module}"), name)
