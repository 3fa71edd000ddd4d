"""Run lessons and store their outputs: `python tools/refresh.py [NUMBER_OR_PATH ...]`."""

import argparse
import sys
from base64 import b64decode, b64encode
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from PIL import Image

from diagkit.files import write_whole
from diagkit.plots.style import encode
from diagkit.teaching.stills import keep_stills

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def shrink(picture: str) -> str:
    """A base64 PNG, with a palette and without the name of the program that drew it."""
    pixels = np.asarray(Image.open(BytesIO(b64decode(picture))).convert("RGBA"))
    return b64encode(encode(pixels, effort=9)).decode()


def refresh(path: Path) -> None:
    """Run one notebook in an empty folder, and save it so that a second run changes nothing."""
    notebook = nbformat.read(path, 4)
    notebook.nbformat_minor = 5
    with TemporaryDirectory() as folder:
        NotebookClient(
            notebook,
            kernel_name="python3",
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            extra_arguments=["--log-level=ERROR"],
        ).execute(cwd=folder)
    keep_stills(notebook)
    notebook.metadata = nbformat.from_dict(METADATA)
    for position, cell in enumerate(notebook.cells):
        cell.id = f"cell-{position}"
        cell.metadata = {key: cell.metadata[key] for key in ("alt", "tags") if key in cell.metadata}
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                output.data["image/png"] = shrink(output.data["image/png"])
    write_whole(path, nbformat.writes(notebook) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=[""], help="such as 03; by default, all")
    for name in parser.parse_args().lessons:
        paths = [Path(name)] if Path(name).is_file() else sorted(NOTEBOOKS.glob(f"{name}*.ipynb"))
        if not paths:
            parser.error(f"no lesson begins with {name!r}")
        for path in paths:
            try:
                refresh(path)
            except CellExecutionError as error:
                sys.exit(f"{path.name} is unchanged, because a cell failed.\n{error}")
            print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
