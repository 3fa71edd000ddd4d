import pytest

from diagkit import InputError
from diagkit.teaching.exports import RECORD, write_export


def test_an_export_replaces_its_own_files_and_leaves_others(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    write_export(tmp_path, {"a/b.txt": "old"})
    write_export(tmp_path, {"c.txt": "another edition"})
    write_export(tmp_path, {"a/b.txt": b"new"})
    assert (tmp_path / "a/b.txt").read_text() == "new"
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("exported_before", [False, True])
def test_someone_elses_work_stops_the_whole_export(tmp_path, exported_before):
    if exported_before:
        write_export(tmp_path, {"b.txt": "old"})
    (tmp_path / "b.txt").write_text("mine")
    with pytest.raises(InputError, match="b.txt was made or changed"):
        write_export(tmp_path, {"a.txt": "new", "b.txt": "new"})
    assert (tmp_path / "b.txt").read_text() == "mine"
    assert not (tmp_path / "a.txt").exists()


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(InputError, match="Choose another folder"):
        write_export(tmp_path / "out", {"a.txt": "new"})


def test_a_damaged_record_is_refused(tmp_path):
    (tmp_path / RECORD).write_text("{")
    with pytest.raises(InputError, match="damaged"):
        write_export(tmp_path, {"a.txt": "new"})
