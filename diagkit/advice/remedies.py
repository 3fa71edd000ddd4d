"""The remedies. To add one, write a function that yields candidates and list it in `TREATMENTS`.

A candidate comes from a method of `Patient`, such as `with_terms`, `with_settings` or `with_step`:

    def calmer_powers(patient):
        yield patient.with_terms(damping=3)

    Treatment("calmer powers", calmer_powers)
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import skew
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from diagkit.advice import anatomy, recipes, tuning
from diagkit.advice.candidates import Candidate
from diagkit.advice.patient import Patient


@dataclass(frozen=True)
class Treatment:
    """All there is to say about a remedy, before it is tried.

    Attributes
    ----------
    name : str
        What the lessons and the report call it.
    candidates : function of a Patient
        The models that apply it to the user's. `Patient` has methods that make them.
    untested : str, or function of a Patient, optional
        Why there may be no candidate. Without it, the remedy is listed only where it applies.
    growth : int, optional
        It is no change of model but this many times the rows, whose gain has to be forecast.
    any_lam : bool
        Its candidates may come with any λ. Otherwise only a larger one is put down to it.
    repair : bool
        It mends the way the model is fed, so it is tried before the others.
    again : bool
        It may be applied a second time.
    """

    name: str
    candidates: Callable[[Patient], Iterable[Candidate]] = lambda patient: ()
    untested: str | Callable[[Patient], str] | None = None
    growth: int | None = None
    any_lam: bool = False
    repair: bool = False
    again: bool = False

    def proposed(self, patient: Patient) -> list[Candidate]:
        """Its candidates, under its name."""
        found = self.candidates(patient)
        return [replace(each, remedy=self.name) if each.credited else each for each in found]

    def why_untested(self, patient: Patient) -> str | None:
        return self.untested(patient) if callable(self.untested) else self.untested


def fewer_features(patient: Patient) -> Iterator[Candidate]:
    for degree in range(1, min(patient.degree, tuning.HIGHEST_DEGREE + 1)):
        if degree <= tuning.EVERY_DEGREE or degree % 2 == 0:
            yield from patient.retuned(patient.with_degree(degree), long_shot=degree > 2)
    columns = patient.columns
    if patient.recipe and patient.degree > 1 and columns > 1:
        yield from patient.retuned(patient.with_terms(products=False))
    sizes = {columns // part for part in tuning.KEPT_PARTS}
    if patient.quick:
        sizes.add(min(columns // tuning.HANDFUL_PART, tuning.HANDFUL))
    elif patient.slow and columns < tuning.HANDFUL_PART:
        sizes = {max(sizes)}
    for size in sizes - {0}:
        yield from patient.retuned(patient.keeping(size), long_shot=True)


def larger_lam(patient: Patient) -> Iterator[Candidate]:
    return (patient.turned(turn) for turn in patient.turns if turn.stiffer)


def smaller_lam(patient: Patient) -> Iterator[Candidate]:
    return (patient.turned(turn) for turn in patient.turns if not turn.stiffer)


def no_smaller_lam(patient: Patient) -> str:
    if patient.unchanged.lam == 0:
        return "λ is already 0"
    return "the model has no known setting that would loosen it further"


def polynomial_features(patient: Patient) -> Iterator[Candidate]:
    if patient.degree_setting:
        yield from _higher_degrees(patient)
    if SCALE.name in patient.helped and not patient.degree_setting:
        # Our own terms are scaled, so they would take the credit for what scaling gains.
        if recipes.affordable(patient.data, patient.columns, 2):
            yield patient.with_step(PolynomialFeatures(include_bias=False), "new terms")
    elif patient.recipe or not (patient.degree_setting or patient.trees or patient.counts_words):
        yield from _gentle_polynomials(patient)


def no_polynomial(patient: Patient) -> str:
    if patient.trees:
        return "trees find curves and products by themselves"
    if patient.counts_words:
        return "the columns are counts of words"
    return "a higher degree would need too many terms"


def _higher_degrees(patient: Patient) -> Iterator[Candidate]:
    steps = 4 if patient.columns <= 2 and patient.quick else 2
    for step in range(1, steps + 1):
        degree = patient.degree + step
        if recipes.affordable(patient.data, patient.columns, degree, long_shot=step > 1):
            if patient.recipe:
                candidate = patient.with_terms(degree=degree, products=True)
            else:
                candidate = patient.with_degree(degree)
            yield from patient.retuned(candidate, long_shot=degree > 2 and patient.quick)


def _gentle_polynomials(patient: Patient) -> Iterator[Candidate]:
    gentle = recipes.gentle(patient.data, patient.kinds)
    if not patient.quick:  # leave out the line, and for a slow model all but the first curve
        gentle = gentle[1:] if patient.linear else gentle[1:2]
    tame = patient.recipe is not None and patient.recipe.tame
    for recipe in gentle:
        # Beside an untamed polynomial, a gentle one of higher degree is no more flexible.
        comparable = patient.degree == 1 or (tame and recipe["products"])
        adds = comparable and recipe["degree"] > patient.degree
        candidate = patient.with_terms(**recipe)
        picks = candidate.picks or bool(recipe["keep"])
        yield from patient.retuned(replace(candidate, credited=adds, picks=picks))


def more_features(patient: Patient) -> Iterator[Candidate]:
    if patient.extra is not None:
        yield patient.with_extra(patient.extra)


def scale_the_columns(patient: Patient) -> Iterator[Candidate]:
    blind_to_units = patient.trees or isinstance(patient.learner, LinearRegression)
    if (
        blind_to_units
        or patient.scaled
        or anatomy.comes_from(patient.learner, "sklearn.naive_bayes")
    ):
        return
    if not all(_is_standard(column.to_numpy(float)) for _, column in patient.numbers.items()):
        centre = not anatomy.contains(patient.model, anatomy.SPARSE)
        yield patient.with_step(StandardScaler(with_mean=centre))


def transform_the_target(patient: Patient) -> Iterator[Candidate]:
    y = patient.data.y
    if patient.data.task != "regression" or anatomy.contains(patient.model, ("TransformedTarget",)):
        return
    # A line, a tree and an average of neighbours all stretch with the target. Others do not.
    stretches = patient.linear or patient.trees or "n_neighbors" in patient.settings
    if not stretches and not _is_standard(y):
        yield patient.with_target("standardised", transformer=StandardScaler())
    if y.min() >= 0 and skew(y / y.max()) > tuning.SKEWED:
        there, back = (np.log, np.exp) if y.min() > 0 else (np.log1p, np.expm1)
        logged = patient.with_target("its logarithm", func=there, inverse_func=back)
        yield replace(logged, swings=patient.linear)


def _is_standard(values: np.ndarray) -> bool:
    """Whether they are near 0, with a deviation near 1."""
    values = values[~np.isnan(values)]
    if not len(values) or not values.std():
        return True
    return bool(
        abs(values.mean()) < tuning.STANDARD
        and 1 / tuning.STANDARD < values.std() < tuning.STANDARD
    )


SCALE = Treatment("scale the columns", scale_the_columns, repair=True)
OTHER_KIND = Treatment("another kind of model")
"""Its candidates are in `other_kinds`. They come last, as one is an average of the others."""
MORE_EXAMPLES = Treatment("more examples", growth=tuning.GROWTH)
MORE_FEATURES = Treatment(
    "more features", more_features, "pass candidate columns as extra= to measure them"
)
TREATMENTS = (
    MORE_EXAMPLES,
    Treatment("fewer features", fewer_features, "there is no feature to spare"),
    Treatment(
        "larger λ",
        larger_lam,
        "the model has no known setting that would stiffen it further",
        again=True,
    ),
    Treatment("smaller λ", smaller_lam, no_smaller_lam, again=True),
    Treatment(
        "polynomial features",
        polynomial_features,
        no_polynomial,
        any_lam=True,
    ),
    MORE_FEATURES,
    SCALE,
    Treatment("transform the target", transform_the_target, repair=True),
    OTHER_KIND,
)
