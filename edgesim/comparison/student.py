"""Student's t and Holm's correction, for many samples at once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

LEVEL = 0.05
"""The significance level of every test, and one less the confidence of every interval."""


@dataclass(frozen=True)
class Estimates:
    """Each frame has a row per group and a column per metric."""

    count: pd.DataFrame
    mean: pd.DataFrame
    standard_error: pd.DataFrame
    """Empty for fewer than two values, and for replications that merely repeat one another."""

    @property
    def ci95(self) -> pd.DataFrame:
        counts, positions = np.unique(self.count.to_numpy(), return_inverse=True)  # quantiles are slow, counts few
        return self.standard_error * stdtrit(counts - 1.0, 1 - LEVEL / 2)[positions].reshape(self.count.shape)

    @property
    def p_value(self) -> pd.DataFrame:
        """Two-sided, for a true mean of zero. Values that are all zero are no evidence against it, and give 1."""
        t = (self.mean.abs() / self.standard_error).mask((self.mean == 0) & (self.standard_error == 0), 0.0)
        return 2 * stdtr(self.count - 1.0, -t)


def estimate(values: pd.DataFrame, groups: pd.Series, independent: pd.Series) -> Estimates:
    """Empty values are left out. A group counts as a sample if any of its rows is marked independent."""
    grouped = values.groupby(groups)
    count, lowest = grouped.count(), grouped.min()
    mean = grouped.mean().mask(lowest == grouped.max(), lowest)  # the mean of 0.1, 0.1 and 0.1 is 0.1, not nearly
    is_sample = independent.astype(bool).groupby(groups).any()
    return Estimates(count, mean, (grouped.std() / np.sqrt(count)).where(is_sample, axis=0))


def holm(p_values: pd.Series, families: pd.Series) -> pd.Series:
    """Corrects each family by itself. An empty p-value is no test: it stays empty and does not count."""
    ascending = p_values.dropna().sort_values(kind="stable")
    family = families.loc[ascending.index]
    tests_left = ascending.groupby(family).cumcount(ascending=False) + 1
    return (ascending * tests_left).groupby(family).cummax().clip(upper=1).reindex(p_values.index)
