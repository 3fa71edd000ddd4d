"""The explorers as one full-screen page, served by Voilà."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from diagkit.teaching.extras import require


def stage() -> Any:
    """A menu of the explorers, above the one that is chosen.

    Each keeps its place when left. "Hide cv" carries over, so the next does not open on its answer.
    """
    import ipywidgets as w

    from diagkit.display.panel import Panel
    from diagkit.lessons.catalogue import explorers

    panels = [Panel(explorer) for explorer in explorers().values()]
    guessing = w.Checkbox()
    for panel in panels:
        w.dlink((panel.hide, "value"), (guessing, "value"))
    menu = w.Dropdown(options=[panel.explorer.title for panel in panels], description="Explorer")
    bar = w.Box([menu])
    for text, step in (("Previous", -1), ("Next", 1)):
        button = w.Button(description=text)
        button.on_click(lambda _, by=step: menu.set_trait("index", (menu.index + by) % len(panels)))
        button.add_class(f"dk-{text.lower()}")
        bar.children += (button,)
    # Only this box changes, so the menu keeps the keyboard's focus.
    shown = w.Box()

    def show(*_: Any) -> None:
        for panel in panels:
            panel.rest()
        chosen = panels[menu.index]
        if chosen.explorer.canvas.has_cv:
            chosen.hide.value = guessing.value
        shown.children = [chosen.box]
        chosen.look_ahead(0.5)

    menu.observe(show, "index")
    show()
    page = w.VBox([bar, shown])
    for name, box in {"bar": bar, "shown": shown, "stage": page}.items():
        box.add_class(f"dk-{name}")
    return page


def serve(options: Sequence[str]) -> None:
    """Run Voilà on this computer alone, until it is interrupted."""
    app = require("voila.app").Voila.instance()

    from nbformat import v4, writes

    from diagkit.files import write_whole
    from diagkit.teaching.connection import Unbuffered

    notebook = v4.new_notebook(cells=[v4.new_code_cell(f"from {__name__} import stage\nstage()")])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "", "language": "python"}
    with TemporaryDirectory() as folder:
        path = write_whole(Path(folder, "diagkit.ipynb"), writes(notebook))
        app.ip, app.kernel_websocket_connection_class = "127.0.0.1", Unbuffered
        app.initialize([str(path), *options])
        app.template_paths.insert(0, str(Path(__file__).with_name("projector")))
        app.start()
