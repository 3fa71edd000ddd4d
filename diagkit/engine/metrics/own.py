"""A user's function or a scikit-learn scorer as a Metric.

Neither says what it needs or which way is better, so it is tried on made-up predictions: perfect
ones, poor ones, and for classes some that are unsure.
"""

from __future__ import annotations

import inspect
import re
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator

from diagkit.course import Array, Dataset
from diagkit.engine.metrics.metric import Metric, Needs
from diagkit.errors import InputError

TRIAL_ROWS = 300
ROUNDING = 1e-9
DECLARED: dict[Needs, str] = {
    "labels": "label",
    "probabilities": "prob",
    "scores": "score|decision",
}
"""A function says what it needs by having one of these in its second argument's name."""


class Replay(BaseEstimator):
    """Stands in for a fitted model before a scorer, and hands it predictions already made."""

    def __init__(self, prediction: Array, classes: Array | None) -> None:
        self.prediction, self.classes = prediction, classes
        self.classes_ = classes
        self.asked: Needs | None = None

    def predict(self, X: None) -> Array:
        self.asked = "labels"
        return self.prediction

    def predict_proba(self, X: None) -> Array:
        self.asked = "probabilities"
        return self.prediction

    def decision_function(self, X: None) -> Array:
        self.asked = "scores"
        return self.prediction[:, 1] if self.prediction.shape[1] == 2 else self.prediction

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "regressor" if self.classes is None else "classifier"
        return tags


@dataclass(frozen=True)
class Own:
    """Calls the user's function as it expects: one model at a time, with the classes' names."""

    function: Callable[..., Any]
    name: str
    needs: Needs
    classes: Array | None
    sign: int = 1
    is_scorer: bool = False
    positive: int = 1
    """Of two classes, the one whose probability the function gets."""

    def __call__(self, truth: Array, prediction: Array) -> Array:
        # Most of the time of a scikit-learn metric goes on checking the same arguments again.
        with config_context(skip_parameter_validation=True), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return self.sign * self._each(truth, prediction)

    def _each(self, truth: Array, prediction: Array) -> Array:
        if prediction.ndim > (1 if self.needs in ("values", "labels") else 2):
            return np.array([self._each(truth, each) for each in prediction])
        y, said = truth.copy(), prediction.T.copy()
        if self.classes is not None:
            y = self.classes[truth]
            if self.needs == "labels":
                said = self.classes[prediction]
            elif len(self.classes) == 2 and not self.is_scorer:
                said = said[:, self.positive]
        try:
            if self.is_scorer:
                value = np.asarray(self.function(Replay(said, self.classes), None, y), float)
            else:
                value = np.asarray(self.function(y, said), float)
        except Exception as error:
            raise InputError(
                f"The metric, {self.name}, raised {type(error).__name__}: {error}"
            ) from error
        if value.shape not in ((), y.shape):
            raise InputError(f"The metric, {self.name}, must give one number, or one for each row.")
        return value


def own_metric(function: Callable[..., Any], data: Dataset, name: str | None = None) -> Metric:
    """The Metric of a function of (y, prediction), or of a scorer of (model, X, y)."""
    arguments = _arguments(function)
    is_scorer = len(arguments) == 3
    classes = data.classes if data.task == "classification" else None
    named = getattr(function, "__name__", "<lambda>").replace("<lambda>", "your metric")
    own = Own(function, name or named, "values", classes, is_scorer=is_scorer)
    if classes is None and _compares_groupings(function):
        raise InputError(
            f"The metric, {own.name}, compares two groupings of the rows, but the target is a "
            "quantity. Use a metric such as rmse, mae or r2."
        )
    truth = data.truth
    if classes is None and truth.min() == 0 and len(np.unique(truth)) > 2:
        truth = truth[truth > 0]  # a deviance takes a count of 0, but no prediction of 0
    truth = truth[:: max(1, len(truth) // TRIAL_ROWS)]
    if classes is not None:
        truth = np.concatenate([np.arange(len(classes)).repeat(2), truth])
        needs = _asked_for(own, truth) if is_scorer else _needed(own, arguments[1:2], truth)
        own = replace(own, needs=needs, positive=_positive(function, classes))

    trial = own(truth, _sure(own, truth))
    perfect = float(trial.mean())
    poor = max(
        (float(own(truth, _sure(own, wrong)).mean()) for wrong in _wrong(own, truth)),
        key=lambda value: abs(value - perfect),
    )
    if not np.isfinite(perfect) or np.isnan(poor):
        raise InputError(f"The metric, {own.name}, gives {perfect} for perfect predictions.")
    if poor == perfect != 0:
        raise InputError(
            f"The metric, {own.name}, gives {perfect:.3g} for right and wrong predictions alike on "
            "this data, so it cannot tell models apart. Use another."
        )
    if is_scorer and poor < perfect < ROUNDING:  # an error that scikit-learn made negative
        own, perfect, poor = replace(own, sign=-1), -perfect, -poor
    metric = Metric(own.name, own, own.needs, by_row=trial.ndim == 1, slow=trial.ndim == 0)
    if own.needs in ("scores", "probabilities"):
        metric = replace(metric, compares=not _takes_one_class(own))
    if poor >= perfect > -ROUNDING:
        return metric
    twice = np.concatenate([truth, truth, truth[-1:].repeat(len(truth))])
    if poor > perfect or not np.isclose(own(twice, _sure(own, twice)).mean(), perfect):
        raise InputError(
            f"The metric, {own.name}, has no fixed best: perfect predictions get {perfect:.3g} on "
            "some rows. Make it an error that is 0 for perfect predictions, and higher for worse."
        )
    return replace(metric, perfect=round(perfect, 9), higher_is_better=True)


def _compares_groupings(function: Callable[..., Any]) -> bool:
    """Whether it is one of scikit-learn's scores for clusters, to which every number is a group."""
    inner = getattr(function, "_score_func", function)
    return str(getattr(inner, "__module__", "")).startswith("sklearn.metrics.cluster")


def _positive(function: Callable[..., Any], classes: Array) -> int:
    """The class that the function names as its `pos_label`, or else the second."""
    parameter = _parameters(function).get("pos_label")
    return 0 if parameter and parameter.default == classes[0] else 1


def _parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:  # a built-in function may not tell
        return {}


def _arguments(function: Callable[..., Any]) -> list[str]:
    """The names of the arguments that must be given."""
    parameters = _parameters(function).values()
    return [p.name for p in parameters if p.default is p.empty and p.kind < p.VAR_POSITIONAL]


def _sure(own: Own, answers: Array) -> Array:
    """The prediction of a model that gives these answers, with no doubt to speak of."""
    return answers if own.needs in ("values", "labels") else _unsure(own, answers, 1e-15)


def _unsure(own: Own, answers: Array, doubt: Any) -> Array:
    """Probabilities (classes, rows) that give each answer 1 − doubt."""
    assert own.classes is not None
    chosen = answers == np.arange(len(own.classes))[:, None]
    return np.where(chosen, 1 - doubt, doubt / (len(own.classes) - 1))


def _wrong(own: Own, truth: Array) -> list[Array]:
    """Poor answers: those of other rows and, for classes, always the wrong one."""
    shuffled = np.random.default_rng(0).permutation(truth)
    if own.classes is None:
        return [shuffled, np.full(len(truth), truth.max()), np.full(len(truth), truth.min())]
    return [shuffled, (truth + 1) % len(own.classes)]


def _takes_one_class(own: Own) -> bool:
    alike = np.ones(4, int)
    try:
        return bool(np.isfinite(own(alike, _unsure(own, alike, 0.1))).all())
    except InputError:
        return False


def _asked_for(own: Own, truth: Array) -> Needs:
    """What a scorer asks a model for. It asks before anything else can go wrong."""
    model = Replay(_unsure(own, truth, 0.1).T, own.classes)
    try:
        with warnings.catch_warnings(action="ignore"):
            own.function(model, None, model.classes_[truth])  # type: ignore[index]
    except Exception as error:
        if model.asked is None:
            raise InputError(
                f"The metric, {own.name}, raised {type(error).__name__}: {error}. A scorer may "
                "only ask its model to predict X. Pass a function of (y, prediction)."
            ) from error
    return model.asked or "labels"


def _needed(own: Own, second: list[str], truth: Array) -> Needs:
    """What a function takes: what it declares, or the only thing that it can make sense of."""
    for needs, word in DECLARED.items():
        if second and re.search(word, second[0], re.IGNORECASE):
            return needs
    on_labels, on_probabilities = replace(own, needs="labels"), replace(own, needs="probabilities")
    # A function of labels fails on probabilities, or finds all of them equally wrong.
    doubts = np.random.default_rng(0).uniform(0.02, [[0.3], [0.98]], (2, len(truth)))
    try:
        good, poor = (on_probabilities(truth, _unsure(own, truth, each)).mean() for each in doubts)
    except InputError:
        return "labels"
    if not abs(good - poor) > 0:
        return "labels"
    try:
        on_labels(truth, truth)
    except InputError:
        return "probabilities"
    raise InputError(
        f"The metric, {own.name}, runs on predicted classes and on probabilities alike, with "
        "different results. Say which it needs by the name of its second argument: "
        "lambda y, probabilities: … or lambda y, labels: …"
    )
