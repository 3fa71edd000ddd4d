"""What the error should hold for: rows of new ids, later rows, both, or any new rows."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import pandas as pd

from diagkit.errors import InputError
from diagkit.tables.ids import is_person, repeating_id
from diagkit.tables.loading import LoadedTable
from diagkit.tables.numbers import BLANK
from diagkit.tables.timeline import find_order, read_order
from diagkit.tables.wording import lines, listed

Role: TypeAlias = str | Literal[False] | None


@dataclass(frozen=True)
class Holdout:
    """Each row's group and time, where it has them, and sentences that say so."""

    groups: pd.Series | None
    times: pd.Series | None
    notes: list[str]

    def in_order(self) -> pd.Index | slice:
        """The table's lines from past to future."""
        if self.times is None:
            return slice(None)
        newest_first = self.times.iloc[0] > self.times.iloc[-1]
        return self.times.iloc[:: -1 if newest_first else 1].sort_values(kind="stable").index


NEW_IDS = (
    "'{0}' repeats, so its rows are kept together and the error is that for a new '{0}'. "
    "To choose otherwise, set groups to another column or to False (--no-groups)."
)
LATER_ROWS = (
    "The rows run in time, so they are sorted by '{}' and the error is that on later rows. "
    "To choose otherwise, set order to another column or to False (--no-order)."
)
NOT_BOTH = "In this file, new values of '{}' and later rows cannot both be asked for."


def holdouts(
    table: LoadedTable, frame: pd.DataFrame, y: pd.Series, groups: Role, order: Role
) -> list[Holdout]:
    """The ways to hold rows out, best first. The last uses only what the user gave."""
    ids = _complete(_labels(table, frame[groups])) if groups else None
    times = _complete(read_order(table, order)[frame.index]) if order else None
    said = [f"Sorted the rows by '{order}', from past to future."] if order else []
    given, new, later = Holdout(ids, times, said), [], said
    others = frame.drop(columns=[name for name in (groups, order) if name])
    if y.dtype.kind not in "iuf":
        y = (y == y.mode()[0]).astype(float)
    if groups is None and (name := repeating_id(others)):
        ids, new = _labels(table, frame[name]), [NEW_IDS.format(name)]
        if ids.isna().any():  # a row without an id is a group of its own
            ids = ids.astype(str).mask(ids.isna(), "line " + ids.index.to_series().astype(str))
    if order is None and (times := find_order(table, others, y)) is not None:
        later = [LATER_ROWS.format(times.name)]
    roles = ((ids, groups), (times, order))
    found = [column.name for column, named in roles if column is not None and not named]
    if not found:
        return [given]
    options = [Holdout(ids, times, new + later)]
    if ids is not None and times is not None:
        in_turn = ids.loc[options[0].in_order()].reset_index(drop=True)
        if in_turn[len(ids) // 2 :].isin(in_turn[: len(ids) // 2]).mean() > 0.5:
            options = []
        cause = NOT_BOTH.format(ids.name)
        for_later = f"For later rows, make '{times.name}' the order."
        by_id = Holdout(ids, None, [*new, f"{cause} {for_later}"])
        by_time = Holdout(None, times, [*later, f"{cause} For new ones, make it the groups."])
        if groups or order:
            return [*options, by_id if groups else by_time]
        options += [by_id, by_time] if _ids_matter_more(ids, times, y) else [by_time, by_id]
    unused = f"Rows could not be held out by {listed(found)}, so the error may be too low."
    return [*options, Holdout(given.groups, given.times, [*said, unused])]


def _ids_matter_more(ids: pd.Series, times: pd.Series, y: pd.Series) -> bool:
    """Whether a panel is of many individuals, rather than a few series to be forecast."""
    own, periods = _explained(y, ids), times.rank() * 20 // len(y)
    individuals = is_person(str(ids.name)) or ids.nunique() > len(ids) / ids.nunique()
    return own > 0.999 or individuals and own > _explained(y, periods)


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
