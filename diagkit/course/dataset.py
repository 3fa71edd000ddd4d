"""Examples to learn from: a table of columns, and a target for each row."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from diagkit.course.arrays import HUGE, Array, as_column, as_rows, numbered, refuse_infinite
from diagkit.course.copies import originals
from diagkit.errors import InputError, unknown
from diagkit.lookup import late
from diagkit.wording import count

Table: TypeAlias = Any
"""A DataFrame, or an array of shape (rows, columns)."""
Task = Literal["regression", "classification"]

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
    guessed: bool
    """The task was judged by the target, so a classifier may overrule it."""
    groups: Array | None
    ordered: bool
    times: Array | None
    target: str
    notes: tuple[str, ...]
    all_classes: Array | None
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
        if task not in (None, *get_args(Task)):
            raise unknown("task", task, get_args(Task))
        if not (_plain(X) and _plain(y) and groups is None and times is None):
            with suppress(ImportError):  # without pandas, arrays are taken as they are
                tidy = late("engine.frames.tidy")
                X, y, groups, times, target, said = tidy(X, y, groups, times, target, task, ordered)
                notes = (*notes, *said)
        if not is_frame(X):
            X = np.array(as_rows(X))
            refuse_size(X)
            refuse_infinite(X)
        self.X, self.target = X, target or "y"
        self.y, self.task, assumed = _read_target(as_column(y, "y", len(X)), task)
        self.notes, self.guessed = (*notes, *assumed), task is None
        self.groups = None if groups is None else as_column(groups, "groups", len(X)).copy()
        self.times = None if times is None else as_column(times, "times", len(X)).copy()
        self.ordered = bool(ordered) or times is not None
        if self.times is not None and (self.times[1:] < self.times[:-1]).any():
            raise InputError("times must run from past to future. Sort the rows by them first.")
        self.all_classes = self.classes if self.task == "classification" else None
        if self.task == "classification" and len(self.classes) > MAX_CLASSES:
            raise InputError(
                f"The target has {len(self.classes):,} classes; the limit is {MAX_CLASSES}. If it "
                f"is a quantity, make numbers of values such as {_first_word(self.y)!r}."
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
        if self.y.dtype == object:  # sorting every word would be slow
            return np.array(sorted(set(self.y)), dtype=object)
        return np.unique(self.y)

    @cached_property
    def codes(self) -> Array:
        """Each row's position in `classes`."""
        return np.searchsorted(self.classes, self.y)

    @cached_property
    def originals(self) -> Array | None:
        """For each row, the position of the row that it copies, or its own; None if none copies."""
        if is_frame(self.X):
            return originals([column.to_numpy() for _, column in self.X.items()], self.truth)
        return originals(list(self.X.T), self.truth)

    @cached_property
    def kin(self) -> Array | None:
        """A number for each row, shared by those that must stay together: a group, or copies."""
        if self.groups is None:
            return self.originals
        group = kin = numbered(self.groups)
        while self.originals is not None and (kin != kin[self.originals]).any():
            for shared in (self.originals, group):  # a copy in another group joins the two
                lowest = np.full(len(self), len(self))
                np.minimum.at(lowest, shared, kin)
                kin = lowest[shared]
        return kin

    @property
    def units(self) -> int:
        """How many things there are to deal out: groups, or else rows."""
        return len(self) if self.groups is None else len(np.unique(np.asarray(self.kin)))

    @property
    def truth(self) -> Array:
        """What predictions are compared with: the target, or for classes its codes."""
        return self.y if self.task == "regression" else self.codes

    @property
    def names(self) -> list[str]:
        """The columns' names: their own, or x1, x2, …"""
        if is_frame(self.X):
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
        return self.changed(X=take(self.X, rows), **chosen)

    def with_columns(self, X: Any) -> Dataset:
        """The same rows and target, described by the columns of `X`.

        Examples
        --------
        >>> cars = Dataset({"weight": [9, 7, 8], "year": [70, 75, 80]}, [18.0, 25.5, 31.0])
        >>> cars.with_columns(cars.X[["weight"]]).names
        ['weight']
        """
        return self.changed(X=Dataset(X, self.y, task=self.task).X)

    def to_frame(self) -> Any:
        """A DataFrame of the columns, then the target."""
        return late("engine.frames.to_frame")(self)

    def changed(self, **fields: Any) -> Dataset:
        """A copy with other values in some fields, which are not checked."""
        other = object.__new__(Dataset)
        vars(other).update({name: getattr(self, name) for name in Dataset.__annotations__})
        vars(other).update(fields)
        return other


def stack(parts: Sequence[Dataset]) -> Dataset:
    """The rows of several data sets with the same columns, one after another."""
    tables = [part.X for part in parts]
    fields = {
        "X": late("engine.frames.stack")(tables) if is_frame(tables[0]) else np.vstack(tables)
    }
    for name in ("y", "groups", "times"):
        each = [getattr(part, name) for part in parts]
        fields[name] = None if any(values is None for values in each) else np.concatenate(each)
    return parts[0].changed(**fields)


def is_frame(X: Table) -> bool:
    return hasattr(X, "iloc")


def take(X: Table, rows: Any) -> Table:
    """The rows of a table, by position."""
    return X.iloc[rows] if is_frame(X) else X[rows]


def refuse_size(X: Table) -> None:
    rows, columns = X.shape
    if not rows or not columns:
        raise InputError(f"X is empty ({rows} rows, {columns} columns). It needs one of each.")
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        raise InputError(
            f"X has {rows:,} rows and {columns:,} columns; the limits are {MAX_ROWS:,} and "
            f"{MAX_COLUMNS:,}. Use a random sample of the rows, or fewer columns."
        )


def _plain(values: Any) -> bool:
    """Whether these are just numbers, with no names and no gaps."""
    if isinstance(values, np.ndarray | list | tuple | range):
        with suppress(ValueError):
            array = np.asarray(values)
            return array.dtype.kind in "biuf" and not np.isnan(array).any()
    return False


def _read_target(y: Array, task: str | None) -> tuple[Array, Task, list[str]]:
    """The target's values and task, with a sentence if the task is in doubt."""
    if y.dtype.kind not in "biuf":
        if task == "regression":
            raise InputError(f"Regression needs numbers, but the target holds {_first_word(y)!r}.")
        return y.astype(object), "classification", []
    if not (np.abs(y.astype(float)) <= HUGE).all():
        raise InputError("The target has an infinite value. Replace it, or leave its row out.")
    values = np.unique(y).astype(float)
    if task == "classification" or (task is None and (len(values) == 2 or y.dtype == bool)):
        return y.copy(), "classification", []
    notes = []
    if task is None and 2 < len(values) <= 10 and (values == values.round()).all():
        notes.append(
            f"The target has only {len(values)} whole values, {values[0]:g} to {values[-1]:g}, and "
            'is treated as a quantity. If they name classes, set the task to "classification".'
        )
    return y.astype(float), "regression", notes


def _first_word(y: Array) -> object:
    """A value that is no number, or else the first."""
    for value in y.tolist():
        try:
            float(value)
        except ValueError:
            return value
    return y.tolist()[0]
