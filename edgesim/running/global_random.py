"""Policies should draw from `self.rng`. One that uses `random` or `numpy.random` still gives repeatable results."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


@contextmanager
def seeded_globals(source: np.random.Generator) -> Iterator[None]:
    """Seed the two global generators, and afterwards put back what the caller had."""
    pythons, numpys = random.getstate(), np.random.get_state(legacy=False)
    seeds = source.integers(2**32, size=2).tolist()
    random.seed(seeds[0])
    np.random.seed(seeds[1])
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)
