import re
import shlex
from importlib.resources import files

import nbformat
import numpy as np
import pandas as pd
import pytest

import diagkit as dk
from diagkit.cli import main
from diagkit.lessons.notebooks import lessons

LACKS = {"three kinds of exercise", "four quiz questions", "a link to the next"}
(PATH,) = (path for path in lessons() if path.name.startswith("10"))
CELLS = nbformat.read(PATH, 4).cells


def test_the_cars_have_bias_that_rows_do_not_cure(lesson):
    lesson.says("over 300 rows", "For the cars it is bias", "less than a tenth of the error")
    found, rows = lesson["found"], len(lesson["train"])
    assert rows > 300 and found.verdict == "bias"
    assert found.forecast(4 * rows).value > 0.9 * found.cv.value


def test_the_remedy_removes_two_fifths(lesson):
    lesson.says("letting the line bend removes about two fifths")
    lesson.says("An average of several kinds of model removes about half")
    found, j_cv = lesson["found"], lesson["j_cv"]
    before = j_cv(lesson["own"].model).value
    assert found.change.model.degree > 1 and "VotingRegressor" in found.code
    assert 0.35 < 1 - j_cv(found.change.model).value / before < 0.45
    assert 0.44 < 1 - j_cv(found.advised).value / before < 0.56


def test_a_small_test_set_is_noisy(lesson):
    lesson.says("a fifth of the rows", "on the 78 test cars, luck alone can move it by a quarter")
    lesson.says("it is well above J<sub>cv</sub>", "the tree loses even after its remedy")
    assert lesson["scores"]["found.advised"] < lesson["scores"]["second.advised"]
    assert dk.error(lesson["final"], lesson["test"]) > 1.2 * min(lesson["scores"].values())
    test = lesson["test"]
    assert len(test) == 78 == round(len(dk.sample("auto")) / 5)
    losses = (lesson["final"].predict(test.X) - test.y) ** 2
    assert 1.645 * losses.std() / np.sqrt(78) > losses.mean() / 4


def test_the_calls_and_the_command_work_as_shown(lesson, tmp_path, monkeypatch):
    lesson.says("The form is these few calls")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cars.csv").write_bytes(
        (files("diagkit.engine.samples") / "data/auto.csv").read_bytes()
    )
    (cell,) = (cell for cell in CELLS if "## Without the form" in cell.source)
    calls, command = re.findall(r"```\w*\n(.+?)```", cell.source, re.S)
    names, report = {"dk": dk}, tmp_path / "diagnosis.html"
    exec(calls, names)
    assert names["test"].to_frame().equals(lesson["test"].to_frame())
    report.unlink()
    main(shlex.split(command)[1:])
    assert "bias" in report.read_text("utf-8")


def tables(rows=90):
    """Files of each kind that a learner may bring, with the target and menus for each."""
    rng = np.random.default_rng(0)
    size, days = rng.uniform(30, 120, rows).round(1), pd.date_range("2024-01-01", periods=rows)
    rent, sales = (8 * size + rng.normal(0, 40, rows)).round(2), np.arange(rows) + size / 9
    flats = {
        "size": np.where(rng.random(rows) < 0.1, np.nan, size),
        "rent": rent,
        "let": np.where(size + rng.normal(0, 20, rows) > 70, "yes", "no"),
        "floor": rng.choice(["ground", "middle", "top"], rows),
        "heating": rng.choice(["gas", "oil", None], rows),
        "lift": rng.random(rows) < 0.5,
        "listed": pd.Series(rng.permutation(days)).where(rng.random(rows) > 0.1),
    }
    colours = {"colour": np.where(size > 70, "red", "blue"), "rent": rent}
    visits = {"ward": np.arange(rows) // 3, "size": size, "rent": rent}
    return {
        "rents": (flats, {"target": "rent"}),
        "lets": (flats, {"target": "let"}),
        "floors": (flats, {"target": "floor"}),
        "dates": ({"date": days, "sales": sales}, {"target": "sales"}),
        "ordered": ({"date": days, "sales": sales}, {"target": "sales", "order": "date"}),
        "text": (colours, {"target": "rent"}),
        "groups": (visits, {"target": "rent", "groups": "ward"}),
    }


CODE = [re.sub(r"(?m)^%.*", "", cell.source) for cell in CELLS if cell.cell_type == "code"]
ABOVE, BELOW = CODE[:2], CODE[2:]


def run(sources, names):
    for source in sources:
        exec(source, names)
    return names


def bring(form, name, folder):
    table, menus = tables()[name]
    pd.DataFrame(table).to_csv(folder / f"{name}.csv", index=False)
    form.path.value = str(folder / f"{name}.csv")
    for menu, value in menus.items():
        form.inputs[menu].value = value
    form.button.click()


@pytest.mark.parametrize("name", tables())
@pytest.mark.filterwarnings("error", "ignore:The `ipykernel.comm.Comm`")  # from ipywidgets 7
def test_the_cells_below_the_form_work_for_a_learners_file(name, lesson, tmp_path, capsys):
    names = run(ABOVE, dict(lesson.names))  # with all that the cars have left behind
    bring(names["own"], name, tmp_path)
    run(BELOW, names)
    printed, test = capsys.readouterr().out, names["own"].test
    assert f"of {test.target}" in printed and f"on 18 rows of {name}.csv" in printed
    assert ("typical miss" in printed) == (test.target in ("rent", "sales"))
    if test.task == "regression":
        assert np.mean((names["final"].predict(test.X) - test.y) ** 2) / 2 == pytest.approx(
            float(re.search(r"J_test = ([\d.,]+),", printed)[1].replace(",", "")), rel=0.01
        )


def test_a_cell_that_is_run_out_of_turn_shows_nothing_from_the_earlier_file(tmp_path, capsys):
    names = run(ABOVE, {})
    bring(names["own"], "rents", tmp_path)
    run(BELOW, names)
    # The columns fit the earlier model, so nothing but the form can tell that it is stale.
    bring(names["own"], "lets", tmp_path)
    capsys.readouterr()
    for code in ["forecast(", "J_cv before", "second =", "J_test", "save_as"]:
        (source,) = (source for source in BELOW if code in source)
        with pytest.raises(dk.InputError, match="Run the cells between"):
            exec(source.replace('save_as = ""', f"save_as = {str(tmp_path / 'a.html')!r}"), names)
    assert capsys.readouterr().out == ""
    run([source for source in BELOW if "goal = None" in source], names)
    with pytest.raises(dk.InputError, match="no 'winner' yet"):
        run([source for source in BELOW if "J_test" in source], names)
