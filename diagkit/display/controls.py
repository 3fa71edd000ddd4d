"""What a reader can change in an explorer. A control is a description, and holds no state."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from diagkit.errors import InputError

MOST_VALUES = 1000
MOST_LISTED = 20
"""How many of the values an error message names."""
ROUNDING = 1e-9
"""Two floats that differ by no more than this share are one value."""


def _name(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.4g}"


class Control:
    """A label, the values on offer with their `names`, and the value to `start` from."""

    values: Sequence[Any]

    def __init__(self, label: str, values: Iterable[Any], start: Any = None) -> None:
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise InputError(f"{label!r} needs a list of values, not {values!r}.")
        given = list(islice(values, MOST_VALUES + 1))
        if not 0 < len(given) <= MOST_VALUES:
            raise InputError(f"{label!r} needs from 1 to {MOST_VALUES:,} values.")
        given = [each.item() if isinstance(each, np.generic) else each for each in given]
        self.label = str(label)
        self.names = [_name(each) for each in given]
        self.values = tuple(values.values() if isinstance(values, Mapping) else given)
        self.start = self.values[0 if start is None else self.position(start)]

    def position(self, value: Any) -> int:
        """Where `value` is among the values. Floats need only agree to rounding."""
        for position, each in enumerate(self.values):
            if each is value:
                return position
        for position, each in enumerate(self.values):
            if isinstance(each, float) and isinstance(value, float):
                if abs(each - value) <= ROUNDING * abs(each):
                    return position
            elif np.array_equal(each, value):
                return position
        offered = ", ".join(map(repr, self.values[:MOST_LISTED]))
        if len(self.values) > MOST_LISTED:
            offered += ", …"
        raise InputError(f"{self.label!r} has no value {value!r}. Choose from {offered}.")


class Slider(Control):
    """A slider along `values`: a list, or a dict from the text shown to the value.

    Examples
    --------
    >>> Slider("λ", [0, 0.01, 10.24], start=0.01).names
    ['0', '0.01', '10.24']
    """


class Choice(Control):
    """A menu of `options`: a list, or a dict from the text shown to the value.

    Examples
    --------
    >>> Choice("hidden layers", {"one": (8,), "two": (8, 8)}).start
    (8,)
    """

    def __init__(self, label: str, options: Iterable[Any], start: Any = None) -> None:
        super().__init__(label, options, start)


class Toggle(Control):
    """A tick box, whose value is True or False.

    Examples
    --------
    >>> Toggle("shuffle", on=True).start
    True
    """

    def __init__(self, label: str, on: bool = False) -> None:
        super().__init__(label, [False, True], bool(on))


class Redraw(Control):
    """A button whose value is a seed: 0, and one more at each press.

    Examples
    --------
    >>> Redraw().label
    'Another draw'
    """

    def __init__(self, label: str = "Another draw") -> None:
        super().__init__(label, range(MOST_VALUES))
