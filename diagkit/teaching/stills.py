"""Saving a notebook so that its explorers show as pictures when no kernel is behind them."""

from typing import Any

from diagkit.display.bundle import WIDGET

LABEL = (
    "This is a saved picture. To use it again, click its cell, choose "
    "**Run ▸ Run All Above Selected Cell**, and then run the cell. "
    "The cells above may look run, but Python forgets them when it stops."
)


def label_stills(notebook: dict[str, Any]) -> None:
    """Say, in place, what to run above the outputs of each cell that `keep_stills` will freeze."""
    for cell in notebook.get("cells", []):
        if any({WIDGET, "image/png"} <= set(x.get("data", {})) for x in cell.get("outputs", [])):
            data = {"text/markdown": LABEL, "text/plain": LABEL.replace("**", "")}
            cell["outputs"].insert(0, {"output_type": "display_data", "data": data, "metadata": {}})


def keep_stills(notebook: dict[str, Any]) -> None:
    """Drop, in place, the live half of each output that also has a picture.

    Jupyter prefers the live half, and shows "model not found" once its kernel has gone.
    """
    others = False
    for cell in notebook.get("cells", []):
        if "outputs" in cell:  # a finished progress bar leaves an output with nothing in it
            cell["outputs"] = [each for each in cell["outputs"] if each.get("data") != {}]
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "image/png" in data:
                data.pop(WIDGET, None)
            others |= WIDGET in data
    # A learner's own widgets have no still, and may need the state that was saved for them.
    if not others:
        notebook.get("metadata", {}).pop("widgets", None)
