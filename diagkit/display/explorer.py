"""An explorer: a function that draws, and the controls whose values it is given."""

from typing import Any

from diagkit.display.bundle import Bundle, widget_bundle
from diagkit.display.drawing import Drawing


class Explorer(Drawing):
    """A picture that follows its controls. It is live when it is the value of a notebook cell.

    Parameters
    ----------
    draw : function
        ``draw(*axes, **values)`` draws on matplotlib axes, and returns a caption: the key numbers
        in a sentence. Frames are kept, so the same values must always give the same picture.
    title : str
    panels : int
        How many axes `draw` is given, side by side: 1 to 3.
    presets : mapping, optional
        For each button's text, the values that it sets. Other controls return to their start.
    **controls : Slider, Choice, Toggle or Redraw
        Each under the name of its parameter in `draw`.

    Examples
    --------
    >>> from diagkit import Slider
    >>> def power(ax, n):
    ...     ax.plot([0, 1, 2], [0, 1, 2**n])
    ...     return f"2 to the power {n} is {2**n}."
    >>> Explorer(power, title="Powers", n=Slider("n", range(6), 1)).frame(n=3).caption
    '2 to the power 3 is 8.'
    """

    def __repr__(self) -> str:
        return f"<Explorer {self.title!r} of {', '.join(self.controls)}>"

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        from diagkit.display.panel import Panel  # only a notebook needs ipywidgets

        frame, panel = self.frame(), Panel(self)
        panel.take_this_cell()
        width = self.canvas.width
        return widget_bundle(panel.box, still=frame.png, width=width, text=frame.caption)
