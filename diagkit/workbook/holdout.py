"""Setting test rows aside for the form, or saying in its terms why that cannot be done."""

from math import ceil
from typing import Any

from diagkit.course import Split, split
from diagkit.errors import InputError
from diagkit.tables import LoadedTable, read_table
from diagkit.tables.wording import LEAST_ROWS
from diagkit.wording import count

SHARES = (0.8, 0.2)
LEAST_FILE_ROWS = ceil(LEAST_ROWS / SHARES[0])
LEAST_GROUPS = 3
"""One each to train, validate and test on."""


def set_aside(table: LoadedTable, name: str, chosen: dict[str, Any]) -> Split:
    """Training and test rows of the file `name`. `chosen` holds the menus' options to read it."""
    _need_rows(name, len(table.frame), "")
    if "target" not in chosen:
        raise InputError("There is no target. Pick the column to predict.")
    data = read_table(table, **chosen)
    _need_rows(name, len(data), f" with a value of {data.target!r}")
    if data.groups is not None and len(set(data.groups)) < LEAST_GROUPS:
        raise InputError(
            f"{name} has too few groups: {len(set(data.groups))}. The form needs "
            f"{LEAST_GROUPS} or more. Group the rows by another column, or by (none)."
        )
    try:
        parts = split(data, SHARES)
    except InputError:
        raise InputError(
            f"No rows of {name} can be set aside for the test: a test row must be of a "
            "new group, or a later time, or both if both are in use. "
            'Change "Group rows by" or "Order in time by".'
        ) from None
    if len(parts.train) < LEAST_ROWS:
        raise InputError(
            f"{name} has too few rows. Those that belong together go to the test set "
            f"together, which leaves {len(parts.train)} of its {len(data)} to learn from, "
            f"and that takes {LEAST_ROWS} or more. Add rows."
        )
    return parts


def _need_rows(name: str, rows: int, kind: str) -> None:
    if rows < LEAST_FILE_ROWS:
        raise InputError(
            f"{name} has too few rows: {count(rows, 'row')}{kind}. The form needs "
            f"{LEAST_FILE_ROWS} or more, since it sets a fifth aside for the test. Add rows."
        )
