import io
import json
import subprocess
import sys
from contextlib import suppress

import pandas as pd
import pytest

import diagkit as dk
from diagkit.cli import main


@pytest.fixture
def table(tmp_path):
    dk.sample("wave", m=150).to_frame().to_csv(tmp_path / "wave.csv", index=False)
    return str(tmp_path / "wave.csv")


def test_help_imports_no_numerical_package():
    command = [sys.executable, "-X", "importtime", "-m", "diagkit", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "diagnose" in done.stdout
    assert not any(name in done.stderr for name in ("numpy", "pandas", "sklearn", "matplotlib"))


def test_a_file_gets_a_report_as_text_json_and_a_page(table, tmp_path, capsys):
    assert main(["diagnose", table, "--target", "Y", "--html", str(tmp_path / "r.html")]) == 0
    assert "Verdict: bias" in capsys.readouterr().out
    assert "Verdict: bias" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert main(["diagnose", table, "--target", "1", "--degree", "5", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["verdict"] == "fine"


def test_the_page_is_saved_though_printing_fails(table, tmp_path, monkeypatch):
    closed = io.StringIO()
    closed.close()
    monkeypatch.setattr(sys, "stdout", closed)
    with suppress(ValueError):
        main(["diagnose", table, "--target", "y", "--html", str(tmp_path / "r.html")])
    assert "Verdict" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("flags", [[], ["--no-groups", "--no-order"]])
def test_the_roles_that_are_found_can_be_turned_off(table, flags, capsys):
    days = pd.date_range("2020", periods=150)
    pd.read_csv(table).assign(day=days, user=days.day_of_year // 3).to_csv(table, index=False)
    assert main(["diagnose", table, "--target", "y", "--json", *flags]) == 0
    notes = " ".join(json.loads(capsys.readouterr().out)["notes"])
    assert ["later rows" in notes, "a new 'user'" in notes] == [not flags] * 2


def test_another_kind_of_model_can_be_chosen(table, capsys):
    assert main(["diagnose", table, "--target", "y", "--model", "tree", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["verdict"] == "variance"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--target", "yy"], "Did you mean 'y'"),
        (["--target", "y", "--lam", "-1"], "lam must be"),
        (["--target", "y", "--model", "tree", "--degree", "2"], "does not apply"),
        (["--target", "y", "--html", None], "names the table itself"),
    ],
)
def test_bad_input_exits_2_with_its_cause(table, options, cause, capsys):
    assert main(["diagnose", table, *(each or table for each in options)]) == 2
    assert cause in capsys.readouterr().err


def test_every_raw_file_gets_a_diagnosis(real_data, capsys):
    for row in pd.read_csv(real_data / "raw/expected.csv").itertuples():
        file = str(real_data / "raw" / row.file)
        assert main(["diagnose", file, "--target", row.target, "--json"]) == 0
        found = json.loads(capsys.readouterr().out)
        assert row.task in " ".join(found["notes"]) or "quantity" in " ".join(found["notes"])
        assert found["cv"]["value"] < found["baseline"]
