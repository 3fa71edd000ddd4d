"""Explorers without a kernel: their frames are drawn in advance, and a page swaps them."""

import ast
import re
from itertools import product
from math import prod
from typing import Any

from diagkit.display.controls import Control, Redraw, Slider, Toggle
from diagkit.display.drawing import Setting
from diagkit.display.explorer import Explorer
from diagkit.lessons.catalogue import explore

ENOUGH_FRAMES = 96
DRAWS = 3
CALL = re.compile(r"^dk\.explore\(.*\)\Z", re.MULTILINE | re.DOTALL)


def _stops(explorer: Explorer) -> list[list[int]]:
    """For each control, the positions that it keeps on a page.

    The main slider keeps all. So does any other control, while the frames stay within
    `ENOUGH_FRAMES`; for a Redraw, all means `DRAWS`. The rest keep those that the start and the
    presets use.
    """
    scenes = [explorer.setting(**each).positions for each in [{}, *explorer.presets.values()]]
    stops = [sorted(set(used)) for used in zip(*scenes, strict=True)]
    order = sorted(enumerate(explorer.controls.items()), key=lambda x: x[1][0] != explorer.main)
    for i, (name, control) in order:
        every = {*stops[i], *range(DRAWS if isinstance(control, Redraw) else len(control.values))}
        frames = prod(map(len, stops)) // len(stops[i]) * len(every)
        if name == explorer.main or frames <= ENOUGH_FRAMES:
            stops[i] = sorted(every)
    return stops


def _names(control: Control) -> list[str]:
    return ["off", "on"] if isinstance(control, Toggle) else control.names


def _kind(control: Control) -> str:
    if isinstance(control, Redraw):
        return "button"
    return "slider" if isinstance(control, Slider) else "menu"


class Reel:
    """An explorer's frame for every combination of its controls' `stops`.

    A frame's key says which stop each control is at, as in "7-0-1".
    """

    def __init__(self, name: str, explorer: Explorer) -> None:
        self.name, self.explorer, self.stops = name, explorer, _stops(explorer)
        pairs = zip(explorer.controls.values(), self.stops, strict=True)
        self.names = [[_names(control)[i] for i in stops] for control, stops in pairs]
        self.kinds = [_kind(control) for control in explorer.controls.values()]
        # The first control varies fastest, which is what explorers' own caches expect.
        settings = [Setting(each[::-1]) for each in product(*self.stops[::-1])]
        self.frames = {self._key(setting): explorer.render(setting) for setting in settings}
        self.captions = {key: frame.caption for key, frame in self.frames.items()}

    def key(self, values: dict[str, Any]) -> str:
        return self._key(self.explorer.setting(**values))

    def path(self, key: str) -> str:
        return f"frames/{self.name}/{key}.png"

    def _key(self, setting: Setting) -> str:
        pairs = zip(self.stops, setting.positions, strict=True)
        return "-".join(str(stops.index(position)) for stops, position in pairs)


def reel(source: str, name: str) -> Reel | None:
    """The frames of the explorer that a cell ends with, if it is called with plain values."""
    match (found := CALL.search(source)) and ast.parse(found[0]).body[-1]:
        case ast.Expr(ast.Call(ast.Attribute(attr="explore"), [ast.Constant(str(which))], given)):
            try:
                start = {str(each.arg): ast.literal_eval(each.value) for each in given}
            except ValueError:
                return None
            return Reel(name, explore(which, **start))
    return None
