"""What a column holds, and matching new rows to what it held in training."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from diagkit.engine.frames import mend_numbers
from diagkit.engine.labels import letters, number
from diagkit.errors import InputError


def is_text(column: pd.Series) -> bool:
    return column.dtype.kind not in "biufmM" and bool(column.notna().any())


def kind(column: pd.Series) -> str:
    """What a column that is no text holds."""
    return {"M": "dates", "m": "durations"}.get(column.dtype.kind, "numbers")


def word(value: Any) -> str:
    """A value as a word. A gap turns 1 into 1.0, and a file into "1", so all are one word."""
    whole = isinstance(value, Real | np.bool_) and float(value).is_integer()
    return str(int(value) if whole else value)


def changed_kind(column: pd.Series, held: str) -> InputError:
    return InputError(
        f"Column {column.name!r} held {held} in training, but here it holds values such as "
        f"{column.dropna().tolist()[0]!r}. Give it the same type everywhere."
    )


def respelt(column: pd.Series, known: Iterable[Any]) -> pd.Series:
    """A column of categories, with each written as it is among the `known` ones.

    'NORTH ' is 'north' and 1 is '01', unless that spelling occurs here too, or two would fit.
    """
    codes, values = pd.factorize(column)
    exact = {word(each): each for each in known}
    absent: dict[Any, list[Any]] = {}
    for name in exact.keys() - set(map(word, values)):
        absent.setdefault(_loosely(name), []).append(exact[name])
    written = []
    for value in values:
        near = absent.get(_loosely(word(value)), [])
        written.append(exact.get(word(value), near[0] if len(near) == 1 else value))
    if len(values) and not is_text(column) and not any(map(_is_number, exact)):
        raise changed_kind(column, "words")
    cells = np.array([*written, np.nan], dtype=object)[codes]
    return pd.Series(cells, column.index, object, column.name)


def _is_number(name: str) -> bool:
    return isinstance(number(name), float)


def _loosely(name: str) -> Any:
    return number(name) if _is_number(name) else letters(name)


def like_training(X: pd.DataFrame, train: pd.DataFrame) -> pd.DataFrame:
    """`X`, which has the columns of `train`, in their order and with their types."""
    names, trained_names = X.columns.map(str), train.columns.map(str)
    if not names.equals(trained_names):
        X = X.set_axis(names, axis=1)[trained_names].set_axis(train.columns, axis=1)
    X = X.copy()
    for j, (dtype, trained) in enumerate(zip(X.dtypes, train.dtypes, strict=True)):
        if dtype.kind == "O" or dtype != trained:
            X.isetitem(j, _conformed(X.iloc[:, j], train.iloc[:, j]))
    return X


def _conformed(column: pd.Series, trained: pd.Series) -> pd.Series:
    """`column`, holding its values in the way that `trained` does."""
    if column.isna().all() or trained.isna().all():
        return column
    if is_text(trained):
        written = respelt(column, trained.dropna().unique())
        if column.dtype == trained.dtype and written.dropna().equals(
            column.dropna().astype(object)
        ):
            return column
        return written.astype(trained.dtype.name)
    if is_text(column):
        column = mend_numbers(column.astype(object), column.name)[0]
    if is_text(column) or kind(column) != kind(trained):
        raise changed_kind(column, kind(trained))
    return column
