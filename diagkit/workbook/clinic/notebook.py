"""A game as the value of a notebook's cell, which comes back when the cell is run again."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from diagkit.display.bundle import Bundle
from diagkit.display.reruns import this_call, this_run
from diagkit.workbook.clinic.game import Game

if TYPE_CHECKING:
    from diagkit.workbook.clinic.desk import Desk

_shown: dict[Hashable, Clinic] = {}
"""The games that cells have put on the screen, by the call that made each."""


class Clinic(Game):
    """A game that shows itself with buttons. See `clinic`."""

    _call: Hashable | None = None
    _run: str | None = None

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        if self._call is not None:
            _shown[self._call] = self
        return self._desk.bundle()

    @cached_property
    def _desk(self) -> Desk:
        from diagkit.workbook.clinic.desk import Desk  # only a notebook needs ipywidgets

        return Desk(self)

    def _announce(self, news: Any) -> Any:
        if self._call is not None and this_run() == self._run:
            # The cell makes moves of its own, and will make them again: it needs a new game.
            _shown.pop(self._call, None)
            self._call = None
        return super()._announce(news)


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
