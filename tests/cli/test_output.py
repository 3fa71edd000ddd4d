import os
import subprocess
import sys

import pytest

import diagkit as dk


def command(*words, encoding="utf-8", **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    env = os.environ | {"PYTHONIOENCODING": encoding, "PYTHONUNBUFFERED": "1"}
    return subprocess.run([sys.executable, "-m", "diagkit", *words], env=env, **streams)


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_what_an_encoding_lacks_is_escaped(tmp_path, encoding):
    done = command("lab", "--copy", tmp_path / "λ", encoding=encoding)
    assert done.returncode == 0 and b"\\u03bb" in done.stdout
    assert command("demo", "--help", encoding=encoding).returncode == 0


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def test_a_command_finishes_its_work_though_nobody_reads(tmp_path, closed_pipe):
    table, page = tmp_path / "wave.csv", tmp_path / "report.html"
    dk.sample("wave").to_frame().to_csv(table, index=False, header=["x", "y"])
    done = command("diagnose", table, "--target", "y", "--html", page, stdout=closed_pipe)
    assert done.returncode == 0 and b"Error" not in done.stderr and page.exists()


def test_a_refusal_that_nobody_reads_keeps_its_status(closed_pipe):
    assert command("demo", "--port", "0", stderr=closed_pipe).returncode == 2
