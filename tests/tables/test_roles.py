import numpy as np
import pandas as pd
import pytest

from diagkit import InputError, read_table

ROWS = 60
NOISE = np.random.default_rng(0).normal(size=ROWS).round(2)


def read(target="y", how=None, **columns):
    frame = pd.DataFrame({**columns, "y": columns.get("y", NOISE[::-1])})
    return read_table(frame.to_csv(index=False).encode(), target, **(how or {}))


@pytest.mark.parametrize(
    ("name", "values", "kept"),
    [
        ("n", np.arange(ROWS), False),
        ("customerId", np.arange(ROWS) * 7919 % 1009, False),
        ("code", [f"A{at}" for at in range(ROWS)], False),
        ("plant", ["north"] * ROWS, False),
        ("price", 100_000 + np.arange(ROWS) * 7919 % 100_003, True),
        ("area", np.arange(ROWS) ** 2 + 40, True),
        ("built", 1950 + np.arange(ROWS), True),
        ("day", np.arange(ROWS), True),
        ("paid", np.arange(ROWS) * 7919 % 1009, True),
        ("rank", np.arange(ROWS) + 1, True),
        ("warmth", np.arange(ROWS) + 20, True),
        ("price index", np.arange(ROWS) * 2 + 100, True),
        ("Mach number", np.arange(ROWS) * 7919 % 1009, True),
        ("flag", ["x", ""] * (ROWS // 2), True),
    ],
)
def test_only_columns_that_teach_nothing_are_left_out_and_named(name, values, kept):
    data = read(**{name: values}, z=NOISE)
    assert data.names == [name] * kept + ["z"]
    assert (f"Left out '{name}'" in " ".join(data.notes)) != kept


def test_a_count_is_kept_as_the_only_feature():
    assert read(step=np.arange(1, ROWS + 1)).names == ["step"]


def test_digits_are_a_name_first_and_a_position_second():
    content = b"a,0,c\n1.5,2.5,7\n2.5,3.5,9\n4.5,1.5,3\n"
    assert [read_table(content, each).target for each in ("0", 0, "2")] == ["0", "a", "c"]


def test_groups_and_dropped_columns_are_no_features():
    people = np.arange(ROWS) // 6
    data = read(how={"groups": "PERSON", "drop": "1"}, person=people, a=NOISE, b=NOISE)
    assert (data.names, data.groups.tolist()) == (["b"], people.tolist())


def test_rows_without_a_target_are_counted_and_a_footer_is_no_class():
    data = read_table(b"y,x\na,1.5\nb,2.5\n,3.5\na,4.5\nSource: survey,\n", "y")
    assert data.y.tolist() == ["a", "b", "a"]
    assert "Left out 2 rows without a target." in data.notes


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": "wieght", "weight": NOISE}, "Did you mean 'weight'"),
        ({"target": 5, "x": NOISE}, "from 0 to 1"),
        ({"how": {"drop": ["y"]}, "x": NOISE}, "is the target"),
        ({"x": NOISE, "y": [f"Guest {at}" for at in range(ROWS)]}, "free text.*Pick"),
        ({"x": NOISE, "y": [*range(ROWS - 2), ">90", ">90"]}, "'>90' on line 60"),
        ({"id": np.arange(ROWS)}, "No column is left"),
        (
            {"how": {"order": "d"}, "d": ["01/05/2024", "03/02/2024", "06/07/2024"] * 20},
            "is the day.*YYYY",
        ),
        ({"how": {"order": "d"}, "d": ["13/02/2024", "02/14/2024"] * 30}, "several ways"),
        ({"how": {"groups": "g"}, "g": ["a"] * 59 + [""], "x": NOISE}, "line 61"),
        ({"x": NOISE, "y": [f"{at}" + " or so" * (at % 3 == 1) for at in range(ROWS)]}, "line 3"),
    ],
)
def test_a_refusal_names_its_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        read(**arguments)


@pytest.mark.parametrize(
    "labels",
    [["2.1", "2.10", "2.2"], ["1", "2", "3", "-999"], ["None", "1", "2"], ["Mr", "MR", "mr."]],
)
def test_classes_stay_as_typed(labels):
    y = np.resize(labels, ROWS)
    assert read(how={"task": "classification"}, x=NOISE, y=y).y.astype(str).tolist() == y.tolist()


def test_numbers_mixed_with_text_are_not_called_free_text():
    data = read(x=NOISE, gdp=[f"{at + 90}{' p' * (at % 2)}" for at in range(ROWS)])
    assert "Left out 'gdp': numbers mixed with text such as '91 p'." in data.notes


def test_one_row_is_too_few():
    with pytest.raises(InputError, match="too few rows.* needs 8"):
        read_table(b"size,cost\n50,1.5\n", "cost")
