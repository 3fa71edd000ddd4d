"""Rows to learn from, and the parts that they are split into."""

from diagkit.data.columns import (
    Array,
    Table,
    Task,
    as_table,
    refuse_infinite,
    refuse_reordered,
    take,
)
from diagkit.data.dataset import MAX_COLUMNS, MAX_ROWS, Dataset, count, stack
from diagkit.data.parts import Data, Split

__all__ = [
    "MAX_COLUMNS",
    "MAX_ROWS",
    "Array",
    "Data",
    "Dataset",
    "Split",
    "Table",
    "Task",
    "as_table",
    "count",
    "refuse_infinite",
    "refuse_reordered",
    "stack",
    "take",
]
