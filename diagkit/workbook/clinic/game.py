"""The rules of the clinic. The buttons and the plain calls both play through `Game`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from secrets import choice
from typing import TYPE_CHECKING, Any, NamedTuple

from diagkit import plots
from diagkit.course import generator
from diagkit.errors import InputError, unknown, whole
from diagkit.wording import count
from diagkit.workbook.clinic.cases import REMEDIES, Setup
from diagkit.workbook.clinic.debrief import ALLOWANCE, Debrief
from diagkit.workbook.clinic.diagnostics import DIAGNOSTICS, FEE, Audit, Sweep
from diagkit.workbook.clinic.drawing import CAUSES, fair_case
from diagkit.workbook.clinic.pages import as_html, words
from diagkit.workbook.clinic.worlds import Story, stories
from diagkit.workbook.sealed import Look, SealedTest

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Level(NamedTuple):
    budget: int
    faults: tuple[str, ...]
    """Drawn evenly, so one that is listed twice is twice as common."""
    told: str
    """What the player is told that the fault may be."""


LEVELS = {
    1: Level(14, ("bias", "bias", "variance", "variance", "fine"), "bias or variance"),
    2: Level(
        12,
        ("bias", "bias", "variance", "variance", "both", "both", "fine"),
        "bias, variance or both",
    ),
    3: Level(10, ("bias", "variance", "both", "fine", "leak"), "bias, variance, both or a leak"),
}
RANDOM_SEEDS = range(1000, 10_000)
"""A case that is picked at random has a number of four digits."""
STORY_STEP = 7
"""It shares no factor with the number of stories, so each is visited before any comes again."""


class Said(str):
    """Words that a notebook shows as a paragraph, not as a string."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return as_html(self)


class Game:
    """One mystery case after another. See `clinic`.

    `coins` is what is left to spend, and `scores` has the score of each case closed so far.
    """

    named: str | None
    _debrief: Debrief | None

    def __init__(self, seed: int | None = None, level: int = 1, task: str | None = None) -> None:
        if task not in (None, "regression", "classification"):
            raise unknown("task", task, ["regression", "classification"])
        self._task = task
        self.scores: list[int] = []
        self.watchers: list[Callable[[Any], None]] = []
        self._begin_case(choice(RANDOM_SEEDS) if seed is None else seed, level)

    @property
    def goal(self) -> float:
        """The error that would be good enough."""
        return self._case.goal

    @property
    def errors(self) -> tuple[float, float]:
        """J_train and J_cv of the model as it now is."""
        return self._case.errors(self._now)

    @property
    def model(self) -> Any:
        """The model as it now is, unfitted."""
        return self._case.model(self._now)

    @property
    def closed(self) -> bool:
        """Whether the test set has been opened. From then on all is free, and the score stands."""
        return self._debrief is not None

    def describe(self) -> Said:
        """The story, the model, its errors and the coins that are left."""
        return Said(self)

    def order(self, diagnostic: str) -> Sweep | Audit:
        """Buy a "learning curve", "degree curve", "λ curve", "features curve" or "audit".

        "lambda" may stand for "λ". A second look at one, for the same model, is free.
        """
        diagnostic = _among("diagnostic", diagnostic, DIAGNOSTICS)
        purchase = diagnostic, None if diagnostic == "audit" else self._now
        if purchase not in self._findings:
            self._pay(FEE, f"The {diagnostic}")
            self._findings[purchase] = DIAGNOSTICS[diagnostic](self._case, self._now)
        return self._announce(self._findings[purchase])

    def name(self, fault: str) -> Said:
        """Give your diagnosis: "bias", "variance", "both", "fine" or "leak"."""
        fault = _among("fault", fault, CAUSES)
        if self._applied or self._undone or self.closed:
            raise InputError(f"It is too late to change your diagnosis from {self.named!r}.")
        self.named = fault
        return self._announce(
            Said(f"Your diagnosis is {fault}. Now treat it, or open the test set.")
        )

    def apply(self, remedy: str) -> Said:
        """Pay for a remedy, and refit.

        The remedies are "more examples", "fewer features", "lower degree", "larger λ",
        "more features", "polynomial features", "smaller λ" and "drop suspect".
        """
        remedy = _among("remedy", remedy, REMEDIES)
        self._need_diagnosis()
        if not self._case.options(remedy, self._now):
            raise InputError(f"This model has no room for {remedy}. Try another; that was free.")
        self._pay(REMEDIES[remedy].cost, repr(remedy))
        before = self.errors
        self._steps.append((remedy, self._case.after(remedy, self._now) or self._now))
        return self._announce(Said(words("step.txt", game=self, remedy=remedy, before=before)))

    def undo(self) -> Said:
        """Go back to the model before the last remedy. The coins stay spent."""
        if len(self._steps) == 1:
            raise InputError("There is no remedy to undo.")
        remedy, _ = self._steps.pop()
        self._undone += (remedy,)
        return self._announce(Said(f"Undid {remedy}. There is no refund."))

    def open_test(self) -> Look:
        """Score the model on the test rows. The first look closes the case; all are counted."""
        self._need_diagnosis()
        case, now = self._case, self._now
        look = self.sealed.score(case.on_all_columns(now))
        if self._debrief is None:
            self._debrief = Debrief(
                case=case,
                named=str(self.named),
                final=now,
                applied=self._applied,
                undone=self._undone,
                spent=self.budget - self.coins,
                budget=self.budget,
                test=look.error,
                cheapest=case.cheapest(self.budget) or (),
            )
            self.scores.append(self._debrief.score)
        return self._announce(look)

    def debrief(self) -> Debrief:
        """The score, the hidden truth, each remedy's gain, and the cheapest cure."""
        if self._debrief is None:
            raise InputError("The debrief comes at the end. Open the test set first.")
        return self._announce(self._debrief)

    def next_case(self, level: int | None = None) -> Said:
        """Leave this case for the next, at the same level or another."""
        self._begin_case(self.seed + 1, self.level if level is None else level)
        self._announce(None)
        return self.describe()

    def start_again(self) -> Said:
        """Begin this case afresh, with a full purse."""
        self._begin_case(self.seed, self.level)
        self._announce(None)
        return self.describe()

    def plot(self, ax: Axes | None = None) -> Axes:
        """J_train and J_cv at the start and after each remedy, against the goal."""
        ax, x = ax or plots.panels(), range(len(self._steps))
        errors = zip(*(self._case.errors(setup) for _, setup in self._steps), strict=True)
        for part, heights, width in zip(("train", "cv"), errors, (-0.35, 0.35), strict=True):
            hatch = "/" if part == "train" else ""
            look: Any = {"color": plots.COLORS[part], "hatch": hatch, "edgecolor": "white"}
            bars = ax.bar(x, heights, width, align="edge", label=f"J_{part}", **look)
            ax.bar_label(bars, [plots.number(each) for each in heights], padding=2)
        ax.set_xticks(x, [name.replace(" ", "\n") for name, _ in self._steps])
        ax.set(ylabel="error", xlim=(-0.6, max(len(x), 3) - 0.4))
        plots.level(self.goal, "goal", ax=ax, zorder=0).margins(y=0.12)
        return ax

    def __repr__(self) -> str:
        return words("case.txt", game=self, story=self._case.story, now=self._now)

    @property
    def _now(self) -> Setup:
        return self._steps[-1][1]

    @property
    def _applied(self) -> tuple[str, ...]:
        return tuple(remedy for remedy, _ in self._steps[1:])

    def _begin_case(self, seed: int, level: int) -> None:
        if whole("level", level) not in LEVELS:
            raise InputError(f"level must be 1, 2 or 3, not {level}.")
        seed = whole("seed", seed, 0)
        while self._task not in (None, _story(seed).task):
            seed += 1
        rng, rules = generator(seed, level), LEVELS[level]
        fault = rules.faults[rng.integers(len(rules.faults))]
        self._case = case = fair_case(_story(seed), fault, rng, rules.budget - ALLOWANCE)
        self.seed, self.level, self.named = seed, level, None
        self.budget = self.coins = rules.budget
        self.sealed = SealedTest(case.test, case.truth, metric=case.metric)
        self._steps = [("start", case.start)]
        self._undone: tuple[str, ...] = ()
        self._findings: dict[Any, Sweep | Audit] = {}
        self._debrief = None

    def _need_diagnosis(self) -> None:
        if self.named is None:
            raise InputError("Name the fault first: bias, variance, both, fine or leak.")

    def _pay(self, cost: int, what: str) -> None:
        if self.closed:
            return
        if cost > self.coins:
            raise InputError(
                f"{what} costs {count(cost, 'coin')}, and you have {self.coins}. "
                "Choose something cheaper, or open the test set."
            )
        self.coins -= cost

    def _announce(self, news: Any) -> Any:
        for watcher in self.watchers:
            watcher(news)
        return news


def _story(seed: int) -> Story:
    return stories()[STORY_STEP * seed % len(stories())]


def _among(kind: str, name: object, known: Iterable[str]) -> str:
    wanted = " ".join(str(name).lower().replace("lambda", "λ").replace("_", " ").split())
    if wanted not in known:
        raise unknown(kind, name, known)
    return wanted
