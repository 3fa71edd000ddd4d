"""What a learner sees under a cell, in a real kernel."""

import pytest
from nbclient import NotebookClient
from nbformat import v4

OPENING = 'import diagkit as dk\nex = dk.exercise("share_caught")\n'
RIGHT, BROKEN = "ex.check(ex.answer)", "ex.check(lambda y, h, threshold: 1 / 0)"
CELLS = {
    RIGHT: ["✓"],
    f"{RIGHT};": ["✓"],
    f"print({RIGHT})": ["✓"],
    f"display({RIGHT})": ["✓"],
    f"said = {RIGHT}\nassert said and said.status == 'right'": ["✓"],
    f"said = {RIGHT}\nsaid": ["✓"],
    f"{RIGHT}\nex.hint()": ["✓", "Hint"],
    f"ex.hint()\n{RIGHT}": ["Hint", "✓"],
    f"ex.solution()\n{RIGHT}\nex.hint()": ["Solution.", "✓", "Hint"],
    f"{BROKEN}\nex.hint()": ["✗", "Hint"],
    f"ex.hint()\n{BROKEN}\nex.solution()": ["Hint", "✗", "Solution."],
    "ex.hint()\n1 / 0": ["ZeroDivisionError", "Hint"],
    "pass": [],
}


@pytest.fixture(scope="module")
def shown():
    notebook = v4.new_notebook(cells=[v4.new_code_cell(OPENING + each) for each in CELLS])
    NotebookClient(notebook, kernel_name="python3", allow_errors=True).execute()
    return {source: cell.outputs for source, cell in zip(CELLS, notebook.cells, strict=True)}


@pytest.mark.parametrize("source", CELLS)
def test_each_verdict_and_hint_shows_once(shown, source):
    texts = [x.get("ename") or x.get("text") or x.data["text/plain"] for x in shown[source]]
    assert [text.split()[0] for text in texts] == CELLS[source]
