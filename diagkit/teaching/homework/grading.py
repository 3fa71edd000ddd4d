"""From a folder of handed-in files to a table with a row for each student."""

import csv
import io
from collections import Counter
from pathlib import Path
from typing import Any

from diagkit.errors import InputError
from diagkit.teaching.exports import write_export
from diagkit.teaching.homework.answers import QUESTIONS
from diagkit.teaching.homework.key import Key, Student, key_beside
from diagkit.teaching.homework.marking import feedback, mark
from diagkit.teaching.homework.papers import Pile, collect
from diagkit.wording import count


def grade(folder: Path, out: Path, key_path: Path | None = None) -> list[str]:
    """Mark all that is in `folder` and its subfolders, write the table, and say what was odd."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Put the handed-in notebooks in one.")
    if out.suffix.lower() not in (".csv", ".txt", ""):
        raise InputError(
            f"The marks are written as CSV, so {out.name} would be misnamed. "
            f"Use --out {out.with_suffix('.csv')}, which any spreadsheet opens."
        )
    key_path = key_path or key_beside(folder)
    key = Key.load(key_path)
    piles, strays = collect(folder, key, {out.resolve(), key_path.resolve()})
    rows = [_row(student, piles[student]) for student in key.students]
    write_export(out.parent, {out.name: _spreadsheet(key, rows)})
    said = [f"{x['name']}: {x['status']}. {x['notes']}".strip() for x in rows if x["notes"]]
    said += [f"Not marked, as it is no notebook from this key: {file}" for file in strays]
    tally = ", ".join(f"{n} {status}" for status, n in Counter(x["status"] for x in rows).items())
    return [*said, f"Wrote {count(len(rows), 'student')} to {out}: {tally}."]


def _row(student: Student, pile: Pile) -> dict[str, Any]:
    row = {"name": student.name, "score": 0, "out_of": len(QUESTIONS)}
    # Any file with a student's stamp may be a classmate's copy, so none may lower their score.
    tried = sorted(
        (x for x in pile.papers if x.effort),
        key=lambda x: (x.score, Path(x.file).name == student.file, x.effort),
    )
    notes = [f"{x.file} cannot be read as a notebook." for x in pile.papers if x.work is None]
    if not tried or not (work := tried[-1].work):
        status = "damaged" if notes else "blank" if pile.papers else "missing"
        notes += [f"{x.file} has no answers." for x in pile.papers if x.work]
        notes = notes or [f"No {student.file} was found."]
        return row | {"status": status, "notes": " ".join(notes + pile.notes)}
    paper = tried.pop()
    if tried:
        others = ", ".join(f"{x.file} (scores {x.score})" for x in tried)
        notes.append(f"Marked {paper.file}, and not {others}.")
    elif Path(paper.file).name != student.file:
        notes.append(f"Renamed to {paper.file}.")
    if paper.borrowed:
        notes.append(f"Has cells from the sheet of {', '.join(paper.borrowed)}.")
    notes += pile.notes
    if work.conflicting:
        notes.append(f"Several answers to {', '.join(work.conflicting)}; the last was marked.")
    if work.edited:
        notes.append(f"Changed {', '.join(work.edited)} after running; marked as typed.")
    if work.undeclared:
        notes.append(f"Took {', '.join(work.undeclared)} from variables, not from dk.answer.")
    marks = mark(paper.answers, work)
    return row | {
        "score": paper.score,
        "status": "duplicated" if tried else "marked",
        "feedback": feedback(paper.answers, marks),
        "notes": " ".join(notes),
        "file": paper.file,
        **{each.question: int(each.finding == "right") for each in marks},
    }


def _spreadsheet(key: Key, rows: list[dict[str, Any]]) -> bytes:
    """CSV with the mark that tells Excel it is UTF-8. The class list's columns follow the name."""
    ours = ["score", "out_of", "status", "feedback", "notes", "file", *QUESTIONS]
    theirs = list(dict.fromkeys(column for each in key.students for column in each.details))
    table = [["name", *(f"{x} (class list)" if x in ours else x for x in theirs), *ours]]
    for student, row in zip(key.students, rows, strict=True):
        details = (student.details.get(column, "") for column in theirs)
        table.append([student.name, *details, *(row.get(column, "") for column in ours)])
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in line] for line in table)
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from taking text for a formula."""
    return f"'{cell}" if str(cell).lstrip().startswith(("=", "+", "-", "@")) else cell
