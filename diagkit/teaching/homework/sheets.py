"""One student's homework: four cases as a notebook, and the answers to them."""

import json
import re
from hashlib import sha256
from typing import Any

import numpy as np

from diagkit.course import Dataset, Split
from diagkit.display.templates import render
from diagkit.engine.curves import validation_curve
from diagkit.teaching.homework.answers import VERDICTS
from diagkit.teaching.homework.key import FORMAT
from diagkit.workbook.clinic.cases import Case
from diagkit.workbook.clinic.drawing import plain_cases
from diagkit.workbook.clinic.worlds import stories

TOLERANCE = 0.02
"""Room for rounding to three digits (up to 0.5%), and for other solvers and scalers."""
CLEAR = 1.5 * TOLERANCE
"""Two numbers that differ by this share cannot both be marked right."""
STABLE_LAM = 0.3
"""At a smaller λ, scikit-learn's logistic solver can stop outside the tolerance."""
TITLE = "# @title "


def draw_sheet(name: str, seed: int) -> tuple[str, dict[str, Any], str]:
    """A sheet's stamp, its answers and its notebook. The stamp changes if the answers do."""
    rng = np.random.default_rng(seed)
    quantities, classes = (
        [stories()[i] for i in rng.permutation(len(stories())) if stories()[i].task == task]
        for task in ("regression", "classification")
    )
    # A verdict may come twice, so that none can be found by elimination.
    faults = rng.permutation(VERDICTS * 2)[:3].tolist()
    cases = {}
    for letter, story, fault in zip("abc", [*quantities[:2], classes[0]], faults, strict=True):
        cases[letter] = next(filter(_is_stable, plain_cases(story, fault, rng)))
    answers: dict[str, Any] = {"tolerance": TOLERANCE}
    for letter, case in cases.items():
        train, cv = case.errors(case.start)
        answers[letter] = {"j_train": train, "j_cv": cv, "goal": case.goal, "verdict": case.fault}
    # Grids differ, or most of a class would share one best λ.
    first = int(rng.integers(1, 10))
    grid = [first / 100, first / 10, *(first * 10**power for power in range(3))]
    for case in plain_cases(quantities[2], "variance", rng):
        answers["d"] = _path(case, grid)
        if _has_clear_best(answers["d"]):
            cases["d"] = case
            break
    stamp = sha256(f"{seed} {answers}".encode()).hexdigest()[:12]
    # The notebook is Markdown and Python, not HTML. A name goes in a code block, and so stays text.
    text = render(
        "teaching/homework/templates/sheet.md.txt",
        name=name,
        stamp=f"diagkit sheet {stamp}",
        format=FORMAT,
        tolerance=TOLERANCE,
        grid=grid,
        cases={letter: _shown(case, letter == "d") for letter, case in cases.items()},
    )
    return stamp, answers, _notebook(text)


def _is_stable(case: Case) -> bool:
    return case.story.task == "regression" or case.start.lam >= STABLE_LAM


def _path(case: Case, grid: list[float]) -> dict[str, list[float]]:
    """J_cv and J_test at each λ, so that a J_test can be marked for the λ that was chosen."""
    train, cv = case.split(case.start)
    found = {"lam": grid}
    for name, rows in {"j_cv": cv, "j_test": case.start.of(case.test)}.items():
        curve = validation_curve(case.model(case.start), Split(train, rows), "lam", grid)
        found[name] = curve.cv[:, 0].tolist()
    return found


def _has_clear_best(path: dict[str, list[float]]) -> bool:
    """Whether one λ wins by more than the tolerance, and its J_cv cannot pass for its J_test."""
    best, second = np.argsort(path["j_cv"])[:2]
    cv, test = path["j_cv"][best], path["j_test"][best]
    return min(path["j_cv"][second] / cv - 1, abs(cv / test - 1)) > CLEAR


def _shown(case: Case, with_test: bool) -> dict[str, Any]:
    """All of a case that the student may see."""
    start, story = case.start, case.story
    parts: list[Dataset] = list(case.split(start))
    if with_test:
        parts.append(start.of(case.test))
    table = np.vstack([np.column_stack([part.X, part.y]) for part in parts])
    names = [*story.names(start.columns), story.target]
    return {
        "story": story,
        "start": start,
        "goal": f"{case.goal:g}",
        "ends": np.cumsum([len(part) for part in parts]).tolist(),
        "columns": {
            name: ",".join(f"{x:.10g}" for x in column)
            for name, column in zip(names, table.T.tolist(), strict=True)
        },
    }


def _notebook(text: str) -> str:
    """Python blocks become code cells. One with a title starts folded away, as it does on Colab."""
    folded = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    cells = []
    for i, part in enumerate(re.split(r"^```(?:python)?\n", text + "\n", flags=re.MULTILINE)):
        if source := part.strip("\n"):
            code: dict[str, Any] = {"cell_type": "code", "execution_count": None, "outputs": []}
            kind = code if i % 2 else {"cell_type": "markdown"}
            metadata = folded if source.startswith(TITLE) else {}
            lines = source.splitlines(keepends=True)
            cells.append(kind | {"id": f"cell-{i}", "metadata": metadata, "source": lines})
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    # nbformat would validate each cell of each sheet, which takes a fifth of the time.
    rest = {"metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps({"cells": cells} | rest, ensure_ascii=False, indent=1)
