"""The course's three parts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any, TypeAlias

import pandas as pd

from diagkit.data.dataset import Dataset, count
from diagkit.data.kinds import conformed
from diagkit.errors import InputError


@dataclass(frozen=True, init=False, repr=False)
class Split:
    """The course's parts: fit on `train`, choose on `cv`, report on `test`.

    Examples
    --------
    >>> Split(train=Dataset([1, 2, 3], [2.0, 4.5, 6.0]), test=Dataset([4], [8.5]))
    Split: 3 train, 1 test rows
    """

    train: Dataset
    cv: Any
    """A Dataset, or None in a split of two parts."""
    test: Any
    """A Dataset, or None if nothing is held back."""

    def __init__(
        self, train: Dataset, cv: Dataset | None = None, test: Dataset | None = None
    ) -> None:
        if cv is None and test is None:
            raise InputError("A Split needs a cv part or a test part as well as train.")
        parts = {"train": train, "cv": cv, "test": test}
        given: dict[str, Any] = {
            name: part for name, part in parts.items() if part is not None or name == "train"
        }
        for name, part in given.items():
            if not isinstance(part, Dataset):
                raise InputError(f"{name} is a {type(part).__name__}. Wrap it: dk.Dataset(X, y).")
        # A small part can look like the other task by chance, such as two rows of a quantity.
        task = (train if len(train) > 2 else max(given.values(), key=len)).task
        for name in parts:
            part = _matching(given[name], name, train, task) if name in given else None
            object.__setattr__(self, name, part)
        for (name, part), (other, rest) in combinations(given.items(), 2):
            if part.groups is not None and rest.groups is not None:
                shared = set(part.groups.tolist()) & set(rest.groups.tolist())
                if shared and part is not rest:
                    raise InputError(
                        f"{name} and {other} share {count(len(shared), 'group')}, such as "
                        f"{min(shared, key=str)!r}, so the error would be too low. Keep each "
                        "group in one part, as dk.split does, or leave out the groups."
                    )

    def __iter__(self) -> Iterator[Dataset]:
        return (part for part in (self.train, self.cv, self.test) if part is not None)

    def __repr__(self) -> str:
        parts = [f"{len(part):,} {name}" for name, part in vars(self).items() if part is not None]
        return f"Split: {', '.join(parts)} rows"


def _matching(part: Dataset, name: str, train: Dataset, task: str) -> Dataset:
    """`part`, with that task and the column order of `train`."""
    named = isinstance(part.X, pd.DataFrame) and isinstance(train.X, pd.DataFrame)
    if part.X.shape[1] != train.X.shape[1] or (named and sorted(part.names) != sorted(train.names)):
        raise InputError(
            f"{name} has the columns {part.names[:10]} but train has {train.names[:10]}. "
            "Give every part the same columns."
        )
    if part.task != task:
        how: Any = {"task": task, "groups": part.groups, "ordered": part.ordered}
        part = Dataset(part.X, part.y, target=part.target, **how)
    if named and part.names != train.names:
        part = part.with_columns(
            part.X.set_axis(part.names, axis=1)[train.names].set_axis(train.X.columns, axis=1)
        )
    if named:
        X = part.X.copy()
        for j, (dtype, trained) in enumerate(zip(X.dtypes, train.X.dtypes, strict=True)):
            if dtype.kind == "O" or dtype != trained:
                X.isetitem(j, conformed(X.iloc[:, j], train.X.iloc[:, j]))
        part = part._like(X=X)
    return part


Data: TypeAlias = Dataset | Split
