"""The part that each column plays: target, feature, group, order, or none."""

import re
from collections.abc import Iterable
from numbers import Integral
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from diagkit.data import Dataset, count
from diagkit.errors import InputError, unknown
from diagkit.tables.columns import tidied
from diagkit.tables.dates import AMBIGUOUS
from diagkit.tables.loading import LoadedTable, load_table
from diagkit.tables.sources import Source
from diagkit.tables.wording import by_column, lines, listed

Column: TypeAlias = str | int

_ID = re.compile(r"(?i:(^|[\W_])(uu|user|customer|patient|row|order)?id$|^id[\W_])|[a-z]I[dD]$")
_NUMBERING = re.compile(
    r"(?i)((^|[\W_])(no|nr|num|key)|number|code|index|phone|#|^row|^unnamed: \d+)\.?$"
)
_MEASURE = re.compile(r"(?i)^[xt]\d?$|(^|[\W_])(year|month|week|day|hour|time|age)s?($|[\W_])")


def read_table(
    path: Source | LoadedTable,
    target: Column,
    *,
    task: str | None = None,
    drop: Column | Iterable[Column] = (),
    groups: Column | Literal[False] | None = None,
    order: Column | Literal[False] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Dataset:
    r"""Read a CSV or Excel file as examples to learn from.

    Ids, free text and constant columns are left out. All that was assumed is in `.notes`.

    Parameters
    ----------
    path : path, bytes or LoadedTable
        The file, its content, or what `load_table` made of it.
    target : str or int
        The column to predict: its name in any letter case, or its position from 0.
    task : {"regression", "classification"}, optional
        By default text or two distinct values mean classification.
    drop : columns
        Columns to leave out.
    groups : column, optional
        Rows that share its value are never split between train and cv. It is not a feature.
    order : column, optional
        Dates or numbers that sort the rows from past to future.
    encoding : str, optional
        The encoding of a text file, such as "cp1252", should the guess be wrong.
    sheet : str, optional
        The sheet of a workbook. By default, the largest.

    Examples
    --------
    >>> read_table(b"id,size,sold\n1,50,Yes\n2,70,no\n3,65,yes \n4,80,yes\n", "Sold")
    Dataset: 4 rows, 1 column; classification of sold (2 classes)
    In 'sold', 'Yes' was read as 'yes'.
    Left out 'id': an id or row number.
    Took the task to be classification, since 'sold' holds labels.
    """
    table = (
        path if isinstance(path, LoadedTable) else load_table(path, encoding=encoding, sheet=sheet)
    )
    frame, names = table.frame, list(table.frame.columns)
    if len(names) == 1:
        raise InputError(
            f"The file has only one column, {listed(names)}. It needs a target and a feature, "
            "separated by commas, semicolons or tabs."
        )
    target = _find(target, names)
    groups, order = (
        None if each is None or each is False else _find(each, names) for each in (groups, order)
    )
    dropped = [_find(each, names) for each in ([drop] if isinstance(drop, str | int) else drop)]
    if target in (*dropped, groups, order):
        raise InputError(f"'{target}' is the target, so it cannot also be dropped, group or order.")
    notes = []
    known = frame[target].notna()
    if frame[target].dtype.kind == "O" and target == names[0]:
        # A remark under the table is no class, though it stands in the target's column.
        known &= (frame.notna().sum(axis=1) > 1) | frame[target].duplicated(keep=False)
    if not known.any():
        raise InputError(f"'{target}' has no values. Choose another target.")
    if not known.all():
        frame = frame[known]
        notes.append(f"Left out {count((~known).sum(), 'row')} without a target.")
    for role in filter(None, (groups, order)):
        if (gaps := frame[role].isna()).any():
            raise InputError(
                f"'{role}' is empty or unreadable on {lines(frame.index[gaps])}. Every row needs "
                "a value to be grouped or ordered: fill it in, or remove the row."
            )

    features = [name for name in names if name not in (target, groups, *dropped)]
    reasons = {name: why for name in features if (why := _useless(frame[name], name == names[0]))}
    if len(reasons) == len(features):
        # With nothing else to go on, a column that runs 1, 2, 3 is the x of a curve.
        counting = [n for n in features if frame[n].dtype.kind in "if" and frame[n].nunique() > 1]
        reasons = {n: why for n, why in reasons.items() if n not in counting or _ID.search(n)}
    for reason in dict.fromkeys(reasons.values()):
        notes.append(
            f"Left out {listed((n for n in reasons if reasons[n] == reason), 30)}: {reason}."
        )
    features = [name for name in features if name not in reasons]
    if not features:
        raise InputError(
            " ".join(
                [
                    f"No column is left to predict '{target}' from.",
                    *notes,
                    "Add a column of numbers or categories.",
                ]
            )
        )
    if order is not None:
        frame = _sorted(frame, order, table.remarks.get(order, []))
        notes.append(f"Sorted the rows by '{order}', from past to future.")

    used = {target, groups, order, *features}
    remarks = {name: each for name, each in table.remarks.items() if name in used}
    data = Dataset(
        frame[features].reset_index(drop=True),
        _target(frame[target], task),
        task=task,
        groups=None if groups is None else frame[groups],
        ordered=order is not None,
        times=None if order is None else frame[order],
        target=target,
    )
    if task is None and not data.notes:
        holds = "numbers" if data.task == "regression" else "labels"
        holds = "two values" if holds == "labels" and data.y.dtype != object else holds
        notes.append(f"Took the task to be {data.task}, since '{target}' holds {holds}.")
    data.notes = (*table.file_notes, *by_column(remarks), *notes, *data.notes)
    return data


def _find(column: Column, names: list[str]) -> str:
    """The column with this name, or one typed much like it, or else in this position."""
    if isinstance(column, str):
        for key in (str, str.casefold, lambda name: re.sub(r"[\s_]", "", name.casefold())):
            found = [name for name in names if key(name) == key(tidied(column))]
            if len(found) == 1:
                return found[0]
        if not re.fullmatch(r"-?\d{1,9}", column.strip()):
            raise unknown("column", column, names)
    elif isinstance(column, bool) or not isinstance(column, Integral):
        raise InputError(f"Give a column by its name or its position from 0, not {column!r}.")
    if not -len(names) <= int(column) < len(names):
        raise InputError(
            f"There is no column {column}: positions run from 0 to {len(names) - 1}. "
            f"The columns are {listed(names, 20)}."
        )
    return names[int(column)]


def _useless(column: pd.Series, first: bool) -> str | None:
    """Why nothing can be learned from a column, if so."""
    values, name = column.dropna().to_numpy(), str(column.name)
    if not len(values):
        return "empty"
    if (values == values[0]).all():
        # A mark in some rows and none in the others is a yes or a no.
        return "the same in every row" if len(values) == len(column) else None
    if values.dtype.kind == "O":
        kinds = len(pd.unique(values))
        share = 0.4 if kinds > 50 else 0.7 if kinds > 10 else 0.99 if kinds > 4 else 1
        return (
            "names, codes or free text that seldom repeat" if kinds > share * len(values) else None
        )
    if (
        values.dtype.kind in "iuf"
        and (values == values.round()).all()
        and is_id(values, name, first)
    ):
        return "an id or row number"
    return None


def is_id(values: np.ndarray, name: str, first: bool) -> bool:
    kinds = len(pd.unique(values))
    share = kinds / len(values)
    if _ID.search(name):
        return share > 0.9 or kinds > 20
    if share < 0.9 or _MEASURE.search(name):
        return False
    low, high = values.min(), values.max()
    rising = bool((np.diff(values) > 0).all())
    if _NUMBERING.search(name) and (rising or (share == 1 and kinds >= 20)):
        return True
    # Rows that were removed leave holes in a numbering; years count up too.
    dense = share == 1 and high - low < 1.1 * kinds and not 1500 < low < high < 2200
    if dense and (kinds >= 50 or (rising and kinds >= 5 and (first or low <= 1))):
        return True
    return (
        first
        and name == "column 0"
        and (np.median(values) >= 100_000 or share == 1 and high < 2 * kinds)
    )


def _sorted(frame: pd.DataFrame, order: str, remarks: list[str]) -> pd.DataFrame:
    column = frame[order]
    if any(AMBIGUOUS in remark for remark in remarks):
        raise InputError(
            f"'{order}' cannot order the rows: {AMBIGUOUS} (line {column.index[0]} may be "
            f"{column.iloc[0]:%d %B}, or day and month may be swapped). Write them as YYYY-MM-DD."
        )
    if column.dtype.kind == "O":
        # Text sorts in time only if it has one length and starts with the year, as 2024-Q1 does.
        sortable = column.str.fullmatch(r"\d{4}\D.*|\d+").all() and column.str.len().nunique() == 1
        if not sortable:
            raise InputError(
                f"'{order}' cannot order the rows: it holds text such as '{column.iloc[0]}', or "
                "dates written in several ways. Use numbers, or dates as YYYY-MM-DD."
            )
    return frame.sort_values(order, kind="stable")


def _target(column: pd.Series, task: str | None) -> pd.Series:
    """The target, unless it is a quantity that words have turned into many classes."""
    if column.dtype.kind != "O" or task == "classification":
        return column
    if task is None and column.nunique() <= 20:
        return column
    numbers = pd.to_numeric(column, errors="coerce")
    if numbers.notna().all():
        return numbers
    if column.str.match(r"\W{0,2}\d").mean() > 0.5:
        words = column[numbers.isna()]
        raise InputError(
            f"'{column.name}' mixes numbers with text, such as '{words.iloc[0]}' on line "
            f"{words.index[0]}. Make each a plain number, or set the task to classification."
        )
    return column
