"""Where the lessons' notebooks are."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent


def lessons() -> list[Path]:
    """The lesson notebooks in order: inside the package if installed, beside it in a checkout."""
    installed = PACKAGE / "notebooks"
    folder = installed if installed.is_dir() else PACKAGE.parent / "notebooks"
    return sorted(folder.glob("[0-9]*.ipynb"))
