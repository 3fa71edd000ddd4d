import gzip
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from openpyxl.styles import Font

from diagkit import InputError
from diagkit.tables import load_table, sources


def values(table, name):
    return [None if pd.isna(value) else value for value in table.frame[name]]


def column(cells):
    return load_table(
        "\n".join(["v\tk", *(f"{cell}\t{at}" for at, cell in enumerate(cells))]).encode()
    )


@pytest.mark.parametrize(
    ("cells", "expected", "note"),
    [
        (["1", "2", "oops", "4"], [1, 2, None, 4], "'oops' (line 4)"),
        (["Yes", "yes ", "no", "yes."] * 2, ["Yes", "Yes", "no", "Yes"] * 2, "'yes' was read as"),
        (["1,234", "987"], [1234, 987], "thousands mark"),
        (["1.200", "987"], [1200, 987], "thousands mark"),
        (["1.234", "5.678"], [1.234, 5.678], "decimal mark"),
        (["NA", "EU", "AS"], ["NA", "EU", "AS"], "a category"),
        (["red", "NA", "None"], ["red", None, "None"], "missing"),
        (["01234", "90210"], ["01234", "90210"], "codes"),
        (["12 kg", "13 kg", "500 g", "9 kg"], [12, 13, None, 9], "'500 g'"),
        (["3", "-999", "5", "4"], [3, None, 5, 4], "-999"),
        (["31", "9999", "58", "40", "-99"], [31, 9999, 58, 40, None], "9999 was kept"),
        (["31", "-200", "58", "40", "-200"], [31, -200, 58, 40, -200], "-200 was kept"),
        (["3", "None", "1", "-"], [3, None, 1, None], "'None' and '-' (lines 3 and 5)"),
        (["7 / 10", "10/10", "3.5 / 10"], [7, 10, 3.5], "'/10' was taken off"),
        (["30:00", "45:00", "1:30:00"], [0.5, 0.75, 1.5], "0.75 hours"),
        (
            ["15/01/60", "20/05/02"],
            [pd.Timestamp("1960-01-15"), pd.Timestamp("2002-05-20")],
            "1960 to 2002",
        ),
        (["1.5", "inf", "2.5"], [1.5, None, 2.5], "infinite"),
        (["10%", "0.25", "30%", "5%"], [10, None, 30, 5], "'0.25' (line 3)"),
        (["02/01/2024", "03/01/2024"], [pd.Timestamp(2024, m, 1) for m in (2, 3)], "the month was"),
        (["7:30", "1:15 PM"], [7.5, 13.25], "times"),
    ],
)
def test_what_is_assumed_of_a_column_is_noted(cells, expected, note):
    table = column(cells)
    assert values(table, "v") == expected
    assert note in " ".join(table.notes)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.5", "2,5", "3.5"], [1.5, 2.5, 3.5]),
        (["12.50-", "3.25"], [-12.5, 3.25]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["(1.50)", "−3", "1'200.5", "1,23,456"], [-1.5, -3, 1200.5, 123456]),
        (["0", "1", "2", "3+"] * 3, ["0", "1", "2", "3+"] * 3),
        (["1", "2-", "2", "3-"] * 3, ["1", "2-", "2", "3-"] * 3),
        (["AA", "Aa", "aa"] * 3, ["AA", "Aa", "aa"] * 3),
        (["-200", "-150", "-200", "40", "190"], [-200, -150, -200, 40, 190]),
        (["999", "499", "799", "999"], [999, 499, 799, 999]),
        (["-1", "0", "1", "-1"], [-1, 0, 1, -1]),
        (["Ann", "Bo", "Max"], ["Ann", "Bo", "Max"]),
        (["Good", "Average", "Poor", "Average"], ["Good", "Average", "Poor", "Average"]),
    ],
)
def test_honest_values_are_left_alone(cells, expected):
    table = column(cells)
    assert (values(table, "v"), table.notes) == (expected, ())


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("t,v\n[s],m/s\n1,1\n2,2\n3,4\n", "line 2, under the header"),
        ("t,v\n1,1\n2,2\n3,4\nTotal,7\nMean,2.3\n", "lines 5 and 6: a total"),
        ("k,v\na,1\nb,2\nSubtotal,3\nc,4\nSubtotal,4\n", "lines 4 and 6: a total"),
        ("Author,me\nDate,2024-01-01\n\nk,v\na,1\nb,2\nc,4\n", "lines 1 and 2, above"),
        ("# by us, here\n# in May, 2024\nk,v\na,1\nb,2\nc,4\n", "lines 1 and 2, above"),
        ('"k" "v"\n"1" "a" 1\n"2" "b" 2\n"3" "a" 4\n', "'column 0'"),
        ("k,v\na,1\nb,2\nc,4\nn,3\nMean,2.3\nStd. Dev.,1.5\n", "lines 5, 6 and 7: a total"),
        ("t,v\n1,1\nt,v\n2,2\n3,4\n", "line 3: the header again"),
        ('k,v\n"two\nlines",1\nb,9,9\nc,2\nd,4\n', "line 4 has 3 values"),
        ("v,v,\n1,5,6\n2,6,7\n4,7,9\n", "'v (2)' and 'column 2'"),
    ],
)
def test_lines_that_are_no_examples_are_named(text, note):
    table = load_table(text.encode())
    assert values(table, "v") == [1, 2, 4]
    assert note in " ".join(table.notes)


def test_a_total_needs_no_label():
    assert values(load_table(b"t,v\n1,1\n2,2\n3,4\n4,4\n5,5\n,16"), "v") == [1, 2, 4, 4, 5]


def test_years_may_name_columns():
    assert list(load_table(b"land,2019,2020\nA,1.5,2\nB,2,3\n").frame) == ["land", "2019", "2020"]
    table = load_table(b"land,1990,2000,2005,2006\nA,1.5,2,3,\nB,2,3,4,\n")
    assert values(table, "2005") == [3, 4]


def test_a_word_far_down_leaves_a_column_of_numbers():
    cells = [f"{at}.5" for at in range(3000)]
    cells[2900] = "broken"
    assert np.flatnonzero(column(cells).frame["v"].isna()).tolist() == [2900]


@pytest.mark.parametrize(
    "names",
    [
        ["Ada Lovelace", "NA", "ann lee", "Ann Lee", "007", "Total"],
        ["Lovelace, Ada", "Turing, Alan"],
        ["Student 1", "Student 2", "Student 3"],
        ["Zoë"],
    ],
)
def test_a_list_of_names_stays_as_typed(names):
    table = load_table("\n".join(["name", *names]).encode(), "class.csv", as_text=True)
    assert table.frame.to_dict("list") == {"name": names}


def test_the_largest_sheet_is_read_unless_another_is_chosen():
    out = io.BytesIO()
    with pd.ExcelWriter(out) as book:
        pd.DataFrame({"v": [7, 8]}).to_excel(book, sheet_name="About", index=False)
        pd.DataFrame({"v": [1.234, 2.5, 4]}).to_excel(book, sheet_name="Data", index=False)
    table = load_table(out.getvalue())
    assert values(table, "v") == [1.234, 2.5, 4]
    assert "not 'About'" in table.notes[0]
    assert (table.sheets, table.sheet) == (("About", "Data"), "Data")
    assert values(load_table(out.getvalue(), sheet="About"), "v") == [7, 8]


def test_an_encoding_can_be_given():
    assert values(load_table("v\nŁódź\n".encode("cp852"), encoding="cp852"), "v") == ["Łódź"]
    with pytest.raises(InputError, match="Give its encoding"):
        load_table("v\nKöln\n".encode("cp1252"), encoding="utf-8")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"", "no rows"),
        (b"a,b\n1,2\n3,4\n\nCosts\nc,d\n5,6\n7,8\n", "second table starts on line 6"),
        (b"a,b\n1,2\n3,4\nc,d\n5,6\n7,8\n", "second table starts on line 4"),
        (b"% iris\n@RELATION r\n@attribute a real\n@data\n1\n2\n", "ARFF"),
        (b"a,b\n", "no rows"),
        (b"x,y\n0.5,1,200\n0.7,3,400\n", "2 names, but most lines have 3"),
        (b'a,b\n1,"x\n2,y\n3,z\n', "Line 2 has an unclosed quote"),
        (b"a,b\n" + b"1,2\n" * 9 + b"1,2,5\n" * 5, "line 11 has 3 values"),
        (b'[{"a": 1},\n{"a": 2}]', "not a table"),
        (gzip.compress(b"a,b\n1,2\n")[:-9], "cut short"),
        (b"PK\x03\x04 and no more", "workbook"),
        ("no such file.csv", "Check the path"),
        (pd.DataFrame(), "dk.Dataset"),
        (b"1\n" * 2_100_000, "2,000,000 rows"),
        ((b"1," * 10_001 + b"\n") * 3, "10,000 columns"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_refusal_names_its_cause(source, message):
    with pytest.raises(InputError, match=message):
        load_table(source)


def test_the_size_limit_holds_after_unpacking(monkeypatch):
    monkeypatch.setattr(sources, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="more than the limit"):
        load_table(gzip.compress(b"1,2\n" * 1000))


def test_a_sheet_with_a_far_cell_is_refused_before_it_is_loaded():
    book, out = Workbook(), io.BytesIO()
    book.active["A1"] = book.active["CA1000000"] = 1
    book.save(out)
    with pytest.raises(InputError, match="too large"):
        load_table(out.getvalue())


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from([*',,;\t \n\n\n".-%1230a#', "NA", "Total", "1/2/24", "e"]), max_size=40
    )
)
def test_any_text_gives_a_table_or_a_message(pieces):
    try:
        frame = load_table("".join(pieces).encode()).frame
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert frame.size and frame.columns.is_unique


@pytest.mark.parametrize("cell", ["£{}", "{} €", "{}°", "{}°C", "café {}"])
@pytest.mark.parametrize("rows", [3, 300])
def test_windows_text_keeps_its_signs(cell, rows):
    cells = [cell.format(at * 7) for at in range(rows)]
    content = "\n".join(["k,v", *(f"1.5,{each}" for each in cells)]).encode("cp1252")
    assert values(load_table(content, as_text=True), "v") == cells


def test_a_code_that_several_columns_share_is_missing():
    table = load_table(b"a,b\n1,7\n-200,8\n3,-200\n4,6\n2,9\n")
    assert (values(table, "a"), values(table, "b")) == ([1, None, 3, 4, 2], [7, 8, None, 6, 9])


@pytest.mark.parametrize("as_text", [True, False])
def test_a_first_row_with_a_word_for_a_number_is_no_row_of_units(as_text):
    table = load_table(b"name,number\nAnn,pending\nBo,17\nCy,18\nDi,25\n", as_text=as_text)
    assert values(table, "name") == ["Ann", "Bo", "Cy", "Di"]


def test_as_text_loses_no_row():
    table = load_table(b"name,no,\nAnn,tba,late\nBo,7,x\nCy,9,y\n", as_text=True)
    assert values(table, "name") == ["Ann", "Bo", "Cy"]
    table = load_table(b"name,room,no\nAnn,a,1\nBo\nCy,b\nDi,a,2\nEd,b,3\n", as_text=True)
    assert values(table, "name") == ["Ann", "Bo", "Cy", "Di", "Ed"]


def test_merged_cells_fill_their_rows_and_a_bold_empty_cell_is_nothing():
    book, out = Workbook(), io.BytesIO()
    for row in [[], [None, "pen", "v"], [None, "a", 1], [None, None, 2], [None, "b", 4]]:
        book.active.append(row)
    book.active.merge_cells("B3:B4")
    book.active["XFD900000"].font = Font(bold=True)
    book.save(out)
    assert values(load_table(out.getvalue()), "pen") == ["a", "a", "b"]


def test_a_leading_zero_far_down_the_file_still_makes_a_code():
    zips = [f"{90000 + row % 7}" for row in range(3000)] + ["01234"] * 40
    text = "zip,price\n" + "".join(f"{code},{row}.5\n" for row, code in enumerate(zips))
    assert load_table(text.encode()).frame["zip"].tolist() == zips


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["$1,200.00", "$ -", "$7.50"], [1200, 0, 7.5]),
        (["0.01", "4%", "0.3", "0.5"], [0.01, 0.04, 0.3, 0.5]),
        (["0.1", "0.4%", "0.3", "0.5"], [0.1, None, 0.3, 0.5]),
        (["3.9", "3.10", "3.1"], ["3.9", "3.10", "3.1"]),
        (["2.5", "2.50", "3.25"], [2.5, 2.5, 3.25]),
    ],
)
def test_a_cell_is_read_in_the_light_of_its_column(cells, expected):
    assert values(column(cells), "v") == expected


def test_durations_in_a_workbook_are_hours():
    book, out, hours = Workbook(), io.BytesIO(), [0.25, 23, 24.5, 130.75, -0.5]
    book.active.append(["k", "v"])
    for each in hours:
        book.active.append(["a", pd.Timedelta(hours=each).to_pytimedelta()])
    book.save(out)
    assert values(load_table(out.getvalue()), "v") == hours


def test_a_refused_encoding_is_not_the_one_suggested():
    content = ("v\n" + "Zürich\nGenève\n" * 9).encode("mac_roman")
    with pytest.raises(InputError, match="such as mac_roman"):
        load_table(content)
    assert values(load_table(content, encoding="mac_roman"), "v")[:2] == ["Zürich", "Genève"]
