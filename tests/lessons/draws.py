"""Arguments that the lessons' tests build their `MUTANT_INPUTS` from."""

import numpy as np

import diagkit as dk

LEVELS = [0.01, 0.5, 0.99, 1, 1.01, 1.49, 1.5, 1.51, 2, 3, 100, 149, 150, 151]


def rows(rng, world="wave"):
    return dk.world(world).draw(int(rng.integers(12, 60)), seed=int(rng.integers(10**9)))


def model(rng):
    return dk.Linear(int(rng.integers(1, 6)), lam=rng.choice([0, 0.1]))


def drawn(arguments, times=40):
    return [arguments(np.random.default_rng([7, seed])) for seed in range(times)]


def table(rng, *columns):
    m = rng.integers(3, 50)
    return rng.normal(size=(m, *columns)), rng.normal(size=m)


def labelled(rng):
    h = rng.choice([0, 0.2, 0.497, 0.5, 0.503, 0.7, 1], 25)
    return h, np.append(rng.integers(0, 2, 24), 1)
