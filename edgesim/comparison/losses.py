"""Delay and makespan leave lost tasks out, so a policy can look fast by losing the hard ones."""

import numpy as np
import pandas as pd

from edgesim.comparison.paired import paired_tests
from edgesim.comparison.student import LEVEL

SLIGHT_LOSS = 0.005
"""A difference in the share of tasks lost that is put down to chance unless a test says otherwise."""

# A lost task already counts against a policy in these.
_COUNT_LOST_TASKS = frozenset({"deadline_miss_rate", "done", "dropped", "failed"})


def lost_share(runs: pd.DataFrame) -> pd.Series:
    return 1 - runs["done"] / runs["tasks"]


def extra_loss(
    runs: pd.DataFrame, points: pd.Series, cells: pd.Series, is_baseline: pd.Series, metric: str
) -> pd.Series:
    """For each cell, 1 if it loses more tasks than its point's baseline, -1 if fewer, and 0 if `metric` is unharmed."""
    losses = runs[["replication", "independent"]].assign(lost=lost_share(runs))
    if metric in _COUNT_LOST_TASKS or not losses["lost"].any():
        return pd.Series(0.0, index=cells.unique())
    tests = paired_tests(losses, points, cells, is_baseline, ["lost"]).set_index("cell")
    by_chance = (tests["p_value"] >= LEVEL) & (tests["difference"].abs() < SLIGHT_LOSS)
    return np.sign(tests["difference"].round(12).mask(by_chance, 0.0)).reindex(cells.unique(), fill_value=0.0)
