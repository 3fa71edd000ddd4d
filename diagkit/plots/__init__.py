"""Pictures. Each function draws what it is handed on `ax`, or on new axes, and returns them."""

from diagkit.plots.advice import forecast, gains
from diagkit.plots.errors import bars, curve, intervals, level
from diagkit.plots.fits import boundary, fit, grid, points
from diagkit.plots.style import COLORS, PARTS, legend, literal, panels
from diagkit.wording import number

__all__ = [
    "COLORS",
    "PARTS",
    "bars",
    "boundary",
    "curve",
    "fit",
    "forecast",
    "gains",
    "grid",
    "intervals",
    "legend",
    "level",
    "literal",
    "number",
    "panels",
    "points",
]
