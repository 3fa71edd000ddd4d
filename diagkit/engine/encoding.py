"""From a table of numbers, dates, text and gaps to numbers alone."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from diagkit.course import Array
from diagkit.course.dataset import Table
from diagkit.course.terms import Columns, refuse_too_large
from diagkit.engine.frames import in_order, mend_numbers
from diagkit.engine.kinds import changed_kind, is_text, kind, respelt, word
from diagkit.errors import InputError

MAX_LEVELS = 100


def _text(column: pd.Series) -> pd.Series:
    codes, values = pd.factorize(column)
    return pd.Series(np.array([*map(word, values), ""], dtype=object)[codes])


def _numbers(column: pd.Series, held: str) -> Array:
    if column.isna().all():
        return np.full(len(column), np.nan)
    if held == "digits":  # among numbers that came as text, a word is a gap
        column = pd.to_numeric(column.astype(object), errors="coerce")
    elif kind(column) != held:
        raise changed_kind(column, held)
    if column.dtype.kind == "M":
        column = column - pd.Timestamp(0, tz=column.dt.tz)
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    try:
        return column.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError):
        raise changed_kind(column, held) from None


@dataclass(frozen=True)
class Encoder:
    """What some rows say about each column: that it is a number, or which values it takes.

    The encoded columns are the numbers, then a 0/1 column for each value of a text column, then a
    0/1 flag for each number that has gaps. A value not seen in training gives all zeros.
    """

    numbers: dict[int, str]
    """For each column that is no text, whether it holds numbers, digits, dates or durations."""
    levels: dict[int, pd.Index]
    gaps: list[int]
    columns: pd.Index | None = None
    complete: bool = True
    """False if only the `MAX_LEVELS` commonest values of some text column were kept."""

    @classmethod
    def learn(cls, X: Table) -> Encoder:
        if not isinstance(X, pd.DataFrame):
            numbers = dict.fromkeys(range(X.shape[1]), "numbers")
            return cls(numbers, {}, np.flatnonzero(np.isnan(X).any(0)).tolist())
        numbers, levels, gaps, complete = {}, {}, [], True
        for j, (_, given) in enumerate(X.items()):
            if is_text(column := mend_numbers(given, j)[0]):
                counts = _text(column).value_counts().sort_index()
                complete &= len(counts) <= MAX_LEVELS
                levels[j] = counts.sort_values(ascending=False, kind="stable").index[:MAX_LEVELS]
            else:
                numbers[j] = "digits" if is_text(given) else kind(column)
                if column.hasnans:
                    gaps.append(j)
        return cls(numbers, levels, gaps, X.columns, complete)

    @property
    def kinds(self) -> Columns:
        """How many encoded columns there are of each kind."""
        return Columns(len(self.numbers), sum(map(len, self.levels.values())), len(self.gaps))

    def names(self, columns: list[str]) -> list[str]:
        """The encoded columns' names, given the table's."""
        levels = (f"{columns[j]}={level}" for j, each in self.levels.items() for level in each)
        flags = (f"{columns[j]} missing" for j in self.gaps)
        return [*(columns[j] for j in self.numbers), *levels, *flags]

    def encode(self, X: Table) -> Array:
        """An array of shape (rows, encoded columns). Gaps in numbers stay NaN."""
        refuse_too_large(len(X), sum(self.kinds))
        X = self._lined_up(X)
        if not isinstance(X, pd.DataFrame) and not self.levels:
            return np.concatenate([X.T, np.isnan(X.T[self.gaps])], out=self._blank(X)).T
        columns = [column for _, column in pd.DataFrame(X).items()]
        for j in self.numbers:
            columns[j] = mend_numbers(columns[j], j)[0]
        blocks = [_numbers(columns[j], held)[None] for j, held in self.numbers.items()]
        for j, levels in self.levels.items():
            words = _text(respelt(columns[j], levels))
            blocks.append(levels.get_indexer(words) == np.arange(len(levels))[:, None])
        blocks += [columns[j].isna().to_numpy()[None] for j in self.gaps]
        return np.concatenate(blocks, out=self._blank(X)).T

    def _lined_up(self, X: Table) -> Table:
        if X.shape[1] != (trained := len(self.numbers) + len(self.levels)):
            raise InputError(f"X has {X.shape[1]} columns, but the model was trained on {trained}.")
        return X if self.columns is None else in_order(X, self.columns)

    def _blank(self, X: Table) -> Array:
        return np.empty((sum(self.kinds), len(X)))
