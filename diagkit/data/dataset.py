"""Examples to learn from: a table of columns, and a target for each row."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from diagkit.data.columns import (
    MANY_VALUES,
    Array,
    Table,
    Task,
    as_table,
    first_word,
    mend_numbers,
    one_column,
    read_target,
    refuse_infinite,
    take,
)
from diagkit.data.copies import originals
from diagkit.data.labels import matched
from diagkit.errors import InputError

MAX_ROWS = 2_000_000
MAX_COLUMNS = 10_000
MAX_CLASSES = 200


class Dataset:
    """Rows of features, each with a target. Rows are matched by position, and are copied.

    Parameters
    ----------
    X : array, list or DataFrame
        A row for each example. Text columns and missing values are welcome.
    y : array, list or Series
        The target. Rows without one are left out, with a note.
    task : {"regression", "classification"}, optional
        By default text, booleans or two distinct values mean classification.
    groups : array, optional
        A label for each row. Rows that share one are never split between train and cv.
    ordered : bool
        The rows run from past to future, so a model is only scored on rows after its own.
    times : array, optional
        For ordered rows, when each was recorded. Rows that share a time are never split. By
        default, a column of dates that rises with the rows.
    target : str, optional
        The target's name in pictures and reports. By default, the name that `y` carries.
    notes : sentences
        What was dropped or assumed on the way here.

    Examples
    --------
    >>> Dataset([[1, 5], [2, 3], [3, 8]], ["no", "yes", "no"])
    Dataset: 3 rows, 2 columns; classification of y (2 classes)
    """

    X: Table
    y: Array
    task: Task
    groups: Array | None
    ordered: bool
    times: Array | None
    target: str
    notes: tuple[str, ...]
    _all_classes: Array | None
    """Those of the whole table, which a part of it may lack."""

    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        task: str | None = None,
        groups: Any = None,
        ordered: bool = False,
        times: Any = None,
        target: str | None = None,
        notes: Iterable[str] = (),
    ) -> None:
        X = as_table(X)
        rows, columns = X.shape
        if not rows or not columns:
            raise InputError(f"X is empty ({rows} rows, {columns} columns). It needs one of each.")
        if rows > MAX_ROWS or columns > MAX_COLUMNS:
            raise InputError(
                f"X has {rows:,} rows and {columns:,} columns; the limits are {MAX_ROWS:,} and "
                f"{MAX_COLUMNS:,}. Use a random sample of the rows, or fewer columns."
            )
        labels, mended = one_column(y, "y", X), list[str]()
        if task != "classification":
            labels, mended = mend_numbers(labels, target or "y", 1 if task else MANY_VALUES)
        for j in np.flatnonzero([t.kind == "O" for t in getattr(X, "dtypes", [])]):
            column, said = mend_numbers(X.iloc[:, j], X.columns.tolist()[j])
            # A few values may be codes, which a user's Pipeline expects to get as text.
            if said and column.nunique() >= MANY_VALUES:
                X.isetitem(j, column)
                mended += said
            elif said:
                mended.append(
                    f"Column {X.columns.tolist()[j]!r} holds digits as text. diagkit's own models "
                    "read them as numbers, unless the column has the type 'category'."
                )
        refuse_infinite(X)
        known = labels.notna().to_numpy()
        if not known.any():
            raise InputError("Every target is missing. Choose a column that has values.")
        values, self.task, assumed = read_target(labels[known], task)
        if not known.all():
            assumed.insert(0, f"Left out {count(rows - len(values), 'row')} without a target.")
        self.X, self.y = take(X, np.flatnonzero(known)), values
        self.groups = None if groups is None else _complete(groups, "groups", X, known)
        self.times = None if times is None else _complete(times, "times", X, known)
        self.ordered = bool(ordered) or times is not None
        if self.times is None and self.ordered:
            self.times = _dates(self.X)
        elif self.times is not None and (self.times[1:] < self.times[:-1]).any():
            raise InputError("times must run from past to future. Sort the rows by them first.")
        self.target = target or (labels.name if isinstance(labels.name, str) else "y")
        self.notes = (*notes, *mended, *assumed)
        self._all_classes = self.classes if self.task == "classification" else None
        if self.task == "classification" and len(self.classes) > MAX_CLASSES:
            raise InputError(
                f"The target has {len(self.classes):,} classes; the limit is {MAX_CLASSES}. If it "
                f"is a quantity, make numbers of values such as {first_word(labels[known])!r}."
            )

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        classes = f" ({count(len(self.classes), 'class')})" if self.task != "regression" else ""
        shape = f"{count(len(self), 'row')}, {count(self.X.shape[1], 'column')}"
        return "\n".join([f"Dataset: {shape}; {self.task} of {self.target}{classes}", *self.notes])

    @cached_property
    def classes(self) -> Array:
        """The target's distinct values, sorted."""
        return np.sort(pd.unique(self.y))

    @cached_property
    def codes(self) -> Array:
        """Each row's position in `classes`."""
        return pd.Index(self.classes).get_indexer(self.y)

    @cached_property
    def originals(self) -> Array | None:
        """For each row, the position of the row that it copies, or its own; None if none copies."""
        named = isinstance(self.X, pd.DataFrame)
        columns = [each.to_numpy() for _, each in self.X.items()] if named else list(self.X.T)
        return originals(columns, self.truth)

    @cached_property
    def kin(self) -> Array | None:
        """A number for each row, shared by those that must stay together: a group, or copies."""
        if self.groups is None:
            return self.originals
        group = kin = pd.factorize(self.groups)[0]
        while self.originals is not None and (kin != kin[self.originals]).any():
            for shared in (self.originals, group):  # a copy in another group joins the two
                lowest = np.full(len(self), len(self))
                np.minimum.at(lowest, shared, kin)
                kin = lowest[shared]
        return kin

    @property
    def truth(self) -> Array:
        """What predictions are compared with: the target, or for classes its codes."""
        return self.y if self.task == "regression" else self.codes

    @property
    def names(self) -> list[str]:
        """The columns' names: their own, or x1, x2, …"""
        if isinstance(self.X, pd.DataFrame):
            return [str(name) for name in self.X.columns]
        return [f"x{j + 1}" for j in range(self.X.shape[1])] if self.X.shape[1] > 1 else ["x"]

    def take(self, rows: Any) -> Dataset:
        """The chosen rows: positions, a slice or a mask.

        Examples
        --------
        >>> Dataset([1, 2, 3], [1.5, 2.5, 3.5]).take(slice(2)).y
        array([1.5, 2.5])
        """
        rows = np.arange(len(self))[rows]
        if not len(rows):
            raise InputError("That part has no rows. Choose at least one.")
        columns = {name: getattr(self, name) for name in ("y", "groups", "times")}
        chosen = {name: each[rows] for name, each in columns.items() if each is not None}
        return self._like(X=take(self.X, rows), **chosen)

    def with_columns(self, X: Any) -> Dataset:
        """The same rows and target, described by the columns of `X`.

        Examples
        --------
        >>> cars = Dataset({"weight": [9, 7, 8], "year": [70, 75, 80]}, [18.0, 25.5, 31.0])
        >>> cars.with_columns(cars.X[["weight"]]).names
        ['weight']
        """
        return self._like(X=Dataset(X, self.y, task=self.task).X)

    def to_frame(self) -> pd.DataFrame:
        """The columns, then the target."""
        frame = pd.DataFrame(self.X).set_axis(self.names, axis=1).reset_index(drop=True)
        return pd.concat([frame, pd.Series(self.y, name=self.target)], axis=1)

    def with_classes(self, known: Array, where: str) -> Dataset:
        """The same rows, with their classes written as the `known` ones are."""
        y = matched(self.y, known, self._all_classes, where)
        return self._like(y=y, task="classification")

    def _like(self, **changed: Any) -> Dataset:
        other = object.__new__(Dataset)
        vars(other).update(
            {name: getattr(self, name) for name in Dataset.__annotations__}, **changed
        )
        return other


def _complete(values: Any, name: str, X: Table, rows: Array) -> Array:
    column = one_column(values, name, X)[rows].infer_objects()
    if column.isna().any():
        raise InputError(f"{name} is missing in {count(column.isna().sum(), 'row')}. Fill it in.")
    return column.to_numpy(copy=True)


def _dates(X: Table) -> Array | None:
    """The first column of dates that rises with the rows."""
    for _, column in X.items() if isinstance(X, pd.DataFrame) else ():
        if column.dtype.kind == "M" and column.is_monotonic_increasing and column.nunique() > 1:
            return column.to_numpy()
    return None


def count(number: int, noun: str) -> str:
    """A number with its noun: '1 row', '2 classes'."""
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def stack(parts: Sequence[Dataset]) -> Dataset:
    """The rows of several data sets with the same columns, one after another."""
    first, tables = parts[0], [part.X for part in parts]
    if isinstance(first.X, pd.DataFrame):
        X = pd.concat([pd.DataFrame(each).set_axis(first.X.columns, axis=1) for each in tables])
        for j in np.flatnonzero(first.X.dtypes == "category"):
            if X.dtypes.iloc[j] != "category":  # the parts listed different categories
                X.isetitem(j, X.iloc[:, j].astype("category"))
    else:
        X = np.concatenate(tables)
    joined = {}
    for name in ("y", "groups", "times"):
        each = [getattr(part, name) for part in parts]
        joined[name] = None if any(values is None for values in each) else np.concatenate(each)
    return first._like(X=X, **joined)
