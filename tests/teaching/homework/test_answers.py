import io
import json
import re
from contextlib import redirect_stdout

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import diagkit as dk
from diagkit.teaching.homework.answers import read_answers


def saved(*cells):
    """A notebook with no metadata. A cell is its source, or that and what it printed."""
    pairs = [(cell, "") if isinstance(cell, str) else cell for cell in cells]
    cells = [{"source": source, "outputs": [{"text": printed}]} for source, printed in pairs]
    return json.dumps({"cells": cells}).encode()


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("j_cv_a=0.25,", 0.25),
        ("j_cv_a = .25  # about 3, I thought", 0.25),
        ("j_cv_a=2.5e-1)", 0.25),
        ('j_cv_a="0.25",\r', 0.25),
        ("j_cv_a=0,25,", 0.25),
        ("j_cv_a=1,180,", 1180),
        ("j_cv_a=7, j_train_a=...)", 7),
        ("j_cv_a=...,\n    # j_cv_a=3", None),
        ("my_j_cv_a=3,", None),
        ("j_cv_a=1 / 4,", None),
        ("verdict_a='Bias',", "bias"),
        ("verdict_a=“high variance”,", "variance"),
        ("verdict_a=fine,", "fine"),
        ('verdict_a="overfitting"', "variance"),
        ('verdict_a="bias or variance"', None),
    ],
)
def test_a_typed_answer_is_read_though_its_cell_was_never_run(typed, value):
    answers = read_answers(saved(f"dk.answer(\n    {typed}\n)")).answers
    assert list(answers.values()) == [value] * (value is not None)


@given(st.floats(1e-9, 1e9))
def test_code_is_read_from_what_it_printed(value):
    with pytest.MonkeyPatch.context() as patch:
        lines = []
        patch.setattr("builtins.print", lambda line, **_: lines.append(line))
        dk.answer(j_cv_a=np.array([value]))
    work = read_answers(saved(("dk.answer(j_cv_a=dk.error(fit, a.cv))", lines)))
    assert work.answers == {"j_cv_a": pytest.approx(value, rel=1e-5)}


def test_what_is_typed_overrules_an_old_output_and_code_never_run_is_unreadable():
    source = "dk.answer(j_cv_a=2, j_train_a=..., j_cv_b=j)"
    work = read_answers(saved((source, "j_cv_a = 1\nj_train_a = 1")))
    assert (work.answers, work.unreadable) == ({"j_cv_a": 2}, ["j_cv_b"])


def test_the_last_filled_answer_cell_counts_and_scratch_work_does_not():
    cells = ["dk.answer(lam_d=1)", "dk.answer(lam_d=10)", "dk.answer(lam_d=...)", "lam_d = 0"]
    work = read_answers(saved(*cells))
    assert (work.answers, work.conflicting) == ({"lam_d": 10}, ["lam_d"])


def run(source, **names):
    """A cell's source and what it really prints."""
    with redirect_stdout(io.StringIO()) as printed:
        exec(re.sub(r"(?m)^[%!].*", "", source), {"dk": dk} | names)
    return source, printed.getvalue()


@pytest.mark.parametrize("magic", ["", "%%time\n", "!echo it's here\n"])
@pytest.mark.parametrize(
    "source",
    [
        "dk.answer(j_cv_a=0.5\n    * mse)",
        "dk.answer(j_cv_a=3 \\\n    / 2, verdict_a=...)",
        "dk.answer(j_cv_a=2 ** -1 * mse)",
        "dk.answer(\n    j_cv_a=\n    1.5,  # j_cv_a=9\n)",
        "dk.answer(j_cv_a=max(0.1, dict(j_cv_a=1.5)['j_cv_a']))",
        "dk.answer(**mine)",
        "print('j_cv_a =', 8)\ndk.answer(j_cv_a=mse / 2)\nprint(f'j_cv_a = {mse}')",
        "dk.answer(j_cv_a=9)\ndk.answer(**mine)",
        "for name in mine:\n    dk.answer(**{name: mine[name]})",
        "if mse > 1:\n    dk.answer(j_cv_a=1.5)\nelse:\n    dk.answer(j_cv_a=9)",
        "from diagkit import answer as give\ngive(j_cv_a=1.5)",
        "dk.answer(j_cv_a=1.5)\n'''\ndk.answer(j_cv_a=9)\n'''\nj_cv_a = 9",
        "dk.answer(j_cv_a=1.5)\nprint('j_cv_a = 9')",
    ],
)
def test_an_answer_in_any_style_has_the_value_that_python_gives_it(source, magic):
    cell = run(magic + source, mse=3, mine={"j_cv_a": 1.5})
    assert read_answers(saved("dk.answer(j_cv_a=...)", cell)).answers == {"j_cv_a": 1.5}


@pytest.mark.parametrize(
    "cell",
    [
        ("# dk.answer(j_cv_a=9)", "j_cv_a = 9.0\n"),
        ("print('j_cv_a = 9')", "j_cv_a = 9\n"),
        "note = 'dk.answer(j_cv_a=9)'",
        "%time 1\nnote = 'dk.answer(j_cv_a=9)'",
        "%%markdown\ndk.answer(j_cv_a=9)",
        "def unused():\n    dk.answer(j_cv_a=9)",
        "dk.answer(j_cv_a=9\n    * mse)",
        "j_cv_a = 9\nj_cv_a /= 2",
    ],
)
def test_what_only_looks_like_an_answer_is_none(cell):
    assert read_answers(saved(cell)).answers == {}


@pytest.mark.parametrize(
    "source",
    [
        "dk.answer(\n    j_cv_a=2\n    lam_d=1\n)",
        "dk.answer(j_cv_a=2, lam_d=1",
        "dk.answer(**{'j_cv_a': 2}, **dict(lam_d=1))",
        "mine = dict(j_cv_a=2, lam_d=1)\ndk.answer(**mine)",
    ],
)
def test_literals_are_read_from_a_cell_that_did_not_run(source):
    assert read_answers(saved(source)).answers == {"j_cv_a": 2, "lam_d": 1}


@pytest.mark.parametrize(
    ("counts", "marked"), [((1, 2, 3), 2), ((1, 9, 3), 1), ((3, 9, 3), 2), ((1, 9, None), 2)]
)
def test_the_cell_run_last_counts_where_the_order_is_known(counts, marked):
    cells = json.loads(saved("x = 1", run("dk.answer(lam_d=1)"), run("dk.answer(lam_d=2)")))[
        "cells"
    ]
    cells = [cell | {"execution_count": n} for cell, n in zip(cells, counts, strict=True)]
    cells.append({"cell_type": "markdown", "source": "dk.answer(lam_d=3)"})
    work = read_answers(json.dumps({"cells": cells}).encode("utf-8-sig"))
    assert (work.answers, work.conflicting) == ({"lam_d": marked}, ["lam_d"])


@given(st.lists(st.sampled_from([*"()[]{},=#'\"\\\n\0 1.", "**", "dk.answer(", "lam_d="])))
def test_no_source_stops_the_reading(pieces):
    assert read_answers(saved("".join(pieces), "dk.answer(j_cv_a=2)")).answers["j_cv_a"] == 2


def test_an_estimate_is_given_as_its_value():
    cv = dk.evaluate(dk.Linear(), dk.sample("wave")).cv
    work = read_answers(saved(run("dk.answer(j_cv_a=cv)", cv=cv)))
    assert work.answers == {"j_cv_a": pytest.approx(cv.value, rel=1e-5)}


@pytest.mark.parametrize("content", [b"", b"\xff\x00", b"[]", b'{"cells": [3]}', b"[" * 10**5])
def test_what_is_no_notebook_is_none(content):
    assert read_answers(content) is None


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"j_cv_a": [1, 2]}, "one number"),
        ({"j_cv_a": float("nan")}, "one number"),
        ({"verdict_b": "baised"}, "one of 'bias'"),
        ({"jcv_a": 1}, "Did you mean 'j_cv_a'"),
    ],
)
def test_a_student_hears_at_once_of_an_answer_that_cannot_be_marked(answers, message):
    with pytest.raises(dk.InputError, match=message):
        dk.answer(**answers)
