"""The course's three parts: fit on train, choose on cv, report on test."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np

from diagkit.course.arrays import generator
from diagkit.course.dataset import Dataset, is_frame
from diagkit.course.dealing import deal, unseen
from diagkit.errors import InputError
from diagkit.lookup import late
from diagkit.wording import count


def split(data: Dataset, shares: Sequence[float] = (0.6, 0.2, 0.2), *, seed: int = 0) -> Split:
    """Shuffle the rows and share them out: train, cv and test, or with two shares train and test.

    Each class keeps its proportion, a group stays in one part, and so do the copies of a row.
    Ordered rows are cut from past to future, between two times.

    Examples
    --------
    >>> split(Dataset(range(50), range(50)), (0.7, 0.3))
    Split: 35 train, 15 test rows
    """
    if not isinstance(data, Dataset):
        raise InputError(f"data is a {type(data).__name__}. Pass a dk.Dataset(X, y).")
    wanted = np.atleast_1d(np.asarray(shares, dtype=float))
    if len(wanted) not in (2, 3) or not (wanted > 0).all() or abs(wanted.sum() - 1) > 1e-6:
        raise InputError(
            f"shares must be two or three positive numbers that add up to 1, not {shares!r}."
        )
    rng = generator(seed)
    part = deal(data, wanted, rng)
    rows = np.arange(len(data)) if data.ordered else rng.permutation(len(data))
    parts = {}
    for k, name in enumerate(["train", "cv", "test"] if len(wanted) == 3 else ["train", "test"]):
        chosen = rows[part[rows] == k]
        if data.ordered:
            chosen = unseen(data, rows[part < k], chosen)
        if not len(chosen):
            raise InputError(
                f"With {count(len(data), 'row')} and shares {tuple(shares)}, the {name} part would "
                "be empty. Use more rows or a larger share."
            )
        parts[name] = data.take(chosen)
    return Split(**parts)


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
        held = {name: part for name, part in [("cv", cv), ("test", test)] if part is not None}
        if not held:
            raise InputError("A Split needs a cv part or a test part as well as train.")
        parts = {"train": train, **held}
        for name, part in parts.items():
            if not isinstance(part, Dataset):
                raise InputError(f"{name} is a {type(part).__name__}. Wrap it: dk.Dataset(X, y).")
        _refuse_shared_groups(parts)
        # A small part can look like the other task by chance, such as two rows of a quantity.
        task = (train if len(train) > 2 else max(parts.values(), key=len)).task
        for name in ("train", "cv", "test"):
            matched = _like(train, parts[name], name, task) if name in parts else None
            object.__setattr__(self, name, matched)

    def __iter__(self) -> Iterator[Dataset]:
        return (part for part in (self.train, self.cv, self.test) if part is not None)

    def __repr__(self) -> str:
        parts = [f"{len(part):,} {name}" for name, part in vars(self).items() if part is not None]
        return f"Split: {', '.join(parts)} rows"


Data: TypeAlias = Dataset | Split


def _refuse_shared_groups(parts: dict[str, Dataset]) -> None:
    for (name, part), (other, rest) in combinations(parts.items(), 2):
        if part is rest or part.groups is None or rest.groups is None:
            continue
        if shared := set(part.groups.tolist()) & set(rest.groups.tolist()):
            raise InputError(
                f"{name} and {other} share {count(len(shared), 'group')}, such as "
                f"{min(shared, key=str)!r}, so the error would be too low. Keep each "
                "group in one part, as dk.split does, or leave out the groups."
            )


def _like(train: Dataset, part: Dataset, name: str, task: str) -> Dataset:
    """`part` with that task, and with its columns as `train` has them."""
    named = is_frame(part.X) and is_frame(train.X)
    if part.X.shape[1] != train.X.shape[1] or (named and sorted(part.names) != sorted(train.names)):
        raise InputError(
            f"{name} has the columns {part.names[:10]} but train has {train.names[:10]}. "
            "Give every part the same columns."
        )
    if part.task != task:
        how: Any = {"task": task, "groups": part.groups, "ordered": part.ordered}
        part = Dataset(part.X, part.y, target=part.target, **how)
    if named and part is not train:
        part = part.changed(X=late("engine.kinds.like_training")(part.X, train.X))
    return part
