from datetime import UTC, datetime
from html import unescape
from io import BytesIO

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import diagkit as dk
from diagkit.teaching.stills import keep_stills
from diagkit.workbook import upload


def flats(rows=60, **more):
    rng = np.random.default_rng(0)
    size = rng.uniform(30, 120, rows).round(1)
    columns = {"size": size, "rent": (8 * size + rng.normal(0, 40, rows)).round(2)}
    return pd.DataFrame(columns | more).to_csv(index=False).encode()


def send(form, content, name="flats.csv"):
    """Give the form's picker the state that a browser would send."""
    picker = form.box.children[0].children[0]
    about = {"name": name, "type": "", "size": len(content)}
    if ipywidgets.__version__.startswith("7"):
        picker.set_state({"_counter": 1, "metadata": [about], "data": [memoryview(content)]})
    else:
        picker.value = [
            about | {"content": memoryview(content), "last_modified": datetime.now(UTC)}
        ]


def press(form, **chosen):
    for name, value in chosen.items():
        form.inputs[name].value = value
    form.button.click()
    return unescape(form.status.value)


@pytest.fixture
def form():
    return dk.Upload()


def test_it_starts_on_the_cars(form):
    cars = dk.sample("auto")
    assert sorted([*form.train.y, *form.test.y]) == sorted(cars.y)
    assert "Verdict: bias" in press(form)


def test_the_diagnosis_never_sees_the_test_rows(form, monkeypatch):
    seen = []
    monkeypatch.setattr(upload, "diagnose", lambda *how: seen.append(how[1]) or dk.diagnose(*how))
    send(form, flats())
    assert "12 rows are set aside" in press(form, target="rent")
    (rows,) = seen
    assert list(rows.y) == list(form.train.y) and len({*rows.y, *form.test.y}) == 60


def test_leaving_a_column_out_keeps_the_same_test_rows(form):
    send(form, flats(floor=np.arange(60) % 5))
    press(form, target="rent")
    before = list(form.test.y)
    press(form, drop=("floor",))
    assert form.train.names == ["size"] and list(form.test.y) == before


def test_groups_order_and_task_are_honoured(form):
    send(form, flats(house=np.arange(60) // 3, day=np.arange(60)[::-1], grade=np.arange(60) % 3))
    press(form, target="rent", groups="house")
    assert not set(form.train.groups) & set(form.test.groups)
    press(form, groups="", order="day")
    assert form.test.X["house"].max() <= form.train.X["house"].min()
    press(form, target="grade", order="", task="classification")
    assert isinstance(form.model, dk.Logistic)


@pytest.mark.parametrize(
    "change",
    [
        lambda form: send(form, flats()),
        lambda form: send(form, b""),
        lambda form: setattr(form.inputs["target"], "value", "weight"),
        lambda form: press(form, drop=("mpg",)),
    ],
)
def test_the_cells_below_never_get_rows_that_the_form_no_longer_shows(form, change):
    change(form)
    for name in ("train", "test", "model"):
        with pytest.raises(dk.InputError, match="press Diagnose"):
            getattr(form, name)


def test_a_bad_file_is_explained_and_the_next_one_works(form):
    send(form, b"<html><body>Not found</body></html>", "page.csv")
    assert "page.csv is not a table" in form.status.value
    assert "Choose a file" in press(form)
    send(form, flats())
    assert "Pick the column" in press(form)
    assert "Verdict" in press(form, target="rent")


def test_a_new_file_forgets_the_last_ones_choices(form):
    send(form, flats(floor=np.arange(60) % 5))
    press(form, target="rent", drop=("floor",), task="regression")
    send(form, flats(floor=np.arange(60) % 5))
    assert not any(widget.value for widget in form.inputs.values())


def test_a_typed_path_is_read_in_the_given_encoding(tmp_path):
    form, path = dk.Upload(encoding="cp1251"), tmp_path / "my flats.csv"
    form.path.value = str(path)
    assert "Check the path" in form.status.value
    path.write_bytes(flats().decode().replace("rent", "цена").encode("cp1251"))
    form.path.value = f'"{path}"'
    press(form, target="цена")
    assert (form.name, form.train.target) == ("my flats.csv", "цена")


def test_it_is_busy_while_it_works_and_recovers_from_any_failure(form, monkeypatch):
    during = []

    def fail(*_):
        during.append((form.button.disabled, "Diagnosing auto.csv" in form.status.value))
        raise MemoryError("no room")

    monkeypatch.setattr(upload, "diagnose", fail)
    assert "MemoryError: no room" in press(form)
    assert during == [(True, True)] and not form.button.disabled


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.text("<>&'$=/ b", max_size=8).map(lambda text: f"<img{text}>".replace("  ", " ")))
def test_names_stay_text(name):
    form = dk.Upload()
    for content in (flats(**{name: 1}), b""):
        send(form, content, name)
        assert "<img" not in form.status.value and name in unescape(form.status.value)


def test_a_saved_notebook_keeps_a_still_and_no_dead_widget(form):
    data, _ = form._repr_mimebundle_()
    assert len(data) == 3
    keep_stills({"cells": [{"outputs": [{"data": data}]}]})
    assert set(data) == {"image/png", "text/plain"}


def test_a_path_is_read_afresh_at_each_press_and_keeps_its_choices(form, tmp_path):
    path = tmp_path / "flats.csv"
    form.path.value = str(path)
    path.write_bytes(flats(floor=np.arange(60) % 5))
    assert "Pick the column" in press(form)
    press(form, target="rent", drop=("floor",), order=False)
    form.results["mine"] = 1
    path.write_bytes(flats(100, floor=np.arange(100) % 5, lift=np.arange(100) % 2))
    assert "20 rows are set aside" in press(form)
    assert form.train.names == ["size", "lift"] and form.inputs["order"].value is False
    assert not form.results
    path.unlink()
    assert "Check the path" in press(form)
    with pytest.raises(dk.InputError, match="press Diagnose"):
        _ = form.train


def test_a_column_that_was_left_out_does_not_slip_back_under_a_new_name(form, tmp_path):
    path = tmp_path / "flats.csv"
    path.write_bytes(flats(deposit=np.arange(60) % 5))
    form.path.value = str(path)
    press(form, target="rent", drop=("deposit",))
    path.write_bytes(flats(bond=np.arange(60) % 5))
    assert "no longer has 'deposit'" in press(form)
    assert "Verdict" in press(form, drop=("bond",))


def test_a_second_press_with_nothing_changed_repeats_no_work(form, tmp_path, monkeypatch):
    (tmp_path / "flats.csv").write_bytes(flats())
    form.path.value = str(tmp_path / "flats.csv")
    said = press(form, target="rent")
    form.results["mine"] = 1
    monkeypatch.delattr(upload, "diagnose")
    assert press(form) == said and form.results["mine"] == 1


def test_a_workbooks_sheets_are_a_menu(form, tmp_path):
    path = tmp_path / "flats.xlsx"
    with pd.ExcelWriter(path) as book:
        for name, rows in [("north", 30), ("south", 60)]:
            pd.read_csv(BytesIO(flats(rows))).to_excel(book, sheet_name=name, index=False)
    assert form.sheet.layout.display == "none"
    send(form, path.read_bytes(), path.name)
    assert (form.sheet.options, form.sheet.value) == (("north", "south"), "south")
    assert form.sheet.layout.display is None and "12 rows are set" in press(form, target="rent")
    form.sheet.value = "north"
    with pytest.raises(dk.InputError, match="press Diagnose"):
        _ = form.train
    assert "6 rows are set aside" in press(form, target="rent")
    send(form, flats())
    assert form.sheet.layout.display == "none" and "has 60 rows" in form.status.value


@pytest.mark.parametrize("rows", [1, 2, 7, 9])
def test_a_short_file_is_told_its_own_count_and_the_count_needed(form, rows):
    send(form, flats(rows))
    said = press(form, target="rent")
    assert f"too few rows: {rows} row" in said and "needs 10 or more" in said


def test_ten_rows_are_enough_if_each_has_a_target(form):
    send(form, flats(10))
    assert "Verdict" in press(form, target="rent")
    send(form, flats(9) + b"50.5,\n60.5,\n")
    assert "9 rows with a value of 'rent'" in press(form, target="rent")


def test_rows_that_cannot_be_parted_are_explained_in_the_forms_own_terms(form):
    send(form, flats(wing=np.arange(60) % 2, house=np.arange(60) % 6, day=np.arange(60) // 6))
    assert "too few groups: 2" in press(form, target="rent", groups="wing", order=False)
    assert 'Change "Group rows by"' in press(form, groups="house", order="day")
    assert "Verdict" in press(form, groups=False)
