"""The part that each column plays: target, feature, group, order, or none."""

import re
from collections.abc import Iterable
from contextlib import suppress
from numbers import Integral
from typing import Literal, TypeAlias

import pandas as pd

from diagkit.course import Dataset, split
from diagkit.course.dataset import MAX_CLASSES
from diagkit.engine.resampling import resample
from diagkit.errors import InputError, unknown
from diagkit.tables.columns import read_labels, tidied
from diagkit.tables.holdout import Holdout, holdouts
from diagkit.tables.ids import is_id, words
from diagkit.tables.loading import LoadedTable, load_table
from diagkit.tables.numbers import BLANK, whole
from diagkit.tables.sources import Source
from diagkit.tables.wording import LEAST_ROWS, by_column, listed, too_few
from diagkit.wording import count

Column: TypeAlias = str | int

FREE_TEXT = "names, codes or free text that seldom repeat"
PLENTY = 1000
"""So many groups always fill the folds, and trying them takes long."""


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
    groups : column or False, optional
        Rows that share its value are never split between train and cv. It is not a feature.
        By default, a repeating id if the file has one.
    order : column or False, optional
        Dates or numbers that sort the rows from past to future. By default, the time along which
        the rows run, if they do.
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
    table = path
    if not isinstance(table, LoadedTable):
        table = load_table(table, encoding=encoding, sheet=sheet)
    frame, names = table.frame, list(table.frame.columns)
    if len(names) == 1:
        raise InputError(
            f"The file has only one column, {listed(names)}. It needs a target and a feature, "
            "separated by commas, semicolons or tabs."
        )
    target = _find(target, names)
    groups, order = (
        each if each is None or each is False else _find(each, names) for each in (groups, order)
    )
    dropped = [_find(each, names) for each in ([drop] if isinstance(drop, str | int) else drop)]
    if target in (*dropped, groups, order):
        raise InputError(f"'{target}' is the target, so it cannot also be dropped, group or order.")
    y, said = _target(table, target, task)
    known = y.notna()
    if y.dtype.kind == "O" and target == names[0]:
        # A remark under the table is no class, though it stands in the target's column.
        known &= (frame.notna().sum(axis=1) > 1) | y.duplicated(keep=False)
    if not known.any():
        raise InputError(f"'{target}' has no values. Choose another target.")
    notes = []
    if not known.all():
        frame, y = frame[known], y[known]
        notes.append(f"Left out {count((~known).sum(), 'row')} without a target.")
    frame = frame.drop(columns=target)

    def examples(holdout: Holdout) -> Dataset:
        hidden = dropped if holdout.groups is None else [*dropped, str(holdout.groups.name)]
        features, left_out = _features(frame, hidden, names[0])
        if not features:
            if len(frame) < LEAST_ROWS:
                raise too_few("The file", len(frame))
            cause = " ".join([f"No column is left to predict '{target}' from.", *notes, *left_out])
            raise InputError(f"{cause} Add a column of numbers or categories.")
        lines = holdout.in_order()
        X, labels, ids, times = (
            None if each is None else each.loc[lines].reset_index(drop=True)
            for each in (frame[features], y, holdout.groups, holdout.times)
        )
        data = Dataset(
            X, labels, task=task, groups=ids, ordered=times is not None, times=times, target=target
        )
        remarks = {name: table.remarks.get(name, []) for name in features} | {target: said}
        about_file = (*table.file_notes, *by_column(remarks), *notes, *left_out)
        about_task = data.notes if task or data.notes else [_why_task(data)]
        data.notes = (*about_file, *holdout.notes, *about_task)
        return data

    # A role that was only found gives way if it leaves nothing to fit or to score.
    *found, given = holdouts(table, frame, y, groups, order)
    for holdout in found:
        with suppress(InputError):
            data = examples(holdout)
            if data.ordered or pd.Series(data.groups).nunique() < PLENTY:
                resample(split(data, (0.8, 0.2)).train)
            return data
    return examples(given)


def _why_task(data: Dataset) -> str:
    classes = "labels" if data.y.dtype == object else "two values"
    holds = "numbers" if data.task == "regression" else classes
    return f"Took the task to be {data.task}, since '{data.target}' holds {holds}."


def _features(frame: pd.DataFrame, hidden: list[str], first: str) -> tuple[list[str], list[str]]:
    """The columns to learn from, and notes on those that teach nothing."""
    names = [name for name in frame if name not in hidden]
    reasons = {name: _useless(frame[name], name == first) for name in names}
    if all(reasons.values()):
        # With nothing else to go on, a column that runs 1, 2, 3 is the x of a curve.
        numbers = [n for n in names if frame[n].dtype.kind in "if" and frame[n].nunique() > 1]
        reasons |= {n: None for n in numbers if not words(n).endswith("id")}
    notes = [
        f"Left out {listed((n for n in names if reasons[n] == reason), 30)}: {reason}."
        for reason in dict.fromkeys(filter(None, reasons.values()))
    ]
    return [name for name in names if not reasons[name]], notes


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
        if kinds <= share * len(values):
            return None
        odd = _among_numbers(column.dropna().head(1000))
        return f"numbers mixed with text such as '{odd.iloc[0]}'" if len(odd) else FREE_TEXT
    return "an id or row number" if whole(values) and is_id(values, name, first) else None


def _among_numbers(text: pd.Series) -> pd.Series:
    """The cells that are no plain numbers, if most cells start as numbers do."""
    odd = text[~text.str.fullmatch(r"[-+]?[\d.,]*\d") & ~text.str.casefold().isin(BLANK)]
    return odd if text.str.match(r"\W{0,2}\d").mean() > 0.5 else odd[:0]


def _target(table: LoadedTable, name: str, task: str | None) -> tuple[pd.Series, list[str]]:
    """The target's values, and what was assumed of them."""
    y, said = table.frame[name], table.remarks.get(name, [])
    if task == "classification":
        labels, remarks = read_labels(table.typed(name))
        typed = pd.Series(labels, y.index, name=name)
        lossless = y.isna().equals(typed.isna()) and y.nunique() == typed.nunique()
        if y.dtype.kind not in "iuf" or not lossless:
            y, said = typed, remarks
        if y.nunique() <= MAX_CLASSES:
            return y, said
    odd = y[:0]
    if y.dtype.kind == "f" and any("could not be read" in remark for remark in said):
        # One such cell is a slip, but without all those like '>50' the rest are no fair sample.
        lost = table.typed(name)[y.isna()]
        lost = lost[lost.str.contains(r"\d")]
        odd = lost if len(lost) > 1 else odd
    elif y.dtype.kind == "O" and (task or y.nunique() > 20):
        numbers = pd.to_numeric(y, errors="coerce")
        if numbers.count() == y.count():
            return numbers, []
        odd = _among_numbers(y.dropna())
    if len(odd):
        raise InputError(
            f"'{name}' mixes numbers with text, such as '{odd.iloc[0]}' on line {odd.index[0]}. "
            "Make each a plain number, or set the task to classification."
        )
    if y.dtype.kind == "O" and y.nunique() > 10 and _useless(y, first=False):
        raise InputError(
            f"'{name}' is free text: {y.nunique():,} of its {y.count():,} values differ. "
            "Pick a column of numbers, or of a few classes that repeat."
        )
    return y, said
