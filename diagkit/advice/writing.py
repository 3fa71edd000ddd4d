"""Python that builds a model, for a report to print."""

from __future__ import annotations

import re
import sys
from inspect import signature
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from diagkit.course.model import Model

WIDTH = 110
LIBRARIES = [
    *("base", "calibration", "compose", "decomposition", "dummy", "ensemble", "feature_selection"),
    *("impute", "linear_model", "neighbors", "pipeline", "preprocessing", "svm", "tree"),
]
"""The modules of scikit-learn in which a name is looked for."""


def is_ours(model: Any) -> bool:
    """Whether `dk.` and its name reach it."""
    return type(model).__module__.startswith("diagkit.")


def expression(value: Any) -> str:
    """Code for a setting, or for an estimator that diagkit put together.

    Examples
    --------
    >>> from sklearn.svm import SVR
    >>> expression(SVR(C=5)), expression(np.log)
    ('SVR(C=5)', 'np.log')
    """
    if isinstance(value, Model):
        return f"dk.{value!r}"
    if isinstance(value, Pipeline):
        return call("make_pipeline", *(expression(step) for _, step in value.steps))
    if hasattr(value, "get_params"):
        defaults = signature(type(value).__init__).parameters
        given = value.get_params(deep=False).items()
        changed = {name: each for name, each in given if repr(each) != repr(defaults[name].default)}
        return call(("dk." if is_ours(value) else "") + type(value).__name__, **changed)
    if callable(value):
        return ("np." if isinstance(value, np.ufunc) else "") + value.__name__
    return repr(value.item() if isinstance(value, np.generic) else value)


def call(function: str, /, *arguments: str, **settings: Any) -> str:
    """`function(arguments, name=setting)`, with a line for each if one line would be too long."""
    named = [f"{name}={expression(value)}" for name, value in settings.items()]
    return bracketed(f"{function}(", [*arguments, *named], ")")


def bracketed(opening: str, items: list[str], closing: str) -> str:
    line = opening + ", ".join(items) + closing
    if len(line) <= WIDTH and "\n" not in line:
        return line
    indented = "".join("    " + item.replace("\n", "\n    ") + ",\n" for item in items)
    return f"{opening}\n{indented}{closing}"


def one_line(code: str) -> str:
    """`code` without the breaks that `bracketed` put in."""
    code = re.sub(r",\n *(?=[)\]])|(?<=[(\[])\n *", "", code)
    return re.sub(r"\n *", " ", code)


def with_imports(code: str) -> str:
    """`code`, after the lines that import what it names."""
    words = set(re.findall(r"(?<![\w.'])[A-Za-z_]\w*(?![\w='])", code))
    lines = ["import numpy as np"] if "np" in words else []
    for module in (f"sklearn.{name}" for name in LIBRARIES):
        if needed := sorted(words & _exports(module)):
            lines.append(f"from {module} import {', '.join(needed)}")
    return "\n".join([*lines, code])


def _exports(module: str) -> set[str]:
    """What a module defines, if it was imported. If not, no estimator can have come from it."""
    found = vars(sys.modules[module]) if module in sys.modules else {}
    return {
        name for name, each in found.items() if getattr(each, "__module__", "").startswith(module)
    }
