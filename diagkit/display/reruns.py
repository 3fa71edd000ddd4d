"""Knowing a cell when it is run again, so that a form or a game can come back as it was left.

A saved notebook holds only a still of each. After a reload, running the cell is the way back.
"""

from collections import Counter
from collections.abc import Hashable
from functools import lru_cache
from typing import Any

from IPython import get_ipython


def this_run() -> str | None:
    """The id of the run of a cell that is under way. None in a script, or in a button's work."""
    return _request().get("msg_id") if "code" in _request().get("content", {}) else None


def this_call(*arguments: Any) -> Hashable | None:
    """A key that is the same whenever this cell, unedited, comes to this call. None outside one."""
    run = this_run()
    if run is None:
        return None
    calls, call = _calls_in(run), repr(arguments)
    calls[call] += 1
    cell = _request().get("metadata", {}).get("cellId")
    return cell, _request()["content"]["code"], call, calls[call]


def _request() -> dict[str, Any]:
    return getattr(get_ipython(), "parent_header", None) or {}


@lru_cache(maxsize=1)
def _calls_in(run: str) -> Counter[str]:
    return Counter()
