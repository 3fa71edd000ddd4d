"""What a model said about each row while that row was held out."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from diagkit.course import Array
from diagkit.course.costs import likeliest
from diagkit.engine.exam import Exam
from diagkit.engine.metrics import Needs
from diagkit.engine.scoring import Scores


@dataclass(frozen=True, eq=False)
class HeldOut:
    """One prediction for each row that some fold held out. A class is its place in `data.classes`.

    Attributes
    ----------
    rows : array
        Their positions in `exam.data`, rising. The other arrays follow these.
    predicted : array
        What `predict` gave: a number, or a class.
    probabilities : array of shape (rows, classes), or None
    scores : array of shape (rows, classes), or None
        What ranks the rows: a decision function, or else the probabilities.
    """

    exam: Exam
    rows: Array
    predicted: Array
    probabilities: Array | None = None
    scores: Array | None = None

    @property
    def truth(self) -> Array:
        return self.exam.data.truth[self.rows]


def held_out(scores: Scores, model: int = 0) -> HeldOut:
    """The predictions of one of the models that `score` was told to `keep`.

    A row that several folds held out gets the first one's prediction.
    """
    exam, batches = scores.exam, scores.outputs[model]
    rows, first = np.unique(np.concatenate([fold.cv for fold in exam.folds]), return_index=True)

    def gathered(needs: Needs) -> Array | None:
        if not all(needs in each.cv for each in batches):
            return None
        return np.concatenate([each.cv[needs] for each in batches], axis=-1)[..., first].T

    if exam.data.task == "regression":
        return HeldOut(exam, rows, np.asarray(gathered("values")))
    labels = likeliest(np.asarray(gathered("labels")).T)
    return HeldOut(exam, rows, labels, gathered("probabilities"), gathered("scores"))
