"""The one place that fits and scores models over folds."""

from diagkit.evaluation.estimates import Estimate
from diagkit.evaluation.exam import Exam, set_exam
from diagkit.evaluation.fitting import Wanted, check, describe, fit, predictions, variants
from diagkit.evaluation.scoring import CV, TRAIN, Scores, error, score
from diagkit.evaluation.summary import Evaluation, Scored, evaluate

__all__ = [
    "CV",
    "Estimate",
    "Evaluation",
    "Exam",
    "Scored",
    "Scores",
    "TRAIN",
    "Wanted",
    "check",
    "describe",
    "error",
    "evaluate",
    "fit",
    "predictions",
    "score",
    "set_exam",
    "variants",
]
