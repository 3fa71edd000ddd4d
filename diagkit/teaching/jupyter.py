"""Running JupyterLab for a learner."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from diagkit.teaching.stills import keep_stills, label_stills

SERVER = ["--ServerApp.kernel_websocket_connection_class=diagkit.teaching.connection.Unbuffered"]


def open_lab(folder: Path, first: str | None, options: Sequence[str]) -> None:
    """Run JupyterLab in `folder` until it is shut down, showing the notebook `first` if given."""
    from jupyterlab.labapp import LabApp

    words = [f"--ServerApp.root_dir={folder.resolve()}", *SERVER]
    if first:
        words.append(f"--LabApp.default_url=/lab/tree/{first}")
    server = LabApp.initialize_server([*words, *options])
    server.contents_manager.register_pre_save_hook(_before_saving)
    server.start()


def _before_saving(model: dict[str, Any], **_: Any) -> None:
    if model["type"] == "notebook":
        label_stills(model["content"])
        keep_stills(model["content"])
