"""Where the table lies in a file: its header, its rows, and the lines that are neither."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from diagkit.course import Array
from diagkit.errors import InputError
from diagkit.tables.columns import tidied
from diagkit.tables.header import find_header, fitted, reach
from diagkit.tables.sources import Text, refuse_large
from diagkit.tables.wording import lines, listed, too_few
from diagkit.wording import count


@dataclass(frozen=True)
class Layout:
    """Rows of equal width, and the names above them."""

    header: list[str] | None
    body: bytes
    lines: Array
    """The line of the file on which each row starts, from 1."""
    sample: list[list[str]]
    """The first rows."""


def _rows(data: bytes, separator: str, strict: bool = False) -> Any:
    decoded = map(bytes.decode, io.BytesIO(data))
    return csv.reader(decoded, delimiter=separator, skipinitialspace=True, strict=strict)


def _records(text: Text) -> tuple[Array, Array, Array]:
    """Each record's first line, its end in bytes, and its number of cells (0 if it is blank)."""
    data, mark = text.data, text.separator.encode()
    offsets = np.append(0, np.fromiter(map(len, io.BytesIO(data)), int).cumsum())
    widths = np.fromiter(map(bytes.count, io.BytesIO(data), repeat(mark)), int) + 1
    refuse_large(1, widths.max(initial=0) // 100)
    initials = np.frombuffer(data, np.uint8)[offsets[:-1]]
    for at in np.flatnonzero(np.isin(initials, list(b" \n" + mark))).tolist():
        widths[at] *= bool(data[offsets[at] : offsets[at + 1]].strip(b" \n" + mark))
    opens = np.ones(len(widths), bool)
    if b'"' in data:
        reader, at = _rows(data, text.separator), 0
        try:
            for row in reader:
                if widths[at]:
                    widths[at] = len(row)
                if reader.line_num > at + 1:
                    # A cell may hold line breaks, but a stray quote must not swallow rows.
                    opens[at + 1 : reader.line_num] = False
                    next(_rows(data[offsets[at] : offsets[reader.line_num]], text.separator, True))
                at = reader.line_num
        except csv.Error:
            raise InputError(
                f'Line {at + 1} has an unclosed quote ("), or a cell longer than '
                f"{csv.field_size_limit():,} letters. Close the quote, or shorten the cell."
            ) from None
    starts = np.flatnonzero(opens)
    return starts + 1, offsets[np.append(starts, len(opens))[1:]], widths[opens]


def find_layout(text: Text, name: str, notes: list[str], every_row: bool) -> Layout:
    """Tell the header and the rows from titles, units, repeated headers and broken lines.

    With `every_row`, all that follows the header is a row, however short.
    """
    starts, ends, widths = _records(text)
    refuse_large(1, widths.max(initial=0))
    offsets = np.append(0, ends)
    used = np.flatnonzero(widths)
    if len(used) < 2:
        raise too_few(name, 0)
    refuse_large(len(used), int(np.median(widths[used])))

    def cells(record: int | np.integer) -> list[str]:
        row = next(_rows(text.data[offsets[record] : ends[record]], text.separator))
        return [tidied(cell) for cell in row]

    sampled = int(np.clip(100_000 // widths.max(), 50, 1000))
    head = [cells(record) for record in used[:sampled]]
    tally = np.bincount(widths[used])
    if len(tally) > 2 and tally[2:].max() > 1 and len(used) - tally[1] >= tally[1] / 4:
        tally[1] = 0
    width = len(tally) - 1 - int(tally[::-1].argmax())
    blank = np.diff(used[:30]) > 1
    breaks = [at for at in range(1, len(blank) + 1) if blank[at - 1] or not any(head[at - 1])]
    at, first = find_header(head, width, breaks)
    if every_row and at is not None:
        # A person whose number is "pending" looks as much like a header as the header does.
        at = max((i for i in range(at + 1) if "name" in map(str.lower, head[i])), default=at)
        first = at + 1
    header = None if at is None else fitted(head[at], head[first:], width)
    if above := [*used[: first if at is None else at]]:
        notes.append(f"Skipped {lines(starts[above])}, above the table.")
    if at is None:
        notes.append("Found no header, so the columns are named by their position from 0.")
    elif first > at + 1:
        units = listed(filter(None, head[at + 1]), 3)
        notes.append(f"Skipped {lines(starts[used[at + 1 : first]])}, under the header: {units}.")

    rows = used[first:]
    odd = rows[widths[rows] != width]
    # Some programs end only some of their lines with a separator.
    needed = min(width, max(map(reach, [header or [], *head[first:]])))
    broken = [r for r in odd if widths[r] < needed or any(cells(r)[width:])]
    if header and len(header) != width:
        raise InputError(
            f"The header on line {starts[used[at]]} has {len(header)} names, but most lines have "
            f"{count(width, 'value')}. Give every line one cell for each name, "
            "and put quotes around values that hold the separator."
        )
    if every_row and (long := [r for r in broken if widths[r] > width]):
        raise InputError(
            f"Line {starts[long[0]]} has more cells than the {width} names above it. "
            "Put quotes around values that hold the separator."
        )
    if broken and not every_row:
        notes.extend(_account(starts[broken], widths[broken], width, len(rows)))
        rows = np.delete(rows, np.searchsorted(rows, broken))
    if not len(rows):
        raise too_few(name, 0)
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    sample = [(row + [""] * width)[:width] for row in map(cells, rows[:sampled])]
    view = memoryview(text.data)
    # A first line of the full width tells the parser how many columns to expect.
    ruler = (text.separator * (width - 1) + "\n").encode()
    body = b"".join([ruler, *(view[offsets[run[0]] : ends[run[-1]]] for run in runs)])
    return Layout(header, body, starts[rows], sample)


def _account(starts: Array, widths: Array, width: int, rows: int) -> Iterator[str]:
    """What was wrong with the lines that are left out; an error if they are many."""
    cut = widths > 1
    if cut.any():
        cause = f"line {starts[cut][0]} has {widths[cut][0]} values where the others have {width}"
        cure = "Look for a missing or extra separator"
        if cut.sum() > max(3, rows / 10):
            raise InputError(f"{cut.sum():,} lines do not fit the table: {cause}. {cure}.")
        also = f"; see also {lines(starts[cut][1:])}" if cut.sum() > 1 else ""
        yield f"Left out {count(cut.sum(), 'row')}: {cause}{also}. {cure}."
    if not cut.all():
        yield f"Skipped {lines(starts[~cut])}: a title or remark, not a row."
