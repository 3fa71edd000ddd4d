"""The one or two conditions that best pick out the surprising rows."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from diagkit.advice import tuning
from diagkit.advice.analysis.conditions import Condition, conditions, read_column
from diagkit.advice.analysis.scaling import numeric_columns, standardised
from diagkit.course import Array
from diagkit.engine.heldout import HeldOut

Rule = tuple[Condition, ...]
"""Conditions that all hold."""


class Search:
    """Looks among a `sample` of the held-out rows, and reads each column at most once."""

    def __init__(self, held: HeldOut, sample: Array) -> None:
        self.held, self.sample = held, sample
        self.X, self.names = held.exam.data.X, held.exam.data.names
        self.read: dict[int, tuple[list[Condition], Array]] = {}

    def best(self, surprises: Array, rows: Array) -> list[Rule | None]:
        """A rule for each way of being surprising, judged on these `rows` of the sample alone."""
        centred = surprises - surprises.mean(axis=1, keepdims=True)
        spread = centred.std(axis=1, keepdims=True)
        signals = (centred / np.where(spread > 0, spread, 1)).astype(np.float32)
        read = [self._conditions(j) for j in self._promising(signals, rows)]
        tried = [condition for each, _ in read for condition in each]
        if not tried:
            return [None] * len(signals)
        masks = np.concatenate([mask[rows] for _, mask in read], axis=1).astype(np.float32)
        columns = np.repeat(np.arange(len(read)), [len(each) for each, _ in read])
        found = [_best_conditions(masks, columns, signal) for signal in signals]
        return [tuple(tried[i] for i in each) or None for each in found]

    def _conditions(self, j: int) -> tuple[list[Condition], Array]:
        """Those on column j, and where they hold, of shape (sample, conditions)."""
        if j not in self.read:
            column = read_column(self.X, j, self.names[j], self.held.rows)
            tried, values = conditions(column), column.values[self.sample]
            masks = np.array([each.holds(values) for each in tried], dtype=bool)
            self.read[j] = tried, masks.reshape(len(tried), len(values)).T.copy()
        return self.read[j]

    def _promising(self, signals: Array, rows: Array) -> list[int]:
        """Every column, or of a wide table the numbers that go most with a signal, and the text."""
        if len(self.names) <= tuning.COLUMNS_SEARCHED:
            return list(range(len(self.names)))
        numeric, numbers = self._numbers
        weights = np.zeros((len(signals), len(self.sample)), np.float32)
        weights[:, rows] = signals
        strength = np.abs(weights @ numbers).max(axis=0)
        strongest = numeric[np.argsort(-strength, kind="stable")[: tuning.COLUMNS_SCREENED]]
        others = np.setdiff1d(np.arange(len(self.names)), numeric)[: tuning.COLUMNS_SEARCHED]
        return sorted([*strongest.tolist(), *others.tolist()])

    @cached_property
    def _numbers(self) -> tuple[Array, Array]:
        numeric = numeric_columns(self.X)
        return numeric, standardised(self.X, self.held.rows[self.sample], numeric)


def merit(z: float, conditions: int) -> float:
    """How good a rule is. A second condition always fits a little better, and pays for that."""
    if conditions == 1:
        return z**2
    return z**2 / tuning.SECOND_FACTOR - tuning.SECOND_COST


def _best_conditions(masks: Array, columns: Array, signal: Array) -> list[int]:
    """Up to two of the `masks` (rows, conditions), on different columns, where `signal` is high."""
    totals, sizes = np.array([signal, np.ones_like(signal)]) @ masks
    alone = _z(totals, sizes, len(signal))
    # Each of the most promising columns gets its best partner, and each partner its own in turn.
    order = np.argsort(-alone, kind="stable")
    leaders = order[np.sort(np.unique(columns[order], return_index=True)[1])][: tuning.BEAM]
    partners, _ = _partners(masks, columns, signal, leaders)
    leaders, together = _partners(masks, columns, signal, partners)
    alone[sizes > tuning.LARGEST_SLICE * len(signal)] = 0
    single, pair = alone.argmax(), together.argmax()
    if merit(together[pair], 2) > merit(alone[single], 1):
        return sorted([leaders[pair], partners[pair]])
    return [int(single)] if alone[single] > 0 else []


def _partners(masks: Array, columns: Array, signal: Array, firsts: Array) -> tuple[Array, Array]:
    """For each of the `firsts`, the best condition to add, and the z of the two together."""
    within = masks[:, firsts].T
    totals, sizes = np.split(np.concatenate([within * signal, within]) @ masks, 2)
    z = _z(totals, sizes, len(signal))
    z[(columns[firsts, None] == columns) | (sizes > tuning.LARGEST_SLICE * len(signal))] = 0
    return z.argmax(axis=1), z.max(axis=1)


def _z(totals: Array, sizes: Array, m: int) -> Array:
    """How many standard errors a standardised signal's sum is above 0; 0 for too few rows."""
    enough = sizes >= max(tuning.SMALLEST_SLICE * m, tuning.FEWEST_IN_SLICE)
    return enough * np.maximum(totals, 0) / np.sqrt(np.maximum(sizes * (1 - sizes / m), 1))
