"""The clinic on the screen. Each button makes one plain call, and the desk shows the outcome."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any

import ipywidgets as w

from diagkit.display.bundle import Bundle, widget_bundle
from diagkit.display.panel import heading
from diagkit.errors import InputError
from diagkit.plots.style import panels, png
from diagkit.workbook.clinic.cases import REMEDIES
from diagkit.workbook.clinic.debrief import Debrief
from diagkit.workbook.clinic.diagnostics import DIAGNOSTICS, FEE
from diagkit.workbook.clinic.drawing import CAUSES
from diagkit.workbook.clinic.game import LEVELS, Game
from diagkit.workbook.clinic.pages import Page, as_html, words

WIDTH = 480
SCORES_SHOWN = 8
DOUBLE_CLICK = 0.5
"""Seconds. A press that comes this soon after the same button's work is no new move."""
STILL = "Run this cell to play. While the kernel runs, a game comes back as you left it."


class Desk:
    """The live view of a game. `box` holds it all, and `buttons` each move by its name."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.buttons: dict[str, Any] = {}
        self._last_press: tuple[str, float] | None = None
        self.story, self.caption, self.image = w.HTML(), w.HTML(), w.Image(width=WIDTH)
        self.level = w.Dropdown(options=list(LEVELS), value=game.level, description="Next level")
        orders = [self._button(name, partial(game.order, name), FEE) for name in DIAGNOSTICS]
        faults = [self._button(name, partial(game.name, name)) for name in CAUSES]
        remedies = [
            self._button(name, partial(game.apply, name), remedy.cost)
            for name, remedy in REMEDIES.items()
        ]
        rows = {
            "1. Examine": orders,
            "2. Name it": faults,
            "3. Treat": [*remedies, self._button("undo", game.undo)],
            "4. Finish": [
                self._button("open the test set", self._finish),
                self._button("debrief", game.debrief),
                self._button("start again", game.start_again),
                self._button("next case", lambda: game.next_case(self.level.value)),
                self.level,
            ],
        }
        moves = [_box("step", w.Label(name), _box("controls", *row)) for name, row in rows.items()]
        style = w.HTML(heading("") + words("style.html"), layout={"display": "none"})
        self.image.add_class("dk-picture")
        self.caption.add_class("dk-caption")
        self.box = w.VBox([style, self.story, *moves, _box("news", self.image, self.caption)])
        self.box.add_class("dk-explorer")
        self.box.add_class("dk-clinic")
        game.watchers.append(self.show)
        self.show(None)

    @property
    def played(self) -> bool:
        """Whether any button has been pressed."""
        return self._last_press is not None

    def bundle(self) -> Bundle:
        """The live game, with a still for wherever there is no kernel."""
        text = repr(self.game)
        html = as_html(f"{STILL}\n\n{text}")
        return widget_bundle(self.box, still=_picture(self.game), width=WIDTH, text=text, html=html)

    def show(self, news: Any) -> None:
        """Bring everything up to date. `news` is what the last move returned."""
        game = self.game
        self.story.value = as_html(repr(game))
        self.caption.value = as_html(_welcome(game) if news is None else str(news))
        self.image.value = _picture(news if isinstance(news, Page) else game)
        if isinstance(news, Debrief):
            self.box.add_class("dk-long")
        else:
            self.box.remove_class("dk-long")
        self.buttons["debrief"].layout.display = None if game.closed else "none"
        for fault in CAUSES:
            self.buttons[fault].description = f"✓ {fault}" if fault == game.named else fault
        if news is None:
            self.level.value = game.level

    def _finish(self) -> None:
        if self.game.open_test().count == 1:
            self.game.debrief()

    def _button(self, name: str, move: Callable[[], Any], cost: int = 0) -> Any:
        def press(_: Any) -> None:
            last, when = self._last_press or (None, 0.0)
            if last == name and monotonic() - when < DOUBLE_CLICK:
                return
            try:
                move()
            except InputError as refusal:
                self.show(refusal)
            # Timed from the end of the work, for a second click waits in line until then.
            self._last_press = name, monotonic()

        button = self.buttons[name] = w.Button(description=f"{name} ({cost})" if cost else name)
        button.on_click(press)
        return button


def _welcome(game: Game) -> str:
    return words("start.txt", faults=LEVELS[game.level].told, scores=game.scores[-SCORES_SHOWN:])


def _box(name: str, *children: Any) -> Any:
    box = w.Box(children)
    box.add_class(f"dk-{name}")
    return box


def _picture(subject: Page | Game) -> bytes:
    ax = panels(size=(5.4, 3.3), kept=False)
    subject.plot(ax)
    return png(ax.figure)
