"""Matching the classes of some rows to those that a model was trained on."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

import numpy as np

from diagkit.course import Array, Dataset
from diagkit.errors import InputError

MANY = 0.25
"""If more of the rows than this are of unknown classes, and a known one is absent, the classes
were renamed and not added to."""


def with_classes(data: Dataset, known: Array, where: str) -> Dataset:
    """`data`, with each label written as it is among the `known` classes, such as 1 for True.

    A class that is really new stays as it is. One that looks like a known class in another
    spelling is refused, since scoring it as a mistake would give a wrong error.
    """
    y, whole = data.y, data.all_classes
    labels, codes = np.unique(y, return_inverse=True)
    is_text = labels.dtype.kind in "OU", known.dtype.kind in "OU"
    key: Any = str if all(is_text) else number
    by_key = {key(name): name for name in known.tolist()}
    new = [label for label in labels.tolist() if key(label) not in by_key]
    if new:
        respelt = {letters(label) for label in new} & set(map(letters, by_key.values()))
        absent = by_key.keys() - set(map(key, (labels if whole is None else whole).tolist()))
        renamed = absent and np.isin(y, new).mean() > MANY
        if respelt - {""} or renamed or is_text[0] != is_text[1]:
            raise InputError(
                f"{where} has the classes {new[:5]}, but the model is trained on "
                f"{known.tolist()[:10]}. Write each class the same way everywhere."
            )
    written = [by_key.get(key(label), label) for label in labels.tolist()]
    y = np.array(written, dtype=object if is_text[1] else None)[codes]
    return data.changed(y=y, task="classification")


def number(label: Any) -> Any:
    """A label as a number, if it is one."""
    with suppress(ValueError):
        return float({"true": 1, "false": 0}.get(str(label).casefold(), label))
    return label


def letters(label: Any) -> str:
    """A label without letter case, spaces or closing punctuation."""
    return re.sub(r"[\s_]|[.,;:!]+\s*$", "", label.casefold()) if isinstance(label, str) else ""
