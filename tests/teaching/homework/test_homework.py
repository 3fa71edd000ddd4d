import csv
import json
import os
import re
import shutil
from pathlib import Path

import nbformat
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss
from sklearn.preprocessing import PolynomialFeatures

from diagkit.cli import main
from diagkit.teaching.homework import issuing
from diagkit.teaching.homework.key import Key

SAMPLE = Path(__file__).with_name("format_1")
NAMES = [
    "Zoë Ñandú",
    "../a/b\\c",
    "=1+1",
    "<b>$x$</b> ```",
    "李 明",
    "Sam",
    "Sam",
    "Roe, " + "é" * 300,
]


def roster(folder, rows):
    with (folder / "class.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["Name", "email"], *rows])
    return str(folder / "class.csv")


def listed(names):
    return [(name, f"s{i}@example.org") for i, name in enumerate(names)]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    home = tmp_path_factory.mktemp("issued")
    Key(secret="for the tests").save(home / "hw.key.json")
    assert main(["homework", roster(home, listed(NAMES)), str(home / "hw")]) == 0
    return home


@pytest.fixture
def hw(issued, tmp_path):
    return shutil.copytree(issued, tmp_path / "course") / "hw"


def sheets(hw):
    return [hw / student.file for student in Key.load(hw.with_name("hw.key.json")).students]


def graded(hw, *options):
    assert main(["grade", str(hw), "--out", str(hw.with_name("grades.csv")), *options]) == 0
    with hw.with_name("grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def by_hand(train, rows, degree, lam):
    """An error from scikit-learn's default solvers, standardising with n − 1 as pandas does."""

    def scaled(Z):
        return (Z - Z[: len(train)].mean(0)) / Z[: len(train)].std(0, ddof=1)

    terms = PolynomialFeatures(degree, include_bias=False)
    Z = scaled(terms.fit_transform(scaled(np.vstack([train.X, rows.X]))))
    A, B, y = Z[: len(train)], Z[len(train) :], train.y
    if train.task == "regression":
        return np.mean((Ridge(lam).fit(A, y).predict(B) - rows.y) ** 2) / 2
    return log_loss(rows.y, LogisticRegression(C=1 / lam).fit(A, y).predict_proba(B))


def solved(path):
    """The answers, from nothing but the student's notebook."""
    notebook, names, found = nbformat.read(path, 4), {}, {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    prose = " ".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    stated = re.findall(r"degree=(\d), lam=([\d.]+)\)`, and the goal is J = ([\d.]*\d)", prose)
    for letter, (degree, lam, goal) in zip("abc", stated, strict=True):
        split = names[f"case_{letter}"]
        train, cv = (by_hand(split.train, rows, int(degree), float(lam)) for rows in split)
        verdict = [["fine", "variance"], ["bias", "both"]][int(train > float(goal))]
        found[f"j_train_{letter}"], found[f"j_cv_{letter}"] = f"{train:.3g}", f"{cv:.3g}"
        found[f"verdict_{letter}"] = repr(verdict[int(cv > 1.5 * train)])
    degree, grid = re.search(r"degree=(\d), lam=\.\.\..*? from ([\d., ]+),", prose).groups()
    train, cv, test = names["case_d"]
    lam = min(map(float, grid.split(",")), key=lambda lam: by_hand(train, cv, int(degree), lam))
    return found | {"lam_d": lam, "j_test_d": f"{by_hand(train, test, int(degree), lam):.3g}"}


def fill(path, answers, to=None):
    text = path.read_text("utf-8")
    for name, value in answers.items():
        text = text.replace(f"{name}=...", f"{name}={value}")
    (to or path).parent.mkdir(exist_ok=True)
    (to or path).write_text(text, "utf-8")


def test_another_honest_route_gets_full_marks_under_any_name(hw):
    for path in sheets(hw):
        nbformat.validate(nbformat.read(path, 4))
        fill(path, solved(path))
    rows = graded(hw)
    assert [row["name"] for row in rows] == [name.replace("=", "'=") for name in NAMES]
    assert {(x["score"], x["status"], x["feedback"]) for x in rows} == {
        ("11", "marked", "All correct.")
    }
    assert sorted(hw.iterdir()) == sorted(sheets(hw))


def test_copied_answers_earn_little(hw):
    source, *others = sheets(hw)
    answers = solved(source)
    for path in others:
        fill(path, answers)
    assert np.mean([int(row["score"]) for row in graded(hw)[1:]]) < 3


def test_a_notebook_holds_no_secret_and_no_answer(hw):
    key = Key.load(hw.with_name("hw.key.json"))
    for student in key.students:
        text, (answers,) = (hw / student.file).read_text("utf-8"), student.sheets.values()
        assert key.secret not in text and not re.search(r"\bseed\b(?! bank| weight)", text)
        assert not any(f"{answers[x]['j_cv']:.7g}" in text for x in "abc")


def test_a_rerun_keeps_work_restores_a_lost_sheet_and_adds_a_late_namesake(hw):
    worked, lost = sheets(hw)[5:7]
    fill(worked, {"lam_d": 1})
    before = contents(hw)
    lost.unlink()
    rows = [("Sam", "late@example.org"), *reversed(listed(NAMES))]
    assert main(["homework", roster(hw.parent, rows), str(hw)]) == 0
    assert before.items() < contents(hw).items() and len(contents(hw)) == len(before) + 1
    assert [(x["email"], x["status"]) for x in graded(hw) if x["name"] == "Sam"] == [
        ("s5@example.org", "marked"),
        ("s6@example.org", "blank"),
        ("late@example.org", "blank"),
    ]


def test_a_sheet_redrawn_differently_by_a_later_release_leaves_the_first_gradable(hw, monkeypatch):
    path, draw = sheets(hw)[0], issuing.draw_sheet
    fill(path, solved(path), to=hw / "in" / "mine.ipynb")
    path.unlink()
    monkeypatch.setattr(issuing, "draw_sheet", lambda name, seed: draw(name, seed + 1))
    assert main(["homework", str(hw.with_name("class.csv")), str(hw)]) == 0
    assert graded(hw)[0]["score"] == "11"


def test_odd_submissions_are_listed_and_stop_nothing(hw, capsys):
    missing, renamed, twice, cut, emptied, borrower, lender, hostile = sheets(hw)
    missing.unlink()
    fill(renamed, solved(renamed), to=hw / "week 3" / "Copy of homework.ipynb.txt")
    fill(twice, {"j_cv_a": 0}, to=hw / "draft.ipynb")
    fill(twice, solved(twice))
    cut.write_bytes(cut.read_bytes()[:2000])
    emptied.write_bytes(b"")
    fill(borrower, solved(borrower))
    notebook = json.loads(borrower.read_bytes())
    notebook["cells"].insert(0, json.loads(lender.read_bytes())["cells"][3])
    borrower.write_text(json.dumps({"cells": notebook["cells"]}))
    fill(lender, {"lam_d": 1}, to=hw / ".ipynb_checkpoints" / lender.name)
    fill(hostile, {"j_cv_a": f"open({(hw / 'ran').as_posix()!r}, 'w')"})
    (hw / "photo.jpg").write_bytes(b"\xff\xd8")
    rows = graded(hw)
    assert [(row["status"], int(row["score"])) for row in rows] == [
        ("missing", 0),
        ("marked", 11),
        ("duplicated", 11),
        ("damaged", 0),
        ("damaged", 0),
        ("marked", 11),
        ("blank", 0),
        ("marked", 0),
    ]
    said = capsys.readouterr().out
    for words in ["Renamed to week 3/", "draft.ipynb (scores 0)", "sheet of Sam", "photo.jpg"]:
        assert words in said
    assert "not run" in rows[-1]["feedback"] and not (hw / "ran").exists()


@pytest.mark.parametrize("older", ["a.ipynb", "b.ipynb"])
def test_of_two_attempts_that_nothing_tells_apart_the_better_counts(hw, older):
    path = sheets(hw)[0]
    answers = solved(path)
    fill(path, answers | {"j_cv_a": 0}, to=hw / "a.ipynb")
    fill(path, answers, to=hw / "b.ipynb")
    os.utime(hw / older, (1e9, 1e9))
    row = graded(hw)[0]
    assert (row["score"], row["status"]) == ("11", "duplicated")
    assert "a.ipynb (scores 10)" in row["notes"]


@pytest.mark.parametrize("name", ["{issued}", "李 明_4711/{copied}", "homework 李明 (李 明).ipynb"])
def test_work_in_a_classmates_copy_neither_raises_nor_lowers_her_marks(hw, name):
    hers, his = sheets(hw)[0], sheets(hw)[4]
    her_answers, his_answers = solved(hers), solved(his)
    blank = Path(shutil.copy(hers, hw.parent))
    fill(blank, {"j_cv_a": her_answers["j_cv_a"]}, to=hers)
    for answers in (her_answers, his_answers):
        fill(blank, answers, to=hw / name.format(issued=his.name, copied=hers.name))
        rows = graded(hw)
        assert rows[0]["score"] == "1"
        assert (rows[4]["score"] == "11") == (answers is his_answers)
        assert "Check whose" in rows[0]["notes"] and "Check whose" in rows[4]["notes"]


def test_a_student_who_did_nothing_gains_nothing_from_a_copy_of_her_sheet(hw):
    hers, his = sheets(hw)[0], sheets(hw)[4]
    fill(hers, solved(hers), to=his)
    row = graded(hw)[0]
    assert (row["score"], row["status"]) == ("0", "blank") and "scores 11" in row["notes"]


def test_swapped_file_names_and_a_name_met_by_chance_cost_nothing(hw):
    first, second, third = (sheets(hw)[i] for i in (0, 1, 2))
    for path in (first, second, third):
        fill(path, solved(path))
    contents = first.read_bytes(), second.read_bytes()
    second.write_bytes(contents[0])
    first.write_bytes(contents[1])
    third.rename(hw / "with thanks to 李 明.ipynb")
    assert [row["score"] for row in graded(hw)[:5]] == ["11", "11", "11", "0", "0"]


def test_a_late_list_adds_a_namesake_through_a_linked_key(hw):
    link = hw.with_name("hw.key.json")
    real = link.rename(hw.parent.parent / "real.json")
    link.symlink_to(real)
    assert main(["homework", roster(hw.parent, [("李 明", "late@example.org")]), str(hw)]) == 0
    namesakes = [x for x in Key.load(real).students if x.name == "李 明"]
    assert [x.details["email"] for x in namesakes] == ["s4@example.org", "late@example.org"]
    assert link.is_symlink() and all((hw / x.file).exists() for x in namesakes)


@pytest.mark.parametrize("name", ["marks.xlsx", "marks.ODS", "marks.tsv"])
def test_csv_is_not_written_under_another_formats_name(hw, capsys, name):
    assert main(["grade", str(hw), "--out", str(hw.with_name(name))]) == 2
    assert "marks.csv" in capsys.readouterr().err and not hw.with_name(name).exists()


def test_feedback_names_the_slip_and_a_wrong_lambda_costs_one_mark(hw):
    path = sheets(hw)[0]
    right = solved(path)
    (stored,) = Key.load(hw.with_name("hw.key.json")).students[0].sheets.values()
    worst = int(np.argmax(stored["d"]["j_cv"]))
    wrong = {"lam_d": stored["d"]["lam"][worst], "j_test_d": stored["d"]["j_test"][worst]}
    fill(path, right | wrong | {"j_train_a": 2 * float(right["j_train_a"])})
    row = graded(hw)[0]
    assert (row["score"], row["j_train_a"], row["lam_d"], row["j_test_d"]) == ("9", "0", "0", "1")
    assert "twice too large" in row["feedback"] and "lowest J_cv" in row["feedback"]


@pytest.mark.parametrize(
    ("key", "message"), [(None, "--key"), ("{", "damaged"), ('{"format": 2}', "newer diagkit")]
)
def test_without_a_good_key_nothing_is_written(hw, capsys, key, message):
    path = hw.with_name("hw.key.json")
    path.write_text(key) if key else path.unlink()
    before = contents(hw)
    assert main(["homework", str(hw.with_name("class.csv")), str(hw)]) == 2
    assert main(["grade", str(hw), "--out", str(hw / "grades.csv")]) == 2
    assert capsys.readouterr().err.count(message) == 2
    assert contents(hw) == before and (path.read_text() == key if key else not path.exists())


def test_marks_replace_only_marks_that_nobody_has_edited(hw):
    graded(hw)
    fill(sheets(hw)[0], {"lam_d": 1})
    assert graded(hw)[0]["status"] == "marked"
    hw.with_name("grades.csv").write_text("edited")
    for path in [hw.with_name("grades.csv"), hw.with_name("hw.key.json"), sheets(hw)[0]]:
        before = path.read_bytes()
        assert main(["grade", str(hw), "--out", str(path)]) == 2
        assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("student,id\nAda,1\n", [], "no column named 'name'"),
        ("name,id\n,1\n,2\n", [], "0 names"),
        ("name\nAda\n", ["--key", "hw/key.json"], "inside"),
    ],
)
def test_bad_input_is_refused(tmp_path, monkeypatch, capsys, table, options, message):
    monkeypatch.chdir(tmp_path)
    Path("class.csv").write_text(table)
    assert main(["homework", "class.csv", "hw", *options]) == 2
    assert message in capsys.readouterr().err and os.listdir() == ["class.csv"]


def test_homework_issued_in_format_1_is_still_graded(tmp_path):
    """The sample was worked and saved in JupyterLab, with two slips. Never regenerate it."""
    hw = tmp_path / "hw"
    hw.mkdir()
    shutil.copy(SAMPLE / "worked.json", hw / "worked.ipynb")
    (row,) = graded(hw, "--key", str(SAMPLE / "key.json"))
    assert (row["score"], row["j_cv_b"], row["j_test_d"]) == ("9", "0", "0")
    assert "twice too large" in row["feedback"] and "Yours is J_cv" in row["feedback"]
