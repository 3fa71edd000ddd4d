"""Which rows a model is fitted on, and which it is scored on."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from diagkit.data import Array, Data, Dataset, Split, count, stack
from diagkit.errors import InputError, whole


class Fold(NamedTuple):
    """Positions of rows."""

    train: Array
    cv: Array


def generator(seed: int, *purpose: int) -> np.random.Generator:
    """Random numbers for one purpose, which owe nothing to those for another."""
    return np.random.default_rng([whole("seed", seed, 0), *purpose])


def mixed(data: Dataset, rows: Array, rng: np.random.Generator) -> Array:
    """`rows` shuffled so that any first few are a fair sample, with a row of each class leading."""
    rows = rng.permutation(rows)
    if data.task == "regression":
        return rows
    codes = data.codes[rows]
    place = np.empty(len(rows))
    for members in (np.flatnonzero(codes == k) for k in range(len(data.classes))):
        place[members] = np.arange(len(members)) / max(len(members), 1)
    return rows[np.argsort(place, kind="stable")]


def _apportion(data: Dataset, shares: Array, rng: np.random.Generator) -> Array:
    """For each row, the part that it goes to."""
    m, edges = len(data), np.cumsum(shares)[:-1]
    if data.ordered:
        return np.searchsorted(_between_times(data, edges * m), np.arange(m), side="right")
    if data.kin is not None:
        return _apportion_kin(data, data.kin, shares, rng)
    # Deal the rows, class by class, to parts whose turns are spread as evenly as their sizes allow.
    sizes = np.diff(np.round(np.r_[0, edges, 1] * m)).astype(int)
    turns = np.concatenate([(np.arange(size) + 0.5) / max(size, 1) for size in sizes])
    order = rng.permutation(m)
    parts = np.arange(len(sizes)).repeat(sizes)
    if data.task == "classification":
        order = order[np.argsort(data.codes[order].astype(np.int16), kind="stable")]
        parts = parts[np.argsort(turns, kind="stable")]
    dealt = np.empty(m, int)
    dealt[order] = parts
    return dealt


def _between_times(data: Dataset, edges: Array) -> Array:
    """The nearest places to `edges` at which ordered rows can be cut without dividing a time."""
    if data.times is None:
        return edges.round().astype(int)
    places = np.flatnonzero(data.times[1:] != data.times[:-1]) + 1
    if not len(places):
        raise InputError("All the rows have one time, so none comes later. Leave out the order.")
    return places[np.abs(places - edges[:, None]).argmin(1)]


def _apportion_kin(data: Dataset, kin: Array, shares: Array, rng: np.random.Generator) -> Array:
    """Keep together each group, and each row with its copies."""
    if data.groups is None:
        distinct, group = np.unique(kin, return_inverse=True)
        return _apportion(data.take(distinct), shares, rng)[group]
    group = pd.factorize(kin)[0]
    sizes = np.bincount(group)
    if len(sizes) < len(shares):
        raise InputError(
            f"{len(shares)} parts need as many groups, but there are {len(sizes)}. Ask for fewer."
        )
    kind = np.zeros(len(sizes), int)
    if data.task == "classification":  # a group counts as its rarest class
        rarity = np.argsort(np.argsort(np.bincount(data.codes)))[data.codes]
        kind += len(data.classes)
        np.minimum.at(kind, group, rarity)
    order = rng.permutation(len(sizes))
    order = order[np.lexsort((sizes[order] < len(group) * shares.min() / 2, kind[order]))]
    filled, home = np.zeros((kind.max() + 1, len(shares))), np.empty(len(sizes), int)
    for g in order:
        total = filled.sum(0)
        home[g] = np.lexsort((total / shares, filled[kind[g]] / shares, total > 0))[0]
        filled[kind[g], home[g]] += sizes[g]
    return home[group]


def split(data: Dataset, shares: Sequence[float] = (0.6, 0.2, 0.2), *, seed: int = 0) -> Split:
    """Shuffle the rows and share them out: train, cv and test, or with two shares train and test.

    Each class keeps its proportion, a group stays in one part, and so do the copies of a row.
    Ordered rows are cut from past to future, between two times.

    Examples
    --------
    >>> split(Dataset(range(50), range(50)), (0.7, 0.3))
    Split: 35 train, 15 test rows
    """
    _require(data, Dataset)
    wanted = np.atleast_1d(np.asarray(shares, dtype=float))
    if len(wanted) not in (2, 3) or not (wanted > 0).all() or abs(wanted.sum() - 1) > 1e-6:
        raise InputError(
            f"shares must be two or three positive numbers that add up to 1, not {shares!r}."
        )
    rng = generator(seed)
    part = _apportion(data, wanted, rng)
    rows = np.arange(len(data)) if data.ordered else rng.permutation(len(data))
    chosen = [rows[part[rows] == k] for k in range(len(wanted))]
    if data.ordered:
        chosen = [_unseen(data, rows[part < k], each) for k, each in enumerate(chosen)]
    names = ("train", "cv", "test") if len(wanted) == 3 else ("train", "test")
    for name, each in zip(names, chosen, strict=True):
        if not len(each):
            raise InputError(
                f"With {count(len(data), 'row')} and shares {tuple(shares)}, the {name} part would "
                "be empty. Use more rows or a larger share."
            )
    return Split(**{name: data.take(each) for name, each in zip(names, chosen, strict=True)})


def _unseen(data: Dataset, earlier: Array, rows: Array) -> Array:
    """`rows`, less those that copy an earlier row or share its group."""
    if data.kin is None:
        return rows
    return rows[~np.isin(data.kin[rows], data.kin[earlier])]


def _require(data: Any, kinds: Any) -> None:
    if not isinstance(data, kinds):
        raise InputError(f"data is a {type(data).__name__}. Pass a dk.Dataset(X, y).")


def resample(data: Data, cv: Any = None, seed: int = 0) -> tuple[Dataset, list[Fold]]:
    """The rows that may be used, and their folds. A Split's test rows are not among them."""
    _require(data, Data)
    if isinstance(data, Split):
        if data.cv is None:
            raise InputError(
                "This Split has no cv part, and its test part must not guide a choice. Split three "
                "ways, pass split.train to resample it, or use dk.error(fitted, split.test)."
            )
        if cv is not None:
            raise InputError("A Split has its own cv part. Leave out cv=, or pass split.train.")
        held = data.cv
        if held.task == "classification":
            held = held.with_classes(data.train.classes, "The cv part")
        m, data = len(data.train), stack([data.train, held])
        folds = [Fold(np.arange(m), np.arange(m, len(data)))]
    elif (hasattr(cv, "split") or np.iterable(cv)) and not isinstance(cv, str):
        folds = _given(data, cv, seed)
    else:
        folds = _made(data, cv, generator(seed))
    if data.task == "classification":
        for fold in folds:
            if (codes := data.codes[fold.train]).min() == codes.max():
                tally = zip(data.classes.tolist(), np.bincount(data.codes), strict=True)
                raise InputError(
                    f"The training rows hold only one class, {data.y[fold.train].tolist()[0]!r}. "
                    f"The data has {', '.join(f'{n} of {name!r}' for name, n in tally)}. It takes "
                    "rows of two classes or more, on both sides of every split."
                )
    return data, folds


def _given(data: Dataset, cv: Any, seed: int) -> list[Fold]:
    if getattr(cv, "random_state", 0) is None:
        cv = copy(cv)
        cv.random_state = seed
    grouping = "Group" in type(cv).__name__
    try:
        y = data.y if data.task == "regression" else data.codes
        pairs = cv if np.iterable(cv) else cv.split(data.X, y, data.groups if grouping else None)
        positions = np.arange(len(data))
        folds = [Fold(positions[train], positions[held]) for train, held in pairs]
    except (ValueError, TypeError, IndexError) as error:
        raise InputError(f"cv cannot split this data: {error}") from error
    if not folds or not all(len(fold.train) and len(fold.cv) for fold in folds):
        raise InputError("cv gave an empty part. Every fold needs training rows and cv rows.")
    return folds


def _made(data: Dataset, cv: Any, rng: np.random.Generator) -> list[Fold]:
    m = len(data)
    units = m if data.groups is None else len(pd.unique(data.kin))
    k = max(2, min(5, units - data.ordered)) if cv is None else whole("cv", cv, 2)
    if units < k + data.ordered:
        have = count(units, "row" if data.groups is None else "group")
        raise InputError(f"{k} folds cannot be made from {have}. Use more data or fewer folds.")
    rows, folds = np.arange(m), []
    if data.ordered:
        # The first fit has half the rows: a fit on far fewer would say little about one on all.
        starts = _between_times(data, np.linspace(min(m // 2, m - k), m, k + 1)[:-1])
        edges = [*np.unique(starts), m]
        for start, end in zip(edges, edges[1:], strict=False):
            folds.append(Fold(rows[:start], _unseen(data, rows[:start], rows[start:end])))
    else:
        part = _apportion(data, np.full(k, 1 / k), rng)
        if data.task == "classification" and data.groups is None:
            part[np.bincount(data.codes)[data.codes] == 1] = -1  # a lone row can only teach
        folds += [Fold(rows[part != i], rows[part == i]) for i in range(k)]
    if not (folds := [fold for fold in folds if len(fold.cv)]):
        raise InputError(
            "No row can be held out: each is alone in its class, or of a group that training has "
            "already seen. Check the target, or leave out the groups."
        )
    return folds


def shrink(data: Dataset, folds: Sequence[Fold], sizes: Sequence[int], seed: int) -> list[Fold]:
    """For each size in turn, the folds with that many of their training rows."""
    rng, orders = generator(seed, 1), []
    for fold in folds:
        if data.ordered:  # the latest rows, so that no gap opens before the cv rows
            order = np.sort(fold.train)[::-1]
        elif data.groups is not None:  # whole groups, as more data would bring new ones
            group = pd.factorize(data.groups[fold.train])[0]
            order = fold.train[np.argsort(rng.permutation(group.max() + 1)[group], kind="stable")]
        else:
            order = mixed(data, fold.train, rng)
        if data.task == "classification":
            first = np.unique(data.codes[order], return_index=True)[1]
            order = np.r_[order[first], np.delete(order, first)]
        orders.append(order)
    pairs = list(zip(orders, folds, strict=True))
    return [Fold(np.sort(order[:size]), fold.cv) for size in sizes for order, fold in pairs]
