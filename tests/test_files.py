import os
from pathlib import Path

import pytest

import diagkit as dk
from diagkit.files import write_whole


def test_an_interruption_leaves_the_earlier_file_and_nothing_else(tmp_path, monkeypatch):
    path = write_whole(tmp_path / "report.html", "earlier")

    def interrupted(self, content):
        self.write_text("half")
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_whole(path, "later")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(dk.InputError, match="nowhere"):
        write_whole(tmp_path / "nowhere" / "report.html", "text")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664, 0o400])
def test_a_file_written_again_keeps_its_mode(tmp_path, mode):
    path = write_whole(tmp_path / "marks.csv", "earlier")
    path.chmod(mode)
    write_whole(path, "later", mode=0o644)
    assert (path.stat().st_mode & 0o777, path.read_bytes()) == (mode, b"later")


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_a_link_is_written_through(tmp_path, link):
    real = write_whole(tmp_path / "real", "earlier")
    link(tmp_path / "link", real)
    write_whole(tmp_path / "link", "λ")
    assert real.read_bytes() == b"\xce\xbb" and real.samefile(tmp_path / "link")
    assert len(os.listdir(tmp_path)) == 2
