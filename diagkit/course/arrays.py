"""Checking arrays, and drawing random ones."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from diagkit.errors import InputError, whole

Array: TypeAlias = NDArray[Any]
HUGE = 1e100
"""Beyond this a number counts as infinite, since its powers would be."""


def generator(seed: int, *purpose: int) -> np.random.Generator:
    """Random numbers for one purpose, which owe nothing to those for another."""
    return np.random.default_rng([whole("seed", seed, 0), *purpose])


def as_rows(X: Any, name: str = "X") -> Array:
    """`X` as floats of shape (rows, columns). A plain list of numbers is one column."""
    try:
        array = np.asarray(X, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold numbers, as many in each row.") from None
    if array.ndim not in (1, 2):
        raise InputError(f"{name} has shape {array.shape}. It must be rows × columns.")
    return array[:, None] if array.ndim == 1 else array


def as_column(values: Any, name: str, rows: int) -> Array:
    """`values` as a flat array, with one for each row."""
    array = np.asarray(values)
    if array.ndim == 0 or array.shape[1:] not in ((), (1,)):
        raise InputError(f"{name} has shape {array.shape}. It must be one column, a value a row.")
    if len(array) != rows:
        raise InputError(f"X has {rows} rows but {name} has {len(array)}. They must match.")
    return array.ravel()


def refuse_infinite(X: Array, names: Sequence[Any] | None = None) -> None:
    """Raise an error that names the first column with an infinite value."""
    infinite = np.abs(X) > HUGE
    if infinite.any():
        row, column = np.argwhere(infinite)[0]
        name = column if names is None else repr(names[column])
        raise InputError(
            f"Column {name} has an infinite value in row {row}. Replace it, or mark it as missing."
        )


def numbered(labels: Array) -> Array:
    """0 for each label that equals the first, 1 for the next new one, and so on.

    Examples
    --------
    >>> numbered(np.array(["b", "a", "b", "c"]))
    array([0, 1, 0, 2])
    """
    seen: dict[Any, int] = {}
    return np.array([seen.setdefault(label, len(seen)) for label in labels.tolist()])
