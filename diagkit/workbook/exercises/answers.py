"""When two answers count as the same, whatever containers they come in, and where they differ."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from numbers import Real
from typing import Any, SupportsFloat

import numpy as np

Words = Mapping[str, Sequence[str]]
"""The words that a question offers, each with other ways to say it."""

NEGLIGIBLE = 1e-10
"""A difference this small is rounding, even where the right answer is 0."""
SHOWN = 8
"""A longer list is cut short in feedback."""
LONGEST = 80
"""Characters shown of anything else."""
DIGITS = range(4, 17)
"""Numbers are shown to the fewest of these digits that tell them apart."""


def plain(value: Any) -> Any:
    """`value` as nested lists and dicts of Python numbers and lower-case text.

    An array of one value, such as a 1 × 1 matrix, is that value. So is an Estimate.

    Examples
    --------
    >>> plain((np.arange(2), " Bias", np.ones((1, 1))))
    [[0, 1], 'bias', 1.0]
    """
    if hasattr(value, "__array__") and not isinstance(value, type):
        array = np.asarray(value)
        value = array.item() if array.size == 1 else array.tolist()
    elif hasattr(value, "X") and hasattr(value, "y"):  # a Dataset
        value = [value.X, value.y]
    if isinstance(value, str):
        return value.strip().casefold()
    if isinstance(value, Mapping):
        return {plain(k) if isinstance(k, str) else k: plain(each) for k, each in value.items()}
    if isinstance(value, Set):
        return sorted(map(plain, value), key=repr)
    if isinstance(value, Iterable):
        return [plain(each) for each in value]
    if isinstance(value, SupportsFloat) and not isinstance(value, Real | type):
        return float(value)  # a Decimal or an Estimate
    return value


def meant(text: str, words: Words) -> str:
    """The one of `words` that `text` says, or else `text`.

    Examples
    --------
    >>> meant("Under-fitting.", {"bias": ["underfitting"], "fine": []})
    'bias'
    """

    def letters(phrase: str) -> str:
        return re.sub(r"[\W_]", "", phrase.casefold()).replace("lambda", "λ")

    for word, others in words.items():
        if letters(text) in map(letters, [word, *others]):
            return plain(word)
    return text


def same(got: Any, wanted: Any, tolerance: float) -> bool:
    """Whether two plain answers have one shape and, within a relative tolerance, one value."""
    if isinstance(wanted, dict):
        same_keys = isinstance(got, dict) and got.keys() == wanted.keys()
        return same_keys and all(same(got[key], wanted[key], tolerance) for key in wanted)
    if isinstance(wanted, list):
        if len(wanted) == 1 and not isinstance(got, list):
            got = [got]
        same_length = isinstance(got, list) and len(got) == len(wanted)
        return same_length and all(same(*pair, tolerance) for pair in zip(got, wanted, strict=True))
    if isinstance(wanted, Real) and isinstance(got, Real):
        close = math.isclose(got, wanted, rel_tol=tolerance, abs_tol=NEGLIGIBLE)
        return close or (math.isnan(got) and math.isnan(wanted))
    return type(got) is type(wanted) and bool(got == wanted)


def has_blank(answer: Any) -> bool:
    """Whether a plain answer still holds a `...` for the learner to replace."""
    if isinstance(answer, dict | list):
        return any(map(has_blank, answer.values() if isinstance(answer, dict) else answer))
    return answer is ...


def brief(answer: Any, digits: int = DIGITS[0]) -> str:
    """A plain answer on one line.

    Examples
    --------
    >>> brief([1 / 3, list(range(20))])
    '[0.3333, [0, 1, 2, … 20 in all]]'
    """
    if isinstance(answer, dict):
        return "{" + ", ".join(f"{brief(k)}: {brief(x, digits)}" for k, x in answer.items()) + "}"
    if isinstance(answer, list):
        if len(answer) <= SHOWN:
            return "[" + ", ".join(brief(each, digits) for each in answer) + "]"
        return f"{brief(answer[:3], digits)[:-1]}, … {len(answer)} in all]"
    if isinstance(answer, float):
        return f"{answer:.{digits}g}"
    return " ".join(repr(answer).split())[:LONGEST]


def difference(got: Any, wanted: Any, tolerance: float, place: str = "") -> dict[str, str]:
    """Labelled lines that show the first place where two plain answers differ.

    Examples
    --------
    >>> difference([1, [2, 3]], [1, [2, 4]], 1e-6)
    {'at': '[1][1]', 'yours': '3', 'expected': '4'}
    """
    lines = {"at": place} if place else {}
    if isinstance(got, list) and isinstance(wanted, list):
        if all(isinstance(each, str) for each in got + wanted):
            missing = [each for each in wanted if each not in got]
            extra = [each for each in got if each not in wanted]
            if missing:
                lines["missing"] = brief(missing)
            if extra:
                lines["extra"] = brief(extra)
            if missing or extra:
                return lines
        if len(got) == len(wanted):
            got, wanted = dict(enumerate(got)), dict(enumerate(wanted))
    if isinstance(got, dict) and isinstance(wanted, dict) and got.keys() == wanted.keys():
        key = next(key for key in wanted if not same(got[key], wanted[key], tolerance))
        return difference(got[key], wanted[key], tolerance, f"{place}[{key!r}]")
    digits = next((n for n in DIGITS if brief(got, n) != brief(wanted, n)), DIGITS[0])
    return lines | {"yours": _described(got, digits), "expected": _described(wanted, digits)}


def _described(answer: Any, digits: int) -> str:
    """A table by its shape, and anything else by its value."""
    if isinstance(answer, list) and (table := np.array(answer, dtype=object)).ndim > 1:
        return f"an array of shape {table.shape}"
    return brief(answer, digits)
