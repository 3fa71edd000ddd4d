"""Every kind of file, turned into one form: separated text in UTF-8."""

import csv
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import chardet
from clevercsv import Detector
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from diagkit.course.dataset import MAX_COLUMNS, MAX_ROWS
from diagkit.errors import InputError, unknown
from diagkit.tables.wording import listed

Source: TypeAlias = str | PathLike[str] | bytes | memoryview

MAX_BYTES = 250_000_000
MAX_CELLS = 25_000_000
SMALLER = "Use a random sample of the rows, or fewer columns."
NAME_ENCODING = "Give its encoding, such as mac_roman, cp1250 or cp1251, or save it as UTF-8."
UNICODE = "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"
# Among numbers, one alphabet's letters cannot be told from another's: £ is a Thai or a Polish one.
ENCODINGS = (*UNICODE, "cp1252", "cp932")
# An old Excel file is an OLE container; newer workbooks are zip archives.
OLE, ZIP, GZIP = b"\xd0\xcf\x11\xe0", b"PK\x03\x04", b"\x1f\x8b"


@dataclass(frozen=True)
class Text:
    """Lines ending in a line feed, numbered as in the user's file."""

    data: bytes
    separator: str
    sheets: tuple[str, ...] = ()
    sheet: str | None = None


def refuse_large(rows: int, columns: int) -> None:
    """Raise an error if a table of this shape is past the limits."""
    # The slack is for a title and a header.
    if rows > MAX_ROWS + 100 or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"The table is too large ({rows:,} × {columns:,} or more). The limits are "
            f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. {SMALLER}"
        )


def open_text(
    source: Source, name: str, encoding: str | None, sheet: str | None, notes: list[str]
) -> Text:
    """The file's table as text. Its kind is told from its content, not from its name."""
    data = _content(source, name)
    if data.startswith((OLE, ZIP)):
        return _sheet(data, name, sheet, notes)
    data = _decoded(data, name, encoding, notes)
    refuse_large(data.count(b"\n"), 1)
    if (separator := _separator(data)) != " ":
        return Text(data, separator)
    return Text(_written(_aligned(data.decode())), "\t")


def _refuse_heavy(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} holds more than the limit of {MAX_BYTES // 10**6} MB. {SMALLER}")


def _content(source: Source, name: str) -> bytes:
    try:
        if isinstance(source, bytes | memoryview):
            data = bytes(source)
        else:
            path = Path(source).expanduser()
            _refuse_heavy(path.stat().st_size, name)
            with path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        if data.startswith(GZIP):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{name} is damaged or cut short. Download or save it again.") from None
    except OSError as error:
        raise InputError(f"Cannot open {source!s}: {error.strerror}. Check the path.") from None
    _refuse_heavy(len(data), name)
    return data


def _decoded(data: bytes, name: str, encoding: str | None, notes: list[str]) -> bytes:
    used = (
        encoding
        or chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    )
    if re.search(rb"(?im)^@relation\s", data[:100_000]):
        raise InputError(f"{name} is an ARFF file, which cannot be read. Save it as CSV.")
    if used is None or re.match(rb"\s*(<[!?]|<html|<table|\[?\s*\{\s*\")", data[:99].lower()):
        raise InputError(f"{name} is not a table. Save it as CSV or as an Excel workbook.")
    try:
        recoded = data.decode(used).removeprefix("\ufeff").encode()
    except (LookupError, UnicodeError):
        raise InputError(f"{name} is not written in {used}. {NAME_ENCODING}") from None
    if not encoding and used.lower() not in UNICODE and not data.isascii():
        notes.append(f"Read the text as {used}. If letters look wrong, give the encoding.")
    if b"\r" in recoded:  # a look is far quicker than a replacement
        recoded = recoded.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Some exports pad text with zero bytes, or end the file with Ctrl-Z.
    return recoded.replace(b"\0", b"").rstrip(b"\x1a")


def _separator(data: bytes) -> str:
    # Quoted text and padding say nothing about the separator, and mislead the search.
    head = re.sub(r'"[^"]*"', "q", data[:200_000].decode(errors="ignore"))
    rows = (" ".join(filter(None, line[:2000].split(" "))) for line in head.split("\n"))
    sample = "\n".join(islice((row for row in rows if row.strip(",;\t|")), 60))
    first, _, rest = sample.partition("\n")
    # Words with single spaces between them, as in "Lovelace, Ada" or "Student 7", are one cell.
    figures = len(re.findall(r"(?<!\S)[-+.]?\d", rest)) / (rest.count("\n") + 1)
    spaced = (
        figures > (0.5 if " " in first else 1.2)
        or len(re.findall(r"\S  +\S", head)) > 3 + rest.count("\n") / 2
    )
    if not spaced and not re.search(r"[,;\t|]", first) and not re.search(r"[;\t|\d]|,\S", rest):
        return "\t"
    candidates = [",", ";", "\t", "|", " "] if spaced else [",", ";", "\t", "|"]
    dialect = Detector().detect(sample, delimiters=candidates)
    return (dialect and dialect.delimiter) or "\t"


def _aligned(text: str) -> Iterable[Sequence[str]]:
    """The cells of lines whose columns are set apart by runs of spaces and tabs."""
    rows: Iterable[str] = (row.expandtabs() for row in re.sub(r"\A# ", "  ", text).split("\n"))
    head = list(islice(rows, 500))
    rows, sample = chain(head, rows), [row[:10_000] for row in head if row.strip()]
    if '"' not in text and len({len(row.split()) for row in sample}) > 1:
        # Where cells are empty or hold spaces, the gaps that run down the page tell them apart.
        body = sample[min(len(sample) // 4, 10) :]
        ink = {at for row in body for at, letter in enumerate(row) if letter != " "}
        page = "".join("x" if at in ink else " " for at in range(max(ink, default=0) + 1))
        top = next((row for row in sample if len(row) > page.rfind(" ") + 1), page)
        spans = (gap.span() for gap in re.finditer(r"(?<=x) +(?=x)", page))
        gaps = [(a, b) for a, b in spans if b > a + 1 or top[a:b] == " "]
        cells = (cell for row in body for cell in _cut(row, gaps))
        if gaps and not any(re.fullmatch(r"[-\d.,]+( +[-\d.,]+)+", cell) for cell in cells):
            return (_cut(row, gaps) for row in rows)
    return csv.reader((row.strip() for row in rows), delimiter=" ", skipinitialspace=True)


def _cut(row: str, gaps: list[tuple[int, int]]) -> list[str]:
    """A line cut within each gap, wherever a long name leaves room; a title stays whole."""
    if "  " not in row.strip() and len(row.split()) == len(gaps) + 1:
        return row.split()
    row = row.ljust(max((b for _, b in gaps), default=0))
    cuts = [row.find("  ", a, b) if "  " in row[a:b] else row.find(" ", a, b) for a, b in gaps]
    if -1 in cuts:
        return [row.strip()]
    return [row[a:b].strip() for a, b in zip([0, *cuts], [*cuts, None], strict=True)]


def _sheet(data: bytes, name: str, wanted: str | None, notes: list[str]) -> Text:
    try:
        if data.startswith(ZIP):
            _refuse_heavy_archive(zipfile.ZipFile(io.BytesIO(data)), name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if wanted is not None and wanted not in book.sheet_names:
            raise unknown("sheet", wanted, book.sheet_names)
        shown = [
            each.name
            for each in book.sheets_metadata
            if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
        ]
        merges = b"opendocument" not in data[:100]  # which cannot give its merged cells
        sheets = {
            each: book.get_sheet_by_name(each, load_merged_cells=merges)
            for each in filter(None, [*shown, wanted])
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{name} cannot be read as a workbook ({error}). If it is a zip archive, unpack it; "
            "otherwise save the table as CSV."
        ) from None
    names = tuple(each for each in shown if sheets[each].height)
    read = wanted or max(names, key=lambda n: sheets[n].height * sheets[n].width, default=None)
    if read is None or not sheets[read].height:
        return Text(b"", "\t")
    if not wanted and len(names) > 1:
        others = listed(each for each in names if each != read)
        notes.append(f"Read the largest sheet, '{read}', and not {others}.")
    refuse_large(sheets[read].total_height, sheets[read].total_width)
    rows = sheets[read].to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheets[read].merged_cell_ranges if merges else []:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    _, start = sheets[read].start or (0, 0)
    return Text(_written([_typed(cell) for cell in row[start:]] for row in rows), "\t", names, read)


def _refuse_heavy_archive(archive: zipfile.ZipFile, name: str) -> None:
    _refuse_heavy(sum(part.file_size for part in archive.infolist()), f"{name}, once unpacked,")
    # A sheet is loaded as a full rectangle, so one stray cell far away can exhaust memory.
    for part in (each for each in archive.namelist() if each.startswith("xl/worksheets/")):
        sheet, filled = archive.read(part), rb'"[^>]*><[vif]'
        used = {each[1] for each in re.finditer(rb'<c r="([A-Z]+)\d+' + filled, sheet)}
        last = re.match(rb'(?s).*<c r="[A-Z]+(\d+)' + filled, sheet)
        letters = max(used, key=lambda each: (len(each), each), default=b"")
        columns = sum((letter - 64) * 26**at for at, letter in enumerate(letters[::-1]))
        refuse_large(int(last[1]) if last else 0, columns)


def _typed(cell: Any) -> Any:
    """A cell as it was typed: a workbook holds 7 as 7.0."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    if isinstance(cell, float) and repr(cell)[-4:-3] == ".":
        # The zero keeps 1.234 from looking like a thousand and more.
        return f"{cell}0"
    if isinstance(cell, timedelta):
        hours, rest = divmod(abs(cell), timedelta(hours=1))
        return ("-" if cell.days < 0 else "") + str(hours) + str(rest).removeprefix("0")
    return " ".join(cell.split()) if isinstance(cell, str) else cell


def _written(rows: Iterable[Sequence[Any]]) -> bytes:
    out = io.StringIO()
    csv.writer(out, delimiter="\t", lineterminator="\n").writerows(rows)
    return out.getvalue().encode()
