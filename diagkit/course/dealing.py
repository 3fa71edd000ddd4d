"""Dealing rows out to parts, so that no part can learn another's answers."""

from __future__ import annotations

import numpy as np

from diagkit.course.arrays import Array, numbered
from diagkit.course.dataset import Dataset
from diagkit.errors import InputError


def deal(data: Dataset, shares: Array, rng: np.random.Generator) -> Array:
    """For each row, the part that it goes to: 0, 1, …"""
    if data.ordered:
        cuts = between_times(data, np.cumsum(shares)[:-1] * len(data))
        return np.searchsorted(cuts, np.arange(len(data)), side="right")
    if data.kin is None:
        return _deal_rows(data, shares, rng)
    if data.groups is None:  # deal the originals, and let each copy follow
        originals, original = np.unique(data.kin, return_inverse=True)
        return deal(data.take(originals), shares, rng)[original]
    return _deal_groups(data, numbered(data.kin), shares, rng)


def _deal_rows(data: Dataset, shares: Array, rng: np.random.Generator) -> Array:
    """Shuffled, with each class in the same proportion in every part."""
    m = len(data)
    sizes = np.diff(np.round(np.r_[0, np.cumsum(shares)[:-1], 1] * m)).astype(int)
    deck, turns = rng.permutation(m), np.arange(len(sizes)).repeat(sizes)
    if data.task == "classification":
        # Sort the deck by class, and spread each part's turns evenly through the deal.
        deck = deck[np.argsort(data.codes[deck].astype(np.int16), kind="stable")]
        when = np.concatenate([(np.arange(size) + 0.5) / max(size, 1) for size in sizes])
        turns = turns[np.argsort(when, kind="stable")]
    part = np.empty(m, int)
    part[deck] = turns
    return part


def _deal_groups(data: Dataset, group: Array, shares: Array, rng: np.random.Generator) -> Array:
    """Each whole group goes to the part that is furthest short of its share."""
    sizes = np.bincount(group)
    if len(sizes) < len(shares):
        raise InputError(
            f"{len(shares)} parts need as many groups, but there are {len(sizes)}. Ask for fewer."
        )
    kind = _rarest_class(data, group)
    # Rare classes go first, and large groups before small, while there is room to even things out.
    small = sizes < len(data) * shares.min() / 2
    order = rng.permutation(len(sizes))
    order = order[np.lexsort((small[order], kind[order]))]
    filled, part = np.zeros((kind.max() + 1, len(shares))), np.empty(len(sizes), int)
    for g in order:
        total = filled.sum(axis=0)
        # An empty part; else the one most short of this kind; else the one most short of rows.
        part[g] = np.lexsort((total / shares, filled[kind[g]] / shares, total > 0))[0]
        filled[kind[g], part[g]] += sizes[g]
    return part[group]


def _rarest_class(data: Dataset, group: Array) -> Array:
    """For each group, the rank of its rarest class, from 0 for the rarest of all."""
    if data.task == "regression":
        return np.zeros(group.max() + 1, int)
    rank = np.argsort(np.argsort(np.bincount(data.codes)))
    rarest = np.full(group.max() + 1, len(data.classes))
    np.minimum.at(rarest, group, rank[data.codes])
    return rarest


def between_times(data: Dataset, cuts: Array) -> Array:
    """The nearest places to `cuts` at which ordered rows can be cut without dividing a time."""
    if data.times is None:
        return cuts.round().astype(int)
    places = np.flatnonzero(data.times[1:] != data.times[:-1]) + 1
    if not len(places):
        raise InputError("All the rows have one time, so none comes later. Leave out the order.")
    return places[np.abs(places - cuts[:, None]).argmin(axis=1)]


def unseen(data: Dataset, earlier: Array, rows: Array) -> Array:
    """`rows`, less those that copy an earlier row or share its group."""
    if data.kin is None:
        return rows
    return rows[~np.isin(data.kin[rows], data.kin[earlier])]
