"""An explorer apart from any screen: from the values of its controls to a frame."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from copy import copy
from inspect import signature
from threading import RLock
from time import perf_counter
from typing import Any, NamedTuple, Self

from cachetools import LRUCache

from diagkit.display.canvas import Canvas
from diagkit.display.controls import Control, Slider
from diagkit.errors import InputError, unknown, whole
from diagkit.progress import progress

KEPT_BYTES = 8_000_000
HIDDEN = "The cv results are hidden. What do you expect them to be?"
# A kernel may answer controls on several threads, and matplotlib draws on one at a time.
_drawing = RLock()


class Frame(NamedTuple):
    """An explorer's picture at one setting, at twice the screen's density, and its caption."""

    png: bytes
    caption: str


class Setting(NamedTuple):
    """The position of each control among its values, and whether cv is hidden."""

    positions: tuple[int, ...]
    hide_cv: bool = False

    def moved(self, control: int, position: int) -> Setting:
        positions = (*self.positions[:control], position, *self.positions[control + 1 :])
        return self._replace(positions=positions)


class Drawing:
    """A function that draws, its controls, and the frames drawn so far. See `Explorer`."""

    def __init__(
        self,
        draw: Callable[..., str | None],
        *,
        title: str,
        panels: int = 1,
        presets: Mapping[str, Mapping[str, Any]] | None = None,
        **controls: Control,
    ) -> None:
        if whole("panels", panels) > 3:
            raise InputError(f"An explorer has room for 3 panels, not {panels}.")
        for name, control in controls.items():
            if not isinstance(control, Control):
                raise InputError(f"{name} must be a Slider, Choice, Toggle or Redraw.")
        try:
            signature(draw).bind(*range(panels), **controls)
        except TypeError as error:
            wanted = ", ".join(["ax"] * panels + list(controls))
            raise InputError(f"draw must be a function of ({wanted}): {error}.") from None
        self.draw, self.title, self.controls = draw, str(title), controls
        self.start = {name: control.start for name, control in controls.items()}
        self.presets = {name: self.start | dict(each) for name, each in (presets or {}).items()}
        for values in self.presets.values():
            self.setting(**values)
        self.canvas = Canvas(panels)
        self.frames: LRUCache[Setting, Frame] = LRUCache(KEPT_BYTES, lambda frame: len(frame.png))
        self.seconds = 0.0
        """How long `draw` took when it was last called."""

    @property
    def main(self) -> str | None:
        """The name of the first slider."""
        return next((n for n, each in self.controls.items() if isinstance(each, Slider)), None)

    def at(self, **start: Any) -> Self:
        """The same explorer, with its controls starting from other values."""
        other = copy(self)
        other.start = self._values(self.setting(**start))
        return other

    def frame(self, *, hide_cv: bool = False, **values: Any) -> Frame:
        """The picture and caption at `values`, with no need of a notebook."""
        return self.render(self.setting(**values)._replace(hide_cv=hide_cv))

    def setting(self, **values: Any) -> Setting:
        """The setting with these values, and the other controls at their start."""
        for name in values.keys() - self.controls.keys():
            raise unknown("control", name, self.controls)
        values = self.start | values
        return Setting(tuple(each.position(values[n]) for n, each in self.controls.items()))

    def render(self, setting: Setting) -> Frame:
        """The frame at `setting`, drawn only if it is not among those kept."""
        with _drawing:
            if (frame := self.frames.get(setting)) is None:
                axes = self.canvas.blank()
                began = perf_counter()
                # A busy explorer says so itself, and a progress bar would have no cell to go in.
                with progress(self.title, 1, shown=False):
                    caption = self.draw(*axes, **self._values(setting))
                self.seconds = perf_counter() - began
                caption = caption if isinstance(caption, str) else self.title
                png = self.canvas.png(setting.hide_cv)
                frame = self.frames[setting] = Frame(png, HIDDEN if setting.hide_cv else caption)
            return frame

    def _values(self, setting: Setting) -> dict[str, Any]:
        pairs = zip(self.controls.items(), setting.positions, strict=True)
        return {name: control.values[position] for (name, control), position in pairs}
