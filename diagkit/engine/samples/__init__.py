"""Data to learn on: real tables, and worlds whose truth is known."""

from diagkit.course import Dataset, generator, world
from diagkit.course.folds import mixed
from diagkit.course.worlds import WORLDS
from diagkit.engine.samples.real import REAL
from diagkit.errors import InputError, unknown, whole


def sample(name: str, *, m: int | None = None, seed: int = 0) -> Dataset:
    """A real data set, or a draw from a named world. Its `.notes` credit its makers.

    Parameters
    ----------
    name : str
        Real: "auto", "concrete", "tecator", "diabetes" (regression); "penguins", "cancer",
        "digits" (classification). Worlds: "wave", "ring", "haystack".
    m : int, optional
        How many rows, chosen at random. By default all of a real set, and 100 from a world.

    Examples
    --------
    >>> len(sample("auto")), len(sample("wave", m=30))
    (392, 30)
    """
    if name in WORLDS:
        return world(name).draw(100 if m is None else m, seed)
    if name not in REAL:
        raise unknown("sample", name, [*REAL, *WORLDS])
    data = REAL[name]()
    if m is None:
        return data
    if whole("m", m) > len(data):
        raise InputError(f"{name} has {len(data):,} rows, so m cannot be {m:,}. Ask for fewer.")
    rng = generator(seed)
    return data.take(rng.permutation(mixed(data, rng.permutation(len(data)), rng)[:m]))
