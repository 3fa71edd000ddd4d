"""Ways to say how good some predictions are."""

from diagkit.engine.metrics.choosing import MetricLike, choose
from diagkit.engine.metrics.metric import Metric, Needs
from diagkit.engine.metrics.named import LOG_LOSS, MISCLASSIFICATION, SQUARED

__all__ = [
    "LOG_LOSS",
    "MISCLASSIFICATION",
    "SQUARED",
    "Metric",
    "MetricLike",
    "Needs",
    "choose",
]
