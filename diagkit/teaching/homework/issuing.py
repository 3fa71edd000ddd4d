"""Writing a class's homework, and the key to it."""

import hmac
import unicodedata
from collections import Counter
from pathlib import Path

from diagkit.errors import InputError, unknown
from diagkit.files import write_whole
from diagkit.progress import progress
from diagkit.tables import load_table
from diagkit.teaching.homework.answers import stamps
from diagkit.teaching.homework.key import Key, Student, key_beside
from diagkit.teaching.homework.namesakes import Row, recognise
from diagkit.teaching.homework.sheets import draw_sheet
from diagkit.wording import count

MOST_STUDENTS = 3000


def issue(roster: Path, folder: Path, key_path: Path | None = None) -> list[str]:
    """Write each student's notebook unless it is there already, and say what was done."""
    rows, said = _read_roster(roster)
    key_path = key_path or key_beside(folder)
    key = _open_key(key_path, folder)
    listed = _enrol(key, rows)
    notebooks = {}
    with progress("Drawing homework", len(key.students)) as bar:
        for number, student in enumerate(key.students):
            if student in listed and not (folder / student.file).exists():
                seed = int(_digest(key, f"sheet {number}"), 16)
                stamp, answers, notebooks[student.file] = draw_sheet(student.name, seed)
                student.sheets.setdefault(stamp, answers)
            bar.advance()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make {folder}: {error.strerror}. Choose another.") from error
    # The key goes first, so that no notebook ever exists without its answers.
    key.save(key_path)
    for file, text in notebooks.items():
        write_whole(folder / file, text)

    names, listed_names = Counter(x.name for x in key.students), {x.name for x in listed}
    for student in (x for x in key.students if names[x.name] > 1 and x.name in listed_names):
        who = ", ".join([student.name, *filter(None, student.details.values())])
        said.append(f"Shares a name: {student.file} is for {who}.")
    said += [
        f"Not on this list, but still in the key: {x.name}."
        for x in key.students
        if x not in listed
    ]
    wrote = f"Wrote {count(len(notebooks), 'notebook')} to {folder}"
    kept = len(listed) - len(notebooks)
    said.append(f"{wrote}, and left {kept} as found." if kept else f"{wrote}.")
    return [*said, f"The key is {key_path}. Keep it safe, and away from students."]


def _read_roster(roster: Path) -> tuple[list[Row], list[str]]:
    table = load_table(roster, as_text=True)
    frame, notes = table.frame, list(table.notes)
    column = next((each for each in frame if each.casefold() == "name"), None)
    if column is None:
        raise InputError(f"{unknown('column', 'name', frame)} Head the students' column 'name'.")
    names = [unicodedata.normalize("NFC", " ".join(each.split())) for each in frame[column]]
    details = [{k: v for k, v in row.items() if k != column} for row in frame.to_dict("records")]
    notes += [f"Line {at} has no name." for at, x in zip(frame.index, names, strict=True) if not x]
    rows = [row for row in zip(names, details, strict=True) if row[0]]
    if not 0 < len(rows) <= MOST_STUDENTS:
        raise InputError(f"{roster} has {len(rows):,} names. Give from 1 to {MOST_STUDENTS:,}.")
    return rows, notes


def _open_key(path: Path, folder: Path) -> Key:
    if path.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"The key would be inside {folder}, with what students get. Move it out.")
    if path.exists():
        return Key.load(path)
    if any(each.is_file() and stamps(each.read_bytes()) for each in folder.glob("*.ipynb")):
        raise InputError(
            f"{folder} holds homework, but its key is not at {path}. Name the key with --key, "
            "or choose another folder for new homework."
        )
    return Key()


def _enrol(key: Key, rows: list[Row]) -> list[Student]:
    """The student for each row, added to the key if new."""
    found = recognise(key.students, rows)
    for i, (name, details) in enumerate(rows):
        if i in found:
            earlier = found[i].details
            found[i].details = earlier | {k: v or earlier.get(k, v) for k, v in details.items()}
        else:
            tag = _digest(key, f"file {len(key.students)}")[:6]
            found[i] = Student(name, details, f"{_slug(name)}-{tag}.ipynb")
            key.students.append(found[i])
    return list(found.values())


def _digest(key: Key, purpose: str) -> str:
    return hmac.new(key.secret.encode("utf-8"), purpose.encode("utf-8"), "sha256").hexdigest()


def _slug(name: str) -> str:
    """The name's letters, accents and digits, which any file system takes."""
    kept = "".join(x if unicodedata.category(x)[0] in "LMN" else " " for x in name)
    return "-".join(kept[:40].split()) or "student"
