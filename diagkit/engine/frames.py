"""Tidying what a user passes as a table: DataFrames, text, dates and gaps."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from diagkit.course import Array, Dataset, arrays
from diagkit.course.dataset import Table, refuse_size, take
from diagkit.errors import InputError
from diagkit.wording import count

MANY_VALUES, STRAY = 21, 0.05
"""Text with this many values, of which all but this share are numbers, is surely a quantity."""


def tidy(
    X: Any, y: Any, groups: Any, times: Any, target: str | None, task: str | None, ordered: bool
) -> tuple[Table, Array, Array | None, Array | None, str | None, list[str]]:
    """A Dataset's X, y, groups, times and target name, for the rows with a target; and notes."""
    X = as_table(X)
    refuse_size(X)
    y, notes = one_column(y, "y", X), list[str]()
    if task != "classification":
        y, notes = mend_numbers(y, target or "y", 1 if task else MANY_VALUES)
    if isinstance(X, pd.DataFrame):
        notes += _mend_columns(X)
    refuse_infinite(X)
    known = y.notna().to_numpy()
    if not known.any():
        raise InputError("Every target is missing. Choose a column that has values.")
    if not known.all():
        notes.append(f"Left out {count((~known).sum(), 'row')} without a target.")
    values = _target(y[known])
    if values.dtype == object:
        notes += _spellings(values)
    groups, times = _complete(groups, "groups", X, known), _complete(times, "times", X, known)
    X = take(X, np.flatnonzero(known))
    if times is None and ordered:
        times = _dates(X)
    return X, values, groups, times, target or (y.name if isinstance(y.name, str) else None), notes


def as_table(X: Any, name: str = "X") -> Table:
    """`X` as a DataFrame or, if it holds only unnamed numbers, as a 2-D array of floats."""
    X = _from_polars(X)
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


def _from_polars(values: Any) -> Any:
    """A polars frame or series as pandas has it. Its own `to_pandas` would need pyarrow."""
    if not type(values).__module__.startswith("polars"):
        return values
    if hasattr(values, "collect"):
        values = values.collect()
    if hasattr(values, "get_columns"):
        return pd.DataFrame({each.name: _from_polars(each) for each in values.get_columns()})
    column = pd.Series(values.to_numpy(), name=values.name or None)
    return column.astype("category") if hasattr(values.dtype, "categories") else column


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
    if isinstance(X, pd.DataFrame):
        numbers = X.select_dtypes("floating")
        arrays.refuse_infinite(np.asarray(numbers, dtype=float), numbers.columns.tolist())
    else:
        arrays.refuse_infinite(X)


def one_column(values: Any, name: str, X: Table) -> pd.Series:
    """A value for each row of `X`."""
    values = _from_polars(values)
    if not isinstance(values, pd.Series | pd.DataFrame | np.ndarray):
        values = np.asarray(values, dtype=object)
    arrays.as_column(values, name, len(X))
    refuse_reordered(X, values, name)
    return pd.DataFrame(values).iloc[:, 0].reset_index(drop=True)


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


def _target(y: pd.Series) -> Array:
    """The target as numbers, booleans or words."""
    if y.dtype.kind in "mMc":
        raise InputError("The target holds dates or complex numbers. Turn it into real numbers.")
    values = y.to_numpy()
    if values.dtype.kind in "OU":
        values = _typed_column(y.astype(object)).infer_objects().to_numpy()
    return values if values.dtype.kind in "biuf" else y.astype(str).to_numpy(dtype=object)


def _complete(values: Any, name: str, X: Table, rows: Array) -> Array | None:
    if values is None:
        return None
    column = one_column(values, name, X)[rows].infer_objects()
    if column.isna().any():
        raise InputError(f"{name} is missing in {count(column.isna().sum(), 'row')}. Fill it in.")
    return column.to_numpy()


def _dates(X: Table) -> Array | None:
    """The first column of dates that rises with the rows."""
    for _, column in X.items() if isinstance(X, pd.DataFrame) else ():
        if column.dtype.kind == "M" and column.is_monotonic_increasing and column.nunique() > 1:
            return column.to_numpy()
    return None


def _mend_columns(X: pd.DataFrame) -> list[str]:
    """Make numbers of the columns that hold them as text, in place, and say so."""
    notes = []
    for j in np.flatnonzero([dtype.kind == "O" for dtype in X.dtypes]):
        name = X.columns.tolist()[j]
        column, said = mend_numbers(X.iloc[:, j], name)
        if said and column.nunique() >= MANY_VALUES:
            X.isetitem(j, column)
            notes += said
        elif said:  # a few values may be codes, which a user's Pipeline expects to get as text
            notes.append(
                f"Column {name!r} holds digits as text. diagkit's own models read them as numbers, "
                "unless the column has the type 'category'."
            )
    return notes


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


def stack(tables: Sequence[Table]) -> pd.DataFrame:
    """The rows of tables one after another, under the first's column names."""
    first = tables[0]
    X = pd.concat([pd.DataFrame(each).set_axis(first.columns, axis=1) for each in tables])
    for j in np.flatnonzero((first.dtypes == "category") & (X.dtypes != "category")):
        X.isetitem(j, X.iloc[:, j].astype("category"))  # the tables listed different categories
    return X


def to_frame(data: Dataset) -> pd.DataFrame:
    frame = pd.DataFrame(data.X).set_axis(data.names, axis=1).reset_index(drop=True)
    return pd.concat([frame, pd.Series(data.y, name=data.target)], axis=1)
