"""Find out why a model predicts badly, and what to do about it.

Each public name is imported when it is first used, so `import diagkit` costs nothing. Type checkers
find the names in `__init__.pyi`. To read the mathematics, start at `diagkit.course`.
"""

from importlib import import_module
from typing import Any

_NAMES = {
    "errors": ["InputError"],
    "course": ["Dataset", "LAMBDAS", "Split", "World", "split", "world"],
    "engine.curves": ["Curve", "learning_curve", "validation_curve"],
    "engine.decomposition": ["Decomposition", "bias_variance"],
    "engine.estimates": ["Estimate"],
    "engine.estimators": ["Linear", "Logistic", "Network"],
    "engine.evaluation": ["Evaluation", "evaluate"],
    "engine.powers": ["Powers"],
    "engine.samples": ["sample"],
    "engine.scoring": ["error"],
    "engine.selection": ["Selection", "select"],
    "engine.thresholds": ["ThresholdCurve", "threshold_curve"],
    "tables": ["read_table"],
    "advice.analysis": ["Analysis", "error_analysis"],
    "advice.diagnosis": ["Diagnosis"],
    "advice.examination": ["diagnose"],
    "advice.ranking": ["Remedy"],
    "display.controls": ["Choice", "Redraw", "Slider", "Toggle"],
    "display.explorer": ["Explorer"],
    "workbook.clinic": ["clinic"],
    "workbook.sealed": ["SealedTest"],
    "workbook.upload": ["Upload"],
    "lessons.catalogue": ["exercise", "explore"],
    "teaching.homework.answers": ["answer"],
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names}
_MODULES = ["course", "plots"]
_PLAIN = ["Linear", "Logistic", "Network", "error"]
"""With only NumPy installed, as in a web page, these are the course's own."""

__all__ = sorted([*_HOMES, *_MODULES])


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"diagkit.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'diagkit' has no attribute {name!r}")
    try:
        home = import_module(f"diagkit.{_HOMES[name]}")
    except ImportError:
        if name not in _PLAIN:
            raise
        home = import_module("diagkit.course")
    globals()[name] = getattr(home, name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
