"""What a cell gives when it is run again."""

from contextlib import contextmanager
from types import SimpleNamespace
from uuid import uuid4

import pytest

import diagkit as dk
from diagkit.display import reruns


@pytest.fixture
def cell(monkeypatch):
    """`with cell(code):` stands for a run of that cell, as a kernel reports it."""
    shell, notebook = SimpleNamespace(parent_header={}), uuid4().hex
    monkeypatch.setattr(reruns, "get_ipython", lambda: shell)

    @contextmanager
    def running(code):
        about = {"content": {"code": code}, "metadata": {"cellId": notebook + code}}
        shell.parent_header = about | {"msg_id": uuid4().hex}
        yield
        shell.parent_header = {"msg_id": uuid4().hex, "content": {"comm_id": "a button"}}

    return running


def test_a_cell_that_is_run_again_brings_back_the_game_in_play(cell):
    def run(code="dk.clinic(24)", seed=24):
        with cell(code):
            game = dk.clinic(seed)
            game._repr_mimebundle_()
        return game

    game = run()
    for name in ["next case", "audit"]:
        game._desk.buttons[name].click()
    assert run() is run() is game and (game.seed, game.coins) == (25, 13)
    assert run("other = dk.clinic(24)").coins == run(seed=25).coins == 14
    game._desk.buttons["start again"].click()
    assert (game.seed, game.coins) == (25, 14)


def test_moves_that_are_written_in_cells_start_from_a_new_game_each_time(cell):
    for _ in range(2):
        with cell("a game, with a move"):
            moved = dk.clinic(24)
            moved._repr_mimebundle_()
            moved.order("audit")
        moved._desk.buttons["λ curve"].click()
        with cell("a game"):
            plain = dk.clinic(24)
            plain._repr_mimebundle_()
        assert (moved.coins, plain.coins) == (12, 14)
        with cell("a move"):
            plain.order("audit")


def test_a_cell_that_is_run_again_brings_back_each_of_its_forms(cell):
    with cell("two forms"):
        first, second = dk.Upload(), dk.Upload()
    first.inputs["target"].value = "weight"
    first.button.click()
    with cell("two forms"):
        first, second = dk.Upload(), dk.Upload()
    with cell("another form"):
        third = dk.Upload()
    assert [form.train.target for form in (first, second, third)] == ["weight", "mpg", "mpg"]
    first.inputs["target"].value = "mpg"
    with pytest.raises(dk.InputError, match="press Diagnose"):
        _ = first.train
