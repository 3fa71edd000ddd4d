"""What a notebook is handed to show a live widget."""

from base64 import b64encode
from typing import Any

WIDGET = "application/vnd.jupyter.widget-view+json"

Bundle = tuple[dict[str, Any], dict[str, Any]]
"""An output in each of its forms, and the metadata of each, both by MIME type."""


def widget_bundle(
    widget: Any, *, still: bytes, width: int, text: str, html: str | None = None
) -> Bundle:
    """The live `widget`, with a `still` in PNG and its `text` for wherever there is no kernel."""
    data = {
        WIDGET: {"version_major": 2, "version_minor": 0, "model_id": widget.model_id},
        "image/png": b64encode(still).decode(),
        "text/plain": text,
    }
    if html is not None:
        data["text/html"] = html
    return data, {"image/png": {"width": width, "alt": text}}
