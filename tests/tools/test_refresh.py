import runpy
from base64 import b64decode
from io import BytesIO
from pathlib import Path

import nbformat
from PIL import Image

DRAW = """import diagkit as dk
dk.Explorer(lambda ax, k: "A caption.", title="A title", k=dk.Slider("k", [1, 2], start=1))"""


def test_refreshing_stores_palette_pictures_and_a_second_run_changes_nothing(tmp_path):
    refresh = runpy.run_path(str(Path(__file__).parents[2] / "tools/refresh.py"))["refresh"]
    path = tmp_path / "lesson.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(DRAW)]), path)
    refresh(path)
    first = path.read_text()
    refresh(path)
    assert path.read_text() == first
    assert "vnd.jupyter.widget" not in first
    picture = nbformat.reads(first, 4).cells[0].outputs[0].data["image/png"]
    assert Image.open(BytesIO(b64decode(picture))).mode == "P"
