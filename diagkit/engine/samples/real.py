"""Real tables. `data/LICENSE.md` gives the source and terms of each."""

from importlib.resources import files

import pandas as pd

from diagkit.course import Dataset


def _bundled(name: str, target: str, credit: str) -> Dataset:
    with (files(__package__) / "data" / f"{name}.csv").open("rb") as file:
        table = pd.read_csv(file)
    return Dataset(table.drop(columns=target), table[target], notes=[credit])


def _concrete() -> Dataset:
    credit = "Strength of concrete in MPa, grouped by mix. Yeh (1998); UCI, CC BY 4.0."
    rows = _bundled("concrete", "strength", credit)
    mix = rows.X.groupby([name for name in rows.names if name != "age"], sort=False).ngroup()
    return Dataset(rows.X, rows.y, groups=mix, target=rows.target, notes=rows.notes)


def _scikit_learn(loader: str, target: str, credit: str, **how: bool) -> Dataset:
    from sklearn import datasets

    loaded = getattr(datasets, f"load_{loader}")(as_frame=True, **how)
    y = loaded.target_names[loaded.target] if "target_names" in loaded else loaded.target
    task = "classification" if "target_names" in loaded else "regression"
    return Dataset(loaded.data, y, task=task, target=target, notes=[credit])


REAL = {
    "auto": lambda: _bundled(
        "auto", "mpg", "Fuel use of cars, 1970 to 1982. Quinlan (1993); UCI, CC BY 4.0."
    ),
    "concrete": _concrete,
    "tecator": lambda: _bundled(
        "tecator", "fat", "Fat in meat (%), from a Tecator Infratec Food and Feed Analyzer."
    ),
    "penguins": lambda: _bundled(
        "penguins", "species", "Palmer penguins. Gorman, Williams and Fraser (2014); CC0."
    ),
    "diabetes": lambda: _scikit_learn(
        "diabetes",
        "progression",
        "Diabetes a year later. Efron, Hastie, Johnstone and Tibshirani (2004).",
        scaled=False,
    ),
    "cancer": lambda: _scikit_learn(
        "breast_cancer", "diagnosis", "Breast tumours. Wolberg, Street and Mangasarian (1995); UCI."
    ),
    "digits": lambda: _scikit_learn(
        "digits", "digit", "Handwritten digits, 8 × 8 pixels. Alpaydin and Kaynak (1998); UCI."
    ),
}
