"""Ways to say how good some predictions are."""

from diagkit.metrics.choosing import MetricLike, choose
from diagkit.metrics.metric import Metric, Needs, likeliest
from diagkit.metrics.named import LOG_LOSS, MISCLASSIFICATION, SQUARED

__all__ = [
    "LOG_LOSS",
    "MISCLASSIFICATION",
    "SQUARED",
    "Metric",
    "MetricLike",
    "Needs",
    "choose",
    "likeliest",
]
