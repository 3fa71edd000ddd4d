"""The rules of the clinic. The buttons and the plain calls both play through `Clinic`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from secrets import randbelow
from typing import TYPE_CHECKING, Any, NamedTuple

from diagkit import plots
from diagkit.data import count
from diagkit.display.reruns import this_call, this_run
from diagkit.errors import InputError, unknown, whole
from diagkit.folds import generator
from diagkit.workbook.clinic.cases import REMEDIES, Setup
from diagkit.workbook.clinic.debrief import ALLOWANCE, Debrief
from diagkit.workbook.clinic.diagnostics import DIAGNOSTICS, FEE, Audit, Sweep
from diagkit.workbook.clinic.drawing import CAUSES, fair_case
from diagkit.workbook.clinic.pages import as_html, render
from diagkit.workbook.clinic.worlds import stories
from diagkit.workbook.sealed import Look, SealedTest

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from diagkit.workbook.clinic.desk import Desk


class Level(NamedTuple):
    budget: int
    faults: tuple[str, ...]
    """Drawn evenly, so one that is listed twice is twice as common."""


LEVELS = {
    1: Level(14, ("bias", "bias", "variance", "variance", "fine")),
    2: Level(12, ("bias", "bias", "variance", "variance", "both", "both", "fine")),
    3: Level(10, ("bias", "variance", "both", "fine", "leak")),
}

_shown: dict[Hashable, Clinic] = {}
"""The games that cells have put on the screen, by the call that made each."""


class Said(str):
    """Words that a notebook shows as a paragraph, not as a string."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return as_html(self)


class Clinic:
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
        self._call: Hashable | None = None
        self._run: str | None = None
        self._admit(randbelow(9000) + 1000 if seed is None else seed, level)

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
        receipt = diagnostic, None if diagnostic == "audit" else self._now
        if receipt not in self._findings:
            self._pay(FEE, f"The {diagnostic}")
            self._findings[receipt] = DIAGNOSTICS[diagnostic](self._case, self._now)
        return self._tell(self._findings[receipt])

    def name(self, fault: str) -> Said:
        """Give your diagnosis: "bias", "variance", "both", "fine" or "leak"."""
        fault = _among("fault", fault, CAUSES)
        if self._applied or self._undone or self.closed:
            raise InputError(f"It is too late to change your diagnosis from {self.named!r}.")
        self.named = fault
        return self._tell(Said(f"Your diagnosis is {fault}. Now treat it, or open the test set."))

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
        return self._tell(Said(render("step.txt", game=self, remedy=remedy, before=before)))

    def undo(self) -> Said:
        """Go back to the model before the last remedy. The coins stay spent."""
        if len(self._steps) == 1:
            raise InputError("There is no remedy to undo.")
        remedy, _ = self._steps.pop()
        self._undone += (remedy,)
        return self._tell(Said(f"Undid {remedy}. There is no refund."))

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
        return self._tell(look)

    def debrief(self) -> Debrief:
        """The score, the hidden truth, each remedy's gain, and the cheapest cure."""
        if self._debrief is None:
            raise InputError("The debrief comes at the end. Open the test set first.")
        return self._tell(self._debrief)

    def next_case(self, level: int | None = None) -> Said:
        """Leave this case for the next, at the same level or another."""
        self._admit(self.seed + 1, self.level if level is None else level)
        self._tell(None)
        return self.describe()

    def start_again(self) -> Said:
        """Begin this case afresh, with a full purse."""
        self._admit(self.seed, self.level)
        self._tell(None)
        return self.describe()

    def plot(self, ax: Axes | None = None) -> Axes:
        """J_train and J_cv at the start and after each remedy, against the goal."""
        ax, x = ax or plots.panels(), range(len(self._steps))
        errors = zip(*(self._case.errors(setup) for _, setup in self._steps), strict=True)
        for part, heights, width in zip(("train", "cv"), errors, (-0.35, 0.35), strict=True):
            look: Any = {"color": plots.COLORS[part], "hatch": "/" * (part == "train"), "ec": "w"}
            bars = ax.bar(x, heights, width, align="edge", label=f"J_{part}", **look)
            ax.bar_label(bars, [plots.number(each) for each in heights], padding=2)
        ax.set_xticks(x, [name.replace(" ", "\n") for name, _ in self._steps])
        ax.set(ylabel="error", xlim=(-0.6, max(len(x), 3) - 0.4))
        plots.level(self.goal, "goal", ax=ax, zorder=0).margins(y=0.12)
        return ax

    def __repr__(self) -> str:
        return render("case.txt", game=self, story=self._case.story, now=self._now)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if self._call is not None:
            _shown[self._call] = self
        return self._desk.bundle()

    @cached_property
    def _desk(self) -> Desk:
        from diagkit.workbook.clinic.desk import Desk

        return Desk(self)

    @property
    def _now(self) -> Setup:
        return self._steps[-1][1]

    @property
    def _applied(self) -> tuple[str, ...]:
        return tuple(remedy for remedy, _ in self._steps[1:])

    def _admit(self, seed: int, level: int) -> None:
        if whole("level", level) not in LEVELS:
            raise InputError(f"level must be 1, 2 or 3, not {level}.")
        seed = whole("seed", seed, 0)
        # Steps of seven visit each of the twelve stories before any comes again.
        while self._task not in (None, (story := stories()[7 * seed % len(stories())]).task):
            seed += 1
        rng, (self.budget, faults) = generator(seed, level), LEVELS[level]
        fault = faults[rng.integers(len(faults))]
        self._case = case = fair_case(story, fault, rng, self.budget - ALLOWANCE)
        self.seed, self.level, self.coins, self.named = seed, level, self.budget, None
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

    def _tell(self, news: Any) -> Any:
        if self._call is not None and this_run() == self._run:
            # The cell makes moves of its own, and will make them again: it needs a new game.
            _shown.pop(self._call, None)
            self._call = None
        for watcher in self.watchers:
            watcher(news)
        return news


def _among(kind: str, name: object, known: Iterable[str]) -> str:
    wanted = " ".join(str(name).lower().replace("lambda", "λ").replace("_", " ").split())
    if wanted not in known:
        raise unknown(kind, name, known)
    return wanted


def clinic(seed: int | None = None, *, level: int = 1, task: str | None = None) -> Clinic:
    """A mystery case: find out what ails a model, and cure it within a budget.

    As the value of a notebook cell it is a game with buttons. The same game can be played with
    `.describe`, `.order`, `.name`, `.apply`, `.undo`, `.open_test`, `.debrief`, `.start_again`
    and `.next_case`. Once a button has been pressed, running the cell again brings that game back.

    Parameters
    ----------
    seed : int, optional
        The case's number. By default, one at random.
    level : {1, 2, 3}
        Level 1 has bias, variance or nothing wrong. Level 2 adds both at once, and level 3 leaks.
        The budget shrinks from each to the next.
    task : {"regression", "classification"}, optional
        Skip the cases of the other kind.

    Examples
    --------
    >>> game = clinic(4)
    >>> curve = game.order("learning curve")
    >>> game.name("variance")
    Your diagnosis is variance. Now treat it, or open the test set.
    >>> game.budget - game.coins
    1
    """
    call = this_call("clinic", seed, level, task)
    game = _shown.get(call)
    if game is None or not game._desk.played:
        game = Clinic(seed, level, task)
    game._call, game._run = call, this_run()
    return game
