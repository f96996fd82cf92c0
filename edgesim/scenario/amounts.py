"""Amounts: a plain number, or a distribution to draw from."""

import math
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Discriminator, Field, Tag, model_validator

from edgesim.scenario.section import NonNegative, Positive, Section, Whole


class Lognormal(Section):
    mean: Positive
    """The mean of the values, not of their logarithm."""
    sd: NonNegative
    """The standard deviation of the values."""


class Distribution(Section):
    """Exactly one of these keys."""

    uniform: tuple[NonNegative, NonNegative] | None = None
    """Any number in `[low, high]`."""
    integers: tuple[Whole, Whole] | None = None
    """A whole number in `[low, high]`, both included."""
    exponential: Positive | None = None
    """Exponential, with this mean."""
    lognormal: Lognormal | None = None
    """Lognormal, as `{mean: m, sd: s}`."""
    choice: Annotated[list[NonNegative], Field(min_length=1)] | None = None
    """One of these, each as likely as the next."""

    @model_validator(mode="after")
    def _one_kind_in_order(self) -> Self:
        kinds = [kind for kind, parameters in vars(self).items() if parameters is not None]
        if len(kinds) != 1:
            found = " and ".join(kinds) or "no distribution"
            raise ValueError(f"found {found}. Give a number, or one of {', '.join(type(self).model_fields)}.")
        low, high = self.uniform or self.integers or (0, 0)
        if low > high:
            raise ValueError(f"the range [{low:g}, {high:g}] is reversed. Write {kinds[0]}: [{high:g}, {low:g}].")
        return self


Amount = Annotated[
    Annotated[NonNegative, Tag("<number>")] | Annotated[Distribution, Tag("<distribution>")],
    Discriminator(lambda given: "<distribution>" if isinstance(given, dict | Distribution) else "<number>"),
]


def mean(amount: Amount) -> float:
    if not isinstance(amount, Distribution):
        return amount
    if values := amount.uniform or amount.integers or amount.choice:
        return sum(values) / len(values)
    return amount.lognormal.mean if amount.lognormal else amount.exponential or 0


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
