"""Examples to learn from: a table of columns, and a target for each row."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from diagkit.data.columns import (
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
        For ordered rows, when each was recorded. Rows that share a time are never split.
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
        labels, mended = mend_numbers(one_column(y, "y", rows), target or "y")
        if task == "classification":
            labels, mended = one_column(y, "y", rows), []
        for j in np.flatnonzero([t.kind == "O" for t in getattr(X, "dtypes", [])]):
            column, said = mend_numbers(X.iloc[:, j], X.columns.tolist()[j])
            X.isetitem(j, column)
            mended += said
        refuse_infinite(X)
        known = labels.notna().to_numpy()
        if not known.any():
            raise InputError("Every target is missing. Choose a column that has values.")
        values, self.task, assumed = read_target(labels[known], task)
        if not known.all():
            assumed.insert(0, f"Left out {count(rows - len(values), 'row')} without a target.")
        self.X, self.y = take(X, np.flatnonzero(known)), values
        self.groups = None if groups is None else _groups(one_column(groups, "groups", rows)[known])
        self.ordered = bool(ordered)
        self.times = None if times is None else one_column(times, "times", rows)[known].to_numpy()
        self.target = target or (labels.name if isinstance(labels.name, str) else "y")
        self.notes = (*notes, *mended, *assumed)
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
        groups = None if self.groups is None else self.groups[rows]
        part = self._like(take(self.X, rows), self.y[rows], groups)
        part.times = None if self.times is None else self.times[rows]
        return part

    def with_columns(self, X: Any) -> Dataset:
        """The same rows and target, described by the columns of `X`.

        Examples
        --------
        >>> cars = Dataset({"weight": [9, 7, 8], "year": [70, 75, 80]}, [18.0, 25.5, 31.0])
        >>> cars.with_columns(cars.X[["weight"]]).names
        ['weight']
        """
        return self._like(Dataset(X, self.y, task=self.task).X, self.y, self.groups)

    def to_frame(self) -> pd.DataFrame:
        """The columns, then the target."""
        frame = pd.DataFrame(self.X).set_axis(self.names, axis=1).reset_index(drop=True)
        return pd.concat([frame, pd.Series(self.y, name=self.target)], axis=1)

    def _like(self, X: Table, y: Array, groups: Array | None) -> Dataset:
        other = object.__new__(Dataset)
        other.X, other.y, other.groups, other.notes = X, y, groups, self.notes
        other.task, other.ordered, other.target = self.task, self.ordered, self.target
        other.times = self.times
        return other


def _groups(labels: pd.Series) -> Array:
    if labels.isna().any():
        raise InputError(f"The group is missing in {labels.isna().sum()} rows. Give each one.")
    return labels.to_numpy(copy=True)


def count(number: int, noun: str) -> str:
    """A number with its noun: '1 row', '2 classes'."""
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def stack(parts: Sequence[Dataset]) -> Dataset:
    """The rows of several data sets with the same columns, one after another."""
    first, tables = parts[0], [part.X for part in parts]
    if isinstance(first.X, pd.DataFrame):
        X = pd.concat([pd.DataFrame(each).set_axis(first.X.columns, axis=1) for each in tables])
    else:
        X = np.concatenate(tables)
    groups = [part.groups for part in parts if part.groups is not None]
    y = np.concatenate([part.y for part in parts])
    return first._like(X, y, np.concatenate(groups) if len(groups) == len(parts) else None)
