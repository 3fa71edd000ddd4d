"""What the error should hold for: rows of new ids, later rows, both, or any new rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

import pandas as pd

from diagkit.errors import InputError
from diagkit.tables.ids import is_person, repeating_id
from diagkit.tables.loading import LoadedTable
from diagkit.tables.numbers import BLANK
from diagkit.tables.timeline import find_order, read_order
from diagkit.tables.wording import lines

Role: TypeAlias = str | Literal[False] | None


@dataclass(frozen=True)
class Holdout:
    """Each row's group and time, where it has them, and sentences that say so."""

    groups: pd.Series | None
    times: pd.Series | None
    notes: list[str]

    @cached_property
    def _lines(self) -> pd.Index | None:
        if self.times is None:
            return None
        newest_first = self.times.iloc[0] > self.times.iloc[-1]
        return self.times.iloc[:: -1 if newest_first else 1].sort_values(kind="stable").index

    def sort(self, rows: Any) -> Any:
        """A column or a table from past to future."""
        if rows is None:
            return None
        return (rows if self._lines is None else rows.loc[self._lines]).reset_index(drop=True)


def holdouts(
    table: LoadedTable, frame: pd.DataFrame, y: pd.Series, groups: Role, order: Role
) -> list[Holdout]:
    """The ways to hold rows out, best first. The last uses only what the user gave."""
    ids = _complete(_labels(table, frame[groups])) if groups else None
    times = _complete(read_order(table, order)[frame.index]) if order else None
    said = [f"Sorted the rows by '{order}', from past to future."] if order else []
    given = Holdout(ids, times, said)
    others = frame.drop(columns=[name for name in (groups, order) if name])
    new, later = [], []
    if y.dtype.kind not in "iuf":
        y = (y == y.mode()[0]).astype(float)
    if groups is None and (name := repeating_id(others)):
        ids = _labels(table, frame[name])
        if ids.isna().any():  # a row without an id is a group of its own
            ids = ids.astype(str).mask(ids.isna(), "line " + ids.index.to_series().astype(str))
        new = [
            f"'{name}' repeats, so its rows are kept together and the error is that for a new "
            f"'{name}'. To choose otherwise, set groups to another column or to False "
            "(--no-groups)."
        ]
    if order is None and (found := find_order(table, others, y)) is not None:
        times = found
        later = [
            f"The rows run in time, so they are sorted by '{times.name}' and the error is that on "
            "later rows. To choose otherwise, set order to another column or to False (--no-order)."
        ]
    if not new and not later:
        return [given]
    options = [Holdout(ids, times, said + new + later)]
    if ids is not None and times is not None:
        in_turn = options[0].sort(ids)
        returning = in_turn[len(ids) // 2 :].isin(in_turn[: len(ids) // 2]).mean() > 0.5
        both = f"New values of '{ids.name}' and later rows cannot both be asked for here."
        by_id = Holdout(
            ids,
            None,
            [*new, f"{both} For later rows, set order to '{times.name}' and groups to False."],
        )
        by_time = Holdout(
            None,
            times,
            [*said, *later, f"{both} For new ones, set groups to '{ids.name}' and order to False."],
        )
        # A person is predicted once, and a shop or a share again and again.
        own = _explained(y, ids)
        personal = is_person(str(ids.name)) and own > _explained(y, times.rank() * 20 // len(y))
        singles = [by_id, by_time] if personal or own > 0.999 else [by_time, by_id]
        if groups or order:
            return [by_id if groups else by_time] if returning else [*options, given]
        options = singles if returning else options + singles
    column = ids.name if ids is not None and new else getattr(times, "name", "")
    unused = f"Rows could not be held out by '{column}', so the error may be too low."
    return [*options, Holdout(given.groups, given.times, [*said, unused])]


def _labels(table: LoadedTable, column: pd.Series) -> pd.Series:
    """A column of ids, with none lost for not being a number."""
    if column.notna().all():
        return column
    typed = table.typed(str(column.name))[column.index]
    return typed.mask(typed.str.casefold().isin(BLANK))


def _complete(column: pd.Series) -> pd.Series:
    if (gaps := column.isna()).any():
        raise InputError(
            f"'{column.name}' is empty or unreadable on {lines(column.index[gaps])}. Every row "
            "needs a value to be grouped or ordered: fill it in, or remove the row."
        )
    return column


def _explained(y: pd.Series, by: pd.Series) -> float:
    """The share of the target's variance that lies between groups: the adjusted R²."""
    within = ((y - y.groupby(by).transform("mean")) ** 2).sum() / max(len(y) - by.nunique(), 1)
    return float(1 - within / y.var()) if y.var() else 0.0
