"""Making a world, and a model of it, that probably have a given fault.

The numbers here only make the fault likely. `drawing` throws away each case that lacks it.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from numpy.random import Generator

from diagkit.workbook.clinic.cases import Case, Setup
from diagkit.workbook.clinic.worlds import SPARE, SUSPECT, Source, Story

Terms = dict[tuple[int, ...], float]
"""The weight of each product of columns."""

ROWS = range(60, 250, 10)
DEGREES = range(1, 5)
WIDTHS, CLUTTERED_WIDTHS = range(3, 8), range(5, 8)  # how many columns a model has
AMONG_CLUTTER, USUALLY_ACTIVE = 2, 3  # how many of them matter

# The least and most terms that a model has for each row. A classifier overfits sooner.
ROOMY = (0, 0.14)
CROWDED = {
    ("regression", "variance"): (0.33, 0.7),
    ("regression", "both"): (0.33, 0.7),
    ("classification", "variance"): (0.15, 0.5),
    ("classification", "both"): (0.15, 0.3),
}

USUAL_LAMS = (0.01, 0.1, 0.3, 1, 3)
CROWDED_CLASSIFIER_LAMS = (0.01, 0.1, 0.3)
STIFF_LAMS = {"regression": (100, 300), "classification": (30, 100)}

# Sizes in the truth, whose own spread is near 1. A pair is a range to draw from.
SLOPE = (0.6, 1)
CURVATURE, STRONG_CURVATURE = 0.6, 1.1  # the second is for a model that is too straight
UNSEEN_SLOPE, SEEN_SHARE = (0.7, 1), 0.7  # a column that the model lacks, and all the rest
NOISE = (0.3, 0.45)
LOOSE_NOISE = 2.5  # times as much, so that a small λ chases it
LEAK_BLUR = (1, 2.5)  # times the noise
SLACK = (0.35, 0.5)  # the share by which the goal is above the noise


def plant(story: Story, fault: str, causes: tuple[str, ...], rng: Generator) -> Case:
    """A case with these `causes` of `fault`."""
    # The number of rows is drawn alike for every fault, and the model is then sized against it.
    m = _pick(ROWS, rng)
    crowded = (story.task, fault) in CROWDED
    width, degree = _shape(m, CROWDED.get((story.task, fault), ROOMY), causes, rng)
    others = rng.permutation(np.arange(1, SPARE[0]))[: width - 1].tolist()
    columns = (SUSPECT, *sorted(others))

    active = others if "leak" in causes else rng.permutation(columns).tolist()
    if "cluttered" in causes:
        active = active[:AMONG_CLUTTER]
    elif not crowded:
        active = active[:USUALLY_ACTIVE]
    terms = _truth(active, degree, crowded, causes, rng)

    crowded_classifier = crowded and story.task == "classification"
    lam = _pick(CROWDED_CLASSIFIER_LAMS if crowded_classifier else USUAL_LAMS, rng)
    if "stiff" in causes:
        lam = _pick(STIFF_LAMS[story.task], rng)
    noise, blur = rng.uniform(*NOISE), rng.uniform(*LEAK_BLUR)
    if "loose" in causes and story.task == "regression":
        noise *= LOOSE_NOISE
    source = Source(story, terms, noise, blur if "leak" in causes else 0, int(rng.integers(2**62)))
    return Case(source, Setup(columns, degree, lam, m), rng.uniform(*SLACK), fault, causes)


def _pick(options: Sequence[Any], rng: Generator) -> Any:
    return options[int(rng.integers(len(options)))]


def _shape(
    m: int, terms_per_row: tuple[float, float], causes: tuple[str, ...], rng: Generator
) -> tuple[int, int]:
    """The model's number of columns and its degree. If none fits, it is a narrow quadratic."""
    least, most = terms_per_row
    widths = CLUTTERED_WIDTHS if "cluttered" in causes else WIDTHS
    fitting = [
        (width, degree)
        for width, degree in product(widths, DEGREES)
        if least <= Setup(tuple(range(width)), degree, 0, m).terms / m <= most
    ]
    return _pick(fitting or [(widths[0], 2)], rng)


def _truth(
    active: list[int], degree: int, crowded: bool, causes: tuple[str, ...], rng: Generator
) -> Terms:
    """The true polynomial, for a model of `degree`."""
    true_degree = _pick([1, degree, degree], rng)
    curvature = CURVATURE
    if "straight" in causes:
        true_degree, curvature = degree + 1, STRONG_CURVATURE
    elif "supple" in causes:
        true_degree = max(degree - _pick([1, 2], rng), 1)
    elif crowded:
        true_degree = degree
    terms = _polynomial(active, true_degree, curvature, rng)
    if "blind" in causes:
        terms = {term: SEEN_SHARE * weight for term, weight in terms.items()}
        unseen = _pick(SPARE, rng)
        terms[(unseen,)] = rng.uniform(*UNSEEN_SLOPE)
    return terms


def _polynomial(active: list[int], degree: int, curvature: float, rng: Generator) -> Terms:
    """A slope in each active column, and a few products of the top degree. Its spread is near 1."""
    slopes = rng.uniform(*SLOPE, len(active))
    slopes /= np.linalg.norm(slopes)
    terms: Terms = {(j,): slope for j, slope in zip(active, slopes, strict=True)}
    if degree == 1:
        return terms
    mixed = [term for term in combinations_with_replacement(active, degree) if len(set(term)) > 1]
    chosen = rng.permutation(len(mixed))[: len(active)]
    for i in chosen:
        terms[mixed[i]] = rng.choice([-curvature, curvature]) / np.sqrt(len(chosen))
    return {term: weight / np.hypot(1, curvature) for term, weight in terms.items()}
