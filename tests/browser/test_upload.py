import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from diagkit.workbook.upload import MAX_UPLOAD

NAME = "<b>größe</b> $x$"


@pytest.fixture(autouse=True)
def no_kernel_is_left_running(lab, page):
    yield
    lab.stop_kernels(page)


def messy(rows):
    """A title, semicolons, decimal commas, an id, gaps and uneven labels, as Excel saves them."""
    rng, lines = np.random.default_rng(0), ["Flats to let", "", f"id;{NAME};floor;let"]
    for row, size in enumerate(rng.uniform(30, 120, rows)):
        let = rng.choice(["yes", "Yes "]) if size + rng.normal(0, 15) > 75 else "no"
        cell = f"{size:.2f}".replace(".", ",") if row % 20 else "?"
        lines.append(f"{row + 1};{cell};{rng.integers(5)};{let}")
    return "\r\n".join(lines).encode("utf-8-sig")


def choose(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(path)


def test_a_messy_file_goes_from_upload_to_the_test_set(lab, page, tmp_path):
    (tmp_path / "flats.csv").write_bytes(messy(150))
    lab.open(page, "10")
    page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 4")
    lab.command(page, "notebook:run-all-above")
    form = page.locator(".dk-upload")
    choose(page, tmp_path / "flats.csv")
    expect(form).to_contain_text("flats.csv has 150 rows and 4 columns")
    expect(form.get_by_label("Leave out")).to_contain_text(NAME)
    form.get_by_label("Predict").select_option(label="let")
    form.get_by_role("button", name="Diagnose").click()
    expect(form).to_contain_text("Verdict")
    expect(form).to_contain_text("Left out 'id'")

    page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 4")
    lab.command(page, "notebook:run-all-below")
    lab.command(page, "docmanager:save")
    saved = min(lab.folder.glob("10*")).read_text("utf-8")
    assert "120 rows, 2 columns; classification of let (2 classes)" in saved
    assert "on 30 rows" in saved and "widget-view" not in saved
    assert page.outside == []


def test_bad_and_oversized_files_are_explained_and_the_form_lives_on(lab, page, tmp_path):
    page_file, large = tmp_path / "<i>page.csv", tmp_path / "large.csv"
    page_file.write_text("<html>Not found</html>")
    large.write_bytes(b"size,rent\n" + b"50.123456,400.123456\n" * (MAX_UPLOAD // 18))
    lab.run(page, lab.write("form", "import diagkit as dk\ndk.Upload()"))
    form = page.locator(".dk-upload")
    choose(page, page_file)
    expect(form).to_contain_text("<i>page.csv is not a table")
    choose(page, large)
    expect(form).to_contain_text("large.csv was not read: it is too large to upload")
    assert not page.evaluate("Object.hasOwn(HTMLInputElement.prototype, 'click')")

    form.get_by_label("or type its path").fill(str(large))
    form.get_by_label("or type its path").press("Enter")
    expect(form).to_contain_text(f"large.csv has {MAX_UPLOAD // 18:,} rows")
    expect(form).not_to_contain_text("too large")

    large.write_bytes(b"size,rent\n" + b"50.12345,400.123456\n" * (MAX_UPLOAD // 20 - 1))
    choose(page, large)
    expect(form).to_contain_text(f"large.csv has {MAX_UPLOAD // 20 - 1:,} rows")


def test_a_sheet_is_chosen_and_the_form_outlives_a_reload(lab, page, tmp_path):
    rng = np.random.default_rng(0)
    with pd.ExcelWriter(tmp_path / "shops.xlsx") as book:
        for name, rows in [("north", 60), ("south", 90)]:
            sales = {"date": pd.date_range("2024-01-01", periods=rows), "sales": rng.random(rows)}
            pd.DataFrame(sales).to_excel(book, sheet_name=name, index=False)
    lab.run(page, "10")
    form = page.locator(".dk-upload")
    page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(3)")
    choose(page, tmp_path / "shops.xlsx")
    expect(form).to_contain_text("shops.xlsx has 90 rows")
    form.get_by_label("Sheet").select_option(label="north")
    expect(form).to_contain_text("shops.xlsx has 60 rows")
    form.get_by_label("Predict").select_option(label="sales")
    form.get_by_role("button", name="Diagnose").dblclick()
    expect(form).to_contain_text("Verdict")

    lab.command(page, "docmanager:save")
    path = lab.open(page, "10")
    lab.command(page, "notebook:run-all-cells")
    page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(3)")
    expect(form).to_contain_text("shops.xlsx: 12 rows are set aside")
    expect(form.get_by_label("Sheet")).to_have_value("north")
    expect(form.get_by_label("Predict")).to_have_value("sales")
    lab.command(page, "docmanager:save")
    assert "on 12 rows of shops.xlsx" in path.read_text("utf-8")
    choose(page, tmp_path / "shops.xlsx")
    expect(form).to_contain_text("shops.xlsx has 90 rows")
