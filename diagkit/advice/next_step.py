"""What the report recommends. The decisions are made here, and the template words them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from diagkit.advice import tuning
from diagkit.advice.ranking import Remedy
from diagkit.advice.remedies import MORE_EXAMPLES, MORE_FEATURES, OTHER_KIND
from diagkit.advice.verdict import Judgement
from diagkit.engine.estimates import Estimate


@dataclass(frozen=True)
class Steps:
    """What to do about the model, the columns and the rows, and what lies beyond those."""

    model: Literal["settle the warning", "change", "test", "keep"]
    left: float
    """The error that the advised model would leave."""
    columns: Estimate | None = None
    """The gain from the extra columns, if it is clear."""
    rows: Estimate | None = None
    """The gain from more rows, if it is worth having."""
    beyond: Literal["trees", "rows", "columns"] | None = None


def steps(judgement: Judgement, remedies: Sequence[Remedy], error: float, gain: Estimate) -> Steps:
    """`error` is the model's, and `gain` the share of it that the advised model removes."""
    gains = {remedy.name: remedy.gain for remedy in remedies}
    left = error * (1 - gain.value)
    columns = gains[MORE_FEATURES.name] if gains[MORE_FEATURES.name].low > 0 else None
    if judgement.ground == "suspect":
        return Steps("settle the warning", left, columns)
    if judgement.verdict == "fine":
        return Steps("change" if gain.value else "test", left, columns)
    more = gains[MORE_EXAMPLES.name]
    rows = more if more.value > max(tuning.WORTH_MENTION, gain.value) else None
    beyond = _beyond(judgement, left, others_tried=OTHER_KIND.name in gains)
    return Steps("change" if gain.value else "keep", left, columns, rows, beyond)


def _beyond(
    judgement: Judgement, left: float, others_tried: bool
) -> Literal["trees", "rows", "columns"] | None:
    yardstick = judgement.yardstick
    if judgement.verdict == "unclear" or left <= yardstick.value:
        return None
    if yardstick.reference is None:
        return "rows" if judgement.verdict == "variance" else "columns"
    if others_tried:
        return None
    far = left > (1 + tuning.WORTH_MENTION) * yardstick.value
    return "trees" if far and yardstick.reference == "boosted trees" else None
