"""Which of a file's first lines holds the names of the columns, if any does."""

import re
from collections import Counter

import numpy as np

from diagkit.tables.numbers import BLANK

FIGURE = re.compile(r"[-+−(<>~]?(?:[A-Z]{0,2}[$€£¥₹])? ?-?[.,]?\d")


def reach(row: list[str]) -> int:
    """The number of cells up to the last that is filled."""
    return max((at + 1 for at, cell in enumerate(row) if cell), default=0)


def fitted(header: list[str], rows: list[list[str]], width: int) -> list[str]:
    """The header, with an empty name for each column that needs none."""
    header = header[: max(width, reach(header))]
    if sum(reach(row) > len(header) for row in rows) <= len(rows) / 2:
        return header + [""] * (width - len(header))
    # R writes no name above its row labels, which are names or row numbers.
    labels = [row[0] for row in rows]
    distinct = len(set(labels)) == len(labels)
    numbered = all(map(str.isdecimal, labels)) and "1" in labels
    return ["", *header] if distinct and (numbered or not any(map(is_figure, labels))) else header


def find_header(head: list[list[str]], width: int, breaks: list[int]) -> tuple[int | None, int]:
    """Which of the first rows is the header, if any, and which is the first example.

    `breaks` are the rows that follow an empty line.
    """
    fitting = [row for row in head if len(row) == width]
    columns = [
        [cell for cell in column if cell.casefold() not in BLANK]
        for column in zip(*fitting[min(len(fitting) // 2, 20) :], strict=True)
    ]
    numeric = [sum(map(is_figure, each)) > len(each) / 2 for each in columns]
    filled = [sum(map(bool, row)) for row in head]
    usual = np.median([size for size, row in zip(filled, head, strict=True) if len(row) == width])

    def kinds(row: list[str]) -> Counter[bool]:
        """How many of a row's cells in the columns of numbers are figures, and how many not."""
        cells = [cell for cell, wanted in zip(row, numeric, strict=False) if wanted]
        return Counter(is_figure(cell) for cell in cells if cell.casefold() not in BLANK)

    wide = [
        at
        for at, row in enumerate(head[:100])
        if filled[at] > usual / 2 and len(row) >= width - 1 and not _comment(row, width)
    ]
    if not wide:
        return None, 0
    # A few lines such as "Date, 2024" may look like rows, but an empty line and names follow them.
    for at in (at for at in breaks if at in wide and head[at] not in head[:at]):
        words = kinds(head[at])
        named = words[False] and not words[True] if any(numeric) else at == 1 and width == 1
        if named and filled[at] >= usual and sum(kinds(row)[True] > 0 for row in head[:at]) <= 3:
            wide = wide[wide.index(at) :]
    # A line marked as a comment is the header only if no other can be, as with NumPy's savetxt.
    plain = [at for at in wide if not head[at][0].startswith(("# ", "% ", "// "))]
    if plain and kinds(head[plain[0]])[False] and not kinds(head[plain[0]])[True]:
        wide = plain
    examples = (at for at in wide if kinds(head[at])[True] > kinds(head[at])[False])
    start = next((at for at in examples if len(head[at]) >= width), wide[0])
    # The header is the fullest line of words above the first example.
    at = max([at for at in wide if at < start] or [start], key=lambda at: filled[at])
    if at == start:
        at = max(wide[:10], key=lambda at: filled[at]) if not any(numeric) else at
        if not _names(head[at], kinds(head[at]), columns):
            # A row with many empty cells is an example all the same, if it holds only figures.
            sparse = (i for i in range(at) if len(head[i]) > 1 and set(kinds(head[i])) == {True})
            return None, next(sparse, at)
    first = at + 1
    while first < min(start, at + 3) and _units(head[first], head[at], numeric):
        first += 1
    return at, first


def is_figure(cell: str) -> bool:
    return bool(FIGURE.match(cell))


def _comment(row: list[str], width: int) -> bool:
    labelled = len(row) > 1 and row[0].endswith(":") and not row[1].endswith(":")
    remark = row[0].startswith(("#", "@")) or (len(row) == 1 and " " in row[0])
    return labelled or (remark and len(row) < width)


def _names(row: list[str], kinds: Counter[bool], columns: list[list[str]]) -> bool:
    """Whether a first row, with no clear example after it to compare, holds names."""
    if kinds[False]:
        return True
    if not kinds[True]:
        again = [column.count(cell) > 1 for cell, column in zip(row, columns, strict=False)]
        return sum(again) < len(again) / 2 or not any(again)
    # Names may count up, as years, wavelengths and the default names of pandas do.
    figures = [int(cell) for cell in row if cell.isdecimal() and len(cell) < 10]
    steps = set(np.diff(figures))
    years = len(figures) > 1 and all(1900 <= each < 2100 for each in figures) and 0 not in steps
    counting = len(steps) == 1 and 0 not in steps and len(figures) >= (5 if figures[0] else 3)
    fresh = sum(cell not in column for cell, column in zip(row, columns, strict=False))
    in_turn = figures in (sorted(figures), sorted(figures, reverse=True))
    return (years and in_turn or counting) and len(figures) >= kinds[True] and fresh > len(row) / 2


def _units(row: list[str], header: list[str], numeric: list[bool]) -> bool:
    """Whether a row under the header has words where numbers belong, and nothing of its own."""
    return all(
        not re.fullmatch(r"[-+$€£\d.,%]*\d\W*|-?inf", cell)
        if number
        else cell in ("", "-", name) or cell[0] in "[("
        for cell, name, number in zip(row, header, numeric, strict=False)
    ) and any(cell.casefold() not in BLANK for cell in row)
