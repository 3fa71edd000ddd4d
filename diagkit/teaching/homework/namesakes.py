"""Which rows of a class list are students who already have a sheet."""

import re
from collections import Counter, defaultdict

from diagkit.errors import InputError
from diagkit.teaching.homework.key import Student

Row = tuple[str, dict[str, str]]
"""A name, and the list's other columns."""

_PERSONAL = re.compile(r"(student|sis|user|sisuser)?id|student(no|number)|login(id)?|username")
"""Headers, without spaces or punctuation, of columns that tell one person from another."""


def recognise(students: list[Student], rows: list[Row]) -> dict[int, Student]:
    """The student of each row that has one, by the row's position.

    Of those whom a row may be, the one whose columns agree best is taken. So namesakes keep their
    sheets when the list is sorted, gains a column, or gains another of them.
    """
    by_name = defaultdict(list)
    for student in students:
        by_name[student.name].append(student)
    returning = Counter(x.name for x in students) & Counter(name for name, _ in rows)
    whole = returning.total() > max(1, len(students) / 2)
    # An address that several students have, such as their tutor's, identifies nobody.
    held = Counter(value for each in students for value in _identifiers(_filled(each.details)))
    common = {value for value, n in held.items() if n > 1}
    pairs = []
    for i, (name, details) in enumerate(rows):
        for student in by_name[name]:
            if likeness := _likeness(student, details, whole, common):
                pairs.append((likeness, i, student))
    found: dict[int, Student] = {}
    taken = set()
    for _, i, student in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if i not in found and student not in taken:
            found[i] = student
            taken.add(student)
    return found


def _likeness(
    student: Student, details: dict[str, str], whole: bool, common: set[str]
) -> tuple[int, int] | None:
    """How many identifiers and columns agree, or None if the row is someone else.

    `whole` says that the list is the class again, and not a few newcomers.
    """
    old, new = _filled(student.details), _filled(details)
    shared = old.keys() & new.keys()
    agreeing = sum(old[column] == new[column] for column in shared)
    old_ids, new_ids = _identifiers(old), _identifiers(new)
    if same := (old_ids & new_ids) - common:
        return len(same), agreeing
    other_id = any(old[column] != new[column] and old[column] in old_ids for column in shared)
    if other_id or (_addresses(old) - common and _addresses(new) - common):
        return None
    if whole or not new or 0 < agreeing == len(shared):
        return 0, agreeing
    if shared:
        return None
    raise InputError(
        f"Nothing in this list tells whether its {student.name} is the one who has {student.file}. "
        "Add the row to the whole class list, and give that."
    )


def _filled(details: dict[str, str]) -> dict[str, str]:
    """The columns that have a value, without differences of case or spacing."""
    tidy = {re.sub(r"[\W_]", "", k).casefold(): v.strip().casefold() for k, v in details.items()}
    return {column: value for column, value in tidy.items() if value}


def _addresses(details: dict[str, str]) -> set[str]:
    return {value for value in details.values() if "@" in value}


def _identifiers(details: dict[str, str]) -> set[str]:
    ids = {value for column, value in details.items() if _PERSONAL.fullmatch(column)}
    return ids | _addresses(details)
