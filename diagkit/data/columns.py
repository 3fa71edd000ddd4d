"""Turning what a user passes into a table and a target."""

from __future__ import annotations

from decimal import Decimal
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from diagkit.errors import InputError, unknown

Array: TypeAlias = NDArray[Any]
Table: TypeAlias = Any
"""A DataFrame, or an array of shape (rows, columns)."""
Task = Literal["regression", "classification"]
HUGE = 1e100
"""Beyond this a number counts as infinite, since its powers would be."""
MANY_VALUES, STRAY = 21, 0.05
"""Text with this many values, of which all but this share are numbers, is surely a quantity."""


def as_table(X: Any, name: str = "X") -> Table:
    """`X` as a DataFrame or, if it holds only unnamed numbers, as a 2-D array of floats."""
    if isinstance(X, pd.Series | dict):
        X = pd.DataFrame(X)
    if isinstance(X, pd.DataFrame):
        return _typed(X)
    if hasattr(X, "toarray"):
        raise InputError(f"{name} is sparse, which is not supported. Pass {name}.toarray().")
    try:
        array = np.asarray(X)
    except ValueError:
        raise InputError(f"The rows of {name} differ in length. Give each all columns.") from None
    if array.ndim not in (1, 2):
        raise InputError(f"{name} has shape {array.shape}. It must be rows × columns.")
    if array.dtype.kind == "c":
        raise InputError(f"Complex data not supported: split {name} into real columns.")
    if array.dtype.kind in "biuf":
        return np.asarray(array[:, None] if array.ndim == 1 else array, dtype=float)
    # Going through objects keeps the numbers in a list of mixed rows from becoming text.
    mixed = array if array.dtype.kind in "mM" else np.asarray(X, dtype=object)
    return _typed(pd.DataFrame(mixed))


def _typed(X: pd.DataFrame) -> pd.DataFrame:
    """A copy of `X`, in which numbers and dates that were held as objects have their own types."""
    X = X.infer_objects()
    for j in np.flatnonzero([dtype == np.dtype(object) for dtype in X.dtypes]):
        X.isetitem(j, _typed_column(X.iloc[:, j]))
    return X


def _typed_column(column: pd.Series) -> pd.Series:
    held = pd.api.types.infer_dtype(column)
    if held in ("date", "datetime"):
        return pd.to_datetime(column, utc=True).dt.tz_localize(None)
    if held == "timedelta":
        return pd.to_timedelta(column)
    if held not in ("string", "boolean", "empty") and all(
        isinstance(each, Real | Decimal) for each in column.dropna()
    ):
        return column.where(column.notna(), np.nan).astype(float)
    return column


def take(X: Table, rows: Any) -> Table:
    """The rows of a table, by position."""
    return X.iloc[rows] if isinstance(X, pd.DataFrame) else X[rows]


def in_order(X: Table, names: Any) -> Table:
    """`X` with its columns in the order of `names`, those that a model was trained on.

    Columns that are only numbered, on either side, are matched by position.
    """
    names = pd.Index(names)
    if not isinstance(X, pd.DataFrame) or X.columns.equals(names):
        return X
    if names.is_unique and len(names) == X.shape[1] and names.isin(X.columns).all():
        return X[names]
    if any(each.equals(pd.RangeIndex(len(each))) for each in (names, X.columns)):
        return X
    missing, new = names.difference(X.columns, sort=False), X.columns.difference(names, sort=False)
    raise InputError(
        f"The columns are not those of training. Missing: {missing.tolist()[:10]}. "
        f"New: {new.tolist()[:10]}. Give the same columns everywhere."
    )


def refuse_infinite(X: Table) -> None:
    """Raise an error that names the first column with an infinite value."""
    numbers = X.select_dtypes("floating") if isinstance(X, pd.DataFrame) else X
    infinite = np.abs(np.asarray(numbers, dtype=float)) > HUGE
    if infinite.any():
        row, column = np.argwhere(infinite)[0]
        name = repr(numbers.columns.tolist()[column]) if numbers is not X else column
        raise InputError(
            f"Column {name} has an infinite value in row {row}. Replace it, or mark it as missing."
        )


def one_column(values: Any, name: str, X: Table) -> pd.Series:
    """A value for each row of `X`."""
    array = values if isinstance(values, pd.Series | pd.DataFrame) else np.asarray(values, object)
    if array.ndim == 0 or array.shape[1:] not in ((), (1,)):
        raise InputError(f"{name} has shape {array.shape}. It must be one column, a value a row.")
    if len(array) != len(X):
        raise InputError(f"X has {len(X)} rows but {name} has {len(array)}. They must match.")
    refuse_reordered(X, values, name)
    source = values if isinstance(values, np.ndarray) else array
    return pd.DataFrame(source).iloc[:, 0].reset_index(drop=True)


def refuse_reordered(X: Table, other: Any, name: str) -> None:
    """Rows are matched by position, so refuse an index that says that they should not be."""
    if not (isinstance(X, pd.DataFrame) and isinstance(other, pd.Series | pd.DataFrame)):
        return
    ours, theirs = X.index, other.index
    if ours.equals(theirs):
        return
    same_rows = ours.isin(theirs).all() and theirs.isin(ours).all()
    if same_rows or not (ours.is_monotonic_increasing or theirs.is_monotonic_increasing):
        cause = "has the rows in another order than" if same_rows else "names other rows than"
        raise InputError(
            f"The index of {name} {cause} that of X. To match them by index, pass "
            f"{name}.loc[X.index]. If they already match by position, pass {name}.to_numpy()."
        )


def read_target(y: pd.Series, task: str | None) -> tuple[Array, Task, list[str]]:
    """The target's values and task, with a sentence for what was assumed."""
    if task not in (None, "regression", "classification"):
        raise unknown("task", task, ["regression", "classification"])
    if y.dtype.kind in "mMc":
        raise InputError("The target holds dates or complex numbers. Turn it into real numbers.")
    values = y.to_numpy()
    if values.dtype.kind in "OU":
        values = _typed_column(y.astype(object)).infer_objects().to_numpy()
    if values.dtype.kind not in "biuf":
        if task == "regression":
            raise InputError(f"Regression needs numbers, but the target holds {first_word(y)!r}.")
        labels = y.astype(str).to_numpy(dtype=object)
        return labels, "classification", _spellings(labels)
    if (np.abs(values * 1.0) > HUGE).any():
        raise InputError("The target has an infinite value. Replace it, or leave its row out.")
    distinct = np.unique(values)
    integral = bool((distinct == np.round(distinct * 1.0)).all())
    two = len(distinct) == 2 or values.dtype.kind == "b"
    if task == "classification" or (task is None and two):
        return values.copy(), "classification", []
    few = task is None and integral and 2 < len(distinct) <= 10
    note = (
        f"The target has only {len(distinct)} whole values, {distinct[0]:g} to {distinct[-1]:g}, "
        'and is treated as a quantity. If they name classes, set the task to "classification".'
    )
    return values.astype(float), "regression", [note] if few else []


def first_word(y: pd.Series) -> object:
    """A value that is no number, or else the first."""
    return y.iloc[int(pd.to_numeric(y, errors="coerce").isna().to_numpy().argmax())]


def mend_numbers(column: pd.Series, name: object, least: int = 1) -> tuple[pd.Series, list[str]]:
    """Numbers that are held as text, in at least so many ways, made numbers again; and a note.

    Among many numbers a stray word, such as "n/a", counts as missing. Codes stay text: those with
    leading zeros or very many digits, those such as 1.1 and 1.10, and those typed as a category.
    """
    if not pd.api.types.is_string_dtype(column.dtype):
        return column, []
    head = column.dropna().iloc[:2000].astype(str).str.strip()
    stray = STRAY if head.nunique() >= MANY_VALUES else 0
    if head.nunique() < least or pd.to_numeric(head, errors="coerce").isna().mean() > stray:
        return column, []
    text = column.astype(str).str.strip().where(column.notna())
    numbers = pd.to_numeric(text, errors="coerce").astype(float)
    words = text[numbers.isna() & text.notna()]
    merges = not stray and numbers.nunique() < text.nunique()
    if len(words) > stray * len(column) or merges or text.str.match(r"0\d|\d{16}", na=False).any():
        return column, []
    gaps = f" Words such as {words.iloc[0]!r} count as missing." if len(words) else ""
    return numbers, [f"Read the text in {name!r} as numbers.{gaps}"]


def _spellings(labels: Array) -> list[str]:
    """A sentence if two classes differ only in spaces or letter case."""
    seen: dict[str, str] = {}
    for label in pd.unique(labels):
        if len(label) > 1 and (first := seen.setdefault(label.strip().casefold(), label)) != label:
            return [
                f"{first!r} and {label!r} count as two classes. If they are one, spell it alike."
            ]
    return []
