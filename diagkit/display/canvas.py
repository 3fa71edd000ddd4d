"""Turning marks on axes into a PNG, several times as fast as a new figure would.

Most of matplotlib's time goes on furniture: frames, ticks, labels and legends. A canvas keeps one
figure, and paints only the marks over a saved picture of the furniture. The saved picture is found
by a description of that furniture, so it is never out of date.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from cachetools import LRUCache
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.scale import scale_factory

from diagkit.plots.style import encode, panels

DPI = 200
HEIGHT = 360
# In screen pixels. Margins grow past these only for wide labels, so axes seldom shift.
LEFT, BOTTOM, RIGHT, TOP, TITLE = 68, 52, 22, 10, 26
HIDDEN = "_hidden"
TRAITS = ("color", "facecolor", "edgecolor", "alpha", "ls", "lw", "marker", "ms", "mfc", "hatch")


class Canvas:
    """A row of axes to draw on again and again."""

    def __init__(self, count: int) -> None:
        self.count, self.width = count, 640 if count == 1 else 960
        self.axes: list[Axes] = []
        self._figure: Any = None
        self.has_cv = False
        self._backgrounds: LRUCache[str, Any] = LRUCache(4)

    def blank(self) -> list[Axes]:
        """The axes, as if new."""
        if not self.axes or self._extras() or self._styling() != self._plain:
            self._build()
        for i, ax in enumerate(self.axes):
            _wipe(ax)
            ax.set_position(self._box(i, LEFT, BOTTOM, TOP))
        return self.axes

    def png(self, hide_cv: bool = False) -> bytes:
        """What has been drawn since `blank`; with `hide_cv`, without marks whose gid is "cv"."""
        cv = [each for ax in self._figure.axes for each in _marks(ax) if each.get_gid() == "cv"]
        self.has_cv |= bool(cv)
        for each in cv if hide_cv else []:
            each.set(visible=False, label=HIDDEN)
        if self._extras():
            for ax in self.axes:
                if _entries(ax)[1]:
                    ax.legend()
            self._figure.tight_layout()
            self._agg.draw()
        else:
            self._paint()
        return encode(np.asarray(self._agg.buffer_rgba()))

    def _build(self) -> None:
        row = panels(self.count, size=(self.width / 100, HEIGHT / 100), kept=False)
        self.axes = [row] if self.count == 1 else row
        self._figure = self.axes[0].figure
        self._figure.set_layout_engine(None)
        self._figure.set_dpi(DPI)
        self._agg: Any = FigureCanvasAgg(self._figure)
        for ax in self.axes:
            ax.set_gid("explorer")
        self._plain = self._styling()

    def _extras(self) -> bool:
        """Whether the figure has gained a colour bar, twin axes or the like, which need it all."""
        return len(self._figure.get_children()) > self.count + 1

    def _styling(self) -> str:
        """What `_wipe` cannot undo cheaply. If it changes, the next frame gets a new figure."""
        return repr([_styling(ax) for ax in self.axes])

    def _box(self, i: int, left: float, bottom: float, top: float) -> Any:
        cell = self.width / self.count
        box = (
            i * cell + left,
            bottom,
            max(cell - left - RIGHT, 40),
            max(HEIGHT - bottom - top, 40),
        )
        return np.divide(box, [self.width, HEIGHT] * 2)

    def _paint(self) -> None:
        furniture = repr([_furniture(ax) for ax in self.axes]) + self._styling()
        if furniture not in self._backgrounds:
            self._backgrounds[furniture] = self._background()
        pixels, boxes, legend_height = self._backgrounds[furniture]
        self._agg.restore_region(pixels)
        for ax, box in zip(self.axes, boxes, strict=True):
            ax.set_position(box)
            ax.apply_aspect()
            titles = _titles(ax)
            for title in titles:
                title.set_y(1 + legend_height / ax.bbox.height)
            for each in sorted(_marks(ax), key=lambda mark: mark.get_zorder()) + titles:
                ax.draw_artist(each)

    def _background(self) -> tuple[Any, list[Any], float]:
        """Make room for the labels and legends, and draw all but the marks and titles."""
        renderer, scale = self._agg.get_renderer(), DPI / 100
        lefts, bottoms, legends = [], [BOTTOM], []
        for i, ax in enumerate(self.axes):
            x, y = (axis.get_tightbbox(renderer) or ax.bbox for axis in (ax.xaxis, ax.yaxis))
            lefts.append(max(LEFT, round((ax.bbox.x0 - y.x0) / scale) + 4))
            bottoms.append(round((ax.bbox.y0 - x.y0) / scale) + 4)
            if _entries(ax)[1]:
                room = self._box(i, lefts[i], 0, 0)[2] * self.width + RIGHT
                legends.append(_legend(ax, room * scale, renderer))
        height = max((each.get_window_extent(renderer).height for each in legends), default=0)
        top = TOP + round(height / scale) + TITLE * any(map(_titles, self.axes))
        boxes = [self._box(i, left, max(bottoms), top) for i, left in enumerate(lefts)]
        renderer.clear()
        self._figure.patch.draw(renderer)
        for ax, box in zip(self.axes, boxes, strict=True):
            ax.set_position(box)
            ax.apply_aspect()
            for part in (ax.patch, ax.xaxis, ax.yaxis, *ax.spines.values()) if ax.axison else ():
                part.draw(renderer)
        for legend in legends:
            legend.draw(renderer)
            legend.remove()
        return self._agg.copy_from_bbox(self._figure.bbox), boxes, height


def _marks(ax: Axes) -> list[Any]:
    """All that was drawn on `ax`, in order, with any legend that it was given."""
    fixed = (ax.patch, ax.xaxis, ax.yaxis, *ax.spines.values(), *_headings(ax))
    return [each for each in ax.get_children() if each not in fixed]


def _headings(ax: Any) -> tuple[Any, ...]:
    return ax.title, ax._left_title, ax._right_title


def _titles(ax: Axes) -> list[Any]:
    return [each for each in _headings(ax) if each.get_text()]


def _wipe(ax: Any) -> None:
    """Undo what drawing usually does, in a fraction of the time of `ax.clear()`."""
    for each in _marks(ax):
        each.remove()
    ax.containers.clear()
    for text in (*_headings(ax), ax.xaxis.label, ax.yaxis.label):
        text.set_text("")
    if ax.get_xscale() != "linear":
        ax.set_xscale("linear")
    if ax.get_yscale() != "linear":
        ax.set_yscale("linear")
    for axis, align in ((ax.xaxis, "center"), (ax.yaxis, "right")):
        scale_factory("linear", axis).set_default_locators_and_formatters(axis)
        axis.get_major_locator().set_params(nbins=6)
        for tick in axis.majorTicks:
            tick.label1.set_rotation(0)
            tick.label1.set_horizontalalignment(align)
    ax.relim()
    ax.margins(0.05, tight=False)
    ax.set_xlim(0, 1, auto=True)
    ax.set_ylim(0, 1, auto=True)
    ax.set_prop_cycle(None)
    ax.set_aspect("auto")
    ax.set_axis_on()


def _styling(ax: Axes) -> list[Any]:
    found: list[Any] = [ax.get_facecolor(), ax.get_box_aspect(), ax.get_adjustable()]
    found += [(each.get_visible(), each.get_edgecolor()) for each in ax.spines.values()]
    for axis in (ax.xaxis, ax.yaxis):
        found += [axis.get_tick_params(), axis.have_units(), axis.get_visible()]
        found += [axis.get_label_position()]
        found += [
            (t.get_color(), t.get_fontsize()) for t in (axis.label, axis.majorTicks[0].label1)
        ]
    return found


def _furniture(ax: Any) -> list[Any]:
    """All that decides how `ax` looks without its marks."""
    found: list[Any] = [ax.viewLim.bounds, ax.get_aspect(), ax.axison, bool(_titles(ax))]
    for axis in (ax.xaxis, ax.yaxis):
        ticks, label = list(axis.get_majorticklocs()), axis.majorTicks[0].label1
        found += [axis.get_scale(), axis.get_label_text(), ticks, list(axis.get_minorticklocs())]
        found += [axis.major.formatter.format_ticks(ticks), label.get_rotation(), label.get_ha()]
    handles, labels = _entries(ax)
    return [*found, labels, [_look(each) for each in handles]]


def _entries(ax: Axes) -> tuple[list[Any], list[str]]:
    """The first mark of each label, unless `ax` was given a legend of its own."""
    first: dict[str, Any] = {}
    if ax.get_legend() is None:
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True):
            if getattr(_mark(handle), "get_label", str)() != HIDDEN:
                first.setdefault(label, handle)
    return list(first.values()), list(first)


def _mark(handle: Any) -> Any:
    """What stands for a legend's entry: of a group of bars, the first."""
    return handle[0] if isinstance(handle, tuple) and handle else handle


def _look(handle: Any) -> list[Any]:
    """How a mark appears in a legend."""
    found: list[Any] = [getattr(_mark(handle), f"get_{trait}", list)() for trait in TRAITS]
    return [each[:1].tolist() if isinstance(each, np.ndarray) else each for each in found]


def _legend(ax: Axes, room: float, renderer: Any) -> Any:
    """A legend above `ax`, in as few rows as fit within `room` pixels."""
    handles, labels = _entries(ax)
    for rows in range(1, len(labels) + 1):
        legend = ax.legend(
            handles,
            labels,
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=-(-len(labels) // rows),
            frameon=False,
            fontsize=11,
            borderaxespad=0.1,
            borderpad=0.2,
            columnspacing=1,
            handlelength=1.8,
            handletextpad=0.4,
            labelspacing=0.2,
        )
        if legend.get_window_extent(renderer).width <= room:
            break
    return legend
