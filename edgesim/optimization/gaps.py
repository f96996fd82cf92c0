"""How far each policy is from the best possible schedule."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import pandas as pd

from edgesim.comparison.groups import first_rows, number_groups
from edgesim.errors import InputError
from edgesim.optimization.instances import instances_of
from edgesim.running.runner import run
from edgesim.running.workers import job_count
from edgesim.scenario.loading import load_scenario
from edgesim.scenario.schema import Scenario
from edgesim.scenario.sweep import sweep_points

METRICS = ("mean_delay_ms", "makespan_ms")
SCHEDULE_COLUMNS = ("task", "cluster", "node", "arrival_ms", "dispatched_ms", "start_ms", "finish_ms")


@dataclass(frozen=True)
class Optimum:
    """Rows begin with a column per sweep key. Where `proven` is false, `optimum_ms` is only a lower bound."""

    scenario: Scenario
    sweep_keys: list[str]
    runs: pd.DataFrame
    """`policy`, `replication`, `metric`, the policy's `value_ms`, `optimum_ms`, `proven`, `gap_pct`."""
    summary: pd.DataFrame
    """The means over replications, with the gap between the means."""
    schedules: pd.DataFrame
    """`replication`, `metric` and a row per task, for each proven optimum."""
    rejected: int
    """Tasks that no node could hold, which are left out of every figure."""


def optimum(
    scenario: Any,
    *,
    overrides: Mapping[str, Any] | None = None,
    policies: Sequence[Any] | None = None,
    metrics: Sequence[str] | str | None = None,
    time_limit_s: float = 60.0,
    jobs: int | None = None,
    progress: bool = False,
) -> Optimum:
    """The best mean delay and makespan that any schedule could reach knowing the future, and each policy's gap.

    `time_limit_s` is for all the searches together. One that runs out of time gives its best proven bound.
    """
    chosen = _checked(metrics, time_limit_s)
    if not find_spec("ortools"):
        raise InputError.missing_extra("Finding the optimum", "optimum")
    from edgesim.optimization.searches import search_all

    settings = load_scenario(scenario, overrides, policies)
    points = sweep_points(settings)
    by_point = instances_of(settings, points)
    results = run(settings, jobs=jobs, progress=progress)
    instances = [instance for replications in by_point for instance in replications]
    # Makespans come first: they are mostly proven at once, and leave their time to the rest.
    questions = [(instance.problem, metric) for metric in METRICS[::-1] if metric in chosen for instance in instances]
    bounds = search_all(questions, time_limit_s, job_count(jobs), progress)

    keys = list(points[0].labels)
    of_runs = [
        instance
        for point, replications in zip(points, by_point, strict=True)
        for instance in replications * len(point.scenario.policies)
    ]
    by_metric = [
        results.runs[[*keys, "policy", "replication"]].assign(
            metric=metric,
            value_ms=results.runs[metric].astype(float),
            optimum_ms=[bounds[instance.problem, metric].value_ms for instance in of_runs],
            proven=[bounds[instance.problem, metric].schedule is not None for instance in of_runs],
        )
        for metric in chosen
    ]
    runs = _with_gap(pd.concat(by_metric, ignore_index=True))
    schedules = [
        instance.labels | {"replication": instance.replication, "metric": metric} | instance.task_row(row, *placement)
        for metric in chosen
        for instance in instances
        for row, placement in enumerate(bounds[instance.problem, metric].schedule or [])
    ]
    return Optimum(
        settings,
        keys,
        runs,
        _summarise(runs, keys),
        pd.DataFrame(schedules, columns=[*keys, "replication", "metric", *SCHEDULE_COLUMNS]),
        rejected=sum(len(instance.tasks) - len(instance.problem.arrival) for instance in instances),
    )


def _checked(metrics: Sequence[str] | str | None, time_limit_s: float) -> list[str]:
    chosen = [metrics] if isinstance(metrics, str) else list(dict.fromkeys(metrics or METRICS))
    if unknown := [metric for metric in chosen if metric not in METRICS]:
        raise InputError(f"metric: found {unknown[0]!r}, expected {' or '.join(METRICS)}.")
    if not isinstance(time_limit_s, int | float) or not 0 < time_limit_s < math.inf:
        raise InputError(f"time limit: found {time_limit_s!r}, expected a number of seconds above 0.")
    return chosen


def _summarise(runs: pd.DataFrame, sweep_keys: list[str]) -> pd.DataFrame:
    labels = [*sweep_keys, "policy", "metric"]
    groups = number_groups(runs, labels)
    proven = runs["proven"] | runs["optimum_ms"].isna()  # with nothing to measure, there is nothing to prove
    means = runs[["value_ms", "optimum_ms"]].groupby(groups).mean()
    summary = first_rows(runs[labels], groups).join(means).assign(proven=proven.groupby(groups).all())
    return _with_gap(summary.reset_index(drop=True))


def _with_gap(table: pd.DataFrame) -> pd.DataFrame:
    excess_ms = table["value_ms"] - table["optimum_ms"]
    return table.assign(gap_pct=(100 * excess_ms / table["optimum_ms"]).mask(excess_ms == 0, 0.0))
