"""Short lists and grouped sentences, so that notes stay few."""

from collections.abc import Iterable

from diagkit.errors import InputError
from diagkit.wording import count

LEAST_ROWS = 8


def too_few(name: str, rows: int) -> InputError:
    have = f"too few rows: only {count(rows, 'row')}" if rows else "no rows"
    return InputError(f"{name} has {have} of data. A diagnosis needs {LEAST_ROWS} or more.")


def listed(items: Iterable[object], most: int = 5) -> str:
    """The first few items, quoted as typed.

    Examples
    --------
    >>> listed(["a", "b", "c"]), listed(range(9), most=2)
    ("'a', 'b' and 'c'", '0, 1 and 7 more')
    """
    words = [_shown(item) for item in items]
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _shown(item: object) -> str:
    if not isinstance(item, str):
        return str(item)
    return f"'{item}'" if len(item) <= 60 else f"'{item[:59]}…'"


def lines(numbers: Iterable[int]) -> str:
    """'line 3', or 'lines 3 and 9'."""
    numbers = list(numbers)
    return f"{'lines' if len(numbers) > 1 else 'line'} {listed(numbers)}"


def by_column(remarks: dict[str, list[str]]) -> list[str]:
    """A sentence for each different remark, naming the columns that it is about."""
    columns: dict[str, list[str]] = {}
    for name, clauses in remarks.items():
        for clause in clauses:
            columns.setdefault(clause, []).append(name)
    return [f"In {listed(names, 15)}, {clause}." for clause, names in columns.items()]
