"""Amounts: a plain number, or a distribution to draw from."""

import math

import numpy as np
from numpy.typing import NDArray

from edgesim.scenario.section import NonNegative, Positive, Section


class Lognormal(Section):
    mean: Positive
    """The mean of the values, not of their logarithm."""
    sd: NonNegative
    """The standard deviation of the values."""


class Distribution(Section):
    """Exactly one of these keys."""

    uniform: tuple[NonNegative, NonNegative] | None = None
    """Any number in `[low, high]`."""
    integers: tuple[int, int] | None = None
    """A whole number in `[low, high]`, both included."""
    exponential: Positive | None = None
    """Exponential, with this mean."""
    lognormal: Lognormal | None = None
    """Lognormal."""
    choice: list[NonNegative] | None = None
    """One of these, each as likely as the next."""


Amount = NonNegative | Distribution


def draw(amount: Amount, rng: np.random.Generator, count: int) -> NDArray[np.float64]:
    if not isinstance(amount, Distribution):
        return np.full(count, float(amount))
    if amount.uniform:
        return rng.uniform(*amount.uniform, count)
    if amount.integers:
        return rng.integers(*amount.integers, count, endpoint=True).astype(float)
    if amount.exponential:
        return rng.exponential(amount.exponential, count)
    if amount.lognormal:
        variance = math.log1p((amount.lognormal.sd / amount.lognormal.mean) ** 2)
        return rng.lognormal(math.log(amount.lognormal.mean) - variance / 2, math.sqrt(variance), count)
    return rng.choice(np.array(amount.choice, dtype=float), count)
