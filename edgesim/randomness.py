"""Independent random streams, so that one consumer's draws never move another's."""

from hashlib import sha256

import numpy as np


def stream(seed: int, *purpose: str | int) -> np.random.Generator:
    """The generator for one purpose, such as `stream(seed, replication, "arrivals")`."""
    return np.random.default_rng(int.from_bytes(sha256(repr((seed, *purpose)).encode()).digest()))
