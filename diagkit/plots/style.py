"""The look that every picture shares, applied to each figure and never to matplotlib itself."""

from __future__ import annotations

from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart under colour blindness.
COLORS = {
    "train": "#0072B2",
    "cv": "#D55E00",
    "test": "#009E73",
    "model": "#222222",
    "truth": "#777777",
    "accent": "#CC79A7",
    "gold": "#E69F00",
    "sky": "#56B4E9",
}
PARTS: dict[str, dict[str, Any]] = {
    "train": {"color": COLORS["train"], "linestyle": "--", "marker": "o", "gid": "train"},
    "cv": {"color": COLORS["cv"], "linestyle": "-", "marker": "s", "gid": "cv"},
    "test": {"color": COLORS["test"], "linestyle": "-.", "marker": "^", "gid": "test"},
}
"""Keywords for `ax.plot`. The `gid` lets an explorer hide one part of a picture."""


def literal(text: object) -> str:
    """`text` for matplotlib to show as typed, not as a formula."""
    return str(text).replace("$", r"\$")


def dress(ax: Axes) -> Axes:
    """Give `ax` a light frame, and type that can be read on a projector."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize=11)
    for label in (ax.xaxis.label, ax.yaxis.label):
        label.set_fontsize(12)
    return ax


def panels(count: int = 1, *, size: tuple[float, float] | None = None, kept: bool = True) -> Any:
    """New axes in the workbook's style: one, or a row of them.

    With ``kept=False`` pyplot never hears of the figure, so nothing shows or holds it.
    """
    how: Any = {"figsize": size or (6.4 if count == 1 else 9.6, 3.8), "layout": "constrained"}
    if kept:
        from matplotlib import pyplot

        figure = pyplot.figure(**how)
    else:
        from matplotlib.figure import Figure

        figure = Figure(**how)
    row = [dress(figure.add_subplot(1, count, i + 1)) for i in range(count)]
    return row[0] if count == 1 else row


def legend(ax: Axes) -> None:
    """Name the labelled marks above `ax`, where they cover nothing.

    An explorer draws its own legends once, which is far quicker than at every step.
    """
    if ax.get_gid() != "explorer" and ax.get_legend_handles_labels()[0]:
        ax.legend(
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=4 if len(ax.figure.axes) == 1 else 3,
            frameon=False,
            fontsize=11,
            borderaxespad=0.1,
            columnspacing=1.2,
        )


def png(figure: Figure, dpi: float = 200) -> bytes:
    """The figure as a small PNG, at twice the screen's density."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    figure.set_dpi(dpi)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return encode(np.asarray(canvas.buffer_rgba()), effort=6)


def encode(pixels: Any, effort: int = 1) -> bytes:
    """RGBA pixels as a palette PNG, which is several times smaller and quicker than a full one."""
    from PIL import Image

    # Without alpha the octree is fine enough to tell pale tints from white.
    opaque = Image.frombytes("RGB", pixels.shape[1::-1], pixels, "raw", "RGBX")
    # A ninth of the pixels is enough to choose the colours by.
    few = opaque.resize((-(-opaque.width // 3), -(-opaque.height // 3)), Image.Resampling.NEAREST)
    colours = few.quantize(256, Image.Quantize.FASTOCTREE)
    # The octree averages each cell's colours, which would turn the white page faintly grey.
    palette = np.reshape(colours.getpalette("RGB") or [], (-1, 3))
    palette[palette.min(axis=1) >= 248] = 255
    colours.putpalette(palette.astype(np.uint8).tobytes())
    image = opaque.quantize(palette=colours, dither=Image.Dither.NONE)
    out = BytesIO()
    image.save(out, "png", compress_level=effort)
    return out.getvalue()
