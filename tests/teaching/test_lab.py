import json
import shlex
import sys
from hashlib import sha256

import nbformat
import pytest
from nbformat import v4

from diagkit import InputError
from diagkit.cli import main
from diagkit.display.bundle import WIDGET
from diagkit.lessons.notebooks import lessons
from diagkit.teaching.extras import require
from diagkit.teaching.lab import RECORD, copy_lessons, default_folder
from diagkit.teaching.stills import keep_stills, label_stills


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "01_one.ipynb"
    path.write_text("first edition")
    return path


@pytest.fixture
def copy(tmp_path, source):
    assert copy_lessons(tmp_path / "my" / "work", [source]) == []
    return tmp_path / "my" / "work" / source.name


def test_changed_work_is_kept_in_silence_until_there_is_a_newer_version(source, copy):
    copy.write_text("my work")
    assert copy_lessons(copy.parent, [source]) == []
    source.write_text("second edition")
    for _ in range(2):
        (news,) = copy_lessons(copy.parent, [source])
        assert news.startswith("01_one.ipynb has a newer version")
    assert copy.read_text() == "my work"
    copy.rename(copy.with_name("mine.ipynb"))
    assert copy_lessons(copy.parent, [source]) == []
    assert copy.read_text() == "second edition"


def test_an_untouched_lesson_is_brought_up_to_date(source, copy):
    source.write_text("second edition")
    assert "newer version" in copy_lessons(copy.parent, [source])[0]
    assert copy.read_text() == "second edition"


@pytest.mark.parametrize("record", ["", "[1]", "{}", "7", '{"01_one.ipynb": null}'])
def test_a_damaged_record_costs_no_work(source, copy, record):
    copy.write_text("my work")
    (copy.parent / RECORD).write_text(record)
    copy_lessons(copy.parent, [source])
    assert copy.read_text() == "my work"


def test_a_file_in_place_of_the_folder_is_refused(source, capsys):
    assert main(["lab", str(source)]) == 2
    assert "Choose another folder" in capsys.readouterr().err
    assert source.read_text() == "first edition"


def test_starting_inside_the_lessons_makes_no_second_copy(copy, monkeypatch):
    monkeypatch.chdir(copy.parent)
    assert default_folder().resolve() == copy.parent.resolve()
    monkeypatch.chdir("..")
    assert default_folder().name == "diagkit-lessons"


def test_the_lessons_can_be_copied_without_starting_a_server(tmp_path):
    assert main(["lab", "--copy", str(tmp_path)]) == 0
    assert sorted(x.name for x in tmp_path.glob("*.ipynb")) == [x.name for x in lessons()] != []


def test_a_fresh_copy_has_every_cell_and_no_output(tmp_path):
    copy_lessons(tmp_path, lessons())
    for path in lessons():
        stored, fresh = nbformat.read(path, 4), nbformat.read(tmp_path / path.name, 4)
        nbformat.validate(fresh)
        assert [cell.source for cell in fresh.cells] == [cell.source for cell in stored.cells]
        assert any(cell.get("outputs") for cell in stored.cells)
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in fresh.cells)
    assert copy_lessons(tmp_path, lessons()) == []


def test_copies_made_with_their_outputs_are_replaced_only_if_untouched(tmp_path):
    sources = untouched, older, worked = lessons()[:3]
    copies = {path.name: path.read_bytes() for path in sources}
    copies[older.name] += b"\n"
    record = {name: sha256(content).hexdigest() for name, content in copies.items()}
    (tmp_path / RECORD).write_text(json.dumps(record))
    copies[worked.name] = copies[worked.name].replace(b"...", b"42")
    for name, content in copies.items():
        (tmp_path / name).write_bytes(content)
    news = copy_lessons(tmp_path, sources)
    assert [line.split()[0] for line in news] == [untouched.name, older.name]
    assert (tmp_path / worked.name).read_bytes() == copies[worked.name]
    assert not any(b"output_type" in (tmp_path / x.name).read_bytes() for x in (untouched, older))


def test_a_saved_still_says_once_what_to_run():
    bundles = [{WIDGET: {}, "image/png": "AA=="}, {"image/png": "AA=="}]
    cells = [v4.new_code_cell(outputs=[v4.new_output("display_data", each)]) for each in bundles]
    notebook = json.loads(json.dumps(v4.new_notebook(cells=cells)))
    for _ in range(2):
        label_stills(notebook)
        keep_stills(notebook)
    nbformat.validate(notebook)
    assert [len(cell["outputs"]) for cell in notebook["cells"]] == [2, 1]
    assert "Run All Above" in notebook["cells"][0]["outputs"][0]["data"]["text/markdown"]


@pytest.mark.parametrize("own_widget", [False, True])
def test_saving_keeps_stills_and_leaves_other_widgets_alone(own_widget):
    bundles = [{WIDGET: {}, "image/png": "AA=="}, *[{WIDGET: {}}] * own_widget]
    outputs = [v4.new_output("display_data", each) for each in bundles]
    cells = [v4.new_markdown_cell(), v4.new_code_cell(outputs=outputs)]
    notebook = v4.new_notebook(cells=cells, metadata={"widgets": {}})
    keep_stills(notebook)
    nbformat.validate(notebook)
    kept = [list(each.data) for each in notebook.cells[1].outputs]
    assert kept == [["image/png"], *[[WIDGET]] * own_widget]
    assert ("widgets" in notebook.metadata) == own_widget


@pytest.mark.parametrize(
    ("origin", "wanted"),
    [
        ({"url": "file:///my%20work", "dir_info": {"editable": True}}, ["-e", "/my work[teach]"]),
        ({"url": "file:///d.whl", "archive_info": {}}, ["/d.whl[teach]"]),
        ({"url": "file:///d", "vcs_info": {"vcs": "git"}}, ["diagkit[teach] @ git+file:///d"]),
    ],
)
def test_a_missing_extra_is_installed_from_where_diagkit_was(monkeypatch, tmp_path, origin, wanted):
    (tmp_path / "diagkit-1.dist-info").mkdir()
    (tmp_path / "diagkit-1.dist-info" / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "voila", None)
    with pytest.raises(InputError, match="needs voila") as raised:
        require("voila")
    assert shlex.split(str(raised.value).splitlines()[-1])[1:] == ["-m", "pip", "install", *wanted]


def test_the_demo_refuses_an_impossible_port(capsys):
    assert main(["demo", "--port", "70000"]) == 2
    assert "65535" in capsys.readouterr().err
