"""The band with which every explorer shows where its main control stands on a curve."""

from matplotlib.axes import Axes

from diagkit import plots


def mark_setting(ax: Axes, x: float) -> None:
    ax.axvline(x, color=plots.COLORS["model"], linewidth=10, alpha=0.12)
