"""A form that takes a learner from a file to a diagnosis."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any, get_args

import ipywidgets as w

from diagkit.advice.diagnosis import Diagnosis
from diagkit.advice.examination import diagnose
from diagkit.course import Dataset, Split, Task
from diagkit.display import analysis
from diagkit.display.bundle import Bundle, widget_bundle
from diagkit.display.reruns import this_call
from diagkit.display.templates import render
from diagkit.engine.estimators import Linear, Logistic, starting_line
from diagkit.errors import InputError
from diagkit.plots.style import panels, png
from diagkit.progress import progress
from diagkit.tables import LoadedTable, load_table
from diagkit.tables.sources import Source
from diagkit.tables.wording import listed
from diagkit.workbook.holdout import set_aside

MAX_UPLOAD = 10_000_000
"""Bytes. Jupyter drops a message of over 10 MiB, and tells neither the kernel nor the user."""
EXAMPLE, EXAMPLE_TARGET = "auto.csv", "mpg"
STILL = (
    "Run this cell to get the form for your own file.\n"
    "While the kernel runs, it comes back as you left it."
)
JUDGE_OR_NONE = [("(judge by the table)", ""), ("(none)", False)]
COLUMN_MENUS: dict[str, list[Any]] = {
    "target": [("(pick a column)", "")],
    "groups": JUDGE_OR_NONE,
    "order": JUDGE_OR_NONE,
}
"""What each menu offers before the table's columns. The first is its default."""

_forms: dict[Hashable, Upload] = {}
"""The forms that cells have made, by the call that made each."""


class Results(dict[str, Any]):
    """What a notebook's cells have worked out from one table."""

    def __missing__(self, name: str) -> Any:
        raise InputError(
            f"There is no {name!r} yet for the table that is now in the form. "
            "Run the cells between the form and this one, in order."
        )


class Upload:
    """A form: choose a file, pick its target, and press Diagnose. It starts on a table of cars.

    A fifth of the rows is set aside as `test`, and a straight-line `model` is diagnosed on `train`.
    These three always match the form: after any change, they raise until the button is pressed.
    A change also empties `results`, a dict in which cells can hand their work on to later cells.
    Running the form's cell again brings it back as it was.

    Parameters
    ----------
    encoding, sheet : str, optional
        As for `read_table`, for the files that the form is given.

    Examples
    --------
    >>> own = Upload()
    >>> own.name, len(own.train), len(own.test), own.model
    ('auto.csv', 314, 78, Linear(degree=1, lam=0.1))
    """

    def __init__(self, *, encoding: str | None = None, sheet: str | None = None) -> None:
        call = this_call("Upload", encoding, sheet)
        if call in _forms:
            self.__dict__ = _forms[call].__dict__  # one form, under the old name and the new
            return
        self._encoding, self._first_sheet = encoding, sheet
        self._table: LoadedTable | None = None
        self._parts: Split | None = None
        self._found: Diagnosis | None = None
        self._results = Results()
        self.sheet = w.Dropdown(description="Sheet")
        self.sheet.observe(self._sheet_chosen, "value")
        self.path = w.Text(description="or type its path", continuous_update=False)
        self.path.observe(self._path_typed, "value")
        tasks = [("(judge by the target)", ""), *((task, task) for task in get_args(Task))]
        self.inputs = {
            "target": w.Dropdown(description="Predict"),
            "task": w.Dropdown(description="Task", options=tasks),
            "groups": w.Dropdown(description="Group rows by"),
            "order": w.Dropdown(description="Order in time by"),
            "drop": w.SelectMultiple(description="Leave out", rows=7),
        }
        self.button = w.Button(description="Diagnose", button_style="primary")
        self.button.on_click(lambda _: self._diagnose())
        self.status = w.HTML()
        self._source = w.HBox([self._picker(), self.path])
        *menus, drop = self.inputs.values()
        head = w.HTML(render("workbook/templates/upload.html", limit=MAX_UPLOAD))
        choices = w.HBox([w.VBox(menus), drop])
        self.box = w.VBox([self._source, head, self.sheet, choices, self.button, self.status])
        self.box.add_class("dk-upload")

        self._open((files("diagkit.engine.samples") / "data" / EXAMPLE).read_bytes(), EXAMPLE)
        self.inputs["target"].value = EXAMPLE_TARGET
        self._parts = self._split()
        for widget in self.inputs.values():
            widget.observe(lambda _: self._changed(), "value")
        if call is not None:
            _forms[call] = self

    @property
    def train(self) -> Dataset:
        """The rows to fit and choose on."""
        return self._ready().train

    @property
    def test(self) -> Dataset:
        """The rows that the diagnosis never saw."""
        return self._ready().test

    @property
    def model(self) -> Linear | Logistic:
        """The model to start from: a straight line with a small λ."""
        return starting_line(self.train.task)

    @property
    def metric(self) -> str:
        """The course's error for the task."""
        return "squared" if self.train.task == "regression" else "log_loss"

    @property
    def results(self) -> Results:
        """A place for work on this table. Unlike a variable, it never holds that of another."""
        self._ready()
        return self._results

    def _ready(self) -> Split:
        if self._parts is None:
            raise InputError(
                f"{self.name} has not been diagnosed as the form now stands. See what the form "
                "says, press Diagnose, and run this cell again."
            )
        return self._parts

    def _picker(self) -> w.FileUpload:
        picker = w.FileUpload(description="Choose a file")
        picker.observe(self._uploaded, "value")
        return picker

    def _uploaded(self, change: Any) -> None:
        if not change.new:
            return
        if isinstance(change.new, dict):  # ipywidgets 7
            name, file = next(iter(change.new.items()))
        else:
            name, file = change.new[0]["name"], change.new[0]
        # A used picker keeps the bytes, and would report nothing if given the same file again.
        self._source.children = (self._picker(), self.path)
        change.owner.close()
        self.path.value = ""
        self._open(file["content"], name, self._encoding, self._first_sheet)

    def _path_typed(self, change: Any) -> None:
        # "Copy as path" on Windows adds the quotes.
        if path := change.new.strip().strip('"'):
            self._open(path, Path(path).name, self._encoding, self._first_sheet)

    def _sheet_chosen(self, change: Any) -> None:
        self._reading["sheet"] = change.new
        self._start_over()

    def _open(
        self, file: Source, name: str, encoding: str | None = None, sheet: str | None = None
    ) -> None:
        self._file, self.name = file, name
        self._reading: dict[str, Any] = {"encoding": encoding, "sheet": sheet}
        self._offer_sheets((), None)
        self._start_over()

    def _start_over(self) -> None:
        self._table = None
        self._forget()
        self._offer_columns([])
        self.inputs["task"].value = ""
        with self._working("Reading"):
            self._read()

    def _read(self) -> None:
        """Read the file as it now is, and keep each choice whose column is still there."""
        old, new = self._table, load_table(self._file, self.name, **self._reading)
        self._offer_sheets(new.sheets, new.sheet)
        if old and old.frame.equals(new.frame) and old.notes == new.notes:
            return
        self._table, before = new, self._chosen_columns()
        self._offer_columns(list(new.frame.columns))
        self._changed()
        # To go on without a renamed column's role could let it leak.
        lost = before - self._chosen_columns()
        if old and lost and set(new.frame.columns) - set(old.frame.columns):
            raise InputError(
                f"{self.name} no longer has {listed(sorted(lost))}. "
                "Check the menus, and press Diagnose again."
            )

    def _offer_sheets(self, sheets: tuple[str, ...], read: str | None) -> None:
        if read is not None and read not in sheets:  # a hidden sheet, asked for by name
            sheets = (*sheets, read)
        self.sheet.unobserve(self._sheet_chosen, "value")
        self.sheet.options, self.sheet.value = sheets, read
        self.sheet.observe(self._sheet_chosen, "value")
        self.sheet.layout.display = None if len(sheets) > 1 else "none"

    def _offer_columns(self, columns: list[str]) -> None:
        for name, first in COLUMN_MENUS.items():
            menu = self.inputs[name]
            chose_none = menu.value is False
            kept = menu.value if menu.value in columns or (columns and chose_none) else ""
            menu.options, menu.value = [*first, *zip(columns, columns, strict=True)], kept
        drop = self.inputs["drop"]
        still_there = tuple(name for name in drop.value if name in columns)
        drop.value, drop.options, drop.value = (), columns, still_there

    def _chosen_columns(self) -> set[str]:
        chosen = [*(self.inputs[name].value for name in COLUMN_MENUS), *self.inputs["drop"].value]
        return {name for name in chosen if name}

    def _forget(self) -> None:
        self._parts, self._found, self._results = None, None, Results()

    def _changed(self) -> None:
        self._forget()
        if self._table:
            self._say(table=self._table)

    def _split(self) -> Split:
        chosen = {name: menu.value for name, menu in self.inputs.items() if menu.value != ""}
        if self._table is None:
            raise InputError("There is no table. Choose a file, or type its path.")
        return set_aside(self._table, self.name, chosen)

    def _diagnose(self) -> None:
        with self._working("Diagnosing"):
            if isinstance(self._file, str):  # a path, whose file may have been mended since
                self._read()
            if self._found is None:
                self._say(busy="Diagnosing")
                parts = self._split()
                self._found = diagnose(starting_line(parts.train.task), parts.train)
                self._parts = parts
            errors = analysis.section(self._found.analysis)
            self._say(found=self._found, parts=self._parts, errors=errors)

    @contextmanager
    def _working(self, doing: str) -> Iterator[None]:
        """Show that the form is busy. A control has no cell for a traceback or a progress bar."""
        self.button.disabled = True
        self._say(busy=doing)
        try:
            with progress(doing, 1, shown=False):
                yield
        except InputError as error:
            self._forget()
            self._say(error=error)
        except (Exception, KeyboardInterrupt) as error:
            self._forget()
            self._say(error=f"{doing} stopped. {type(error).__name__}: {error}")
        finally:
            self.button.disabled = False

    def _say(self, **what: Any) -> None:
        self.status.value = render("workbook/templates/status.html", name=self.name, **what)

    def __repr__(self) -> str:
        return f"<Upload of {self.name!r}>"

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        """The live form, with a still for wherever there is no kernel."""
        ax = panels(size=(6.4, 0.8), kept=False)
        ax.text(0.5, 0.5, STILL, ha="center", va="center", fontsize=12)
        ax.set(xticks=[], yticks=[], facecolor="#eeeeee")
        ax.spines[:].set_visible(False)
        return widget_bundle(self.box, still=png(ax.figure), width=640, text=STILL)
