import pytest

from diagkit import InputError
from diagkit.teaching.homework.key import Student
from diagkit.teaching.homework.namesakes import recognise

KIM = {"email": "kim@example.org", "Student ID": "17", "room": "A", "tutor": "t@example.org"}
OTHERS = [("Noor", {"room": "B", "tutor": "t@example.org"}), ("Olu", {}), ("Pia", {})]
CLASS = [Student(name, details, name) for name, details in [("Kim", KIM), *OTHERS]]


@pytest.mark.parametrize("rest", [[], OTHERS[:2], OTHERS])
@pytest.mark.parametrize(
    ("details", "same"),
    [
        ({}, True),
        ({"E-mail": "KIM@example.org"}, True),
        (KIM | {"room": "B"}, True),
        (KIM | {"email": "corrected@example.org"}, True),
        (KIM | {"email": "other@example.org", "Student ID": "18"}, False),
        ({"Address": "other@example.org", "room": "A"}, False),
        ({"student_id": "18", "room": "A"}, False),
    ],
)
def test_an_address_or_id_says_who_a_row_is(details, same, rest):
    assert (0 in recognise(CLASS, [("Kim", details), *rest])) == same


def test_another_room_is_a_move_in_the_class_list_and_a_namesake_in_a_late_one():
    moved = ("Kim", {"room": "B"})
    assert recognise(CLASS, [moved, *OTHERS[:2]])[0] is CLASS[0]
    assert recognise(CLASS, [moved]) == {}


def test_a_late_row_that_cannot_be_compared_is_refused():
    with pytest.raises(InputError, match="whole class list"):
        recognise(CLASS, [("Olu", {"email": "olu@example.org"})])
