"""An explorer on the screen: stock ipywidgets controls, and one image whose bytes are replaced."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from typing import Any

import ipywidgets as w
from IPython import get_ipython

from diagkit.display.controls import Choice, Control, Redraw, Slider, Toggle
from diagkit.display.drawing import Drawing, Setting
from diagkit.display.templates import render

REACH = 15
"""How many steps to each side of a slider are drawn ahead of the hand."""
SLOW = 0.15
"""Seconds. Slower frames are not drawn ahead, for the reader's next move would wait on them."""

_shown: dict[str | None, list[tuple[str | None, Panel]]] = {}
"""For each cell, by its id or else its code, the panels it shows and the run that made them."""


def heading(title: str) -> str:
    """HTML for a title, which also brings the style and the script of a panel."""
    return render("display/markup/title.html", title=title)


class Panel:
    """The live view of an explorer. `box` holds it all, and `inputs` each control's widget."""

    def __init__(self, explorer: Drawing) -> None:
        self.explorer, self.setting = explorer, explorer.setting()
        self._timer: asyncio.TimerHandle | None = None
        self._hand = list(explorer.controls).index(explorer.main) if explorer.main else 0
        self.image = w.Image(format="png", width=explorer.canvas.width)
        self.caption = w.HTML()
        self.inputs = {
            name: self._input(i, each) for i, (name, each) in enumerate(explorer.controls.items())
        }
        self.hide = w.Checkbox(description="Hide cv", indent=False)
        self.hide.observe(lambda c: self.go(self.setting._replace(hide_cv=c.new)), "value")
        self.buttons = {
            name: self._button(name, explorer.setting(**values))
            for name, values in (explorer.presets | {"Reset": explorer.start}).items()
        }
        title = w.HTML(heading(explorer.title))
        parts = {
            "head": w.Box([title, *self.buttons.values(), self.hide]),
            "controls": w.Box(list(self.inputs.values())),
            "picture": self.image,
            "caption": self.caption,
        }
        for name, part in parts.items():
            part.add_class(f"dk-{name}")
        self.box = w.VBox(list(parts.values()))
        self.box.add_class("dk-explorer")
        self._show()

    def go(self, setting: Setting) -> None:
        """Move the controls and the picture to `setting`."""
        if setting == self.setting:
            return
        # Set first, so that the widgets' own reports of these moves find nothing to do.
        self.setting = setting
        for widget, position in zip(self.inputs.values(), setting.positions, strict=True):
            if isinstance(widget, w.Checkbox):
                widget.value = bool(position)
            elif not isinstance(widget, w.Button):
                widget.value = position
        self._show()
        self.look_ahead(0.05)

    def look_ahead(self, delay: float) -> None:
        """Draw the frames that may be wanted next, one at a time, while the kernel is idle.

        They are drawn on the caller's own event loop, so a message never waits for more than one.
        """

        def draw_next() -> None:
            setting = next((each for each in wanted if each not in self.explorer.frames), None)
            if setting and self.explorer.seconds < SLOW:
                # A frame that fails will say why if the reader ever asks for it.
                with suppress(Exception):
                    self.explorer.render(setting)
                self._timer = loop.call_later(0.005, draw_next)

        self.rest()
        wanted = self._neighbours()
        with suppress(RuntimeError):  # Outside a kernel there is no loop.
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(delay, draw_next)

    def rest(self) -> None:
        """Stop drawing ahead."""
        if self._timer:
            self._timer.cancel()

    def take_this_cell(self) -> None:
        """Become the running cell's panel. Those from the cell's last run are closed."""
        request = getattr(get_ipython(), "parent_header", None) or {}
        cell = request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code")
        run, earlier = request.get("msg_id"), _shown.get(cell, [])
        _shown[cell] = [each for each in earlier if run and each[0] == run] + [(run, self)]
        for each in earlier:
            if each not in _shown[cell]:
                each[1].close()
        self.look_ahead(0.5)

    def close(self) -> None:
        """Free the widgets, which ipywidgets would otherwise hold until the kernel ends."""
        self.rest()
        _close(self.box)

    def _show(self) -> None:
        # The browser holds back a control's messages until this returns, and then sends only the
        # latest. So slow frames never queue up, and the last position wins.
        setting = self.setting
        if setting not in self.explorer.frames:
            self.image.add_class("dk-busy")
        try:
            png, caption = self.explorer.render(setting)
            state = []
        except Exception as error:
            png, caption = self.image.value, f"Cannot draw this. {type(error).__name__}: {error}"
            state = ["dk-failed"]
        if setting != self.setting:  # Another thread has moved on.
            return
        with self.image.hold_sync():
            self.image.value, self.image._dom_classes = png, ("dk-picture", *state)
        self.caption.value = escape(caption)
        self.hide.layout.display = None if self.explorer.canvas.has_cv else "none"

    def _neighbours(self) -> Iterator[Setting]:
        """Along the control last touched, nearest first. Only its speed is known."""
        for i, control in enumerate(self.explorer.controls.values()):
            if i == self._hand:
                here, reach = self.setting.positions[i], REACH if isinstance(control, Slider) else 1
                near = range(max(here - reach, 0), min(here + reach + 1, len(control.values)))
                for position in sorted(near, key=lambda each: abs(each - here)):
                    yield self.setting.moved(i, position)

    def _input(self, i: int, control: Control) -> Any:
        def move(position: int) -> None:
            if position != self.setting.positions[i]:
                self._hand = i
                self.go(self.setting.moved(i, position))

        position = self.setting.positions[i]
        if isinstance(control, Redraw):
            button = w.Button(description=control.label)
            button.on_click(lambda _: move((self.setting.positions[i] + 1) % len(control.values)))
            return button
        if isinstance(control, Toggle):
            widget = w.Checkbox(bool(position), description=control.label, indent=False)
        else:
            widget = (w.Dropdown if isinstance(control, Choice) else w.SelectionSlider)(
                options=[(name, at) for at, name in enumerate(control.names)],
                value=position,
                description=control.label,
            )
        if isinstance(control, Slider):
            letters = len(control.label) + max(map(len, control.names))
            widget.layout.width = f"calc({letters}ch + 10.5em)"
        widget.observe(lambda change: move(int(change.new)), "value")
        return widget

    def _button(self, name: str, setting: Setting) -> Any:
        button = w.Button(description=name)
        button.on_click(lambda _: self.go(setting._replace(hide_cv=self.hide.value)))
        return button


def _close(widget: Any) -> None:
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in [*getattr(widget, "children", ()), *filter(None, parts)]:
        _close(part)
    widget.close()
