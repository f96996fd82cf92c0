"""comparison.csv: each policy against a baseline, replication by replication.

Replication k gives every policy the same tasks, so the differences leave out the luck of the workload.
"""

from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np
import pandas as pd

from edgesim.comparison.groups import first_rows, number_groups
from edgesim.comparison.student import estimate, holm
from edgesim.errors import InputError
from edgesim.metrics.catalog import METRICS

# Two policies that do the same thing in another order can differ in the last digits, and do so consistently.
ROUNDING = 1e-10
_SIGN_OF_IMPROVEMENT = {"lower": -1.0, "higher": 1.0, None: np.nan}


def compare(
    runs: pd.DataFrame, sweep_keys: Sequence[str], baseline: str | None = None, metrics: Sequence[str] | None = None
) -> pd.DataFrame:
    """A row per sweep point, policy other than the baseline, and metric.

    The baseline defaults to the first policy, and the metrics to all that were measured and have a better direction.
    """
    policies = list(runs["policy"].unique())
    baseline = policies[0] if baseline is None else baseline
    require_known("baseline", baseline, policies)
    if metrics is None:
        metrics = [name for name in measured_metrics(runs) if METRICS[name].better]
    else:
        metrics = list(dict.fromkeys([metrics] if isinstance(metrics, str) else metrics))
        for name in metrics:
            require_measured(runs, name)

    cells = number_groups(runs, [*sweep_keys, "policy"])
    tests = paired_tests(runs, number_groups(runs, sweep_keys), cells, runs["policy"] == baseline, metrics)
    sign = tests["metric"].map({name: _SIGN_OF_IMPROVEMENT[METRICS[name].better] for name in metrics}).astype(float)
    scale = tests["baseline_mean"].abs()
    tests.insert(4, "improvement_pct", 100 * sign * tests["difference"] / scale.where(scale > 0) + 0.0)  # never -0.0
    labels = first_rows(runs[[*sweep_keys, "policy"]], cells).loc[tests.pop("cell")].reset_index(drop=True)
    return pd.concat([labels.assign(baseline=baseline), tests], axis=1)


def paired_tests(
    runs: pd.DataFrame, points: pd.Series, cells: pd.Series, is_baseline: pd.Series, metrics: Sequence[str]
) -> pd.DataFrame:
    """Tests each cell (a policy at a point) against the runs marked as that point's baseline.

    Holm's family is the policies that are compared with the baseline at one point, on one metric.
    """
    workloads = pd.MultiIndex.from_arrays([points, runs["replication"]])
    values = runs[list(metrics)].astype(float)
    is_rival = ~is_baseline
    own, groups = values[is_rival], cells[is_rival]

    def of_baseline(table: pd.DataFrame) -> pd.DataFrame:
        by_workload = table[is_baseline].set_axis(workloads[is_baseline.to_numpy()])
        return by_workload.reindex(workloads[is_rival.to_numpy()]).set_axis(own.index)

    theirs = of_baseline(values)
    differences = own - theirs
    differences = differences.mask(differences.abs() <= ROUNDING * theirs.abs(), 0.0)
    either_varies = runs["independent"][is_rival].astype(bool) | of_baseline(runs["independent"]).eq(True)
    estimates = estimate(differences, groups, either_varies)
    paired = differences.notna()

    tested = estimates.mean.index.to_numpy()
    tests = pd.DataFrame({"cell": np.repeat(tested, len(metrics)), "metric": list(metrics) * len(tested)})
    for column, table in {
        "difference": estimates.mean,
        "difference_ci95": estimates.ci95,
        "p_value_uncorrected": estimates.p_value,
        "pairs": estimates.count,
        "mean": own.where(paired).groupby(groups).mean(),
        "baseline_mean": theirs.where(paired).groupby(groups).mean(),
    }.items():
        tests[column] = table.to_numpy().ravel()
    point_of_test = first_rows(points, cells).loc[tests["cell"]].to_numpy()
    families = pd.Series(point_of_test * len(metrics) + np.tile(np.arange(len(metrics)), len(tested)))
    tests.insert(4, "p_value", holm(tests["p_value_uncorrected"], families))
    return tests


def measured_metrics(runs: pd.DataFrame) -> list[str]:
    return [name for name in METRICS if name in runs and runs[name].notna().any()]


def require_measured(runs: pd.DataFrame, metric: str) -> None:
    measured = measured_metrics(runs)
    if metric in METRICS and metric not in measured:
        raise InputError(f"metric: {metric} is empty in every run of this scenario. Choose from: {', '.join(measured)}")
    require_known("metric", metric, measured)


def require_known(what: str, name: str, known: Sequence[str]) -> None:
    if name not in known:
        hint = "".join(f" Did you mean {close}?" for close in get_close_matches(str(name), known, n=1))
        raise InputError(f"{what}: these results have no {name!r}.{hint} Choose from: {', '.join(known) or 'nothing'}")
