"""The kinds of row that do clearly worse.

Among thousands of rules, some will fit the errors by luck. So a rule is found on some rows and
counts only if it holds on the others. Its rows are then set aside, and the search starts again.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from diagkit.advice import tuning
from diagkit.advice.analysis.losses import losses, measured, misses, surprises
from diagkit.advice.analysis.search import Rule, Search, merit
from diagkit.course import Array
from diagkit.engine.heldout import HeldOut


@dataclass(frozen=True, eq=False)
class Slice:
    """A kind of row that does clearly worse.

    Attributes
    ----------
    description : str
    rows : array
        The positions in the data of the held-out rows of this kind.
    error : float
        The metric on these rows alone. NaN if it means nothing there, like the AUC of one class.
    share, size : float
        Their share of the summed loss, and of the held-out rows.
    miss, miss_elsewhere : float
        In plain units: how far off the rows are on average, or the share put in a wrong class.
    """

    description: str
    rows: Array = field(repr=False)
    error: float
    share: float
    size: float
    miss: float
    miss_elsewhere: float

    def __str__(self) -> str:
        return f"{self.description}: {self.size:.0%} of rows, {self.share:.0%} of the error"


def find_slices(held: HeldOut) -> tuple[Slice, ...]:
    """The confirmed slices, most costly first."""
    if len(held.rows) < tuning.ROWS_FOR_SLICES or _is_perfect(held):
        return ()
    rng = np.random.default_rng(held.exam.seed)
    affordable = tuning.CELLS_SEARCHED // held.exam.data.X.shape[1]
    sample = rng.permutation(len(held.rows))[: np.clip(affordable, *tuning.ROWS_SEARCHED)]
    _, units = np.unique(held.exam.units[held.rows[sample]], return_inverse=True)
    parts = rng.permutation(units.max() + 1)[units] % tuning.PARTS

    search, loss = Search(held, sample), losses(held)
    taken, found = np.zeros(len(loss), bool), list[Slice]()
    while len(found) < tuning.MOST_SLICES:
        rules = _confirmed(search, np.flatnonzero(~taken[sample]), units, parts)
        rule = next((each for each in rules if _matters(held, _holds(each), taken)), None)
        if rule is None:
            break
        found.append(_slice(held, rule, loss))
        taken |= _holds(rule)
    return tuple(sorted(found, key=lambda each: -each.share))


def _is_perfect(held: HeldOut) -> bool:
    """Whether all that is left is rounding, which has patterns of its own."""
    return bool(misses(held).max() <= tuning.ROUNDING * np.abs(held.truth).max())


def _holds(rule: Rule) -> Array:
    return np.all([each.holds(each.column.values) for each in rule], axis=0)


def _confirmed(search: Search, left: Array, units: Array, parts: Array) -> list[Rule]:
    """The rules that hold on rows that did not suggest them, the strongest first.

    `left` are the places in the sample that no slice has taken. Each part takes its turn.
    """
    rows, units, parts = search.sample[left], units[left], parts[left]
    signals, strengths = surprises(search.held, rows), dict[Rule, float]()
    for turn in range(tuning.PARTS):
        fresh = (parts - turn) % tuning.PARTS < tuning.PARTS_TO_CONFIRM
        if fresh.all() or not fresh.any():
            continue
        rules = search.best(signals[:, ~fresh], left[~fresh])
        for signal, rule in zip(signals, rules, strict=True):
            if rule is None:
                continue
            inside = _holds(rule)[rows]
            z = _excess(signal, inside, units)
            if z < tuning.STANDS_OUT or not _is_large(signal, inside):
                continue
            if _excess(signal[fresh], inside[fresh], units[fresh]) >= tuning.CONFIRMED:
                strength = merit(_excess(signal, inside), len(rule))
                strengths[rule] = max(strength, strengths.get(rule, -np.inf))
    return sorted(strengths, key=lambda rule: -strengths[rule])


def _excess(signal: Array, inside: Array, units: Array | None = None) -> float:
    """How many standard errors higher the signal is inside than outside."""
    weights, signal = inside - inside.mean(), signal - signal.mean()
    variance = (weights**2).sum() * signal.var()
    if units is not None:
        # A few large values are weak evidence, and so are rows of one unit, which err together.
        variance = max(variance, ((weights * signal) ** 2).sum())
        covariance = _paired(signal, units) / max(_paired(np.ones(len(units)), units), 1)
        variance += max(covariance, 0) * max(_paired(weights, units), 0)
    return float(weights @ signal / np.sqrt(variance)) if variance > 0 else 0.0


def _paired(values: Array, units: Array) -> float:
    """The sum of products over all pairs of rows that share a unit."""
    return float((np.bincount(units, values) ** 2).sum() - values @ values)


def _is_large(signal: Array, inside: Array) -> bool:
    """With enough rows even a trifle stands out, so the difference itself must be large."""
    return signal[inside].mean() - signal[~inside].mean() > tuning.EFFECT * signal[~inside].std()


def _matters(held: HeldOut, inside: Array, taken: Array) -> bool:
    """Whether these rows are few enough, new enough and bad enough to be worth a sentence."""
    if inside.mean() > tuning.LARGEST_SLICE:
        return False
    new, others = inside & ~taken, ~inside & ~taken
    if new.sum() < tuning.MOSTLY_NEW * inside.sum() or not others.any():
        return False
    loss, miss = losses(held), misses(held)
    return bool(
        loss[new].mean() > tuning.CLEARLY_WORSE * loss[others].mean()
        and loss[inside].mean() > tuning.CLEARLY_WORSE * loss[~inside].mean()
        and miss[inside].mean() > tuning.PLAINLY_WORSE * miss[~inside].mean()
    )


def _slice(held: HeldOut, rule: Rule, loss: Array) -> Slice:
    inside, miss = _holds(rule), misses(held)
    rows = held.rows[inside]
    rows.flags.writeable = False
    return Slice(
        description=" and ".join(map(str, rule)),
        rows=rows,
        error=measured(held, inside),
        share=float(loss[inside].sum() / loss.sum()),
        size=float(inside.mean()),
        miss=float(miss[inside].mean()),
        miss_elsewhere=float(miss[~inside].mean()),
    )
