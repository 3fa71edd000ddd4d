from functools import cache
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from diagkit import plots
from diagkit.display.canvas import Canvas


def line(ax, **look):
    return ax.plot([1, 2, 3], [1, 4, 90], **look)


DRAWINGS = {
    "nothing": lambda ax: None,
    "line": line,
    "red": lambda ax: line(ax, label="a", color="red"),
    "blue": lambda ax: line(ax, label="a", color="blue"),
    "own legend": lambda ax: ax.legend(line(ax), ["mine"]),
    "titles": lambda ax: (line(ax), ax.set_title("a"), ax.set_title("b", loc="left")),
    "log": lambda ax: (line(ax), ax.set(xscale="log", yscale="log", xlabel="x")),
    "inverted": lambda ax: (line(ax), ax.invert_yaxis(), ax.margins(0.3)),
    "tight": lambda ax: (line(ax), ax.autoscale(tight=True)),
    "tilted": lambda ax: (line(ax), ax.set_xticks([1, 2], ["one", "two"], rotation=40, ha="right")),
    "level": lambda ax: (line(ax), ax.set_xticks([1, 2], ["one", "two"])),
    "wide labels": lambda ax: (line(ax), ax.set_yticks([4], ["a very long name indeed"])),
    "words": lambda ax: ax.bar(["a", "b"], [1, 2], label="bars"),
    "other words": lambda ax: ax.bar(["c", "a"], [1, 2]),
    "grid": lambda ax: (line(ax), ax.grid()),
    "no axis": lambda ax: (line(ax), ax.axis("off")),
    "right": lambda ax: (line(ax), ax.yaxis.set_label_position("right"), ax.set_ylabel("y")),
    "left": lambda ax: (line(ax), ax.set_ylabel("y")),
    "image": lambda ax: ax.imshow(np.eye(3)),
    "contours": lambda ax: ax.contourf(np.eye(3)),
    "error bars": lambda ax: ax.errorbar([1, 2], [1, 2], [0.1, 0.2], label="a"),
    "histogram": lambda ax: ax.hist([1, 2, 2], label="a"),
    "scatter": lambda ax: ax.scatter([1, 2], [3, 4], label="a"),
    "colour bar": lambda ax: ax.figure.colorbar(ax.imshow(np.eye(3))),
    "twin": lambda ax: line(ax.twinx()),
    "inset": lambda ax: line(ax.inset_axes([0.2, 0.5, 0.3, 0.3])),
    "curve": lambda ax: plots.curve([0.01, 0.1, 10], {"cv": [3, 1, 2]}, ax=ax),
}


def paint(canvas, name):
    DRAWINGS[name](*canvas.blank())
    return canvas.png()


@cache
def on_a_new_canvas(name):
    return paint(Canvas(1), name)


def pixels(png):
    return np.asarray(Image.open(BytesIO(png)).convert("RGB"), dtype=int)


@pytest.mark.parametrize("name", DRAWINGS)
def test_a_drawing_leaves_no_trace_on_the_next(name):
    canvas = Canvas(1)
    for each in (name, "left", name):
        assert paint(canvas, each) == on_a_new_canvas(each)


@settings(max_examples=8)
@given(st.lists(st.sampled_from(list(DRAWINGS)), min_size=6, max_size=6))
def test_drawings_come_out_the_same_in_any_order(names):
    canvas = Canvas(1)
    assert [name for name in names if paint(canvas, name) != on_a_new_canvas(name)] == []


@pytest.mark.parametrize("name", ["line", "log", "tilted", "image", "inset", "own legend"])
def test_the_picture_is_the_one_matplotlib_draws_in_full(name):
    canvas = Canvas(1)
    paint(canvas, name)
    ours = pixels(paint(canvas, name))
    ax = plots.panels(size=(6.4, 3.6), kept=False)
    ax.figure.set(layout_engine="none", dpi=200)
    for axis in (ax.xaxis, ax.yaxis):
        axis.get_major_locator().set_params(nbins=6)
    DRAWINGS[name](ax)
    ax.set_position(canvas.axes[0].get_position(original=True))
    agg = FigureCanvasAgg(ax.figure)
    agg.draw()
    differs = np.abs(ours - np.asarray(agg.buffer_rgba())[..., :3]).max(axis=2) > 64
    # Marks that touch the frame are painted over it, where matplotlib puts them under.
    assert differs.mean() < (0.004 if name == "image" else 0.0002)


@pytest.mark.parametrize("name", ["wide labels", "tilted", "titles", "curve"])
def test_nothing_is_cut_off_at_the_edge(name):
    picture = pixels(on_a_new_canvas(name))
    assert min(picture[[0, -1]].min(), picture[:, [0, -1]].min()) == 255
