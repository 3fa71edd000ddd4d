"""A file as a clean table, before any column has a role."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from diagkit.errors import InputError
from diagkit.tables.columns import CODE, MISSING, VERSION, read_column, tidied
from diagkit.tables.header import is_figure
from diagkit.tables.layout import Layout, find_layout
from diagkit.tables.numbers import BLANK, decimal_mark, suspected_codes, whole
from diagkit.tables.sources import SMALLER, Source, open_text
from diagkit.tables.totals import summary_rows
from diagkit.tables.wording import by_column, lines, listed, too_few

CHUNK_CELLS = 500_000
MOST_VERSIONS = 60


@dataclass(frozen=True, eq=False)
class LoadedTable:
    """A file's table, and what was assumed in reading it."""

    frame: pd.DataFrame
    """Every column, under distinct names. The index is each row's line in the file."""
    file_notes: tuple[str, ...]
    remarks: dict[str, list[str]]
    """What was assumed about each column."""
    typed: Callable[[str], pd.Series]
    """A column's cells as they were typed, less stray spaces."""
    sheets: tuple[str, ...] = ()
    """A workbook's visible sheets that hold something."""
    sheet: str | None = None
    """The sheet that was read."""

    @property
    def notes(self) -> tuple[str, ...]:
        """Everything that was assumed, in sentences."""
        return (*self.file_notes, *by_column(self.remarks))


def load_table(
    source: Source,
    name: str | None = None,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    as_text: bool = False,
) -> LoadedTable:
    r"""Read a CSV or Excel file, with no target and no column left out.

    Parameters
    ----------
    source : path or bytes
        The file, or its content.
    name : str, optional
        What messages call the file.
    encoding, sheet : str, optional
        As for `read_table`.
    as_text : bool
        Give each cell as typed, less stray spaces, and "" if it is empty: for lists of people.

    Examples
    --------
    >>> table = load_table(b"Prices\nsize;cost\n50;1,5\n70;2,25\n", "flats.csv")
    >>> table.frame["cost"].tolist(), table.notes
    ([1.5, 2.25], ('Skipped line 1, above the table.',))
    """
    if not isinstance(source, str | PathLike | bytes | memoryview):
        raise InputError(
            f"Expected a file's path, not a {type(source).__name__}. "
            "For a table in memory, use dk.Dataset(X, y)."
        )
    name = name or (Path(source).name if isinstance(source, str | PathLike) else "The file")
    try:
        return _load(source, name, encoding, sheet, as_text)
    except (csv.Error, pd.errors.ParserError) as error:
        raise InputError(
            f"{name} cannot be read as a table ({error}). Save it again as CSV."
        ) from None
    except MemoryError:
        raise InputError(f"{name} does not fit in memory. {SMALLER}") from None


def _load(
    source: Source, name: str, encoding: str | None, sheet: str | None, as_text: bool
) -> LoadedTable:
    notes: list[str] = []
    text = open_text(source, name, encoding, sheet, notes)
    layout, separator = find_layout(text, name, notes, as_text), text.separator
    shown = decimal_mark(cell for row in layout.sample[:200] for cell in row)
    book = text.sheets, text.sheet
    del text
    # Spreadsheets separate with semicolons where the comma is the decimal mark.
    decimal = shown or ("," if separator == ";" else ".")
    sampled = enumerate(zip(*layout.sample, strict=True))
    worded = {at for at, each in sampled if as_text or not _plain(each, decimal, shown)}
    cells = _parse(layout, separator, decimal, worded)
    if late := [at for at in cells if at not in worded and _changes(cells[at], len(layout.sample))]:
        cells[late] = _parse(layout, separator, decimal, set(late), only=late)
    cells, places = _named(cells, layout.header, notes)
    if as_text:
        frame = cells.fillna("").map(tidied)
        return LoadedTable(frame, tuple(notes), {}, frame.__getitem__, *book)
    _refuse_second_table(cells)
    # In a comma-separated file a dot is a decimal point, unless its own column shows otherwise.
    dotted = (key for key in cells if all("." in str(c) for c in cells[key].head(1000).dropna()))
    usual = dict.fromkeys(cells, decimal)
    if separator == decimal:
        usual |= dict.fromkeys(dotted, ".")
    frame, remarks = _values(cells, usual)
    if (summary := summary_rows(cells, frame)).any() and not summary.all():
        notes.append(f"Left out {lines(cells.index[summary])}: a total or summary of other rows.")
        frame, remarks = _values(cells[~summary], usual)
    if shown == ".":
        obvious = "the '.' in numbers like 1.234 was read as a decimal mark"
        remarks = {key: [r for r in each if r != obvious] for key, each in remarks.items()}

    def typed(name: str) -> pd.Series:
        at = places[name]
        column = _parse(layout, separator, decimal, {at}, [at])[at][frame.index]
        return column.fillna("").map(tidied).rename(name)

    return LoadedTable(frame, tuple(notes), remarks, typed, *book)


def _refuse_second_table(cells: pd.DataFrame) -> None:
    """Raise an error at a row of different words between rows that have figures."""
    if any(each.dtype.kind in "iuf" and each.notna().all() for _, each in cells.items()):
        return
    worded = cells.dropna()
    for name in cells:
        words = [c for c in worded[name].unique() if str(c).strip().casefold() not in BLANK]
        worded = worded[worded[name].isin([c for c in words if not is_figure(str(c).strip())])]
    figures = sum(is_figure(str(cell)) for cell in cells.iloc[0])
    full = cells.index[cells.notna().sum(axis=1) > 1]
    for line, row in worded.head(100).iterrows() if figures and cells.shape[1] > 1 else []:
        at = full.get_loc(line)
        # With one column of figures and no gap above, it may be a row whose number is "pending".
        apart = figures > 1 or full[at - 1] < line - 1
        followed = at + 1 < len(full) and full[at + 1] not in worded.index
        if apart and followed and row.is_unique:
            raise InputError(
                f"A second table starts on line {line}, headed {listed(row, 3)}. "
                "Keep one table in a file or sheet."
            )


def _plain(cells: tuple[str, ...], decimal: str, shown: str | None) -> bool:
    """Whether a column's first cells are numbers that the fast parser cannot misread."""
    filled = [cell for cell in cells if cell not in MISSING]
    number = re.compile(rf"[-+]?\d*[{decimal}]?\d*(?:[eE][-+]?\d+)?")
    either = re.compile(r"-?(?:0|[1-9]\d{0,2}(?:[.,]\d{3})?)")
    if not shown and all(map(either.fullmatch, filled)) and decimal in "".join(filled):
        return False
    if all(map(VERSION.fullmatch, filled)) and len(set(filled)) <= MOST_VERSIONS:
        return False
    return all(map(number.fullmatch, filled)) and not any(map(CODE.fullmatch, filled))


def _changes(column: pd.Series, sampled: int) -> bool:
    """Whether text follows the sampled numbers, or shorter ones, as 01234 would become."""
    if column.dtype.kind not in "iuf":
        return True
    first = column.head(sampled).dropna().to_numpy()
    return whole(first) and first.min() >= 10 and column.min() < 10 ** int(np.log10(first.min()))


def _parse(
    layout: Layout, separator: str, decimal: str, text: set[int], only: list[int] | None = None
) -> pd.DataFrame:
    """The rows, with the columns in `text` as typed and the others as numbers."""
    width = len(layout.sample[0])
    chunks = pd.read_csv(
        io.BytesIO(layout.body),
        sep=separator,
        decimal=decimal,
        header=0,
        names=range(width),
        usecols=only or range(width),
        index_col=False,
        dtype=dict.fromkeys(text, object),
        keep_default_na=False,
        na_values={at: [""] if at in text else list(MISSING) for at in only or range(width)},
        skipinitialspace=True,
        skip_blank_lines=False,
        low_memory=False,
        chunksize=max(CHUNK_CELLS // width, 500),
    )
    return pd.concat(chunks).set_axis(layout.lines)


def _named(
    cells: pd.DataFrame, header: list[str] | None, notes: list[str]
) -> tuple[pd.DataFrame, dict[str, int]]:
    """The cells under distinct names, without empty rows, spare columns or repeated headers.

    With them comes the position that each name had.
    """
    given = header or [""] * cells.shape[1]
    spare = [at for at, name in enumerate(given) if not name and cells[at].isna().all()]
    cells, given = cells.drop(columns=spare), [n for at, n in enumerate(given) if at not in spare]
    again = cells
    for at, name in zip(cells, given, strict=True):
        if name and len(again):
            words = again[at].dropna().unique() if again[at].dtype == object else []
            again = again[again[at].isin([w for w in words if tidied(w.lstrip("\ufeff")) == name])]
    if any(given) and len(again):
        notes.append(f"Skipped {lines(again.index)}: the header again.")
        cells = cells.drop(index=again.index)
    names: list[str] = []
    taken, copies = set(given), Counter[str]()
    for at, name in enumerate(given):
        new = stem = name or f"column {at}"
        copies[stem] += 1
        if copies[stem] > 1 or (not name and stem in taken):
            numbered = (f"{stem} ({k})" for k in count(max(copies[stem], 2)))
            new = next(each for each in numbered if each not in taken)
        taken.add(new)
        names.append(new)
    if header and (renamed := [new for new, old in zip(names, given, strict=True) if new != old]):
        notes.append(f"Columns with a repeated name, or none, are called {listed(renamed)}.")
    filled = cells.notna().any(axis=1)
    if not filled.any():
        raise too_few("The file", 0)
    places = dict(zip(names, cells.columns, strict=True))
    return (cells if filled.all() else cells[filled]).set_axis(names, axis=1), places


def _values(
    cells: pd.DataFrame, decimal: dict[str, str]
) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    columns, remarks, codes = {}, {}, {}
    for name, column in cells.items():
        numeric = column.dtype.kind in "iuf"
        values, said = (column.to_numpy(), []) if numeric else read_column(column, decimal[name])
        if values.dtype.kind == "f" and np.isinf(values).any():
            values = np.where(np.isinf(values), np.nan, values)
            said.append("infinite values were read as missing")
        if values.dtype.kind == "f" and not numeric and whole(values) and abs(values).max() < 2**53:
            values = values.astype(int)
        columns[name], remarks[name] = values, said
        codes[name] = suspected_codes(values) if values.dtype.kind in "iuf" else []
    shared = Counter(code for each in codes.values() for code in each)
    for name, code in [(key, each) for key in codes for each in codes[key]]:
        # 999 may be a price and -200 a debt, but hardly the lone outlier of several columns.
        if code <= -99 and (f"{code:g}".startswith("-99") or shared[code] > 1):
            columns[name] = np.where(columns[name] == code, np.nan, columns[name])
            remarks[name].append(f"{code:.12g} was taken as a code for a missing value")
        else:
            cure = "if it means missing, empty its cells"
            remarks[name].append(f"{code:.12g} was kept as a number; {cure}")
    return pd.DataFrame(columns, cells.index, copy=False), remarks
