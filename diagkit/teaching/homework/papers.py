"""The handed-in files, and whose each one is."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from diagkit.teaching.homework.answers import Submission, read_answers, stamps
from diagkit.teaching.homework.key import Key, Student
from diagkit.teaching.homework.marking import Mark, mark

LARGEST = 50_000_000
"""Bytes of a file that are read. A longer notebook is cut short, and so counts as damaged."""


class Paper(NamedTuple):
    """A file, set against one student's `answers`. `work` is None if it is damaged."""

    file: str
    answers: dict[str, Any]
    work: Submission | None
    borrowed: list[str]
    """The other students whose sheets it has cells from."""

    @property
    def effort(self) -> int:
        """How many questions it attempts."""
        return len(self.work.answers) + len(self.work.unreadable) if self.work else 0

    @property
    def right(self) -> list[Mark]:
        marks = mark(self.answers, self.work) if self.work else []
        return [each for each in marks if each.finding == "right"]

    @property
    def score(self) -> int:
        return len(self.right)

    @property
    def fit(self) -> int:
        """How many of its errors are right. A verdict or a λ may be right by luck."""
        return sum(each.question.startswith("j_") for each in self.right)


@dataclass
class Pile:
    """One student's papers, and what the instructor should know of how they came there."""

    papers: list[Paper] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class _File(NamedTuple):
    """A file, with the students that its contents and its path point to."""

    name: str
    work: Submission | None
    sheets: dict[Student, str]
    """The stamp of each student whose sheet it has cells from."""
    stamped: Student
    named: Student

    def paper(self, student: Student) -> Paper:
        stamp = self.sheets.get(student) or list(student.sheets)[-1]
        others = [each.name for each in self.sheets if each is not student]
        return Paper(self.name, student.sheets[stamp], self.work, others)


def collect(folder: Path, key: Key, ours: set[Path]) -> tuple[dict[Student, Pile], list[str]]:
    """Each student's papers, and the names of the files that are nobody's."""
    owners = {stamp: student for student in key.students for stamp in student.sheets}
    names = {student: _words(student.name) for student in owners.values()}
    files, strays = [], []
    for name, content in _contents(folder, ours):
        sheets: dict[Student, str] = {}
        for stamp in stamps(content):
            if stamp in owners:
                sheets.setdefault(owners[stamp], stamp)
        issued = [student for student in names if _has_issued_name(name, student)]
        if not sheets and not issued:
            strays.append(name)
            continue
        stamped = next((each for each in issued if each in sheets), None) or [*sheets, *issued][0]
        named = _named(name, stamped, issued, names)
        files.append(_File(name, read_answers(content), sheets, stamped, named))
    return _deal(files, key.students), strays


def _contents(folder: Path, ours: set[Path]) -> Iterator[tuple[str, bytes]]:
    """Each file, but for Jupyter's checkpoints and whatever else is hidden."""
    for path in sorted(folder.rglob("*")):
        within = path.relative_to(folder)
        hidden = any(part.startswith(".") for part in within.parts)
        if hidden or not path.is_file() or path.resolve() in ours:
            continue
        try:
            with path.open("rb") as handle:
                content = handle.read(LARGEST)
        except OSError:
            content = b""
        name = within.as_posix().encode("utf-8", errors="replace").decode("utf-8")
        yield unicodedata.normalize("NFC", name), content


def _stem(student: Student) -> str:
    return student.file.removesuffix(".ipynb").casefold()


def _has_issued_name(file: str, student: Student) -> bool:
    return _stem(student) in file.casefold()


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", text.casefold()))


def _named(
    file: str, stamped: Student, issued: list[Student], names: dict[Student, set[str]]
) -> Student:
    """Whom a path points to: by a name as issued, or by one that a person or a course site gave."""
    if issued and stamped not in issued:
        return issued[0]
    words = _words(file.casefold().replace(_stem(stamped), " "))
    mentioned = [student for student, name in names.items() if name and name <= words]
    return mentioned[0] if len(mentioned) == 1 else stamped


def _deal(files: list[_File], students: list[Student]) -> dict[Student, Pile]:
    """Give each file to one student. Where its stamp and its path disagree, both are told."""
    piles = {student: Pile() for student in students}
    worked = [file for file in files if file.paper(file.stamped).effort]
    undisputed = {file.stamped for file in worked if file.stamped is file.named}
    on_own_sheet = {file.stamped for file in worked}
    for file in files:
        stamped, named = file.stamped, file.named
        owner = stamped
        if named is not stamped:
            as_stamped, as_named = file.paper(stamped), file.paper(named)
            # It may be only misnamed if the one whom it names has worked elsewhere, or if the name
            # may be chance, as in "to mark/".
            misnamed = named in on_own_sheet or not _has_issued_name(file.name, named)
            if stamped in undisputed or not misnamed or as_named.fit > as_stamped.fit:
                owner = named
            note = (
                f"Check whose {file.name} is: it is named for {named.name} (scores "
                f"{as_named.score}) but is the sheet of {stamped.name} (scores "
                f"{as_stamped.score}). It was taken for {owner.name}'s."
            )
            piles[stamped].notes.append(note)
            piles[named].notes.append(note)
        piles[owner].papers.append(file.paper(owner))
    return piles
