"""summary.csv: each policy's mean and interval at each sweep point."""

from collections.abc import Sequence

import pandas as pd

from edgesim.comparison.groups import first_rows, number_groups
from edgesim.comparison.student import estimate


def summarise(runs: pd.DataFrame, sweep_keys: Sequence[str]) -> pd.DataFrame:
    """A row depends only on the runs of its own point and policy."""
    labels = [*sweep_keys, "policy"]
    groups = number_groups(runs, labels)
    values = runs.drop(columns=[*labels, "replication", "independent"]).astype(float)
    estimates = estimate(values, groups, runs["independent"])
    half_widths = estimates.ci95
    columns = dict(first_rows(runs[labels], groups).items())
    columns["replications"] = groups.groupby(groups).size()
    for metric in values:
        columns[metric] = estimates.mean[metric]
        columns[f"{metric}_ci95"] = half_widths[metric]
    return pd.DataFrame(columns).reset_index(drop=True)
