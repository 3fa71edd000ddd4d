"""The subject of the lessons, in plain NumPy. The rest of diagkit is built on this code.

A good order to read it in:

    costs            J, for quantities and for classes
    terms            from columns to standardised powers and products
    linear           regularized linear regression
    curves           J_train and J_cv along a setting, and along the number of rows
    selection        fit on train, choose on cv
    decomposition    bias² + variance + noise
    rule             from two errors and a goal to a verdict
    logistic         regularized logistic regression
    network          a small neural network
    descent          how those two find the lowest cost
    thresholds       precision, recall and cost, as the line between two classes moves

`dataset`, `worlds`, `splits`, `folds`, `dealing` and `copies` provide the rows, and `model` holds
the settings. `dk.Linear` and the others are these classes, with scikit-learn's protocol added.
"""

from diagkit.course import thresholds
from diagkit.course.arrays import Array, generator
from diagkit.course.costs import error
from diagkit.course.curves import learning_curve, measure, validation_curve
from diagkit.course.dataset import Dataset, Task, stack
from diagkit.course.decomposition import bias_variance
from diagkit.course.folds import Fold, k_folds
from diagkit.course.linear import Linear
from diagkit.course.logistic import Logistic
from diagkit.course.model import LAMBDAS
from diagkit.course.network import Network
from diagkit.course.rule import Verdict, verdict
from diagkit.course.selection import select
from diagkit.course.splits import Data, Split, split
from diagkit.course.worlds import World, world

__all__ = [
    "LAMBDAS",
    "Array",
    "Data",
    "Dataset",
    "Fold",
    "Linear",
    "Logistic",
    "Network",
    "Split",
    "Task",
    "Verdict",
    "World",
    "bias_variance",
    "error",
    "generator",
    "k_folds",
    "learning_curve",
    "measure",
    "select",
    "split",
    "stack",
    "thresholds",
    "validation_curve",
    "verdict",
    "world",
]
